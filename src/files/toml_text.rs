//! Reads TOML that people have edited, and explains their usual slips.

use serde::de::DeserializeOwned;

use super::{line_of, printable, quoted};

/// Parses `text`. An error names the line.
pub(crate) fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(fixed) = requote_windows_path(line) {
            return Err(format!(
                "line {number}: a backslash in double quotes starts an escape; \
                 put the path in single quotes: {}",
                printable(&fixed)
            ));
        }
    }
    toml::from_str(text).map_err(|error| {
        let problem = in_plain_words(error.message());
        let Some(span) = error.span() else {
            return problem;
        };
        let number = line_of(text, span.start);
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        format!(
            "line {number}: {problem}, in {}{}",
            quoted(line),
            advice(line)
        )
    })
}

/// One of serde's messages, with no Rust in it.
pub(crate) fn in_plain_words(message: &str) -> String {
    [
        ("expected f64", "expected a number"),
        ("expected u8", "expected a small whole number"),
        ("expected value at", "expected a value at"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected a boolean", "expected true or false"),
        ("unknown variant", "unknown value"),
        ("floating point", "number"),
    ]
    .iter()
    .fold(message.to_owned(), |text, (rust, plain)| {
        text.replace(rust, plain)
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

fn advice(line: &str) -> &'static str {
    let code = line.split('#').next().unwrap_or_default();
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    if code.contains([
        '“', '”', '‘', '’', '＝', '，', '【', '】', '\u{a0}', '\u{3000}',
    ]) {
        "; retype its quotes, spaces and punctuation in plain ASCII"
    } else if value.contains(',') && value.replacen(',', ".", 1).parse::<f64>().is_ok() {
        "; write a number with a decimal point and no comma"
    } else if value.contains('\\') && !value.starts_with('\'') {
        "; put a Windows path in single quotes"
    } else {
        ""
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
