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
use crate::words::{Lang, Text as Words};

/// A reply to the operator, shown until the next key.
#[derive(Clone, Debug)]
pub(in crate::ui) struct FooterNotice {
    pub words: String,
    pub style: Style,
}

/// A key as it is shown, and a word for what it does.
pub(in crate::ui) type Hint = (String, Words);

/// The line that is typed on, with `hint` faintly after what is there.
pub(in crate::ui) fn prompt(
    frame: &mut Frame,
    area: Rect,
    prompt: &str,
    editor: &Editor,
    hint: &str,
) {
    let prompt = Span::styled(prompt, theme::ACCENT.patch(theme::STRONG));
    let (typed, cursor) = editor.visible(usize::from(area.width).saturating_sub(prompt.width()));
    let x = (prompt.width() + cursor).min(usize::from(area.width.saturating_sub(1)));
    frame.set_cursor_position((area.x + x as u16, area.y));
    let line = Line::from(vec![
        prompt,
        Span::raw(typed),
        Span::styled(hint, theme::FAINT),
    ]);
    frame.render_widget(line, area);
}

/// A hint for each of `groups` that has a key, and applies to this map.
pub(in crate::ui) fn hints(view: &View, groups: &[&[Action]]) -> Vec<Hint> {
    let hint = |group: &&[Action]| {
        let names = Vec::from_iter(group.iter().filter_map(|&action| view.key(action)));
        let word = view.keys.binding(*group.first()?)?.word;
        (!names.is_empty()).then(|| (names.join("/"), word))
    };
    let applies =
        |group: &&&[Action]| view.map.storey.is_some() || !group.contains(&Action::FloorUp);
    groups.iter().filter(applies).filter_map(hint).collect()
}

/// As many of `hints` as fit, from the first on. The last is always shown.
pub(in crate::ui) fn key_bar(buffer: &mut Buffer, area: Rect, lang: Lang, hints: Vec<Hint>) {
    let entry = |(key, word): Hint| {
        Line::from(vec![
            Span::styled(format!(" {key}"), theme::ACCENT),
            Span::styled(format!(" {} ", lang.pick(word)), theme::FAINT),
        ])
    };
    let mut entries = Vec::from_iter(hints.into_iter().map(entry));
    while entries.len() > 1 && entries.iter().map(Line::width).sum::<usize>() > area.width.into() {
        entries.remove(entries.len() - 2);
    }
    Line::from_iter(entries.into_iter().flatten()).render(area, buffer);
}

/// Draws `notice` on the key bar's `row` if it fits, and else in a box at the foot of `body`.
pub(in crate::ui) fn notice(buffer: &mut Buffer, row: Rect, body: Rect, notice: &FooterNotice) {
    let width = usize::from(body.width.saturating_sub(4));
    let on_row = text::wrap_styled(
        &notice.words,
        row.width.saturating_sub(2).into(),
        notice.style,
    );
    if on_row.len() <= 1 || body.height < 3 {
        clear(buffer, row);
        return Text::from(on_row).render(row.inner(Margin::new(1, 0)), buffer);
    }
    let lines = text::wrap_styled(&notice.words, width, notice.style);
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
