//! The secret that a client must show.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::config::dirs;
use crate::files::{self, Access, FileError, limits};
use crate::say::{Context, Problem};
use crate::words::runtime as words;

pub(super) const VARIABLE: &str = "GRIDPILOT_API_TOKEN";
/// The file holds the token alone, for `cat`, so the token carries the version.
const PREFIX: &str = "gp1_";
const SHORTEST: usize = 16;

/// The token from the environment, or else from its file, which is made at first use.
pub(super) fn find_or_make(config: &Config) -> Result<(String, Option<PathBuf>), Problem> {
    if let Some(token) = std::env::var_os(VARIABLE).filter(|token| !token.is_empty()) {
        let token = checked(&token.to_string_lossy());
        return Ok((
            token.ok_or_else(|| words::bad_token_in_variable(VARIABLE, SHORTEST))?,
            None,
        ));
    }
    let path = dirs::data_dir(config).join("api-token");
    if !path.exists() {
        make(&path)
            .map_err(|error| FileError::io(&path, Access::Write, error))
            .context(words::needs_a_token(VARIABLE))?;
    }
    let token = checked(&files::read_text(&path, limits::API_BODY_BYTES)?)
        .ok_or_else(|| words::bad_token_in_file(&path, SHORTEST))?;
    Ok((token, Some(path)))
}

fn checked(text: &str) -> Option<String> {
    let token = text.trim();
    let is_sound = token.len() >= SHORTEST && token.bytes().all(|byte| byte.is_ascii_graphic());
    is_sound.then(|| token.to_owned())
}

fn make(path: &Path) -> io::Result<()> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // A temporary file is born readable by its owner alone.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{PREFIX}{}", hex::encode(secret))?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        // Another gridpilot was first, and its token serves both.
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}
