//! How the game takes the movement keys: a sprint begins with a dash, and brief presses are missed.

use super::body::Body;
use super::{Sim, steps_in};
use crate::config::GaitKey;
use crate::nav::{Key, Keys};

const MOVES: [Key; 4] = [Key::Forward, Key::Back, Key::Left, Key::Right];
/// How often a press or a release that is too brief goes unnoticed.
const MISSED_SHARE: f64 = 0.5;
/// A release is too brief under this share of the shortest press.
const RELEASE_SHARE: f64 = 0.75;

#[derive(Clone, Debug, Default)]
pub(super) struct KeyTimes {
    /// The step at which the character was last set moving, and how it stood then.
    pressed: Option<(u64, Body)>,
    /// The step at which a sprint was let go of.
    released: Option<u64>,
    /// The step at which the last dodge began.
    dodged: Option<u64>,
}

impl Sim {
    /// The keys that are down have changed from `before`.
    pub(super) fn change_moves(&mut self, before: Keys) {
        let shortest = steps_in(self.conditions.shortest_press_s) as f64;
        let mut is_missed = |since: u64, share: f64| {
            ((self.steps - since) as f64) < share * shortest && self.random.chance(MISSED_SHARE)
        };
        let moves = |keys: Keys| MOVES.iter().any(|&key| keys.contains(key));
        let (body, times) = (&mut self.body, &mut self.key_times);
        if !moves(before) && moves(self.down) {
            times.pressed = Some((self.steps, body.clone()));
        } else if let Some((since, then)) = times.pressed.take_if(|_| !moves(self.down))
            && is_missed(since, 1.0)
        {
            body.take_back_move(&then);
        }
        if !self.down.contains(Key::Forward) {
            if std::mem::take(&mut body.sprinting) && self.game.sprint == GaitKey::Tap {
                times.released = Some(self.steps);
            }
        } else if let Some(since) = times.released.take() {
            body.sprinting |= is_missed(since, RELEASE_SHARE);
        }
    }

    pub(super) fn dodge(&mut self) {
        let cool = |since: u64| self.steps - since >= steps_in(self.conditions.dodge_cooldown_s);
        if self.key_times.dodged.is_none_or(cool) {
            self.key_times.dodged = Some(self.steps);
            self.body
                .dash(self.down, self.camera.yaw, self.conditions.dash_m);
            self.body.sprinting = self.down.contains(Key::Forward);
        }
    }
}
