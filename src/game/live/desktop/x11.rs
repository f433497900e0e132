//! The desktop under X11. A request that fails means that its window has gone.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, MapState};
use x11rb::rust_connection::RustConnection;

use super::{DesktopError, DesktopRect, Placement};
use crate::config::LiveConfig;
use crate::config::{Button, MouseButton};
use crate::say::Problem;

pub(super) type WindowHandle = u32;

pub(crate) struct Desktop {
    connection: RustConnection,
    root: WindowHandle,
    client_list: Atom,
}

impl Desktop {
    pub fn connect() -> Result<Self, DesktopError> {
        Self::try_connect().map_err(DesktopError::NoDisplay)
    }

    fn try_connect() -> Result<Self, Problem> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let client_list = connection
            .intern_atom(false, b"_NET_CLIENT_LIST")?
            .reply()?
            .atom;
        // The extension answers nothing until it has been told a version.
        if let Ok(request) = connection.xfixes_query_version(4, 0) {
            request.reply()?;
        }
        Ok(Self {
            connection,
            root,
            client_list,
        })
    }

    fn property(&self, window: WindowHandle, name: Atom) -> Option<GetPropertyReply> {
        let request = self
            .connection
            .get_property(false, window, name, AtomEnum::ANY, 0, 4096);
        request.ok()?.reply().ok()
    }

    pub(super) fn find(&self, config: &LiveConfig) -> Option<WindowHandle> {
        let windows = self.property(self.root, self.client_list)?;
        windows
            .value32()?
            .find(|&window| self.still_shows(window, config))
    }

    /// Wine puts a program's name in its windows' `WM_CLASS`.
    pub(super) fn still_shows(&self, window: WindowHandle, config: &LiveConfig) -> bool {
        self.property(window, AtomEnum::WM_CLASS.into())
            .is_some_and(|class| {
                String::from_utf8_lossy(&class.value)
                    .split('\0')
                    .any(|name| config.is_process(name))
            })
    }

    pub(super) fn placement(&self, window: WindowHandle) -> Placement {
        self.measure(window).unwrap_or(Placement::Missing)
    }

    fn measure(&self, window: WindowHandle) -> Result<Placement, Problem> {
        let attributes = self.connection.get_window_attributes(window)?;
        let size = self.connection.get_geometry(window)?;
        let corner = self
            .connection
            .translate_coordinates(window, self.root, 0, 0)?;
        let (attributes, size, corner) = (attributes.reply()?, size.reply()?, corner.reply()?);
        if attributes.map_state != MapState::VIEWABLE {
            return Ok(Placement::Minimised);
        }
        let client = DesktopRect {
            left: corner.dst_x.into(),
            top: corner.dst_y.into(),
            width: size.width.into(),
            height: size.height.into(),
        };
        Ok(Placement::Shown { id: window, client })
    }

    pub(super) fn has_focus(&self, window: WindowHandle) -> bool {
        let focus = || Some(self.connection.get_input_focus().ok()?.reply().ok()?.focus);
        focus() == Some(window)
    }

    pub(super) fn pointer(&self) -> Option<[i32; 2]> {
        let pointer = self
            .connection
            .query_pointer(self.root)
            .ok()?
            .reply()
            .ok()?;
        Some([pointer.root_x.into(), pointer.root_y.into()])
    }

    /// Whether the cursor has a pixel that can be seen. False if the display cannot say.
    pub(super) fn shows_cursor(&self) -> bool {
        let image = || self.connection.xfixes_get_cursor_image().ok()?.reply().ok();
        image().is_some_and(|image| image.cursor_image.iter().any(|argb| argb >> 24 != 0))
    }

    pub(super) fn shows_at(&self, window: WindowHandle, [x, y]: [i32; 2]) -> bool {
        let child_there = |&parent: &WindowHandle| {
            let (x, y) = (x.try_into().ok()?, y.try_into().ok()?);
            let request = self
                .connection
                .translate_coordinates(self.root, parent, x, y);
            Some(request.ok()?.reply().ok()?.child).filter(|&child| child != x11rb::NONE)
        };
        std::iter::successors(Some(self.root), child_there).any(|there| there == window)
    }

    pub fn is_down(&self, button: Button) -> bool {
        self.query(button).unwrap_or(false)
    }

    fn query(&self, button: Button) -> Result<bool, Problem> {
        Ok(match button {
            Button::Key(scan_code) => {
                let keycode = usize::from(x11_keycode(scan_code));
                self.connection.query_keymap()?.reply()?.keys[keycode / 8] >> (keycode % 8) & 1 == 1
            }
            // The mask has no bits for the side buttons, and releasing one that is up does nothing.
            Button::Mouse(MouseButton::Back | MouseButton::Forward) => true,
            Button::Mouse(button) => {
                let mask = u16::from(self.connection.query_pointer(self.root)?.reply()?.mask);
                mask >> (7 + button_number(button)) & 1 == 1
            }
        })
    }

    /// `None`: X11 has no such thing.
    pub fn is_elevated(&self) -> Option<bool> {
        None
    }
}

/// Whether any process has this name, as one under Wine has its program's.
pub(crate) fn is_running(program: &str) -> bool {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut names = processes.flat_map(|it| std::fs::read_to_string(it.path().join("comm")));
    names.any(|name| name.trim_end().eq_ignore_ascii_case(program))
}

fn button_number(button: MouseButton) -> u32 {
    match button {
        MouseButton::Left => 1,
        MouseButton::Middle => 2,
        MouseButton::Right => 3,
        MouseButton::Back => 8,
        MouseButton::Forward => 9,
    }
}

/// Hears buttons whichever window has the focus, without taking them from it.
pub(crate) struct Hotkeys {
    desktop: Desktop,
    watched: Vec<Button>,
}

impl Hotkeys {
    pub fn listen(watched: impl Into<Vec<Button>>) -> Result<Self, DesktopError> {
        let (desktop, watched) = (Desktop::connect()?, watched.into());
        Self::select_presses(&desktop).map_err(DesktopError::NoDisplay)?;
        Ok(Self { desktop, watched })
    }

    /// From version 2.1, raw events arrive during another program's grab too. They do not repeat.
    fn select_presses(desktop: &Desktop) -> Result<(), Problem> {
        desktop.connection.xinput_xi_query_version(2, 2)?.reply()?;
        let presses = xinput::EventMask {
            deviceid: xinput::Device::ALL_MASTER.into(),
            mask: vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_BUTTON_PRESS],
        };
        Ok(desktop
            .connection
            .xinput_xi_select_events(desktop.root, &[presses])?
            .check()?)
    }

    /// The watched buttons that have gone down since the last call.
    pub fn pressed(&mut self) -> Vec<Button> {
        let events = std::iter::from_fn(|| self.desktop.connection.poll_for_event().ok()?);
        events
            .filter_map(|event| {
                self.watched
                    .iter()
                    .copied()
                    .find(|&button| presses(&event, button))
            })
            .collect()
    }
}

fn presses(event: &Event, button: Button) -> bool {
    match (event, button) {
        (Event::XinputRawKeyPress(press), Button::Key(scan_code)) => {
            press.detail == u32::from(x11_keycode(scan_code))
        }
        (Event::XinputRawButtonPress(press), Button::Mouse(button)) => {
            press.detail == button_number(button)
        }
        _ => false,
    }
}

/// X11's number for the key with this scan code: Linux's own number, plus eight.
pub(crate) fn x11_keycode(scan_code: u16) -> u8 {
    8 + match scan_code {
        0xE01D => 97,
        0xE038 => 100,
        0xE047..=0xE049 => scan_code as u8 - 0x47 + 102,
        0xE04B => 105,
        0xE04D => 106,
        0xE04F..=0xE053 => scan_code as u8 - 0x4F + 107,
        _ => scan_code as u8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_program_is_known_by_its_name_in_any_case() {
        let own = std::fs::read_to_string("/proc/self/comm").unwrap();
        assert!(is_running(&own.trim_end().to_uppercase()));
        assert!(!is_running("no such program"));
    }

    #[test]
    fn extended_keys_have_their_own_x11_numbers() {
        let codes = [0x11, 0x58, 0xE01D, 0xE048, 0xE04B, 0xE050, 0xE053].map(x11_keycode);
        assert_eq!(codes, [25, 96, 105, 111, 113, 116, 119]);
    }
}
