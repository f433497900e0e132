//! The console against a runtime that the test plays itself.

mod day;
mod floors;
mod lists;
mod picture;
mod rounds;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::geo::{Bearing, Point, Point3};
use crate::nav::{CalibrationEnd, Key, Reason, State, Status, SyncReason};
use crate::plan::{Leg, NoRouteReason, Route};
use crate::runtime::{
    Area, Calibration, Edit, FarSide, Obstruction, Offer, PilotCommand, ZipVerdict,
};
use crate::store::demo;
use crate::ui::keys::Scope;
use crate::ui::theme::Theme;

struct Rig {
    console: Console,
    ends: FarSide,
    _data: tempfile::TempDir,
}

impl Rig {
    fn new(settings: &[&str]) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut config = Config::default();
        config.data.dir = data.path().display().to_string();
        for setting in ["console.language=en"].iter().chain(settings) {
            config.set(setting).unwrap();
        }
        let mut first = Snapshot::new(demo::map());
        first.map_name = "demo".into();
        (first.position, first.heading) = (Some(demo::START), Some(Bearing::new(90.0)));
        let (handle, ends) = Handle::pair(first);
        let mut view = View::new(&config, Scope::Console).unwrap();
        view.theme = Theme {
            color: false,
            true_color: true,
            unicode: true,
        };
        let events = handle.events();
        Self {
            console: Console::new(view, config, handle, events),
            ends,
            _data: data,
        }
    }

    fn publish(&mut self, change: impl FnOnce(&mut Snapshot)) {
        let mut snapshot = Snapshot::clone(&self.console.snapshot);
        change(&mut snapshot);
        snapshot.version += 1;
        self.ends.snapshots.send_replace(snapshot.into());
        assert!(self.console.refresh());
    }

    fn press(&mut self, code: KeyCode) {
        self.console.input(Input::Key(code.into()));
    }

    fn ctrl(&mut self, code: KeyCode) {
        self.console
            .input(Input::Key(KeyEvent::new(code, KeyModifiers::CONTROL)));
    }

    /// Fails unless the screen, at 80 by 24, has each of `words`.
    #[track_caller]
    fn shows(&mut self, words: &[&str]) {
        self.console.refresh();
        let screen = self.screen(80, 24);
        for words in words {
            assert!(screen.contains(words), "{words}:\n{screen}");
        }
    }

    /// Types `text`, and waits for what it has to write.
    fn type_in(&mut self, text: &str) {
        self.type_ahead(text);
        while self.console.chores.is_busy() {
            self.console.finish_chore();
            std::thread::yield_now();
        }
    }

    /// A line break is Enter.
    fn type_ahead(&mut self, text: &str) {
        for symbol in text.chars() {
            self.press(if symbol == '\n' {
                KeyCode::Enter
            } else {
                KeyCode::Char(symbol)
            });
        }
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.console.input(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    fn drag(&mut self, from: (u16, u16), to: (u16, u16)) {
        self.mouse(MouseEventKind::Down(MouseButton::Left), from.0, from.1);
        self.mouse(MouseEventKind::Drag(MouseButton::Left), to.0, to.1);
        self.mouse(MouseEventKind::Up(MouseButton::Left), to.0, to.1);
    }

    fn sent(&mut self) -> Vec<PilotCommand> {
        std::iter::from_fn(|| self.ends.commands.try_recv().ok()).collect()
    }

    fn cells(&mut self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let frame = terminal.draw(|frame| self.console.draw(frame)).unwrap();
        frame.buffer.clone()
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let cells = self.cells(width, height);
        let mut text = String::new();
        for y in 0..height {
            let mut line = String::new();
            while line.width() < width.into() {
                line += cells[(line.width() as u16, y)].symbol();
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }

    fn set_out(&mut self) {
        self.type_in("farm\n");
        self.publish(mid_trip);
    }
}

/// Written out, so that the pictures do not change with the planner or the navigator.
fn mid_trip(snapshot: &mut Snapshot) {
    let corners = [
        (-136.0, 0.0),
        (-90.0, 0.0),
        (-60.0, 20.0),
        (40.0, 60.0),
        (72.0, 84.0),
    ];
    let racks = vec![
        Point3::new(-60.0, 0.0, 20.0),
        Point3::new(-10.0, 0.0, 55.0),
        Point3::new(40.0, 0.0, 60.0),
    ];
    let route = Route {
        cost: 150.0,
        optimal: true,
        length_m: 233.0,
        eta_s: 28.0,
        ..Route::sketch(
            &corners.map(|(x, z)| Point::new(x, z)),
            &[(2, Leg::Ride { racks })],
        )
    };
    let mut trip = Status {
        state: State::Walk,
        goal: Point::new(72.0, 84.0).into(),
        position: Some(Point::new(-100.0, 0.0)),
        route: Some(route.into()),
        next_waypoint: 1,
        remaining_m: 197.0,
        remaining_s: 23.0,
        held: [Key::Forward].into_iter().collect(),
        sprinting: true,
        ..Status::default()
    };
    let summary = &mut trip.summary;
    (summary.time_s, summary.distance_m) = (6.0, 36.0);
    (summary.walking_s, summary.turning_s, summary.calibrating_s) = (4.2, 0.7, 1.1);
    for (state, seconds) in [
        (State::Walk, 4.2),
        (State::Turn, 0.7),
        (State::Calibrate, 1.1),
    ] {
        summary.state_time_s[state as usize] = seconds;
    }
    snapshot.trail = Arc::new([demo::START].into());
    snapshot.follow(trip, &[]);
    snapshot.zip_verdict = Some(ZipVerdict::Saves { seconds: 38.0 });
    let (reason, end) = (SyncReason::SyncNeeded, CalibrationEnd::Synced);
    snapshot.calibrations.push_back(Calibration {
        reason,
        end,
        took_s: 1.1,
    });
}

fn no_route(snapshot: &mut Snapshot) {
    snapshot.offer = Some(Offer {
        goal: Point::new(-60.0, 30.0).into(),
        reason: NoRouteReason::UnknownForbidden,
        nearest: Some(Point::new(-70.0, 30.0).into()),
        in_the_way: Obstruction::UnknownGround,
        at: Some(Point::new(-69.0, 30.0)),
        through_unknown_m: Some(90.0),
    });
}

#[test]
fn screens_in_both_sizes_and_languages() {
    for language in ["en", "zh"] {
        for (width, height) in [(80, 24), (160, 50)] {
            let mut rig = Rig::new(&[&format!("console.language={language}")]);
            let name = |screen: &str| format!("{screen}_{language}_{width}x{height}");
            insta::assert_snapshot!(name("first"), rig.screen(width, height));
            rig.set_out();
            insta::assert_snapshot!(name("trip"), rig.screen(width, height));
        }
    }
}

#[test]
fn screens_for_failure_no_route_and_help() {
    let mut rig = Rig::new(&[]);
    rig.set_out();
    rig.publish(|snapshot| {
        let trip = snapshot.trip.as_mut().unwrap();
        (trip.state, trip.outcome) = (State::Failed, Some(Reason::WalledIn.into()));
    });
    insta::assert_snapshot!("failed", rig.screen(80, 24));
    rig.publish(no_route);
    insta::assert_snapshot!("no_route", rig.screen(80, 24));
    rig.type_in("?");
    insta::assert_snapshot!("help", rig.screen(80, 24));
}

#[test]
fn ascii_is_only_ascii() {
    let mut rig = Rig::new(&[]);
    for color in [true, false] {
        rig.console.view.theme = Theme {
            color,
            true_color: true,
            unicode: false,
        };
        rig.set_out();
        let area = Area::Circle {
            centre: demo::START,
            radius_m: 20.0,
        };
        rig.publish(|snapshot| (snapshot.keep_outs, snapshot.speed) = ([area.into()].into(), 2.0));
        let mut screens = rig.screen(160, 50);
        rig.publish(no_route);
        screens += &rig.screen(80, 24);
        rig.publish(rounds::mid_round);
        rig.type_in("/");
        screens += &rig.screen(160, 50);
        rig.type_in("/help\n");
        screens += &rig.screen(100, 140);
        assert_eq!(screens.replace(|c: char| c.is_ascii(), ""), "");
    }
}

#[test]
fn any_size_of_terminal_can_be_drawn_on() {
    let mut rig = Rig::new(&["console.language=zh"]);
    rig.set_out();
    for typed in [
        "",
        "help\n",
        "log\n",
        "place list\n",
        "没有的\n",
        "一个很长很长的错误的名字\n",
        "家家家家",
    ] {
        rig.type_in(typed);
        for width in [0, 1, 2, 5, 12, 63, 64, 96] {
            for height in [0, 1, 2, 4, 5, 8, 9, 27] {
                assert_eq!(
                    rig.screen(width, height).lines().count(),
                    usize::from(height)
                );
                rig.drag((1, 1), (2, 2));
            }
        }
    }
}

#[test]
fn space_pauses_only_on_an_empty_line() {
    let mut rig = Rig::new(&[]);
    rig.type_in(" -12 -34\n");
    let goal = PilotCommand::Go(Point::new(-12.0, -34.0).into());
    assert_eq!(rig.sent(), [PilotCommand::TogglePause, goal]);
}

#[test]
fn esc_closes_one_thing_at_a_time_and_the_stop_hotkey_always_stops() {
    for (typed, open) in [
        ("", 0),
        ("?", 1),
        ("log\n", 1),
        ("12, 3", 1),
        ("/far", 1),
        ("/?", 2),
        ("brush free\n5", 2),
        ("replay tests/formats/recording-1.jsonl\n", 1),
    ] {
        let mut rig = Rig::new(&[]);
        rig.publish(mid_trip);
        rig.type_in(typed);
        rig.press(KeyCode::F(12));
        assert_eq!(rig.sent(), [PilotCommand::Stop], "{typed}");
        (0..open).for_each(|_| rig.press(KeyCode::Esc));
        assert_eq!(rig.sent(), [], "{typed}");
        rig.shows(&["Esc stop"]);
        rig.press(KeyCode::Esc);
        assert_eq!(rig.sent(), [PilotCommand::Stop], "{typed}");
    }
}

#[test]
fn the_state_table_folds_to_this_trip_and_unfolds_by_a_key() {
    let mut rig = Rig::new(&[]);
    rig.publish(mid_trip);
    let listed = |screen: &str| {
        let is_listed = |state: &&State| screen.split([' ', '│']).any(|it| it == state.name());
        State::ALL.iter().filter(is_listed).count()
    };
    rig.shows(&["CALIBRATE         1.1s", "► WALK", "Ctrl+T shows all"]);
    assert_eq!(listed(&rig.screen(120, 35)), 19);
    rig.shows(&["Following the route", "✓ sync_needed", "narrow_entry"]);
    rig.ctrl(KeyCode::Char('t'));
    assert_eq!(listed(&rig.screen(80, 24)), 19);
    rig.shows(&["sync_needed"]);
    for state in State::ALL {
        rig.publish(|snapshot| snapshot.trip.as_mut().unwrap().state = state);
        rig.shows(&[words::state_phrase(words::Lang::En, state)]);
    }
}

#[test]
fn every_code_of_a_failure_is_in_the_troubleshooting_page() {
    let error = serde_json::from_str::<Reason>("\"\"")
        .unwrap_err()
        .to_string();
    let codes = Vec::from_iter(error.split('`').skip(3).step_by(2));
    assert!(codes.contains(&"stuck"), "{error}");
    let page = include_str!("../../../docs/troubleshooting.md");
    for code in codes {
        let reason: Reason = serde_json::from_value(code.into()).unwrap();
        let is_failure = reason.advice().is_some() && reason != Reason::PlanOnly;
        assert_eq!(
            page.contains(&format!("| `{code}` |")),
            is_failure,
            "{code}"
        );
    }
}

#[test]
fn a_paste_waits_for_enter() {
    let mut rig = Rig::new(&[]);
    rig.console.input(Input::Paste(" 12\r\n34\n".into()));
    assert_eq!(rig.sent(), []);
    rig.press(KeyCode::Enter);
    assert_eq!(
        rig.sent(),
        [PilotCommand::Go(Point::new(12.0, 34.0).into())]
    );
}

#[test]
fn a_rebound_key_changes_the_handler_the_bar_and_the_help() {
    let mut rig = Rig::new(&["console_keys.pause=f5"]);
    rig.publish(mid_trip);
    rig.press(KeyCode::F(5));
    assert_eq!(rig.sent(), [PilotCommand::TogglePause]);
    assert!(rig.screen(80, 24).contains("F5 pause"));
    rig.type_in("?");
    assert!(
        rig.screen(80, 24)
            .lines()
            .any(|line| line.contains("F5") && line.contains("Pause or resume"))
    );
    rig.type_in(" ");
    assert_eq!(rig.sent(), []);
}

#[test]
fn a_click_goes_a_drag_pans_and_a_tool_draws() {
    let mut rig = Rig::new(&[]);
    rig.screen(80, 24);
    let ground = |rig: &Rig, x, y| rig.console.view.map.point_at((x, y).into()).unwrap();
    rig.drag((20, 5), (20, 5));
    let [PilotCommand::Go(goal)] = rig.sent()[..] else {
        panic!("a click sets one target")
    };
    assert_eq!(
        rig.console.view.map.viewport.unwrap().position_of(goal.at),
        Some((20, 5).into())
    );

    let gripped = ground(&rig, 20, 5);
    rig.drag((20, 5), (17, 5));
    rig.screen(80, 24);
    assert_eq!((ground(&rig, 17, 5), rig.sent()), (gripped, vec![]));

    rig.type_in("keep-out rect\n");
    rig.drag((10, 3), (14, 6));
    let area = Area::Rect {
        from: ground(&rig, 10, 3),
        to: ground(&rig, 14, 6),
    };
    assert_eq!(
        rig.sent(),
        [PilotCommand::Edit(Edit::AddKeepOut(area.into()))]
    );

    rig.type_in("brush blocked\n");
    rig.drag((10, 3), (14, 3));
    let [PilotCommand::Edit(Edit::Brush { centres, .. })] = &rig.sent()[..] else {
        panic!("a stroke is one edit, so that one undo takes it back")
    };
    assert!(
        centres
            .windows(2)
            .all(|pair| pair[0].at.distance(pair[1].at) < 2.001)
    );
    assert_eq!(centres.last().unwrap().at, ground(&rig, 14, 3));
}

#[test]
fn live_a_click_only_fills_the_line() {
    let mut rig = Rig::new(&[]);
    rig.publish(|snapshot| snapshot.live = true);
    assert!(rig.screen(80, 24).contains("F12 stops"));
    rig.drag((20, 5), (20, 5));
    assert_eq!(rig.sent(), []);
    rig.press(KeyCode::Enter);
    assert!(matches!(rig.sent()[..], [PilotCommand::Go(_)]));
}

#[test]
fn hovering_asks_once_a_frame_and_an_idle_console_is_not_redrawn() {
    let mut rig = Rig::new(&[]);
    rig.screen(80, 24);
    for column in 5..15 {
        rig.mouse(MouseEventKind::Moved, column, 5);
    }
    assert!(!rig.console.refresh() && !rig.console.refresh());
    assert!(matches!(rig.sent()[..], [PilotCommand::Hover(Some(_))]));
    rig.mouse(MouseEventKind::Moved, 70, 5);
    rig.console.refresh();
    assert_eq!(rig.sent(), [PilotCommand::Hover(None)]);
}

#[test]
fn places_are_named_completed_and_gone_to() {
    let mut rig = Rig::new(&[]);
    rig.type_in("place add 我的家\nplace add round tower at 3,4\n我");
    rig.press(KeyCode::Tab);
    rig.type_in("\nround tower\n农场\nfram\n");
    let goals = [demo::START, Point::new(3.0, 4.0), Point::new(72.0, 84.0)];
    assert_eq!(rig.sent(), goals.map(|at| PilotCommand::Go(at.into())));
    assert!(rig.screen(80, 24).contains("did you mean farm?"));
    rig.type_in("round add daily *\nround add daily farm\n");
    assert!(rig.screen(80, 24).contains("Stops in daily: 3"));
}

#[test]
fn a_held_lock_holds_up_later_lines_but_never_a_stop() {
    let mut rig = Rig::new(&[]);
    let places = crate::store::Store::open(&rig.console.config).places();
    let lock = crate::files::lock(places.path()).unwrap();
    rig.type_ahead("place add home 3,4\nfarm\n");
    rig.press(KeyCode::Esc);
    rig.type_ahead("home\npause\n");
    assert_eq!(rig.sent(), [PilotCommand::Stop, PilotCommand::Pause]);
    drop(lock);
    rig.type_in("");
    assert_eq!(rig.sent(), [PilotCommand::Go(Point::new(3.0, 4.0).into())]);
}

#[test]
fn a_failed_trip_shows_the_whole_path_of_its_recording() {
    let mut rig = Rig::new(&[]);
    let path = "/home/player/.local/share/gridpilot/recordings/trip-00042.jsonl";
    rig.console
        .hear(&Event::TripEnded(crate::runtime::TripReport {
            goal: Point::default().into(),
            outcome: Reason::Stuck.into(),
            position: None,
            y: None,
            summary: Box::default(),
            recording: Some(path.into()),
        }));
    assert!(rig.screen(80, 24).contains(path));
}
