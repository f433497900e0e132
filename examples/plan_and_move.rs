//! Plans a route round a wall, and carries a unit along it on a virtual clock.

use std::error::Error;

use gridpilot::config::Config;
use gridpilot::geo::Point;
use gridpilot::grid::{Cell, Grid, Meta, Terrain};
use gridpilot::mover::{Mover, MoverEvent, STEP_S};
use gridpilot::plan::{Map, Planner, Request};

fn main() -> Result<(), Box<dyn Error>> {
    // `Grid::load` reads a .grid.npz or a .map instead.
    let mut grid = Grid::new(40, 60, vec![Terrain::Free as u8; 40 * 60], Meta::default())?;
    for row in 0..30 {
        grid.set(Cell::new(row, 30), Terrain::Blocked);
    }

    let config = Config::default();
    let planner = Planner::new(Map::new(grid, Vec::new()), &config);
    let start = Point::new(5.0, 5.0);
    let route = planner.plan(&Request::new(start, Point::new(55.0, 5.0)))?;
    println!(
        "{:.1} m through {} waypoints",
        route.length_m,
        route.waypoints.len()
    );

    let mut unit = Mover::new(start);
    unit.start_route(0.0, &route, &config.movement);
    for now_s in (0..).map(|step| f64::from(step) * STEP_S) {
        for event in unit.advance(now_s) {
            match event {
                MoverEvent::PathAhead { t, points, .. } => {
                    println!("{t:5.2} s: heading for {}", points[0])
                }
                MoverEvent::Arrived { t, position, .. } => {
                    println!("{t:5.2} s: arrived at {position}")
                }
                _ => {}
            }
        }
        if unit.time_left_s(now_s) == 0.0 {
            break;
        }
    }
    Ok(())
}
