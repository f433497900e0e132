//! The runtime as seen from outside. Nothing here waits on a tick.

use std::sync::Arc;

use tokio::sync::{broadcast, mpsc, oneshot, watch};

use super::{Event, PilotCommand, Refusal, Snapshot};

/// Events kept for a reader that falls behind.
const EVENT_BACKLOG: usize = 4096;

/// A command, and where to say how it was taken.
type Question = (PilotCommand, oneshot::Sender<Result<(), Refusal>>);

/// Commands in, events and snapshots out. It is cheap to clone, and needs no async context.
#[derive(Clone)]
pub(crate) struct Handle {
    commands: mpsc::UnboundedSender<PilotCommand>,
    questions: mpsc::UnboundedSender<Question>,
    events: Arc<broadcast::Receiver<Event>>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
}

/// The far ends of a `Handle`: the runtime's, or a test's.
pub(crate) struct FarSide {
    pub commands: mpsc::UnboundedReceiver<PilotCommand>,
    pub questions: mpsc::UnboundedReceiver<Question>,
    pub events: broadcast::Sender<Event>,
    pub snapshots: watch::Sender<Arc<Snapshot>>,
}

impl Handle {
    pub fn pair(first: Snapshot) -> (Self, FarSide) {
        let (command_sender, commands) = mpsc::unbounded_channel();
        let (question_sender, questions) = mpsc::unbounded_channel();
        let (events, event_receiver) = broadcast::channel(EVENT_BACKLOG);
        let (snapshots, snapshot_receiver) = watch::channel(Arc::new(first));
        let handle = Self {
            commands: command_sender,
            questions: question_sender,
            events: Arc::new(event_receiver),
            snapshots: snapshot_receiver,
        };
        (
            handle,
            FarSide {
                commands,
                questions,
                events,
                snapshots,
            },
        )
    }

    pub fn send(&self, command: PilotCommand) {
        // Once the runtime has ended there is nothing left to command.
        let _ = self.commands.send(command);
    }

    /// Sends `command`, and waits until the snapshot shows it. `None` if the runtime has ended.
    pub async fn ask(&self, command: PilotCommand) -> Option<Result<(), Refusal>> {
        let (answer, answered) = oneshot::channel();
        self.questions.send((command, answer)).ok()?;
        answered.await.ok()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Events from now until the runtime ends. A reader that falls behind loses the oldest.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.resubscribe()
    }
}
