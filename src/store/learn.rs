//! What walking teaches about a map.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Grid, Terrain};
use crate::mover::track::floors_along;
use crate::nav::{self, Observation, Status, TripResult};
use crate::plan::{Amendment, SAME_FLOOR_M};
use crate::store::Overlay;
use crate::store::maps::Loaded;

/// A longer gap between two readings is not filled in.
const LONGEST_GAP_S: f64 = 0.5;
/// A step of more than this many times the sprint speed, and the slack, was not walked.
const FASTEST_SPRINTS: f64 = 1.5;
const STEP_SLACK_M: f64 = 1.0;
/// Two meetings with cells this near to each other are with the same obstacle.
const SAME_OBSTACLE_M: f64 = 4.0;
/// And they may differ in height by this much more for each metre between them.
const SAME_OBSTACLE_SLOPE: f64 = 0.25;
/// A fence is presumed to go on for this many times the length that was felt, within limits.
const PRESUMED_SHARE: f64 = 1.5;
const PRESUMED_M: (f64, f64) = (4.0, 15.0);
/// Anything shorter is a post, and has no direction.
const SHORTEST_FENCE_M: f64 = 1.5;

/// Watches the character, whoever steers it, and gathers what the map does not know yet.
pub(crate) struct Learner {
    max_error_m: f64,
    top_speed: f64,
    stale_s: f64,
    /// The last reading, if it was trusted.
    last: Option<(f64, Spot)>,
    /// Each with its floor's height in whole metres.
    walked: BTreeSet<(Cell, Option<i32>)>,
    has_backed_away: bool,
    /// Whether obstacles have left no route.
    was_shut_in: bool,
    findings: Findings,
}

/// Ground that was walked, obstacles that were met and falls, in world terms.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    walked: Vec<Spot>,
    obstacles: Vec<MetObstacle>,
    falls: Vec<Spot>,
}

#[derive(Debug)]
struct MetObstacle {
    cells: Vec<Spot>,
    /// Where the character last touched it.
    left_at: Point,
    /// One bump may have been a passer-by. This was run into again.
    is_repeated: bool,
}

impl MetObstacle {
    /// The two nearest of its cells and `others`, if they are near enough to be one obstacle.
    fn gap_to(&self, others: &[Spot]) -> Option<(Spot, Spot)> {
        let apart = |(a, b): &(Spot, Spot)| a.at.distance(b.at);
        let pairs = self
            .cells
            .iter()
            .flat_map(|&ours| others.iter().map(move |&theirs| (ours, theirs)));
        pairs
            .filter(|pair| apart(pair) <= SAME_OBSTACLE_M)
            .filter(|pair| {
                (pair.0).is_level_with(pair.1.y, SAME_FLOOR_M + SAME_OBSTACLE_SLOPE * apart(pair))
            })
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
    }

    fn add_line(&mut self, grid: &Grid, from: Spot, to: Point) {
        let goes_on = |&(cell, y): &(Cell, Option<f64>)| {
            grid.is_passable(cell, true) && y.is_some() == from.y.is_some()
        };
        let open = floors_along(grid, from, to).take_while(goes_on);
        self.cells
            .extend(open.map(|(cell, y)| Spot::new(grid.centre(cell), y)));
    }

    /// Only the end that the character went round is known to be an end. Left as it is,
    /// the other would look as good, and the next route would run into the rest of the fence.
    fn presume_far_end(&mut self, grid: &Grid) {
        let by_distance = |a: &Spot, b: &Spot| {
            a.at.distance(self.left_at)
                .total_cmp(&b.at.distance(self.left_at))
        };
        let cells = self.cells.iter().copied();
        if let (Some(near), Some(far)) =
            (cells.clone().min_by(by_distance), cells.max_by(by_distance))
            && near.at.distance(far.at) >= SHORTEST_FENCE_M
        {
            let length_m =
                (PRESUMED_SHARE * near.at.distance(far.at)).clamp(PRESUMED_M.0, PRESUMED_M.1);
            self.add_line(grid, far, far.at + (far.at - near.at).unit() * length_m);
        }
    }
}

impl Learner {
    pub fn new(config: &Config) -> Self {
        Self {
            max_error_m: config.learning.max_error_m,
            top_speed: FASTEST_SPRINTS * config.movement.sprint_speed,
            stale_s: config.nav.stale_pose_s,
            last: None,
            walked: BTreeSet::new(),
            has_backed_away: false,
            was_shut_in: false,
            findings: Findings::default(),
        }
    }

    /// Takes in one tick. `trip` is the navigator's view of it, unless the player is steering,
    /// and `floor_y` is the height of the character's floor on a terrain.
    pub fn watch(
        &mut self,
        map: &Loaded,
        seen: &Observation,
        trip: Option<&Status>,
        floor_y: Option<f64>,
    ) {
        // A walk on no known floor would count for all of them.
        let knows_floor = floor_y.is_some() == map.learned.floors().is_some();
        let now = self.trusted_position(seen, trip).filter(|_| knows_floor);
        let now = now.map(|at| (seen.t, Spot::new(at, floor_y)));
        let (Some((then_s, from)), Some((now_s, to))) =
            (std::mem::replace(&mut self.last, now), now)
        else {
            return;
        };
        let gap_s = now_s - then_s;
        if gap_s > LONGEST_GAP_S || from.at.distance(to.at) > self.top_speed * gap_s + STEP_SLACK_M
        {
            return;
        }
        for (cell, y) in floors_along(&map.learned, from, to.at) {
            let spot = Spot::new(map.learned.centre(cell), y.or(to.y));
            if is_news(map, cell, spot) && self.walked.insert((cell, spot.y.map(|y| y as i32))) {
                self.findings.walked.push(spot);
            }
        }
    }

    fn trusted_position(&self, seen: &Observation, trip: Option<&Status>) -> Option<Point> {
        let pose = seen.pose.as_ref()?;
        let on_foot = seen.hud.world && !seen.hud.on_rack;
        let fresh = pose.sample_t.is_none_or(|t| seen.t - t <= self.stale_s);
        if !(on_foot && fresh && pose.anchor_set && pose.position_trusted && pose.odom_ok) {
            return None;
        }
        match trip {
            Some(trip) => trip
                .position
                .filter(|_| trip.position_error_m <= self.max_error_m),
            None => pose
                .position()
                .filter(|_| pose.absolute || !pose.sync_needed),
        }
    }

    /// Takes in what a navigator on `grid` met on one tick.
    pub fn note(&mut self, grid: &Grid, events: &[nav::NavEvent]) {
        for event in events {
            self.findings.falls.extend(event.hazards());
            match event {
                nav::NavEvent::Recovering { .. } => self.has_backed_away = true,
                nav::NavEvent::WayShut { .. } => self.was_shut_in = true,
                nav::NavEvent::ObstacleMet { at, cells, heights } => {
                    let spot = |(index, &cell)| {
                        Spot::new(grid.centre(cell), heights.get::<usize>(index).copied())
                    };
                    let cells = cells.iter().enumerate().map(spot);
                    self.meet(grid, *at, cells.collect());
                }
                _ => {}
            }
        }
    }

    fn meet(&mut self, grid: &Grid, at: Point, cells: Vec<Spot>) {
        let is_repeated = std::mem::take(&mut self.has_backed_away);
        for known in &mut self.findings.obstacles {
            if let Some((from, to)) = known.gap_to(&cells) {
                known.add_line(grid, from, to.at);
                known.cells.extend(cells);
                (known.left_at, known.is_repeated) = (at, true);
                return;
            }
        }
        self.findings.obstacles.push(MetObstacle {
            cells,
            left_at: at,
            is_repeated,
        });
    }

    /// Takes in how the trip ended. If it arrived, then it found a way round all that it met,
    /// or what shut the way has gone.
    pub fn conclude(&mut self, grid: &Grid, trip: &Status) {
        if trip
            .outcome
            .is_some_and(|outcome| outcome.result == TripResult::Arrived)
        {
            if self.was_shut_in {
                self.findings.obstacles.clear();
            }
            for obstacle in &mut self.findings.obstacles {
                obstacle.presume_far_end(grid);
            }
        }
    }

    /// All that has been gathered since the last call, if anything has.
    pub fn take(&mut self) -> Option<Findings> {
        self.walked.clear();
        (self.has_backed_away, self.was_shut_in) = (false, false);
        let findings = std::mem::take(&mut self.findings);
        (findings.walked.len() + findings.obstacles.len() + findings.falls.len() > 0)
            .then_some(findings)
    }
}

/// Whether the map would change for knowing that `spot`, in `cell`, was stood on.
fn is_news(map: &Loaded, cell: Cell, spot: Spot) -> bool {
    let is_hazard =
        |it: &Spot| map.learned.cell_at(it.at) == cell && it.is_level_with(spot.y, SAME_FLOOR_M);
    let is_doubted = map.learned.terrain(cell) != Some(Terrain::Free)
        || map.map.amendments.at(cell, spot.y) == Some(Amendment::Obstacle)
        || map.map.hazards.iter().any(is_hazard);
    // A wall in the user's grid outranks a position that is a little off.
    is_doubted && map.map.base.terrain(cell) != Some(Terrain::Blocked)
}

impl Findings {
    /// Writes this into the overlay of `grid`, where an obstacle blocks once it has been met twice.
    pub fn teach(&self, overlay: &mut Overlay, grid: &Grid) {
        overlay.walk(grid, self.walked.iter().copied());
        let cells = |obstacle: &MetObstacle| obstacle.cells.clone();
        let repeated = self
            .obstacles
            .iter()
            .filter(|obstacle| obstacle.is_repeated);
        overlay.meet_obstacle(grid, self.obstacles.iter().flat_map(cells));
        overlay.meet_obstacle(grid, repeated.flat_map(cells));
        overlay.fall(grid, self.falls.iter().copied());
    }
}
