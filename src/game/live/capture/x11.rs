//! Parts of one window under X11, asked for all at once. The screen is the root window.

use std::time::Instant;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder};
use x11rb::rust_connection::RustConnection;

use crate::game::live::CaptureFault;
use crate::game::live::canvas::{Canvas, Channels};
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;
use crate::say::{Problem, ensure};

/// With no compositor, what covers a window is in its picture.
pub(super) const SEES_THROUGH: bool = false;

pub(super) struct WindowFeed {
    connection: RustConnection,
    id: u32,
}

impl WindowFeed {
    pub fn open(id: u32, _: DesktopRect) -> Result<Self, Problem> {
        let (connection, _) = x11rb::connect(None)?;
        Ok(Self { connection, id })
    }

    pub fn fits(&self, _: DesktopRect) -> bool {
        true
    }

    pub fn grab(
        &mut self,
        _: DesktopRect,
        regions: &[Region],
        canvas: &mut Canvas,
    ) -> Result<Instant, Problem> {
        let shown_at = Instant::now();
        let in_place = |&region: &Region| (region, [region.left, region.top]);
        self.copy(regions.iter().map(in_place), canvas)?;
        Ok(shown_at)
    }

    /// Lays each part of the window down from its own corner of `canvas`.
    fn copy(
        &self,
        parts: impl IntoIterator<Item = (Region, [u32; 2])>,
        canvas: &mut Canvas,
    ) -> Result<(), Problem> {
        let order = self.connection.setup().image_byte_order;
        ensure!(order == ImageOrder::LSB_FIRST, CaptureFault::BigEndian);
        let ask = |(part, corner): (Region, [u32; 2])| -> Result<_, Problem> {
            let request = self.connection.get_image(
                ImageFormat::Z_PIXMAP,
                self.id,
                part.left.try_into()?,
                part.top.try_into()?,
                part.width.try_into()?,
                part.height.try_into()?,
                u32::MAX,
            )?;
            Ok((part, corner, request))
        };
        let requests: Result<Vec<_>, Problem> = parts.into_iter().map(ask).collect();
        for (part, corner, request) in requests? {
            let (picture, row_bytes) = (request.reply()?, part.width as usize * 4);
            ensure!(
                matches!(picture.depth, 24 | 32)
                    && picture.data.len() == row_bytes * part.height as usize,
                CaptureFault::NotEightBits
            );
            canvas.put(corner, picture.data.chunks_exact(row_bytes), Channels::Bgra);
        }
        Ok(())
    }
}

pub(super) struct Screen {
    root: WindowFeed,
    pub area: DesktopRect,
}

impl Screen {
    /// There is one, which spans the monitors.
    pub fn all() -> Result<Vec<Self>, Problem> {
        let (connection, number) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[number];
        let area = DesktopRect {
            left: 0,
            top: 0,
            width: screen.width_in_pixels.into(),
            height: screen.height_in_pixels.into(),
        };
        let id = screen.root;
        let root = WindowFeed { connection, id };
        Ok(vec![Self { root, area }])
    }

    pub fn copy(&self, part: Region, corner: [u32; 2], canvas: &mut Canvas) -> Result<(), Problem> {
        self.root.copy([(part, corner)], canvas)
    }
}
