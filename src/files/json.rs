//! Reads JSON, and says what is wrong with it.

use super::FileFault;
use crate::say::Problem;

/// Reads JSON that may have comments and trailing commas.
#[cfg(feature = "app")]
pub(crate) fn with_comments<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Problem> {
    let mut json = text.as_bytes().to_vec();
    // What cannot be stripped is refused below, with its line.
    if json_strip_comments::strip_slice(&mut json).is_err() {
        json = text.into();
    }
    serde_json::from_slice(&json).map_err(|error| explain(error, &json))
}

/// What is wrong with `json`, in plain words.
pub(crate) fn explain(error: serde_json::Error, json: impl AsRef<[u8]>) -> Problem {
    explain_as(error, json, |error| error)
}

/// The same, where `cause` says what the parser found.
pub(crate) fn explain_as<C: Into<Problem>>(
    error: serde_json::Error,
    json: impl AsRef<[u8]>,
    cause: impl FnOnce(serde_json::Error) -> C,
) -> Problem {
    let mut lines = json.as_ref().split(|&byte| byte == b'\n');
    let line = lines.nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
    let is_there = |word: &&str| rest.is_some_and(|rest| rest.starts_with(word.as_bytes()));

    match ["NaN", "Infinity"].into_iter().find(is_there) {
        Some(word) if error.is_syntax() => {
            let cause = cause(error).into();
            FileFault::NotInJson { cause, word }.into()
        }
        _ => cause(error).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_json_lacks_is_blamed_only_where_it_is_the_fault() {
        for (json, blamed) in [
            ("{\n\"x\": NaN}", Some("NaN")),
            ("[1, -Infinity]", Some("Infinity")),
            ("hello", None),
            ("[\"NaN\", oops]", None),
            ("", None),
        ] {
            let error = serde_json::from_str::<serde_json::Value>(json).unwrap_err();
            let words = explain(error, json).to_string();
            let found = ["NaN", "Infinity"]
                .into_iter()
                .find(|it| words.contains(it));
            assert_eq!(found, blamed, "{words}");
        }
    }
}
