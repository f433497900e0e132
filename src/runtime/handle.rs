//! The runtime as seen from outside. Nothing here waits on a tick.

use std::sync::Arc;

use tokio::sync::{broadcast, mpsc, watch};

use super::{Command, Event, Snapshot};

/// Events kept for a reader that falls behind.
const EVENT_BACKLOG: usize = 4096;

/// Commands in, events and snapshots out. It is cheap to clone, and needs no async context.
#[derive(Clone)]
pub(crate) struct Handle {
    commands: mpsc::UnboundedSender<Command>,
    events: broadcast::Sender<Event>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
}

/// The far ends of a `Handle`: the runtime's, or a test's.
pub(crate) struct Ends {
    pub commands: mpsc::UnboundedReceiver<Command>,
    pub events: broadcast::Sender<Event>,
    pub snapshots: watch::Sender<Arc<Snapshot>>,
}

impl Handle {
    pub fn pair(first: Snapshot) -> (Self, Ends) {
        let (command_sender, commands) = mpsc::unbounded_channel();
        let (events, _) = broadcast::channel(EVENT_BACKLOG);
        let (snapshots, snapshot_receiver) = watch::channel(Arc::new(first));
        let handle = Self {
            commands: command_sender,
            events: events.clone(),
            snapshots: snapshot_receiver,
        };
        (
            handle,
            Ends {
                commands,
                events,
                snapshots,
            },
        )
    }

    pub fn send(&self, command: Command) {
        // Once the runtime has ended there is nothing left to command.
        let _ = self.commands.send(command);
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Events from now on. A reader that falls behind loses the oldest.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }
}
