//! The console window, and the administrator's prompt, under Windows.

#![expect(unsafe_code, reason = "Win32 calls")]

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::os::windows::ffi::OsStrExt;
use std::{env, ptr};

use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, GetConsoleProcessList, SetConsoleCtrlHandler,
};
use windows_sys::Win32::UI::Shell::ShellExecuteW;
use windows_sys::Win32::UI::WindowsAndMessaging::SW_SHOWNORMAL;

/// `ShellExecuteW` gives this or less for an error.
const LAST_ERROR_CODE: usize = 32;

/// Started from a shell, the shell shares the window.
pub(super) fn is_alone_in_window() -> bool {
    let mut ids = [0; 2];
    // SAFETY: the pointer is to as many ids as the count says.
    let count = unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) };
    count == 1 && io::stdin().is_terminal()
}

/// Ctrl+C is meant for the child, but reaches every process in the window.
pub(super) fn outlive_interrupts() {
    // With no handler Windows would ignore it too, but the child would inherit that.
    extern "system" fn handles(event: u32) -> i32 {
        matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT).into()
    }
    // SAFETY: the handler lasts as long as the program, and touches nothing.
    unsafe { SetConsoleCtrlHandler(Some(handles), 1) };
}

/// It fails if the user declines Windows' own prompt.
pub(super) fn restart_as_administrator(command_line: &str) -> io::Result<()> {
    let (program, folder) = (env::current_exe()?, env::current_dir()?);
    let texts: [&OsStr; 4] = [
        "runas".as_ref(),
        program.as_ref(),
        command_line.as_ref(),
        folder.as_ref(),
    ];
    let texts = texts.map(|text| Vec::from_iter(text.encode_wide().chain([0])));
    let [verb, program, arguments, folder] = texts.each_ref().map(Vec::as_ptr);
    // SAFETY: each text ends in a NUL and outlives the call; null means no parent window.
    let code = unsafe {
        ShellExecuteW(
            ptr::null_mut(),
            verb,
            program,
            arguments,
            folder,
            SW_SHOWNORMAL,
        )
    };
    match code.addr() > LAST_ERROR_CODE {
        true => Ok(()),
        false => Err(io::Error::last_os_error()),
    }
}
