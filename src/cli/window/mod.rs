//! For when the program has a window to itself: after a double-click, or a restart as
//! administrator. Such a window closes with the process, so the work is done by a child.

#[cfg(windows)]
mod win32;

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode};

#[cfg(windows)]
use win32 as system;

use super::ask::{self, Asker};
use super::{BAD_INPUT, Invocation, output};
use crate::config::Config;
use crate::config::dirs::data_dir;
use crate::game::live::lacks_rights;
use crate::say::{Lang, Say};
use crate::store::setup::Setup;
use crate::words::{Text, setup as words};

/// As the first argument, it says that the window is the program's own.
const FLAG: &str = "--own-window";

/// What a double-click offers, with its arguments.
const MENU: [(Text, &[&str]); 4] = [
    (words::MENU_LIVE, &["--live"]),
    (words::MENU_SIMULATOR, &[]),
    (words::MENU_SETUP, &["setup"]),
    (words::MENU_DOCTOR, &["doctor"]),
];

#[cfg(not(windows))]
mod system {
    pub(super) fn is_alone_in_window() -> bool {
        false
    }

    pub(super) fn outlive_interrupts() {}

    pub(super) fn restart_as_administrator(_: &str) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

/// The arguments to run in a window of the program's own, if that is where it is. A shortcut or
/// a scheduled task with arguments is left alone, since nobody may be there to press Enter.
pub(super) fn own(args: &[OsString]) -> Option<&[OsString]> {
    own_if(args, system::is_alone_in_window())
}

fn own_if(args: &[OsString], is_alone: bool) -> Option<&[OsString]> {
    match args {
        [] if is_alone => Some(args),
        [first, rest @ ..] if first == FLAG => Some(rest),
        _ => None,
    }
}

/// Runs `args` and waits to be dismissed. With none, it offers the menu.
pub(super) fn attend(args: &[OsString], config: &Config) -> ExitCode {
    system::outlive_interrupts();
    let (lang, asker) = (Lang::spoken(), Asker::new(true));
    if !args.is_empty() {
        let code = run_again(args);
        asker.answer(lang.pick(words::PRESS_ENTER));
        return code.into();
    }
    if !Setup::file(config).path().exists() {
        run_again(&["setup"]);
    }
    let question = words::menu(lang, &ask::numbered(MENU.map(|(text, _)| lang.pick(text))));
    while let Some(answer) = asker.answer(&question).filter(|it| !it.is_empty()) {
        let Some(&(_, args)) = ask::chosen(&answer, &MENU) else {
            continue;
        };
        let is_console = args.iter().all(|arg| arg.starts_with('-'));
        if run_again(args) == 0 && is_console {
            break;
        }
    }
    ExitCode::SUCCESS
}

/// Gives the exit code.
fn run_again(args: &[impl AsRef<std::ffi::OsStr>]) -> u8 {
    let ended = std::env::current_exe().and_then(|this| Command::new(this).args(args).status());
    let ended = ended.inspect_err(|error| output::note(error.say(Lang::spoken())));
    let code = ended.ok().and_then(|status| status.code()?.try_into().ok());
    code.unwrap_or(BAD_INPUT)
}

/// If the game would ignore this process, offers to run `args` as administrator in a new window.
/// Says whether they now do.
pub(super) fn offer_rights(
    context: &Invocation,
    asker: Asker,
    args: impl IntoIterator<Item = OsString>,
) -> io::Result<bool> {
    let is_needed = asker.is_heard() && cfg!(windows) && lacks_rights(&context.config.live);
    if !is_needed || !asker.agrees(Lang::spoken().pick(words::RESTART), true) {
        return Ok(false);
    }
    let args = restart_arguments(context, args.into_iter().collect())?;
    let restarted = system::restart_as_administrator(&command_line(&args)).is_ok();
    output::note(Lang::spoken().pick(match restarted {
        true => words::RESTARTED,
        false => words::NOT_RESTARTED,
    }));
    Ok(restarted)
}

/// The new process has none of this one's variables, and may be another user's.
fn restart_arguments(context: &Invocation, args: Vec<OsString>) -> io::Result<Vec<OsString>> {
    let folder = std::path::absolute(data_dir(&context.config))?;
    let folder = toml::Value::from(folder.to_string_lossy().as_ref());
    let mut all = [FLAG, "--set", &format!("data.dir={folder}")]
        .map(OsString::from)
        .to_vec();
    // Not as `--config`, which would leave out the working directory's file.
    if let Some(file) = &context.config_files.user {
        all.extend(["--user-config".into(), std::path::absolute(file)?.into()]);
    }
    all.extend(args);
    Ok(all)
}

/// Quoted so that a Windows program reads back the same arguments.
fn command_line(args: &[OsString]) -> String {
    let quoted = |arg: &OsString| {
        let (mut text, mut slashes) = (String::from('"'), 0);
        for it in arg.to_string_lossy().chars() {
            if it == '"' {
                text += &"\\".repeat(slashes + 1);
            }
            slashes = if it == '\\' { slashes + 1 } else { 0 };
            text.push(it);
        }
        text + &"\\".repeat(slashes) + "\""
    };
    Vec::from_iter(args.iter().map(quoted)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args(words: &[&str]) -> Vec<OsString> {
        words.iter().map(OsString::from).collect()
    }

    #[test]
    fn only_a_double_click_or_a_restart_has_a_window_of_its_own() {
        for (given, is_alone, expected) in [
            (&[][..], true, Some(&[][..])),
            (&[], false, None),
            (&["go", "--live"], true, None),
            (&[FLAG, "doctor"], false, Some(&["doctor"])),
        ] {
            assert_eq!(
                own_if(&args(given), is_alone),
                expected.map(args).as_deref()
            );
        }
    }

    #[test]
    fn a_restart_keeps_the_data_folder_and_trusts_only_the_users_config_file() {
        let dir = tempfile::tempdir().unwrap();
        let mut context = Invocation {
            config: Config::default(),
            config_files: crate::config::ConfigFiles {
                user: Some(dir.path().join("own.toml")),
                folder: Some("config.toml".into()),
            },
            json: false,
        };
        context.config.data.dir = dir.path().join("it's \"数据\"").display().to_string();
        for given in [&["doctor"][..], &["doctor", "--config=mine.toml"]] {
            let all = restart_arguments(&context, args(given)).unwrap();
            let values = |flag| Vec::from_iter(crate::cli::args::values_of(flag, &all));
            let mut config = Config::default();
            config.set(&values("--set")[0]).unwrap();
            assert_eq!(config.data.dir, context.config.data.dir);
            assert_eq!(values("--config").len(), given.len() - 1);
            assert!(values("--user-config")[0].ends_with("own.toml"));
            assert!(own_if(&all, false).unwrap().ends_with(&args(given)));
        }
    }

    #[test]
    fn quotes_and_the_backslashes_before_them_are_escaped() {
        let line = command_line(&args(&[r"D:\Maa End\", r#"a="b\"c"#, ""]));
        assert_eq!(line, r#""D:\Maa End\\" "a=\"b\\\"c" """#);
    }
}
