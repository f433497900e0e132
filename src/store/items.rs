//! The items that can be gathered: those of the settings, and those that `setup` has added.

use serde::{Deserialize, Serialize};

use super::{Document, Limited, Stored, at_most, tidy_name};
use crate::config::Config;
use crate::config::dirs::setup_dir;
use crate::files::{FileError, limits};
use crate::nav::{Item, Items, bare};
use crate::say::Problem;

/// The items that MaaEnd gathers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TakenItems {
    pub items: Vec<Item>,
}

impl Document for TakenItems {
    const VERSION: u64 = 1;

    fn validate(&mut self) -> Result<(), Problem> {
        for item in &mut self.items {
            let names = std::iter::once(&mut item.name).chain(&mut item.aliases);
            names.for_each(|name| *name = tidy_name(name));
        }
        at_most(self.items.len(), limits::PLACES, Limited::Places)
    }
}

impl TakenItems {
    pub(crate) fn file(config: &Config) -> Stored<Self> {
        Stored::at(setup_dir(config).join("items.json"))
    }
}

impl Items {
    /// Where both name an item, the settings say how it is gathered.
    pub(crate) fn known(config: &Config) -> Result<Self, FileError> {
        let mut items = Self::of(&config.gather);
        for taken in TakenItems::file(config).load()?.items {
            match items.0.iter_mut().find(|it| it.is_called(&taken.name)) {
                Some(item) => {
                    let new = Vec::from_iter(taken.names().filter(|it| !item.is_called(it)));
                    item.aliases.extend(new.into_iter().map(str::to_owned));
                }
                None => items.0.push(taken),
            }
        }
        Ok(items)
    }

    /// The items whose names stand in `text`, but for one that is only part of another's there.
    pub(super) fn named_in(&self, text: &str) -> Vec<&Item> {
        let names = (self.0.iter()).flat_map(|item| item.names().map(move |it| (bare(it), item)));
        let mut names = Vec::from_iter(names.filter(|(name, _)| !name.is_empty()));
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let (mut text, mut found) = (bare(text), Vec::new());
        for (name, item) in names {
            if text.contains(&name) && !found.contains(&item) {
                found.push(item);
            }
            text = text.replace(&name, " ");
        }
        found
    }
}

impl Item {
    /// Its name in English, or else its own.
    pub(crate) fn in_english(&self) -> &str {
        self.names()
            .find(|name| name.is_ascii())
            .unwrap_or(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_and_adds_to_the_settings() {
        let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.data.dir = dir.path().to_string_lossy().into_owned();
        let sample = Stored::<TakenItems>::at("tests/formats/items-v1.json".into());
        let (file, sample) = (TakenItems::file(&config), sample.load().unwrap());
        file.change(|taken| *taken = sample).unwrap();
        let items = Items::known(&config).unwrap();
        let found = |text| {
            items
                .find(text)
                .map(|it| (it.name.as_str(), it.in_english()))
        };
        assert_eq!(found("buckwheat flower"), Some(("荞花", "Buckflower")));
        assert_eq!(found("月见草"), Some(("月见草", "Primrose")));
        assert_eq!(found("储藏箱I"), None);
    }

    #[test]
    fn a_name_within_another_items_is_not_named() {
        let items = Items::of(&Config::default().gather);
        let named = |text| Vec::from_iter(items.named_in(text).iter().map(|it| it.in_english()));
        assert_eq!(named("WulingFluffedJincao1"), ["Fluffed Jincao"]);
        assert_eq!(
            named("BloodcapWulingstone1 血菌"),
            ["Wulingstone", "Bloodcap"]
        );
    }
}
