//! The items that can be gathered, and telling an item's row from another thing's.

use serde::{Deserialize, Serialize};

use super::Key;
use crate::config::{Config, GatherConfig};

/// In place of an item's name: whichever known item is there.
pub(crate) const ANY_ITEM: &str = "*";
/// One character may be misread in a name of this many bytes: four Chinese characters...
const LONG_NAME_BYTES: usize = 12;
/// ...or of this many letters.
const LONG_NAME_LETTERS: usize = 7;

/// Something that can be gathered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    pub name: String,
    /// Its names in other languages.
    pub aliases: Vec<String>,
    /// Whether it is struck, and not picked.
    pub is_ore: bool,
}

impl Item {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name)
            .chain(&self.aliases)
            .map(String::as_str)
    }

    /// Letter case, spaces and punctuation do not count.
    pub fn is_called(&self, text: &str) -> bool {
        let text = bare(text);
        !text.is_empty() && self.names().any(|name| bare(name) == text)
    }
}

/// Every item that is known to be for gathering.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Items(pub Vec<Item>);

impl Items {
    pub fn of(config: &GatherConfig) -> Self {
        let picked = config.items.iter().map(|names| (names, false));
        let all = picked.chain(config.ores.iter().map(|names| (names, true)));
        Self(Vec::from_iter(all.map(|(names, is_ore)| {
            let mut names = names.split('|').map(|name| name.trim().to_owned());
            Item {
                name: names.next().unwrap_or_default(),
                aliases: names.collect(),
                is_ore,
            }
        })))
    }

    /// The item that `text` names, in any language.
    pub fn find(&self, text: &str) -> Option<&Item> {
        self.0.iter().find(|item| item.is_called(text))
    }

    /// One of `item`, which need not be known.
    pub fn gathering(&self, item: &str) -> Gathering {
        let known = self.find(item);
        let wanted = match known {
            _ if item == ANY_ITEM => self.0.clone(),
            Some(known) => vec![known.clone()],
            None => vec![Item {
                name: item.to_owned(),
                ..Item::default()
            }],
        };
        let others = self.0.iter().filter(|it| !wanted.contains(it));
        let others = others.flat_map(Item::names).map(str::to_owned);
        Gathering {
            others: known.map(|_| others.collect()),
            wanted,
            ..Gathering::pressing(match known.is_some_and(|it| it.is_ore) {
                true => Key::Click,
                false => Key::Interact,
            })
        }
    }
}

/// What a trip ends by gathering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gathering {
    /// Any of these will do. With none, `key` is pressed whatever shows.
    pub(crate) wanted: Vec<Item>,
    /// The other items' names. Unless they are known, no misread character can be told from one of theirs.
    others: Option<Vec<String>>,
    /// [`Key::Click`] strikes.
    pub(crate) key: Key,
    /// How many rows may be taken, or how often the key is pressed.
    pub(crate) presses: u32,
}

impl Gathering {
    /// One of `item`, by any of the names that the settings give it. They also say if it is ore.
    pub fn of(item: &str, config: &Config) -> Self {
        Items::of(&config.gather).gathering(item)
    }

    pub(crate) fn pressing(key: Key) -> Self {
        Self {
            wanted: Vec::new(),
            others: None,
            key,
            presses: 1,
        }
    }

    pub(crate) fn is_struck(&self) -> bool {
        self.key == Key::Click && !self.wanted.is_empty()
    }

    /// The wanted item whose row reads `text`. A name within a longer one is another thing's.
    pub(super) fn item_in(&self, text: &str, config: &GatherConfig) -> Option<&Item> {
        let uncounted = text.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
        let uncounted = (uncounted.strip_suffix(['x', 'X', '×', '*']))
            .filter(|_| uncounted.len() < text.trim_end().len());
        let whole = bare(uncounted.unwrap_or(text));
        let verbs = config.verbs.iter().map(|verb| bare(verb));
        let alone = verbs.filter_map(|verb| {
            (whole.strip_prefix(&verb).or(whole.strip_suffix(&verb))).map(str::to_owned)
        });
        let mut readings = [bare(text), whole.clone()].into_iter().chain(alone);
        readings.find_map(|reading| {
            let is_it = |item: &&Item| item.is_called(&reading) || self.is_misread(item, &reading);
            self.wanted.iter().find(is_it)
        })
    }

    /// Whether `reading` is a long name of `item` with one slip, and could be no other item's.
    fn is_misread(&self, item: &Item, reading: &str) -> bool {
        let is_near = |name: &str| {
            let name = bare(name);
            name.chars().count() == reading.chars().count()
                && (name.chars().zip(reading.chars()))
                    .filter(|(a, b)| a != b)
                    .count()
                    <= 1
        };
        let is_long = |name: &&str| {
            name.len() >= LONG_NAME_BYTES || name.chars().count() >= LONG_NAME_LETTERS
        };
        (self.others.as_ref()).is_some_and(|others| {
            item.names().filter(is_long).any(is_near) && !others.iter().any(|it| is_near(it))
        })
    }
}

/// The letters and digits of `text`, in lower case.
pub(crate) fn bare(text: &str) -> String {
    let kept = text.chars().filter(|it| it.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_the_items_own_only_if_it_could_be_nothing_elses() {
        let config = Config::default();
        for (item, own, others) in [
            (
                "荞花",
                &[
                    "荞花",
                    " 荞 花·",
                    "采集荞花",
                    "荞花 ×3",
                    "BUCKFLOWER x2",
                    "Buckf1ower",
                ][..],
                &[
                    "映火荞花",
                    "荞花种子",
                    "养花",
                    "花",
                    "Buckflower Seed",
                    "采集",
                    "",
                ][..],
            ),
            (
                "red bolete",
                &[
                    "中红柱状菌",
                    "中红柱壮菌",
                    "RedBolete",
                    "Pick up Red Bolete",
                ],
                &["重红柱状菌", "申红柱状菌", "红柱状菌", "Ruby Bolete"],
            ),
            (
                "Auronyx",
                &["中黯石", "Auronyx x2"],
                &["重黯石", "Umbronyx"],
            ),
            (
                "储藏箱II号",
                &["储藏箱II号"],
                &["储藏箱IV号", "储藏箱III号"],
            ),
            ("box 2", &["Box 2"], &["box 3", "box"]),
            ("?", &[], &["", "?"]),
            (ANY_ITEM, &["荞花", "Talos Cap"], &["仓库", "荞花种子", "*"]),
        ] {
            let gathering = Gathering::of(item, &config);
            let is_own = |text: &&str| gathering.item_in(text, &config.gather).is_some();
            assert_eq!(own.iter().find(|it| !is_own(it)), None, "{item}");
            assert_eq!(others.iter().find(|it| is_own(it)), None, "{item}");
        }
    }

    #[test]
    fn no_known_item_passes_for_another_even_with_a_character_misread() {
        let config = Config::default();
        let items = Items::of(&config.gather);
        for item in &items.0 {
            let gathering = items.gathering(&item.name);
            assert_eq!(gathering.is_struck(), item.is_ore);
            for name in items
                .0
                .iter()
                .filter(|it| *it != item)
                .flat_map(Item::names)
            {
                for slip in 0..=name.chars().count() {
                    let misread = |(index, it)| if index == slip { '口' } else { it };
                    let text = String::from_iter(name.chars().enumerate().map(misread));
                    assert_eq!(gathering.item_in(&text, &config.gather), None, "{text}");
                }
            }
        }
    }
}
