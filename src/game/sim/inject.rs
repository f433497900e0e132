//! Makes faults happen.

use super::Sim;
use super::fault::{Fault, ScheduledFault};
use super::mishaps::Camp;
use super::steps::STEP_S;
use super::things::ThingKind;
use super::world::{HiddenWalls, Obstacle};
use super::zip::Footing;
use crate::geo::Spot;
use crate::nav::Cover;

pub(crate) const FENCE_RADIUS_M: f64 = 0.25;
const POST_RADIUS_M: f64 = 1.0;
const BYSTANDER_RADIUS_M: f64 = 0.5;
/// A player's teleport hides the world for this long, and moves the character halfway through.
const LOADING_S: f64 = 6.0;
/// A player who is still asked after this long teleports again.
const ASKED_AGAIN_S: f64 = 20.0;
const RESPAWN_M: f64 = 150.0;

impl Sim {
    /// Makes a fault happen when its moment comes.
    pub fn schedule(&mut self, mut fault: ScheduledFault) {
        if let Some(every_s) = fault.every_s {
            fault.at_s = Some(fault.at_s.unwrap_or(self.now()) + self.random.wait(every_s));
        }
        self.scheduled.push(fault);
        self.inject_due_faults();
    }

    /// Ends every fault that lasts, and calls off those to come.
    pub fn calm(&mut self) {
        self.scheduled.clear();
        self.world.clear();
        self.minimap_turns = false;
        self.sensors.outages = Default::default();
        self.zip.mend();
        self.links.mend();
        self.things.clear();
        self.mishaps = Default::default();
    }

    pub(super) fn inject_due_faults(&mut self) {
        let (now, gone_m) = (self.step_time(), self.tally.distance_m);
        self.world.let_leave(now);
        let is_due = |fault: &ScheduledFault| {
            fault.at_s.is_none_or(|at_s| at_s <= now)
                && fault.at_m.is_none_or(|at_m| at_m <= gone_m)
        };
        while let Some(index) = self.scheduled.iter().position(is_due) {
            let mut due = self.scheduled.remove(index);
            self.inject(&due.fault);
            if let Some(every_s) = due.every_s {
                due.at_s = Some(now + STEP_S + self.random.wait(every_s));
                self.scheduled.push(due);
            }
        }
    }

    /// Makes a fault happen now. It must have passed [`Fault::check`].
    pub fn inject(&mut self, fault: &Fault) {
        let now = self.now();
        let outages = &mut self.sensors.outages;
        let extend = |until: &mut f64, seconds: f64| *until = until.max(now + seconds);
        match *fault {
            Fault::Obstacle {
                from,
                to,
                radius_m,
                low,
            } => self.world.add(Obstacle {
                from,
                to: to.unwrap_or(from),
                radius_m: radius_m.unwrap_or(to.map_or(POST_RADIUS_M, |_| FENCE_RADIUS_M)),
                low,
            }),
            Fault::Bystander { at, seconds } => {
                let bystander = Obstacle {
                    from: at,
                    to: at,
                    radius_m: BYSTANDER_RADIUS_M,
                    low: false,
                };
                (self.world).add_until(bystander, now + seconds.unwrap_or(30.0));
            }
            Fault::ObstacleAhead {
                distance_m,
                width_m,
                low,
            } => {
                self.put_fence_ahead(distance_m.unwrap_or(6.0), width_m.unwrap_or(6.0), low);
            }
            Fault::UnknownWalls { share } => {
                self.world.hidden_walls = Some(HiddenWalls {
                    seed: self.seed,
                    share: share.unwrap_or(1.0),
                    spared: self.body.position,
                });
            }
            Fault::Water { from, to } => self.world.flood([from, to]),
            Fault::SlowGround { from, to, share } => {
                self.world.slow_down([from, to], share.unwrap_or(0.25));
            }
            Fault::Drops {} => self.world.has_drops = true,
            Fault::TurningMinimap {} => self.minimap_turns = true,
            Fault::Freeze { seconds } => extend(&mut outages.frozen_until, seconds.unwrap_or(1.0)),
            Fault::DropOut { seconds } => extend(&mut outages.pose_until, seconds.unwrap_or(2.0)),
            Fault::LostTrust { seconds } => {
                extend(&mut outages.odometry_until, seconds.unwrap_or(0.5));
                self.sensors.track_broken = true;
            }
            Fault::HeadingLost { seconds } => {
                extend(&mut outages.heading_until, seconds.unwrap_or(2.0));
            }
            Fault::FeedOutage { seconds } => {
                extend(&mut outages.feed_until, seconds.unwrap_or(10.0))
            }
            Fault::PositionJump { distance_m } => {
                let by = self.random.bearing().step() * distance_m.unwrap_or(200.0);
                outages.misplaced = Some((by, now));
            }
            Fault::FalseFix {
                distance_m,
                seconds,
            } => {
                let until = now + seconds.unwrap_or(3.0);
                // A wrong match is with ground that the map has.
                let to = self.free_ground(distance_m.unwrap_or(25.0));
                self.sensors.outages.misplaced = to.map(|to| (to.at - self.body.position, until));
            }
            Fault::Shove {
                distance_m,
                bearing,
            } => {
                let bearing = bearing.unwrap_or_else(|| self.random.bearing());
                self.body.shove(bearing.step() * distance_m.unwrap_or(4.0));
            }
            Fault::Teleport { to, distance_m } => {
                if let Some(to) = to.or_else(|| self.free_ground(distance_m.unwrap_or(30.0))) {
                    self.teleport(to);
                }
            }
            Fault::TurnCamera { degrees } => {
                let degrees = degrees.unwrap_or_else(|| self.random.between(60.0, 300.0));
                self.camera.yaw = self.camera.yaw.turned(degrees);
            }
            Fault::MapChange { ref map_id, to } => {
                map_id.clone_into(&mut self.map_id);
                self.teleport(to.unwrap_or(self.body.spot()));
            }
            Fault::MissedBoarding { share } => self.zip.missed_boarding.arm(share),
            Fault::StrayMenu { share } => self.zip.stray_menu.arm(share),
            Fault::PowerPole { share } => self.zip.pole_share = share.unwrap_or(1.0),
            Fault::DeadLink { between, share } => {
                let ends =
                    between.and_then(|[a, b]| Some([self.zip.nearest(a)?, self.zip.nearest(b)?]));
                self.zip.dead_links.extend(ends);
                self.zip.dead_share = share.unwrap_or(self.zip.dead_share);
                self.zip.kill_next_link |= between.is_none() && share.is_none();
            }
            Fault::WrongRack { at, share } => {
                self.zip.wrong_rack.arm(share);
                self.zip.wrong_rack_at = at.and_then(|at| self.zip.nearest(at));
            }
            Fault::BrokenLink { at } => self.links.break_at(at),
            Fault::Item { ref name, at, ore } => {
                (self.things).add(name, at.unwrap_or(self.body.spot()), ThingKind::wanted(ore));
            }
            Fault::OtherThing { ref name, at } => {
                let name = name.as_deref().unwrap_or("仓库");
                (self.things).add(name, at.unwrap_or(self.body.spot()), ThingKind::Other);
            }
            Fault::Page { pages } => {
                let pages = pages.unwrap_or(1);
                self.mishaps.due = Some(Footing::InMenu { pages });
            }
            Fault::Loading { seconds } => {
                let (by, left_s) = (Cover::Loading, seconds.unwrap_or(LOADING_S));
                self.mishaps.due = Some(Footing::Hidden { by, left_s });
            }
            Fault::Camp {
                at,
                radius_m,
                respawn,
            } => {
                let respawn = respawn.or_else(|| self.free_ground_from(at, RESPAWN_M));
                self.mishaps.camps.push(Camp {
                    at,
                    radius_m: radius_m.unwrap_or(8.0),
                    respawn: respawn.unwrap_or(self.body.spot()),
                });
            }
            Fault::UnpoweredRack { at } => {
                let rack = self.zip.nearest(at);
                self.zip.unpowered.extend(rack);
            }
        }
    }

    fn put_fence_ahead(&mut self, distance_m: f64, width_m: f64, low: bool) {
        let ahead = self.body.heading.step();
        let middle = self.body.position + ahead * distance_m;
        let half = ahead.to_right() * (width_m / 2.0);
        self.world.add(Obstacle {
            from: middle - half,
            to: middle + half,
            radius_m: FENCE_RADIUS_M,
            low,
        });
    }

    /// Does what a player does who is asked to teleport.
    pub(super) fn play_teleport(&mut self, to: Spot) {
        let now = self.now();
        if (self.teleporting).is_some_and(|(last, t)| last == to && now < t + ASKED_AGAIN_S) {
            return;
        }
        self.teleporting = Some((to, now));
        self.inject(&Fault::DropOut {
            seconds: Some(LOADING_S),
        });
        self.schedule(ScheduledFault {
            at_s: Some(now + LOADING_S / 2.0),
            at_m: None,
            every_s: None,
            fault: Fault::Teleport {
                to: Some(to),
                distance_m: None,
            },
        });
    }

    pub(super) fn teleport(&mut self, to: Spot) {
        let place = self.world.room_near(to).unwrap_or(to);
        self.body
            .put(place.at, place.y.or(to.y).unwrap_or(self.body.height));
        self.zip.footing = Footing::Ground;
        self.links.let_go();
        self.falling.forget_trail();
        self.scene += 1;
    }

    fn free_ground(&mut self, distance_m: f64) -> Option<Spot> {
        self.free_ground_from(self.body.spot(), distance_m)
    }

    /// A free cell about `distance_m` away, or nearer if there is none.
    fn free_ground_from(&mut self, from: Spot, distance_m: f64) -> Option<Spot> {
        const TRIES: u32 = 2000;
        let grid = &self.world.grid;
        (0..TRIES)
            .map(|tried| distance_m * (1.0 - f64::from(tried) / f64::from(TRIES)))
            .map(|metres| from.at + self.random.bearing().step() * metres)
            .map(|point| grid.centre(grid.cell_at(point)))
            .find_map(|at| self.world.free_places_at(at).pop())
    }
}
