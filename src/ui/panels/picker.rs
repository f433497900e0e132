//! The open list, under the map that shows its row.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::{divider, heading};
use crate::files::printable;
use crate::ui::picker::{ListRow, Picker};
use crate::ui::{text, theme};
use crate::words::{Lang, lists};

const LONGEST_TITLE: usize = 20;

/// `area` begins with the rule under the map, and is as wide as the frame.
pub(in crate::ui) fn draw(buffer: &mut Buffer, area: Rect, picker: &mut Picker, lang: Lang) {
    let mut rows = area.inner(Margin::new(1, 0));
    (rows.y, rows.height) = (rows.y + 1, rows.height - 1);
    let width = usize::from(rows.width);
    let count = picker.list.count();
    let place = format!("{}/{count}", count.min(picker.list.cursor + 1));
    let place = Line::from(heading(&place, theme::FAINT)).right_aligned();
    let tabs = tabs(picker, lang, width.saturating_sub(place.width()));
    divider(buffer, Rect { height: 1, ..area }, tabs);
    place.render(Rect::new(rows.x, area.y, rows.width, 1), buffer);

    let list = &mut picker.list;
    let (words, style) = match list.in_hand() {
        Some(row) => (row.note.as_str(), theme::WARN),
        None if list.filter.is_empty() => (lang.pick(list.listing.if_empty()), theme::FAINT),
        None => (lang.pick(lists::NO_MATCH), theme::FAINT),
    };
    let mut note = text::wrap_styled(words, width.saturating_sub(2), style);
    note.truncate(usize::from(rows.height / 2).max(1));
    let height = usize::from(rows.height)
        .saturating_sub(note.len())
        .min(count);
    let highest = (list.cursor + 1).saturating_sub(height.max(1));
    list.top = list.top.min(count - height).clamp(highest, list.cursor);

    let column = list.widest_label().min(width / 2);
    let shown = (list.top..list.top + height).filter_map(|it| Some((it, list.shown(it)?)));
    let lines = shown.map(|(index, row)| line(row, index == list.cursor, column, width));
    Text::from_iter(lines).render(rows, buffer);
    let under = Rect {
        y: rows.y + height as u16,
        height: rows.height - height as u16,
        ..rows
    };
    Text::from(note).render(under.inner(Margin::new(1, 0)), buffer);
    picker.rows_area = Rect {
        height: height as u16,
        ..rows
    };
}

fn line(row: &ListRow, is_in_hand: bool, column: usize, width: usize) -> Line<'static> {
    let label = text::pad(&printable(&row.label), column);
    let detail = text::pad(&printable(&row.detail), width.saturating_sub(column + 4));
    if is_in_hand {
        return Line::styled(format!("► {label}  {detail}"), theme::badge(theme::ACCENT));
    }
    Line::from(vec![
        Span::styled(format!("  {label}  "), row.style),
        Span::styled(detail, theme::FAINT),
    ])
}

/// The names of the lists, or as many round the open one as fit in `width`.
fn tabs(picker: &Picker, lang: Lang, width: usize) -> Line<'static> {
    let (mut open, listing) = (picker.tab(), &picker.list.listing);
    let name = |title| heading(title, theme::FAINT);
    let mut names = Vec::from_iter(picker.tabs.iter().map(|it| name(it.title(lang))));
    let mut title = text::clip(&printable(listing.title(lang)), LONGEST_TITLE);
    if picker.tabs[open] != *listing {
        title = format!("{} › {title}", picker.tabs[open].title(lang));
    }
    names[open] = heading(&title, theme::badge(theme::ACCENT));
    while names.len() > 1 && names.iter().map(Span::width).sum::<usize>() > width {
        if 2 * open >= names.len() {
            names.remove(0);
            open -= 1;
        } else {
            names.pop();
        }
    }
    Line::from(names)
}
