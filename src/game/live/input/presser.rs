//! Turns each tick's controls into presses and releases. It reads no clock and never sleeps.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::Button;
use super::click::{self, Click, ClickStep, Stroke};
use super::device::Device;
use crate::config::InputConfig;
use crate::nav::{Controls, Keys};
use crate::say::Problem;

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
    waiting_taps: VecDeque<Button>,
    /// The latest tap, and when its key is due up.
    tap: Option<(Button, Instant)>,
    /// It overlaps no tap either: Alt with Esc or Space is a shortcut too.
    click: Option<Click>,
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
            click: None,
            down: BTreeSet::new(),
            last_tick: None,
        }
    }

    pub fn apply(
        &mut self,
        controls: &Controls,
        reach: InputReach,
        now: Instant,
    ) -> Result<(), Problem> {
        self.last_tick = Some(now);
        if reach != InputReach::Nothing && controls.mouse != [0, 0] && self.click_step().is_none() {
            self.device.move_mouse(controls.mouse)?;
        }
        self.hold = controls.hold;
        for key in controls.tap.iter() {
            self.queue_tap(self.config.button(key));
        }
        self.advance(reach, now)
    }

    /// Clicks on this point of the desktop once the taps are done, unless a click is under way.
    pub fn click_at(&mut self, point: [i32; 2]) {
        self.click.get_or_insert(Click::new(point, point, None));
    }

    /// The same for a stroke between two points.
    pub fn stroke(&mut self, from: [i32; 2], to: [i32; 2], stroke: Stroke) {
        self.click.get_or_insert(Click::new(from, to, Some(stroke)));
    }

    pub fn is_clicking(&self) -> bool {
        self.click.is_some()
    }

    fn click_step(&self) -> Option<ClickStep> {
        self.click?.step()
    }

    pub fn queue_tap(&mut self, key: Button) {
        let waiting = self.waiting_taps.iter().position(|&other| other == key);
        match (key == self.config.walk_toggle, waiting) {
            // Two toggles undo each other.
            (true, Some(index)) => drop(self.waiting_taps.remove(index)),
            // The gait goes first, as a sprint starts only from a run.
            (true, None) => self.waiting_taps.push_front(key),
            (_, Some(_)) => {}
            (_, None) => self.waiting_taps.push_back(key),
        }
    }

    /// Ends and starts taps as they fall due. Call it between ticks too.
    pub fn advance(&mut self, reach: InputReach, now: Instant) -> Result<(), Problem> {
        if reach == InputReach::Nothing {
            return self.release_now();
        }
        let held: Vec<_> = self
            .hold
            .iter()
            .map(|key| self.config.button(key))
            .collect();
        let wanted = [held, self.briefly_down(now)?].concat();
        let unwanted = self.down.iter().copied();
        self.release(unwanted.filter(|it| !wanted.contains(it)).collect())?;
        for button in wanted {
            let lands = reach == InputReach::Everything || matches!(button, Button::Key(_));
            // Noted first, so that a press which fails half way is still released.
            if lands && self.down.insert(button) {
                self.device.set(button, true)?;
            }
        }
        Ok(())
    }

    /// The buttons that a tap or a click has down at `now`.
    fn briefly_down(&mut self, now: Instant) -> Result<Vec<Button>, Problem> {
        let (before, length) = (self.click_step(), self.tap_length());
        if before.is_none()
            && let Some(tapped) = self.tap_at(now)
        {
            return Ok(vec![tapped]);
        }
        self.click = self.click.and_then(|click| click.advanced(now, length));
        let Some(click) = self.click else {
            return Ok(Vec::new());
        };
        // A hand on the mouse may have moved the pointer since it was put.
        let is_put_anew = click.stroke.is_some() && click.is_down();
        let is_due =
            is_put_anew || click.step() == Some(ClickStep::Point) && before != click.step();
        if let Some(point) = click.point(now).filter(|_| is_due) {
            // A click with the pointer elsewhere could do anything.
            let pointed = self.device.point_at(point);
            pointed.inspect_err(|_| self.click = None)?;
        }
        let freeing = click.stroke.is_none().then_some(self.config.cursor);
        let pressed = click.is_down().then_some(click::BUTTON);
        Ok(freeing.into_iter().chain(pressed).collect())
    }

    fn tap_length(&self) -> Duration {
        Duration::from_millis(self.config.tap_ms.into())
    }

    /// The button that a tap has down at `now`.
    fn tap_at(&mut self, now: Instant) -> Option<Button> {
        let length = self.tap_length();
        if let Some((button, _)) = self.tap.filter(|&(_, up_at)| now < up_at) {
            return Some(button);
        }
        let next = *self.waiting_taps.front()?;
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
        let has_orders = !self.hold.is_empty() || !self.waiting_taps.is_empty();
        self.down.is_empty() && !has_orders && !self.is_clicking()
    }

    /// Releases the held keys. Taps run their course: a trip's last one restores the gait.
    pub fn let_go(&mut self, reach: InputReach, now: Instant) -> Result<(), Problem> {
        self.forget_orders();
        self.advance(reach, now)
    }

    /// A change of gait is owed until it can be sent: to lose one would leave the player walking.
    fn forget_orders(&mut self) {
        (self.hold, self.click) = (Keys::default(), None);
        self.waiting_taps
            .retain(|&key| key == self.config.walk_toggle);
    }

    /// Releases everything, a tap that has only just begun included.
    pub fn release_now(&mut self) -> Result<(), Problem> {
        self.forget_orders();
        self.tap = None;
        self.release(self.down.iter().copied().collect())
    }

    /// Tries every button even if one fails. One that fails is tried again by the next call.
    pub fn release(&mut self, buttons: Vec<Button>) -> Result<(), Problem> {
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
