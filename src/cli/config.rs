//! `config`: writes and shows the settings.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::{Invocation, output};
use crate::config::dirs;
use crate::config::{Config, FILE_NAME};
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
    let user_file = dirs::config_dir().join(FILE_NAME);
    match command {
        Command::Init { file, user, force } => {
            let file = if user { user_file } else { file };
            let shown = file.display().to_string();
            ensure!(
                force || !file.exists(),
                "{shown} exists; add --force to replace it"
            );
            files::write_atomic(&file, Config::default().to_commented_toml()?)?;
            context.report(&json!({ "file": shown }), format!("Wrote {shown}"))?;
        }
        Command::Show if context.json => output::json(&context.config)?,
        Command::Show => {
            let settings = context.config.to_commented_toml()?;
            output::verbatim(files::printable_lines(settings.trim_end()))?;
        }
        Command::Path => {
            let used = context
                .config_file
                .as_ref()
                .map(|file| file.display().to_string());
            let user = user_file.display().to_string();
            let data = dirs::data_dir(&context.config).display().to_string();
            let text = format!(
                "config in use  {}\nuser config    {user}\ndata           {data}",
                used.as_deref().unwrap_or("none: the defaults")
            );
            let value = json!({ "config_file": used, "user_config_file": user, "data_dir": data });
            context.report(&value, text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
