//! What the navigator asks of the keyboard and mouse on one tick.

use serde::{Deserialize, Serialize};

use super::{Outcome, State, SyncReason};
use crate::geo::Point;
use crate::plan::Teleport;

/// One tick's output. In JSON it is a line out of `gridpilot bridge`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Controls {
    /// The time of the observation that this answers.
    pub t: f64,
    /// The state that this tick was in.
    pub state: State,
    /// Why the navigator has stopped to calibrate, while it has.
    pub sync_reason: Option<SyncReason>,
    /// Every key that is down until the next tick.
    pub hold: Keys,
    /// Keys to press once, after `hold` is applied.
    pub tap: Keys,
    /// Mouse counts, +x right and +y down, applied first.
    pub mouse: [i32; 2],
    /// A pixel of the window to click on, after the taps, with the cursor freed for the moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub click_at: Option<[u32; 2]>,
    /// Where the character is to be teleported to, for as long as it waits for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) teleport: Option<Teleport>,
    /// How the trip ended. From then on nothing is held.
    pub outcome: Option<Outcome>,
    /// The next three waypoints, sent on setting out for waypoints 1, 4, 7 and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path_ahead: Vec<Point>,
}

/// A control of the game, whatever key or button it is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Key {
    /// Move away from the camera.
    Forward,
    /// Move toward the camera.
    Back,
    /// Move to the camera's left.
    Left,
    /// Move to the camera's right.
    Right,
    /// Sprint until forward is released.
    Sprint,
    /// Change between walking and running.
    WalkToggle,
    /// Jump.
    Jump,
    /// Take the top row of the prompts.
    Interact,
    /// Ride to the rack aimed at, or on foot, strike.
    Click,
    /// Ride on.
    RideOn,
    /// Get down from a rack.
    Dismount,
    /// Close a menu.
    CloseMenu,
    /// Creep, and go down a ladder.
    Descend,
}

impl Key {
    pub(crate) const ALL: [Self; 13] = [
        Self::Forward,
        Self::Back,
        Self::Left,
        Self::Right,
        Self::Sprint,
        Self::WalkToggle,
        Self::Jump,
        Self::Interact,
        Self::Click,
        Self::RideOn,
        Self::Dismount,
        Self::CloseMenu,
        Self::Descend,
    ];

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// A set of keys. In JSON it is a list of their names.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Key>", into = "Vec<Key>")]
pub struct Keys(u16);

impl Keys {
    /// Whether `key` is in the set.
    pub const fn contains(self, key: Key) -> bool {
        self.0 & key.bit() != 0
    }

    /// Whether the set has no key.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The keys, in the order that [`Key`] lists them.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL.into_iter().filter(move |&key| self.contains(key))
    }

    pub(crate) fn insert(&mut self, key: Key) {
        self.0 |= key.bit();
    }

    pub(crate) fn remove(&mut self, key: Key) {
        self.0 &= !key.bit();
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        Self(keys.into_iter().fold(0, |bits, key| bits | key.bit()))
    }
}

impl From<Vec<Key>> for Keys {
    fn from(keys: Vec<Key>) -> Self {
        keys.into_iter().collect()
    }
}

impl From<Keys> for Vec<Key> {
    fn from(keys: Keys) -> Self {
        keys.iter().collect()
    }
}

impl std::fmt::Debug for Keys {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
