//! Takes in MaaEnd's pictures, and places them, their tiers and the routes' pixels in the world.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::intake::{Intake, Subject, Verdict, copy, keep};
use crate::config::dirs::{data_dir, picture_dirs};
use crate::game::live::screen::{Basis, Projections, Tiers, open_picture};
use crate::store::maaend::Frames;
use crate::store::setup::{PICTURES, Tool};
use crate::words::setup as words;

const FRAMES: Subject = ("frames", words::FRAMES);
const PICTURE: Subject = ("pictures", words::PICTURES);
const TIERS: Subject = ("tiers", words::TIERS);

/// The size of each map's picture.
pub(super) type Sizes = BTreeMap<&'static str, [u32; 2]>;

impl Intake<'_> {
    /// An older MaaEnd has none, and its pictures are then known by their sizes.
    pub(super) fn read_frames(&mut self, top: &Path) -> Projections {
        let path = Tool::MaaEnd.find(top, Tool::FRAMES);
        let read = path.and_then(|path| self.passed(FRAMES, Projections::read(&path)));
        read.unwrap_or_default()
    }

    pub(super) fn take_pictures(&mut self, top: &Path, listed: &Projections) -> Sizes {
        let take = |(map, path)| Some((map, self.take_picture(top, map, path, listed)?));
        PICTURES.into_iter().filter_map(take).collect()
    }

    fn take_picture(
        &mut self,
        top: &Path,
        map: &str,
        path: &str,
        listed: &Projections,
    ) -> Option<[u32; 2]> {
        let lang = self.lang;
        let Some(path) = Tool::MaaEnd.find(top, path) else {
            self.say(
                PICTURE,
                Verdict::Missing,
                words::no_picture(lang, map, path),
            );
            return None;
        };
        let size_px = self
            .passed(PICTURE, open_picture(&path))?
            .dimensions()
            .into();
        let placed = listed.of(map, size_px);
        let placed = placed.and_then(|(it, basis)| Some((it.scale_and_origin()?, basis)));
        let ((scale, origin_px), basis) =
            self.passed(PICTURE, placed.ok_or_else(|| words::unplaced(map, &path)))?;
        let placing = json!({
            "map_id": map, "pixels_per_metre": scale, "origin_px": origin_px, "size_px": size_px,
        });
        let [_, folder] = picture_dirs(self.config);
        let file = |end| folder.join(format!("{map}.{end}"));
        // Cut off between the two, the picture is refused for its size and never misplaced.
        let kept = keep(&file("json"), placing.to_string().as_bytes());
        self.passed(PICTURE, kept.and_then(|()| copy(&path, &file("png"))))?;
        let found = words::picture(lang, map, size_px, origin_px);
        self.say_placed(PICTURE, found, basis);
        Some(size_px)
    }

    pub(super) fn say_placed(&mut self, subject: Subject, found: String, basis: Basis) {
        let Some(doubt) = words::doubt(basis) else {
            return self.say(subject, Verdict::Ok, found);
        };
        let message = words::joined(self.lang, &found, self.lang.pick(doubt));
        self.say(subject, Verdict::Warning, message);
    }

    /// Stores what routes and tiers are placed by.
    pub(super) fn place_frames(&mut self, top: &Path, listed: &Projections, sizes: &Sizes) {
        let mut frames = Frames::default();
        // In a git checkout, this is `assets`.
        let resources = Tool::MaaEnd.find(top, "resource");
        let start = resources.as_deref().and_then(Path::parent).unwrap_or(top);
        for (map, _) in PICTURES {
            let made = self.record.terrains.get(map).cloned();
            let [picture_px, pack_px] =
                [sizes.get(map).copied(), made.as_ref().map(|it| it.size_px)];
            let [of_picture, of_pack] = [picture_px, pack_px].map(|size| listed.of(map, size?));
            if let Some((picture, pack)) = picture_px.zip(pack_px).filter(|(a, b)| a != b) {
                let differ = words::pack_of_other_age(self.lang, map, picture, pack);
                self.say(FRAMES, Verdict::Warning, differ);
            }
            let placed = of_picture.or(of_pack);
            let projection = placed.map(|(it, _)| it).or(listed.listed(map));
            if let Some((scale, origin_px)) = projection.and_then(|it| it.scale_and_origin()) {
                frames.place_map(map, scale, origin_px);
            }
            let Some((made, (of_pack, _))) = made.zip(of_pack) else {
                continue;
            };
            let in_world = |pixel| of_pack.in_world(pixel);
            for tier in &made.tiers {
                let in_world = |pixel| in_world(tier.in_owner(pixel));
                frames.place_tier(map, &tier.name, tier.floor_y, in_world);
            }
            if !made.tiers.is_empty() {
                let tiers = Tiers::in_maaend(start, &made.tiers, in_world);
                self.keep_tiers(map, tiers.unwrap_or_default(), made.tiers.len());
            }
        }
        self.passed(FRAMES, frames.place_trackers(start));
        self.passed(FRAMES, self.store.frames().change(|it| *it = frames));
    }

    /// Finding none leaves an earlier list as it is.
    fn keep_tiers(&mut self, map: &str, tiers: Tiers, in_pack: usize) {
        let found = words::tiers(self.lang, map, tiers.tiers.len(), in_pack);
        if tiers.tiers.is_empty() {
            return self.say(TIERS, Verdict::Missing, found);
        }
        let saved = tiers.save(&Tiers::path(data_dir(self.config), map));
        if self.passed(TIERS, saved).is_some() {
            self.say(TIERS, Verdict::Ok, found);
        }
    }
}
