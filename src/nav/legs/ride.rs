//! A leg on zip lines: the hand-overs between walking, boarding, riding and getting down.

use super::Runner;
use crate::geo::{Point, Point3};
use crate::nav::context::{Ask, Context, Outputs};
use crate::nav::course::Course;
use crate::nav::zip::{
    Boarder, Dismounter, Ride, RideEnd, ZipMemory, is_beside, rack_underfoot, way_down,
};
use crate::nav::{Boarding, NavEvent, Reason, ReplanCause, State, Status, Trip, ZipPhase};
use crate::plan::{Leg, Request};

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
#[derive(Clone, Debug, Default)]
enum RidePhase {
    #[default]
    Off,
    Boarding(Boarder),
    /// On this rack, waiting for a route from it.
    Standing(Point3),
    Riding(Ride),
    Dismounting(Dismounter),
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Rider {
    phase: RidePhase,
    pub memory: ZipMemory,
    /// Since when the character has stood on a rack that is not yet identified.
    on_rack_since_s: Option<f64>,
    /// Where a line left the character, until the locator has found it again.
    carried_to: Option<Point>,
}

impl Runner for Rider {
    fn advance(
        &mut self,
        state: State,
        cx: &Context,
        course: Option<&Course>,
        out: &mut Outputs,
    ) -> Option<Ask> {
        if state == State::ZipLineApproach {
            let ask = self.board(cx, course, out);
            if self.standing_on().is_none() || course.is_none() {
                return ask;
            }
        }
        if out.progress.is_out_of_time(cx) {
            return Some(Ask::Finish(Reason::TimeLimit));
        }
        match std::mem::take(&mut self.phase) {
            RidePhase::Standing(rack) => self.phase = leave_rack(rack, cx, course),
            RidePhase::Riding(ride) => return self.ride(ride, cx, out),
            RidePhase::Dismounting(dismounter) => return self.dismount(dismounter, cx, out),
            other => self.phase = other,
        }
        None
    }

    fn constrain(&self, _cx: &Context, request: &mut Request) {
        let memory = &self.memory;
        request.banned_links = memory.dead.iter().chain(&memory.wayward).copied().collect();
        request.unboardable.clone_from(&memory.unboardable);
        request.on_rack = self.standing_on();
    }

    fn show(&self, cx: &Context, course: Option<&Course>, status: &mut Status) {
        status.position = self.aloft(cx).or(self.carried_to).or(status.position);
        // How many of the chain's racks are not behind, once the first has been left.
        let (phase, racks_left) = match &self.phase {
            RidePhase::Off => return,
            RidePhase::Boarding(boarder) => return status.zip_phase = Some(boarder.phase()),
            RidePhase::Standing(_) => (ZipPhase::Aiming, None),
            RidePhase::Dismounting(..) => (ZipPhase::Dismounting, Some(1)),
            RidePhase::Riding(ride) => (ride.phase(), Some(ride.racks().len())),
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

    fn needs_heading(&self, cx: &Context) -> bool {
        match &self.phase {
            RidePhase::Boarding(boarder) => !boarder.is_committed(),
            RidePhase::Riding(ride) => ride.needs_heading() && cx.hud.on_rack,
            RidePhase::Off | RidePhase::Standing(_) | RidePhase::Dismounting(..) => false,
        }
    }

    fn can_plan(&self) -> bool {
        self.standing_on().is_some()
    }

    fn break_off(&mut self) -> bool {
        match &mut self.phase {
            RidePhase::Riding(ride) => ride.cut_short(),
            RidePhase::Boarding(boarder) if !boarder.is_committed() => self.abandon(),
            _ => {}
        }
        !matches!(self.phase, RidePhase::Riding(_))
    }
}

impl Rider {
    pub fn new(trip: Trip) -> Self {
        Self {
            phase: RidePhase::Off,
            memory: ZipMemory::new(trip.banned_links, trip.learned.pitch_scale),
            on_rack_since_s: None,
            carried_to: None,
        }
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self.phase, RidePhase::Off)
    }

    /// Whether a ride explains why there is no pose: it hides the minimap, and every cue.
    pub fn is_in_flight(&self, cx: &Context) -> bool {
        let is_blank = !cx.hud.world && !cx.hud.on_rack;
        is_blank && matches!(&self.phase, RidePhase::Riding(ride) if ride.may_be_moving(cx))
    }

    pub fn abandon(&mut self) {
        (self.phase, self.carried_to) = (RidePhase::Off, None);
    }

    /// The locator cannot follow a ride, so this is where it should have got to.
    fn aloft(&self, cx: &Context) -> Option<Point> {
        match &self.phase {
            RidePhase::Off | RidePhase::Boarding(_) => None,
            RidePhase::Standing(rack) => Some(rack.ground()),
            RidePhase::Dismounting(dismounter) => Some(dismounter.rack.ground()),
            RidePhase::Riding(ride) => {
                let (from, to) = (ride.racks()[0], ride.racks()[1]);
                let ridden_m = ride.riding_s(cx.clock.now_s) * cx.config.movement.zip_speed;
                let share = (ridden_m / from.distance(to).max(SHORTEST_HOP_M)).min(1.0);
                Some(from.ground().lerp(to.ground(), share))
            }
        }
    }

    /// The rack that the character stands on or is getting down from.
    pub fn rack(&self) -> Option<Point3> {
        match &self.phase {
            RidePhase::Dismounting(dismounter) => Some(dismounter.rack),
            RidePhase::Riding(ride) => Some(ride.racks()[0]),
            _ => self.standing_on(),
        }
    }

    pub fn standing_on(&self) -> Option<Point3> {
        match self.phase {
            RidePhase::Standing(rack) => Some(rack),
            _ => None,
        }
    }

    pub fn is_boarding(&self, cx: &Context, course: Option<&Course>) -> bool {
        match self.phase {
            RidePhase::Boarding(_) => true,
            RidePhase::Off => cx.hud.world && course.and_then(|it| rack_in_reach(cx, it)).is_some(),
            _ => false,
        }
    }

    /// A trip can begin on a rack, and the player can get on or off one during a pause.
    pub fn notice_rack(&mut self, cx: &Context) -> Option<Ask> {
        let is_lost = cx.pose.trusted_position().is_none();
        self.carried_to = self.aloft(cx).or(self.carried_to.filter(|_| is_lost));
        self.phase = match self.phase {
            RidePhase::Off if cx.hud.is_on_rack() => {
                let since_s = *self.on_rack_since_s.get_or_insert(cx.clock.now_s);
                RidePhase::Standing(rack_underfoot(cx, cx.clock.now_s - since_s)?)
            }
            // The hint is missed in some frames.
            RidePhase::Off if !cx.hud.world => return None,
            RidePhase::Standing(_) if cx.hud.world => RidePhase::Off,
            _ => {
                self.on_rack_since_s = None;
                return None;
            }
        };
        Some(Ask::DropCourse)
    }

    /// Closes a menu that a try at boarding has opened. It hides the minimap, so there is no pose.
    pub fn close_menu(&mut self, cx: &Context, out: &mut Outputs) {
        if let RidePhase::Boarding(boarder) = &mut self.phase
            && boarder.close_menu(cx, &mut out.driver)
        {
            out.events.push(NavEvent::ClosingMenu);
        }
    }

    fn board(&mut self, cx: &Context, course: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        let mut boarder = match std::mem::take(&mut self.phase) {
            RidePhase::Boarding(boarder) => boarder,
            _ => Boarder::new(rack_in_reach(cx, course?)?, cx.clock.now_s),
        };
        let (rack, retry) = (boarder.rack, boarder.is_retry);
        let is_hidden = |at: Point| !cx.ground.in_sight(at, rack.ground());
        let route = course.and_then(|course| course.intent).filter(|intent| {
            intent.to_go_m > WALK_OVER_M && cx.estimator.position().is_some_and(is_hidden)
        });
        let result = boarder.advance(cx, route.map(|it| it.bearing), &mut out.driver);
        if let Some(result) = result {
            out.events.push(NavEvent::Boarding {
                rack,
                result,
                retry,
            });
        }
        self.phase = match result {
            None => RidePhase::Boarding(boarder),
            Some(Boarding::Boarded) => RidePhase::Standing(rack),
            Some(Boarding::NotBoarded) if !retry => {
                boarder.retry(cx.clock.now_s);
                RidePhase::Boarding(boarder)
            }
            Some(_) => return Some(self.give_up_on_rack(rack, out)),
        };
        None
    }

    fn give_up_on_rack(&mut self, rack: Point3, out: &mut Outputs) -> Ask {
        out.driver.set_walking(false);
        self.memory.unboardable.push(rack);
        self.memory.has_failed = true;
        out.events.push(NavEvent::RackGivenUp { rack });
        plan_round_failure(out)
    }

    fn ride(&mut self, mut ride: Ride, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let (from, had_moved) = (ride.racks()[0], ride.has_moved());
        let end = ride.advance(cx, &mut self.memory, &mut out.driver, &mut out.events);
        out.summary.rides += u32::from(ride.has_moved() && !had_moved);
        let stands_at = match end {
            Some(RideEnd::Arrived(rack) | RideEnd::Stranded(rack)) => rack,
            _ => ride.racks()[0],
        };
        out.summary.distance_m += from.distance(stands_at);
        let Some(end) = end else {
            self.phase = RidePhase::Riding(ride);
            return None;
        };
        Some(match end {
            RideEnd::Arrived(rack) => {
                let dismounter = Dismounter::new(rack, ride.way_down, cx.clock.now_s);
                return self.dismount(dismounter, cx, out);
            }
            RideEnd::Stranded(rack) => {
                self.phase = RidePhase::Standing(rack);
                plan_round_failure(out)
            }
            RideEnd::Grounded if !ride.has_moved() => {
                // The boarding was believed, but the character never left the ground.
                out.events.push(NavEvent::Boarding {
                    rack: from,
                    result: Boarding::NotBoarded,
                    retry: false,
                });
                self.give_up_on_rack(from, out)
            }
            RideEnd::Grounded => plan_round_failure(out),
            RideEnd::Lost => Ask::Finish(Reason::ZipFailed),
        })
    }

    fn dismount(&mut self, mut it: Dismounter, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let ask = it.advance(cx, &mut out.driver);
        if !matches!(ask, Some(Ask::Land | Ask::Finish(_))) {
            self.phase = RidePhase::Dismounting(it);
        }
        ask
    }
}

/// The racks of the ride at the end of the walk.
fn chain(course: &Course) -> Option<&[Point3]> {
    match course.next_leg()? {
        Leg::Ride { racks } => Some(racks),
        _ => None,
    }
}

/// The rack to board, once it is time to slow down for it.
fn rack_in_reach(cx: &Context, course: &Course) -> Option<Point3> {
    let (rack, approach_m) = (chain(course)?[0], cx.config.ride.approach_m);
    let on_line_m = course.follower.line().length_m() - course.lead_m;
    let left_m = course.intent?.to_go_m.max(on_line_m);
    let distance_m = |at: Point| at.distance(rack.ground());
    let is_near = left_m <= approach_m
        && (distance_m(cx.estimator.position()?) <= approach_m
            || distance_m(cx.outlook().rest) <= SLIDE_SHARE * approach_m);
    (is_near || left_m <= WALK_OVER_M).then_some(rack)
}

/// Rides on if the route does so from this rack, and otherwise gets down.
fn leave_rack(rack: Point3, cx: &Context, course: Option<&Course>) -> RidePhase {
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
            RidePhase::Riding(Ride::new(chain.to_vec(), way, cx.clock.now_s))
        }
        _ => {
            let way = way_down(rack, waypoints, cx);
            RidePhase::Dismounting(Dismounter::new(rack, way, cx.clock.now_s))
        }
    }
}

fn plan_round_failure(out: &mut Outputs) -> Ask {
    out.progress.setbacks += FAILURE_SETBACKS;
    Ask::PlanAgain(ReplanCause::ZipLine)
}
