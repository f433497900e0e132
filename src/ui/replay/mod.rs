//! The replay viewer: the console's panels over a recording, with play, step and seek.

pub(super) mod timeline;

use std::sync::Arc;
use std::time::Instant;

use crossterm::event::{Event as Input, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use tokio::sync::watch;

use super::keys::Action;
use super::news::{self, Entry, Weight};
use super::panels::footer::{self, FooterNotice};
use super::terminal::Screen;
use super::view::View;
use super::{layout, panels, theme};
use crate::plan::Link;
use crate::runtime::{SPEEDS, Snapshot};
use crate::say::{Problem, ensure};
use crate::store::record::{Recording, ReplayedTick};
use crate::words;
use timeline::Timeline;

const SEEK_S: f64 = 5.0;

pub(super) struct Viewer {
    view: View,
    frames: Vec<ReplayedTick>,
    /// The time of each frame, from the first.
    times_s: Vec<f64>,
    /// How many frames are in `snapshot` and the log.
    shown: usize,
    snapshot: Snapshot,
    /// The lines that were banned before the trip.
    first_bans: Arc<[Link]>,
    clock_s: f64,
    /// When the clock was last moved on, while playing.
    playing: Option<Instant>,
    /// What the operator should know about the recording itself.
    caveat: Option<String>,
    notice: Option<FooterNotice>,
    timeline: Timeline,
    /// Where the timeline was last drawn.
    track: Rect,
    quit: bool,
    /// `None` inside the console, which heeds the signals and which Esc goes back to.
    signalled: Option<watch::Receiver<bool>>,
}

impl Viewer {
    pub fn new(
        mut view: View,
        recording: &Recording,
        signalled: Option<watch::Receiver<bool>>,
    ) -> Result<Self, Problem> {
        let frames: Vec<ReplayedTick> = recording.replay().collect();
        ensure!(!frames.is_empty(), words::replay::EMPTY);
        let start_s = recording.ticks[0].seen.t;
        let times_s: Vec<f64> = recording
            .ticks
            .iter()
            .map(|tick| tick.seen.t - start_s)
            .collect();
        let lang = view.lang;
        let differing = frames
            .iter()
            .zip(&recording.ticks)
            .position(|(frame, tick)| frame.controls != tick.controls);
        let caveat = match differing.map(|index| times_s[index]) {
            Some(at_s) => Some(words::replay::differs(lang, at_s)),
            None => recording
                .cut_off
                .then(|| lang.pick(words::replay::CUT_OFF).to_owned()),
        };
        if let Some(route) = frames.iter().find_map(|frame| frame.status.route.as_ref()) {
            view.show_route(route);
        }
        let mut viewer = Self {
            view,
            snapshot: Snapshot::new(recording.map.clone()),
            first_bans: recording.trip.banned_links.as_slice().into(),
            timeline: Timeline::new(&frames, &times_s),
            frames,
            times_s,
            shown: 0,
            clock_s: 0.0,
            playing: Some(Instant::now()),
            caveat,
            notice: None,
            track: Rect::default(),
            quit: false,
            signalled,
        };
        viewer.snapshot.map_name.clone_from(&recording.map_name);
        viewer.show(0);
        Ok(viewer)
    }

    fn length_s(&self) -> f64 {
        self.times_s[self.times_s.len() - 1]
    }

    fn seek(&mut self, time_s: f64) {
        self.clock_s = time_s.min(self.length_s()).max(0.0);
        let reached = self.times_s.partition_point(|&at_s| at_s <= self.clock_s);
        self.show(reached.saturating_sub(1));
    }

    fn seek_problem(&mut self) {
        let Some(at_s) = self.timeline.next_problem(self.clock_s) else {
            let words = self.view.lang.pick(words::replay::NO_PROBLEM).to_owned();
            self.notice = Some(FooterNotice {
                words,
                style: theme::GOOD,
            });
            return;
        };
        self.playing = None;
        self.seek(at_s);
    }

    fn step(&mut self, ticks: isize) {
        self.playing = None;
        self.show(
            (self.shown - 1)
                .saturating_add_signed(ticks)
                .min(self.frames.len() - 1),
        );
        self.clock_s = self.times_s[self.shown - 1];
    }

    /// Brings the snapshot and the log to frame `index`, from the start if that is behind.
    fn show(&mut self, index: usize) {
        if index + 1 < self.shown {
            self.snapshot.trail = Default::default();
            self.snapshot.calibrations.clear();
            (self.snapshot.position, self.snapshot.heading) = (None, None);
            self.snapshot.y = None;
            self.shown = 0;
            self.view.own_log = Some(Vec::new());
        }
        if self.shown == 0 {
            self.snapshot.banned_links = self.first_bans.clone();
        }
        for (frame, at_s) in self
            .frames
            .iter()
            .zip(&self.times_s)
            .take(index + 1)
            .skip(self.shown)
        {
            self.snapshot.follow(frame.status.clone(), &frame.events);
            let lang = self.view.lang;
            let entry = |event| {
                let weight = news::weight(event);
                (weight != Weight::Passing).then(|| Entry {
                    words: words::replay::moment(lang, *at_s) + &words::nav_line(lang, event),
                    is_trouble: weight == Weight::Trouble,
                })
            };
            let log = self.view.own_log.get_or_insert_default();
            log.extend(frame.events.iter().filter_map(entry));
        }
        self.shown = index + 1;
        let map = &self.frames[index].map;
        self.snapshot.learned_grid = map.grid.clone();
        self.snapshot.base_grid = map.grid.clone();
        self.snapshot.map = map.clone();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Pause if self.playing.take().is_some() => {}
            Action::Pause => {
                if self.shown == self.frames.len() {
                    self.seek(0.0);
                }
                self.playing = Some(Instant::now());
            }
            Action::Stop if self.view.sheet.take().is_some() => {}
            Action::Stop => (self.playing, self.quit) = (None, self.signalled.is_none()),
            Action::NextProblem => self.seek_problem(),
            Action::StepBack => self.step(-1),
            Action::StepOn => self.step(1),
            Action::SeekBack => self.seek(self.clock_s - SEEK_S),
            Action::SeekOn => self.seek(self.clock_s + SEEK_S),
            Action::SeekStart => self.seek(0.0),
            Action::SeekEnd => self.seek(self.length_s()),
            Action::Faster => self.snapshot.speed = (self.snapshot.speed * 2.0).min(*SPEEDS.end()),
            Action::Slower => {
                self.snapshot.speed = (self.snapshot.speed / 2.0).max(*SPEEDS.start())
            }
            Action::Quit => self.quit = true,
            other => self.view.act(other, &self.snapshot),
        }
    }

    fn mouse(&mut self, event: MouseEvent) {
        let pressed = matches!(
            event.kind,
            MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left)
        );
        if pressed && self.track.contains(Position::new(event.column, event.row)) {
            let share =
                f64::from(event.column - self.track.x) / f64::from(self.track.width.max(2) - 1);
            self.seek(share * self.length_s());
        } else {
            self.view.mouse(event);
        }
    }

    fn draw_timeline(&mut self, frame: &mut ratatui::Frame, row: Rect) {
        let lang = self.view.lang;
        let state = match self.playing {
            Some(_) => panels::heading(lang.pick(words::replay::PLAYING), theme::GOOD),
            None => panels::heading(lang.pick(words::replay::HELD), theme::WARN),
        };
        let (at_s, length_s, tick) = (self.times_s[self.shown - 1], self.length_s(), self.shown);
        let clock = Span::raw(words::replay::clock(lang, at_s, length_s, tick));
        let caveat = Span::styled(self.caveat.clone().unwrap_or_default(), theme::WARN);
        let width = usize::from(row.width)
            .saturating_sub(state.width() + clock.width() + caveat.width() + 1);
        self.track = Rect {
            x: row.x + state.width() as u16,
            width: width as u16,
            ..row
        };
        let mut line = Line::from(state);
        line.extend(self.timeline.spans(at_s, width));
        line.extend([clock, caveat]);
        frame.render_widget(line, row);
    }
}

impl Screen for Viewer {
    fn input(&mut self, input: Input) {
        self.notice.take_if(|_| input.is_key());
        match input {
            Input::Key(key) if self.view.scroll_sheet(key) => {}
            Input::Key(key) => match self.view.keys.action(key, false) {
                Some(action) => self.act(action),
                None => self.quit |= key.code.is_char('q'),
            },
            Input::Mouse(event) => self.mouse(event),
            _ => {}
        }
    }

    fn refresh(&mut self) -> bool {
        let has_picture = self.view.backdrops.refresh();
        let Some(last) = self.playing else {
            return has_picture;
        };
        let now = Instant::now();
        self.seek(self.clock_s + (now - last).as_secs_f64() * self.snapshot.speed);
        self.playing = (self.shown < self.frames.len()).then_some(now);
        true
    }

    fn draw(&mut self, frame: &mut ratatui::Frame) {
        use Action::*;
        let [body, line, bar] = layout::split(frame.area());
        self.view.draw(frame.buffer_mut(), body, &self.snapshot);
        self.draw_timeline(frame, line);
        let keys: &[&[Action]] = &[
            &[Pause],
            &[NextProblem],
            &[StepBack, StepOn],
            &[SeekBack, SeekOn],
            &[Slower, Faster],
            &[ZoomIn, ZoomOut],
            &[FloorUp, FloorDown],
            &[Help],
        ];
        let mut hints = footer::hints(&self.view, keys);
        let (action, word) = match self.signalled {
            Some(_) => (Quit, words::key_bar::QUIT),
            None => (Stop, words::key_bar::CLOSE),
        };
        hints.splice(..0, self.view.key(action).map(|key| (key, word)));
        footer::key_bar(frame.buffer_mut(), bar, self.view.lang, hints);
        if let Some(notice) = &self.notice {
            footer::notice(frame.buffer_mut(), bar, body, notice);
        }
        self.view.theme.finish(frame.buffer_mut());
    }

    fn lang(&self) -> words::Lang {
        self.view.lang
    }

    fn is_done(&self) -> bool {
        self.quit || self.signalled.as_ref().is_some_and(|it| *it.borrow())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point3;
    use crate::nav::NavEvent;
    use crate::ui::keys::Scope;

    #[test]
    fn lines_are_marked_as_banned_from_the_tick_on_which_they_were() {
        let [before, during] =
            [1.0, 2.0].map(|x| Link::new(Point3::default(), Point3::new(x, 0.0, 0.0)));
        let mut recording = Recording::load("tests/formats/recording-1.jsonl".as_ref()).unwrap();
        recording.trip.banned_links = vec![before];
        let view = View::new(&Default::default(), Scope::Replay).unwrap();
        let mut viewer = Viewer::new(view, &recording, None).unwrap();
        viewer.frames[3]
            .events
            .push(NavEvent::LinkBanned { link: during });
        viewer.show(3);
        assert_eq!(*viewer.snapshot.banned_links, [before, during]);
        viewer.show(2);
        assert_eq!(*viewer.snapshot.banned_links, [before]);
    }
}
