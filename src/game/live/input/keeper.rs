//! A second process that releases the keys if this one is killed outright, which nothing in it can catch.
//!
//! It waits on a pipe from this one, which the system closes however this one ends.

use std::ffi::OsString;
use std::io;
use std::process::{Child, Command, Stdio};

use super::release_afresh;
use crate::config::Button;
use crate::game::live::desktop::Desktop;

/// The first argument of a keeper. The names of its buttons follow.
const FLAG: &str = "--release-keys-after-a-kill";

/// Dropping it ends the process with nothing released, as the player may be holding a key by then.
pub(super) struct Keeper(Child);

impl Keeper {
    pub fn start(buttons: impl Iterator<Item = Button>) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(FLAG).args(buttons.map(String::from));
        command.stdin(Stdio::piped());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        // What is sent to all of the terminal's processes must not end it too.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::DETACHED_PROCESS,
        );
        command.spawn().map(Self)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // It has ended already if either fails.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// If `args` are a keeper's, does its work and returns true.
pub(crate) fn serve_as_keeper(args: &[OsString]) -> bool {
    let Some((_, names)) = args.split_first().filter(|(first, _)| *first == FLAG) else {
        return false;
    };
    let named = |name: &OsString| Button::try_from(name.to_str()?.to_owned()).ok();
    // A pipe that breaks has ended too.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    if let Ok(desktop) = Desktop::connect() {
        release_afresh(&desktop, names.iter().filter_map(named));
    }
    true
}
