//! Keys and mouse counts for the real game, and the guards that release them.
//!
//! A thread of its own watches the focus, the hotkeys and the tick, so that
//! keys come up even when the tick loop has hung.

mod click;
mod device;
mod keeper;
mod presser;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use enigo::Enigo;

pub(super) use click::Stroke;
use device::Device;
use keeper::Keeper;
pub(crate) use keeper::serve_as_keeper;
use presser::{InputReach, Presser};

use crate::config::{Button, InputConfig};
use crate::game::Interruption;
use crate::game::live::desktop::{Desktop, GameWindow, Hotkeys, Placement};
use crate::nav::{Controls, Key};
use crate::say::{self, Problem, ensure};

/// How often the guard looks while a key is down, and while none is.
const BUSY_POLL: Duration = Duration::from_millis(5);
const IDLE_POLL: Duration = Duration::from_millis(20);
/// The most interruptions kept for a tick loop that is not collecting them.
const MAX_INTERRUPTIONS: usize = 64;

/// What [`halt`] has to release.
static OPEN: Mutex<Weak<Guarded>> = Mutex::new(Weak::new());
static HALTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug)]
pub(crate) enum InputError {
    Connect(enigo::NewConError),
    Refused(enigo::InputError),
    NoGuard(std::io::Error),
    NoKeeper(std::io::Error),
    HotkeyTaken(Button),
    Halted,
    KeyMayBeDown(Problem),
    Stalled,
}

impl InputConfig {
    pub(crate) fn button(&self, key: Key) -> Button {
        match key {
            Key::Forward => self.forward,
            Key::Back => self.back,
            Key::Left => self.left,
            Key::Right => self.right,
            Key::Sprint => self.sprint,
            Key::WalkToggle => self.walk_toggle,
            Key::Jump => self.jump,
            Key::Interact => self.interact,
            Key::Click => self.click,
            Key::RideOn => self.ride_on,
            Key::Dismount => self.dismount,
            Key::CloseMenu => self.close_menu,
            Key::Descend => self.descend,
        }
    }

    /// Every button that gridpilot may press in any game.
    fn buttons(&self) -> impl Iterator<Item = Button> {
        let bound = Key::ALL.into_iter().map(|key| self.button(key));
        bound.chain([self.cursor, click::BUTTON])
    }

    fn buttons_and_map_key(&self) -> impl Iterator<Item = Button> {
        self.buttons().chain([self.open_map])
    }

    /// What a press of `hotkey` asks for. Those for recording yield to any other use of their keys.
    fn asked_by(&self, hotkey: Button) -> Option<Interruption> {
        match () {
            () if hotkey == self.stop_hotkey => Some(Interruption::Stop),
            () if hotkey == self.pause_hotkey => Some(Interruption::TogglePause),
            () if self.buttons().any(|bound| bound == hotkey) => None,
            () if hotkey == self.record_hotkey => Some(Interruption::ToggleRecording),
            () => Some(Interruption::MarkStop),
        }
    }

    /// A hotkey that gridpilot itself presses would stop its own trips. The key that closes a
    /// menu may be one, as it is pressed only when something has gone wrong.
    fn check_hotkeys(&self) -> Result<(), InputError> {
        let mut bound: Vec<Button> = self.buttons().collect();
        bound.remove(Key::CloseMenu as usize);
        let taken =
            |hotkey: &Button| bound.contains(hotkey) || self.pause_hotkey == self.stop_hotkey;
        match [self.pause_hotkey, self.stop_hotkey]
            .into_iter()
            .find(taken)
        {
            Some(hotkey) => Err(InputError::HotkeyTaken(hotkey)),
            None => Ok(()),
        }
    }
}

/// The keyboard and mouse. Dropping it releases every key.
pub(crate) struct Input(Arc<Guarded>);

struct Guarded {
    window: Arc<GameWindow>,
    config: InputConfig,
    state: Mutex<KeyState>,
    _keeper: Option<Keeper>,
}

struct KeyState {
    presser: Presser<Enigo>,
    interruptions: Vec<Interruption>,
    was_in_front: bool,
}

impl Input {
    /// Takes up the keyboard and mouse, and releases whatever a killed run left down.
    pub fn open(config: &InputConfig, window: Arc<GameWindow>) -> Result<Self, Problem> {
        config.check_hotkeys()?;
        let hotkeys = Hotkeys::listen([
            config.pause_hotkey,
            config.stop_hotkey,
            config.record_hotkey,
            config.mark_hotkey,
        ])?;
        let keeper = Keeper::start(config.buttons_and_map_key())
            .map_err(|error| say::warn(InputError::NoKeeper(error)));
        let shared = Arc::new(Guarded {
            _keeper: keeper.ok(),
            window,
            config: config.clone(),
            state: Mutex::new(KeyState {
                presser: Presser::new(device::connect()?, config),
                interruptions: Vec::new(),
                was_in_front: false,
            }),
        });
        let left_down = buttons_down(shared.window.desktop(), config.buttons_and_map_key());
        shared.lock().presser.release(left_down)?;
        *OPEN.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&shared);
        let watched = Arc::downgrade(&shared);
        thread::Builder::new()
            .name("input guard".into())
            .spawn(move || guard(&watched, hotkeys))
            .map_err(InputError::NoGuard)?;
        Ok(Self(shared))
    }

    pub fn apply(&self, controls: &Controls) -> Result<(), Problem> {
        let point = controls.click_at.and_then(|pixel| self.on_desktop(pixel));
        self.order(|presser, reach| {
            point.inspect(|&point| presser.click_at(point));
            presser.apply(controls, reach, Instant::now())
        })
    }

    pub fn tap(&self, button: Button) -> Result<(), Problem> {
        self.order(|presser, reach| {
            presser.queue_tap(button);
            presser.advance(reach, Instant::now())
        })
    }

    /// Presses on one pixel of the window, and lets go on another.
    pub fn stroke(&self, from: [u32; 2], to: [u32; 2], stroke: Stroke) -> Result<(), Problem> {
        let points = self.on_desktop(from).zip(self.on_desktop(to));
        self.order(|presser, reach| {
            points.inspect(|&(from, to)| presser.stroke(from, to, stroke));
            presser.advance(reach, Instant::now())
        })
    }

    fn on_desktop(&self, pixel: [u32; 2]) -> Option<[i32; 2]> {
        match self.0.window.placement() {
            Placement::Shown { client, .. } => client.point_at(pixel),
            _ => None,
        }
    }

    fn order(
        &self,
        order: impl FnOnce(&mut Presser<Enigo>, InputReach) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut state = self.0.lock();
        ensure!(!HALTED.load(Ordering::SeqCst), InputError::Halted);
        let reach = self.0.reach(&mut state);
        // Controls that were chosen before the tick loop heard of an interruption are out of date.
        let reach = if state.interruptions.is_empty() {
            reach
        } else {
            InputReach::Nothing
        };
        order(&mut state.presser, reach)
    }

    /// Whether anything is down, or is still to be pressed.
    pub fn is_busy(&self) -> bool {
        !self.0.lock().presser.is_idle()
    }

    /// Whether the cursor has been freed for a click, or is about to be.
    pub fn is_clicking(&self) -> bool {
        self.0.lock().presser.is_clicking()
    }

    pub fn release_all(&self) {
        let mut state = self.0.lock();
        let reach = self.0.reach(&mut state);
        if let Err(error) = state.presser.let_go(reach, Instant::now()) {
            tracing::error!("{}", Problem::from(InputError::KeyMayBeDown(error)));
        }
    }

    pub fn interruptions(&self) -> Vec<Interruption> {
        let mut state = self.0.lock();
        self.0.check_focus(&mut state);
        std::mem::take(&mut state.interruptions)
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.release_all();
        let last_taps = Duration::from_millis(3 * u64::from(self.0.config.tap_ms));
        let deadline = Instant::now() + last_taps;
        while !self.0.lock().presser.is_idle() && Instant::now() < deadline {
            thread::sleep(BUSY_POLL);
        }
        // A failure has been logged by `release_all`.
        let _ = self.0.lock().presser.release_now();
    }
}

impl Guarded {
    /// A panic elsewhere must not keep keys from being released.
    fn lock(&self) -> MutexGuard<'_, KeyState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the game is in front. If it has just ceased to be, every key is released.
    fn check_focus(&self, state: &mut KeyState) -> bool {
        let in_front = self.window.is_in_front();
        if std::mem::replace(&mut state.was_in_front, in_front) && !in_front {
            state.interrupt(Interruption::FocusLost);
        }
        in_front
    }

    fn reach(&self, state: &mut KeyState) -> InputReach {
        if !self.check_focus(state) || HALTED.load(Ordering::SeqCst) {
            InputReach::Nothing
        } else if self.window.is_under_pointer() {
            InputReach::Everything
        } else {
            InputReach::KeysOnly
        }
    }

    /// One look by the guard. Returns whether the next can wait.
    fn watch(&self, pressed: &[Button]) -> bool {
        let mut state = self.lock();
        for asked in pressed.iter().filter_map(|&it| self.config.asked_by(it)) {
            // In another program, the keys for recording mean something else.
            if matches!(asked, Interruption::Stop | Interruption::TogglePause)
                || self.window.is_in_front()
            {
                state.interrupt(asked);
            }
        }
        if state.presser.is_idle() {
            return true;
        }
        let now = Instant::now();
        let stalled = state.presser.is_stalled(now);
        let reach = self.reach(&mut state);
        // What fails here stays pending, so the next tick meets the same error and reports it.
        let _ = if stalled {
            state.presser.release_now()
        } else {
            state.presser.advance(reach, now)
        };
        drop(state);
        if stalled {
            say::warn(InputError::Stalled);
        }
        reach == InputReach::Nothing
    }
}

impl KeyState {
    fn interrupt(&mut self, interruption: Interruption) {
        // The guard tries a failed release again.
        let _ = self.presser.release_now();
        if self.interruptions.len() == MAX_INTERRUPTIONS {
            self.interruptions.pop();
        }
        self.interruptions.push(interruption);
    }
}

fn guard(shared: &Weak<Guarded>, mut hotkeys: Hotkeys) {
    while let Some(idle) = shared
        .upgrade()
        .map(|shared| shared.watch(&hotkeys.pressed()))
    {
        thread::sleep(if idle { IDLE_POLL } else { BUSY_POLL });
    }
}

/// Only these are released blindly, since a stray right-button release opens a menu.
fn buttons_down(desktop: &Desktop, buttons: impl Iterator<Item = Button>) -> Vec<Button> {
    buttons.filter(|&button| desktop.is_down(button)).collect()
}

/// Releases those that are down, through a connection of its own. There is nobody left to tell of a failure.
fn release_afresh(desktop: &Desktop, buttons: impl Iterator<Item = Button>) {
    if let Ok(mut device) = device::connect() {
        for button in buttons_down(desktop, buttons) {
            let _ = device.set(button, false);
        }
    }
}

/// Releases every key and presses none again. For a process on its way out, from any thread.
pub(crate) fn halt() {
    let Some(shared) = OPEN
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .upgrade()
    else {
        return;
    };
    HALTED.store(true, Ordering::SeqCst);
    for _ in 0..40 {
        let released = match shared.state.try_lock() {
            Ok(mut state) => state.presser.release_now(),
            Err(TryLockError::Poisoned(state)) => state.into_inner().presser.release_now(),
            Err(TryLockError::WouldBlock) => Err(InputError::Halted.into()),
        };
        if released.is_ok() {
            return;
        }
        thread::sleep(BUSY_POLL);
    }
    // The lock's holder has hung, or is the thread that is panicking.
    let bound = shared.config.buttons_and_map_key();
    release_afresh(shared.window.desktop(), bound);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_config_that_already_uses_the_keys_for_recording_keeps_its_meaning() {
        let usual = InputConfig::default();
        let (record, mark) = (usual.record_hotkey, usual.mark_hotkey);
        let asked = [Interruption::ToggleRecording, Interruption::MarkStop].map(Some);
        assert_eq!([record, mark].map(|it| usual.asked_by(it)), asked);
        let older = InputConfig {
            stop_hotkey: record,
            jump: mark,
            ..usual
        };
        assert!(older.check_hotkeys().is_ok());
        assert_eq!(
            [record, mark].map(|it| older.asked_by(it)),
            [Some(Interruption::Stop), None]
        );
    }

    #[test]
    fn a_hotkey_cannot_be_a_game_control_or_the_other_hotkey() {
        let usual = InputConfig::default();
        assert!(usual.check_hotkeys().is_ok());
        let stops_on_esc = InputConfig {
            stop_hotkey: usual.close_menu,
            ..usual.clone()
        };
        assert!(stops_on_esc.check_hotkeys().is_ok());
        for stop_hotkey in [usual.jump, usual.cursor, usual.pause_hotkey] {
            let config = InputConfig {
                stop_hotkey,
                ..usual.clone()
            };
            assert!(
                matches!(config.check_hotkeys(), Err(InputError::HotkeyTaken(key)) if key == stop_hotkey)
            );
        }
    }
}
