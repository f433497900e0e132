//! The desktop under Windows. No handle to the game's process is ever opened.

#![expect(unsafe_code, reason = "Win32 calls")]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr;

use windows_sys::Win32::Foundation::{HWND, INVALID_HANDLE_VALUE, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::Security::{
    GetTokenInformation, TOKEN_ELEVATION, TOKEN_QUERY, TokenElevation,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, MAPVK_VSC_TO_VK_EX, MapVirtualKeyW, VK_LBUTTON, VK_MBUTTON, VK_RBUTTON,
    VK_XBUTTON1, VK_XBUTTON2,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CURSOR_SHOWING, CURSORINFO, FindWindowExW, GA_ROOT, GetAncestor, GetClientRect, GetCursorInfo,
    GetCursorPos, GetForegroundWindow, GetWindowThreadProcessId, IsIconic, IsWindowVisible,
    SetCursorPos, WindowFromPoint,
};

use super::{DesktopError, DesktopRect, Placement};
use crate::config::LiveConfig;
use crate::config::{Button, MouseButton};

/// Windows can be reordered while they are walked, so the walk has an end.
const MAX_WINDOWS: usize = 1000;

/// A window and its process, since Windows uses a closed window's handle again.
#[derive(Clone, Copy)]
pub(super) struct WindowHandle {
    handle: usize,
    process_id: u32,
}

impl WindowHandle {
    fn hwnd(self) -> HWND {
        ptr::without_provenance_mut(self.handle)
    }

    fn of(hwnd: HWND) -> Self {
        let mut process_id = 0;
        // SAFETY: any handle is allowed, and the pointer is to a live `u32`.
        unsafe { GetWindowThreadProcessId(hwnd, &raw mut process_id) };
        Self {
            handle: hwnd.addr(),
            process_id,
        }
    }

    fn is(self, hwnd: HWND) -> bool {
        hwnd == self.hwnd() && Self::of(hwnd).process_id == self.process_id
    }

    fn is_visible(self) -> bool {
        // SAFETY: any handle is allowed.
        unsafe { IsWindowVisible(self.hwnd()) != 0 }
    }
}

pub(crate) struct Desktop {
    elevated: Option<bool>,
}

impl Desktop {
    pub fn connect() -> Result<Self, DesktopError> {
        // Otherwise sizes and captures are scaled at 125% and up. It fails only if already set.
        // SAFETY: the argument is one of the documented constants.
        unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
        Ok(Self {
            elevated: read_elevation(),
        })
    }

    /// Every Unity game has the same window class, so the process must match too.
    pub(super) fn find(&self, config: &LiveConfig) -> Option<WindowHandle> {
        let class: Vec<u16> = config.window_class.encode_utf16().chain([0]).collect();
        let class = if class.len() > 1 {
            class.as_ptr()
        } else {
            ptr::null()
        };
        let next = |after: &HWND| {
            // SAFETY: `class` ends in a NUL and outlives the call; null means any class, parent or title.
            let found = unsafe { FindWindowExW(ptr::null_mut(), *after, class, ptr::null()) };
            (!found.is_null()).then_some(found)
        };
        std::iter::successors(next(&ptr::null_mut()), next)
            .take(MAX_WINDOWS)
            .map(WindowHandle::of)
            .filter(|window| window.is_visible())
            .find(|window| {
                processes().any(|(id, name)| id == window.process_id && config.is_process(&name))
            })
    }

    pub(super) fn still_shows(&self, window: WindowHandle, _: &LiveConfig) -> bool {
        window.is(window.hwnd()) && window.is_visible()
    }

    pub(super) fn placement(&self, window: WindowHandle) -> Placement {
        let (hwnd, mut size, mut corner) = (window.hwnd(), RECT::default(), POINT::default());
        // SAFETY: any handle is allowed, and both pointers are to live values of the right type.
        let (minimised, measured) = unsafe {
            (
                IsIconic(hwnd) != 0,
                GetClientRect(hwnd, &raw mut size) != 0
                    && ClientToScreen(hwnd, &raw mut corner) != 0,
            )
        };
        if !measured {
            return Placement::Missing;
        }
        if minimised || size.right <= 0 || size.bottom <= 0 {
            return Placement::Minimised;
        }
        Placement::Shown {
            // Only the low 32 bits of a window handle count.
            id: window.handle as u32,
            client: DesktopRect {
                left: corner.x,
                top: corner.y,
                width: size.right.unsigned_abs(),
                height: size.bottom.unsigned_abs(),
            },
        }
    }

    pub(super) fn has_focus(&self, window: WindowHandle) -> bool {
        // SAFETY: neither call has a precondition.
        unsafe { window.is(GetForegroundWindow()) && IsIconic(window.hwnd()) == 0 }
    }

    pub(super) fn pointer(&self) -> Option<[i32; 2]> {
        let mut point = POINT::default();
        // SAFETY: the pointer is to a live `POINT`.
        (unsafe { GetCursorPos(&raw mut point) } != 0).then_some([point.x, point.y])
    }

    /// Overlays that let clicks through, such as a frame counter, are not counted.
    pub(super) fn shows_cursor(&self) -> bool {
        let mut cursor = CURSORINFO {
            cbSize: size_of::<CURSORINFO>() as u32,
            ..CURSORINFO::default()
        };
        // SAFETY: the pointer is to a live value whose size is filled in.
        let is_read = unsafe { GetCursorInfo(&raw mut cursor) } != 0;
        is_read && cursor.flags & CURSOR_SHOWING != 0 && !cursor.hCursor.is_null()
    }

    pub(super) fn shows_at(&self, window: WindowHandle, [x, y]: [i32; 2]) -> bool {
        // SAFETY: neither call has a precondition, and `GetAncestor` takes null.
        window.is(unsafe { GetAncestor(WindowFromPoint(POINT { x, y }), GA_ROOT) })
    }

    pub fn is_down(&self, button: Button) -> bool {
        key_state(button) < 0
    }

    /// Whether this process runs as administrator, if Windows will say.
    pub fn is_elevated(&self) -> Option<bool> {
        self.elevated
    }
}

pub(crate) fn put_pointer([x, y]: [i32; 2]) -> Result<(), DesktopError> {
    // SAFETY: the call has no precondition.
    match unsafe { SetCursorPos(x, y) } {
        0 => Err(DesktopError::System(std::io::Error::last_os_error())),
        _ => Ok(()),
    }
}

fn read_elevation() -> Option<bool> {
    let mut token = ptr::null_mut();
    // SAFETY: the process handle needs no closing, and the pointer is to a live handle.
    if unsafe { OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token) } == 0 {
        return None;
    }
    // SAFETY: the call above opened this handle, and nothing else owns it.
    let token = unsafe { OwnedHandle::from_raw_handle(token) };
    let (mut elevation, mut written) = (TOKEN_ELEVATION::default(), 0);
    // SAFETY: the buffer is a live `TOKEN_ELEVATION`, and its size is given.
    let read = unsafe {
        GetTokenInformation(
            token.as_raw_handle(),
            TokenElevation,
            (&raw mut elevation).cast(),
            size_of::<TOKEN_ELEVATION>() as u32,
            &raw mut written,
        )
    };
    (read != 0).then_some(elevation.TokenIsElevated != 0)
}

pub(crate) fn is_running(program: &str) -> bool {
    processes().any(|(_, name)| name.eq_ignore_ascii_case(program))
}

/// The id of each process, and the file name of its program, from the system's list.
fn processes() -> impl Iterator<Item = (u32, String)> {
    // SAFETY: the call has no precondition.
    let list = unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0) };
    // SAFETY: the call above opened this handle, and nothing else owns it.
    let list =
        (list != INVALID_HANDLE_VALUE).then(|| unsafe { OwnedHandle::from_raw_handle(list) });
    let mut is_first = true;
    std::iter::from_fn(move || {
        let list = list.as_ref()?.as_raw_handle();
        let mut entry = PROCESSENTRY32W {
            dwSize: size_of::<PROCESSENTRY32W>() as u32,
            ..Default::default()
        };
        // SAFETY: the handle is open, and `entry` is live with its size filled in.
        let listed = unsafe {
            match std::mem::take(&mut is_first) {
                true => Process32FirstW(list, &raw mut entry),
                false => Process32NextW(list, &raw mut entry),
            }
        };
        let name = entry.szExeFile.split(|&unit| unit == 0).next()?;
        (listed != 0).then(|| (entry.th32ProcessID, String::from_utf16_lossy(name)))
    })
}

/// Negative while the button is down. The lowest bit says that it was pressed since last asked.
fn key_state(button: Button) -> i16 {
    let virtual_key = match button {
        // SAFETY: the call has no precondition.
        Button::Key(scan_code) => unsafe {
            MapVirtualKeyW(scan_code.into(), MAPVK_VSC_TO_VK_EX) as u16
        },
        Button::Mouse(MouseButton::Left) => VK_LBUTTON,
        Button::Mouse(MouseButton::Middle) => VK_MBUTTON,
        Button::Mouse(MouseButton::Right) => VK_RBUTTON,
        Button::Mouse(MouseButton::Back) => VK_XBUTTON1,
        Button::Mouse(MouseButton::Forward) => VK_XBUTTON2,
    };
    // SAFETY: the call has no precondition.
    unsafe { GetAsyncKeyState(virtual_key.into()) }
}

/// Hears buttons whichever window has the focus, without taking them from it.
///
/// It polls, because `RegisterHotKey` does not fire while Shift or Ctrl is being
/// tapped, and a game that reads raw input can turn such hotkeys off.
pub(crate) struct Hotkeys {
    /// Each button, and whether it was down at the last look.
    watched: std::collections::BTreeMap<Button, bool>,
}

impl Hotkeys {
    pub fn listen(watched: impl Into<Vec<Button>>) -> Result<Self, DesktopError> {
        let watched = watched.into().into_iter();
        Ok(Self {
            watched: watched
                .map(|button| (button, key_state(button) < 0))
                .collect(),
        })
    }

    /// The watched buttons that have gone down since the last call.
    pub fn pressed(&mut self) -> Vec<Button> {
        let mut pressed = Vec::new();
        for (button, was_down) in &mut self.watched {
            let state = key_state(*button);
            // The lowest bit catches a press that came and went between two looks.
            if !*was_down && (state < 0 || state & 1 == 1) {
                pressed.push(*button);
            }
            *was_down = state < 0;
        }
        pressed
    }
}
