//! `round set`: which stops, and what to do at them.

use super::Mistake;
use super::args::TypedArgs;
use crate::files::point::to_ascii_forms;
use crate::nav::Key;
use crate::store::Stop;
use crate::words::commands::{ITEM, KEY, NONE, PRESSES, RADIUS, WAIT};
use crate::words::{self, Lang};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui) struct StopChange {
    /// As `Round::select` takes it.
    pub which: String,
    settings: Vec<StopSetting>,
}

#[derive(Clone, Debug, PartialEq)]
enum StopSetting {
    Item(Option<String>),
    Key(Option<Key>),
    Presses(u32),
    Wait(f64),
    Radius(Option<f64>),
}

impl StopChange {
    pub fn apply(&self, stop: &mut Stop) {
        for setting in self.settings.iter().cloned() {
            match setting {
                StopSetting::Item(None) => (stop.item, stop.key) = (None, None),
                StopSetting::Item(item) => stop.item = item,
                StopSetting::Key(key) => stop.set_key(key),
                StopSetting::Presses(presses) => stop.presses = presses,
                StopSetting::Wait(seconds) => stop.wait_s = seconds,
                StopSetting::Radius(metres) => stop.radius_m = metres,
            }
        }
    }
}

pub(super) fn change(args: &mut TypedArgs) -> Result<StopChange, Mistake> {
    let which = args.word()?.to_owned();
    let text = to_ascii_forms(args.rest()?).replace(['=', ','], " ");
    let mut args = TypedArgs::new(&text);
    let mut settings = vec![setting(&mut args)?];
    while !args.is_empty() {
        settings.push(setting(&mut args)?);
    }
    Ok(StopChange { which, settings })
}

fn setting(args: &mut TypedArgs) -> Result<StopSetting, Mistake> {
    Ok(if args.keyword(ITEM) {
        StopSetting::Item(unless_none(args, |args| Ok(args.word()?.to_owned()))?)
    } else if args.keyword(KEY) {
        StopSetting::Key(unless_none(args, key)?)
    } else if args.keyword(PRESSES) {
        let presses = args.number(1.0, 100.0)?;
        (presses.fract() == 0.0)
            .then_some(StopSetting::Presses(presses as u32))
            .ok_or(Mistake::Usage)?
    } else if args.keyword(WAIT) {
        StopSetting::Wait(args.number(0.0, 86_400.0)?)
    } else if args.keyword(RADIUS) {
        StopSetting::Radius(unless_none(args, |args| args.number(0.1, 1000.0))?)
    } else {
        return Err(Mistake::Usage);
    })
}

fn unless_none<T>(
    args: &mut TypedArgs,
    read: fn(&mut TypedArgs) -> Result<T, Mistake>,
) -> Result<Option<T>, Mistake> {
    (!args.keyword(NONE)).then(|| read(args)).transpose()
}

fn key(args: &mut TypedArgs) -> Result<Key, Mistake> {
    let word = args.word()?;
    let is_called = |&key: &Key| {
        [Lang::En, Lang::Zh]
            .map(|lang| key_name(lang, key))
            .contains(&word.to_lowercase())
    };
    (Key::ALL.into_iter().find(is_called)).ok_or_else(|| Mistake::NoSuchKey(word.to_owned()))
}

/// In English, as a round's file has it.
pub(in crate::ui) fn key_name(lang: Lang, key: Key) -> String {
    match lang {
        Lang::En => words::code(key),
        Lang::Zh => words::key(lang, key).to_owned(),
    }
}
