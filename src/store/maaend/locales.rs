//! The texts of MaaEnd's own interface, in English and in Chinese.

use std::path::Path;

use serde_json::{Map, Value};

use super::pipeline::expected_texts;
use crate::files::{self, json, limits};
use crate::nav::Item;
use crate::store::Title;
use crate::store::setup::Tool;

const FOLDER: &str = "locales/interface";
/// What the name of a route's option begins with, whether or not its file's name does.
const TASK: &str = "AutoCollect";
/// The pipeline that lists the prompts to take, as patterns.
const PROMPTS: &str = "AutoCollectClick.json";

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

    /// The items whose prompts the MaaEnd in `top` takes.
    pub(crate) fn items(&self, top: &Path) -> Vec<Item> {
        let path = Tool::MaaEnd.find(top, &format!("{}/{PROMPTS}", Tool::ROUTES));
        let text = path.and_then(|path| files::read_text(&path, limits::CONFIG_BYTES).ok());
        let taken = expected_texts(&text.unwrap_or_default());
        let [en, zh] = &self.0;
        let item = |(key, name): (&String, &Value)| {
            Some(Item {
                name: name
                    .as_str()
                    .filter(|_| key.starts_with("item."))?
                    .to_owned(),
                aliases: Vec::from_iter(en.get(key).and_then(Value::as_str).map(str::to_owned)),
                is_ore: false,
            })
        };
        let is_taken = |item: &Item| taken.iter().any(|text| item.is_called(text));
        zh.iter().filter_map(item).filter(is_taken).collect()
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
