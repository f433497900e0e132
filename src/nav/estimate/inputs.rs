//! The keys and mouse counts sent lately, which the pose has yet to show.

use std::collections::VecDeque;

/// Longer than any delay, swing and slide together.
const KEPT_S: f64 = 3.8;
/// With no key down for this long, the character has stopped sliding.
pub(super) const AT_REST_S: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::nav) enum Gait {
    Walk,
    Run,
    Sprint,
}

/// The movement that the keys held ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Stride {
    /// Degrees clockwise from the camera's direction.
    pub offset_deg: f64,
    pub gait: Gait,
}

/// What held from `t` until the next entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub t: f64,
    /// All yaw counts sent so far.
    pub counts: f64,
    pub stride: Option<Stride>,
    /// When the sprint began, during one.
    pub sprint_t: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    entries: VecDeque<Sent>,
}

impl Inputs {
    pub fn push(&mut self, t: f64, counts: i32, stride: Option<Stride>) {
        let counts = self.counts() + f64::from(counts);
        let sprint = stride.filter(|stride| stride.gait == Gait::Sprint);
        let sprint_t = sprint.map(|_| {
            self.entries
                .back()
                .and_then(|last| last.sprint_t)
                .unwrap_or(t)
        });
        match self.entries.back_mut() {
            Some(last) if last.counts == counts && last.stride == stride => {}
            Some(last) if last.t >= t => {
                *last = Sent {
                    t: last.t,
                    counts,
                    stride,
                    sprint_t,
                }
            }
            _ => self.entries.push_back(Sent {
                t,
                counts,
                stride,
                sprint_t,
            }),
        }
        // Counted from the last change, so that the move before a gap in the poses outlasts the gap.
        let oldest_t = self.entries.back().map_or(t, |last| last.t) - KEPT_S;
        while self.entries.get(1).is_some_and(|next| next.t < oldest_t) {
            self.entries.pop_front();
        }
    }

    pub fn counts(&self) -> f64 {
        self.entries.back().map_or(0.0, |last| last.counts)
    }

    /// The parts of the entries that lie between `from` and `to`, each with its length of time.
    pub fn between(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = (Sent, f64)> {
        let first = self
            .entries
            .partition_point(|entry| entry.t <= from)
            .saturating_sub(1);
        (first..self.entries.len()).filter_map(move |index| {
            let entry = self.entries[index];
            let start = entry.t.max(from);
            let end = self
                .entries
                .get(index + 1)
                .map_or(to, |next| next.t.min(to));
            (end > start).then_some((Sent { t: start, ..entry }, end - start))
        })
    }

    /// When the character set off from rest, if it has gone straight forward ever since.
    pub fn set_off_t(&self) -> Option<f64> {
        let counts = self.counts();
        let is_forward = |sent: &&Sent| {
            sent.counts == counts && sent.stride.is_some_and(|stride| stride.offset_deg == 0.0)
        };
        let moving = self.entries.iter().rev().take_while(is_forward).last()?;
        self.idle(moving.t - AT_REST_S, moving.t)
            .then_some(moving.t)
    }

    /// Whether no movement key was down between `from` and `to`.
    pub fn idle(&self, from: f64, to: f64) -> bool {
        self.between(from, to)
            .all(|(sent, _)| sent.stride.is_none())
    }
}
