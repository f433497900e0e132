//! How the game takes the movement keys: a sprint begins with a dash, and brief presses are missed.

use super::body::Body;
use super::random::Random;
use super::steps::steps_in;
use crate::config::{Conditions, GaitKey};
use crate::nav::{Key, Keys};

const MOVES: [Key; 4] = [Key::Forward, Key::Back, Key::Left, Key::Right];
/// How often a press or a release that is too brief goes unnoticed.
const MISSED_SHARE: f64 = 0.5;
/// A release is too brief under this share of the shortest press.
const RELEASE_SHARE: f64 = 0.75;

#[derive(Clone, Debug, Default)]
pub(super) struct KeyTimes {
    is_sprint_tapped: bool,
    /// The step at which the character was last set moving, and how it stood then.
    pressed: Option<(u64, Body)>,
    /// The step at which a sprint was let go of.
    released: Option<u64>,
    /// The step at which the last dodge began.
    dodged: Option<u64>,
}

impl KeyTimes {
    pub fn new(sprint: GaitKey) -> Self {
        Self {
            is_sprint_tapped: sprint == GaitKey::Tap,
            ..Self::default()
        }
    }

    /// The keys that are down have changed from `before`.
    pub fn change_moves(
        &mut self,
        [before, down]: [Keys; 2],
        step: u64,
        body: &mut Body,
        conditions: &Conditions,
        random: &mut Random,
    ) {
        let shortest = steps_in(conditions.shortest_press_s) as f64;
        let mut is_missed = |since: u64, share: f64| {
            ((step - since) as f64) < share * shortest && random.chance(MISSED_SHARE)
        };
        let moves = |keys: Keys| MOVES.iter().any(|&key| keys.contains(key));
        if !moves(before) && moves(down) {
            self.pressed = Some((step, body.clone()));
        } else if let Some((since, then)) = self.pressed.take_if(|_| !moves(down))
            && is_missed(since, 1.0)
        {
            body.take_back_move(&then);
        }
        if !down.contains(Key::Forward) {
            if std::mem::take(&mut body.sprinting) && self.is_sprint_tapped {
                self.released = Some(step);
            }
        } else if let Some(since) = self.released.take() {
            body.sprinting |= is_missed(since, RELEASE_SHARE);
        }
    }

    /// Returns whether the last dodge was long enough ago for this one to be made.
    pub fn dodge(&mut self, step: u64, conditions: &Conditions) -> bool {
        let is_cool = |since: u64| step - since >= steps_in(conditions.dodge_cooldown_s);
        let is_made = self.dodged.is_none_or(is_cool);
        self.dodged = is_made.then_some(step).or(self.dodged);
        is_made
    }
}
