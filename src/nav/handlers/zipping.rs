//! The two zip-line states, and the hand-overs between walking, boarding and riding.

use crate::geo::{Point, Point3};
use crate::nav::navigator::Seen;
use crate::nav::zip::{Boarder, Ride, RideEnd, View, Zipping, rack_at};
use crate::nav::{Boarding, Event, Key, Navigator, Reason, ReplanCause};

/// The key to get down is pressed again if nothing has happened after this long.
const DISMOUNT_RETRY_S: f64 = 2.0;
/// How far from its rack's mark a character that has just got down may stand.
const DISMOUNT_DOUBT_M: f64 = 0.5;

/// Borrows what boarding and riding read, and leaves the rest free to change.
macro_rules! view {
    ($navigator:ident, $seen:ident) => {
        View {
            now_s: $navigator.clock.now_s,
            t: $navigator.clock.t,
            hud: $seen.hud,
            pose: $seen.pose,
            estimator: &$navigator.estimator,
            ground: &$navigator.ground,
            racks: &$navigator.map.racks,
            config: &$navigator.config,
        }
    };
}

impl Navigator {
    /// A trip can begin on a rack, and the player can get on or off one during a pause.
    pub(super) fn notice_rack(&mut self, seen: Seen) {
        match self.zipping {
            None if seen.hud.is_on_rack() => {
                let pose = seen.pose;
                let located = pose
                    .position()
                    .map(|at| Point3::new(at.x, pose.y.unwrap_or(0.0), at.z));
                let Some(at) = self.estimator.feed().map(|feed| feed.at).or(located) else {
                    return;
                };
                let rack = rack_at(at, &self.map.racks, self.config.ride.arrive_m);
                // The feed may still be showing the way here.
                let since_s = *self.gates.on_rack_since_s.get_or_insert(self.clock.now_s);
                if rack.is_some() || self.clock.now_s - since_s > self.config.calibration.timeout_s
                {
                    self.zipping = Some(Zipping::Standing {
                        rack: rack.unwrap_or(at),
                    });
                    self.drop_course();
                }
            }
            Some(Zipping::Standing { .. }) if seen.hud.world => {
                self.zipping = None;
                self.drop_course();
            }
            _ => self.gates.on_rack_since_s = None,
        }
    }

    pub(super) fn needs_heading(&self, seen: Seen) -> bool {
        match &self.zipping {
            None => true,
            Some(Zipping::Boarding(boarder)) => !boarder.is_committed(),
            Some(Zipping::Riding(ride)) => ride.needs_heading() && seen.hud.on_rack,
            Some(Zipping::Standing { .. } | Zipping::Dismounting { .. }) => false,
        }
    }

    pub(super) fn is_boarding(&self, seen: Seen) -> bool {
        match self.zipping {
            Some(Zipping::Boarding(_)) => true,
            Some(_) => false,
            None => seen.hud.world && self.rack_in_reach().is_some(),
        }
    }

    /// The rack to board, once it is time to slow down for it.
    fn rack_in_reach(&self) -> Option<Point3> {
        let course = self
            .course
            .as_ref()
            .filter(|_| self.calibrator.reason().is_none())?;
        let rack = course.chain()?[0];
        let approach_m = self.config.ride.approach_m;
        let left_m = self
            .walking
            .intent?
            .to_go_m
            .max(course.follower.line().length_m() - self.walking.lead_m);
        let distance_m = |at: Point| at.distance(rack.ground());
        let rest = self.estimator.outlook(self.clock.t).rest;
        // With a long delay, waiting to see the character there would carry it past.
        let is_near = left_m <= approach_m
            && (distance_m(self.estimator.position()?) <= approach_m
                || distance_m(rest) <= 0.4 * approach_m);
        (is_near || left_m <= 1.0).then_some(rack)
    }

    pub(super) fn on_zip_line_approach(&mut self, seen: Seen) {
        let now_s = self.clock.now_s;
        let mut boarder = match (self.zipping.take(), self.rack_in_reach()) {
            (Some(Zipping::Boarding(boarder)), _) => boarder,
            (_, Some(rack)) => Boarder::new(rack, now_s),
            _ => return,
        };
        let rack = boarder.rack;
        let is_hidden = |at: Point| !self.ground.in_sight(at, rack.ground());
        let route = self.walking.intent.filter(|intent| {
            intent.to_go_m > 1.0 && self.estimator.position().is_some_and(is_hidden)
        });
        let result = boarder.advance(
            &view!(self, seen),
            route.map(|it| it.bearing),
            &mut self.driver,
        );
        if let Some(result) = result {
            self.events.push(Event::Boarding {
                rack,
                result,
                retry: boarder.is_retry,
            });
        }
        self.zipping = match result {
            None => Some(Zipping::Boarding(boarder)),
            Some(Boarding::Boarded) => Some(Zipping::Standing { rack }),
            Some(Boarding::NotBoarded) if !boarder.is_retry => {
                boarder.retry(now_s);
                Some(Zipping::Boarding(boarder))
            }
            Some(_) => {
                self.give_up_on_rack(rack);
                None
            }
        };
        if result == Some(Boarding::Boarded) && self.course.is_some() {
            self.on_zip_line(seen);
        }
    }

    fn give_up_on_rack(&mut self, rack: Point3) {
        self.driver.set_walking(false);
        self.zip_memory.unboardable.push(rack);
        self.zip_memory.has_failed = true;
        self.events.push(Event::RackGivenUp { rack });
        self.plan_round_zip_failure();
    }

    fn plan_round_zip_failure(&mut self) {
        self.planning.setbacks += 2;
        self.plan_again(ReplanCause::ZipLine);
    }

    pub(super) fn on_zip_line(&mut self, seen: Seen) {
        if self.is_out_of_time() {
            return self.finish(Reason::TimeLimit);
        }
        self.zipping = match self.zipping.take() {
            Some(Zipping::Standing { rack }) => Some(self.leave_rack(rack)),
            Some(Zipping::Riding(ride)) => self.ride(ride, seen),
            Some(Zipping::Dismounting { rack, pressed_s }) => self.dismount(rack, pressed_s, seen),
            other => other,
        };
    }

    /// Rides on if the route does so from this rack, and otherwise gets down.
    fn leave_rack(&mut self, rack: Point3) -> Zipping {
        let chain = self.course.as_ref().and_then(|course| course.chain());
        match chain.filter(|chain| chain[0] == rack || self.is_unmapped_start(chain[0], rack)) {
            Some(chain) => Zipping::Riding(Ride::new(chain.to_vec(), self.clock.now_s)),
            None => Zipping::Dismounting {
                rack,
                pressed_s: None,
            },
        }
    }

    /// Whether the planner has taken the unlisted place `stands_at` for the rack `first`.
    fn is_unmapped_start(&self, first: Point3, stands_at: Point3) -> bool {
        let starts_with_ride =
            |course: &crate::nav::course::Course| course.route.zip_chains[0].board_at == 0;
        self.map.racks.iter().all(|rack| rack.position != stands_at)
            && first.ground().distance(stands_at.ground()) <= 2.0 * self.config.ride.arrive_m
            && self.course.as_ref().is_some_and(starts_with_ride)
    }

    fn ride(&mut self, mut ride: Ride, seen: Seen) -> Option<Zipping> {
        let from = ride.racks()[0];
        let had_moved = ride.has_moved();
        let end = ride.advance(
            &view!(self, seen),
            &mut self.zip_memory,
            &mut self.driver,
            &mut self.events,
        );
        self.summary.rides += u32::from(ride.has_moved() && !had_moved);
        let stands_at = match end {
            Some(RideEnd::Arrived(rack) | RideEnd::Stranded(rack)) => rack,
            _ => ride.racks()[0],
        };
        self.summary.distance_m += from.distance(stands_at);
        match end {
            None => Some(Zipping::Riding(ride)),
            Some(RideEnd::Arrived(rack)) => self.dismount(rack, None, seen),
            Some(RideEnd::Stranded(rack)) => {
                self.plan_round_zip_failure();
                Some(Zipping::Standing { rack })
            }
            Some(RideEnd::Grounded) if !ride.has_moved() => {
                // The boarding was believed, but the character never left the ground.
                self.events.push(Event::Boarding {
                    rack: from,
                    result: Boarding::NotBoarded,
                    retry: false,
                });
                self.give_up_on_rack(from);
                None
            }
            Some(RideEnd::Grounded) => {
                self.plan_round_zip_failure();
                None
            }
            Some(RideEnd::Lost) => {
                self.finish(Reason::ZipFailed);
                None
            }
        }
    }

    fn dismount(&mut self, rack: Point3, pressed_s: Option<f64>, seen: Seen) -> Option<Zipping> {
        let now_s = self.clock.now_s;
        if seen.hud.world {
            self.estimator.place(rack.ground(), DISMOUNT_DOUBT_M);
            self.walking.last_known = None;
            self.drop_course();
            return None;
        }
        let is_due = pressed_s.is_none_or(|pressed_s| now_s - pressed_s >= DISMOUNT_RETRY_S);
        if !(is_due && seen.hud.on_rack) {
            return Some(Zipping::Dismounting { rack, pressed_s });
        }
        let grid = self.ground.grid();
        if !grid.is_passable(
            grid.cell_at(rack.ground()),
            self.config.planner.allow_unknown,
        ) {
            self.finish(Reason::ZipFailed);
            return None;
        }
        self.driver.tap.insert(Key::Dismount);
        Some(Zipping::Dismounting {
            rack,
            pressed_s: Some(now_s),
        })
    }

    /// Where a ride should have got to; the locator cannot follow one.
    pub(in crate::nav) fn riding_position(&self) -> Option<Point> {
        match self.zipping.as_ref()? {
            Zipping::Boarding(_) => None,
            Zipping::Standing { rack } | Zipping::Dismounting { rack, .. } => Some(rack.ground()),
            Zipping::Riding(ride) => {
                let (from, to) = (ride.racks()[0], ride.racks()[1]);
                let ridden_m = ride.riding_s(self.clock.now_s) * self.config.movement.zip_speed;
                Some(from.ground().lerp(
                    to.ground(),
                    (ridden_m / from.distance(to).max(0.1)).min(1.0),
                ))
            }
        }
    }

    /// How far along the course's chain the ride has got.
    pub(in crate::nav) fn ridden_m(&self) -> Option<f64> {
        let chain = self.course.as_ref()?.chain()?;
        let at = self.riding_position()?;
        let done = match self.zipping.as_ref()? {
            Zipping::Riding(ride) => chain.len().saturating_sub(ride.racks().len()),
            Zipping::Dismounting { .. } => chain.len() - 1,
            _ => 0,
        };
        let hops_m: f64 = chain[..=done]
            .windows(2)
            .map(|hop| hop[0].distance(hop[1]))
            .sum();
        Some(hops_m + chain[done].ground().distance(at))
    }
}
