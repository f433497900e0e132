//! Parts of one window under X11, asked for all at once. The screen is the root window.

use std::time::Instant;

use anyhow::ensure;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder};
use x11rb::rust_connection::RustConnection;

use crate::game::live::canvas::{Canvas, Channels};
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;

/// With no compositor, what covers a window is in its picture.
pub(super) const SEES_THROUGH: bool = false;

pub(super) struct WindowFeed {
    connection: RustConnection,
    id: u32,
}

impl WindowFeed {
    pub fn open(id: u32, _: DesktopRect) -> anyhow::Result<Self> {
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
    ) -> anyhow::Result<Instant> {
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
    ) -> anyhow::Result<()> {
        let order = self.connection.setup().image_byte_order;
        ensure!(order == ImageOrder::LSB_FIRST, "the display is big-endian");
        let ask = |(part, corner): (Region, [u32; 2])| -> anyhow::Result<_> {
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
        let requests: anyhow::Result<Vec<_>> = parts.into_iter().map(ask).collect();
        for (part, corner, request) in requests? {
            let (picture, row_bytes) = (request.reply()?, part.width as usize * 4);
            ensure!(
                matches!(picture.depth, 24 | 32)
                    && picture.data.len() == row_bytes * part.height as usize,
                "its colours are not of 8 bits"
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
    pub fn all() -> anyhow::Result<Vec<Self>> {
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

    pub fn copy(&self, part: Region, corner: [u32; 2], canvas: &mut Canvas) -> anyhow::Result<()> {
        self.root.copy([(part, corner)], canvas)
    }
}
