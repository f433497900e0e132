//! `config`: writes and shows the settings.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{Invocation, output};
use crate::config::dirs;
use crate::config::{Config, FILE_NAME, ListedKeys};
use crate::files::{self};
use crate::say::{Lang, Problem, ensure};
use crate::words::command_help as help;
use crate::words::command_line as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::CONFIG_INIT)]
    Init {
        #[arg(default_value = FILE_NAME, help = help::CONFIG_INIT_FILE)]
        file: PathBuf,
        #[arg(long, conflicts_with = "file", help = help::CONFIG_INIT_USER)]
        user: bool,
        #[arg(long, help = help::CONFIG_INIT_FORCE)]
        force: bool,
    },
    #[command(about = help::CONFIG_SHOW)]
    Show,
    #[command(about = help::CONFIG_PATH)]
    Path,
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let (user_file, lang) = (dirs::user_file(), Lang::spoken());
    match command {
        Command::Init { file, user, force } => {
            let file = if user { user_file } else { file };
            let shown = file.display().to_string();
            ensure!(force || !file.exists(), words::exists(&file));
            files::write_atomic(
                &file,
                Config::default().to_commented_toml(ListedKeys::None)?,
            )?;
            context.report(&json!({ "file": shown }), words::wrote(lang, &file))?;
        }
        Command::Show if context.json => output::json(&context.config)?,
        Command::Show => {
            let settings = context.config.to_commented_toml(ListedKeys::All)?;
            output::line(files::printable_lines(settings.trim_end()))?;
        }
        Command::Path => {
            let shown = |file: &Path| file.display().to_string();
            let files = &context.config_files;
            let used = [&files.user, &files.folder].into_iter().flatten();
            let used = Vec::from_iter(used.map(|file| shown(file)));
            let (user, data) = (shown(&user_file), shown(&dirs::data_dir(&context.config)));
            let line = |file: &str| words::config_in_use(lang, file);
            let none = line(lang.pick(words::NO_CONFIG));
            let in_use = output::lines_or(used.iter().map(|it| line(it)), &none);
            let text = in_use + "\n" + &words::config_places(lang, &user, &data);
            let value = json!({
                "config_file": files.top().map(shown),
                "config_files": used,
                "user_config_file": user,
                "data_dir": data,
            });
            context.report(&value, text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
