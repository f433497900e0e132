//! Makes a frame fit to be passed on, by hiding whatever in it is not read.

use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::view::Layout;
use super::{Cues, read_still};
use crate::config::screen::ScreenConfig;

/// The tiles down a frame. Each is higher than a line of chat.
const TILE_ROWS: u32 = 24;

/// `frame` as a mosaic, but for the parts of the HUD that are read.
pub(crate) fn veiled(frame: &RgbaImage, config: &ScreenConfig) -> RgbaImage {
    let (width, height) = frame.dimensions();
    let columns = (TILE_ROWS * width / height.max(1)).clamp(1, 10 * TILE_ROWS);
    let tiles = imageops::thumbnail(frame, columns, TILE_ROWS);
    let mut veiled = imageops::resize(&tiles, width, height, FilterType::Nearest);

    // On a page, anything may be written where the prompts would be.
    let areas = match read_still(frame, config, &Cues::default(), None).minimap {
        _ if !config.has_cues => vec![],
        true => vec![config.world_area, config.on_rack_area, config.prompts_area],
        false => vec![config.close_area],
    };
    let layout = Layout::of(frame, config);
    let minimap = layout.minimap(config);
    for rect in areas.into_iter().map(|it| layout.rect(it)).chain([minimap]) {
        let [left, top, width, height] =
            [rect.left, rect.top, rect.width, rect.height].map(|it| it as u32);
        let sharp = imageops::crop_imm(frame, left, top, width, height);
        imageops::replace(&mut veiled, &*sharp, left.into(), top.into());
    }
    veiled
}
