//! Taking the terminal over, the loop that draws on it, and giving it back.

use std::io::stdout;
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use crossterm::style::Print;
use crossterm::{cursor, execute, terminal};
use ratatui::backend::CrosstermBackend;
use ratatui::{DefaultTerminal, Frame};

use super::{incoming, log};
use crate::say::{Context, Lang, Problem, ensure, fail};
use crate::words::runtime as words;

/// The least time between two frames, however fast input comes.
const FRAME: Duration = Duration::from_millis(33);
/// How often to look for news once nothing has happened for `SETTLED`.
const IDLE_POLL: Duration = Duration::from_millis(150);
const SETTLED: Duration = Duration::from_secs(1);
const BELL: char = '\x07';

static TAKEN: AtomicBool = AtomicBool::new(false);
static MOUSE_TAKEN: AtomicBool = AtomicBool::new(false);

/// What the loop runs: the console, or a replay.
pub(super) trait Screen {
    fn input(&mut self, event: Event);
    /// Takes in whatever has happened, and says whether the picture has changed.
    fn refresh(&mut self) -> bool;
    fn draw(&mut self, frame: &mut Frame);
    /// The log follows it.
    fn lang(&self) -> Lang;
    fn is_done(&self) -> bool;
    /// Whether the operator is to be called, once for each time.
    fn take_bell(&mut self) -> bool {
        false
    }
}

/// The terminal in raw mode, until this is dropped or any thread panics.
pub(super) struct Terminal(DefaultTerminal);

impl Terminal {
    /// Call this before starting a runtime, whose panic hook must run first to release the keys.
    pub fn take(mouse: bool) -> Result<Self, Problem> {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            give_back();
            earlier(info);
        }));
        crate::runtime::before_forced_exit(give_back);
        let this = Self(ratatui::Terminal::new(CrosstermBackend::new(stdout()))?);
        terminal::enable_raw_mode().context(words::CANNOT_READ_TERMINAL)?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(stdout(), terminal::EnterAlternateScreen)?;
        // The old Windows console has no bracketed paste, and the console works without either.
        let _ = execute!(stdout(), event::EnableBracketedPaste);
        let mouse = mouse && execute!(stdout(), event::EnableMouseCapture).is_ok();
        MOUSE_TAKEN.store(mouse, Ordering::SeqCst);
        Ok(this)
    }

    /// For the time until the first frame, which a large map makes long.
    pub fn say_working(&mut self, lang: Lang) -> Result<(), Problem> {
        let text = lang.pick(crate::words::orders::WORKING);
        self.0
            .draw(|frame| frame.render_widget(text, frame.area()))?;
        Ok(())
    }

    /// Runs `screen` until it is done, drawing only when something has changed.
    pub fn run(&mut self, screen: &mut impl Screen) -> Result<(), Problem> {
        let input = incoming::read()?;
        let mut last_change = Instant::now();
        let mut changed = true;
        loop {
            screen.lang().speak();
            changed |= screen.refresh();
            changed |= log::refresh();

            ensure!(TAKEN.load(Ordering::SeqCst), words::CONSOLE_PANICKED);
            if screen.is_done() {
                return Ok(());
            }
            if std::mem::take(&mut changed) {
                self.0
                    .draw(|frame| screen.draw(frame))
                    .context(words::CANNOT_DRAW)?;
                last_change = Instant::now();
            }
            if screen.take_bell() {
                // The screen says the same.
                let _ = execute!(stdout(), Print(BELL));
            }
            let next_frame = Instant::now() + FRAME;
            let mut wait = if last_change.elapsed() < SETTLED {
                FRAME
            } else {
                IDLE_POLL
            };
            while !wait.is_zero() && !screen.is_done() {
                match input.recv_timeout(wait) {
                    Ok(event) => screen.input(event.context(words::CANNOT_READ_TERMINAL)?),
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => fail!(words::TERMINAL_CLOSED),
                }
                changed = true;
                wait = next_frame.saturating_duration_since(Instant::now());
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Each step is tried whatever became of the last: there is nobody left to tell of a failure.
fn give_back() {
    if !TAKEN.swap(false, Ordering::SeqCst) {
        return;
    }
    if MOUSE_TAKEN.load(Ordering::SeqCst) {
        let _ = execute!(stdout(), event::DisableMouseCapture);
    }
    let _ = execute!(stdout(), event::DisableBracketedPaste);
    let _ = execute!(stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use std::{io, thread};

    use super::*;

    /// A screen whose background work panics.
    struct Doomed;

    impl Screen for Doomed {
        fn input(&mut self, _: Event) {}

        fn refresh(&mut self) -> bool {
            thread::spawn(|| panic!("on purpose")).join().is_err()
        }

        fn draw(&mut self, _: &mut Frame) {}

        fn lang(&self) -> Lang {
            Lang::En
        }

        fn is_done(&self) -> bool {
            false
        }
    }

    /// Runs itself again in a pseudo-terminal, since a panic hook is the whole process's.
    #[test]
    fn a_panic_on_any_thread_gives_the_terminal_back_before_it_is_reported() {
        const INSIDE: &str = "GRIDPILOT_TEST_INSIDE_TERMINAL";
        if std::env::var_os(INSIDE).is_some() {
            assert!(Terminal::take(true).unwrap().run(&mut Doomed).is_err());
            return;
        }
        let pty = portable_pty::native_pty_system()
            .openpty(Default::default())
            .unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "ui::terminal::tests::a_panic_on_any_thread"]);
        command.env(INSIDE, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let output = io::read_to_string(pty.master.try_clone_reader().unwrap()).unwrap();
        assert!(child.wait().unwrap().success(), "{output}");
        let [entered, left, reported] =
            ["\x1b[?1049h", "\x1b[?1049l", "on purpose"].map(|mark| output.find(mark).expect(mark));
        assert!(entered < left && left < reported, "{output:?}");
    }
}
