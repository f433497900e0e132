//! The stand-in's window under X11. Like the game, it reads raw input and holds the pointer.

use gridpilot::nav::Key;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, RawButtonPressEvent, XIEventMask};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, GrabMode, GrabStatus,
    ImageFormat, PropMode, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{COPY_FROM_PARENT, CURRENT_TIME, NONE};

use crate::{Input, key_input};

const DEPTH: u8 = 24;

pub struct Window {
    connection: RustConnection,
    id: u32,
    pen: u32,
    size: [u32; 2],
    focused: bool,
    holds_pointer: bool,
    /// Whether some of the picture has been lost, and must be drawn again.
    pub damaged: bool,
}

impl Window {
    pub fn open(width: u16, height: u16) -> anyhow::Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let (id, pen) = (connection.generate_id()?, connection.generate_id()?);
        let events =
            CreateWindowAux::new().event_mask(EventMask::EXPOSURE | EventMask::STRUCTURE_NOTIFY);
        let class = WindowClass::INPUT_OUTPUT;
        connection.create_window(
            DEPTH,
            id,
            root,
            0,
            0,
            width,
            height,
            0,
            class,
            COPY_FROM_PARENT,
            &events,
        )?;
        for (name, value) in [
            (AtomEnum::WM_CLASS, "endfield.exe\0endfield.exe\0"),
            (AtomEnum::WM_NAME, "Stand-in"),
        ] {
            connection.change_property8(
                PropMode::REPLACE,
                id,
                name,
                AtomEnum::STRING,
                value.as_bytes(),
            )?;
        }
        connection.create_gc(pen, id, &CreateGCAux::new())?;
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        let keys = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE;
        let buttons = XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE;
        let raw = xinput::EventMask {
            deviceid: xinput::Device::ALL_MASTER.into(),
            mask: vec![keys | buttons | XIEventMask::RAW_MOTION],
        };
        connection.xinput_xi_select_events(root, &[raw])?;
        connection.map_window(id)?.check()?;
        Ok(Self {
            connection,
            id,
            pen,
            size: [width.into(), height.into()],
            focused: false,
            holds_pointer: false,
            damaged: true,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// The pixel under the pointer.
    pub fn pointer(&self) -> Option<[u32; 2]> {
        let at = self.connection.query_pointer(self.id).ok()?.reply().ok()?;
        Some([at.win_x.try_into().ok()?, at.win_y.try_into().ok()?])
    }

    /// What has come since the last call; `None` once the window is closed.
    pub fn inputs(&mut self) -> anyhow::Result<Option<Vec<Input>>> {
        self.follow_focus()?;
        let mut inputs = Vec::new();
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::DestroyNotify(_) => return Ok(None),
                Event::Expose(_) => self.damaged = true,
                Event::ConfigureNotify(to) => self.size = [to.width.into(), to.height.into()],
                event => inputs.extend(input_of(&event)),
            }
        }
        Ok(Some(inputs))
    }

    fn follow_focus(&mut self) -> anyhow::Result<()> {
        let Self { connection, id, .. } = self;
        self.focused = connection.get_input_focus()?.reply()?.focus == *id;
        if self.focused && !self.holds_pointer {
            let buttons = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
            let (events, mode) = (buttons | EventMask::POINTER_MOTION, GrabMode::ASYNC);
            let grab =
                connection.grab_pointer(false, *id, events, mode, mode, *id, NONE, CURRENT_TIME)?;
            self.holds_pointer = grab.reply()?.status == GrabStatus::SUCCESS;
        } else if !self.focused && std::mem::take(&mut self.holds_pointer) {
            connection.ungrab_pointer(CURRENT_TIME)?;
        }
        Ok(())
    }

    /// Draws one row of pixels.
    pub fn draw_row(&mut self, y: u32, bgra: &[u8]) -> anyhow::Result<()> {
        let (format, width) = (ImageFormat::Z_PIXMAP, (bgra.len() / 4) as u16);
        self.connection.put_image(
            format, self.id, self.pen, width, 1, 0, y as i16, 0, DEPTH, bgra,
        )?;
        Ok(())
    }

    pub fn flush(&self) -> anyhow::Result<()> {
        Ok(self.connection.flush()?)
    }
}

fn input_of(event: &Event) -> Option<Input> {
    let button = |number| match number {
        1 => Some(Key::Click),
        3 => Some(Key::Dismount),
        _ => None,
    };
    Some(match event {
        Event::XinputRawKeyPress(raw) => key_input(raw.detail - 8, true)?,
        Event::XinputRawKeyRelease(raw) => key_input(raw.detail - 8, false)?,
        Event::XinputRawButtonPress(raw) => Input::Key(button(raw.detail)?, true),
        Event::XinputRawButtonRelease(raw) => Input::Key(button(raw.detail)?, false),
        Event::XinputRawMotion(raw) => Input::Mouse(counts(raw)),
        Event::MotionNotify(it) => Input::Pointer([it.event_x, it.event_y], None),
        Event::ButtonPress(it) if it.detail == 1 => {
            Input::Pointer([it.event_x, it.event_y], Some(true))
        }
        Event::ButtonRelease(it) if it.detail == 1 => {
            Input::Pointer([it.event_x, it.event_y], Some(false))
        }
        _ => return None,
    })
}

/// An event has a value only for each axis in its mask.
fn counts(motion: &RawButtonPressEvent) -> [i32; 2] {
    let axes = motion.valuator_mask.first().copied().unwrap_or(0);
    let mut values = motion.axisvalues_raw.iter().map(|value| value.integral);
    [0, 1].map(|axis| {
        if axes >> axis & 1 == 1 {
            values.next().unwrap_or(0)
        } else {
            0
        }
    })
}
