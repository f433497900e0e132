//! Finds the pictures of a pack's tiers in MaaEnd's folder.

use std::path::{Path, PathBuf};

use super::{Tier, Tiers};
use crate::files::entries;
use crate::game::live::screen::{ScreenFault, open_picture};
use crate::geo::Point;
use crate::grid::terrain::pack::TierZone;
use crate::say;

const PICTURES: &str = "resource/image/MapLocator";

impl Tiers {
    /// Those of `zones` that have a picture under `maaend`, or `None` if that has no pictures at
    /// all. `in_world` places a pixel of their owner's picture.
    pub fn in_maaend(
        maaend: &Path,
        zones: &[TierZone],
        in_world: impl Fn([f64; 2]) -> Point,
    ) -> Option<Self> {
        let pictures = Some(maaend.join(PICTURES)).filter(|folder| folder.is_dir())?;
        let tier = |picture: PathBuf| {
            let name = zone_name(&picture)?;
            let zone = zones.iter().find(|zone| zone.name == name)?;
            let opened =
                open_picture(&picture).map_err(|error| say::warn(ScreenFault::TierUnused(error)));
            let size_px: [u32; 2] = opened.ok()?.dimensions().into();
            let tier = Tier {
                name,
                picture,
                size_px,
                north_west: in_world(zone.in_owner([0.0; 2])),
                south_east: in_world(zone.in_owner(size_px.map(f64::from))),
                floor_y: zone.floor_y,
            };
            Some(tier).filter(Tier::is_placed)
        };
        let mut tiers = Vec::from_iter(
            entries(pictures)
                .into_iter()
                .flat_map(entries)
                .filter_map(tier),
        );
        tiers.sort_by(|a, b| a.name.cmp(&b.name));
        Some(Self { tiers })
    }
}

/// `ValleyIV/Lv001Tier114.png` is of the zone `ValleyIV_L1_114`. Any other tier's is named as its file.
fn zone_name(picture: &Path) -> Option<String> {
    // JSON cannot hold a path that is not text.
    picture.to_str()?;
    let stem = picture.file_stem()?.to_str()?;
    let (level, tier) = stem.split_once("Tier")?;
    let numbered = || {
        let level: u32 = level.strip_prefix("Lv")?.parse().ok()?;
        let region = picture.parent()?.file_name()?.to_str()?;
        Some(format!("{region}_L{level}_{}", tier.parse::<u32>().ok()?))
    };
    Some(numbered().unwrap_or_else(|| stem.into()))
}
