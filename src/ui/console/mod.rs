//! The console proper: keys and typed lines in, commands to the runtime out.

mod chores;
mod library;
mod orders;
mod pointer;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crossterm::event::{Event as Input, KeyEvent};
use ratatui::Frame;
use ratatui::style::Style;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;

use super::chord::chord_of;
use super::editor::Editor;
use super::keys::Action;
use super::panels::footer::{self, Notice};
use super::panels::sheet::{Content, Sheet};
use super::terminal::Screen;
use super::typed::{self, Switch};
use super::view::{self, View};
use super::{log, theme};
use crate::config::{Chord, Config};
use crate::game::sim::{self};
use crate::geo::{Point, Spot};
use crate::nav::TripResult;
use crate::runtime::{Choice, Edit, Event, Handle, PilotCommand, SPEEDS, Snapshot};
use crate::store::demo;
use crate::words::{self, Text};
use chores::Chores;
use library::Library;
use pointer::HeldTool;

/// The first view of a large map reaches this many cells round the character.
const FIRST_VIEW_CELLS: f64 = 50.0;
const MOST_CHOICES: usize = 60;

pub(super) struct Console {
    view: View,
    editor: Editor,
    notice: Option<Notice>,
    handle: Handle,
    events: Receiver<Event>,
    snapshot: Arc<Snapshot>,
    library: Library,
    chores: Chores,
    /// The settings, with the simulator's conditions as they now are.
    config: Config,
    in_hand: Option<HeldTool>,
    /// The point that the runtime was last asked to show a route to.
    hovered: Option<Spot>,
    /// Whether the next route is to be brought into view.
    frame_next_route: bool,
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
            library: Library::new(&config),
            chores: Chores::default(),
            config,
            in_hand: None,
            hovered: None,
            frame_next_route: false,
            quit: false,
        };
        console.enter_map();
        console.first_view();
        console
    }

    /// Says why the console is not on the map or settings that were asked for.
    pub fn show_problem(&mut self, problem: &str) {
        let lang = self.view.lang;
        let quit = self.view.keys.name(Action::Quit).unwrap_or_default();
        tracing::error!("{problem}");
        let body = words::panels::start_problem(lang, problem, &quit);
        self.show_page(words::panels::COULD_NOT_START, body, theme::BAD);
    }

    fn show_page(&mut self, title: Text, body: String, style: Style) {
        let title = self.view.lang.pick(title).to_owned();
        self.view.sheet = Some(Sheet::new(Content::Page { title, body, style }));
    }

    fn say(&mut self, words: impl Into<String>, style: Style) {
        self.notice = Some(Notice {
            words: words.into(),
            style,
        });
    }

    fn enter_map(&mut self) {
        self.view.map.chosen_y = None;
        self.library.map = self.snapshot.map_name.clone();
        self.reload_places();
    }

    fn reload_places(&mut self) {
        match self.library.landmarks(self.view.lang) {
            Ok(landmarks) => self.view.map.landmarks = landmarks,
            Err(error) => self.say(error.to_string(), theme::BAD),
        }
    }

    fn first_view(&mut self) {
        let Some(start) = self.snapshot.position else {
            return;
        };
        let grid = &self.snapshot.map.grid;
        let example = match self.library.sights().first() {
            Some(sight) if start.distance(demo::START) < 5.0 => Some(sight.at),
            _ => sim::start_for(grid, start).filter(|_| !self.snapshot.live),
        };
        let tenth = |metres: f64| (metres * 10.0).round() / 10.0;
        self.view.example = example.map(|at| format!("{}, {}", tenth(at.x), tenth(at.z)));
        let reach = Point::new(FIRST_VIEW_CELLS, FIRST_VIEW_CELLS) * grid.cell_size();
        let round_about = [start - reach, start + reach];
        self.view
            .map
            .viewfinder
            .show_close(start, round_about.into_iter().chain(example));
    }

    fn key(&mut self, key: KeyEvent) {
        self.notice = None;
        self.view.pointer = None;
        let action = self.view.keys.action(key, !self.editor.is_empty());
        let is_vital = matches!(action, Some(Action::Stop | Action::Quit));
        if !is_vital && self.view.scroll_sheet(key) {
            return;
        }
        match action {
            Some(action) => self.act(action),
            None => {
                self.view
                    .sheet
                    .take_if(|_| chord_of(key).and_then(Chord::typed).is_some());
                self.editor.edit(key);
            }
        }
    }

    fn act(&mut self, action: Action) {
        let speed = self.snapshot.speed.min(2.0 * SPEEDS.end());
        match action {
            Action::Submit => self.submit(),
            Action::Complete => self.complete(),
            Action::Earlier => self.editor.earlier(),
            Action::Later => self.editor.later(),
            Action::Pause => self.handle.send(PilotCommand::TogglePause),
            Action::Stop => {
                self.handle.send(PilotCommand::Stop);
                self.chores.waiting.clear();
                self.editor.clear();
                self.view.sheet = None;
                self.put_tool_down();
            }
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
        self.view.sheet = None;
        self.put_tool_down();
        let line = self.editor.take();
        if !line.is_empty() {
            self.take_line(line);
        }
    }

    fn complete(&mut self) {
        self.reload_places();
        let names = self.library.names(&self.view.map.landmarks);
        let completion = typed::complete(&self.editor.text(), &names);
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

    fn hear(&mut self, event: &Event) {
        let lang = self.view.lang;
        log::event(lang, event);
        match event {
            Event::Refused { why } => self.say(words::refusal(lang, *why), theme::WARN),
            Event::Warning { .. } => self.say(words::event_line(lang, event), theme::BAD),
            Event::RoundEnded(_) | Event::RoundOrdered { .. } => {
                self.say(words::event_line(lang, event), theme::STRONG)
            }
            // The panel has no room for a whole path.
            Event::TripEnded(report) if report.outcome.result == TripResult::Failed => {
                if let Some(path) = report
                    .recording
                    .as_ref()
                    .filter(|_| self.snapshot.round.is_none())
                {
                    self.say(words::trip::recorded_in(lang, path), theme::FAINT);
                }
            }
            // Framing each of a round's short legs would never let the eye rest.
            Event::RoundStarted { .. } => self.frame_next_route = false,
            _ => {}
        }
    }

    fn take_snapshot(&mut self, snapshot: Arc<Snapshot>) {
        let last = std::mem::replace(&mut self.snapshot, snapshot);
        if last.map_name != self.snapshot.map_name {
            self.enter_map();
        }
        if let (None, Some(round), Some(at)) =
            (&last.round, &self.snapshot.round, self.snapshot.position)
        {
            self.view
                .map
                .viewfinder
                .show_whole(at, round.stops.iter().map(|stop| stop.at.at));
        }
        if last.position.is_none() || last.map_name != self.snapshot.map_name {
            self.first_view();
        }
        let route = |snapshot: &Snapshot| match &snapshot.preview {
            Some(preview) => Some(preview.route.clone()),
            None => snapshot.trip.as_ref()?.route.clone(),
        };
        if let Some(new) = route(&self.snapshot)
            && route(&last).is_none_or(|old| !Arc::ptr_eq(&old, &new))
            && std::mem::take(&mut self.frame_next_route)
        {
            self.view.show_route(&new);
        }
        if let (Some(offer), Some(at)) = (&self.snapshot.offer, self.snapshot.position)
            && last.offer != self.snapshot.offer
            && self.frame_next_route
        {
            self.view
                .map
                .viewfinder
                .show_whole(at, [offer.nearest, offer.at].into_iter().flatten());
        }
    }

    fn key_bar(&self) -> &'static [&'static [Action]] {
        use Action::*;
        let snapshot = &self.snapshot;
        let busy = snapshot.round.is_some()
            || snapshot
                .trip
                .as_ref()
                .is_some_and(|trip| trip.outcome.is_none());
        match () {
            _ if !self.editor.is_empty() => &[&[Submit], &[Complete], &[Earlier], &[Stop]],
            _ if busy && snapshot.live => &[
                &[Pause],
                &[Stop],
                &[ZoomIn, ZoomOut],
                &[Quit],
                &[FloorUp, FloorDown],
                &[Help],
            ],
            _ if busy => &[
                &[Pause],
                &[Stop],
                &[ZoomIn, ZoomOut],
                &[Slower, Faster],
                &[Quit],
                &[Overview],
                &[FloorUp, FloorDown],
                &[Log],
                &[Help],
            ],
            _ => &[
                &[Submit],
                &[ZoomIn, ZoomOut],
                &[Quit],
                &[Overview],
                &[PlanOnly],
                &[FloorUp, FloorDown],
                &[Complete],
                &[Help],
            ],
        }
    }
}

impl Screen for Console {
    fn input(&mut self, input: Input) {
        match input {
            Input::Key(key) => self.key(key),
            Input::Mouse(event) => self.mouse(event),
            Input::Paste(text) => {
                self.view.sheet = None;
                self.notice = None;
                self.editor.insert(text.trim());
            }
            _ => self.view.pointer = None,
        }
    }

    fn refresh(&mut self) -> bool {
        self.ask_for_hover();
        let mut changed = self.finish_chore();
        loop {
            match self.events.try_recv() {
                Ok(event) => self.hear(&event),
                Err(TryRecvError::Lagged(_)) => {}
                Err(_) => break,
            }
            changed = true;
        }
        let snapshot = self.handle.snapshot();
        changed |= snapshot.version != self.snapshot.version;
        self.take_snapshot(snapshot);
        changed
    }

    fn draw(&mut self, frame: &mut Frame) {
        let [body, line, bar] = view::split(frame.area());
        self.view.draw(frame.buffer_mut(), body, &self.snapshot);
        let hint = match &self.in_hand {
            _ if !self.editor.is_empty() => typed::hint(&self.editor.text()).to_owned(),
            Some(in_hand) => in_hand.instructions(&self.view),
            _ => self.view.lang.pick(words::panels::PROMPT_HINT).to_owned(),
        };
        footer::prompt(frame, line, &self.view, &self.editor, &hint);
        let buffer = frame.buffer_mut();
        footer::key_bar(buffer, bar, &self.view, self.key_bar());
        if let Some(notice) = &self.notice {
            footer::notice(buffer, bar, body, notice);
        }
        self.view.theme.finish(buffer);
    }

    fn is_done(&self) -> bool {
        self.quit || self.snapshot.quitting
    }
}
