//! Shows clap's help and usage errors in the user's language.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command, ValueEnum};
use unicode_width::UnicodeWidthStr;

use super::{output, wrap};
use crate::files::printable_lines;
use crate::say::{Lang, Problem, Say};
use crate::words::{Text, command_line, usage as words};

/// As clap's, where there is no terminal to ask.
const USUAL_COLUMNS: usize = 100;
/// What clap puts round the longest flag: an indent, room for a short flag, and a gap.
const FLAG_MARGIN_COLUMNS: usize = 9;

/// `command`, with the words that clap adds to its help in the spoken language.
pub(super) fn prepared(mut command: Command) -> Command {
    match Lang::spoken() {
        Lang::En => command,
        lang => {
            command.build();
            reworded(command, lang, wrap::columns().unwrap_or(USUAL_COLUMNS))
        }
    }
}

/// It wraps the texts too, since clap breaks lines only at spaces.
fn reworded(command: Command, lang: Lang, columns: usize) -> Command {
    let flags = command.get_arguments().map(|arg| arg.to_string().width());
    let room = columns.saturating_sub(flags.max().unwrap_or(0) + FLAG_MARGIN_COLUMNS);
    let longest = command
        .get_subcommands()
        .map(|it| it.get_name().len())
        .max();
    let about_room = columns.saturating_sub(longest.unwrap_or(0) + FLAG_MARGIN_COLUMNS);
    let more = (command.get_after_long_help())
        .map(|it| wrap::filled(&it.to_string(), columns.saturating_sub(1)).into());
    command
        .term_width(0)
        .help_template(words::TEMPLATE)
        .subcommand_help_heading(lang.pick(words::COMMANDS))
        .subcommand_value_name(lang.pick(words::COMMAND))
        .after_long_help(clap::builder::Resettable::from(more))
        .mut_args(|arg| reworded_arg(arg, lang, room))
        .mut_subcommands(|under| {
            let about = match under.get_name() {
                "help" => words::HELP_COMMAND.say(lang),
                _ => under
                    .get_about()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            };
            reworded(under.about(wrap::filled(&about, about_room)), lang, columns)
        })
}

fn reworded_arg(arg: Arg, lang: Lang, room: usize) -> Arg {
    let mut help = match arg.get_id().as_str() {
        "help" => words::PRINT_HELP.say(lang),
        "version" => words::PRINT_VERSION.say(lang),
        _ => arg.get_help().map(ToString::to_string).unwrap_or_default(),
    };
    let values = arg.get_possible_values();
    let mut explained = String::new();
    if arg.get_action().takes_values() {
        let defaults = arg.get_default_values().iter();
        let defaults = Vec::from_iter(defaults.map(|it| it.to_string_lossy().into_owned()));
        help.extend((!defaults.is_empty()).then(|| words::default(lang, defaults)));
        let names = Vec::from_iter(values.iter().map(|it| it.get_name().to_owned()));
        help.extend((!names.is_empty()).then(|| words::possible(lang, names)));
        let line = |it: &clap::builder::PossibleValue| {
            Some(format!("\n- {}: {}", it.get_name(), it.get_help()?))
        };
        explained.extend(values.iter().filter_map(line));
    }
    let long =
        (!explained.is_empty()).then(|| wrap::filled(&format!("{help}{explained}"), room).into());
    let usual = if arg.is_positional() {
        words::ARGUMENTS
    } else {
        words::OPTIONS
    };
    let arg = match arg.get_help_heading() {
        Some(_) => arg,
        None => arg.help_heading(lang.pick(usual)),
    };
    let takes_values = arg.get_action().takes_values();
    (arg.help(wrap::filled(&help, room))
        .long_help(clap::builder::Resettable::from(long)))
    .hide_default_value(takes_values)
    .hide_possible_values(takes_values)
}

pub(super) fn exit(error: &clap::Error) -> ! {
    let lang = Lang::spoken();
    if lang == Lang::En || !error.use_stderr() {
        error.exit()
    }
    output::note(printable_lines(&error.say(lang)));
    std::process::exit(error.exit_code())
}

/// A heading of `--help`.
pub(super) fn heading(text: Text) -> &'static str {
    Lang::spoken().pick(text)
}

/// Reads one of an enum's values, each of which `--help` explains.
pub(super) fn choice<T: ValueEnum + Send + Sync + 'static>(
    help: fn(&T) -> Text,
) -> impl TypedValueParser<Value = T> {
    let values = T::value_variants().iter();
    let values = values.filter_map(|it| Some(it.to_possible_value()?.help(help(it))));
    PossibleValuesParser::new(values).try_map(|name| T::from_str(&name, false))
}

/// Reads a whole number within `range`.
pub(super) fn whole<T: TryFrom<u64>>(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<T, Problem> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        (number.and_then(|number| number.try_into().ok()))
            .ok_or_else(|| command_line::not_a_whole_number(*range.start(), *range.end()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::args;

    #[test]
    fn no_word_of_a_usage_error_stays_english() {
        for line in [
            "plan --frm 1",
            "pla",
            "go",
            "go --to",
            "go --to 1,2 --to 3,4",
            "go --to 1,2 --seed x",
            "go --to 1,2 --live=1",
            "go --to 1",
            "doctor --wait 9999",
            "cues learn worl",
            "round show -5",
            "round --json",
            "setup --luanti 1 --maaend 2",
            "setup --luanti 1 --maaend 2 --restore",
        ] {
            let words = ["gridpilot"].into_iter().chain(line.split(' '));
            let refusal = args::command().try_get_matches_from(words).unwrap_err();
            let chinese = refusal.say(Lang::Zh);
            let unquoted = String::from_iter(chinese.split('\'').step_by(2));
            let is_word = |it: &&str| it.len() > 1 && it.bytes().all(|it| it.is_ascii_lowercase());
            let prose = unquoted.lines().filter(|it| !it.contains(['[', '<']));
            let words = Vec::from_iter(prose.flat_map(|it| it.split([' ', ':'])).filter(is_word));
            assert!(
                words.is_empty() && chinese.starts_with("错误"),
                "{line}: {chinese}"
            );
        }
    }
}
