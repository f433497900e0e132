//! The stand-in's window under Windows. Like the game, it reads raw input and holds the pointer.

#![expect(unsafe_code, reason = "Win32 calls")]

use std::ptr::{null, null_mut};

use gridpilot::nav::Key;
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    BITMAPINFO, BITMAPINFOHEADER, ClientToScreen, DIB_RGB_COLORS, GdiFlush, GetDC, ReleaseDC,
    SetDIBitsToDevice,
};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::{
    GetRawInputData, MOUSE_MOVE_ABSOLUTE, RAWINPUT, RAWINPUTDEVICE, RAWINPUTHEADER, RID_INPUT,
    RIDEV_INPUTSINK, RIM_TYPEKEYBOARD, RegisterRawInputDevices,
};
use windows_sys::Win32::UI::WindowsAndMessaging as user;

use crate::{Input, key_input};

pub struct Window {
    handle: HWND,
    holds_pointer: bool,
    /// Whether some of the picture has been lost, and must be drawn again.
    pub damaged: bool,
}

impl Window {
    pub fn open(width: u16, height: u16) -> anyhow::Result<Self> {
        let class = user::WNDCLASSW {
            lpfnWndProc: Some(user::DefWindowProcW),
            lpszClassName: windows_sys::w!("UnityWndClass"),
            ..Default::default()
        };
        let style = user::WS_OVERLAPPEDWINDOW | user::WS_VISIBLE;
        let mut frame = RECT {
            left: 0,
            top: 0,
            right: width.into(),
            bottom: height.into(),
        };
        // SAFETY: every pointer is to a live value or a static string, or is an allowed null.
        let (handle, registered) = unsafe {
            SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
            user::RegisterClassW(&raw const class);
            user::AdjustWindowRect(&raw mut frame, style, 0);
            let (width, height) = (frame.right - frame.left, frame.bottom - frame.top);
            let (class, title) = (class.lpszClassName, windows_sys::w!("Stand-in"));
            let handle = user::CreateWindowExW(
                0,
                class,
                title,
                style,
                40,
                40,
                width,
                height,
                null_mut(),
                null_mut(),
                null_mut(),
                null(),
            );
            user::SetForegroundWindow(handle);
            let mouse_and_keyboard = [2, 6].map(|usage| RAWINPUTDEVICE {
                usUsagePage: 1,
                usUsage: usage,
                dwFlags: RIDEV_INPUTSINK,
                hwndTarget: handle,
            });
            (
                handle,
                RegisterRawInputDevices(
                    mouse_and_keyboard.as_ptr(),
                    2,
                    size_of::<RAWINPUTDEVICE>() as u32,
                ),
            )
        };
        anyhow::ensure!(registered != 0, std::io::Error::last_os_error());
        Ok(Self {
            handle,
            holds_pointer: false,
            damaged: true,
        })
    }

    fn client(&self) -> RECT {
        let (mut size, mut corner) = (RECT::default(), POINT::default());
        // SAFETY: both pointers are to live values.
        unsafe {
            user::GetClientRect(self.handle, &raw mut size);
            ClientToScreen(self.handle, &raw mut corner);
        }
        RECT {
            left: corner.x,
            top: corner.y,
            right: corner.x + size.right,
            bottom: corner.y + size.bottom,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        let client = self.client();
        [client.right - client.left, client.bottom - client.top]
            .map(|side| side.max(1).unsigned_abs())
    }

    pub fn has_focus(&self) -> bool {
        // SAFETY: the call has no precondition.
        unsafe { user::GetForegroundWindow() == self.handle }
    }

    /// The pixel under the pointer.
    pub fn pointer(&self) -> Option<[u32; 2]> {
        let (mut at, client) = (POINT::default(), self.client());
        // SAFETY: the pointer is to a live `POINT`.
        unsafe { user::GetCursorPos(&raw mut at) };
        let (x, y) = (at.x - client.left, at.y - client.top);
        Some([x.try_into().ok()?, y.try_into().ok()?])
    }

    /// What has come since the last call; `None` once the window is closed.
    pub fn inputs(&mut self) -> anyhow::Result<Option<Vec<Input>>> {
        let (mut inputs, mut message, client) = (Vec::new(), user::MSG::default(), self.client());
        // SAFETY: every pointer is to a live value, or is an allowed null.
        unsafe {
            if self.has_focus() != self.holds_pointer {
                self.holds_pointer ^= true;
                user::ClipCursor(if self.holds_pointer {
                    &raw const client
                } else {
                    null()
                });
            }
            while user::PeekMessageW(&raw mut message, null_mut(), 0, 0, user::PM_REMOVE) != 0 {
                if message.message == user::WM_INPUT {
                    inputs.extend(raw_inputs(&message));
                }
                let pixel = [message.lParam as i16, (message.lParam >> 16) as i16];
                inputs.extend(match message.message {
                    user::WM_MOUSEMOVE => Some(Input::Pointer(pixel, None)),
                    user::WM_LBUTTONDOWN => Some(Input::Pointer(pixel, Some(true))),
                    user::WM_LBUTTONUP => Some(Input::Pointer(pixel, Some(false))),
                    _ => None,
                });
                self.damaged |= message.message == user::WM_PAINT;
                // Alt on its own would open the window's menu.
                if message.message != user::WM_SYSKEYUP {
                    user::DispatchMessageW(&raw const message);
                }
            }
            Ok((user::IsWindow(self.handle) != 0).then_some(inputs))
        }
    }

    /// Draws one row of pixels.
    pub fn draw_row(&mut self, y: u32, bgra: &[u8]) -> anyhow::Result<()> {
        let width = bgra.len() as u32 / 4;
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width as i32,
            biHeight: 1,
            biPlanes: 1,
            biBitCount: 32,
            ..Default::default()
        };
        let format = BITMAPINFO {
            bmiHeader: header,
            ..Default::default()
        };
        // SAFETY: `bgra` holds the pixels that `format` describes.
        unsafe {
            let (canvas, pixels) = (GetDC(self.handle), bgra.as_ptr().cast());
            SetDIBitsToDevice(
                canvas,
                0,
                y as i32,
                width,
                1,
                0,
                0,
                0,
                1,
                pixels,
                &raw const format,
                DIB_RGB_COLORS,
            );
            ReleaseDC(self.handle, canvas);
        }
        Ok(())
    }

    pub fn flush(&self) -> anyhow::Result<()> {
        // SAFETY: the call has no precondition.
        unsafe { GdiFlush() };
        Ok(())
    }
}

fn raw_inputs(message: &user::MSG) -> Vec<Input> {
    let (mut raw, mut size) = (RAWINPUT::default(), size_of::<RAWINPUT>() as u32);
    let (handle, header_size) = (message.lParam as _, size_of::<RAWINPUTHEADER>() as u32);
    // SAFETY: the buffer is a live `RAWINPUT`, and its size is given.
    unsafe {
        GetRawInputData(
            handle,
            RID_INPUT,
            (&raw mut raw).cast(),
            &raw mut size,
            header_size,
        )
    };
    // SAFETY: the union holds only integers, and began as zeros.
    let (key, mouse, buttons) = unsafe {
        (
            raw.data.keyboard,
            raw.data.mouse,
            raw.data.mouse.Anonymous.Anonymous.usButtonFlags,
        )
    };
    if raw.header.dwType == RIM_TYPEKEYBOARD {
        let down = u32::from(key.Flags) & user::RI_KEY_BREAK == 0;
        return Vec::from_iter(key_input(key.MakeCode.into(), down));
    }
    let changes = [
        (
            user::RI_MOUSE_LEFT_BUTTON_DOWN,
            Input::Key(Key::Click, true),
        ),
        (user::RI_MOUSE_LEFT_BUTTON_UP, Input::Key(Key::Click, false)),
        (
            user::RI_MOUSE_RIGHT_BUTTON_DOWN,
            Input::Key(Key::Dismount, true),
        ),
        (
            user::RI_MOUSE_RIGHT_BUTTON_UP,
            Input::Key(Key::Dismount, false),
        ),
    ];
    let counts = [mouse.lLastX, mouse.lLastY];
    let moved = (mouse.usFlags & MOUSE_MOVE_ABSOLUTE == 0 && counts != [0, 0])
        .then_some(Input::Mouse(counts));
    let pressed = changes
        .into_iter()
        .filter(|(flag, _)| u32::from(buttons) & flag != 0);
    moved
        .into_iter()
        .chain(pressed.map(|(_, input)| input))
        .collect()
}
