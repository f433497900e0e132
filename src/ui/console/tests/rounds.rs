//! A round in the side panel, its summary, its settings, and what calls for the player.

use super::*;
use crate::plan::Teleport;
use crate::runtime::{Remedy, RoundReport, RoundStop, SkippedStop};
use crate::store::{Round, Stop, Title};

pub(super) fn mid_round(snapshot: &mut Snapshot) {
    mid_trip(snapshot);
    let mut round = Round::made();
    let spot = |number| demo::START + Point::new(10.0 * f64::from(number), 8.0);
    round.stops = Vec::from_iter((1..=12).map(|it| Stop::new(&format!("ore-{it}"), spot(it))));
    let stops = round.stops.iter().map(|stop| RoundStop {
        name: stop.name.clone(),
        at: stop.spot(),
    });
    snapshot.round = Some(RoundProgress {
        name: "daily".into(),
        stops: stops.collect(),
        round: round.into(),
        current: 3,
        skipped: vec![1],
        looping: false,
        laps: 0,
        waiting_s: None,
    });
}

impl Rig {
    fn end_round(&mut self) {
        self.publish(mid_round);
        self.publish(|snapshot| {
            snapshot.round = None;
            let trip = snapshot.trip.as_mut().unwrap();
            (trip.state, trip.outcome) = (State::Done, Some(Reason::GoalReached.into()));
        });
        let stop = |index: usize, reason, remedy| SkippedStop {
            index,
            name: format!("ore-{}", index + 1),
            reason,
            missed_by_m: Some(42.0),
            remedy,
        };
        let reach = Some(Remedy::Reach { reach_m: 45.0 });
        let mut skipped = vec![stop(0, Reason::Stuck, None)];
        skipped.extend([1, 5, 6].map(|index| stop(index, Reason::GoalBlocked, reach.clone())));
        self.console.hear(&Event::RoundEnded(RoundReport {
            name: "daily".into(),
            finished: true,
            visited: 8,
            skipped,
            ..RoundReport::default()
        }));
    }
}

#[test]
fn a_round_is_listed_beside_the_states_and_the_calibrations() {
    let mut rig = Rig::new(&[]);
    rig.publish(mid_round);
    rig.shows(&[
        "► WALK",
        "✓ sync_needed",
        "✗  2 ore-2",
        "✓  3 ore-3",
        "►  4 ore-4",
        "197 m",
    ]);
    insta::assert_snapshot!("round", rig.screen(80, 24));
}

#[test]
fn the_summary_is_grouped_by_reason_and_leads_to_each_remedy() {
    let mut rig = Rig::new(&[]);
    rig.end_round();
    rig.shows(&[
        "✗ 3 [goal_blocked]",
        "42 m short",
        "across unknown ground",
        "✗ 1 [stuck]",
    ]);
    insta::assert_snapshot!("summary", rig.screen(80, 24));
    rig.ctrl(KeyCode::Char('r'));
    assert_eq!(rig.sent(), [PilotCommand::RetrySkipped]);
    rig.type_in("round add daily farm\n/ore-7\n\n");
    let round = rig.console.library.store.round("daily").load().unwrap();
    assert_eq!(round.reach_m, Some(45.0));
    rig.press(KeyCode::Esc);
    assert!(rig.sent().is_empty() && !rig.screen(80, 24).contains("skipped"));
}

#[test]
fn the_last_goal_does_not_hide_how_its_stop_came_out() {
    let mut rig = Rig::new(&[]);
    rig.end_round();
    let before = rig.screen(80, 24);
    let last = rig.console.last_round.as_ref().unwrap().stops[6].at;
    rig.publish(|snapshot| snapshot.trip.as_mut().unwrap().goal.at = last.at);
    assert_eq!(rig.screen(80, 24), before);
}

#[test]
fn every_remedy_is_a_line_that_can_be_typed() {
    let name = "old gate".to_owned();
    for remedy in [
        Remedy::RemoveKeepOut,
        Remedy::UnlockTeleport { name },
        Remedy::Reach { reach_m: 45.0 },
        Remedy::AllowUnknown,
    ] {
        let stop = SkippedStop {
            index: 0,
            name: "1.0, 2.0".into(),
            reason: Reason::GoalSnapped,
            missed_by_m: None,
            remedy: Some(remedy),
        };
        let [english, chinese] = [words::Lang::En, words::Lang::Zh].map(|lang| {
            let line = crate::ui::remedies::command(lang, "my day", &stop).unwrap();
            typed::parse(&line, lang).expect(&line)
        });
        assert!(english == chinese && !matches!(english, typed::Order::Go(_)));
    }
}

#[test]
fn stops_are_set_by_number_or_name_in_a_round_that_has_the_usual_reach() {
    let mut rig = Rig::new(&[]);
    rig.type_in("round add day farm\nround add day maze\nround add day cave\n");
    rig.type_in(
        "round set day 2-3 key=interact presses=3 wait=2\n线路设置 day cave 按键=无 半径=4\n",
    );
    rig.type_in("round set day 3-4 wait=9\n");
    rig.shows(&["no stop 3-4"]);
    let round = rig.console.library.store.round("day").load().unwrap();
    let set = (round.stops.iter()).map(|it| (it.key, it.presses, it.wait_s, it.radius_m));
    let expected = [
        (None, 1, 0.0, None),
        (Some(Key::Interact), 3, 2.0, None),
        (None, 3, 2.0, Some(4.0)),
    ];
    assert_eq!(
        (Vec::from_iter(set), round.reach_m),
        (expected.into(), Some(30.0))
    );
    rig.type_in("round show day\n");
    rig.shows(&["interact ×3 · wait 2 s"]);
}

#[test]
fn an_awaited_teleport_is_named_over_the_map_and_rings_once() {
    let mut rig = Rig::new(&[]);
    let to = Teleport {
        name: "North gate".into(),
        position: Point::new(-90.0, 0.0).into(),
    };
    rig.publish(mid_trip);
    rig.publish(|snapshot| {
        let trip = snapshot.trip.as_mut().unwrap();
        let route = Arc::make_mut(trip.route.as_mut().unwrap());
        let legs = [(0, Leg::Teleport(to.clone()))];
        route.legs = Route::sketch(&route.waypoints, &legs).legs;
        trip.teleport = Some(to.clone());
    });
    assert!(!rig.console.take_bell());
    rig.console.hear(&Event::TeleportByHand { to, why: None });
    assert!(rig.console.take_bell() && !rig.console.take_bell());
    rig.shows(&["Teleport to North gate", "Waiting for a teleport", "¦"]);
    rig.type_in("/");
    rig.shows(&["Teleport to North gate"]);
}

#[test]
fn in_chinese_only_keys_codes_and_the_users_own_names_are_in_latin_letters() {
    let mut rig = Rig::new(&["console.language=zh"]);
    let mut screens = rig.screen(200, 55);
    rig.publish(mid_round);
    rig.publish(|snapshot| (snapshot.stops_recorded, snapshot.speed) = (Some(2), f64::INFINITY));
    screens += &rig.screen(200, 55);
    rig.end_round();
    screens += &rig.screen(200, 55);
    rig.type_in("/");
    for _ in 0..9 {
        screens += &rig.screen(200, 55);
        rig.press(KeyCode::Right);
    }
    rig.type_in("/?");
    screens += &rig.screen(200, 160);
    let allowed = "Enter Esc Tab Ctrl Alt Shift PgUp PgDn Delete CSV demo daily ore stuck \
        goal_blocked gridpilot setup ok end field summary json drop_out shove every_s yaw_gain MaaEnd";
    let latin = screens.split(|it: char| !it.is_ascii_alphabetic() && it != '_');
    let strays = latin.filter(|word| word.len() > 1 && !allowed.split(' ').any(|it| it == *word));
    assert_eq!(Vec::from_iter(strays), [""; 0]);
}

#[test]
fn a_finished_round_whose_last_stop_was_skipped_has_not_failed() {
    let mut rig = Rig::new(&["console.language=zh"]);
    rig.end_round();
    rig.publish(|snapshot| {
        let trip = snapshot.trip.as_mut().unwrap();
        (trip.state, trip.outcome) = (State::Failed, Some(Reason::Stuck.into()));
    });
    let has_failed = |rig: &mut Rig| {
        rig.console.view.theme.color = true;
        let mut cells = rig.cells(120, 35).content.into_iter();
        cells.any(|it| "失弃".contains(it.symbol()) && Some(it.fg) == theme::BAD.fg)
    };
    rig.shows(&["线路已跑完"]);
    assert!(!has_failed(&mut rig));
    rig.press(KeyCode::Esc);
    assert!(!has_failed(&mut rig));
    let goal = demo::START.into();
    rig.console.hear(&Event::TripStarted { goal });
    assert!(has_failed(&mut rig));
}

#[test]
fn idle_names_stay_on_screen_and_leave_a_round_its_rows() {
    for language in ["en", "zh"] {
        let mut rig = Rig::new(&[&format!("console.language={language}")]);
        let lang = rig.console.view.lang;
        let states = State::ALL.map(|it| words::state(lang, it));
        let reasons = SyncReason::ALL.map(|it| words::sync_reason(lang, it));
        let names = [&states[..], &reasons].concat();
        let first = rig.screen(120, 35);
        let rows = first
            .lines()
            .filter(|row| names.iter().any(|it| row.contains(it)));
        assert!(rows.count() <= 17, "{first}");
        rig.publish(mid_round);
        let (usual, large) = (rig.screen(120, 35), rig.screen(200, 55));
        assert!(usual.contains("11 ore-11"), "{usual}");
        for name in names {
            assert!(
                first.contains(name) && large.contains(name),
                "{name}:\n{first}{large}"
            );
        }
    }
}

#[test]
fn a_round_is_listed_completed_and_run_by_its_title() {
    let mut rig = Rig::new(&["console.language=zh"]);
    let mut round = Round::made();
    round.title = Title::new("Route 9: Ore", "线路9：矿石");
    round.stops.push(Stop::new("ore", demo::START));
    let store = rig.console.library.store.clone();
    store.round("Route9").create(round.clone(), false).unwrap();
    rig.type_in("线路 列表\n");
    rig.shows(&["线路9：矿石", "Route9"]);
    rig.type_in("/线路 查看 线");
    rig.press(KeyCode::Tab);
    rig.shows(&["线路 查看 线路9：矿石"]);
    for typed in ["线路9:矿石", "route 9: ore", "route9"] {
        assert_eq!(store.round(typed).name, "Route9");
    }
    store.round("copy").create(round, false).unwrap();
    let refusal = store.round("线路9：矿石").remove().unwrap_err();
    assert!(refusal.say(Lang::En).ends_with("Route9, copy"), "{refusal}");
}

#[test]
fn an_item_as_a_target_is_the_nearest_one() {
    let mut rig = Rig::new(&[]);
    rig.type_in(
        "place add 荞花-1 0,0\nplace add 荞花-2 -130,0\nplace add 映火荞花-1 -135,0\n荞花\n",
    );
    assert_eq!(
        rig.sent(),
        [PilotCommand::Go(Point::new(-130.0, 0.0).into())]
    );
}
