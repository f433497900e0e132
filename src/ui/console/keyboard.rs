//! What each key does, and which are worth showing now.

use std::collections::BTreeMap;

use crossterm::event::KeyEvent;

use super::{Console, atlas};
use crate::config::Chord;
use crate::nav::Item;
use crate::runtime::{Choice, Edit, PilotCommand, SPEEDS};
use crate::store::places::item_of;
use crate::ui::chord::chord_of;
use crate::ui::keys::Action;
use crate::ui::panels::footer::{self, Hint};
use crate::ui::typed::Listing;
use crate::ui::typed::{self, Names, Switch};
use crate::ui::{theme, view};
use crate::words::{Lang, key_bar, map_name};

const MOST_CHOICES: usize = 60;

impl Console {
    /// The game's stop hotkey works here too, unless it types or has another use in the console.
    pub(super) fn is_stop_hotkey(&self, key: KeyEvent) -> bool {
        let hotkey = self.view.hotkeys.stop.parse::<Chord>().ok();
        let is_it = |chord: Chord| chord.typed().is_none() && chord_of(key) == Some(chord);
        hotkey.is_some_and(is_it) && self.view.keys.action(key, false).is_none()
    }

    pub(super) fn key(&mut self, key: KeyEvent) {
        self.notice = None;
        self.view.pointer = None;
        let mut action = self.view.keys.action(key, !self.editor.is_empty());
        let is_vital = matches!(action, Some(Action::Stop | Action::Quit));
        if !is_vital && self.view.scroll_sheet(key) {
            return;
        }
        let types = action.is_none() && chord_of(key).and_then(Chord::typed).is_some();
        let had_sheet = (self.view.sheet).take_if(|_| types || action == Some(Action::Submit));
        if self.view.picker.is_none() {
            if action.is_none() {
                self.editor.edit(key);
            }
        } else if had_sheet.is_some() && !types {
            return;
        } else {
            match self.key_in_list(key) {
                Ok(left) => action = left,
                Err(problem) => return self.complain(Err(problem)),
            }
        }
        if let Some(action) = action {
            self.act(action);
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        (self.view.sheet, self.notice) = (None, None);
        match &mut self.view.picker {
            Some(picker) => picker.list.retype(|filter| filter.insert(text)),
            None => self.editor.insert(text),
        }
    }

    pub(super) fn stop(&mut self) {
        self.handle.send(PilotCommand::Stop);
        self.chores.waiting.clear();
    }

    /// Closes what was opened last, and stops only if nothing is open.
    fn back_out(&mut self) {
        if self.view.sheet.take().is_some() || self.close_list() {
            return;
        }
        match () {
            _ if !self.editor.is_empty() => self.editor.clear(),
            _ if self.in_hand.is_some() => self.put_tool_down(),
            _ if self.view.summary.is_some() => self.close_summary(),
            _ => self.stop(),
        }
    }

    fn toggle_lists(&mut self) {
        if self.view.picker.take().is_none() {
            let first = if self.has_skipped() {
                Listing::Skipped
            } else {
                Listing::Places
            };
            let opened = self.open_list(first);
            self.complain(opened);
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        let speed = self.snapshot.speed.min(2.0 * SPEEDS.end());
        match action {
            Action::Submit => self.submit(),
            Action::Complete => self.complete(),
            Action::Earlier => self.editor.earlier(),
            Action::Later => self.editor.later(),
            Action::Pause => self.handle.send(PilotCommand::TogglePause),
            Action::Stop => self.back_out(),
            Action::Lists => self.toggle_lists(),
            Action::Retry => self.handle.send(PilotCommand::RetrySkipped),
            Action::PlanOnly => self.switch(Switch::PlanOnly, None),
            Action::Faster => self
                .handle
                .send(PilotCommand::Speed((speed * 2.0).min(*SPEEDS.end()))),
            Action::Slower => self
                .handle
                .send(PilotCommand::Speed((speed / 2.0).max(*SPEEDS.start()))),
            Action::GoNearest => self.handle.send(PilotCommand::Accept(Choice::Nearest)),
            Action::CrossUnknown => self.handle.send(PilotCommand::Accept(Choice::AllowUnknown)),
            Action::Undo => self.handle.send(PilotCommand::Edit(Edit::Undo)),
            Action::Quit => self.quit = true,
            other => self.view.act(other, &self.snapshot),
        }
    }

    fn submit(&mut self) {
        self.put_tool_down();
        let line = self.editor.take();
        if !line.is_empty() {
            self.take_line(line);
        }
    }

    /// An item stands for its numbered places, until the dash before a number is typed.
    fn place_names(&self) -> Vec<String> {
        let mut items = BTreeMap::<_, Vec<&str>>::new();
        for place in &self.view.map.landmarks {
            items
                .entry(item_of(&place.name))
                .or_default()
                .push(&place.name);
        }
        let (typed, mut names) = (self.editor.text(), Vec::new());
        for (item, places) in items {
            names.extend(self.view.items.find(item).map(Item::in_english));
            match places.len() == 1 || typed.contains(&format!("{item}-")) {
                true => names.extend(places),
                false => names.push(item),
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }

    fn complete(&mut self) {
        self.reload_places();
        let teleports = &self.snapshot.teleports;
        let lang = self.view.lang;
        let titled = self
            .library
            .store
            .round_titles()
            .into_iter()
            .flat_map(|(name, title)| [title.or(lang, &name).to_owned(), name]);
        let maps = atlas::maps(&self.config).into_iter();
        let is_begun = !self.editor.text().ends_with(' ');
        let items = self
            .view
            .items
            .0
            .iter()
            .flat_map(|it| [&*it.name, it.in_english()]);
        let items = items.filter(|name| is_begun || name.is_ascii() == (lang == Lang::En));
        let names = Names {
            places: self.place_names(),
            items: items.map(str::to_owned).collect(),
            rounds: titled.collect(),
            teleports: teleports.iter().map(|it| it.place.name.clone()).collect(),
            maps: (maps.flat_map(|it| [map_name(lang, &it.id).to_owned(), it.id])).collect(),
        };
        let completion = typed::complete(&self.editor.text(), &names, lang);
        self.editor.set(&completion.line);
        let mut shown: Vec<_> = completion
            .choices
            .iter()
            .take(MOST_CHOICES)
            .map(|choice| choice.trim_end())
            .collect();
        if completion.choices.len() > MOST_CHOICES {
            shown.push("…");
        }
        if !shown.is_empty() {
            self.say(shown.join(", "), theme::ACCENT);
        }
    }

    pub(super) fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let (view, snapshot) = (&self.view, &self.snapshot);
        if let Some(picker) = view.picker.as_ref().filter(|_| view.sheet.is_none()) {
            return self.list_hints(picker);
        }
        let is_busy = view::is_under_way(snapshot);
        let mut groups: Vec<&[Action]> = match () {
            _ if !self.editor.is_empty() => vec![&[Submit], &[Complete], &[Earlier]],
            _ if is_busy => vec![&[Pause], &[Lists], &[ZoomIn, ZoomOut]],
            _ if self.has_skipped() => vec![&[Retry], &[Lists], &[ZoomIn, ZoomOut]],
            _ => vec![&[Submit], &[Lists], &[ZoomIn, ZoomOut]],
        };
        if self.editor.is_empty() {
            groups.extend((is_busy && !snapshot.live).then_some(&[Slower, Faster][..]));
            groups.push(&[Quit]);
            groups.extend(
                view.backdrops
                    .of(&snapshot.map_name)
                    .map(|_| &[Picture][..]),
            );
            groups.extend([&[Overview][..], &[FloorUp, FloorDown]]);
            groups.extend([if is_busy { &[Log] } else { &[PlanOnly][..] }, &[Help]]);
        }
        let is_open = self.in_hand.is_some() || view.summary.is_some();
        let backing_out = match () {
            _ if view.sheet.is_some() => Some(key_bar::CLOSE),
            _ if !self.editor.is_empty() => Some(key_bar::CLEAR),
            _ if is_open => Some(key_bar::CLOSE),
            _ => is_busy.then_some(key_bar::STOP),
        };
        let mut hints = footer::hints(view, &groups);
        let second = hints.len().min(1);
        hints.splice(second..second, view.key(Stop).zip(backing_out));
        hints
    }
}
