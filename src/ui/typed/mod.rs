//! What can be typed on the target line: a point, a place or a command.

mod args;
mod complete;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(super) use complete::{Names, complete, hint};
pub(super) use table::TOPICS;

use super::keys::Action;
use crate::files::point::{PointError, parse_point, to_ascii_forms};
use crate::geo::Spot;
use crate::grid::Terrain;
use crate::runtime::PilotCommand;
use crate::words::{self, Lang, Text};
use args::Args;

/// What a line asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Order {
    Go(Target),
    Look(Target),
    /// What the runtime takes as it is.
    Send(PilotCommand),
    /// What a key does too.
    Act(Action),
    /// `None` is the opposite of what it is now.
    Switch(Switch, Option<bool>),
    Language(Lang),
    Library(Errand),
    UseTool(Tool),
    ListKeepOuts,
    /// Counted from 1; `None` is the newest.
    RemoveKeepOut(Option<usize>),
    Export(PathBuf),
    Conditions(Weather),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Point(Spot),
    Place(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Switch {
    PlanOnly,
    AllowUnknown,
    ShowLearned,
}

/// Work on the stored places and rounds. A missing point or target is where the character stands.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Errand {
    AddPlace {
        name: String,
        at: Option<Spot>,
    },
    RemovePlaces(String),
    ListPlaces,
    Import {
        file: PathBuf,
        item: Option<String>,
        limit: Option<usize>,
    },
    AddStops {
        round: String,
        stops: Option<Target>,
    },
    Loop {
        round: String,
        on: Option<bool>,
    },
    ShowRound(String),
    RemoveRound(String),
    ListRounds,
}

/// What dragging on the map does, in place of moving it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Rect,
    Circle,
    /// No terrain rubs out.
    Brush {
        terrain: Option<Terrain>,
        radius_m: f64,
    },
}

/// A change to how the simulated game behaves.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Weather {
    Show,
    Usual,
    Random,
    /// `key=value`, for a key of `[simulator]`.
    Set(String),
}

/// Why a line cannot be carried out.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mistake {
    Point(PointError),
    /// Too few words, too many, or the wrong ones.
    Usage,
    Range {
        word: String,
        min: f64,
        max: f64,
    },
    /// Another module's own words.
    Other(String),
}

impl From<PointError> for Mistake {
    fn from(error: PointError) -> Self {
        Self::Point(error)
    }
}

/// One typed command.
pub(super) struct Spec {
    pub name: &'static str,
    /// What follows the name. Tab completes the capitalised words that it knows.
    arguments: &'static str,
    pub help: Text,
    parse: fn(&mut Args) -> Result<Order, Mistake>,
}

impl Spec {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments)
            .trim_end()
            .to_owned()
    }
}

pub(super) fn commands() -> impl Iterator<Item = &'static Spec> {
    TOPICS.iter().flat_map(|(_, commands)| *commands)
}

/// The command that `line` begins with, and what follows its name.
fn command_of(line: &str) -> Option<(&'static Spec, Args<'_>)> {
    let matching = commands().filter_map(|spec| {
        let mut args = Args::new(line);
        spec.name
            .split(' ')
            .all(|word| args.keyword(word))
            .then_some((spec, args))
    });
    matching.max_by_key(|(spec, _)| spec.name.len())
}

/// Reads a line. The error says what is wrong and how to write it.
pub(super) fn parse(line: &str, lang: Lang) -> Result<Order, String> {
    let Some((spec, mut args)) = command_of(line) else {
        return without_command(line, lang);
    };
    let order = (spec.parse)(&mut args).and_then(|order| args.end().map(|()| order));
    order.map_err(|mistake| match mistake {
        Mistake::Point(error) => words::orders::point_error(lang, &error),
        Mistake::Usage => words::orders::usage(lang, &spec.usage()),
        Mistake::Range { word, min, max } => words::orders::out_of_range(lang, &word, min, max),
        Mistake::Other(words) => words,
    })
}

fn without_command(line: &str, lang: Lang) -> Result<Order, String> {
    let first = line
        .split_whitespace()
        .next()
        .unwrap_or_default()
        .to_lowercase();
    if ["q", "exit"].contains(&line.trim()) {
        return Ok(Order::Act(Action::Quit));
    }
    let family: Vec<_> = commands()
        .filter_map(|spec| spec.name.strip_prefix(&first)?.strip_prefix(' '))
        .collect();
    if !family.is_empty() {
        return Err(words::orders::one_of(lang, &first, &family.join(", ")));
    }
    let target = Args::new(line).target();
    target
        .map(Order::Go)
        .map_err(|error| words::orders::point_error(lang, &error))
}

impl Target {
    /// Text that sets out as a point is held to that, so that a slip in it is named.
    fn read(text: &str) -> Result<Self, PointError> {
        let plain = to_ascii_forms(text).to_lowercase();
        let numbers = plain.trim_start_matches([
            'x', 'y', 'z', '=', ':', ' ', '(', '[', '{', '"', '-', '+', '.',
        ]);
        match parse_point(text) {
            Ok(point) => Ok(Self::Point(point)),
            Err(error @ PointError::OutOfRange(_)) if plain.contains(',') => Err(error),
            Err(error) if numbers.starts_with(|c: char| c.is_ascii_digit()) || text.is_empty() => {
                Err(error)
            }
            Err(_) => Ok(Self::Place(text.trim_matches('"').to_owned())),
        }
    }
}
