//! `gather` and `round run`, which take several names.

use jiff::Zoned;

use super::args::TypedArgs;
use super::{Listing, Mistake, Order};
use crate::files::point::to_ascii_forms;
use crate::runtime::{Wish, next_time_of_day};
use crate::words::commands::ALL;

/// The command line's flags, which say nothing that the form of their values does not.
const FLAGS: [&str; 2] = ["count", "until"];
/// No name has more words than this.
const LONGEST_NAME: usize = 16;

pub(super) fn gather(args: &mut TypedArgs) -> Result<Order, Mistake> {
    if args.is_empty() {
        return Ok(Order::List(Listing::Gather));
    }
    let text = to_ascii_forms(args.rest()?).replace([',', '=', '"'], " ");
    let mut wish = Wish::default();
    for word in text
        .split_whitespace()
        .map(|it| it.trim_start_matches("--"))
    {
        let mut alone = TypedArgs::new(word);
        if alone.keyword(ALL) && alone.is_empty() {
            wish.ignores_regrowth = true;
        } else if word.contains(':') {
            let until = next_time_of_day(word, &Zoned::now());
            wish.until = Some(until.map_err(Mistake::Other)?);
        } else if word.parse::<f64>().is_ok() {
            wish.count = Some(TypedArgs::new(word).count().ok_or(Mistake::Usage)?);
        } else if !FLAGS.contains(&word) {
            wish.items.push(word.to_owned());
        }
    }
    match wish.items.is_empty() {
        true => Err(Mistake::Usage),
        false => Ok(Order::Gather(wish)),
    }
}

pub(super) fn rounds(args: &mut TypedArgs, restart: bool) -> Result<Order, Mistake> {
    let mut words = vec![args.word()?.to_owned()];
    while !args.is_empty() {
        words.push(args.word()?.to_owned());
    }
    Ok(Order::Run { words, restart })
}

/// `words` as names, of which one that `is_known` needs no quotes round its spaces.
pub(in crate::ui) fn names_in(
    mut words: &[String],
    is_known: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut names = Vec::new();
    while !words.is_empty() {
        let mut lengths = (2..=words.len().min(LONGEST_NAME)).rev();
        let length = lengths.find(|&length| is_known(&words[..length].join(" ")));
        let (name, rest) = words.split_at(length.unwrap_or(1));
        names.push(name.join(" "));
        words = rest;
    }
    names
}
