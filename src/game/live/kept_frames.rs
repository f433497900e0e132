//! Frames in which something could not be made out, kept for `report`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use image::{ImageFormat, RgbaImage};

use super::screen::{ScreenFault, shareable, veiled};
use crate::config::Config;
use crate::config::dirs::data_dir;
use crate::config::screen::ScreenConfig;
use crate::files::{self, FileError};
use crate::say;

/// So many are kept for each cause, so that a common one does not push out a rare one.
const KEPT_EACH: usize = 2;
/// One cause that lasts is one frame.
const APART: Duration = Duration::from_secs(30);

/// The cause of a frame that is known to show the game's map, all of which is read.
pub(super) const MAP_SCREEN: &str = "map_screen";

#[derive(Clone)]
pub(crate) struct KeptFrames {
    folder: PathBuf,
    config: ScreenConfig,
    kept_at: Arc<Mutex<BTreeMap<&'static str, Instant>>>,
}

impl KeptFrames {
    pub fn of(config: &Config) -> Self {
        Self {
            folder: data_dir(config).join("frames"),
            config: config.screen.clone(),
            kept_at: Arc::default(),
        }
    }

    /// Saves the whole frame that `shoot` gives, on another thread, unless one was kept for this
    /// cause just now. `cause` is a word or two for the file's name, such as `unread_row`.
    pub fn keep(
        &self,
        cause: &'static str,
        shoot: impl FnOnce() -> Option<RgbaImage>,
    ) -> Option<JoinHandle<()>> {
        let mut kept_at = self.kept_at.lock().unwrap_or_else(PoisonError::into_inner);
        if kept_at.get(cause).is_some_and(|at| at.elapsed() < APART) {
            return None;
        }
        kept_at.insert(cause, Instant::now());
        let (frame, this) = (shoot()?, self.clone());
        let save = move || {
            if let Err(error) = this.save(&frame, cause) {
                say::warn(ScreenFault::FrameNotKept(error));
            }
        };
        thread::Builder::new().name("frame".into()).spawn(save).ok()
    }

    fn save(&self, frame: &RgbaImage, cause: &str) -> Result<(), FileError> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let ending = format!("-{cause}.jpg");
        let path = self.folder.join(format!("{}{ending}", now.as_millis()));
        let veiled = (cause != MAP_SCREEN).then(|| veiled(frame, &self.config));
        let frame = veiled.as_ref().unwrap_or(frame);
        let bytes = files::encode_drawing(&shareable(frame, &self.config), ImageFormat::Jpeg);
        files::write_atomic(&path, bytes.map_err(|error| FileError::new(&path, error))?)?;
        let alike = self.files().into_iter();
        let alike = alike.filter(|it| it.to_string_lossy().ends_with(&ending) && *it != path);
        for old in alike.rev().skip(KEPT_EACH - 1) {
            // One that is open elsewhere goes the next time.
            let _ = fs::remove_file(old);
        }
        Ok(())
    }

    /// From the oldest.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut kept = files::entries(&self.folder);
        kept.retain(|it| it.extension().is_some_and(|end| end == "jpg"));
        kept
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn only_the_map_screen_keeps_detail_where_nothing_is_read() {
        let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.data.dir = dir.path().to_str().unwrap().into();
        let lines = |_, y: u32| Rgba([255 * (y / 3 % 2) as u8; 4]);
        let kept = KeptFrames::of(&config);
        for (cause, has_chat) in [("page", false), (MAP_SCREEN, true)] {
            let saving = kept.keep(cause, || Some(RgbaImage::from_fn(1280, 720, lines)));
            saving.unwrap().join().unwrap();
            let mut files = kept.files().into_iter();
            let file = files.find(|it| it.to_string_lossy().ends_with(&format!("{cause}.jpg")));
            let saved = image::open(file.unwrap()).unwrap().into_luma8();
            let is_sharp = |[x, y]: [u32; 2]| saved[(x, y)][0].abs_diff(saved[(x, y + 3)][0]) > 128;
            let [minimap, chat, prompts] = [[108, 109], [200, 550], [960, 460]].map(is_sharp);
            assert_eq!(
                (minimap, chat, prompts),
                (true, has_chat, has_chat),
                "{cause}"
            );
        }
    }

    #[test]
    fn few_small_frames_are_kept_for_each_cause_and_none_has_the_account_id() {
        let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.data.dir = dir.path().to_str().unwrap().into();
        let white =
            |width| move || Some(RgbaImage::from_pixel(width, width / 16 * 9, Rgba([255; 4])));
        let kept = KeptFrames::of(&config);
        kept.keep("rare", white(2048)).unwrap().join().unwrap();
        assert!(kept.keep("rare", || panic!("it is too soon")).is_none());
        for _ in 0..4 {
            let saving = KeptFrames::of(&config).keep("common", white(320));
            saving.unwrap().join().unwrap();
            thread::sleep(Duration::from_millis(2));
        }
        let files = kept.files();
        assert_eq!(files.len(), 1 + KEPT_EACH);
        let rare = image::open(&files[0]).unwrap().into_luma8();
        assert_eq!(rare.dimensions(), (1920, 1080));
        assert!(rare[(170, 1065)][0] < 10 && rare[(900, 1065)][0] > 245);
    }
}
