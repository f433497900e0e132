//! A terrain's links as they really are: narrow ways to go along, ladders, and lifts with a prompt.

use std::sync::Arc;

use super::body::Body;
use super::steps::STEP_S;
use super::world::World;
use crate::geo::{Point, Point3};
use crate::grid::Grid;
use crate::grid::terrain::{LinkKind, TerrainLink};

/// A lift's prompt shows this near to its bottom, on the level...
const PROMPT_M: f64 = 2.0;
/// ...and, like a passage, to feet that are within this of its height.
const LEVEL_M: f64 = 1.5;
/// A passage reaches this far to each side of its line.
const HALF_WIDTH_M: f64 = 1.0;
/// It is got onto by going within 60° of its way, unless it is so upright as to have none.
const ALONG_COSINE: f64 = 0.5;
const UPRIGHT_M: f64 = 0.3;
/// A body takes to a passage where there is no ground this far ahead.
const EDGE_M: f64 = 0.3;
/// The quickest ways up and down a passage, in m/s.
const CLIMB_SPEED: f64 = 2.0;
const DESCENT_SPEED: f64 = 6.0;
/// Getting off a passage takes this long, in which no other is got onto.
const GETTING_OFF_S: f64 = 0.6;
/// A ladder holds a body whose middle is within this of its own, up to that much over its top.
const RUNGS_M: f64 = 0.5;
const OVER_TOP_M: f64 = 0.2;
/// The links at hand are listed anew after a move of this length.
const AT_HAND_M: f64 = 10.0;

#[derive(Clone, Debug)]
pub(super) struct Links {
    grid: Arc<Grid>,
    /// The first ends of those that do not work.
    broken: Vec<Point3>,
    /// Each way of those near the place where they were last listed.
    at_hand: Option<(Point, Vec<TerrainLink>)>,
    on: Option<Transit>,
    getting_off_s: f64,
}

/// A body that is on a link.
#[derive(Clone, Copy, Debug)]
struct Transit {
    /// Where it got on, and where it will get off.
    ends: [Point3; 2],
    share: f64,
    kind: LinkKind,
    /// The level way that leads on.
    way: Point,
}

impl Links {
    pub fn new(grid: Arc<Grid>) -> Self {
        Self {
            grid,
            broken: Vec::new(),
            at_hand: None,
            on: None,
            getting_off_s: 0.0,
        }
    }

    /// Breaks the one with an end nearest to `at`, or else all.
    pub fn break_at(&mut self, at: Option<Point3>) {
        let mut links = Vec::from_iter(self.grid.links().iter().map(|it| it.ends));
        if let Some(at) = at {
            let off_m = |ends: &[Point3; 2]| ends[0].distance(at).min(ends[1].distance(at));
            links = Vec::from_iter(
                links
                    .into_iter()
                    .min_by(|a, b| off_m(a).total_cmp(&off_m(b))),
            );
        }
        self.broken.extend(links.into_iter().map(|ends| ends[0]));
        self.at_hand = None;
    }

    pub fn is_broken(&self, first_end: Point3) -> bool {
        self.broken.contains(&first_end)
    }

    pub fn mend(&mut self) {
        self.broken.clear();
        self.at_hand = None;
    }

    /// The body has been put somewhere else.
    pub fn let_go(&mut self) {
        self.on = None;
    }

    pub fn holds_body(&self) -> bool {
        self.on.is_some()
    }

    /// Whether a lift's prompt shows to a character at `at`. A broken one's does not.
    pub fn has_prompt(&self, at: Point3) -> bool {
        self.lift_at(at).is_some()
    }

    fn lift_at(&self, at: Point3) -> Option<TerrainLink> {
        let is_offered = |link: &&TerrainLink| {
            link.is_lift()
                && link.ends[0].ground().distance(at.ground()) <= PROMPT_M
                && (link.ends[0].y - at.y).abs() <= LEVEL_M
        };
        let (_, links) = self.at_hand.as_ref().filter(|_| self.on.is_none())?;
        links.iter().find(is_offered).copied()
    }

    /// Whether a body at `at` has hold of a ladder.
    pub fn is_on_ladder(&self, at: Point3) -> bool {
        let holds = |link: &TerrainLink| {
            let [foot, top] = link.ends;
            matches!(link.kind, LinkKind::Ladder { .. })
                && (at.x - foot.x).abs().max((at.z - foot.z).abs()) < RUNGS_M
                && (foot.y..top.y + OVER_TOP_M).contains(&at.y)
        };
        (self.at_hand.as_ref()).is_some_and(|(_, links)| links.iter().any(holds))
    }

    /// Takes a lift's prompt; returns whether there was one.
    pub fn interact(&mut self, at: Point3, world: &World) -> bool {
        let lift = self.lift_at(at);
        lift.inspect(|&lift| self.get_on(lift, at, Point::default(), world))
            .is_some()
    }

    fn get_on(&mut self, link: TerrainLink, at: Point3, way: Point, world: &World) {
        let end = world.room_near(link.ends[1].into());
        self.on = Some(Transit {
            ends: [at, end.and_then(|it| it.point3()).unwrap_or(link.ends[1])],
            share: 0.0,
            kind: link.kind,
            way,
        });
    }

    /// After a step on foot at the `velocity` that the keys ask for. A body takes to a passage
    /// where the ground stops it or ends, or by a jump.
    pub fn catch(&mut self, body: &Body, velocity: Point, is_stopped: bool, world: &World) {
        self.getting_off_s -= STEP_S;
        self.list_round(body.position);
        let Some((_, links)) = self.at_hand.as_ref().filter(|it| !it.1.is_empty()) else {
            return;
        };
        if self.getting_off_s > 0.0 || velocity == Point::default() {
            return;
        }
        let (at, heading) = (body.position, velocity.unit());
        let way_on = |link: &TerrainLink| {
            let ([from, to], length_m) = (link.ends, link.level_length_m());
            let foot = at.nearest_on(from.ground(), to.ground());
            let (way, share) = match length_m < UPRIGHT_M {
                true => (heading, 0.0),
                false => (
                    (to.ground() - from.ground()).unit(),
                    from.ground().distance(foot) / length_m,
                ),
            };
            let line_y = from.y + (to.y - from.y) * share;
            let heights = from.y.min(line_y) - LEVEL_M..=from.y.max(line_y) + LEVEL_M;
            let is_past = share >= 1.0 && (to.y - body.height).abs() <= LEVEL_M;
            (matches!(link.kind, LinkKind::Passage { .. })
                && foot.distance(at) <= HALF_WIDTH_M
                && heights.contains(&body.height)
                && way.dot(heading) >= ALONG_COSINE
                && !is_past)
                .then_some((*link, way))
        };
        let has_ground_ahead = || {
            let feet = world.standing(body.height);
            let support = world.support(at + heading * EDGE_M, feet);
            support.is_some_and(|it| {
                it.floor.is_ground() && body.height - it.floor.height_m() <= world.shape.body.step_m
            })
        };
        if let Some((link, way)) = links.iter().find_map(way_on)
            && (is_stopped || body.is_in_flight() || !has_ground_ahead())
        {
            self.get_on(link, Point3::new(at.x, body.height, at.z), way, world);
        }
    }

    fn list_round(&mut self, at: Point) {
        if (self.at_hand.as_ref()).is_some_and(|it| it.0.distance(at) <= AT_HAND_M) {
            return;
        }
        let is_at_hand = |link: &&TerrainLink| {
            let [from, to] = link.ends.map(Point3::ground);
            at.distance(at.nearest_on(from, to)) <= AT_HAND_M + PROMPT_M
                && !self.is_broken(link.ends[0])
        };
        let links = self.grid.links().iter().filter(is_at_hand);
        self.at_hand = Some((at, links.flat_map(|it| it.ways()).collect()));
    }

    /// One step on a link. Along a passage, the keys take the body on or back.
    pub fn carry(&mut self, body: &mut Body, velocity: Point) {
        let Some(on) = &mut self.on else { return };
        let [from, to] = on.ends;
        on.share += match on.kind {
            LinkKind::Lift { seconds } => STEP_S / seconds.max(STEP_S),
            _ if velocity == Point::default() => 0.0,
            _ => {
                body.swing_to(velocity.bearing());
                let onward = velocity.dot(on.way).signum();
                let rise_m = (to.y - from.y) * onward;
                let whole_s = (from.ground().distance(to.ground()) / velocity.length())
                    .max(rise_m / CLIMB_SPEED)
                    .max(-rise_m / DESCENT_SPEED);
                onward * STEP_S / whole_s.max(STEP_S)
            }
        };
        let (share, sprinting) = (on.share.clamp(0.0, 1.0), body.sprinting);
        let at = from.ground().lerp(to.ground(), share);
        body.put(at, from.y + (to.y - from.y) * share);
        body.sprinting = sprinting;
        if !(0.0..1.0).contains(&on.share) {
            (self.on, self.getting_off_s) = (None, GETTING_OFF_S);
        }
    }
}
