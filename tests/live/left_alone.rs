//! Gathering by the prompts' text, pages and deaths, with nobody at the keys.

use std::time::Duration;

use gridpilot::geo::Point;
use serde_json::Value;

use crate::desk::{wait_until, wait_within};
use crate::regions::Regions;
use crate::rig::Rig;

const NO_FEED: &str = "--set feed.enabled=false";

/// A fault that puts a thing there. Arguments are split at spaces, so those in a name are escaped.
fn thing(kind: &str, name: &str, [x, z]: [f64; 2]) -> String {
    format!(
        r#"{kind}:name="{}",at=[{x},{z}]"#,
        name.replace(' ', r"\u0020")
    )
}

/// An item a step beyond `mark`, with a depot that is nearer and so has the top row.
fn beside_a_depot(item: &str, depot: &str, [x, z]: [f64; 2]) -> [String; 2] {
    [
        thing("item", item, [x + 0.3, z + 1.2]),
        thing("other_thing", depot, [x, z - 0.3]),
    ]
}

fn flags(faults: &[String]) -> String {
    String::from_iter(faults.iter().map(|it| format!(" --fault {it}")))
}

#[track_caller]
fn assert_gathers(rig: &Rig, mark: [f64; 2], item: &str, more: &str, reason: &str) {
    let mut trip = rig.go(mark.into(), &format!("--gather {item} {more}"));
    let (_, summary) = trip.finish();
    assert_eq!(summary["reason"], reason, "{summary}");
    println!("{item}: {reason} after {} s", summary["time_s"]);
}

fn has_kept(rig: &Rig, cause: &str) -> bool {
    let mut kept = rig.path("data/frames").read_dir().into_iter().flatten();
    kept.any(|it| {
        it.unwrap()
            .path()
            .to_str()
            .unwrap()
            .ends_with(&format!("-{cause}.jpg"))
    })
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn an_item_is_taken_by_its_own_row_beside_a_depot_and_is_then_not_there() {
    let mark = [10.0, 58.0];
    let rig = Rig::with_text(
        "10,50",
        &flags(&beside_a_depot("映火荞花", "协议仓库", mark)),
    );
    assert_gathers(&rig, mark, "映火荞花", "", "gathered");
    assert_gathers(&rig, mark, "映火荞花", "", "nothing_there");
    let truth = rig.truth();
    assert_eq!(
        (truth.gathered, truth.wrong_presses, truth.strays),
        (1, 0, 0)
    );
    assert!(has_kept(&rig, "nothing_there"));
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn in_english_a_rack_and_an_item_are_known_by_their_rows_with_nothing_taught() {
    let mark = [92.0, 30.0];
    let things = flags(&beside_a_depot("Red Bolete", "Depot Node", mark));
    let rig = Rig::with_text("46,21", &format!("--english --fault power_pole {things}"));
    assert_gathers(&rig, mark, "中红柱状菌", "--marks marks.json", "gathered");
    let truth = rig.truth();
    assert_eq!(
        (truth.rides, truth.gathered, truth.wrong_presses),
        (1, 1, 0)
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn with_no_icon_to_know_it_by_a_page_is_closed_once_it_has_stood_still() {
    let (rig, goal) = (
        Rig::new("10,50", "--fault page:at_m=8"),
        Point::new(10.0, 68.0),
    );
    let trip = rig.go(goal, "");
    trip.says("closing it");
    rig.assert_arrives(trip, goal);
    assert_eq!(rig.truth().wrong_presses, 0);
    assert!(has_kept(&rig, "page"));
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn a_menu_that_the_player_opens_between_trips_is_left_open() {
    let rig = Rig::with_text("10,50", "");
    let console = rig.gridpilot("serve --live --listen 127.0.0.1:0");
    console.says("Now on the map");
    rig.xdotool("key Escape");
    wait_until("the menu", || rig.truth().is_covered);
    // Twice as long as a trip leaves a page.
    std::thread::sleep(Duration::from_secs(3));
    assert!(rig.truth().is_covered);
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn two_rounds_on_two_maps_run_to_their_end_through_a_page_and_a_death() {
    let (first, second, third) = ([-330.0, -312.0], [-330.0, -262.0], [-1100.0, -362.0]);
    let mut valley = Vec::from(beside_a_depot("荞花", "协议仓库", first));
    valley.push(thing("item", "柑实", second));
    valley.push("page:pages=2,at_m=8".into());
    valley.push("camp:at=[-330,-287],respawn=[-190,-341]".into());
    let wuling = thing("item", "锦草", third);
    let Regions { rig, .. } = Regions::new(1280, &flags(&valley), &[&wuling]);
    let stop =
        |([x, z], item): ([f64; 2], &str)| format!("[[stop]]\nx = {x}\nz = {z}\nitem = '{item}'\n");
    for (name, map, stops) in [
        ("valley", "map01", vec![(first, "荞花"), (second, "柑实")]),
        ("wuling", "map02", vec![(third, "锦草")]),
    ] {
        let stops = String::from_iter(stops.into_iter().map(stop));
        let round = format!("version = 3\nmap = '{map}'\n{stops}");
        std::fs::write(rig.path(&format!("{name}.toml")), round).unwrap();
    }

    let mut run = rig.gridpilot(&format!(
        "round run valley.toml wuling.toml --live {NO_FEED}"
    ));
    wait_until("the death", || rig.truth().deaths == 1 || !run.is_running());
    wait_within(Duration::from_secs(240), "the rounds to end", || {
        !run.is_running()
    });
    let said = run.stdout();
    assert!(run.finish().0.success(), "{said}");
    let events = said
        .lines()
        .map(|it| serde_json::from_str::<Value>(it).unwrap());
    let found = Vec::from_iter(events.filter_map(|it| Some(it.get("found")?.clone())));
    assert_eq!(found, ["gathered"; 3], "{said}");
    println!(
        "{}",
        run.stderr().trim_end().lines().last().unwrap_or_default()
    );
    let truth = rig.truth();
    assert_eq!((truth.map, truth.gathered, truth.deaths), (1, 3, 1));
    assert_eq!(
        (truth.wrong_presses, truth.tally.misclicks, truth.strays),
        (0, 0, 0)
    );
    assert!(has_kept(&rig, "page"));
}
