//! The three secrets that the player copies from their browser. No error or log ever holds one.

use std::path::{Path, PathBuf};

use super::CredentialFault;
use crate::config::Config;
use crate::config::dirs;
use crate::files::{self, FileError, at_line, limits, line_of};

/// Each secret's key in the file, and its environment variable.
const NAMES: [(&str, &str); 3] = [
    ("cred", "GRIDPILOT_CRED"),
    ("sign_key", "GRIDPILOT_SIGN_KEY"),
    ("device_id", "GRIDPILOT_DEVICE_ID"),
];

/// It has no `Debug`, so that it cannot be logged by accident.
pub(crate) struct Credentials {
    pub(super) cred: String,
    pub(super) sign_key: String,
    pub(super) device_id: String,
}

impl Credentials {
    /// Takes each secret from the environment, or else from the credentials file.
    pub(crate) fn find(config: &Config) -> Result<Self, FileError> {
        let path = match config.marks.credentials_file.as_str() {
            "" => dirs::config_dir().join("credentials.toml"),
            named => PathBuf::from(named),
        };
        let [cred, sign_key, device_id] = NAMES.map(|(key, variable)| secret(&path, key, variable));
        Ok(Self {
            cred: cred?,
            sign_key: sign_key?,
            device_id: device_id?,
        })
    }
}

fn secret(path: &Path, key: &'static str, variable: &'static str) -> Result<String, FileError> {
    let value = match std::env::var(variable) {
        Ok(value) if !value.trim().is_empty() => Some(value),
        _ if path.exists() => read_private(path)?
            .get(key)
            .and_then(|value| value.as_str())
            .map(str::to_owned),
        _ => None,
    };
    // `set NAME="value"` in cmd.exe keeps the quotes.
    let problem = match value
        .as_deref()
        .unwrap_or_default()
        .trim()
        .trim_matches('"')
    {
        "" => CredentialFault::Missing { key, variable },
        value if value.bytes().all(|byte| byte.is_ascii_graphic()) => return Ok(value.to_owned()),
        _ => CredentialFault::OddCharacter { key, variable },
    };
    Err(FileError::new(path, problem))
}

fn read_private(path: &Path) -> Result<toml::Table, FileError> {
    // On Windows, the user's own profile folder is what keeps others out.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if path
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o077 != 0)
        {
            return Err(FileError::new(path, CredentialFault::ReadableByOthers));
        }
    }
    let text = files::read_text(path, limits::CONFIG_BYTES)?;
    // The parser's own message could quote a secret.
    text.parse().map_err(|error: toml::de::Error| {
        let line = line_of(&text, error.span().map_or(0, |span| span.start));
        FileError::new(path, at_line(line, CredentialFault::NotAnAssignment))
    })
}
