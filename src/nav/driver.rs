//! Turns intentions into keys and mouse counts, and remembers the gait that they leave.

use super::estimate::{Estimator, Gait, Stride};
use super::{Key, Keys};
use crate::config::{Config, GaitKey, GameConfig, TurnConfig};
use crate::geo::Bearing;

/// Smaller turns are noise, and would only make the picture tremble.
const DEAD_BAND_DEG: f64 = 0.4;

/// A way to move, relative to the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Forward,
    Back,
    Left,
    Right,
}

impl Way {
    const fn key(self) -> Key {
        match self {
            Self::Forward => Key::Forward,
            Self::Back => Key::Back,
            Self::Left => Key::Left,
            Self::Right => Key::Right,
        }
    }

    pub const fn offset_deg(self) -> f64 {
        match self {
            Self::Forward => 0.0,
            Self::Right => 90.0,
            Self::Back => 180.0,
            Self::Left => 270.0,
        }
    }
}

/// Each tick starts with nothing pressed, so a handler that does nothing stops the character.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    game: GameConfig,
    turn: TurnConfig,
    /// Whether the jump key is held. It counts only on the move.
    pub is_jumping: bool,
    pub tap: Keys,
    pub mouse: [i32; 2],
    way: Option<Way>,
    sprinting: bool,
    walking: bool,
    /// The slowest gait at which the speed has shown that the walk toggle is off.
    verified: Option<Gait>,
    /// The gait of the last tick, if it moved.
    last_gait: Option<Gait>,
}

impl Driver {
    pub fn new(config: &Config) -> Self {
        Self {
            game: config.game.clone(),
            turn: config.turn.clone(),
            is_jumping: false,
            tap: Keys::default(),
            mouse: [0, 0],
            way: None,
            sprinting: false,
            walking: false,
            verified: None,
            last_gait: None,
        }
    }

    pub fn begin_tick(&mut self) {
        self.is_jumping = false;
        self.last_gait = self.stride().map(|stride| stride.gait);
        self.sprinting &= self.way == Some(Way::Forward);
        (self.way, self.tap, self.mouse) = (None, Keys::default(), [0, 0]);
    }

    pub fn hold(&self) -> Keys {
        let Some(way) = self.way else {
            return Keys::default();
        };
        let keys = [
            (way.key(), true),
            (
                Key::Sprint,
                self.sprinting && self.game.sprint == GaitKey::Hold,
            ),
            (
                Key::WalkToggle,
                self.walking && self.game.walk == GaitKey::Hold,
            ),
            (Key::Jump, self.is_jumping),
        ];
        keys.into_iter()
            .filter_map(|(key, is_down)| is_down.then_some(key))
            .collect()
    }

    pub fn stride(&self) -> Option<Stride> {
        let way = self.way?;
        let gait = match (self.sprinting && way == Way::Forward, self.walking) {
            (true, _) => Gait::Sprint,
            (false, true) => Gait::Walk,
            (false, false) => Gait::Run,
        };
        Some(Stride {
            offset_deg: way.offset_deg(),
            gait,
        })
    }

    pub fn last_gait(&self) -> Option<Gait> {
        self.last_gait
    }

    /// Moves `way`, at `gait` as soon as the keys allow.
    pub fn go(&mut self, way: Way, gait: Gait) {
        let toggled = self.set_walking(gait == Gait::Walk);
        if self.game.sprint != GaitKey::Tap {
            self.sprinting =
                self.game.sprint == GaitKey::Hold && gait == Gait::Sprint && way == Way::Forward;
            self.way = Some(way);
            return;
        }
        if self.sprinting && gait != Gait::Sprint {
            // Only releasing forward ends a sprint.
            return;
        }
        self.way = Some(way);
        if gait == Gait::Sprint && way == Way::Forward && !self.sprinting && !toggled {
            self.tap.insert(Key::Sprint);
            self.sprinting = true;
        }
    }

    /// Undoes any movement asked for on this tick.
    pub fn halt(&mut self) {
        self.way = None;
        self.tap.remove(Key::Sprint);
    }

    /// Returns whether that took a key press.
    pub fn set_walking(&mut self, walking: bool) -> bool {
        let walking = walking && self.game.walk != GaitKey::None;
        if std::mem::replace(&mut self.walking, walking) == walking
            || self.game.walk != GaitKey::Tap
        {
            return false;
        }
        if self.tap.contains(Key::WalkToggle) {
            self.tap.remove(Key::WalkToggle);
        } else {
            self.tap.insert(Key::WalkToggle);
        }
        true
    }

    /// Whether the character has been seen to go quickly at `gait` or a slower one.
    pub fn is_verified(&self, gait: Gait) -> bool {
        self.verified.is_some_and(|verified| verified <= gait)
    }

    pub fn verify(&mut self, gait: Gait) {
        self.verified = Some(self.verified.map_or(gait, |verified| verified.min(gait)));
    }

    /// Someone else may have pressed the walk toggle.
    pub fn doubt_gait(&mut self) {
        self.verified = None;
    }

    /// The character has been seen at `gait`, whatever was pressed.
    pub fn correct_gait(&mut self, gait: Gait) {
        // A key that is held cannot have been left on, or missed.
        if self.game.walk == GaitKey::Tap {
            self.walking = gait == Gait::Walk;
        }
        if self.game.sprint == GaitKey::Tap {
            self.sprinting = gait == Gait::Sprint;
        }
    }

    /// Turns the camera to `bearing`, if it is known where it points; returns the turn in degrees.
    pub fn face(&mut self, bearing: Bearing, estimator: &Estimator) -> f64 {
        let turn_deg = estimator
            .camera()
            .map_or(0.0, |camera| camera.turn_to(bearing));
        if turn_deg.abs() > DEAD_BAND_DEG {
            self.mouse[0] = self
                .turn
                .limited((turn_deg / estimator.degrees_per_count()).round() as i32);
        }
        turn_deg
    }

    /// Moves toward `bearing`, with no turning while the last turn is being measured.
    pub fn head(&mut self, bearing: Bearing, gait: Gait, estimator: &Estimator) {
        if estimator.is_camera_sure() {
            self.face(bearing, estimator);
        }
        self.go(Way::Forward, gait);
    }
}
