//! The two rows under the panels, and the reply that rises over them.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Padding, Widget};

use super::{clear, frame};
use crate::ui::editor::Editor;
use crate::ui::keys::Action;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

/// A reply to the operator, shown until the next key.
#[derive(Clone, Debug)]
pub(in crate::ui) struct Notice {
    pub words: String,
    pub style: Style,
}

/// The target line, with `hint` faintly after what is typed.
pub(in crate::ui) fn prompt(
    frame: &mut Frame,
    area: Rect,
    view: &View,
    editor: &Editor,
    hint: &str,
) {
    let prompt = Span::styled(
        view.lang.pick(words::panels::PROMPT),
        theme::ACCENT.patch(theme::STRONG),
    );
    let (typed, cursor) = editor.window(usize::from(area.width).saturating_sub(prompt.width()));
    let x = (prompt.width() + cursor).min(usize::from(area.width.saturating_sub(1)));
    frame.set_cursor_position((area.x + x as u16, area.y));
    let line = Line::from(vec![
        prompt,
        Span::raw(typed),
        Span::styled(hint, theme::FAINT),
    ]);
    frame.render_widget(line, area);
}

/// As many of `groups` as fit, from the first on. The last is always shown.
pub(in crate::ui) fn key_bar(buffer: &mut Buffer, area: Rect, view: &View, groups: &[&[Action]]) {
    let entry = |group: &&[Action]| {
        let names: Vec<_> = group
            .iter()
            .filter_map(|&action| view.keys.name(action))
            .collect();
        let word = view.lang.pick(view.keys.binding(*group.first()?)?.word);
        let spans = [
            Span::raw(format!(" {}", names.join("/"))),
            Span::styled(format!(" {word} "), theme::FAINT),
        ];
        (!names.is_empty()).then(|| Line::from_iter(spans))
    };
    let applies =
        |group: &&&[Action]| view.map.storey.is_some() || !group.contains(&Action::FloorUp);
    let mut entries: Vec<Line> = groups.iter().filter(applies).filter_map(entry).collect();
    while entries.len() > 1 && entries.iter().map(Line::width).sum::<usize>() > area.width.into() {
        entries.remove(entries.len() - 2);
    }
    Line::from_iter(entries.into_iter().flatten()).render(area, buffer);
}

/// Draws `notice` on the key bar's `row` if it fits, and else in a box at the foot of `body`.
pub(in crate::ui) fn notice(buffer: &mut Buffer, row: Rect, body: Rect, notice: &Notice) {
    let width = usize::from(body.width.saturating_sub(4));
    let lines = text::wrap_styled(&notice.words, width, notice.style);
    if lines.len() <= 1 || body.height < 3 {
        clear(buffer, row);
        return Text::from(lines).render(row.inner(Margin::new(1, 0)), buffer);
    }
    let height = (lines.len() + 2).min(body.height.into()) as u16;
    let area = Rect {
        y: body.bottom() - height,
        height,
        ..body
    };
    let block = frame()
        .border_style(notice.style)
        .padding(Padding::horizontal(1));
    clear(buffer, area);
    Text::from(lines).render(block.inner(area), buffer);
    block.render(area, buffer);
}
