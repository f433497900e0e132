//! A click on a place in the window, in steps that each outlast a frame of the game.

use std::time::{Duration, Instant};

use crate::config::{Button, MouseButton};

pub(super) const BUTTON: Button = Button::Mouse(MouseButton::Left);

/// The key that frees the cursor is down through all of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClickStep {
    /// The game lets go of the cursor, and would put back one that moved sooner.
    Free,
    Point,
    Press,
    Lift,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    /// On the desktop.
    pub point: [i32; 2],
    /// The step under way, and when it ends.
    step: Option<(ClickStep, Instant)>,
}

impl Click {
    pub fn at(point: [i32; 2]) -> Self {
        Self { point, step: None }
    }

    pub fn step(&self) -> Option<ClickStep> {
        self.step.map(|(step, _)| step)
    }

    /// Goes on by one step at most, however late `now` is. `None` once it is over.
    pub fn advanced(self, now: Instant, tap: Duration) -> Option<Self> {
        let step = match self.step {
            None => (ClickStep::Free, now + 2 * tap),
            Some((_, ends_at)) if now < ends_at => return Some(self),
            Some((ClickStep::Free, _)) => (ClickStep::Point, now + tap),
            Some((ClickStep::Point, _)) => (ClickStep::Press, now + tap),
            Some((ClickStep::Press, _)) => (ClickStep::Lift, now + tap),
            Some((ClickStep::Lift, _)) => return None,
        };
        Some(Self {
            step: Some(step),
            ..self
        })
    }
}
