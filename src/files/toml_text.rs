//! Reads TOML that people have edited, and explains their usual slips.

use serde::de::DeserializeOwned;

use super::{FileFault, ParserMessage, TomlSlip, at_line, line_of};
use crate::say::{Problem, fail};

/// Parses `text`. An error names the line.
pub(crate) fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(corrected) = requote_windows_path(line) {
            fail!(at_line(number, FileFault::BackslashInPath { corrected }));
        }
    }
    toml::from_str(text).map_err(|error| {
        let cause = ParserMessage(error.message().into());
        let Some(span) = error.span() else {
            return cause.into();
        };
        let number = line_of(text, span.start);
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        let (text, slip) = (line.to_owned(), slip(line));
        at_line(number, FileFault::Toml { cause, text, slip })
    })
}

/// `line` as it should have been written, if it sets a key to a path with single backslashes.
///
/// This cannot wait for a syntax error: `"C:\new\trails"` parses, to the wrong text.
fn requote_windows_path(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let (path, _) = value.trim_start().strip_prefix('"')?.split_once('"')?;
    let is_unicode_escape = |rest: &str| {
        let digits = rest.strip_prefix('u').and_then(|rest| rest.get(..4));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let has_single = !path
        .replace(r"\\", "/")
        .split('\\')
        .skip(1)
        .all(is_unicode_escape);
    let is_path =
        path.contains(":\\") || ["file", "dir"].iter().any(|end| key.trim().ends_with(end));
    (has_single && is_path && !key.contains('#')).then(|| format!("{} = '{path}'", key.trim()))
}

fn slip(line: &str) -> Option<TomlSlip> {
    let code = line.split('#').next().unwrap_or_default();
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    if code.contains([
        '“', '”', '‘', '’', '＝', '，', '【', '】', '\u{a0}', '\u{3000}',
    ]) {
        Some(TomlSlip::WidePunctuation)
    } else if value.contains(',') && value.replacen(',', ".", 1).parse::<f64>().is_ok() {
        Some(TomlSlip::DecimalComma)
    } else if value.contains('\\') && !value.starts_with('\'') {
        Some(TomlSlip::Backslash)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_is_escaped_properly_is_left_alone() {
        for (line, path) in [
            (r#"dir = "C:\\new\\\u5730""#, r"C:\new\地"),
            (r"dir = 'C:\new'", r"C:\new"),
            (r#"dir = "C:/new" # not "C:\new""#, "C:/new"),
        ] {
            assert_eq!(
                from_toml::<toml::Table>(line).unwrap()["dir"].as_str(),
                Some(path)
            );
        }
    }
}
