//! `config`: writes and shows the settings.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::{Invocation, output};
use crate::config::dirs;
use crate::config::{Config, FILE_NAME, Listed};
use crate::files::{self};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a config file that has every key, its default and a comment
    Init {
        /// Where to write it
        #[arg(default_value = FILE_NAME)]
        file: PathBuf,
        /// Write it in the user's config directory
        #[arg(long, conflicts_with = "file")]
        user: bool,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Print the settings in effect
    Show,
    /// Print where settings and data are kept
    Path,
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let user_file = dirs::user_file();
    match command {
        Command::Init { file, user, force } => {
            let file = if user { user_file } else { file };
            let shown = file.display().to_string();
            ensure!(
                force || !file.exists(),
                "{shown} exists; add --force to replace it"
            );
            files::write_atomic(&file, Config::default().to_commented_toml(Listed::None)?)?;
            context.report(&json!({ "file": shown }), format!("Wrote {shown}"))?;
        }
        Command::Show if context.json => output::json(&context.config)?,
        Command::Show => {
            let settings = context.config.to_commented_toml(Listed::All)?;
            output::verbatim(files::printable_lines(settings.trim_end()))?;
        }
        Command::Path => {
            let shown = |file: &Path| file.display().to_string();
            let files = &context.config_files;
            let used = [&files.user, &files.folder].into_iter().flatten();
            let used = Vec::from_iter(used.map(|file| shown(file)));
            let (user, data) = (shown(&user_file), shown(&dirs::data_dir(&context.config)));
            let line = |file: &str| format!("config in use  {file}");
            let none = line("none: the defaults");
            let in_use = output::lines_or(used.iter().map(|it| line(it)), &none);
            let text = format!("{in_use}\nuser config    {user}\ndata           {data}");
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
