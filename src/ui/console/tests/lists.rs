//! The picker.

use super::*;
use crate::store::{Place, TeleportPoint};

impl Rig {
    fn with_ore() -> Self {
        let rig = Self::new(&[]);
        let place = |number| {
            let at = demo::START + Point::new(f64::from(300 - number), 0.0);
            Place::new(&format!("ore-{number}"), "demo", at)
        };
        let places = rig.console.library.store.places();
        (places.change(|places| places.import((1..=299).map(place).collect()))).unwrap();
        rig
    }
}

fn going_east(metres: f64) -> [PilotCommand; 1] {
    [PilotCommand::Go(
        (demo::START + Point::new(metres, 0.0)).into(),
    )]
}

#[test]
fn places_are_grouped_by_item_and_a_group_opens_nearest_first() {
    let mut rig = Rig::with_ore();
    rig.type_in("/");
    rig.shows(&["► ore", "299 places · 1 m", " 1/11 ", "Enter open"]);
    rig.type_in("\n");
    rig.shows(&["Places › ore", "► ore-299", " 1/299 "]);
    insta::assert_snapshot!("picker", rig.screen(80, 24));
    rig.press(KeyCode::Esc);
    rig.shows(&["299 places"]);
    rig.type_in("\n");
    rig.press(KeyCode::Down);
    rig.type_in("\n");
    assert_eq!(rig.sent(), going_east(2.0));
    assert!(rig.console.view.picker.is_none());
}

#[test]
fn the_filter_finds_a_place_in_a_group_and_what_it_cannot_find_is_a_target() {
    let mut rig = Rig::with_ore();
    rig.type_in("/ORE-250");
    rig.shows(&[" 1/1 ", "◆ ore-250"]);
    rig.type_in("\n");
    assert_eq!(rig.sent(), going_east(50.0));
    rig.type_in("/-130, 0\n");
    assert_eq!(rig.sent(), going_east(6.0));
}

#[test]
fn the_map_is_as_it_was_once_a_list_is_closed() {
    let mut rig = Rig::new(&[]);
    let before = rig.screen(80, 24);
    rig.type_in("/island");
    rig.shows(&["◆"]);
    rig.press(KeyCode::Esc);
    assert_eq!(rig.screen(80, 24), before);
}

#[test]
fn removing_a_row_waits_for_enter() {
    let mut rig = Rig::new(&[]);
    rig.type_in("round add \"my day\" farm\nround list\n");
    rig.press(KeyCode::Delete);
    rig.shows(&["round remove \"my day\""]);
    assert_eq!(rig.console.library.store.round_names(), ["my day"]);
    rig.type_in("\nround list\n");
    rig.shows(&["None yet."]);
}

#[test]
fn a_teleport_point_is_locked_from_its_list_or_by_name() {
    let mut rig = Rig::new(&[]);
    let place = Place::new("Gate-1", "demo", demo::START + Point::new(9.0, 0.0));
    let with_lock = |locked| {
        let place = place.clone();
        move |it: &mut Snapshot| it.teleports = [TeleportPoint::new(place, locked)].into()
    };
    rig.publish(with_lock(false));
    rig.type_in("teleport list\n\n");
    rig.publish(with_lock(true));
    rig.shows(&["9 m · locked", "Enter unlock"]);
    rig.type_in("/teleport unlock gate*\n");
    let edit = |locked| {
        let point = place.clone();
        PilotCommand::Edit(Edit::LockTeleport { point, locked })
    };
    assert_eq!(rig.sent(), [true, false].map(edit));
    rig.shows(&["ø"]);
}

#[test]
fn any_keys_in_any_list_on_any_terminal_are_survived() {
    use KeyCode::*;
    let keys = [
        Up,
        Down,
        Left,
        Right,
        Right,
        End,
        PageDown,
        Enter,
        Tab,
        Char('o'),
        Backspace,
    ];
    let mut rig = Rig::with_ore();
    rig.type_in("round add daily ore-1*\n");
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..400 {
        if rig.console.view.picker.is_none() {
            rig.console.editor.clear();
            rig.type_in("/");
        }
        rig.press(keys[random.usize(..keys.len())]);
        rig.console.refresh();
        let (width, height) = (random.u16(0..130), random.u16(0..30));
        assert_eq!(
            rig.screen(width, height).lines().count(),
            usize::from(height)
        );
        rig.drag((3, height / 4 * 3), (3, 0));
    }
}
