//! Routes on what the mod surveys of the real game. Nobody walks them.

use gridpilot::geo::Point3;
use serde_json::{Value, json};

use crate::desk::wait_until;
use crate::game::Game;
use crate::trips::{Kind, Trip, typed};

/// The route, once the survey has shown one that ends on the floor at `to`.
fn route(game: &Game, from: Point3, to: Point3, more: &str) -> Value {
    let line = format!("plan --from {} --to {} {more}", typed(from), typed(to));
    let mut route = Value::Null;
    wait_until(&line, || {
        route = game.gridpilot(&line).finish().1;
        let last = route["heights"].as_array().and_then(|all| all.last());
        route["goal_snap_m"] == 0.0 && last == Some(&json!(to.y))
    });
    route
}

fn count(route: &Value, kind: &str) -> usize {
    let legs = route["legs"].as_array().unwrap().iter();
    legs.filter(|leg| leg["kind"] == kind).count()
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn the_survey_has_routes_up_a_hill_into_a_cave_and_up_the_stairs_of_a_house() {
    let game = Game::new(1, "");
    for (number, kind) in [Kind::Hill, Kind::Cave, Kind::House]
        .into_iter()
        .enumerate()
    {
        let Trip { from, to, .. } = Trip::draw(&game, kind, 1, number);
        // The survey reaches 96 m, so both ends are seen by standing at each.
        game.put(from, 0.0);
        game.put([to.x, to.y, to.z], 0.0);
        let whole = route(&game, from.into(), to, "--set planner.risk_cost=100");
        let [jumps, drops] = ["jump", "drop"].map(|kind| count(&whole, kind));
        let length_m = whole["length_m"].as_f64().unwrap();
        println!("{kind:?}: {length_m:.0} m, {jumps} jumps, {drops} drops");
        match kind {
            Kind::Cave => assert!(drops >= 6),
            Kind::House => {
                let downstairs = Point3::new(to.x, to.y - 4.0, to.z);
                let upstairs = route(&game, downstairs, to, "--set body.jump_m=0");
                let mut waypoints = upstairs["waypoints"].as_array().unwrap().iter();
                let is_at_front_of_stairs = |at: &Value| at[1] == to.z - 1.0;
                assert!(waypoints.any(is_at_front_of_stairs), "{upstairs}");
            }
            _ => assert!(jumps > 0),
        }
    }
}
