//! What players call a round, where that is not its file's name.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::point::to_ascii_forms;
use crate::files::{self, limits};
use crate::say::Lang;
use crate::store::tidy_name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Title {
    #[serde(skip_serializing_if = "String::is_empty")]
    en: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    zh: String,
}

impl Title {
    pub(crate) fn new(en: &str, zh: &str) -> Self {
        let [en, zh] = [en, zh].map(tidy_name);
        Self { en, zh }
    }

    pub(super) fn tidy(&mut self) {
        *self = Self::new(&self.en, &self.zh);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// In each language that has one.
    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        let both = [&self.en, &self.zh].into_iter();
        both.map(String::as_str).filter(|it| !it.is_empty())
    }

    /// The title in `lang`, or else `name`.
    pub(crate) fn or<'a>(&'a self, lang: Lang, name: &'a str) -> &'a str {
        let title = match lang {
            Lang::En => &self.en,
            Lang::Zh => &self.zh,
        };
        if title.is_empty() { name } else { title }
    }

    /// Whatever the letter case, the spaces, and the width of the punctuation.
    pub(crate) fn is(&self, typed: &str) -> bool {
        let plain = |text: &str| to_ascii_forms(text).to_lowercase().replace(' ', "");
        self.all().any(|title| plain(title) == plain(typed))
    }

    /// Of the round at `path`, without the work of reading its stops. One that is damaged has none.
    pub(super) fn of_file(path: &Path) -> Self {
        #[derive(Deserialize)]
        struct Head {
            title: Title,
        }
        let text = files::read_text(path, limits::CONFIG_BYTES).unwrap_or_default();
        let head = text.split("\n[[stop]]").next().unwrap_or_default();
        let head = files::from_toml::<Head>(head);
        head.map_or_else(
            |_| Self::default(),
            |it| Self::new(&it.title.en, &it.title.zh),
        )
    }
}
