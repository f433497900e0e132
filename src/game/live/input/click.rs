//! A click, a hold or a drag in the window, in steps that each outlast a frame of the game.

use std::time::{Duration, Instant};

use crate::config::{Button, MouseButton};

pub(super) const BUTTON: Button = Button::Mouse(MouseButton::Left);

/// The key that frees the cursor, if it is needed, is down through all of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClickStep {
    /// The game lets go of the cursor, and would put back one that moved sooner.
    Free,
    Point,
    Press,
    /// With the button down.
    Move,
    Rest,
    Lift,
}

/// What is done with the button down, on a screen whose cursor is free already.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub moves_for: Duration,
    pub rests_for: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    /// On the desktop.
    from: [i32; 2],
    to: [i32; 2],
    /// With none, it is a plain click for which the cursor is freed.
    pub stroke: Option<Stroke>,
    /// The step under way, and when it ends.
    step: Option<(ClickStep, Instant)>,
}

impl Click {
    pub fn new(from: [i32; 2], to: [i32; 2], stroke: Option<Stroke>) -> Self {
        Self {
            from,
            to,
            stroke,
            step: None,
        }
    }

    /// Where the pointer belongs at `now`, once it has been put anywhere.
    pub fn point(&self, now: Instant) -> Option<[i32; 2]> {
        let left = match (self.step?, self.stroke) {
            ((ClickStep::Free | ClickStep::Lift, _), _) => return None,
            ((ClickStep::Move, ends_at), Some(stroke)) => {
                (ends_at.saturating_duration_since(now)).div_duration_f64(stroke.moves_for)
            }
            ((ClickStep::Rest, _), _) => 0.0,
            _ => 1.0,
        };
        let back = |axis: usize| f64::from(self.from[axis] - self.to[axis]) * left;
        Some([0, 1].map(|axis| self.to[axis] + back(axis) as i32))
    }

    pub fn is_down(&self) -> bool {
        use ClickStep::{Move, Press, Rest};
        matches!(self.step(), Some(Press | Move | Rest))
    }

    pub fn step(&self) -> Option<ClickStep> {
        self.step.map(|(step, _)| step)
    }

    /// Goes on by one step at most, however late `now` is. `None` once it is over.
    pub fn advanced(self, now: Instant, tap: Duration) -> Option<Self> {
        let (moves_for, rests_for) = (self.stroke)
            .map(|it| (it.moves_for, it.rests_for))
            .unwrap_or_default();
        let step = match self.step {
            None if self.stroke.is_some() => (ClickStep::Point, now + tap),
            None => (ClickStep::Free, now + 2 * tap),
            Some((_, ends_at)) if now < ends_at => return Some(self),
            Some((ClickStep::Free, _)) => (ClickStep::Point, now + tap),
            Some((ClickStep::Point, _)) => (ClickStep::Press, now + tap),
            Some((ClickStep::Press, _)) if !moves_for.is_zero() => {
                (ClickStep::Move, now + moves_for)
            }
            Some((ClickStep::Press | ClickStep::Move, _)) if !rests_for.is_zero() => {
                (ClickStep::Rest, now + rests_for)
            }
            Some((ClickStep::Press | ClickStep::Move | ClickStep::Rest, _)) => {
                (ClickStep::Lift, now + tap)
            }
            Some((ClickStep::Lift, _)) => return None,
        };
        Some(Self {
            step: Some(step),
            ..self
        })
    }
}
