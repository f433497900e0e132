//! Typed lines that write files or read large ones. They run on a thread, so that a held lock or a
//! slow disk never holds up the stop key.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

use crate::say::Problem;
use crate::ui::replay::Viewer;

pub(super) enum ChoreOutput {
    Words(String),
    Replay(Box<Viewer>),
}

pub(super) type ChoreResult = Result<ChoreOutput, Problem>;

#[derive(Default)]
pub(super) struct Chores {
    running: Option<JoinHandle<ChoreResult>>,
    /// What was typed meanwhile, which may speak of what the chore makes.
    pub waiting: VecDeque<String>,
}

impl Chores {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub fn begin(
        &mut self,
        chore: impl FnOnce() -> ChoreResult + Send + 'static,
    ) -> Result<(), Problem> {
        let thread = thread::Builder::new().name("chore".into()).spawn(chore);
        self.running = Some(thread?);
        Ok(())
    }

    pub fn take_result(&mut self) -> Option<ChoreResult> {
        // A panic has been reported by its hook.
        (self.running.take_if(|chore| chore.is_finished()))?
            .join()
            .ok()
    }
}

/// What the operator asked to have saved is saved before the program ends.
impl Drop for Chores {
    fn drop(&mut self) {
        let _ = self.running.take().map(JoinHandle::join);
    }
}
