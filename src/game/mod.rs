//! What a game is to the tick loop, and the two kinds that there are: simulated and live.

pub(crate) mod live;
pub(crate) mod pose;
pub(crate) mod sim;
pub(crate) mod soak;
pub(crate) mod teleport_order;
pub(crate) mod trial;

use crate::nav::{Controls, Observation};
use crate::say::Problem;
use teleport_order::{TeleportNews, TeleportOrder};

pub(crate) trait Game: Send {
    /// What the game shows now. The game owns the clock in `Observation::t`.
    fn observe(&mut self) -> Observation;

    /// Applies one tick's mouse counts and keys.
    fn apply(&mut self, controls: &Controls) -> Result<(), Problem>;

    /// Lets go of every key at once.
    fn release_all(&mut self);

    /// What has happened outside the console since the last call.
    fn interruptions(&mut self) -> Vec<Interruption> {
        Vec::new()
    }

    /// Whether input would reach the game now. A trip waits, paused, until it would.
    fn takes_input(&self) -> bool {
        true
    }

    /// Whether it can make a teleport by itself.
    fn works_map_screen(&self) -> bool {
        false
    }

    /// The teleport to make, in each tick whose controls ask for one.
    fn order_teleport(&mut self, _: Option<TeleportOrder>) {}

    /// What has come of that since the last call.
    fn teleport_news(&mut self) -> Vec<TeleportNews> {
        Vec::new()
    }

    /// The width of the game's window, in pixels, if it has shown one.
    fn window_width(&self) -> Option<u32> {
        None
    }

    /// Why there is no pose or no input, and what to do, for the operator.
    fn trouble(&self) -> Option<Problem> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    /// The pause hotkey, which also resumes.
    TogglePause,
    /// The stop hotkey.
    Stop,
    /// The hotkey that begins and ends the recording of a round.
    ToggleRecording,
    /// The hotkey that gives that round a stop.
    MarkStop,
    /// Another window came to the front; every key has been released.
    FocusLost,
}
