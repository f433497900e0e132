//! Racks as they really are: the prompt, boarding, aiming, rides and their faults.

use std::sync::Arc;

use super::body::{Body, Camera};
use super::prompts::{Prompt, PromptList};
use super::random::{Random, Stream, fixed_share};
use super::steps::STEP_S;
use super::world::World;
use crate::config::{Conditions, Config, RangeRule};
use crate::geo::{Point3, Spot};
use crate::nav::{ClientArea, Cover, Hud};
use crate::plan::{Map, Rack};

const PROMPT_M: f64 = 2.5;
/// On a terrain, the prompt shows this far above and below the floor that the rack stands on.
const PROMPT_HEIGHT_M: f64 = 2.5;
const AIM_YAW_DEG: f64 = 4.0;
const AIM_PITCH_DEG: f64 = 15.0;
const HALF_BASE_M: f64 = 1.5;
/// The time to climb on or off.
const CLIMB_S: f64 = 0.5;
/// The on-rack hint shows this long after a ride has stopped.
const HINT_DELAY_S: f64 = 0.3;
/// The hint is seen or missed for this long at a time.
const FRAME_S: f64 = 0.05;
/// Keys do nothing for this long after getting down.
const DEAF_S: f64 = 0.4;

/// Where the character is, as far as racks go. Racks are named by their index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footing {
    Ground,
    /// Behind so many pages.
    InMenu {
        pages: u32,
    },
    Hidden {
        by: Cover,
        left_s: f64,
    },
    Boarding {
        rack: usize,
        left_s: f64,
    },
    OnRack {
        rack: usize,
        rode_here: bool,
    },
    Riding {
        to: usize,
    },
    Landing {
        rack: usize,
        left_s: f64,
    },
    Dismounting {
        rack: usize,
        left_s: f64,
    },
}

impl Footing {
    pub const IN_MENU: Self = Self::InMenu { pages: 1 };

    /// What hides the world, and the minimap with it.
    pub fn cover(self) -> Option<Cover> {
        match self {
            Self::InMenu { .. } => Some(Cover::Page),
            Self::Hidden { by, .. } => Some(by),
            _ => None,
        }
    }
}

/// How often something goes wrong: the next few times, and then at random.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FaultOdds {
    next: u32,
    share: f64,
}

impl FaultOdds {
    /// With no `share`, it happens once more.
    pub fn arm(&mut self, share: Option<f64>) {
        match share {
            Some(share) => self.share = share,
            None => self.next = self.next.saturating_add(1),
        }
    }

    fn strikes(&mut self, random: &mut Random) -> bool {
        let due = self.next > 0;
        self.next -= u32::from(due);
        due || random.chance(self.share)
    }
}

#[derive(Clone, Debug)]
pub(super) struct ZipLines {
    pub footing: Footing,
    pub missed_boarding: FaultOdds,
    pub stray_menu: FaultOdds,
    /// The share of racks with another device whose prompt comes first.
    pub pole_share: f64,
    pub wrong_rack: FaultOdds,
    /// Where the next wrong ride ends, if not at random.
    pub wrong_rack_at: Option<usize>,
    pub dead_share: f64,
    pub kill_next_link: bool,
    pub dead_links: Vec<[usize; 2]>,
    pub unpowered: Vec<usize>,
    pub rides: u32,
    pub bad_dismounts: u32,
    racks: Arc<[Rack]>,
    /// The middle of each rack's base.
    centres: Vec<Point3>,
    /// On a terrain, the height of the floor that each stands on.
    floors_m: Vec<Option<f64>>,
    rule: RangeRule,
    pub conditions: Conditions,
    /// When there was last no prompt.
    unlisted_t: f64,
    /// How much longer keys are ignored.
    deaf_s: f64,
    seed: u64,
    random: Random,
}

impl ZipLines {
    pub fn new(map: &Map, config: &Config, seed: u64) -> Self {
        let racks = map.racks.clone();
        let floor_m = |rack: &Rack| map.grid.rack_foot(rack.position).y;
        let mut random = Random::new(seed, Stream::Racks);
        let mut offset = || match config.simulator.marks_at_corners {
            false => 0.0,
            true if random.chance(0.5) => HALF_BASE_M,
            true => -HALF_BASE_M,
        };
        let centres = racks
            .iter()
            .map(|rack| rack.position)
            .map(|mark| Point3::new(mark.x + offset(), mark.y, mark.z + offset()))
            .collect();
        Self {
            footing: Footing::Ground,
            missed_boarding: FaultOdds::default(),
            stray_menu: FaultOdds::default(),
            pole_share: 0.0,
            wrong_rack: FaultOdds::default(),
            wrong_rack_at: None,
            dead_share: 0.0,
            kill_next_link: false,
            dead_links: Vec::new(),
            unpowered: Vec::new(),
            rides: 0,
            bad_dismounts: 0,
            floors_m: racks.iter().map(floor_m).collect(),
            racks,
            centres,
            rule: config.zip.range_rule,
            conditions: config.simulator.clone(),
            unlisted_t: f64::NEG_INFINITY,
            deaf_s: 0.0,
            seed,
            random,
        }
    }

    /// Ends every fault.
    pub fn mend(&mut self) {
        (self.missed_boarding, self.wrong_rack) = Default::default();
        (self.stray_menu, self.pole_share) = Default::default();
        (self.wrong_rack_at, self.dead_share, self.kill_next_link) = Default::default();
        self.dead_links.clear();
        self.unpowered.clear();
    }

    /// The rack whose mark is nearest to `point`.
    pub fn nearest(&self, point: Point3) -> Option<usize> {
        let distance = |rack: &usize| self.racks[*rack].position.distance(point);
        (0..self.racks.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The rack that the prompt offers. Of two storeys, it is the nearer.
    fn prompt(&self, at: Point3) -> Option<usize> {
        let distance = |rack: &usize| self.centres[*rack].distance(at);
        (0..self.racks.len())
            .filter(|&rack| self.centres[rack].ground().distance(at.ground()) <= PROMPT_M)
            .filter(|&rack| Spot::from(at).is_level_with(self.floors_m[rack], PROMPT_HEIGHT_M))
            .filter(|rack| !self.unpowered.contains(rack))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The cues that show with the character at `at` on `footing`.
    pub fn hud(&self, footing: Footing, at: Point3) -> Hud {
        Hud {
            world: matches!(footing, Footing::Ground | Footing::Boarding { .. }),
            board_prompt: footing == Footing::Ground && self.prompt(at).is_some(),
            on_rack: matches!(
                footing,
                Footing::OnRack { .. } | Footing::Dismounting { .. }
            ),
            cover: footing.cover(),
        }
    }

    /// What can be read on the screen at `t`, with the character at `at` on `footing`.
    pub fn shown(&self, footing: Footing, at: Point3, t: f64) -> (Hud, ClientArea) {
        let (mut hud, height) = (self.hud(footing, at), self.conditions.window_height);
        let luck = fixed_share(!self.seed, (t / FRAME_S).round() as u64, u64::MAX);
        hud.cover.take_if(|_| !self.conditions.tells_covers);
        hud.on_rack &= luck >= self.conditions.hint_miss_share;
        let list = hud.board_prompt.then(|| self.list(at, t));
        let window = ClientArea {
            height: (height > 0).then_some(height),
            board_row: list.flatten().and_then(|list| list.board_row(height)),
        };
        (hud, window)
    }

    pub fn list(&self, at: Point3, t: f64) -> Option<PromptList> {
        self.prompt(at).map(|rack| PromptList {
            rack,
            has_pole: fixed_share(self.seed, rack as u64, u64::MAX) < self.pole_share,
            age_s: t - self.unlisted_t,
        })
    }

    /// One step on foot, at `at`; returns whether the game takes keys.
    pub fn step_beside(&mut self, at: Point3, t: f64) -> bool {
        // Looking through the racks at every step would slow every trip.
        if t - self.unlisted_t >= FRAME_S && t % FRAME_S < STEP_S && self.prompt(at).is_none() {
            self.unlisted_t = t;
        }
        self.deaf_s -= STEP_S;
        !self.is_deaf()
    }

    pub fn is_deaf(&self) -> bool {
        self.deaf_s > 0.0 || self.footing.cover().is_some()
    }

    /// Takes the prompt at `pixel`, or with none the selected one.
    pub fn interact(&mut self, at: Point3, t: f64, pixel: Option<[u32; 2]>, world: &World) {
        let Some(list) = self.list(at, t).filter(|_| self.footing == Footing::Ground) else {
            return;
        };
        // The prompt of a rack on a platform shows from below, where it does nothing.
        if world.is_above(self.centres[list.rack].ground(), at.ground()) {
            return;
        }
        let height = self.conditions.window_height;
        self.footing = match pixel.map_or(Some(list.selected()), |pixel| list.at(pixel, height)) {
            None => return,
            Some(_) if self.missed_boarding.strikes(&mut self.random) => return,
            Some(Prompt::Board) if !self.stray_menu.strikes(&mut self.random) => {
                Footing::Boarding {
                    rack: list.rack,
                    left_s: CLIMB_S,
                }
            }
            Some(_) => Footing::IN_MENU,
        };
    }

    /// The key that closes a menu opens one if there is none.
    pub fn toggle_menu(&mut self) {
        self.footing = match self.footing {
            Footing::Ground => Footing::IN_MENU,
            Footing::InMenu { pages: 0 | 1 } => Footing::Ground,
            Footing::InMenu { pages } => Footing::InMenu { pages: pages - 1 },
            other => other,
        };
    }

    /// Whether a click would start a ride, were the line sound.
    pub fn is_aimed(&self, camera: Camera) -> bool {
        matches!(self.footing, Footing::OnRack { rack, .. } if self.aimed_at(rack, camera).is_some())
    }

    /// Rides on from a rack that was ridden to, as a click does.
    pub fn ride_on(&mut self, camera: Camera) {
        if matches!(
            self.footing,
            Footing::OnRack {
                rode_here: true,
                ..
            }
        ) {
            self.click(camera);
        }
    }

    pub fn click(&mut self, camera: Camera) {
        let Footing::OnRack { rack: from, .. } = self.footing else {
            return;
        };
        let Some(mut to) = self.aimed_at(from, camera) else {
            return;
        };
        if std::mem::take(&mut self.kill_next_link) {
            self.dead_links.push([from, to]);
        }
        if self.is_dead(from, to) {
            return;
        }
        if self.wrong_rack.strikes(&mut self.random) {
            to = self.other_rack(from, to).unwrap_or(to);
        }
        self.rides += 1;
        self.footing = Footing::Riding { to };
    }

    pub fn dismount(&mut self) {
        if let Footing::OnRack { rack, .. } = self.footing {
            self.footing = Footing::Dismounting {
                rack,
                left_s: CLIMB_S,
            };
        }
    }

    /// One step of whatever is under way off the ground.
    pub fn step(&mut self, body: &mut Body, camera: Camera, world: &World) {
        match &mut self.footing {
            Footing::Ground => {}
            Footing::InMenu { .. } => body.put(body.position, body.height),
            Footing::Hidden { left_s, .. } if *left_s > 0.0 => {
                *left_s -= STEP_S;
                body.put(body.position, body.height);
            }
            Footing::Hidden { .. } => self.footing = Footing::Ground,
            Footing::Boarding { left_s, .. }
            | Footing::Landing { left_s, .. }
            | Footing::Dismounting { left_s, .. }
                if *left_s > 0.0 =>
            {
                *left_s -= STEP_S;
            }
            &mut Footing::Boarding { rack, .. } => self.stand_on(rack, false, body),
            &mut Footing::Landing { rack, .. } => self.stand_on(rack, true, body),
            Footing::OnRack { .. } => body.swing_to(camera.yaw),
            &mut Footing::Riding { to } => self.glide(to, body),
            &mut Footing::Dismounting { rack, .. } => self.get_down(rack, body, world),
        }
    }

    fn stand_on(&mut self, rack: usize, rode_here: bool, body: &mut Body) {
        body.put(self.centres[rack].ground(), self.centres[rack].y);
        self.footing = Footing::OnRack { rack, rode_here };
    }

    fn glide(&mut self, to: usize, body: &mut Body) {
        let (here, end) = (body.position, self.centres[to]);
        let left_m = Point3::new(here.x, body.height, here.z).distance(end);
        let share = (self.conditions.zip_speed * STEP_S / left_m).min(1.0);
        body.swing_to(here.bearing_to(end.ground()));
        body.put(
            here.lerp(end.ground(), share),
            body.height + (end.y - body.height) * share,
        );
        if share >= 1.0 {
            self.footing = Footing::Landing {
                rack: to,
                left_s: HINT_DELAY_S,
            };
        }
    }

    /// A character that gets down inside a wall stays there.
    fn get_down(&mut self, rack: usize, body: &mut Body, world: &World) {
        let mark = self.racks[rack].position;
        let mut ground = Spot::new(mark.ground(), self.floors_m[rack]);
        if world.is_wall(world.grid.cell_at(ground.at)) {
            self.bad_dismounts += 1;
        } else {
            ground = world.room_near(ground).unwrap_or(ground);
        }
        body.put(ground.at, ground.y.unwrap_or(mark.y));
        body.shove(body.heading.step() * self.conditions.carry_m);
        (self.footing, self.deaf_s) = (Footing::Ground, DEAF_S);
    }

    fn is_linked(&self, a: usize, b: usize) -> bool {
        a != b && !self.unpowered.contains(&b) && self.racks[a].links_to(&self.racks[b], self.rule)
    }

    fn is_dead(&self, a: usize, b: usize) -> bool {
        fixed_share(self.seed, a.min(b) as u64, a.max(b) as u64) < self.dead_share
            || self.dead_links.contains(&[a, b])
            || self.dead_links.contains(&[b, a])
    }

    /// Of the linked racks within the aim's tolerance, the one nearest to its middle.
    fn aimed_at(&self, from: usize, camera: Camera) -> Option<usize> {
        let here = self.centres[from];
        let miss = |rack: usize| {
            let there = self.centres[rack];
            let yaw = camera.yaw.turn_to(here.ground().bearing_to(there.ground())) / AIM_YAW_DEG;
            let pitch = (here.pitch_to(there) - camera.pitch) / AIM_PITCH_DEG;
            (yaw.abs() <= 1.0 && pitch.abs() <= 1.0).then_some((rack, yaw * yaw + pitch * pitch))
        };
        (0..self.racks.len())
            .filter(|&rack| self.is_linked(from, rack))
            .filter_map(miss)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(rack, _)| rack)
    }

    /// Where a ride that goes wrong ends: down another working line, or one line too far.
    fn other_rack(&mut self, from: usize, to: usize) -> Option<usize> {
        let works = |a, b| self.is_linked(a, b) && !self.is_dead(a, b);
        let others: Vec<usize> = (0..self.racks.len())
            .filter(|&rack| rack != from && rack != to && (works(from, rack) || works(to, rack)))
            .collect();
        let chosen = self.wrong_rack_at.take();
        chosen.or_else(|| self.random.pick(&others).copied())
    }
}
