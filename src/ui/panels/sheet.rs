//! Draws the page that lies over the panels.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};

use ratatui::text::{Line, Text};
use ratatui::widgets::{Padding, Widget};

use super::{clear, frame, heading, help};
use crate::ui::keys::Action;
use crate::ui::sheet::{Content, Sheet};
use crate::ui::view::View;
use crate::ui::{log, text, theme};
use crate::words;

const WIDEST: u16 = 100;

impl Sheet {
    pub fn draw(&mut self, buffer: &mut Buffer, body: Rect, view: &View) {
        let lang = view.lang;
        let mut area = body.centered_horizontally(Constraint::Max(WIDEST));
        let width = usize::from(area.width.saturating_sub(4));
        let (title, style, lines) = match &self.content {
            Content::Help => (
                lang.pick(words::panels::HELP),
                theme::ACCENT,
                help::lines(view, width),
            ),
            Content::Log(_) => (
                lang.pick(words::panels::LOG),
                theme::ACCENT,
                (view.own_log.as_ref()).map_or(Vec::new(), |own| log::lines(own, width)),
            ),
            Content::Page { title, body, style } => (
                title.as_str(),
                *style,
                text::wrap_styled(body, width, theme::PLAIN),
            ),
        };
        let is_log = matches!(self.content, Content::Log(_)) && view.own_log.is_none();
        if !is_log {
            area = area.centered_vertically(Constraint::Max(
                (lines.len() + 2).min(u16::MAX.into()) as u16,
            ));
        }
        self.height = area.height.saturating_sub(2).into();
        let hidden = lines.len().saturating_sub(self.height);
        self.top = self.top.min(hidden);
        let mut hints = Vec::new();
        if hidden > 0 || is_log {
            hints.push(lang.pick(words::panels::SCROLL_KEYS).to_owned());
        }
        let closer = view.key(Action::Stop);
        hints.extend(closer.map(|key| words::panels::closes(lang, &key)));
        let mut block = frame()
            .border_style(style)
            .padding(Padding::horizontal(1))
            .title(heading(title, theme::badge(style)))
            .title_bottom(heading(&hints.join(" · "), theme::PLAIN));
        if self.top < hidden {
            let more = words::panels::more_lines(lang, hidden - self.top);
            block = block.title_bottom(Line::from(heading(&more, style)).right_aligned());
        }
        clear(buffer, area);
        match &self.content {
            Content::Log(state) if is_log => {
                log::widget().state(state).render(block.inner(area), buffer)
            }
            _ => {
                Text::from_iter(lines.into_iter().skip(self.top)).render(block.inner(area), buffer)
            }
        }
        block.render(area, buffer);
    }
}
