//! What can be typed on the target line: a point, a place or a command.

mod args;
mod complete;
mod day;
mod stops;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(super) use complete::{Names, complete, hint};
pub(super) use day::names_in;
pub(super) use stops::{StopChange, key_name};
pub(super) use table::TOPICS;

use super::keys::Action;

use crate::files::point::{PointError, parse_point, to_ascii_forms};
use crate::geo::Spot;
use crate::grid::Terrain;
use crate::nav::Key;
use crate::runtime::{PilotCommand, Wish};
use crate::say::Problem;
use crate::words::commands::Wording;
use crate::words::{self, Lang};
use args::TypedArgs;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Listing {
    /// The items that can be gathered.
    Gather,
    History,
    Places,
    Rounds,
    Teleports,
    KeepOuts,
    Maps,
    Recordings,
    /// The stops that the last round did not visit.
    Skipped,
    /// The places of one item.
    Item(String),
    /// The stops of one round.
    Stops(String),
}

/// What a line asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Order {
    Go(Target),
    Look(Target),
    /// Its items are single words, of which a name may have several.
    Gather(Wish),
    /// The words of one round's name, or of several.
    Run {
        words: Vec<String>,
        restart: bool,
    },
    Stop,
    /// What the runtime takes as it is.
    Send(PilotCommand),
    /// What a key does too.
    Act(Action),
    /// `None` is the opposite of what it is now.
    Switch(Switch, Option<bool>),
    Language(Lang),
    Library(LibraryOrder),
    UseTool(DragTool),
    List(Listing),
    /// A map's id, or a grid's file.
    OpenMap(String),
    /// `None` is the last trip.
    Replay(Option<PathBuf>),
    LockTeleport(String, bool),
    /// Counted from 1; `None` is the newest.
    RemoveKeepOut(Option<usize>),
    Export(PathBuf),
    Conditions(ConditionsOrder),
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
    ShowPicture,
}

/// Work on the stored places and rounds. A missing point or target is where the character stands.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum LibraryOrder {
    AddPlace {
        name: String,
        at: Option<Spot>,
    },
    RemovePlaces(String),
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
    SetStops {
        round: String,
        change: StopChange,
    },
    Reach {
        round: String,
        metres: f64,
    },
    RemoveRound(String),
}

/// What dragging on the map does, in place of moving it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DragTool {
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
pub(super) enum ConditionsOrder {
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
    NoSuchKey(String),
    /// Another module's own words.
    Other(Problem),
}

impl From<PointError> for Mistake {
    fn from(error: PointError) -> Self {
        Self::Point(error)
    }
}

/// One typed command. Tab completes the capitalised arguments that it knows.
pub(super) struct Spec {
    pub wording: Wording,
    parse: fn(&mut TypedArgs) -> Result<Order, Mistake>,
}

impl Spec {
    /// Each word of its name, in English and in Chinese.
    fn name_words(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let words = |lang: Lang| lang.pick(self.wording.name).split(' ');
        words(Lang::En).zip(words(Lang::Zh))
    }
}

fn commands() -> impl Iterator<Item = &'static Spec> {
    TOPICS.iter().flat_map(|(_, commands)| *commands)
}

/// Every command's name and first word, in both languages.
pub(super) fn command_names<'a>() -> impl Iterator<Item = &'a str> {
    let names =
        commands().flat_map(|it| [Lang::En, Lang::Zh].map(|lang| lang.pick(it.wording.name)));
    names.flat_map(|name| [name.split(' ').next().unwrap_or(name), name])
}

/// The command that `line` begins with, and what follows its name.
fn command_of(line: &str) -> Option<(&'static Spec, TypedArgs<'_>)> {
    let matching = commands().filter_map(|spec| {
        let mut args = TypedArgs::new(line);
        let is_named = (spec.name_words()).all(|(english, chinese)| args.either(english, chinese));
        is_named.then_some((spec, args))
    });
    matching.min_by_key(|(_, args)| args.left().len())
}

/// Whether `line` is one word that only begins with a command, as a Chinese name may.
pub(super) fn is_run_together(line: &str) -> bool {
    !line.contains(char::is_whitespace) && command_of(line).is_some_and(|it| !it.1.is_empty())
}

/// Reads a line. The error says what is wrong and how to write it.
pub(super) fn parse(line: &str, lang: Lang) -> Result<Order, Problem> {
    let Some((spec, mut args)) = command_of(line) else {
        return without_command(line, lang);
    };
    let order = (spec.parse)(&mut args).and_then(|order| args.end().map(|()| order));
    order.map_err(|mistake| match mistake {
        Mistake::Point(error) => error.into(),
        Mistake::Usage => {
            words::in_both(|lang| words::orders::usage(lang, &spec.wording.usage(lang)))
        }
        Mistake::Range { word, min, max } => words::orders::out_of_range(&word, min, max),
        Mistake::NoSuchKey(word) => words::in_both(|lang| {
            let keys = Key::ALL.map(|key| key_name(lang, key));
            words::orders::no_such_key(lang, &word, &keys.join(", "))
        }),
        Mistake::Other(problem) => problem,
    })
}

fn without_command(line: &str, lang: Lang) -> Result<Order, Problem> {
    if ["q", "exit"].contains(&line.trim()) {
        return Ok(Order::Act(Action::Quit));
    }
    let is_of_family = |spec: &&Spec| {
        let first = spec.name_words().next();
        first.is_some_and(|(english, chinese)| TypedArgs::new(line).either(english, chinese))
    };
    let written_in = complete::written_in(line.split(' ').next().unwrap_or_default(), lang);
    let family = commands().filter(is_of_family);
    let family = Vec::from_iter(family.map(|spec| written_in.pick(spec.wording.name)));
    let Some((first, _)) = family.first().and_then(|name| name.split_once(' ')) else {
        return Ok(Order::Go(TypedArgs::new(line).target()?));
    };
    let seconds = Vec::from_iter(family.iter().map(|name| &name[first.len() + 1..]));
    let second = line.trim_start().get(first.len()..).unwrap_or_default();
    Err(match nearest_name(second.trim(), seconds.iter().copied()) {
        Some(meant) => words::orders::did_you_mean(line, &format!("{first} {meant}")),
        None => words::orders::one_of(first, &seconds.join(", ")),
    })
}

/// The one of `known` that `typed` begins with a slip for, if any is that near.
pub(super) fn nearest_name<'a>(
    typed: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let as_long = Vec::from_iter(typed.split(' ').take(name.split(' ').count())).join(" ");
        match name.starts_with(&typed) {
            true => 1.0,
            false => strsim::normalized_damerau_levenshtein(&as_long, &name),
        }
    };
    // A Chinese word is often two characters, so one slip is half of it.
    let least = if typed.is_ascii() { 0.6 } else { 0.5 };
    let near = known.map(|name| (likeness(name), name));
    let near = near.filter(|&(likeness, _)| likeness >= least && !typed.is_empty());
    near.min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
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
            Err(_) => Ok(Self::Place(text.trim_matches(['"', '“', '”']).to_owned())),
        }
    }
}
