//! The parts of the screen, one file a panel. Each draws from a snapshot and changes nothing.

mod calibrations;
pub(super) mod footer;
mod haul;
pub(super) mod help;
pub(super) mod map;
pub(super) mod picker;
pub(super) mod sheet;
pub(super) mod side;
pub(super) mod states;
mod stops;
pub(super) mod trip;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::{text, theme};

pub(super) fn frame() -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::FRAME)
        .title_style(Style::reset())
}

/// `text` with a space on each side, to sit in a border.
pub(super) fn heading(text: &str, style: Style) -> Span<'static> {
    Span::styled(format!(" {text} "), Style::reset().patch(style))
}

/// A rule across a frame, on the row `area`, with `title` in it.
pub(super) fn divider<'a>(buffer: &mut Buffer, area: Rect, title: impl Into<Line<'a>>) {
    let rule = format!(
        "├{}┤",
        "─".repeat(usize::from(area.width).saturating_sub(2))
    );
    Span::styled(rule, theme::FRAME).render(area, buffer);
    title.into().render(area.inner(Margin::new(1, 0)), buffer);
}

/// Blanks `area`, and any wide character that reaches into it from the left.
pub(super) fn clear(buffer: &mut Buffer, area: Rect) {
    Clear.render(area, buffer);
    for y in area.top()..area.bottom() {
        if let Some(cell) = area.x.checked_sub(1).and_then(|x| buffer.cell_mut((x, y)))
            && cell.symbol().width() > 1
        {
            cell.set_char(' ');
        }
    }
}

/// `names` faintly, several to a row of `width` columns.
pub(super) fn idle_names<'a>(
    names: impl Iterator<Item = &'a str>,
    width: usize,
) -> Vec<Line<'static>> {
    let rows = text::pack(names.map(str::to_owned), width.saturating_sub(2));
    let faint = |row| Line::styled(format!("  {row}"), theme::FAINT);
    rows.into_iter().map(faint).collect()
}

/// A bar `width` columns long, filled to `share`.
pub(super) fn bar(share: f64, width: usize, style: Style) -> [Span<'static>; 2] {
    let filled = ((share * width as f64).round() as usize).min(width);
    [
        Span::styled("━".repeat(filled), style),
        Span::styled("─".repeat(width - filled), theme::FRAME),
    ]
}
