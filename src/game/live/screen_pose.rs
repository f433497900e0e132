//! Captures and reads the screen on a thread of its own, so that no tick waits for a frame.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use image::RgbaImage;

use super::Trouble;
use super::atlas::Atlas;
use super::frames::FrameSource;
use super::kept_frames::KeptFrames;
use super::locator::{Locator, trouble_with};
use super::map_work::{MapQuestion, MapWatcher};
use super::mod_feed::ModFeed;
use super::teleporter::MapSight;
use crate::config::dirs::data_dir;
use crate::config::{Config, FeedSource};
use crate::game::live::screen::{Aids, Cues, Reader, Reading, Region};
use crate::game::pose::relay::{FeedStatus, Relay};
use crate::game::teleport_order::TeleportOrder;
use crate::geo::Point3;
use crate::nav::{Cover, Pose, Prompt};
use crate::say::Problem;
use crate::store::maps::is_same_map;

/// The time between frames when no trip is running: with the game in front, and behind.
const PLAYING_PERIOD: Duration = Duration::from_millis(100);
const BEHIND_PERIOD: Duration = Duration::from_millis(500);
/// A trip is taken to be running for this long after its last tick.
const ATTENTION: Duration = Duration::from_secs(1);
/// A row that is unreadable for this long is not just fading in or out.
const BAFFLED_FOR: Duration = Duration::from_millis(500);
/// A sight older than this means that capture itself has hung.
const SIGHT_LASTS: Duration = Duration::from_secs(3);
/// A mod that has given no position for this long is of a game that has hung.
const MOD_SILENCE: Duration = Duration::from_secs(3);

/// The latest that is known.
#[derive(Clone, Debug, Default)]
pub(super) struct ScreenState {
    pub pose: Option<Pose>,
    pub reading: Reading,
    /// The frame's prompts, if there is a model to read them, and when it was on screen.
    pub prompts: Option<Vec<Prompt>>,
    pub shown_t: Option<f64>,
    pub trouble: Option<Trouble>,
    /// How old the frame was once it was captured and read, if there was a good one.
    pub took: Option<Duration>,
    /// The map id of the picture that the frame was matched against.
    pub picture: Option<String>,
}

pub(super) struct ScreenPose(Arc<ScreenLink>);

struct ScreenLink {
    relay: Option<Relay>,
    aids: Arc<Aids>,
    state: Mutex<Latest>,
}

struct Latest {
    sight: ScreenState,
    looked_at: Instant,
    ticked_at: Option<Instant>,
    moving: bool,
    /// Why the next frame is to be kept.
    keep_for: Option<&'static str>,
    saving: Option<JoinHandle<()>>,
    /// While a teleport waits on the map screen, and what that last showed.
    map_question: Option<MapQuestion>,
    map_sight: Option<MapSight>,
}

impl ScreenPose {
    /// Sample times are seconds since `epoch`.
    pub fn open(frames: FrameSource, config: &Config, epoch: Instant) -> Result<Self, Problem> {
        let cues = Cues::load(&Cues::path(data_dir(config)))?;
        let is_from = |source| config.feed.enabled && config.feed.source == source;
        let relay =
            (is_from(FeedSource::Relay).then(|| Relay::listen(&config.feed))).transpose()?;
        let mod_feed = (is_from(FeedSource::Luanti).then(|| ModFeed::open(config))).transpose()?;
        // So that the first tick already knows whether the game is in front.
        frames.window().placement();
        let shared = Arc::new(ScreenLink {
            relay,
            aids: Arc::new(Aids::of(config)),
            state: Mutex::new(Latest {
                sight: ScreenState {
                    trouble: None,
                    ..ScreenState::blind(Trouble::NoFrames)
                },
                looked_at: epoch,
                ticked_at: None,
                moving: false,
                keep_for: None,
                saving: None,
                map_question: None,
                map_sight: None,
            }),
        });
        let watcher = ScreenWatcher {
            frames,
            frame: RgbaImage::default(),
            reader: Reader::new(&config.screen, &cues).with_aids(&shared.aids),
            kept: KeptFrames::of(config),
            baffled_since: None,
            map: MapWatcher::new(config, shared.aids.clone()),
            atlas: Atlas::of(config),
            locator: Locator::new(config),
            chosen_map_id: config.grid.map_id.clone(),
            tick: Duration::from_millis(config.nav.tick_ms.into()),
            epoch,
            mod_feed,
            fed_at: None,
        };
        let watched = Arc::downgrade(&shared);
        thread::Builder::new()
            .name("screen".into())
            .spawn(move || watcher.run(&watched))?;
        Ok(Self(shared))
    }

    pub fn sight(&self) -> ScreenState {
        let state = self.0.state();
        if state.looked_at.elapsed() > SIGHT_LASTS {
            return ScreenState::blind(Trouble::NoFrames);
        }
        state.sight.clone()
    }

    /// `None` if the feed is turned off.
    pub fn feed_status(&self) -> Option<FeedStatus> {
        self.0.relay.as_ref().map(Relay::status)
    }

    pub fn aids(&self) -> &Arc<Aids> {
        &self.0.aids
    }

    /// Has the next frame kept for `report`.
    pub fn keep_frame(&self, cause: &'static str) {
        self.0.state().keep_for = Some(cause);
    }

    pub fn ask_of_map(&self, question: Option<MapQuestion>) {
        self.0.state().map_question = question;
    }

    pub fn map_sight(&self) -> Option<MapSight> {
        self.0.state().map_sight.clone()
    }

    /// Notes a tick of a trip, which needs a frame each tick.
    pub fn attend(&self, moving: bool) {
        let mut state = self.0.state();
        (state.ticked_at, state.moving) = (Some(Instant::now()), moving);
    }

    pub fn note_stopped(&self) {
        self.0.state().moving = false;
    }
}

/// A trip's last frame is asked for just before the program ends.
impl Drop for ScreenPose {
    fn drop(&mut self) {
        let start = Instant::now();
        while self.0.state().is_keeping() && start.elapsed() < SIGHT_LASTS {
            thread::sleep(Duration::from_millis(10));
        }
    }
}

impl ScreenState {
    fn heed_mod(&mut self, prompts: Option<Vec<Prompt>>, trouble: Option<Trouble>) {
        self.prompts = prompts;
        let has_window = self.shown_t.is_some();
        if let Some(trouble) = trouble.filter(|it| has_window || matches!(it, Trouble::NoMod(_))) {
            (self.pose, self.trouble) = (None, Some(trouble));
        }
    }

    fn blind(trouble: Trouble) -> Self {
        Self {
            trouble: Some(trouble),
            reading: Reading {
                cover: Some(Cover::Unknown),
                ..Reading::default()
            },
            ..Self::default()
        }
    }
}

impl Latest {
    fn is_keeping(&self) -> bool {
        self.keep_for.is_some() || self.saving.as_ref().is_some_and(|it| !it.is_finished())
    }

    fn is_attended(&self) -> bool {
        self.ticked_at.is_some_and(|at| at.elapsed() < ATTENTION)
    }
}

impl ScreenLink {
    fn state(&self) -> MutexGuard<'_, Latest> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct ScreenWatcher {
    frames: FrameSource,
    frame: RgbaImage,
    reader: Reader,
    kept: KeptFrames,
    /// Since when a row has been unreadable, with the character standing in a trip.
    baffled_since: Option<Instant>,
    map: MapWatcher,
    atlas: Atlas,
    locator: Locator,
    /// `grid.map_id`, which may name one storey's picture.
    chosen_map_id: String,
    tick: Duration,
    epoch: Instant,
    mod_feed: Option<ModFeed>,
    fed_at: Option<Instant>,
}

impl ScreenWatcher {
    fn run(mut self, shared: &Weak<ScreenLink>) {
        loop {
            let started = Instant::now();
            let Some(()) = shared.upgrade().map(|shared| self.look(&shared)) else {
                return;
            };
            // A little rest even when frames are slow, so that the game keeps its share of the CPU.
            thread::sleep(
                self.tick
                    .saturating_sub(started.elapsed())
                    .max(self.tick / 10),
            );
            while shared
                .upgrade()
                .is_some_and(|shared| started.elapsed() < self.idle_period(&shared))
            {
                thread::sleep(self.tick);
            }
        }
    }

    fn idle_period(&self, shared: &ScreenLink) -> Duration {
        if shared.state().is_attended() {
            Duration::ZERO
        } else if self.frames.window().is_in_front() {
            PLAYING_PERIOD
        } else {
            BEHIND_PERIOD
        }
    }

    fn seconds(&self, at: Instant) -> f64 {
        (at - self.epoch).as_secs_f64()
    }

    fn look(&mut self, shared: &ScreenLink) {
        let mod_trouble = self.hear_feed(shared).err();
        let (moving, last, question) = {
            let state = shared.state();
            (
                state.moving,
                state.sight.reading,
                state.map_question.clone(),
            )
        };
        // A page may well stand still while a key is down.
        let moving = moving && last.cover.is_none() && self.frames.window().is_in_front();
        let is_whole = question.is_some() && last.hud.world != Some(true);
        let mut regions = self.reader.regions(&self.frame);
        if is_whole {
            regions = vec![Region::whole(self.frame.dimensions().into())];
        }
        if let Some(question) = question.as_ref().filter(|it| it.is_landing) {
            self.expect_landing(&question.order);
        }
        let sight = match self.frames.renew(&mut self.frame, regions, moving) {
            Ok(shown_at) => shown_at.map(|shown_at| self.read(shown_at)),
            Err(trouble) => {
                self.locator.note_blind();
                let mut sight = ScreenState::blind(trouble);
                if sight.trouble == Some(Trouble::Black) {
                    let t = self.seconds(Instant::now());
                    sight.reading = self.reader.read_black(t);
                    self.atlas.note_loading(t);
                }
                // With no rows to see, it must not seem that there is no model.
                sight.prompts = self.reader.prompts().map(|_| Vec::new());
                Some(sight)
            }
        };
        let map_sight = question.zip(sight.as_ref()).map(|(question, sight)| {
            let t = sight.shown_t.unwrap_or(self.seconds(Instant::now()));
            let frame = (is_whole && sight.shown_t.is_some()).then_some(&self.frame);
            let screen = (self.map).look(&question, &mut self.atlas, &sight.reading, frame);
            MapSight { t, screen }
        });
        let mut state = shared.state();
        state.looked_at = Instant::now();
        state.map_sight = map_sight;
        if let Some(sight) = sight {
            state.sight = sight;
        }
        if let Some(feed) = &mut self.mod_feed {
            state.sight.heed_mod(feed.prompts(), mod_trouble);
        }
        let cause = state.keep_for.or(self.doubt(&state));
        drop(state);
        if let Some(cause) = cause {
            let saving = self.kept.keep(cause, || self.frames.shoot().ok());
            let mut state = shared.state();
            state.keep_for.take_if(|it| *it == cause);
            state.saving = saving.or(state.saving.take());
        }
    }

    /// What a trip has before it that is worth a frame.
    fn doubt(&mut self, state: &Latest) -> Option<&'static str> {
        let is_standing = state.is_attended() && !state.moving && state.map_question.is_none();
        let is_baffled = is_standing && self.reader.is_baffled();
        self.baffled_since = is_baffled.then(|| self.baffled_since.unwrap_or(state.looked_at));
        match state.sight.reading.cover {
            Some(Cover::Page) if is_standing => Some("page"),
            _ => (self.baffled_since?.elapsed() > BAFFLED_FOR).then_some("unread_row"),
        }
    }

    /// So that the first frame with a minimap has a position. A feed says it better, if late.
    fn expect_landing(&mut self, order: &TeleportOrder) {
        let t = self.seconds(Instant::now());
        if !is_same_map(&self.chosen_map_id, &order.map) {
            self.chosen_map_id.clear();
        }
        if self.chosen_map_id.is_empty() && self.locator.fed_map_id(t).is_none() {
            self.atlas.equip(&mut self.reader, Some(&order.map), t);
        }
        let (at, y) = (order.to.at, order.to.y.unwrap_or_default());
        self.reader.hint(Point3::new(at.x, y, at.z));
    }

    /// Only a mod can say what is wrong.
    fn hear_feed(&mut self, shared: &ScreenLink) -> Result<(), Trouble> {
        let latest = match &mut self.mod_feed {
            Some(feed) => match (feed.latest()?, feed.came_at.unwrap_or(self.epoch)) {
                (_, at) if at.elapsed() > MOD_SILENCE => {
                    Err(Trouble::StalePose(feed.world.pose_file()))?
                }
                latest => Some(latest),
            },
            None => shared.relay.as_ref().and_then(|it| it.status().latest),
        };
        if let Some((sample, at)) = latest
            && self.fed_at.replace(at) != Some(at)
        {
            self.locator.feed(&sample, self.seconds(at));
            self.reader.hint(sample.position);
        }
        Ok(())
    }

    fn read(&mut self, shown_at: Instant) -> ScreenState {
        let t = self.seconds(shown_at);
        let reading = self.reader.read(&self.frame, t);
        let took = shown_at.elapsed();
        let picture = self.atlas.current().map(str::to_owned);
        let pose = self.locator.locate(&reading, picture.as_deref(), t);
        if reading.fix.is_some() {
            self.atlas.note_match(t);
        }
        if matches!(reading.cover, Some(Cover::Loading | Cover::Black)) {
            self.atlas.note_loading(t);
        }
        if reading.minimap {
            let chosen = Some(self.chosen_map_id.as_str()).filter(|id| self.atlas.has(id));
            self.atlas
                .equip(&mut self.reader, chosen.or(self.locator.fed_map_id(t)), t);
        }
        ScreenState {
            trouble: trouble_with(pose.as_ref(), self.atlas.current().is_some()),
            pose,
            reading,
            prompts: self.reader.prompts().map(Vec::from),
            shown_t: Some(t),
            took: Some(took),
            picture,
        }
    }
}
