//! A day: what is typed for it, its panel and its end, and the lists of items and of the history.

use super::*;
use crate::runtime::{DayOrder, DayOutline, DayProgress, DayReport, RoundReport, Wish};
use crate::store::Realm;
use crate::store::history::{LastRun, Visit};

const ITEMS: &str = "place add 荞花-1 0,0\nplace add 荞花-2 -130,0\nplace add 蓬茸锦草-1 9,9\nplace add 储藏箱I-1 5,5\n";

fn gathering(items: &[&str], count: Option<usize>) -> [PilotCommand; 1] {
    let items = items.iter().map(ToString::to_string).collect();
    [PilotCommand::StartDay(DayOrder::Gather(Wish {
        items,
        count,
        ..Wish::default()
    }))]
}

fn so_far() -> DayReport {
    DayReport {
        name: "映火荞花+黯银柑实".into(),
        visited: 14,
        skipped: 1,
        gathered: [("映火荞花".into(), 9), ("黯银柑实".into(), 3)].into(),
        nothing_there: 2,
        time_s: 400.0,
        ..DayReport::default()
    }
}

impl Rig {
    fn begin_day(&mut self) {
        let outline = DayOutline {
            rounds: 2,
            stops: 40,
            ..DayOutline::default()
        };
        self.console.hear(&Event::DayPlanned(outline));

        self.publish(|snapshot| {
            rounds::mid_round(snapshot);
            snapshot.day = Some(DayProgress {
                so_far: so_far(),
                round: 1,
                rounds: 2,
                stops_left: 25,
                left_s: 720.0,
            });
        });
    }
}

#[test]
fn items_are_typed_in_either_language_with_a_count_and_a_time() {
    let mut rig = Rig::new(&[]);
    for (line, items, count) in [
        (
            "采集映火荞花、黯银柑实 ２０",
            &["映火荞花", "黯银柑实"][..],
            Some(20),
        ),
        (
            "gather fluffed jincao 荞花",
            &["fluffed jincao", "荞花"],
            None,
        ),
        ("gather 荞花 --count 3", &["荞花"], Some(3)),
    ] {
        rig.type_in(&format!("{line}\n"));
        assert_eq!(rig.sent(), gathering(items, count));
    }
    rig.type_in("采集 荞花 21：30 全部\n");
    let [PilotCommand::StartDay(DayOrder::Gather(wish))] = &rig.sent()[..] else {
        panic!()
    };
    let until = wish.until.unwrap().to_zoned(jiff::tz::TimeZone::system());
    assert_eq!(
        (until.hour(), until.minute(), wish.ignores_regrowth),
        (21, 30, true)
    );
    for (line, complaint) in [
        ("荞花 25:00", "time of day"),
        ("荞花 0", "gather [ITEM"),
        ("5", "gather [ITEM"),
    ] {
        rig.type_in(&format!("gather {line}\n"));
        rig.shows(&[complaint]);
        assert!(rig.sent().is_empty());
    }
}

#[test]
fn tab_completes_each_item_and_an_english_name_is_a_target() {
    let mut rig = Rig::new(&[]);
    rig.type_in(ITEMS);
    for (typed, completed) in [
        ("gather 荞花 fluffed j", "gather 荞花 Fluffed Jincao"),
        ("采集 荞花、蓬", "采集 荞花、蓬茸锦草"),
        ("荞", "荞花"),
        ("go buckf", "go Buckflower"),
    ] {
        rig.console.editor.set(typed);
        rig.press(KeyCode::Tab);
        assert_eq!(rig.console.editor.text(), completed);
    }
    rig.press(KeyCode::Enter);
    assert_eq!(
        rig.sent(),
        [PilotCommand::Go(Point::new(-130.0, 0.0).into())]
    );
}

#[test]
fn with_no_item_those_that_can_be_gathered_are_offered_to_tick() {
    let mut rig = Rig::new(&[]);
    rig.type_in(ITEMS);
    rig.type_in("gather\n");
    rig.shows(&["Buckflower", "2 of 2 ready"]);
    assert!(!rig.screen(80, 24).contains("储藏箱"));
    rig.press(KeyCode::Enter);
    assert_eq!(rig.sent(), gathering(&["荞花"], None));
    rig.type_in("gather\n蓬");
    rig.press(KeyCode::Tab);
    rig.press(KeyCode::Tab);
    rig.console.refresh();
    insta::assert_snapshot!("items", rig.screen(80, 24));
    rig.press(KeyCode::Enter);
    assert_eq!(rig.sent(), gathering(&["蓬茸锦草", "荞花"], None));
}

#[test]
fn several_rounds_are_a_day_and_a_name_with_a_space_is_still_one_round() {
    let mut rig = Rig::new(&[]);
    rig.type_in("round add \"my day\" farm\nround add night maze\n");
    let day = |names: &[&str], restart| {
        let names = names.iter().map(ToString::to_string).collect();
        PilotCommand::StartDay(DayOrder::Rounds { names, restart })
    };
    rig.type_in("round run my day\nround run night my day\nround restart n*\n");
    let (name, restart) = ("my day".into(), false);
    let one = PilotCommand::StartRound { name, restart };
    assert_eq!(
        rig.sent(),
        [one, day(&["night", "my day"], false), day(&["n*"], true)]
    );
}

#[test]
fn the_days_panel_has_its_haul_and_its_time_left() {
    for (language, shown) in [
        ("en", ["Firebuckle ×9", "Umbraline ×3", "12 min", "15/40"]),
        ("zh", ["映火荞花 ×9", "黯银柑实 ×3", "12 分钟", "15/40"]),
    ] {
        let mut rig = Rig::new(&[&format!("console.language={language}")]);
        rig.begin_day();
        rig.shows(&shown);
        for (width, height) in [(80, 24), (120, 35)] {
            let name = format!("day_{language}_{width}x{height}");
            insta::assert_snapshot!(name, rig.screen(width, height));
        }
    }
}

#[test]
fn a_day_is_summed_up_at_its_end_and_not_between_its_rounds() {
    let mut rig = Rig::new(&[]);
    rig.begin_day();
    rig.publish(|snapshot| snapshot.round = None);
    let (name, finished) = ("daily".into(), true);
    rig.console.hear(&Event::RoundEnded(RoundReport {
        name,
        finished,
        ..RoundReport::default()
    }));
    assert!(!rig.screen(80, 24).contains("finished"));
    rig.publish(|snapshot| {
        snapshot.day = None;
        let trip = snapshot.trip.as_mut().unwrap();
        (trip.state, trip.outcome) = (State::Failed, Some(Reason::Stuck.into()));
    });
    rig.console.hear(&Event::DayEnded(DayReport {
        finished,
        ..so_far()
    }));
    insta::assert_snapshot!("day_ended", rig.screen(80, 24));
    rig.press(KeyCode::Esc);
    assert!(rig.sent().is_empty() && !rig.screen(80, 24).contains("×9"));
}

#[test]
fn the_history_and_each_rounds_last_run_are_listed() {
    let mut rig = Rig::new(&[]);
    rig.type_in("round add daily farm\nhistory\n");
    rig.shows(&["Nothing has been run"]);
    let (history, time) = (
        rig.console.library.store.history(Realm::Simulator),
        jiff::Timestamp::now(),
    );
    for (x, found) in [(0.0, Reason::Gathered), (9.0, Reason::NothingThere)].repeat(3) {
        let (round, map, item) = ("daily".into(), "demo".into(), Some("荞花".into()));
        let found = Some(found);
        history
            .add(&Visit {
                time,
                round,
                map,
                item,
                x,
                y: None,
                z: 0.0,
                found,
                skipped: None,
                time_s: 10.0,
            })
            .unwrap();
    }
    let time = time - jiff::SignedDuration::from_hours(3);
    let run = LastRun {
        time,
        finished: true,
        visited: 6,
        skipped: 0,
        gathered: 3,
    };
    history
        .last_runs()
        .change(|runs| runs.set("daily", run))
        .unwrap();
    rig.type_in("/history\n");
    rig.shows(&["3 gathered · 3 empty", "✗ Buckflower", "3 times in a row"]);
    rig.type_in("/round list\n");
    rig.shows(&["finished 3 h ago", "3 gathered"]);
}
