//! Parts of one window under X11, asked for all at once.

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
        let order = connection.setup().image_byte_order;
        ensure!(order == ImageOrder::LSB_FIRST, "the display is big-endian");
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
        let ask = |region: &Region| -> anyhow::Result<_> {
            Ok(self.connection.get_image(
                ImageFormat::Z_PIXMAP,
                self.id,
                region.left.try_into()?,
                region.top.try_into()?,
                region.width.try_into()?,
                region.height.try_into()?,
                u32::MAX,
            )?)
        };
        let requests: anyhow::Result<Vec<_>> = regions.iter().map(ask).collect();
        for (region, request) in regions.iter().zip(requests?) {
            let (picture, row_bytes) = (request.reply()?, region.width as usize * 4);
            ensure!(
                matches!(picture.depth, 24 | 32)
                    && picture.data.len() == row_bytes * region.height as usize,
                "its colours are not of 8 bits"
            );
            let rows = picture.data.chunks_exact(row_bytes);
            canvas.put([region.left, region.top], rows, Channels::Bgra);
        }
        Ok(shown_at)
    }
}
