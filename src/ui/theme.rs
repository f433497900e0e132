//! Colours and symbols. Panels draw in colour and Unicode, and `Theme::finish`
//! takes out of the frame whatever the terminal lacks.

use std::env;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

use crate::config::{ConsoleConfig, Symbols};

// Text uses the terminal's own palette, so that it suits light and dark schemes alike.
pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub(super) const FAINT: Style = Style::new().fg(Color::Indexed(244));
pub(super) const FRAME: Style = Style::new().fg(Color::Indexed(240));
pub(super) const ACCENT: Style = Style::new().fg(Color::Cyan);
pub(super) const GOOD: Style = Style::new().fg(Color::Green);
pub(super) const WARN: Style = Style::new().fg(Color::Yellow);
pub(super) const BAD: Style = Style::new().fg(Color::LightRed);
pub(super) const RIDE: Style = Style::new().fg(Color::LightMagenta);

/// `style` as a filled label, which stands out with no colour too.
pub(super) const fn badge(style: Style) -> Style {
    style.add_modifier(Modifier::REVERSED.union(Modifier::BOLD))
}

/// Every symbol that the console draws, and what stands for it in ASCII.
const ASCII: [(&str, char); 29] = [
    ("╭╮╰╯├┤┬┴┼✓", '+'),
    ("─–", '-'),
    ("│¦", '|'),
    ("¤", 'P'),
    ("ø", 'p'),
    ("█", '#'),
    ("━═", '='),
    ("▀", '"'),
    ("▄", '_'),
    ("▒", '%'),
    ("░", ':'),
    ("╱", '/'),
    ("•", '*'),
    ("·…", '.'),
    ("∘", 'o'),
    ("◎●", '@'),
    ("◆", '$'),
    ("≈", 'w'),
    ("╥", 'T'),
    ("×╳✗", 'x'),
    ("►›", '>'),
    ("°", ' '),
    ("▓", '\\'),
    ("↑", 'j'),
    ("↓", 'd'),
    ("↔", 'k'),
    ("↕", 'L'),
    ("◦", ';'),
    ("◇", 's'),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Theme {
    pub color: bool,
    pub unicode: bool,
}

impl Theme {
    pub fn chosen(config: &ConsoleConfig) -> Self {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            color: config.color && variable("NO_COLOR").is_none(),
            unicode: match config.symbols {
                Symbols::Unicode => true,
                Symbols::Ascii => false,
                Symbols::Auto => shows_unicode(variable),
            },
        }
    }

    pub fn finish(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if !self.color {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
            if !self.unicode
                && !cell.symbol().is_ascii()
                && let Some(&(_, plain)) = ASCII.iter().find(|row| row.0.contains(cell.symbol()))
            {
                cell.set_char(plain);
            }
        }
    }
}

fn shows_unicode(variable: impl Fn(&str) -> Option<String>) -> bool {
    if cfg!(windows) {
        // The old console window lacks these symbols, or draws them double width.
        return ["WT_SESSION", "TERM_PROGRAM"]
            .into_iter()
            .any(|name| variable(name).is_some());
    }
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(&variable);
    let bare = matches!(
        variable("TERM").as_deref(),
        Some("linux" | "dumb" | "vt100" | "vt220")
    );
    !bare && locale.is_none_or(|locale| locale.to_ascii_lowercase().contains("utf"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_locale_or_terminal_without_utf8_gets_ascii() {
        let with = |pairs: &[(&str, &str)]| {
            shows_unicode(|name| Some(pairs.iter().find(|pair| pair.0 == name)?.1.to_owned()))
        };
        assert!(with(&[]));
        assert!(with(&[("LANG", "zh_CN.UTF-8")]));
        assert!(!with(&[("LANG", "en_US.utf8"), ("LC_ALL", "C")]));
        assert!(!with(&[("LANG", "en_US.utf8"), ("TERM", "linux")]));
    }
}
