//! What may fill a hole in a sentence.

use std::fmt::{self, Display, Formatter};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use crate::files::{printable, printable_lines};
use crate::geo::{Point, Point3, Spot};
use crate::say::{Lang, Problem, Say};

pub(crate) trait Fact {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result;
}

/// A fact as `format!` takes it.
pub(super) struct InLang<'a, T: ?Sized>(pub &'a T, pub Lang);

impl<T: Fact + ?Sized> Display for InLang<'_, T> {
    fn fmt(&self, hole: &mut Formatter<'_>) -> fmt::Result {
        self.0.fill(self.1, hole)
    }
}

impl<T: ?Sized> Deref for InLang<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

/// A sentence may hand one of its own facts on.
impl<T: Fact> Fact for InLang<'_, T> {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        self.0.fill(lang, hole)
    }
}

impl<T: Say> Fact for T {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        hole.write_str(&self.say(lang))
    }
}

impl Fact for Problem {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        hole.write_str(&self.say(lang))
    }
}

/// What is absent leaves the hole empty.
impl<T: Fact> Fact for Option<T> {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|fact| fact.fill(lang, hole))
    }
}

impl<T: Fact> Fact for Vec<T> {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        let facts = self.iter().map(|fact| InLang(fact, lang).to_string());
        hole.write_str(&Vec::from_iter(facts).join(", "))
    }
}

macro_rules! same_in_both {
    ($fact:ident => $shown:expr, for $($kind:ty),+) => {
        $(impl Fact for $kind {
            fn fill(&self, _: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
                let $fact = self;
                Display::fmt(&$shown, hole)
            }
        })+
    };
}

same_in_both!(it => it, for u8, u16, u32, u64, usize, i32, i64, f32, f64, Point, Point3, Spot);
same_in_both!(it => it, for std::net::SocketAddr, std::process::ExitStatus);
// Users' text stays text.
same_in_both!(it => printable_lines(it), for String, &str, &String);
same_in_both!(it => printable(&it.to_string()), for toml::Value);
same_in_both!(it => printable(&it.to_string_lossy()), for PathBuf, &Path);

impl Fact for &Problem {
    fn fill(&self, lang: Lang, hole: &mut Formatter<'_>) -> fmt::Result {
        Problem::fill(self, lang, hole)
    }
}
