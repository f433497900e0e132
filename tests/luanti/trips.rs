//! The trips that the judge draws, between ends that the game's own `find_path` joins.

use gridpilot::geo::Point3;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Untouched terrain, on which the game's route jumps up at least ten times.
    Hill,
    /// Down into a cave that the judge digs.
    Cave,
    /// Up the stairs of a house that the judge builds.
    House,
    /// Any untouched terrain.
    Open,
    /// Into a hut, by a door or a gate that is shut.
    Door,
    /// Onto a tower.
    Ladder,
    /// Along a canal, with no other way.
    Swim,
}

impl Kind {
    /// The trips in a world are of these kinds, in turn.
    pub const TURNS: [Self; 8] = {
        use Kind::{Cave, Hill, House, Open};
        [Hill, Cave, House, Open, Hill, Open, Hill, Hill]
    };
}

#[derive(Deserialize)]
pub struct Trip {
    pub from: [f64; 3],
    pub facing: f64,
    pub to: Point3,
    pub door: Option<[f64; 3]>,
    /// The length of the game's own route, which never goes diagonally.
    pub route_m: f64,
    /// How many nodes that route goes up.
    pub climb_m: f64,
    /// Whether it goes through a gap one node high. The trip counts all the same.
    pub crawls: bool,
}

impl Trip {
    pub fn draw(game: &Game, kind: Kind, seed: u64, number: usize) -> Self {
        let order = json!({"order": "draw", "kind": kind, "number": 1000 * seed + number as u64});
        serde_json::from_value(game.order(order)).unwrap()
    }
}

/// As the command line takes it.
pub fn typed(Point3 { x, y, z, .. }: Point3) -> String {
    format!("{x},{y},{z}")
}
