//! Turns each tick's controls into presses and releases. It reads no clock and never sleeps.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::device::Device;
use super::{Button, InputError};
use crate::config::InputConfig;
use crate::nav::{Controls, Key, Keys};

/// Where input would go now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputReach {
    /// Another window is in front.
    Nothing,
    /// The game is in front, but a click would land on the window under the pointer.
    KeysOnly,
    Everything,
}

pub(super) struct Presser<D> {
    device: D,
    config: InputConfig,
    hold: Keys,
    /// Taps go one at a time, because Windows takes Ctrl with Shift or Space as its own shortcut.
    waiting_taps: VecDeque<Key>,
    /// The latest tap, and when its key is due up.
    tap: Option<(Button, Instant)>,
    down: BTreeSet<Button>,
    last_tick: Option<Instant>,
}

impl<D: Device> Presser<D> {
    pub fn new(device: D, config: &InputConfig) -> Self {
        Self {
            device,
            config: config.clone(),
            hold: Keys::default(),
            waiting_taps: VecDeque::new(),
            tap: None,
            down: BTreeSet::new(),
            last_tick: None,
        }
    }

    pub fn apply(
        &mut self,
        controls: &Controls,
        reach: InputReach,
        now: Instant,
    ) -> Result<(), InputError> {
        self.last_tick = Some(now);
        if reach != InputReach::Nothing && controls.mouse != [0, 0] {
            self.device.move_mouse(controls.mouse)?;
        }
        self.hold = controls.hold;
        controls.tap.iter().for_each(|key| self.queue_tap(key));
        self.advance(reach, now)
    }

    fn queue_tap(&mut self, key: Key) {
        let waiting = self.waiting_taps.iter().position(|&other| other == key);
        match (key, waiting) {
            // Two toggles undo each other.
            (Key::WalkToggle, Some(index)) => drop(self.waiting_taps.remove(index)),
            // The gait goes first, as a sprint starts only from a run.
            (Key::WalkToggle, None) => self.waiting_taps.push_front(key),
            (_, Some(_)) => {}
            (_, None) => self.waiting_taps.push_back(key),
        }
    }

    /// Ends and starts taps as they fall due. Call it between ticks too.
    pub fn advance(&mut self, reach: InputReach, now: Instant) -> Result<(), InputError> {
        if reach == InputReach::Nothing {
            return self.release_now();
        }
        let held: Vec<_> = self
            .hold
            .iter()
            .map(|key| self.config.button(key))
            .collect();
        let tapped = self.tap_at(now);
        let unwanted = self.down.iter().copied();
        self.release(
            unwanted
                .filter(|button| !held.contains(button) && Some(*button) != tapped)
                .collect(),
        )?;
        for button in held.into_iter().chain(tapped) {
            let lands = reach == InputReach::Everything || matches!(button, Button::Key(_));
            // Noted first, so that a press which fails half way is still released.
            if lands && self.down.insert(button) {
                self.device.set(button, true)?;
            }
        }
        Ok(())
    }

    /// The button that a tap has down at `now`.
    fn tap_at(&mut self, now: Instant) -> Option<Button> {
        let length = Duration::from_millis(self.config.tap_ms.into());
        if let Some((button, _)) = self.tap.filter(|&(_, up_at)| now < up_at) {
            return Some(button);
        }
        let next = self.config.button(*self.waiting_taps.front()?);
        if let Some((_, up_at)) = self.tap.as_mut().filter(|(last, _)| *last == next) {
            // The game must see the key up between two taps, however late this call is.
            let held = self.hold.iter().any(|key| self.config.button(key) == next);
            if self.down.contains(&next) && !held {
                *up_at = now;
            }
            if now < *up_at + length {
                return None;
            }
        }
        self.waiting_taps.pop_front();
        self.tap = Some((next, now + length));
        Some(next)
    }

    /// Whether keys are held for a tick loop that has stopped ticking.
    pub fn is_stalled(&self, now: Instant) -> bool {
        let limit = Duration::from_millis(self.config.watchdog_ms.into());
        !self.hold.is_empty() && self.last_tick.is_some_and(|tick| now > tick + limit)
    }

    pub fn is_idle(&self) -> bool {
        self.down.is_empty() && self.hold.is_empty() && self.waiting_taps.is_empty()
    }

    /// Releases the held keys. Taps run their course: a trip's last one restores the gait.
    pub fn let_go(&mut self, reach: InputReach, now: Instant) -> Result<(), InputError> {
        self.forget_orders();
        self.advance(reach, now)
    }

    /// A change of gait is owed until it can be sent: to lose one would leave the player walking.
    fn forget_orders(&mut self) {
        self.hold = Keys::default();
        self.waiting_taps.retain(|&key| key == Key::WalkToggle);
    }

    /// Releases everything, a tap that has only just begun included.
    pub fn release_now(&mut self) -> Result<(), InputError> {
        self.forget_orders();
        self.tap = None;
        self.release(self.down.iter().copied().collect())
    }

    /// Tries every button even if one fails. One that fails is tried again by the next call.
    pub fn release(&mut self, buttons: Vec<Button>) -> Result<(), InputError> {
        let mut result = Ok(());
        for button in buttons {
            match self.device.set(button, false) {
                Ok(()) => drop(self.down.remove(&button)),
                Err(error) => result = Err(error),
            }
        }
        result
    }
}

#[cfg(test)]
mod tests;
