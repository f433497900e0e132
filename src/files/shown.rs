//! Showing text that came from outside.

/// `text` as one line that cannot move the cursor, change colours or reorder what follows it.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
            c if c.is_control() => char::REPLACEMENT_CHARACTER,
            c => c,
        })
        .collect()
}

/// Like [`printable`], but line breaks stay.
pub(crate) fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// `text` in quotes for a message, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The known name that is most like one that was typed. It is said as "; did you mean …?".
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Nearest(pub String);

pub(crate) fn did_you_mean<S: AsRef<str>>(
    typed: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<Nearest> {
    let typed = typed.chars().take(200).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::normalized_damerau_levenshtein(&typed, &name) + strsim::sorensen_dice(&typed, &name)
    };
    known
        .into_iter()
        .map(|name| (likeness(name.as_ref()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| Nearest(printable(name.as_ref())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_defused_and_chinese_is_kept() {
        assert_eq!(printable("\x1b[2J\u{9b}源石\n\u{202e}"), "�[2J�源石 �");
        assert_eq!(printable_lines("a\x07\r\nb"), "a�\nb");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(
            quoted(&"矿".repeat(61)),
            format!("\"{}...\"", "矿".repeat(60))
        );
    }
}
