//! The monitors on Windows, through xcap.

use xcap::Monitor;

use crate::game::live::canvas::{Canvas, Channels};
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;
use crate::say::Problem;

pub(super) struct Screen {
    monitor: Monitor,
    pub area: DesktopRect,
}

impl Screen {
    pub fn all() -> Result<Vec<Self>, Problem> {
        let with_area = |monitor: Monitor| {
            let area = DesktopRect {
                left: monitor.x()?,
                top: monitor.y()?,
                width: monitor.width()?,
                height: monitor.height()?,
            };
            Ok(Self { monitor, area })
        };
        Monitor::all()?.into_iter().map(with_area).collect()
    }

    pub fn copy(&self, part: Region, corner: [u32; 2], canvas: &mut Canvas) -> Result<(), Problem> {
        let monitor = &self.monitor;
        let picture = monitor.capture_region(part.left, part.top, part.width, part.height)?;
        let row_bytes = picture.width().max(1) as usize * 4;
        canvas.put(corner, picture.chunks_exact(row_bytes), Channels::Rgba);
        Ok(())
    }
}
