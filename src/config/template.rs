//! Writes settings out with their comments.

use std::fmt::Write;

use toml::Table;

use super::load::VERSION;
use super::{Config, Trust};

const PREAMBLE: &str = "\
## gridpilot's settings. To change one, take the # from before it, and edit its value.
## Override one for a single run with --set section.key=value.
";
const OWN_ONLY: &str = "## The working directory's config.toml cannot set this.\n";
const WITHHELD: &str = "## This was changed, and its value is left out.\n";

/// Which keys a file sets. The others are commented out, at their defaults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListedKeys {
    None,
    Harmless,
    All,
}

impl Config {
    /// A config file that shows every key with its comment, and those `listed` with their values.
    pub(crate) fn to_commented_toml(&self, listed: ListedKeys) -> Result<String, toml::ser::Error> {
        let (values, defaults) = (Table::try_from(self)?, Table::try_from(Self::default())?);
        let mut text = format!("{PREAMBLE}version = {VERSION}\n");
        for section in Self::DOC {
            let _ = write!(text, "\n{}[{}]\n", comment(section.comment), section.name);
            for key in section.keys {
                let [value, default] = [&values, &defaults].map(|it| &it[section.name][key.name]);
                text += &comment(key.comment);
                if matches!(key.trust, Trust::Control | Trust::Secret) {
                    text += OWN_ONLY;
                }
                let _ = match (listed, key.trust) {
                    (ListedKeys::All, _) | (ListedKeys::Harmless, Trust::Harmless) => {
                        writeln!(text, "{} = {value}", key.name)
                    }
                    _ if value == default => writeln!(text, "# {} = {default}", key.name),
                    _ => writeln!(text, "{WITHHELD}# {} = {default}", key.name),
                };
            }
        }
        Ok(text)
    }
}

fn comment(doc: &str) -> String {
    doc.lines().flat_map(|line| ["##", line, "\n"]).collect()
}
