//! The parts of the command line that clap's derive cannot express.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::{Cli, usage};
use crate::config::{Config, ConfigFiles};
use crate::say::Problem;
use crate::words::{command_line as words, usage::COMMON_OPTIONS};

const SET: &str = "set";

/// The whole command line's definition.
pub(super) fn command() -> Command {
    with_common_rules(Cli::command())
}

/// This process's arguments.
pub(super) struct Parsed {
    pub cli: Cli,
    /// Every `--set`, in order.
    pub overrides: Vec<String>,
    /// Whether `--live` is among them.
    pub is_live: bool,
}

/// Where clap has help or a usage error to show, that ends the process.
pub(super) fn parse() -> Result<Parsed, Problem> {
    // Rewording every page of help takes a while, so that waits until one may be shown.
    let again = |_| usage::prepared(command()).try_get_matches_from(std::env::args_os());
    let mut command = command();
    let matches = command
        .try_get_matches_from_mut(std::env::args_os())
        .or_else(again);
    let matches = matches.unwrap_or_else(|error| usage::exit(&error));
    if let Some(problem) = misplaced_option(&command, &matches) {
        return Err(problem);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| usage::exit(&error));
    let mut levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    let overrides = (levels.clone())
        .flat_map(|level| level.get_many::<String>(SET).into_iter().flatten())
        .cloned()
        .collect();
    Ok(Parsed {
        cli,
        overrides,
        is_live: levels.any(|level| matches!(level.try_get_one("live"), Ok(Some(true)))),
    })
}

/// The values of `option` in arguments that have not been parsed, and may not be right.
pub(super) fn values_of(option: &str, args: &[OsString]) -> impl Iterator<Item = String> {
    (0..args.len()).filter_map(
        move |index| match args[index].to_str()?.strip_prefix(option)? {
            "" => Some(args.get(index + 1)?.to_string_lossy().into_owned()),
            joined => joined.strip_prefix('=').map(str::to_owned),
        },
    )
}

/// The files that `--config` and `--user-config` leave to be read.
pub(super) fn config_files(named: Option<PathBuf>, user: Option<PathBuf>) -> ConfigFiles {
    named.map_or_else(|| ConfigFiles::find(user), ConfigFiles::named)
}

/// As much of the settings as such arguments give, for what is said before they are parsed.
pub(super) fn early_settings(args: &[OsString]) -> Config {
    let file = |option| values_of(option, args).last().map(Into::into);
    let layered = Config::for_game(None, &config_files(file("--config"), file("--user-config")));
    let mut config = layered.map(|it| it.config).unwrap_or_default();
    for assignment in values_of("--set", args) {
        // What is wrong is said once they are.
        let _ = config.set(&assignment);
    }
    config
}

/// Lets every point and range start with a minus, and gives each level its own `--set`: of a global
/// option's values, clap keeps only those after the last subcommand.
fn with_common_rules(command: Command) -> Command {
    let set = Arg::new(SET)
        .long(SET)
        .value_name("SECTION.KEY=VALUE")
        .action(ArgAction::Append)
        .help(crate::words::command_help::SET)
        .help_heading(usage::heading(COMMON_OPTIONS));
    command
        .mut_args(|arg| match arg.get_value_names() {
            Some([name, ..]) if name.contains(',') && !name.contains('=') => {
                arg.allow_hyphen_values(true)
            }
            _ => arg,
        })
        .arg(set)
        .mut_subcommands(with_common_rules)
}

/// One of the console's options before a command would be ignored in silence.
fn misplaced_option(command: &Command, matches: &ArgMatches) -> Option<Problem> {
    let name = matches.subcommand_name()?;
    let option = command
        .get_arguments()
        .filter(|arg| !arg.is_global_set() && arg.get_id() != SET)
        .filter(|arg| matches.ids().any(|id| id == arg.get_id()))
        .find(|arg| {
            matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        })?;
    Some(words::misplaced_option(option.get_long()?, name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_definition_is_consistent() {
        super::command().debug_assert();
    }

    /// A doc comment would give help in English alone.
    #[test]
    fn all_help_comes_from_words() {
        let english = include_str!("../words/program/command_help.rs").replace("\\\"", "\"");
        let mut commands = vec![super::command()];
        while let Some(command) = commands.pop() {
            let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
            let abouts = command.get_subcommands().map(|it| it.get_about());
            for text in shown.map(|arg| arg.get_help()).chain(abouts).flatten() {
                assert!(english.contains(&format!("\"{text}\"")), "{text}");
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
