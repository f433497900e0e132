//! The help, written from the tables of keys, commands and map symbols.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::ui::keys::Scope;
use crate::ui::replay::timeline;
use crate::ui::view::View;
use crate::ui::{map, text, theme, typed};
use crate::words::{self, Lang, Text};

const LEGEND_COLUMNS: usize = 17;
const KEY_COLUMNS: usize = 24;
const COMMAND_COLUMNS: usize = 34;

const TARGETS: [(Text, Text); 2] = [
    (words::help::POINT, words::help::POINT_FORMS),
    (words::help::NAME, words::help::PLACE_NAME),
];

const MOUSE: [(Text, Text); 4] = [
    (words::help::CLICK, words::help::CLICK_DOES),
    (words::help::HOVER, words::help::HOVER_DOES),
    (words::help::DRAG, words::help::DRAG_DOES),
    (words::help::WHEEL, words::help::WHEEL_DOES),
];

pub(in crate::ui) fn lines(view: &View, width: usize) -> Vec<Line<'static>> {
    let mut page = HelpText {
        lang: view.lang,
        width,
        lines: Vec::new(),
    };
    let console = view.scope == Scope::Console;
    if console {
        page.section(words::help::TARGETS);
        for (example, meaning) in TARGETS {
            page.row(view.lang.pick(example), KEY_COLUMNS, meaning);
        }
    }
    page.section(words::help::KEYS);
    for binding in view.keys.bindings() {
        let shown = binding
            .chords
            .iter()
            .map(ToString::to_string)
            .filter(|name| name.is_ascii())
            .map(|name| words::keys::called(view.lang, &name));
        page.row(
            &shown.collect::<Vec<_>>().join("  "),
            KEY_COLUMNS,
            binding.help,
        );
    }
    if console {
        page.row(&view.hotkeys.stop, KEY_COLUMNS, words::keys::STOP_HOTKEY);
    } else {
        page.section(words::help::ON_THE_TIMELINE);
        for mark in timeline::TimelineMark::ALL {
            let (symbol, _, meaning) = mark.looks();
            page.row(symbol, KEY_COLUMNS, meaning);
        }
    }
    page.section(words::help::MOUSE);
    for (gesture, meaning) in &MOUSE[if console { 0 } else { 2 }..] {
        page.row(view.lang.pick(*gesture), KEY_COLUMNS, *meaning);
    }
    for (topic, commands) in typed::TOPICS.iter().filter(|_| console) {
        page.section(*topic);
        for command in *commands {
            let wording = command.wording;
            page.row(&wording.usage(view.lang), COMMAND_COLUMNS, wording.help);
        }
    }
    page.section(words::help::ON_THE_MAP);
    page.lines.extend(legend(view, width));
    page.lines
}

pub(in crate::ui) fn legend(view: &View, width: usize) -> Vec<Line<'static>> {
    let entry = |&(symbol, style, meaning): &(char, Style, Text)| {
        let meaning = text::pad(view.lang.pick(meaning), LEGEND_COLUMNS - 3);
        [
            Span::raw(" "),
            Span::styled(symbol.to_string(), style),
            Span::raw(format!(" {meaning}")),
        ]
    };
    let entries = map::legend(view.theme, view.map.storey.is_some());
    let rows = entries.chunks((width / LEGEND_COLUMNS).clamp(1, 4));
    rows.map(|row| row.iter().flat_map(entry).collect())
        .collect()
}

struct HelpText {
    lang: Lang,
    width: usize,
    lines: Vec<Line<'static>>,
}

impl HelpText {
    fn section(&mut self, title: Text) {
        if !self.lines.is_empty() {
            self.lines.push(Line::default());
        }
        self.lines
            .push(Line::styled(self.lang.pick(title), theme::STRONG));
    }

    /// `term` in a column of its own, or on a line of its own if it is too long for that.
    fn row(&mut self, term: &str, column: usize, meaning: Text) {
        let column = column.min(self.width / 2);
        let mut term = format!(" {term} ");
        if Span::raw(&term).width() > column + 1 {
            self.lines
                .push(Line::styled(std::mem::take(&mut term), theme::ACCENT));
        }
        for words in text::wrap(
            self.lang.pick(meaning),
            self.width.saturating_sub(column + 1),
        ) {
            let term = Span::styled(
                text::pad(&std::mem::take(&mut term), column + 1),
                theme::ACCENT,
            );
            self.lines.push(Line::from(vec![term, Span::raw(words)]));
        }
    }
}
