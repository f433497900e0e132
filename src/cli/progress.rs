//! What shows on standard error while a command works, if that is a terminal.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(100);
/// A command that has said nothing for so many ticks shows that it is at work.
const SILENT_TICKS: u32 = 5;

struct Silence {
    ticks: u32,
    speakers: usize,
    spinner: Option<ProgressBar>,
}

fn silence() -> MutexGuard<'static, Silence> {
    static SILENCE: Mutex<Silence> = Mutex::new(Silence {
        ticks: 0,
        speakers: 0,
        spinner: None,
    });
    SILENCE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, `message` and a spinner fill each long silence.
pub(super) fn fill_silences(message: &'static str) {
    let watch = move || {
        loop {
            thread::sleep(TICK);
            let mut silence = silence();
            silence.ticks += u32::from(silence.speakers == 0);
            if silence.ticks >= SILENT_TICKS {
                let new = || cleared(ProgressBar::new_spinner(), message);
                silence.spinner.get_or_insert_with(new).tick();
            }
        }
    };
    // The command does as well without it.
    let _ = thread::Builder::new().name("spinner".into()).spawn(watch);
}

/// Keeps that spinner off the terminal for as long as it lives.
pub(super) struct Speaking(());

pub(super) fn speaking() -> Speaking {
    let mut silence = silence();
    (silence.ticks, silence.spinner) = (0, None);
    silence.speakers += 1;
    Speaking(())
}

impl Drop for Speaking {
    fn drop(&mut self) {
        silence().speakers -= 1;
    }
}

/// The bar of a named step. It goes when it is dropped.
pub(super) struct Step {
    bar: ProgressBar,
    _speaking: Speaking,
}

impl Deref for Step {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.bar
    }
}

fn cleared(bar: ProgressBar, message: &str) -> ProgressBar {
    (bar.with_message(message.to_owned())).with_finish(ProgressFinish::AndClear)
}

fn step(message: &str, length: u64, template: &str) -> Step {
    let _speaking = speaking();
    let style = ProgressStyle::with_template(template).expect("a sound template");
    let bar = cleared(ProgressBar::new(length).with_style(style), message);
    bar.enable_steady_tick(TICK);
    Step { bar, _speaking }
}

/// For a step whose length is not known.
pub(super) fn spinner(message: &str) -> Step {
    step(message, 0, "{spinner} {msg}")
}

/// For so many jobs of a kind.
pub(super) fn count(message: &str, jobs: u64) -> Step {
    step(
        message,
        jobs,
        "{spinner} {msg} {wide_bar} {pos}/{len}, {eta}",
    )
}

/// Tell it how much is done, and of how much.
pub(super) fn bar(message: &str) -> impl Fn(u64, u64) + use<> {
    let bar = step(message, 1, "{spinner} {msg} {wide_bar} {percent}%");
    move |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    }
}
