//! Chinese for what is written in English where it arises: errors, warnings and commands' output.
//!
//! The `.txt` files hold pairs of lines: a format string of the source, and its Chinese, or `=`
//! for text that no player reads. A test fails while a sentence of the source is not in them.
//!
//! | In the English | Stands for |
//! |---|---|
//! | `{}` | Any text. A sentence in it is translated too. |
//! | `{#}` | A number. |
//! | `{*}` | A word of the catalogue, such as a noun. Elsewhere a lone word may be a name. |
//! | `(s)` | A plural's ending, or none. |
//!
//! In the Chinese, `{}` is the next of these and `{2}` the second.

mod reading;
#[cfg(test)]
mod source;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
pub(crate) mod usage;

use std::sync::LazyLock;

use super::Lang;
use reading::Reading;

/// Sentences of the source.
const OWN: [&str; 6] = [
    include_str!("commands.txt"),
    include_str!("doctor.txt"),
    include_str!("files.txt"),
    include_str!("live.txt"),
    include_str!("maps.txt"),
    include_str!("store.txt"),
];
/// Those of libraries and of the system, and those that the source puts together.
const OTHER: &str = include_str!("other.txt");
const UNREAD: &str = "=";

static MESSAGES: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::of(OWN.into_iter().chain([OTHER])));

/// `text`, which is English, in `lang`. What the catalogue does not know stays as it is.
pub(crate) fn translated(lang: Lang, text: &str) -> String {
    match lang {
        Lang::En => text.to_owned(),
        Lang::Zh => MESSAGES.chinese(text),
    }
}

pub(super) struct Catalogue(Vec<Entry>);

impl Catalogue {
    pub fn of(files: impl IntoIterator<Item = &'static str>) -> Self {
        let read = files
            .into_iter()
            .flat_map(pairs)
            .filter(|it| it.1 != UNREAD);
        let entries = read
            .flat_map(|(english, chinese)| forms(english).map(move |it| Entry::new(&it, chinese)));
        Self(entries.collect())
    }

    pub fn chinese(&self, english: &str) -> String {
        let lines = english.split('\n').map(|line| Reading::of(line, &self.0));
        Vec::from_iter(lines).join("\n")
    }
}

pub(super) fn pairs(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut lines = file
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    std::iter::from_fn(move || Some((lines.next()?, lines.next().unwrap_or(UNREAD))))
}

fn forms(english: &str) -> impl Iterator<Item = String> {
    let count = 1 + usize::from(english.contains("(s)"));
    let endings = ["", "s"].into_iter().take(count);
    endings.map(|ending| english.replace("(s)", ending))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hole {
    Text,
    Number,
    Word,
}

#[derive(Debug)]
struct Entry {
    /// The English up to the first hole.
    start: String,
    /// Each hole, and the English after it.
    rest: Vec<(Hole, String)>,
    chinese: &'static str,
}

impl Entry {
    fn new(english: &str, chinese: &'static str) -> Self {
        let marks = [
            ("{}", Hole::Text),
            ("{#}", Hole::Number),
            ("{*}", Hole::Word),
        ];
        let (mut start, mut rest) = (english, Vec::new());
        let last_hole = |text: &str| {
            let found = marks.map(|(mark, hole)| Some((text.rfind(mark)?, mark.len(), hole)));
            found.into_iter().flatten().max_by_key(|&(at, ..)| at)
        };
        while let Some((at, length, hole)) = last_hole(start) {
            rest.insert(0, (hole, start[at + length..].to_owned()));
            start = &start[..at];
        }
        let start = start.to_owned();
        Self {
            start,
            rest,
            chinese,
        }
    }

    fn fixed_parts(&self) -> impl Iterator<Item = &str> {
        let after_holes = self.rest.iter().map(|(_, text)| text.as_str());
        [self.start.as_str()].into_iter().chain(after_holes)
    }

    fn is_lone_word(&self) -> bool {
        self.rest.is_empty() && !self.start.contains(' ')
    }

    /// The Chinese, with `fillings` in its holes.
    fn filled(&self, fillings: &[String]) -> String {
        let mut pieces = self.chinese.split('{');
        let (mut text, mut next) = (pieces.next().unwrap_or_default().to_owned(), 0);
        for piece in pieces {
            let (label, after) = piece.split_once('}').unwrap_or(("?", ""));
            next += usize::from(label.is_empty());
            let number = if label.is_empty() {
                Some(next)
            } else {
                label.parse().ok()
            };
            match number.and_then(|number| fillings.get(number.checked_sub(1)?)) {
                Some(filling) => text.extend([filling, after]),
                None => text.extend(["{", piece]),
            }
        }
        text
    }
}
