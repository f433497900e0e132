//! Which map picture to match the minimap against.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use crate::config::Config;
use crate::config::dirs::{data_dir, picture_dirs};
use crate::files::FileError;
use crate::game::live::screen::{MapPicture, Placing, Reader, ScreenFault, Tiers, open_picture};
use crate::say;
use crate::store::maps::pictures_in;

/// With no map id to go by, each picture is tried for this long, in seconds...
const TRIAL_S: f64 = 3.0;
/// ...and one that has matched is kept through this long without a match.
const LOYALTY_S: f64 = 15.0;

pub(super) struct Atlas {
    /// Each picture's map id and file.
    pictures: Vec<(String, PathBuf)>,
    /// Where the lists of tiers are.
    data_dir: PathBuf,
    /// The map id of the picture that the reader has.
    current: Option<String>,
    keep_until_t: f64,
    /// The pictures that are in use, by their files, so that none is loaded twice.
    loaded: HashMap<PathBuf, Weak<MapPicture>>,
}

impl Atlas {
    pub fn of(config: &Config) -> Self {
        Self::in_dirs(&picture_dirs(config), data_dir(config))
    }

    fn in_dirs(dirs: &[PathBuf], data_dir: PathBuf) -> Self {
        Self {
            pictures: pictures_in(dirs),
            data_dir,
            current: None,
            keep_until_t: 0.0,
            loaded: HashMap::new(),
        }
    }

    /// What is wrong with each picture that cannot be read, or that its `.json` does not fit,
    /// and with each list of tiers.
    pub fn faults(&self) -> Vec<FileError> {
        let check = |(map_id, path): &(String, PathBuf)| {
            let size_px = open_picture(path)?.dimensions().into();
            Placing::read(&path.with_extension("json"), size_px)?;
            self.tiers_of(map_id)
        };
        self.pictures
            .iter()
            .map(check)
            .filter_map(Result::err)
            .collect()
    }

    fn tiers_of(&self, map_id: &str) -> Result<Tiers, FileError> {
        Tiers::load(&Tiers::path(&self.data_dir, map_id))
    }

    pub fn file_of(&self, map_id: &str) -> Option<&Path> {
        Some(&self.pictures[self.index_of(map_id)?].1)
    }

    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    pub fn has(&self, map_id: &str) -> bool {
        self.index_of(map_id).is_some()
    }

    pub fn note_match(&mut self, t: f64) {
        self.keep_until_t = t + LOYALTY_S;
    }

    /// After a loading screen the same map is the likeliest, but it may well be another.
    pub fn note_loading(&mut self, t: f64) {
        self.keep_until_t = t + TRIAL_S;
    }

    /// Gives `reader` the picture of the map that is `named`, or else each picture in turn.
    pub fn equip(&mut self, reader: &mut Reader, named: Option<&str>, t: f64) {
        let wanted = self.wanted(named, t);
        if wanted == self.current_index() {
            return;
        }
        let picture = wanted.and_then(|index| self.load(index));
        self.current = picture
            .as_ref()
            .and(wanted)
            .map(|index| self.pictures[index].0.clone());
        self.keep_until_t = picture.as_ref().map_or(t, |_| t + TRIAL_S);
        reader.set_map(picture);
    }

    pub fn picture_of(&mut self, map_id: &str) -> Option<Arc<MapPicture>> {
        self.load(self.index_of(map_id)?)
    }

    fn wanted(&self, named: Option<&str>, t: f64) -> Option<usize> {
        match (named, self.current_index()) {
            (Some(map_id), _) => self.index_of(map_id),
            (None, Some(index)) if t < self.keep_until_t => Some(index),
            (None, Some(index)) => Some((index + 1) % self.pictures.len()),
            (None, None) => (!self.pictures.is_empty()).then_some(0),
        }
    }

    /// A picture that is no use is dropped, so that it is complained of once.
    fn load(&mut self, index: usize) -> Option<Arc<MapPicture>> {
        let (map_id, path) = &self.pictures[index];
        if let Some(picture) = self.loaded.get(path).and_then(Weak::upgrade) {
            return Some(picture);
        }
        match MapPicture::open(path) {
            Ok(picture) if picture.is_placed() => {
                let tiers = (self.tiers_of(map_id))
                    .map_err(|error| say::warn(ScreenFault::TiersUnused(error)));
                let picture = Arc::new(picture.with_tiers(tiers.unwrap_or_default()));
                self.loaded.insert(path.clone(), Arc::downgrade(&picture));
                return Some(picture);
            }
            Ok(_) => say::warn(ScreenFault::Unplaced(path.clone())),
            Err(error) => say::warn(ScreenFault::PictureUnused(error)),
        }
        self.pictures.remove(index);
        None
    }

    fn current_index(&self) -> Option<usize> {
        self.index_of(self.current()?)
    }

    fn index_of(&self, map_id: &str) -> Option<usize> {
        self.pictures
            .iter()
            .position(|(id, _)| id.eq_ignore_ascii_case(map_id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::live::screen::Cues;

    fn atlas_of(files: &[&str]) -> (Atlas, Reader, tempfile::TempDir) {
        let dir = tempfile::tempdir().unwrap();
        let picture =
            image::RgbImage::from_fn(200, 200, |x, y| image::Rgb([(x * y % 251) as u8; 3]));
        for name in files {
            let path = dir.path().join(name);
            picture.save(&path).unwrap();
            let origin = if name.starts_with("unplaced") {
                "null"
            } else {
                "[0,0]"
            };
            let placing = format!(r#"{{"pixels_per_metre":0.75,"origin_px":{origin}}}"#);
            std::fs::write(path.with_extension("json"), placing).unwrap();
        }
        picture.save(dir.path().join("a screenshot.png")).unwrap();
        let reader = Reader::new(&Config::default().screen, &Cues::default());
        (
            Atlas::in_dirs(&[dir.path().into()], dir.path().into()),
            reader,
            dir,
        )
    }

    #[test]
    fn the_first_folder_that_has_a_map_gives_its_picture() {
        let (.., own) = atlas_of(&["MAP02.png"]);
        let (.., spare) = atlas_of(&["map01.png", "map02.png"]);
        let atlas = Atlas::in_dirs(&[own.path().into(), spare.path().into()], PathBuf::new());
        let folders = ["map01", "map02"].map(|map| atlas.file_of(map).unwrap().parent().unwrap());
        assert_eq!(folders, [spare.path(), own.path()]);
        assert_eq!(atlas.pictures.len(), 2);
    }

    #[test]
    fn the_picture_follows_the_map_id() {
        let (mut atlas, mut reader, _dir) = atlas_of(&["map01.png", "map02.PNG"]);
        for (named, expected) in [
            ("map02", Some("map02")),
            ("base01", None),
            ("map01", Some("map01")),
        ] {
            atlas.equip(&mut reader, Some(named), 0.0);
            assert_eq!(atlas.current(), expected);
        }
    }

    #[test]
    fn a_picture_of_another_size_than_its_placing_is_a_fault_and_is_not_used() {
        let (mut atlas, mut reader, dir) = atlas_of(&["map01.png", "map02.png", "unplaced.png"]);
        assert!(atlas.faults().is_empty());
        let placing = r#"{"pixels_per_metre": 0.75, "origin_px": [1248, 288]}"#;
        std::fs::write(dir.path().join("map02.json"), placing).unwrap();
        assert!(matches!(&atlas.faults()[..], [one] if one.path().ends_with("map02.json")));
        atlas.equip(&mut reader, Some("map02"), 0.0);
        assert_eq!(atlas.current(), None);
    }

    #[test]
    fn a_picture_comes_with_its_maps_tiers_and_does_without_damaged_ones() {
        let (mut atlas, _, dir) = atlas_of(&["map01.png"]);
        let path = Tiers::path(dir.path(), "map01");
        let sample = include_str!("../../../tests/formats/tiers-v1.json");
        crate::files::write_atomic(&path, sample).unwrap();
        assert_eq!(atlas.load(0).unwrap().tier(0).floor_y, Some(88.5));
        std::fs::write(&path, sample.replace("-120.0", "1e9")).unwrap();
        assert!(matches!(&atlas.faults()[..], [one] if one.path() == path));
        assert!(atlas.load(0).is_some());
    }

    #[test]
    fn with_no_map_id_each_usable_picture_is_tried_until_one_matches() {
        let (mut atlas, mut reader, _dir) = atlas_of(&["map01.png", "map02.png", "unplaced.png"]);
        let mut at = |atlas: &mut Atlas, t| {
            atlas.equip(&mut reader, None, t);
            atlas.current().unwrap_or("none").to_owned()
        };
        let tried = [0.0, 2.0, 4.0, 8.0, 8.1, 12.0].map(|t| at(&mut atlas, t));
        assert_eq!(tried, ["map01", "map01", "map02", "none", "map01", "map02"]);
        atlas.note_match(12.0);
        assert_eq!([26.0, 28.0].map(|t| at(&mut atlas, t)), ["map02", "map01"]);
    }
}
