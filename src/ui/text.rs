//! Fitting text to columns, where a Chinese character takes two.

use ratatui::style::Style;
use ratatui::text::Line;
use textwrap::{Options, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` cut to `width` columns, ending in an ellipsis if any is lost.
pub(super) fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |&symbol: &char| {
        used += symbol.width().unwrap_or(0);
        used < width
    };
    let kept = text.chars().take_while(fits);
    kept.chain((width > 0).then_some('…')).collect()
}

/// `text` in exactly `width` columns.
pub(super) fn pad(text: &str, width: usize) -> String {
    let text = clip(text, width);
    let gap = width.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// `text` as lines of at most `width` columns, without its control characters.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    let wrapped = |paragraph: &str| {
        let clean = paragraph.replace(char::is_control, "");
        Vec::from_iter(
            textwrap::wrap(&clean, &options)
                .into_iter()
                .map(String::from),
        )
    };
    text.lines().flat_map(wrapped).collect()
}

pub(super) fn wrap_styled(text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    let styled = |line| Line::styled(line, style);
    wrap(text, width).into_iter().map(styled).collect()
}

/// `parts` on as few lines of `width` columns as keep each of them whole.
pub(super) fn pack(parts: impl IntoIterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.width() + " · ".width() + part.width() <= width => {
                *line += &format!(" · {part}")
            }
            _ => lines.push(part),
        }
    }
    lines
}

/// A time in at most five columns up to 99 hours: `4.2s`, `41s`, `3m07s`, `2h05`.
pub(super) fn brief_time(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        _ if seconds < 9.95 => format!("{:.1}s", seconds.max(0.0)),
        0..60 => format!("{whole}s"),
        60..600 => format!("{}m{:02}s", whole / 60, whole % 60),
        600..3600 => format!("{}m", whole / 60),
        _ => format!("{}h{:02}", whole / 3600, whole / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_between_chinese_characters() {
        assert_eq!(wrap("go to the mill", 9), ["go to the", "mill"]);
        assert_eq!(wrap("没有路线，请重试", 8), ["没有路", "线，请重", "试"]);
        assert_eq!(wrap("abcdef\n\n  g\x1b", 4), ["abcd", "ef", "", "  g"]);
        assert_eq!(wrap("家a", 0), ["家", "a"]);
    }

    #[test]
    fn padding_counts_columns() {
        for width in 0..12 {
            assert_eq!(pad("滑索架 one", width).width(), width);
        }
        assert_eq!(clip("滑索架", 5), "滑索…");
    }

    #[test]
    fn times_stay_short() {
        let shown = [0.0, 9.96, 59.6, 187.0, 700.0, 7500.0].map(brief_time);
        assert_eq!(shown, ["0.0s", "10s", "1m00s", "3m07s", "11m", "2h05"]);
    }
}
