//! Takes out of a report whatever says whose it is. The credentials are never opened.

use serde_json::Value;

use crate::config::{Config, MarksConfig};
use crate::store::marks::GLOBAL_SERVER;

const REMOVED: &str = "(removed)";
/// A shorter id or folder would be found inside other words and numbers.
const LEAST_CHARS: usize = 5;

/// Each private text that may turn up in a path or a message, and what stands for it.
pub(super) struct Scrubber(Vec<(String, &'static str)>);

impl Scrubber {
    pub fn new(config: &Config) -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        let private = [
            (home.display().to_string(), "~"),
            (config.marks.role_id.clone(), REMOVED),
            (config.marks.account.clone(), REMOVED),
        ];
        let is_telling = |(text, _): &(String, _)| text.len() >= LEAST_CHARS;
        Self(private.into_iter().filter(is_telling).collect())
    }

    fn text(&self, text: &mut String) {
        for (private, stand_in) in &self.0 {
            *text = text.replace(private, stand_in);
        }
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }

    pub fn settings(&self, config: &Config) -> Config {
        let mut config = config.clone();
        let marks = &mut config.marks;
        // Any other address may have a password in it.
        if ![&MarksConfig::default().base_url, GLOBAL_SERVER].contains(&&*marks.base_url) {
            marks.base_url = REMOVED.into();
        }
        for text in [
            &mut marks.role_id,
            &mut marks.server_id,
            &mut marks.account,
            &mut marks.credentials_file,
        ] {
            if !text.is_empty() {
                *text = REMOVED.into();
            }
        }
        for path in [
            &mut marks.file,
            &mut config.grid.file,
            &mut config.grid.dir,
            &mut config.data.dir,
            &mut config.live.map_dir,
            &mut config.feed.world,
        ] {
            self.text(path);
        }
        config
    }
}

/// A recording's line, with its end and without the paths of its grids, which a replay does not
/// need. `None` for the line that a crash cut short.
pub(super) fn recorded_line(line: &[u8]) -> Option<String> {
    let mut value: Value = serde_json::from_slice(line).ok()?;
    let fields = value.as_object_mut()?.values_mut();
    for path in fields.filter_map(|field| field.get_mut("path")) {
        *path = Value::Null;
    }
    Some(format!("{value}\n"))
}
