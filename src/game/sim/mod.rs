//! A stand-in game: keys and mouse counts in, observations out.
//!
//! It knows nothing of the navigator, and the same seed and inputs give the
//! same run on any system.

mod body;
mod conditions;
mod doors;
mod falling;
mod fault;
mod floors;
mod game;
mod inject;
mod keys;
mod links;
mod mishaps;
mod pitch;
mod prompts;
pub(crate) mod random;
mod sensors;
mod start;
mod steps;
#[cfg(test)]
mod tests;
mod things;
mod world;
mod zip;

use std::collections::VecDeque;

use body::{Body, Camera};
pub(crate) use conditions::Preset;
use doors::Doors;
use falling::Falling;
pub(crate) use fault::{Fault, FaultError, ScheduledFault};
pub(crate) use game::SimGame;
pub(crate) use inject::FENCE_RADIUS_M;
use keys::KeyTimes;
use links::Links;
use mishaps::Mishaps;
use pitch::PitchDrive;
use random::{Random, Stream};
pub(crate) use sensors::LateSample;
use sensors::{Sensors, TrueFrame};
pub(crate) use start::{default_start, start_for};
use steps::{STEP_S, STEP_US, steps_in};
use things::Things;
pub(crate) use things::place_by;
use world::BodyShape;
pub(crate) use world::{HiddenWalls, Obstacle, World};
pub(crate) use zip::Footing;
use zip::ZipLines;

use crate::config::{Conditions, Config, GaitKey, GameConfig, Perspective};
use crate::geo::{Bearing, Point3, Spot};
use crate::grid::Terrain;
use crate::nav::{ClientArea, Controls, Gathering, Hud, Key, Keys, Observation, Prompt};
use crate::plan::Map;

/// How long a tapped key is down.
const TAP_S: f64 = 0.03;
/// Touches closer together than this are one contact.
const CONTACT_GAP_S: f64 = 0.25;
/// The time to free the cursor and bring it to a prompt.
const POINTING_S: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
enum InputEvent {
    Mouse([i32; 2]),
    Hold(Keys),
    Tap(Key),
    ClickAt([u32; 2]),
}

/// How things really stand. It is for judging and drawing, never for navigating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Truth {
    pub position: Point3,
    pub heading: Bearing,
    pub camera: Camera,
    pub speed: f64,
    /// Whether the gait is toggled to walking.
    pub walking: bool,
    pub sprinting: bool,
    pub touching_wall: bool,
    pub footing: Footing,
    pub hud: Hud,
    /// The keys that are down, as sent.
    pub held: Keys,
    pub tally: Tally,
}

/// What has happened so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    /// Walked and ridden.
    pub distance_m: f64,
    pub wall_contacts: u32,
    pub wall_contact_s: f64,
    pub on_unknown_s: f64,
    pub rides: u32,
    /// Dismounts into a wall.
    pub bad_dismounts: u32,
    pub deepest_fall_m: f64,
    /// Into water or over a drop.
    pub falls: u32,
    pub deaths: u32,
    /// The items that there were to gather, and how many were.
    pub items: u32,
    pub gathered: u32,
    /// Other things' rows that were taken.
    pub wrong_rows: u32,
    /// Menus that were opened by the key that closes one.
    pub menus_opened: u32,
    /// The doors that stand open now.
    pub open_doors: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Sim {
    conditions: Conditions,
    game: GameConfig,
    /// Degrees of yaw for one mouse count.
    degrees_per_count: f64,
    pitch: PitchDrive,
    seed: u64,
    random: Random,
    now_us: u64,
    steps: u64,
    map_id: String,
    scene: u32,
    minimap_turns: bool,
    world: World,
    body: Body,
    camera: Camera,
    zip: ZipLines,
    links: Links,
    doors: Doors,
    things: Things,
    mishaps: Mishaps,
    sensors: Sensors,
    falling: Falling,
    key_times: KeyTimes,
    scheduled: Vec<ScheduledFault>,
    /// The last teleport that was asked for, and when.
    teleporting: Option<(Spot, f64)>,
    /// Inputs on their way, each with the step that it acts on.
    inputs: VecDeque<(u64, InputEvent)>,
    sent: Keys,
    down: Keys,
    tapped: Keys,
    taps_end: u64,
    last_contact: Option<u64>,
    tally: Tally,
}

impl Sim {
    /// A character at rest at `start`, or beside it if that is in a wall, under
    /// `config.simulator`. Its body and its camera face ways that `seed` picks.
    pub fn new(map: &Map, start: impl Into<Spot>, config: &Config, seed: u64) -> Self {
        let start = start.into();
        let conditions = config.simulator.clone();
        let mut random = Random::new(seed, Stream::Start);
        let world = World::new(map.grid.clone(), config);
        let place = world.room_near(start).unwrap_or(start);
        let mut body = Body::new(place.at, random.bearing());
        body.height = place.y.or(start.y).unwrap_or_default();
        let pitch = PitchDrive::of(config);
        let camera = Camera {
            yaw: random.bearing(),
            pitch: pitch.moved(random.between(-60.0, 90.0), 0, conditions.window_height),
        };
        if config.game.view == Perspective::FirstPerson {
            body.heading = camera.yaw;
        }
        let map_id = map.grid.meta().map_name.clone();
        let sight = sight_of(&body, Footing::Ground, 0);
        Self {
            degrees_per_count: degrees_per_count(config),
            pitch,
            conditions,
            seed,
            random: Random::new(seed, Stream::Faults),
            now_us: 0,
            steps: 0,
            scene: 0,
            minimap_turns: false,
            world,
            body,
            camera,
            game: config.game.clone(),
            zip: ZipLines::new(map, config, seed),
            links: Links::new(map.grid.clone()),
            doors: Doors::new(map.grid.links(), seed),
            things: Things::new(seed),
            mishaps: Mishaps::default(),
            sensors: Sensors::new(0.0, sight, &map_id, config, seed),
            map_id,
            falling: Falling::default(),
            key_times: KeyTimes::new(config.game.sprint),
            scheduled: Vec::new(),
            teleporting: None,
            inputs: VecDeque::new(),
            sent: Keys::default(),
            down: Keys::default(),
            tapped: Keys::default(),
            taps_end: 0,
            last_contact: None,
            tally: Tally::default(),
        }
    }

    /// Goes on under `config.simulator`, with the locator freshly anchored.
    pub fn set_conditions(&mut self, config: &Config) {
        self.conditions = config.simulator.clone();
        (self.degrees_per_count, self.pitch) = (degrees_per_count(config), PitchDrive::of(config));
        self.sensors = Sensors::new(self.now(), self.sight(), &self.map_id, config, self.seed);
        self.world.shape = BodyShape::of(config, &self.world.grid);
        self.zip.conditions = self.conditions.clone();
    }

    pub fn resize_window(&mut self, height: u32) {
        (
            self.conditions.window_height,
            self.zip.conditions.window_height,
        ) = (height, height);
    }

    /// The simulated time, in seconds.
    pub fn now(&self) -> f64 {
        self.now_us as f64 / 1e6
    }

    /// Lets `seconds` go by.
    pub fn advance(&mut self, seconds: f64) {
        self.now_us += (seconds * 1e6).round() as u64;
        while (self.steps + 1) * STEP_US <= self.now_us {
            self.step();
        }
    }

    /// What the locator makes of the screen now.
    pub fn observe(&mut self) -> Observation {
        let sight = self.sensors.delayed_sight();
        let seen_t = self.now() - self.conditions.pose_delay_s;
        let (hud, window) = self.zip.shown(sight.footing, sight.position, seen_t);
        let read_t = seen_t - self.conditions.reading_delay_s;
        let mut rows = self.rows(sight, read_t);
        self.things
            .misread(&mut rows, self.conditions.misread_share);
        // A door has its row even in a game that tells no other.
        let door = self
            .doors
            .row(read_t)
            .map(|it| Prompt::new(it.words(), None));
        let is_told = self.conditions.tells_prompts || door.is_some();
        let shows_minimap = sight.footing.cover().is_none();
        Observation {
            t: self.now(),
            pose: shows_minimap
                .then(|| self.sensors.read(self.now(), &self.map_id))
                .flatten(),
            hud,
            prompts: is_told.then(|| door.into_iter().chain(rows).collect()),
            prompts_t: (self.conditions.tells_prompts && self.conditions.pose_stamped)
                .then_some(read_t),
            window,
        }
    }

    /// The list of prompts at this instant, as it really is.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.rows(self.sight(), self.now())
    }

    fn rows(&self, sight: TrueFrame, t: f64) -> Vec<Prompt> {
        if sight.footing != Footing::Ground {
            return Vec::new();
        }
        let mut rows = self.device_rows(sight.position, t);
        rows.extend(
            self.things
                .rows(t, rows.len(), self.conditions.window_height),
        );
        rows
    }

    /// A lift's or a rack's, which come before those of any thing.
    fn device_rows(&self, at: Point3, t: f64) -> Vec<Prompt> {
        let height = self.conditions.window_height;
        match self.links.has_prompt(at) {
            true => vec![Prompt::new("使用", prompts::row_middle(0.0, height))],
            false => (self.zip.list(at, t)).map_or(Vec::new(), |list| list.rows(height)),
        }
    }

    /// Puts what a trip is to gather by its `mark`, unless the conditions say that it is missing.
    pub fn plant(&mut self, what: &Gathering, mark: Spot) {
        if let Some(item) = what.wanted.first() {
            let (world, conditions) = (&self.world, &self.conditions);
            (self.things).plant(&item.name, what.is_struck(), mark, world, conditions);
        }
    }

    /// What is on the screen at this instant, and whether the camera is aimed at a rack.
    pub fn screen(&self) -> (Hud, ClientArea, bool) {
        let (zip, at) = (&self.zip, self.sight().position);
        let (hud, window) = zip.shown(zip.footing, at, self.now());
        (hud, window, zip.is_aimed(self.camera))
    }

    /// Sends one tick's mouse counts, held keys and taps, in that order.
    pub fn apply(&mut self, controls: &Controls) {
        self.move_mouse(controls.mouse);
        self.hold(controls.hold);
        for key in controls.tap.iter() {
            self.send(InputEvent::Tap(key));
        }
        if let Some(pixel) = controls.click_at {
            self.send_after(POINTING_S, InputEvent::ClickAt(pixel));
        }
        if let Some(to) = &controls.teleport {
            self.play_teleport(to.position);
        }
    }

    /// Sends a click of a cursor that is already at `pixel`.
    pub fn click_at(&mut self, pixel: [u32; 2]) {
        self.send(InputEvent::ClickAt(pixel));
    }

    /// Sends one key going down or up.
    pub fn set_key(&mut self, key: Key, down: bool) {
        let others = self.sent.iter().filter(|&held| held != key);
        self.hold(others.chain(down.then_some(key)).collect());
    }

    /// Sends mouse counts, +x right and +y down.
    pub fn move_mouse(&mut self, counts: [i32; 2]) {
        let (limit, loss) = (
            self.conditions.mouse_limit_counts,
            self.conditions.mouse_loss_share,
        );
        let most = if limit == 0 { i32::MAX } else { limit as i32 };
        if counts != [0, 0] && !(loss > 0.0 && self.random.chance(loss)) {
            self.send(InputEvent::Mouse(
                counts.map(|count| count.clamp(-most, most)),
            ));
        }
    }

    pub fn truth(&self) -> Truth {
        let position = self.sight().position;
        Truth {
            position,
            heading: self.body.heading,
            camera: self.camera,
            speed: match self.zip.footing {
                Footing::Riding { .. } => self.conditions.zip_speed,
                _ => self.body.velocity.length(),
            },
            walking: self.body.walking,
            sprinting: self.body.sprinting,
            touching_wall: self.last_contact.is_some_and(|step| step + 1 == self.steps),
            footing: self.zip.footing,
            hud: self.zip.hud(self.zip.footing, position),
            held: self.sent,
            tally: Tally {
                rides: self.zip.rides,
                bad_dismounts: self.zip.bad_dismounts,
                items: self.things.wanted,
                gathered: self.things.gathered,
                wrong_rows: self.things.wrong_rows,
                open_doors: self.world.doorways.len() as u32,
                deepest_fall_m: self.body.deepest_fall_m,
                ..self.tally
            },
        }
    }

    /// The feed's latest sample. A new one has a later `t`.
    pub fn feed(&self) -> Option<&LateSample> {
        self.sensors.latest_feed.as_ref()
    }

    /// What stands in the world and not in the grid.
    pub fn obstacles(&self) -> &[Obstacle] {
        self.world.obstacles()
    }

    fn hold(&mut self, keys: Keys) {
        if std::mem::replace(&mut self.sent, keys) != keys {
            self.send(InputEvent::Hold(keys));
        }
    }

    fn send(&mut self, input: InputEvent) {
        self.send_after(0.0, input);
    }

    fn send_after(&mut self, seconds: f64, input: InputEvent) {
        let due = self.steps + steps_in(self.conditions.input_delay_s + seconds);
        self.inputs.push_back((due, input));
    }

    fn step_time(&self) -> f64 {
        (self.steps * STEP_US) as f64 / 1e6
    }

    fn sight(&self) -> TrueFrame {
        let mut sight = sight_of(&self.body, self.zip.footing, self.scene);
        if self.minimap_turns {
            sight.heading = sight.heading.turned(-self.camera.yaw.degrees());
        }
        sight
    }

    fn step(&mut self) {
        while let Some((_, input)) = self.inputs.pop_front_if(|(due, _)| *due <= self.steps) {
            self.receive(input);
        }
        let before = self.sight().position;
        let is_frozen = self.step_time() < self.sensors.outages.frozen_until;
        match self.zip.footing {
            _ if is_frozen => {}
            Footing::Ground if self.falling.holds(self.steps) => {}
            Footing::Ground => self.step_on_foot(),
            _ => {
                self.falling.forget_trail();
                self.zip.step(&mut self.body, self.camera, &self.world);
            }
        }
        if self.game.view == Perspective::FirstPerson {
            self.body.heading = self.camera.yaw;
        }
        self.steps += 1;
        let sight = self.sight();
        self.tally.distance_m += match sight.footing {
            Footing::Riding { .. } => before.distance(sight.position),
            _ => before.ground().distance(sight.position.ground()),
        };
        self.sensors.watch(self.step_time(), sight, &self.map_id);
        if sight.footing == Footing::Ground && !is_frozen && !self.links.holds_body() {
            self.fall_if_in_peril(before);
            self.meet_mishaps();
        }
        let on_foot = Some(sight.position).filter(|_| self.zip.footing == Footing::Ground);
        (self.things).step(on_foot, self.step_time(), &self.conditions);
        (self.doors).watch(self.step_time(), sight.position, self.camera);
        self.inject_due_faults();
    }

    /// After each step on foot, which began at `from`.
    fn fall_if_in_peril(&mut self, from: Point3) {
        if self
            .falling
            .watch(from, self.steps, &mut self.body, &self.world)
        {
            self.tally.falls += 1;
            self.scene += u32::from(self.random.chance(falling::LOST_SHARE));
            let (back_t, outages) = (
                self.step_time() + falling::BLANK_S,
                &mut self.sensors.outages,
            );
            outages.pose_until = outages.pose_until.max(back_t);
        }
    }

    fn step_on_foot(&mut self) {
        let keys = if self.steps < self.taps_end {
            self.down.iter().chain(self.tapped.iter()).collect()
        } else {
            self.tapped = Keys::default();
            self.down
        };
        let takes_keys = self
            .zip
            .step_beside(self.sight().position, self.step_time());
        let keys = if takes_keys { keys } else { Keys::default() };
        self.body.is_on_ladder = self.links.is_on_ladder(self.sight().position);
        let (body, yaw) = (&mut self.body, self.camera.yaw);
        let wish = body.wish(keys, yaw, &self.conditions);
        if self.links.holds_body() {
            return self.links.carry(body, wish);
        }
        let is_stopped = body.step(keys, yaw, &self.world, &self.conditions);
        self.links.catch(body, wish, is_stopped, &self.world);
        if is_stopped {
            let last = self.last_contact.replace(self.steps);
            let is_new = last.is_none_or(|last| self.steps - last > steps_in(CONTACT_GAP_S));
            self.tally.wall_contacts += u32::from(is_new);
            self.tally.wall_contact_s += STEP_S;
        }
        if self.world.grid.terrain_at(self.body.position) == Some(Terrain::Unknown) {
            self.tally.on_unknown_s += STEP_S;
        }
    }

    fn receive(&mut self, input: InputEvent) {
        match input {
            InputEvent::Mouse([right, down]) => {
                let (Camera { yaw, pitch }, height) = (self.camera, self.conditions.window_height);
                self.camera = Camera {
                    yaw: yaw.turned(f64::from(right) * self.degrees_per_count),
                    pitch: self.pitch.moved(pitch, down, height),
                };
            }
            InputEvent::ClickAt(pixel) => self.interact(Some(pixel)),
            InputEvent::Hold(keys) => {
                let before = std::mem::replace(&mut self.down, keys);
                if self.game.sprint == GaitKey::Hold {
                    self.body.sprinting = keys.contains(Key::Sprint);
                }
                if self.game.walk == GaitKey::Hold {
                    self.body.walking = keys.contains(Key::WalkToggle);
                }
                let (body, random) = (&mut self.body, &mut self.random);
                self.key_times.change_moves(
                    [before, keys],
                    self.steps,
                    body,
                    &self.conditions,
                    random,
                );
                for key in keys.iter().filter(|&key| !before.contains(key)) {
                    self.press(key);
                }
            }
            InputEvent::Tap(key) => {
                self.tapped.insert(key);
                self.taps_end = self.steps + steps_in(TAP_S);
                self.press(key);
            }
        }
    }

    fn interact(&mut self, pixel: Option<[u32; 2]>) {
        let at = self.sight().position;
        let (t, on_foot) = (self.step_time(), self.zip.footing == Footing::Ground);
        if on_foot
            && pixel.is_none()
            && self
                .doors
                .interact(at, self.camera, &self.links, &mut self.world)
        {
            return;
        }
        let above = self.device_rows(at, t).len();
        if on_foot && self.things.take(pixel, above, t, &self.conditions) {
            self.zip.footing = Footing::IN_MENU;
        }
        let takes_top_row = pixel.is_none() && self.zip.footing == Footing::Ground;
        match takes_top_row && self.links.interact(at, &self.world) {
            true => self.falling.forget_trail(),
            false => self.zip.interact(at, t, pixel, &self.world),
        }
    }

    fn press(&mut self, key: Key) {
        let on_foot = self.zip.footing == Footing::Ground;
        match key {
            Key::CloseMenu => {
                self.tally.menus_opened += u32::from(on_foot);
                self.zip.toggle_menu();
            }
            _ if self.zip.is_deaf() => {}
            Key::Sprint
                if on_foot
                    && self.game.sprint == GaitKey::Tap
                    && self.key_times.dodge(self.steps, &self.conditions) =>
            {
                self.body
                    .dash(self.down, self.camera.yaw, self.conditions.dash_m);
                self.body.sprinting = self.down.contains(Key::Forward);
            }
            Key::Jump if on_foot => self.body.jump(&self.world),
            Key::WalkToggle if self.game.walk == GaitKey::Tap => self.body.walking ^= true,
            Key::Interact => self.interact(None),
            Key::Click if on_foot => self.things.strike(self.step_time()),
            Key::Click => self.zip.click(self.camera),
            Key::RideOn => self.zip.ride_on(self.camera),
            Key::Dismount => self.zip.dismount(),
            _ => {}
        }
    }
}

fn degrees_per_count(config: &Config) -> f64 {
    config.turn.degrees_per_count * config.simulator.yaw_gain
}

fn sight_of(body: &Body, footing: Footing, scene: u32) -> TrueFrame {
    TrueFrame {
        position: Point3::new(body.position.x, body.height, body.position.z),
        heading: body.heading,
        footing,
        scene,
    }
}
