//! Draws faults for a trip, and keeps only those that leave a way through.

use super::soak_map::{free_point, is_direct};
use crate::game::sim::random::{Random, Stream};
use crate::game::sim::{FENCE_RADIUS_M, Fault, HiddenWalls, Obstacle, ScheduledFault, World};
use crate::game::trial::Trial;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Terrain};
use crate::plan::{Planner, Request, Route};

/// A way round an obstacle may go this far from free ground.
const STRAY_CELLS: i32 = 2;
/// Obstacles keep this far from the start and the goal.
const END_CLEARANCE_M: f64 = 3.0;
/// A way past water keeps this far from it.
const BANK_M: f64 = 0.5;
/// The same for a camp.
const CAMP_BANK_M: f64 = 2.0;
const OTHER_MAP: &str = "elsewhere";

/// Gives `trial` one to three faults along `route`.
pub(super) fn draw(trial: &mut Trial, route: &Route, planner: &Planner) {
    let mut random = Random::new(trial.seed, Stream::Mischief);
    let wanted = 1 + random.index(3);
    trial.other_maps = vec![OTHER_MAP.into()];
    let world = World::new(trial.ground.grid.clone(), &trial.config);
    while trial.faults.len() < wanted {
        trial.faults.extend(one(route, &world, &mut random));
        if !leaves_a_way(trial, planner) {
            trial.faults.pop();
        }
    }
}

fn one(route: &Route, world: &World, random: &mut Random) -> Option<ScheduledFault> {
    let at_m = route.length_m * random.between(0.1, 0.9);
    let (at, ahead) = along(route, at_m)?;
    let fault = match random.index(11) {
        kind @ 0..=2 => return Some(barrier(at, ahead, kind == 0, random).into()),
        3 => {
            let boulder = Fault::Obstacle {
                from: at,
                to: None,
                radius_m: Some(random.between(0.5, 2.5)),
                low: false,
            };
            return Some(boulder.into());
        }
        4 => {
            return Some(
                Fault::UnknownWalls {
                    share: Some(random.between(0.1, 1.0)),
                }
                .into(),
            );
        }
        5 => {
            let fault = Fault::DropOut {
                seconds: Some(random.between(0.1, 3.0)),
            };
            return Some(ScheduledFault {
                every_s: Some(20.0),
                ..fault.into()
            });
        }
        6 => Fault::LostTrust {
            seconds: Some(random.between(0.1, 3.0)),
        },
        7 => Fault::Shove {
            distance_m: Some(random.between(1.0, 8.0)),
            bearing: None,
        },
        8 => {
            let to = free_point(world, at, random.between(10.0, 80.0), random)?;
            Fault::Teleport {
                to: Some(to),
                distance_m: None,
            }
        }
        9 => Fault::MapChange {
            map_id: OTHER_MAP.into(),
            to: None,
        },
        _ => Fault::PositionJump { distance_m: None },
    };
    Some(ScheduledFault::after(at_m, fault))
}

/// A fence or a low wall of 2 to 20 m, across the way `ahead` at `at`.
pub(super) fn barrier(at: Point, ahead: Point, low: bool, random: &mut Random) -> Fault {
    let across = ahead.bearing().turned(random.between(60.0, 120.0)).step();
    Fault::Obstacle {
        from: at - across * random.between(1.0, 10.0),
        to: Some(at + across * random.between(1.0, 10.0)),
        radius_m: Some(FENCE_RADIUS_M),
        low,
    }
}

/// The point `metres` along `route`, and its direction there.
pub(super) fn along(route: &Route, mut metres: f64) -> Option<(Point, Point)> {
    route.waypoints.windows(2).find_map(|leg| {
        let (length, ahead) = (
            leg[0].at.distance(leg[1].at),
            (leg[1].at - leg[0].at).unit(),
        );
        metres -= length;
        (metres <= 0.0).then(|| (leg[1].at + ahead * metres, ahead))
    })
}

/// Whether the goal can be reached, on the true map, from the start and from
/// wherever the character is teleported to.
pub(super) fn leaves_a_way(trial: &Trial, planner: &Planner) -> bool {
    let mut world = World::new(trial.ground.grid.clone(), &trial.config);
    let (mut starts, mut flooded) = (vec![trial.start], Vec::new());
    for scheduled in &trial.faults {
        match scheduled.fault {
            Fault::Obstacle {
                from,
                to,
                radius_m: Some(radius_m),
                low,
            } => {
                world.add(Obstacle {
                    from,
                    to: to.unwrap_or(from),
                    radius_m,
                    low,
                });
            }
            Fault::UnknownWalls { share: Some(share) } => {
                world.hidden_walls = Some(HiddenWalls {
                    seed: trial.seed,
                    share,
                    spared: trial.start.at,
                });
            }
            Fault::Water { from, to } => {
                let bank = Point::new(BANK_M, BANK_M);
                let [low, high] = [from - bank, to + bank].map(|at| world.grid.cell_at(at));
                let cells = |row| (low.col..=high.col).map(move |col| Cell::new(row, col));
                flooded.extend((low.row..=high.row).flat_map(cells));
            }
            Fault::Camp {
                at,
                radius_m: Some(radius_m),
                respawn,
            } => {
                let (grid, reach_m) = (&world.grid, radius_m + CAMP_BANK_M);
                let round = square(grid.cell_at(at.at), (reach_m / grid.cell_size()) as i32 + 1);
                flooded.extend(round.filter(|&cell| grid.centre(cell).distance(at.at) <= reach_m));
                starts.extend(respawn);
            }
            Fault::Teleport { to, .. } => starts.extend(to),
            _ => {}
        }
    }
    let is_clear = |end: &Spot| {
        world
            .obstacles()
            .iter()
            .all(|it| it.distance(end.at) > END_CLEARANCE_M)
            && flooded
                .iter()
                .all(|&cell| world.grid.centre(cell).distance(end.at) > END_CLEARANCE_M)
    };
    if !starts.iter().chain([&trial.trip.goal]).all(is_clear) {
        return false;
    }
    let mut request = Request {
        walk_only: true,
        obstacles: flooded.into_iter().map(|cell| (cell, None)).collect(),
        ..Request::new(trial.start, trial.trip.goal)
    };
    for obstacle in world.obstacles().iter().filter(|obstacle| !obstacle.low) {
        add_obstacle(&mut request, obstacle, &world);
    }
    request
        .opened
        .retain(|&cell| !request.obstacles.contains(&(cell, None)));
    starts.into_iter().all(|start| {
        request.start = start;
        planner
            .plan(&request)
            .is_ok_and(|route| is_direct(&route, start))
    })
}

/// Blocks the cells that `obstacle` leaves no room in, and opens the walkable unknown ones beside it.
fn add_obstacle(request: &mut Request, obstacle: &Obstacle, world: &World) {
    let grid = &world.grid;
    let reach_m = obstacle.from.distance(obstacle.to) / 2.0 + obstacle.radius_m;
    let reach = (reach_m / grid.cell_size()) as i32 + 2 * STRAY_CELLS;
    for cell in square(grid.cell_at(obstacle.from.lerp(obstacle.to, 0.5)), reach) {
        if world.is_wall(cell) {
            continue;
        }
        if obstacle.distance(grid.centre(cell)) < world.shape.body.radius_m + grid.cell_size() / 2.0
        {
            request.obstacles.push((cell, None));
        } else if grid.terrain(cell) == Some(Terrain::Unknown)
            && square(cell, STRAY_CELLS).any(|near| grid.is_passable(near, false))
        {
            request.opened.push(cell);
        }
    }
}

fn square(middle: Cell, reach: i32) -> impl Iterator<Item = Cell> {
    (-reach..=reach)
        .flat_map(move |rows| (-reach..=reach).map(move |cols| middle.offset(rows, cols)))
}
