//! The console on a terrain.

use super::*;
use crate::plan::{AmendedRun, Amendment, Map};
use crate::runtime::Preview;
use crate::testing::{DECK, ROAD, bridge};

const ON_DECK: Point = Point::new(25.5, 20.5);

impl Rig {
    fn on_bridge(character: Spot) -> Self {
        let mut rig = Self::new(&[]);
        rig.publish(|snapshot| {
            *snapshot = Snapshot::new(Map::new(bridge(), Vec::new()));
            (snapshot.position, snapshot.y) = (Some(character.at), character.y);
            snapshot.version = 7;
        });
        rig.look();
        rig
    }

    fn look(&mut self) -> String {
        self.screen(140, 60)
    }

    fn place_of(&self, point: Point) -> (u16, u16) {
        self.console
            .view
            .map
            .viewport
            .unwrap()
            .position_of(point)
            .unwrap()
            .into()
    }

    fn symbol_at(&mut self, x: f64, z: f64) -> char {
        let (screen, (column, row)) = (self.look(), self.place_of(Point::new(x, z)));
        screen
            .lines()
            .nth(row.into())
            .unwrap()
            .chars()
            .nth(column.into())
            .unwrap()
    }

    fn clicked_y(&mut self, point: Point) -> Option<f64> {
        self.look();
        let place = self.place_of(point);
        self.drag(place, place);
        match self.sent()[..] {
            [.., PilotCommand::Go(goal)] => goal.y,
            ref other => panic!("{other:?}"),
        }
    }
}

#[test]
fn each_kind_of_ground_is_told_apart_with_no_colour_and_a_hillside_is_plain_ground() {
    let mut rig = Rig::on_bridge(ROAD);
    let points = [
        (2.5, 2.5),
        (37.5, 2.5),
        (25.5, 20.5),
        (20.5, 38.5),
        (25.5, 17.5),
    ];
    assert_eq!(
        points.map(|(x, z)| rig.symbol_at(x, z)),
        ['~', '▓', '`', ' ', ' ']
    );
    rig.publish(|snapshot| snapshot.y = DECK.y);
    assert_eq!(
        points.map(|(x, z)| rig.symbol_at(x, z)),
        ['~', '▓', ' ', ' ', '▓']
    );
    let screen = rig.look();
    assert!(
        screen.contains(" y 4.0 ")
            && screen.contains("20.5, 4.0, 20.5")
            && screen.contains("~ deep water")
    );
    rig.console.view.theme.unicode = false;
    assert!(rig.look().is_ascii());
}

#[test]
fn keys_change_the_floor_that_a_click_picks() {
    let mut rig = Rig::on_bridge(ROAD);
    assert_eq!(rig.clicked_y(ON_DECK), ROAD.y);
    rig.ctrl(KeyCode::Up);
    rig.ctrl(KeyCode::Up);
    assert_eq!(rig.clicked_y(ON_DECK), DECK.y);
    assert!(rig.look().contains("floor at y 4.0"));
    rig.ctrl(KeyCode::Char('f'));
    assert_eq!(rig.clicked_y(ON_DECK), ROAD.y);
    rig.publish(|snapshot| snapshot.y = DECK.y);
    assert_eq!(rig.clicked_y(ON_DECK), DECK.y);
    rig.ctrl(KeyCode::Down);
    assert_eq!(rig.clicked_y(ON_DECK), ROAD.y);
}

#[test]
fn what_is_on_another_floor_is_dimmed_or_not_drawn() {
    let mut rig = Rig::on_bridge(ROAD);
    rig.type_in("place add a at 16.5,4,18.5\n");
    let spots =
        [(0.5, 0.0), (29.5, 4.0), (30.5, 0.0), (36.5, 0.0)].map(|(x, y)| Point3::new(x, y, 20.5));
    let (kind, ends) = (crate::plan::LeapKind::Drop, [spots[1], spots[2]]);
    let route = Route::sketch(&spots, &[(1, Leg::Leap { kind, ends })]);
    rig.publish(|snapshot| {
        snapshot.preview = Some(Preview {
            goal: Point::new(36.5, 20.5).into(),
            route: Arc::new(route),
            position: Point::default(),
            path_ahead: Vec::new(),
            finished: false,
        });
        let met = AmendedRun::of(
            crate::grid::Cell::new(19, 27),
            Some(4.0),
            Amendment::Obstacle,
        );
        snapshot.map.amendments = [met].into_iter().collect();
    });
    let points = [
        (5.5, 20.5),
        (14.5, 20.5),
        (29.5, 20.5),
        (16.5, 18.5),
        (27.5, 19.5),
    ];
    assert_eq!(
        points.map(|(x, z)| rig.symbol_at(x, z)),
        ['•', '◦', '↓', '◇', '`']
    );
    rig.ctrl(KeyCode::Up);
    assert_eq!(
        points.map(|(x, z)| rig.symbol_at(x, z)),
        ['•', '•', '↓', '◆', '&']
    );
}

#[test]
fn a_drawn_keep_out_takes_the_shown_floor_only_where_there_are_several() {
    let mut rig = Rig::on_bridge(DECK);
    let mut heights = |south| {
        rig.type_in("keep-out rect\n");
        let [from, to] =
            [(14.0, south), (17.0, south + 10.0)].map(|(x, z)| rig.place_of(Point::new(x, z)));
        rig.drag(from, to);
        match rig.sent()[..] {
            [PilotCommand::Edit(Edit::AddKeepOut(kept))] => kept.heights,
            ref other => panic!("{other:?}"),
        }
    };
    assert_eq!([heights(14.0), heights(28.0)], [Some([2.0, 5.0]), None]);
}

#[test]
fn a_place_has_its_floor_except_on_a_simulated_flat_grid() {
    let mut rig = Rig::on_bridge(DECK);
    rig.type_in("place add here\nhere\n");
    assert_eq!(rig.sent(), [PilotCommand::Go(DECK)]);
    rig.publish(|snapshot| snapshot.map.grid = crate::grid::Grid::sketch(&["."]).into());
    rig.type_in("here\n20.5,4,20.5\n");
    assert_eq!(rig.sent(), [DECK.at.into(), DECK].map(PilotCommand::Go));
    rig.publish(|snapshot| snapshot.live = true);
    rig.type_in("here\n");
    assert_eq!(rig.sent(), [PilotCommand::Go(DECK)]);
}
