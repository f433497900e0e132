//! Runs the binary in a pseudo-terminal, and reads its screen as a person would.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{BINARY, Sandbox};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const GLANCE: Duration = Duration::from_millis(20);
const CURSOR_QUERY: &[u8] = b"\x1b[6n";
const COLUMNS: NonZeroU16 = NonZeroU16::new(100).unwrap();
const ROWS: NonZeroU16 = NonZeroU16::new(30).unwrap();

pub const CTRL_C: &str = "\x03";
pub const ESC: &str = "\x1b";

type Keyboard = Arc<Mutex<Box<dyn Write + Send>>>;

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Keyboard,
    parser: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    /// 100 by 30, in English.
    pub fn open(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::open_with(sandbox, args, &[])
    }

    pub fn open_with(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system()
            .openpty(size(COLUMNS.get(), ROWS.get()))
            .unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(args);
        command.cwd(sandbox.dir());
        for name in ["NO_COLOR", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"] {
            command.env_remove(name);
        }
        for (name, value) in [("TERM", "xterm-256color"), ("LANG", "en_US.UTF-8")]
            .iter()
            .chain(variables)
        {
            command.env(name, value);
        }
        for (name, value) in sandbox.env() {
            command.env(name, value);
        }
        let terminal = Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard: Arc::new(Mutex::new(pair.master.take_writer().unwrap())),
            pty: pair.master,
            parser: Arc::new(Mutex::new(vt100::Parser::new(ROWS, COLUMNS, 0))),
        };
        terminal.watch();
        terminal
    }

    fn watch(&self) {
        let mut output = self.pty.try_clone_reader().unwrap();
        let (parser, keyboard) = (self.parser.clone(), self.keyboard.clone());
        thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                // Windows' pseudo-console shows nothing until this is answered.
                if bytes[..count]
                    .windows(CURSOR_QUERY.len())
                    .any(|seen| seen == CURSOR_QUERY)
                {
                    keyboard.lock().unwrap().write_all(b"\x1b[1;1R").unwrap();
                }
                parser.lock().unwrap().process(&bytes[..count]);
            }
        });
    }

    pub fn press(&self, keys: &str) -> &Self {
        self.keyboard
            .lock()
            .unwrap()
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    /// Types `line` and presses Enter.
    pub fn enter(&self, line: &str) -> &Self {
        self.press(line).press("\r")
    }

    pub fn screen(&self) -> vt100::Screen {
        self.parser.lock().unwrap().screen().clone()
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &Self {
        let start = Instant::now();
        while !holds(&self.screen()) {
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain for {what}:\n{}",
                self.screen().contents()
            );
            sleep(GLANCE);
        }
        self
    }

    #[track_caller]
    pub fn sees(&self, text: &str) -> &Self {
        self.until(text, |screen| screen.contents().contains(text))
    }

    /// The emulated screen keeps its size, so that a late frame cannot overrun it.
    pub fn resize(&self, columns: u16, rows: u16) {
        self.pty.resize(size(columns, rows)).unwrap();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for the process to end, checks that it left the terminal as it found it, and gives its code.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        self.until("the terminal to be given back", |screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && (cfg!(windows) || screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None)
        });
        let code = self.child.wait().unwrap().exit_code();
        #[cfg(unix)]
        assert!(format!("{:?}", self.pty.get_termios().unwrap().local_flags).contains("ICANON"));
        code
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}
