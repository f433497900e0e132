//! A page that lies over the panels: the help, the whole log or an error.

use ratatui::style::Style;
use tui_logger::{TuiWidgetEvent, TuiWidgetState};

pub(super) enum Content {
    Help,
    Log(TuiWidgetState),
    Page {
        title: String,
        body: String,
        style: Style,
    },
}

pub(super) struct Sheet {
    pub content: Content,
    /// The first line shown.
    pub top: usize,
    /// How many lines the last frame had room for.
    pub height: usize,
}

impl Sheet {
    pub fn new(content: Content) -> Self {
        Self {
            content,
            top: 0,
            height: 1,
        }
    }

    pub fn scroll(&mut self, lines: isize) {
        self.top = self.top.saturating_add_signed(lines);
        if let Content::Log(state) = &self.content {
            state.transition(if lines < 0 {
                TuiWidgetEvent::PrevPageKey
            } else {
                TuiWidgetEvent::NextPageKey
            });
        }
    }

    pub fn turn_page(&mut self, pages: isize) {
        self.scroll(pages * self.height.saturating_sub(1).max(1) as isize);
    }
}
