//! The texts of MaaEnd's own interface, in English and in Chinese.

use std::path::Path;

use serde_json::{Map, Value};

use crate::files::{self, json, limits};
use crate::store::Title;
use crate::store::setup::Tool;

const FOLDER: &str = "locales/interface";
/// What the name of a route's option begins with, whether or not its file's name does.
const TASK: &str = "AutoCollect";

#[derive(Default)]
pub(crate) struct Locales([Map<String, Value>; 2]);

impl Locales {
    /// Those of the MaaEnd in `top`, if it has any. They only give names, so a bad file is passed over.
    pub(crate) fn in_folder(top: &Path) -> Option<Self> {
        let folder = Tool::MaaEnd.find(top, FOLDER)?;
        Some(Self(["en_us.json", "zh_cn.json"].map(|name| {
            let text = files::read_text(&folder.join(name), limits::CONFIG_BYTES);
            json::with_comments(&text.unwrap_or_default()).unwrap_or_default()
        })))
    }

    /// Of the route in the file at `path`.
    pub(super) fn title(&self, path: &Path) -> Title {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let [en, zh] = self.0.each_ref().map(|texts| {
            let label = |start| texts.get(&format!("option.{start}{stem}.label"))?.as_str();
            ["", TASK].into_iter().find_map(label).unwrap_or_default()
        });
        Title::new(en, zh)
    }
}
