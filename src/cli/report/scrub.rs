//! Takes out of a report's messages whatever says whose it is. The credentials are never opened.

use std::cmp::Reverse;
use std::path::PathBuf;

use crate::config::{Config, dirs};

/// A shorter id or folder would be found inside other words and numbers.
const LEAST_CHARS: usize = 5;

/// Each private text that may turn up in a message, and what stands for it.
pub(super) struct Scrubber(Vec<(String, String)>);

impl Scrubber {
    pub fn new(config: &Config) -> Result<Self, toml::ser::Error> {
        let folders = [
            (std::env::home_dir(), "~"),
            (std::env::current_dir().ok(), "."),
            (Some(dirs::config_dir()), "(config)"),
            (Some(dirs::data_dir(config)), "(data)"),
        ];
        let shown = |folder: PathBuf| folder.display().to_string();
        let folders = (folders.into_iter())
            .filter_map(|(folder, stand_in)| Some((shown(folder?), stand_in.to_owned())));
        let settings = config.private_texts()?.into_iter();
        let settings = settings.map(|(key, text)| (text, format!("({key})")));
        let mut private = Vec::from_iter(settings.chain(folders));
        private.retain(|(text, _)| text.len() >= LEAST_CHARS);
        // One may hold another.
        private.sort_by_key(|(text, _)| Reverse(text.len()));
        Ok(Self(private))
    }

    pub fn text(&self, text: &str) -> String {
        let all = self.0.iter();
        all.fold(text.to_owned(), |text, (private, stand_in)| {
            text.replace(private, stand_in)
        })
    }
}
