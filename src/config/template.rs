//! Writes settings out with their comments.

use std::fmt::Write;

use super::Config;

const PREAMBLE: &str = "\
# gridpilot's settings. A key that is left out keeps its default.
# Override one for a single run with --set section.key=value.
";

impl Config {
    /// A config file that shows every key, with its comment and its value here.
    pub(crate) fn to_commented_toml(&self) -> Result<String, toml::ser::Error> {
        let values = toml::Table::try_from(self)?;
        let mut text = PREAMBLE.to_owned();
        for section in Self::DOC {
            let _ = write!(text, "\n{}[{}]\n", comment(section.comment), section.name);
            for key in section.keys {
                text += &comment(key.comment);
                let _ = match values[section.name].get(key.name) {
                    Some(value) => writeln!(text, "{} = {value}", key.name),
                    None => writeln!(text, "# {} =", key.name),
                };
            }
        }
        Ok(text)
    }
}

fn comment(doc: &str) -> String {
    doc.lines().flat_map(|line| ["#", line, "\n"]).collect()
}
