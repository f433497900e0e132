//! The words after a command's name, taken one at a time.

use super::{Mistake, Target};
use crate::files::point::{PointError, parse_coordinate, parse_point, to_ascii_forms};
use crate::geo::Spot;
use crate::words::commands::{AT, FORMER_WORDS, OFF, ON};
use crate::words::{Lang, Text};

/// Each opening quote, with its closing one.
const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

#[derive(Clone, Copy, Debug)]
pub(super) struct TypedArgs<'a>(&'a str);

impl<'a> TypedArgs<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.trim_start())
    }

    /// What has not been taken.
    pub fn left(self) -> &'a str {
        self.0
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn end(self) -> Result<(), Mistake> {
        self.is_empty().then_some(()).ok_or(Mistake::Usage)
    }

    /// One word, or several in quotes. A backslash is an ordinary character, as in a Windows path.
    pub fn word(&mut self) -> Result<&'a str, Mistake> {
        let quoted = QUOTES.iter().find_map(|&(opening, closing)| {
            let inside = self.0.strip_prefix(opening)?;
            Some(inside.split_once(closing).unwrap_or((inside, "")))
        });
        let bare = self.0.split_once(char::is_whitespace);
        let (word, rest) = quoted.or(bare).unwrap_or((self.0, ""));
        *self = Self::new(rest);
        Some(word)
            .filter(|word| !word.is_empty())
            .ok_or(Mistake::Usage)
    }

    /// Takes the next word if it is `keyword`, in either language.
    pub fn keyword(&mut self, keyword: Text) -> bool {
        self.either(Lang::En.pick(keyword), Lang::Zh.pick(keyword))
    }

    /// Takes `english` in any letter case, or `chinese`, which needs no space after it.
    pub fn either(&mut self, english: &str, chinese: &str) -> bool {
        let mut after = *self;
        let former = FORMER_WORDS.iter().filter(|it| it.1 == chinese);
        let mut spellings = former.map(|it| it.0).chain([chinese]);
        if let Some(rest) = spellings.find_map(|it| self.0.strip_prefix(it)) {
            after = Self::new(rest);
        } else if !(after.word()).is_ok_and(|word| word.eq_ignore_ascii_case(english)) {
            return false;
        }
        *self = after;
        true
    }

    /// All that is left, without any quotes round it.
    pub fn rest(&mut self) -> Result<&'a str, Mistake> {
        let rest = std::mem::take(&mut self.0)
            .trim_end()
            .trim_matches(['"', '\'', '“', '”']);
        Some(rest)
            .filter(|rest| !rest.is_empty())
            .ok_or(Mistake::Usage)
    }

    /// What `take` reads, unless nothing is left.
    pub fn optional<T, E>(
        &mut self,
        take: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        (!self.is_empty()).then(|| take(self)).transpose()
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[(Text, T)]) -> Result<T, Mistake> {
        let chosen = choices.iter().find(|(name, _)| self.keyword(*name));
        chosen.map(|(_, value)| value.clone()).ok_or(Mistake::Usage)
    }

    pub fn switch(&mut self) -> Result<Option<bool>, Mistake> {
        self.optional(|args| args.one_of(&[(ON, true), (OFF, false)]))
    }

    pub fn number(&mut self, min: f64, max: f64) -> Result<f64, Mistake> {
        let word = to_ascii_forms(self.word()?);
        let number = word
            .parse()
            .ok()
            .filter(|number| (min..=max).contains(number));
        number.ok_or(Mistake::Range { word, min, max })
    }

    /// Takes the next word if it is a whole number from 1 up.
    pub fn count(&mut self) -> Option<usize> {
        let mut after = *self;
        let word = after.word().ok()?.trim_start_matches('#');
        let count = word.parse().ok().filter(|&count| count > 0)?;
        *self = after;
        Some(count)
    }

    /// All that is left, as coordinates.
    pub fn coordinates(&mut self) -> Result<Vec<f64>, Mistake> {
        let text = to_ascii_forms(self.rest()?);
        let words = text
            .split([' ', ',', ';', '(', ')'])
            .filter(|word| !word.is_empty());
        Ok(words.map(parse_coordinate).collect::<Result<_, _>>()?)
    }

    pub fn point(&mut self) -> Result<Spot, Mistake> {
        Ok(parse_point(self.rest()?)?)
    }

    pub fn target(&mut self) -> Result<Target, PointError> {
        Target::read(std::mem::take(&mut self.0).trim_end())
    }

    /// `NAME`, `NAME X,Z` or `A LONGER NAME at X,Z`.
    pub fn name_and_point(&mut self) -> Result<(String, Option<Spot>), Mistake> {
        let mut after_first = *self;
        let first = after_first.word()?;
        let all = self.rest()?;
        after_first.keyword(AT);
        if let Ok(at) = after_first.point() {
            return Ok((first.to_owned(), Some(at)));
        }
        let split = |lang: Lang| all.rsplit_once(&format!(" {} ", lang.pick(AT)));
        match split(Lang::En).or_else(|| split(Lang::Zh)) {
            Some((name, at)) if at.contains(|c: char| c.is_ascii_digit()) => {
                Ok((name.trim_matches('"').to_owned(), Some(parse_point(at)?)))
            }
            _ => Ok((all.to_owned(), None)),
        }
    }
}
