//! Turns intentions into keys and mouse counts, and remembers the gait that they leave.

use super::estimate::{Estimator, Gait, Stride};
use super::{Key, Keys};
use crate::config::{Config, GaitKey, GameConfig, TurnConfig};
use crate::geo::{Bearing, Point};

/// Smaller turns are noise, and would only make the picture tremble.
const DEAD_BAND_DEG: f64 = 0.4;
/// A release that is this share of the shortest press is noticed, and ends a sprint.
const RELEASE_SHARE: f64 = 0.75;
/// A tap this long before the game stopped taking keys may have been lost too...
const LOST_TAP_S: f64 = 0.3;
/// ...and the pace then shows within this long of running whether it was.
const PROVING_S: f64 = 20.0;
/// Times this close differ only by rounding.
const SAME_MOMENT_S: f64 = 1e-6;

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
    /// Keys that are held whether it moves or not, as to stay afloat.
    pub held: Keys,
    pub tap: Keys,
    pub mouse: [i32; 2],
    pub click_at: Option<[u32; 2]>,
    way: Option<Way>,
    sprinting: bool,
    walking: bool,
    /// The slowest gait at which the speed has shown that the walk toggle is off.
    verified: Option<Gait>,
    /// The walk toggle is taken to have been on, on no more evidence than a slow pace.
    is_toggle_on_trial: bool,
    /// The gait of the last tick, if it moved.
    last_gait: Option<Gait>,
    /// The time of this tick.
    t: f64,
    /// The movement key that was down on the last tick, and when it was pressed.
    press: Option<(Way, f64)>,
    /// When a sprint was last tapped, and when one was last let go of.
    dodged_t: f64,
    released_t: f64,
    /// When the walk toggle was last tapped, the latest first.
    toggled_t: [f64; 4],
    /// How much longer it may have to run, and not sprint, so that the walk toggle shows.
    proving_s: f64,
}

impl Driver {
    pub fn new(config: &Config) -> Self {
        Self {
            game: config.game.clone(),
            turn: config.turn.clone(),
            is_jumping: false,
            held: Keys::default(),
            tap: Keys::default(),
            mouse: [0, 0],
            click_at: None,
            way: None,
            sprinting: false,
            walking: false,
            verified: None,
            is_toggle_on_trial: false,
            last_gait: None,
            t: 0.0,
            press: None,
            dodged_t: f64::NEG_INFINITY,
            released_t: f64::NEG_INFINITY,
            toggled_t: [f64::NEG_INFINITY; 4],
            proving_s: 0.0,
        }
    }

    pub fn begin_tick(&mut self, t: f64) {
        let last_t = std::mem::replace(&mut self.t, t);
        let held = self.press.filter(|&(way, _)| Some(way) == self.way);
        self.press = held.or(self.way.map(|way| (way, last_t)));
        if self.tap.contains(Key::Sprint) {
            self.dodged_t = last_t;
        }
        if self.way.is_some() && !self.walking {
            self.proving_s -= t - last_t;
        }
        if self.tap.contains(Key::WalkToggle) {
            self.toggled_t.rotate_right(1);
            self.toggled_t[0] = last_t;
        }
        if self.sprinting && self.way != Some(Way::Forward) {
            self.released_t = last_t;
        }
        (self.is_jumping, self.click_at) = (false, None);
        self.last_gait = self.stride().map(|stride| stride.gait);
        self.sprinting &= self.way == Some(Way::Forward);
        (self.way, self.mouse) = (None, [0, 0]);
        (self.held, self.tap) = (Keys::default(), Keys::default());
    }

    pub fn hold(&self) -> Keys {
        let Some(way) = self.way else {
            return self.held;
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
            .chain(self.held.iter())
            .collect()
    }

    pub fn stride(&self) -> Option<Stride> {
        let way = self.way?;
        let is_slow = self.walking || self.held.contains(Key::Descend);
        let gait = match (self.sprinting && way == Way::Forward, is_slow) {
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
        // A sprint may be as quick with the toggle on as with it off.
        let gait = match self.is_toggle_on_trial || self.is_proving() {
            true => gait.min(Gait::Run),
            false => gait,
        };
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
        if way == Way::Forward
            && self.is_within(RELEASE_SHARE * self.game.shortest_press_s, self.released_t)
        {
            return;
        }
        self.way = Some(way);
        let may_dodge = !toggled && !self.is_within(self.game.sprint_gap_s, self.dodged_t);
        if gait == Gait::Sprint && way == Way::Forward && !self.sprinting && may_dodge {
            self.tap.insert(Key::Sprint);
            self.sprinting = true;
        }
    }

    /// Undoes any movement asked for on this tick.
    pub fn halt(&mut self) {
        self.way = None;
        self.sprinting &= !self.tap.contains(Key::Sprint);
        self.tap.remove(Key::Sprint);
    }

    /// Makes this tick's move no quicker than `gait`.
    pub fn slow_to(&mut self, gait: Gait) {
        if let Some(way) = self
            .way
            .filter(|_| self.stride().is_some_and(|it| it.gait > gait))
        {
            self.halt();
            self.go(way, gait);
        }
    }

    /// Keeps a movement key down that the game may not have noticed yet. Returns whether it did.
    pub fn finish_press(&mut self) -> bool {
        let is_brief = |&(way, since_t): &(Way, f64)| {
            self.way != Some(way) && self.is_within(self.game.shortest_press_s, since_t)
        };
        let brief = self.press.filter(is_brief);
        if let Some((way, _)) = brief {
            self.halt();
            self.way = Some(way);
        }
        brief.is_some()
    }

    fn is_within(&self, length_s: f64, since_t: f64) -> bool {
        self.t - since_t < length_s - SAME_MOMENT_S
    }

    /// The way that this tick's keys and mouse go, as a unit step, if the camera has been found.
    pub fn way(&self, estimator: &Estimator) -> Option<Point> {
        let turn_deg = f64::from(self.mouse[0]) * estimator.degrees_per_count();
        Some(
            estimator
                .camera()?
                .turned(turn_deg + self.way?.offset_deg())
                .step(),
        )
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

    /// Leaves the walk toggle off or, where that is in doubt, as it was found.
    /// Returns whether that took a key press.
    pub fn restore_gait(&mut self) -> bool {
        self.end_toggle_trial(false);
        self.set_walking(false);
        self.tap.contains(Key::WalkToggle)
    }

    /// Takes the walk toggle to have been on all along, until the pace shows whether it was.
    pub fn begin_toggle_trial(&mut self) {
        self.correct_gait(Gait::Walk);
        self.is_toggle_on_trial = self.game.walk == GaitKey::Tap;
    }

    pub fn is_toggle_on_trial(&self) -> bool {
        self.is_toggle_on_trial
    }

    pub fn end_toggle_trial(&mut self, was_on: bool) {
        self.walking ^= std::mem::take(&mut self.is_toggle_on_trial) && !was_on;
    }

    /// Whether the character has been seen to go quickly at `gait` or a slower one.
    pub fn is_verified(&self, gait: Gait) -> bool {
        self.verified.is_some_and(|verified| verified <= gait)
    }

    pub fn verify(&mut self, gait: Gait) {
        self.verified = Some(self.verified.map_or(gait, |verified| verified.min(gait)));
    }

    /// The game has taken no key since `t`, so a tap of the walk toggle since then did nothing.
    pub fn forget_toggle_since(&mut self, t: f64) {
        if self.toggled_t[0] >= t - LOST_TAP_S {
            (self.proving_s, self.verified) = (PROVING_S, None);
        }
        for tapped_t in self.toggled_t.iter_mut().filter(|it| **it >= t) {
            (self.walking, *tapped_t) = (!self.walking, f64::NEG_INFINITY);
        }
    }

    /// Whether a tap may have been lost, and the pace has yet to show it.
    pub fn is_proving(&self) -> bool {
        self.proving_s > 0.0 && self.verified.is_none()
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
        self.turn_by(turn_deg, estimator);
        turn_deg
    }

    /// Faces `bearing` if that is too far off to set out for. Returns whether it was.
    pub fn turn_first(&mut self, bearing: Bearing, estimator: &Estimator) -> bool {
        const FACED_DEG: f64 = 30.0;
        let camera = estimator.camera().filter(|_| estimator.is_camera_sure());
        let is_far = camera.is_some_and(|camera| camera.turn_to(bearing).abs() > FACED_DEG);
        if is_far {
            self.face(bearing, estimator);
        }
        is_far
    }

    pub fn turn_by(&mut self, turn_deg: f64, estimator: &Estimator) {
        if turn_deg.abs() > DEAD_BAND_DEG {
            let counts = (turn_deg / estimator.degrees_per_count()).round() as i32;
            self.mouse[0] = self.turn.limited(counts);
        }
    }

    /// Moves toward `bearing`, with no turning while the last turn is being measured.
    pub fn head(&mut self, bearing: Bearing, gait: Gait, estimator: &Estimator) {
        if estimator.is_camera_sure() {
            self.face(bearing, estimator);
        }
        self.go(Way::Forward, gait);
    }
}
