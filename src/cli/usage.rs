//! Shows clap's help and usage errors in the user's language.

use clap::builder::styling::Style;
use clap::error::{Error, ErrorKind};

use super::{output, wrap};
use crate::words::{Lang, usage};

/// As clap's, where there is no terminal to ask.
const USUAL_COLUMNS: usize = 100;

/// `command`, laid out as [`exit`] needs it.
pub(super) fn prepared(command: clap::Command, lang: Lang) -> clap::Command {
    match lang {
        Lang::En => command,
        Lang::Zh => command.term_width(0),
    }
}

pub(super) fn exit(error: &Error, lang: Lang) -> ! {
    let text = error.render().to_string();
    let columns = wrap::columns().unwrap_or(USUAL_COLUMNS);
    match error.kind() {
        _ if lang == Lang::En => error.exit(),
        ErrorKind::DisplayVersion => error.exit(),
        ErrorKind::DisplayHelp => {
            // clap knows whether the terminal shows styles. A closed pipe is no error.
            let page = help(&text, columns, Style::new().bold().underline());
            let _ = clap::Command::new("help").override_help(page).print_help();
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            output::note(help(&text, columns, Style::new()));
        }
        _ => output::note(crate::files::printable_lines(&usage::usage_error(&text))),
    }
    std::process::exit(error.exit_code())
}

fn help(english: &str, columns: usize, heading: Style) -> String {
    let line = |line: &str| match usage::help_line(line) {
        Some((_, text)) if line.ends_with(':') && !line.starts_with(' ') => {
            format!("{heading}{text}{heading:#}")
        }
        Some((lead, text)) => wrap::hanging(lead, &text, columns),
        None => line.into(),
    };
    Vec::from_iter(english.lines().map(line)).join("\n")
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr;

    use super::*;
    use crate::cli::args;

    fn said(words: &[&str]) -> String {
        let command = prepared(args::command(), Lang::Zh);
        let refusal = command.try_get_matches_from([&["gridpilot"], words].concat());
        refusal.unwrap_err().render().to_string()
    }

    /// The short and the long help of `command`, and of all under it.
    fn pages(command: &clap::Command, path: &[&str]) -> String {
        let own = ["-h", "--help"].map(|flag| said(&[path, &[flag]].concat()));
        let under = command.get_subcommands();
        own.concat()
            + &String::from_iter(under.map(|it| pages(it, &[path, &[it.get_name()]].concat())))
    }

    #[test]
    fn every_help_text_has_its_chinese_and_none_is_left_over() {
        let all = pages(&args::command(), &[]);
        let lacking = all.lines().filter(|line| usage::help_line(line).is_none());
        let lacking = std::collections::BTreeSet::from_iter(lacking.map(str::trim));
        let unused = Vec::from_iter(usage::translated_help().filter(|text| !all.contains(text)));
        assert!(
            lacking.is_empty() && unused.is_empty(),
            "in src/words/catalogue/usage/help.txt, add {lacking:#?} and remove {unused:#?}"
        );
        assert_eq!(
            usage::help_line("      --new <N>  A text that is new [default: 1]"),
            None
        );
    }

    #[test]
    fn chinese_help_keeps_every_flag_and_fits_the_terminal() {
        let english = said(&["grid", "import", "--help"]);
        let page = help(&english, 80, Style::new());
        assert!(page.lines().all(|line| line.width() < 80), "{page}");
        let flags = |text: &str| text.matches("--").count();
        assert_eq!(flags(&page), flags(&english));
    }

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
            let chinese = usage::usage_error(&said(&Vec::from_iter(line.split(' '))));
            let unquoted = String::from_iter(chinese.split('\'').step_by(2));
            let is_word = |it: &&str| it.len() > 1 && it.bytes().all(|it| it.is_ascii_lowercase());
            let prose = unquoted
                .lines()
                .filter(|it| !it.contains("gridpilot") && !it.contains(['[', '<']));
            let words = Vec::from_iter(prose.flat_map(|it| it.split([' ', ':'])).filter(is_word));
            assert!(words.is_empty(), "{line}: {chinese}");
        }
    }
}
