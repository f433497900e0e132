//! A leg on zip lines: the hand-overs between walking, boarding, riding and getting down.

use super::runner::Runner;
use crate::geo::{Point, Point3, Spot};
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::zip::{Boarder, Dismounter, Ride, RideEnd, is_beside, way_down};
use crate::nav::{Boarding, NavEvent, Reason, ReplanCause, State, Status, ZipPhase};
use crate::plan::Leg;

/// With a long delay, waiting to see the character at the rack would carry it past, so the
/// approach also begins when it would slide to within this share of `ride.approach_m`.
const SLIDE_SHARE: f64 = 0.4;
/// With this little left, the walk has no more to say about the way to the rack.
const WALK_OVER_M: f64 = 1.0;
/// A failure can mean a long way round, so it earns the time of this many obstacles.
const FAILURE_SETBACKS: u32 = 2;
/// Floors for the lengths that a ride's progress is a share of, which may be nothing.
const SHORTEST_HOP_M: f64 = 0.1;
const SHORTEST_REST_M: f64 = 1.0;

/// What the character is doing with a zip line.
#[derive(Clone, Debug)]
pub(in crate::nav) enum RideLeg {
    Boarding(Boarder),
    /// On this rack, waiting for a route from it.
    Standing(Point3),
    Riding(Ride),
    Dismounting(Dismounter),
}

impl Runner for RideLeg {
    fn state(&self, _cx: &Context) -> Option<State> {
        Some(match self {
            Self::Boarding(_) => State::ZipLineApproach,
            _ => State::ZipLine,
        })
    }

    fn advance(&mut self, cx: &Context, course: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        if let Self::Boarding(boarder) = self {
            let rack = boarder.rack;
            match board(boarder, cx, course, out)? {
                Boarding::Boarded => *self = Self::Standing(rack),
                _ => return Some(give_up_on_rack(rack, out)),
            }
            course?;
        }
        match self {
            _ if out.progress.is_out_of_time(cx) => Some(Ask::Finish(Reason::TimeLimit)),
            Self::Standing(rack) => {
                *self = leave_rack(*rack, cx, course);
                None
            }
            Self::Dismounting(dismounter) => dismounter.advance(cx, &mut out.driver),
            Self::Riding(_) | Self::Boarding(_) => self.ride(cx, out),
        }
    }

    fn is_on_foot(&self) -> bool {
        false
    }

    fn needs_heading(&self, cx: &Context) -> bool {
        match self {
            Self::Boarding(boarder) => !boarder.is_committed(),
            Self::Riding(ride) => ride.needs_heading() && cx.hud.on_rack,
            Self::Standing(_) | Self::Dismounting(_) => false,
        }
    }

    /// A ride explains why there is no pose: it hides the minimap, and every cue.
    fn skips_gates(&self, cx: &Context, has_pose: bool) -> bool {
        let is_blank = !has_pose && !cx.hud.world && !cx.hud.on_rack;
        is_blank && matches!(self, Self::Riding(ride) if ride.may_be_moving(cx))
    }

    fn may_have_opened_menu(&self) -> bool {
        matches!(self, Self::Boarding(boarder) if boarder.is_committed())
    }

    fn is_committed(&self) -> bool {
        !matches!(self, Self::Boarding(boarder) if !boarder.is_committed())
    }

    fn break_off(&mut self) -> bool {
        let Self::Riding(ride) = self else {
            return true;
        };
        ride.cut_short();
        false
    }

    fn survives_new_map(&self, cx: &Context) -> bool {
        let is_open = |&rack: &Point3| !cx.ground.is_closed(cx.map.grid.rack_foot(rack));
        match self {
            Self::Boarding(_) => cx.map.grid.is_growing(),
            Self::Standing(_) => false,
            Self::Riding(ride) => ride.racks().last().is_some_and(is_open),
            Self::Dismounting(_) => true,
        }
    }

    fn standing_on(&self) -> Option<Point3> {
        match *self {
            Self::Standing(rack) => Some(rack),
            _ => None,
        }
    }

    /// The locator cannot follow a ride, so this is where it should have got to.
    fn position(&self, cx: &Context) -> Option<Point> {
        let Self::Riding(ride) = self else {
            return self.rack().map(Point3::ground);
        };
        let (from, to) = (ride.racks()[0], ride.racks()[1]);
        let ridden_m = ride.riding_s(cx.clock.now_s) * cx.config.movement.zip_speed;
        let share = (ridden_m / from.distance(to).max(SHORTEST_HOP_M)).min(1.0);
        Some(from.ground().lerp(to.ground(), share))
    }

    fn floor(&self, cx: &Context) -> Option<Spot> {
        let rack = self.rack()?;
        let foot = cx.map.grid.rack_foot(rack);
        Some(Spot::new(foot.at, foot.y.or(Some(rack.y))))
    }

    fn show(&self, course: Option<&Course>, status: &mut Status) {
        // How many of the chain's racks are not behind, once the first has been left.
        let (phase, racks_left) = match self {
            Self::Boarding(boarder) => return status.zip_phase = Some(boarder.phase()),
            Self::Standing(_) => (ZipPhase::Aiming, None),
            Self::Dismounting(..) => (ZipPhase::Dismounting, Some(1)),
            Self::Riding(ride) => (ride.phase(), Some(ride.racks().len())),
        };
        status.zip_phase = Some(phase);
        let Some((course, at)) = course.zip(status.position) else {
            return;
        };
        if racks_left.is_some() {
            status.next_waypoint = course.next_leg_waypoint().map_or(1, |first| first + 1);
        }
        let Some(chain) = chain(course) else { return };
        let done = racks_left.map_or(0, |left| chain.len().saturating_sub(left));
        let hops = chain[..=done].windows(2);
        let hops_m: f64 = hops.map(|hop| hop[0].distance(hop[1])).sum();
        let ridden_m = hops_m + chain[done].ground().distance(at);
        let share = 1.0 - (ridden_m / course.beyond_m.max(SHORTEST_REST_M)).min(1.0);
        status.remaining_m = course.beyond_m * share;
        status.remaining_s = course.beyond_s * share;
    }
}

impl RideLeg {
    /// Boarding begins once it is time to slow down for `rack`.
    pub fn if_due(rack: Point3, cx: &Context, course: &Course) -> Option<Self> {
        let approach_m = cx.config.ride.approach_m;
        let on_line_m = course.follower.line().length_m() - course.lead_m;
        let left_m = course.intent?.to_go_m.max(on_line_m);
        let distance_m = |at: Point| at.distance(rack.ground());
        let is_near = left_m <= approach_m
            && (distance_m(cx.estimator.position()?) <= approach_m
                || distance_m(cx.outlook().rest) <= SLIDE_SHARE * approach_m);
        (is_near || left_m <= WALK_OVER_M)
            .then(|| Self::Boarding(Boarder::new(rack, cx.clock.now_s)))
    }

    /// The rack that the character last stood on.
    fn rack(&self) -> Option<Point3> {
        match self {
            Self::Dismounting(dismounter) => Some(dismounter.rack),
            Self::Riding(ride) => Some(ride.racks()[0]),
            _ => self.standing_on(),
        }
    }

    fn ride(&mut self, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let Self::Riding(ride) = self else {
            return None;
        };
        let (from, had_moved) = (ride.racks()[0], ride.has_moved());
        let end = ride.advance(cx, &mut out.memory.zip, &mut out.driver, &mut out.events);
        out.summary.rides += u32::from(ride.has_moved() && !had_moved);
        let last_rack = match end {
            Some(RideEnd::Arrived(rack) | RideEnd::Stranded(rack)) => rack,
            _ => ride.racks()[0],
        };
        out.summary.distance_m += from.distance(last_rack);
        Some(match end? {
            RideEnd::Arrived(rack) => {
                let mut dismounter = Dismounter::new(rack, ride.way_down, cx.clock.now_s);
                let ask = dismounter.advance(cx, &mut out.driver);
                *self = Self::Dismounting(dismounter);
                ask?
            }
            RideEnd::Stranded(rack) => {
                *self = Self::Standing(rack);
                out.progress.setbacks += FAILURE_SETBACKS;
                Ask::PlanAgain(ReplanCause::ZipLine)
            }
            RideEnd::Grounded if !ride.has_moved() => {
                // The boarding was believed, but the character never left the ground.
                out.events.push(NavEvent::Boarding {
                    rack: from,
                    result: Boarding::NotBoarded,
                    retry: false,
                });
                give_up_on_rack(from, out)
            }
            RideEnd::Grounded => fail_on_foot(out),
            RideEnd::Lost => Ask::Finish(Reason::ZipFailed),
        })
    }
}

/// Does one tick of boarding; returns how that ended, unless it is to be tried again.
fn board(
    boarder: &mut Boarder,
    cx: &Context,
    course: Option<&Course>,
    out: &mut Outputs,
) -> Option<Boarding> {
    let (rack, retry) = (boarder.rack, boarder.is_retry);
    let is_hidden = |at: Point| !cx.ground.in_sight(at, rack.ground());
    let route = course.and_then(|course| course.intent).filter(|intent| {
        intent.to_go_m > WALK_OVER_M && cx.estimator.position().is_some_and(is_hidden)
    });
    let result = boarder.advance(cx, route.map(|it| it.bearing), &mut out.driver)?;
    out.events.push(NavEvent::Boarding {
        rack,
        result,
        retry,
    });
    if result == Boarding::NotBoarded && !retry {
        boarder.retry(cx.clock.now_s);
        return None;
    }
    Some(result)
}

fn give_up_on_rack(rack: Point3, out: &mut Outputs) -> Ask {
    out.driver.set_walking(false);
    out.memory.zip.unboardable.push(rack);
    out.memory.zip.has_failed = true;
    out.events.push(NavEvent::RackGivenUp { rack });
    fail_on_foot(out)
}

fn fail_on_foot(out: &mut Outputs) -> Ask {
    out.progress.setbacks += FAILURE_SETBACKS;
    Ask::EndLeg(Some(ReplanCause::ZipLine))
}

/// The racks of the ride at the end of the walk.
fn chain(course: &Course) -> Option<&[Point3]> {
    match course.next_leg()? {
        Leg::Ride { racks } => Some(racks),
        _ => None,
    }
}

/// Rides on if the route does so from this rack, and otherwise gets down.
fn leave_rack(rack: Point3, cx: &Context, course: Option<&Course>) -> RideLeg {
    // The planner may have taken an unlisted place for the rack beside it.
    let is_taken_for = |first: Point3| {
        cx.map.racks.iter().all(|it| it.position != rack)
            && is_beside(first, rack, cx)
            && course.and_then(Course::next_leg_waypoint) == Some(0)
    };
    let waypoints = course.into_iter().flat_map(|it| &it.route.waypoints);
    let waypoints = &Vec::from_iter(waypoints.map(|it| it.at));
    match course.and_then(|course| chain(course).zip(course.next_leg_waypoint())) {
        Some((chain, board_at)) if chain[0] == rack || is_taken_for(chain[0]) => {
            let way = way_down(chain[chain.len() - 1], &waypoints[board_at + 1..], cx);
            RideLeg::Riding(Ride::new(chain.to_vec(), way, cx.clock.now_s))
        }
        _ => {
            let way = way_down(rack, waypoints, cx);
            RideLeg::Dismounting(Dismounter::new(rack, way, cx.clock.now_s))
        }
    }
}
