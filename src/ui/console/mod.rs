//! The console proper: keys and typed lines in, commands to the runtime out.

mod atlas;
mod chores;
mod day;
mod keyboard;
mod library;
mod lists;
mod orders;
mod picking;
mod pointer;
#[cfg(test)]
mod tests;
mod watching;

use std::collections::BTreeSet;
use std::sync::Arc;

use crossterm::event::Event as Input;
use ratatui::Frame;
use ratatui::style::Style;
use tokio::sync::broadcast::Receiver;
use tokio::sync::watch;

use super::editor::Editor;
use super::keys::Action;
use super::news::News;
use super::panels::footer::{self, FooterNotice};
use super::replay::Viewer;
use super::sheet::{Content, Sheet};
use super::terminal::Screen;
use super::typed::Listing;
use super::view::View;
use super::{layout, theme, typed};
use crate::config::Config;
use crate::geo::Spot;
use crate::runtime::{Chart, Event, Handle, RoundProgress, Snapshot};
use crate::say::Problem;
use crate::store::maps::DEMO;
use crate::store::places::item_of;
use crate::words::{self, Lang, Text};
use chores::Chores;
use library::Library;
use picking::MapBeingRead;
use pointer::HeldTool;

pub(super) struct Console {
    view: View,
    editor: Editor,
    notice: Option<FooterNotice>,
    handle: Handle,
    events: Receiver<Event>,
    snapshot: Arc<Snapshot>,
    /// What a round's legs are forecast on.
    pub charts: Option<watch::Receiver<Arc<Chart>>>,
    /// The round under way, or the last one.
    last_round: Option<RoundProgress>,
    news: News,
    /// It has the screen and the keys while it is open, and any trip goes on behind it.
    replay: Option<Box<Viewer>>,
    map_being_read: Option<MapBeingRead>,
    library: Library,
    chores: Chores,
    /// The settings, with the simulator's conditions as they now are.
    config: Config,
    in_hand: Option<HeldTool>,
    /// The point that the runtime was last asked to show a route to.
    hovered: Option<Spot>,
    /// Whether the next route is to be brought into view.
    frame_next_route: bool,
    bell: bool,
    quit: bool,
}

impl Console {
    pub fn new(view: View, config: Config, handle: Handle, events: Receiver<Event>) -> Self {
        let mut console = Self {
            view,
            editor: Editor::default(),
            notice: None,
            snapshot: handle.snapshot(),
            handle,
            events,
            charts: None,
            last_round: None,
            news: News::default(),
            replay: None,
            map_being_read: None,
            library: Library::new(&config),
            chores: Chores::default(),
            config,
            in_hand: None,
            hovered: None,
            frame_next_route: false,
            bell: false,
            quit: false,
        };
        console.view.items = console.library.items.clone();
        console.enter_map();
        console
    }

    /// Says why the console is not on the map or settings that were asked for.
    pub fn show_problem(&mut self, problem: &Problem) {
        let lang = self.view.lang;
        let quit = self.view.key(Action::Quit).unwrap_or_default();
        let problem = problem.say(lang);
        tracing::error!("{problem}");
        let body = words::panels::start_problem(lang, &problem, &quit);
        self.show_page(words::panels::COULD_NOT_START, body, theme::BAD);
    }

    /// Whoever has maps of their own is more likely after one of them than after the demo.
    pub fn offer_maps(&mut self) {
        let has_own = atlas::maps(&self.config)
            .iter()
            .any(|map| map.path.is_some());
        if has_own && self.snapshot.map_name == DEMO && !self.snapshot.live {
            let opened = self.open_list(Listing::Maps);
            self.complain(opened);
        }
    }

    fn show_page(&mut self, title: Text, body: String, style: Style) {
        let title = self.view.lang.pick(title).to_owned();
        self.view.sheet = Some(Sheet::new(Content::Page { title, body, style }));
    }

    fn say(&mut self, words: impl Into<String>, style: Style) {
        self.notice = Some(FooterNotice {
            words: words.into(),
            style,
        });
    }

    fn complain(&mut self, result: Result<(), Problem>) {
        if let Err(problem) = result {
            self.say(problem.say(self.view.lang), theme::BAD);
        }
    }

    fn reload_places(&mut self) {
        match self.library.landmarks(self.view.lang) {
            Ok(landmarks) => {
                let items = BTreeSet::from_iter(landmarks.iter().map(|it| item_of(&it.name)));
                self.view.can_gather = items.iter().any(|it| self.view.items.find(it).is_some());
                self.view.map.landmarks = landmarks;
            }
            Err(error) => self.complain(Err(error)),
        }
    }
}

impl Screen for Console {
    fn input(&mut self, input: Input) {
        let key = input.as_key_event();
        if key.is_some_and(|key| self.is_stop_hotkey(key)) {
            return self.stop();
        }
        if let Some(viewer) = &mut self.replay {
            let is_quit = |key| self.view.keys.action(key, false) == Some(Action::Quit);
            self.quit |= key.is_some_and(is_quit);
            viewer.input(input);
            self.replay.take_if(|viewer| viewer.is_done());
            return;
        }
        match input {
            Input::Key(key) => self.key(key),
            Input::Mouse(event) => self.mouse(event),
            Input::Paste(text) => self.paste(text.trim()),
            _ => self.view.pointer = None,
        }
    }

    fn refresh(&mut self) -> bool {
        self.ask_for_hover();
        let replayed = self.replay.as_mut().is_some_and(|viewer| viewer.refresh());
        let changed = self.finish_chore() | self.watch() | self.show_row();
        changed | replayed | self.view.forecast.refresh() | self.view.backdrops.refresh()
    }

    fn draw(&mut self, frame: &mut Frame) {
        if let Some(viewer) = &mut self.replay {
            return viewer.draw(frame);
        }
        let ([body, line, bar], lang) = (layout::split(frame.area()), self.view.lang);
        self.view.draw(frame.buffer_mut(), body, &self.snapshot);
        let (prompt, editor, invitation) = match &self.view.picker {
            Some(picker) => (
                words::lists::FILTER,
                &picker.list.filter,
                words::lists::FILTER_HINT,
            ),
            None => (
                words::panels::PROMPT,
                &self.editor,
                words::panels::PROMPT_HINT,
            ),
        };
        let hint = match &self.in_hand {
            _ if !editor.is_empty() => typed::hint(&editor.text(), lang),
            Some(in_hand) => in_hand.instructions(&self.view),
            None => lang.pick(invitation).to_owned(),
        };
        footer::prompt(frame, line, lang.pick(prompt), editor, &hint);
        let buffer = frame.buffer_mut();
        footer::key_bar(buffer, bar, lang, self.hints());
        if let Some(notice) = &self.notice {
            footer::notice(buffer, bar, layout::columns(body)[0], notice);
        }
        self.view.theme.finish(buffer);
    }

    fn lang(&self) -> Lang {
        self.view.lang
    }

    fn is_done(&self) -> bool {
        self.quit || self.snapshot.quitting
    }

    fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.bell)
    }
}
