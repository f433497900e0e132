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
    /// Whether the terminal has every colour, and not only 256.
    pub true_color: bool,
    pub unicode: bool,
}

impl Theme {
    pub fn chosen(config: &ConsoleConfig) -> Self {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            color: config.color && variable("NO_COLOR").is_none(),
            true_color: cfg!(windows)
                || matches!(
                    variable("COLORTERM").as_deref(),
                    Some("truecolor" | "24bit")
                ),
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
            } else if !self.true_color {
                (cell.fg, cell.bg) = (one_of_256(cell.fg), one_of_256(cell.bg));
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

/// The nearest of xterm's cube of colours and its greys. The first 16 differ by scheme.
fn one_of_256(color: Color) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let Color::Rgb(red, green, blue) = color else {
        return color;
    };
    let parts = [red, green, blue];
    let nearest = |part: u8| (0..6).min_by_key(|&step| LEVELS[step].abs_diff(part));
    let steps = parts.map(|part| nearest(part).unwrap_or_default());
    let mean = parts.into_iter().map(usize::from).sum::<usize>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23);
    let miss = |shown: [u8; 3]| -> u32 {
        let misses = shown.into_iter().zip(parts).map(|(a, b)| a.abs_diff(b));
        misses.map(|miss| u32::from(miss).pow(2)).sum()
    };
    let index = match miss(steps.map(|step| LEVELS[step])) < miss([8 + 10 * grey as u8; 3]) {
        true => 16 + 36 * steps[0] + 6 * steps[1] + steps[2],
        false => 232 + grey,
    };
    Color::Indexed(index as u8)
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
    fn a_colour_becomes_the_nearest_of_256() {
        let colors = [(0, 0, 0), (255, 255, 255), (100, 140, 90), (30, 26, 34)];
        let shown = colors.map(|(red, green, blue)| one_of_256(Color::Rgb(red, green, blue)));
        assert_eq!(shown, [16, 231, 65, 234].map(Color::Indexed));
    }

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
