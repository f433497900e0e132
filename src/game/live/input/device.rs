//! The system's keyboard and mouse, through enigo.

use enigo::{Coordinate, Direction, Enigo, Keyboard, Mouse};

use super::InputError;
use crate::config::{Button, MouseButton};
use crate::say::Problem;

/// Something that can press buttons and move a mouse.
pub(super) trait Device {
    fn set(&mut self, button: Button, down: bool) -> Result<(), Problem>;
    fn move_mouse(&mut self, counts: [i32; 2]) -> Result<(), Problem>;
    /// Puts the pointer on a point of the desktop.
    fn point_at(&mut self, point: [i32; 2]) -> Result<(), Problem>;
}

pub(super) fn connect() -> Result<Enigo, InputError> {
    Enigo::new(&enigo::Settings {
        linux_delay: 0,
        // Otherwise a relative move is sent as an absolute one, which a game's raw input misreads.
        windows_subject_to_mouse_speed_and_acceleration_level: true,
        ..Default::default()
    })
    .map_err(InputError::Connect)
}

impl Device for Enigo {
    fn set(&mut self, button: Button, down: bool) -> Result<(), Problem> {
        let direction = if down {
            Direction::Press
        } else {
            Direction::Release
        };
        let sent = match button {
            #[cfg(target_os = "linux")]
            Button::Key(scan_code) => self.raw(
                crate::game::live::desktop::x11_keycode(scan_code).into(),
                direction,
            ),
            #[cfg(not(target_os = "linux"))]
            Button::Key(scan_code) => self.raw(scan_code, direction),
            Button::Mouse(button) => self.button(button.into(), direction),
        };
        Ok(sent.map_err(InputError::Refused)?)
    }

    fn move_mouse(&mut self, counts: [i32; 2]) -> Result<(), Problem> {
        // X11 carries a move in 16 bits, and no turn needs more.
        let [x, y] = counts.map(|count| count.clamp(i16::MIN.into(), i16::MAX.into()));
        Ok(Mouse::move_mouse(self, x, y, Coordinate::Rel).map_err(InputError::Refused)?)
    }

    /// On Windows, enigo's absolute moves reach only the main monitor.
    #[cfg(windows)]
    fn point_at(&mut self, point: [i32; 2]) -> Result<(), Problem> {
        Ok(crate::game::live::desktop::put_pointer(point)?)
    }

    #[cfg(not(windows))]
    fn point_at(&mut self, [x, y]: [i32; 2]) -> Result<(), Problem> {
        Ok(Mouse::move_mouse(self, x, y, Coordinate::Abs).map_err(InputError::Refused)?)
    }
}

impl From<MouseButton> for enigo::Button {
    fn from(button: MouseButton) -> Self {
        match button {
            MouseButton::Left => Self::Left,
            MouseButton::Middle => Self::Middle,
            MouseButton::Right => Self::Right,
            MouseButton::Back => Self::Back,
            MouseButton::Forward => Self::Forward,
        }
    }
}
