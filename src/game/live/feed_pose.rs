//! A pose with no screen: position and heading as the feed gives them.
//!
//! A thread of its own watches the feed and the window, so that no tick waits for either.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::{FeedFault, Trouble};
use crate::config::{Config, FeedSource};

use crate::game::live::desktop::{GameWindow, Placement};
use crate::game::pose::relay::Relay;
use crate::geo::{Bearing, Point3};
use crate::nav::Pose;
use crate::say::{Problem, ensure};
use crate::store::luanti::{ModReport, WorldFolder};

/// A sample is dated by when it is found, so this bounds the error in its time.
const POLL: Duration = Duration::from_millis(5);
const WINDOW_POLL: Duration = Duration::from_millis(100);
/// A feed that is silent for this long has stopped.
const SILENCE: Duration = Duration::from_secs(1);
/// The time given to a sample of unknown age.
const LONG_AGO_S: f64 = -3600.0;
/// The cursor shows for a moment whenever the game comes to the front.
const MENU_AFTER: Duration = Duration::from_millis(300);

/// The latest that is known.
#[derive(Clone, Debug, Default)]
pub(super) struct Heard {
    /// It may be stale, and then its time says so. The console still shows where that was.
    pub pose: Option<Pose>,
    pub trouble: Option<Trouble>,
}

impl Heard {
    /// The pose, if the game is running and has just given it.
    pub fn current_pose(&self) -> Option<&Pose> {
        let is_running = matches!(self.trouble, None | Some(Trouble::MenuOpen));
        self.pose
            .as_ref()
            .filter(|pose| is_running && pose.sample_t != Some(LONG_AGO_S))
    }
}

pub(super) struct FeedPose(Arc<Mutex<Heard>>);

impl FeedPose {
    /// Sample times are seconds since `epoch`.
    pub fn open(window: Arc<GameWindow>, config: &Config, epoch: Instant) -> Result<Self, Problem> {
        let mut listener = FeedWatcher {
            feed: Feed::open(config)?,
            placement: (window.placement(), Instant::now()),
            window,
            process: config.live.process_name(),
            menu_since: None,
            epoch,
        };
        let heard = Arc::new(Mutex::new(listener.listen()));
        let shared = Arc::downgrade(&heard);
        thread::Builder::new().name("feed".into()).spawn(move || {
            while let Some(heard) = shared.upgrade() {
                let latest = listener.listen();
                *lock(&heard) = latest;
                thread::sleep(POLL);
            }
        })?;
        Ok(Self(heard))
    }

    pub fn heard(&self) -> Heard {
        lock(&self.0).clone()
    }
}

fn is_recent(came_at: Option<Instant>) -> bool {
    came_at.is_some_and(|at| at.elapsed() < SILENCE)
}

fn lock(heard: &Mutex<Heard>) -> MutexGuard<'_, Heard> {
    heard.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Debug)]
struct FedPose {
    map_id: String,
    position: Point3,
    heading: Option<Bearing>,
    /// `None` if it was there before gridpilot started, and so may be from any time.
    came_at: Option<Instant>,
}

enum Feed {
    Relay(Relay, u16),
    Luanti(ModFeed),
}

impl Feed {
    fn open(config: &Config) -> Result<Self, Problem> {
        ensure!(config.feed.enabled, FeedFault::Off);
        if config.feed.source == FeedSource::Relay {
            return Ok(Self::Relay(Relay::listen(&config.feed)?, config.feed.port));
        }
        let world = WorldFolder::named_in(config)?.ok_or_else(|| {
            match Vec::from_iter(WorldFolder::users_own().iter().map(WorldFolder::name)) {
                names if names.is_empty() => FeedFault::NoWorld,
                names => FeedFault::WhichWorld(names),
            }
        })?;
        Ok(Self::Luanti(ModFeed {
            map_id: world.map_id(),
            written_at: world.reported_at(),
            report: world.report().map_err(Problem::from),
            came_at: None,
            world,
        }))
    }

    /// The latest sample, if there has been one.
    fn latest(&mut self) -> Result<Option<FedPose>, Trouble> {
        match self {
            Self::Luanti(feed) => feed.latest(),
            Self::Relay(relay, _) => match relay.status() {
                status if status.latest.is_none() && status.clients == 0 => status
                    .refusal
                    .map_or(Ok(None), |why| Err(Trouble::FeedRefused(why))),
                status => Ok(status.latest.map(|(sample, came_at)| FedPose {
                    map_id: sample.map_id,
                    position: sample.position,
                    heading: sample.heading,
                    came_at: Some(came_at),
                })),
            },
        }
    }
}

struct ModFeed {
    world: WorldFolder,
    map_id: String,
    written_at: Option<SystemTime>,
    report: Result<ModReport, Problem>,
    came_at: Option<Instant>,
}

impl ModFeed {
    fn latest(&mut self) -> Result<Option<FedPose>, Trouble> {
        let written_at = self.world.reported_at();
        if written_at.is_some() && written_at != self.written_at {
            let (came_at, report) = (Instant::now(), self.world.report());
            // On Windows the file is gone for a moment while it is replaced. The next look has it.
            if self.world.reported_at() == written_at {
                (self.written_at, self.came_at) = (written_at, Some(came_at));
                self.report = report.map_err(Problem::from);
            }
        }
        let folder = || self.world.path().to_owned();
        match &self.report {
            _ if !is_recent(self.came_at) && !self.world.has_mod() => Err(Trouble::NoMod(folder())),
            Err(problem) => Err(Trouble::BadReport(problem.clone())),
            Ok(ModReport::Closed) => Err(Trouble::WorldNotOpen(folder())),
            Ok(ModReport::Multiplayer) => Err(Trouble::Multiplayer),
            Ok(ModReport::Dead) => Err(Trouble::Dead),
            &Ok(ModReport::Playing { x, y, z, heading }) => Ok(Some(FedPose {
                map_id: self.map_id.clone(),
                position: Point3::new(x, y, z),
                heading: Some(heading),
                came_at: self.came_at,
            })),
        }
    }
}

struct FeedWatcher {
    feed: Feed,
    window: Arc<GameWindow>,
    process: String,
    /// The window's, and when it was measured.
    placement: (Placement, Instant),
    menu_since: Option<Instant>,
    epoch: Instant,
}

impl FeedWatcher {
    fn listen(&mut self) -> Heard {
        let latest = self.feed.latest();
        if self.placement.1.elapsed() >= WINDOW_POLL {
            self.placement = (self.window.placement(), Instant::now());
            self.menu_since = self
                .window
                .shows_menu()
                .then(|| self.menu_since.unwrap_or_else(Instant::now));
        }
        let sample = latest.clone().ok().flatten();
        let fresh = sample.as_ref().filter(|sample| is_recent(sample.came_at));
        let is_in_menu = self
            .menu_since
            .is_some_and(|since| since.elapsed() >= MENU_AFTER);
        let trouble = match (latest, self.placement.0, fresh) {
            (Err(trouble @ Trouble::NoMod(_)), ..) => Some(trouble),
            (_, Placement::Missing, _) => Some(Trouble::no_window(self.process.clone())),
            (_, Placement::Minimised, _) => Some(Trouble::Minimised),
            (Err(trouble), ..) => Some(trouble),
            (.., None) => self.silence(is_in_menu),
            (.., Some(sample)) if sample.heading.is_none() => Some(Trouble::NoHeading),
            _ => is_in_menu.then_some(Trouble::MenuOpen),
        };
        let pose = sample.map(|sample| Pose {
            x: Some(sample.position.x),
            y: Some(sample.position.y),
            z: Some(sample.position.z),
            heading: sample.heading,
            map_id: sample.map_id,
            sample_t: Some(
                sample
                    .came_at
                    .map_or(LONG_AGO_S, |at| (at - self.epoch).as_secs_f64()),
            ),
            absolute: true,
            ..Pose::default()
        });
        Heard { pose, trouble }
    }

    /// Why a game whose window is there says nothing.
    fn silence(&self, is_in_menu: bool) -> Option<Trouble> {
        Some(match &self.feed {
            _ if self.epoch.elapsed() < SILENCE => return None,
            _ if is_in_menu => Trouble::Paused,
            Feed::Relay(_, port) => Trouble::FeedSilent(*port),
            Feed::Luanti(feed) if self.window.is_in_front() => {
                Trouble::StalePose(feed.world.pose_file())
            }
            Feed::Luanti(_) => Trouble::PausedBehind,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_pose_file_that_is_removed_and_replaced_gives_only_whole_poses() {
        let dir = tempfile::tempdir().unwrap();
        crate::files::write_atomic(&dir.path().join("world.mt"), "").unwrap();
        let mut config = Config::default().with_built_in("luanti").unwrap();
        config.feed.world = dir.path().display().to_string();
        let world = WorldFolder::find(&config.feed.world).unwrap();
        world.install_mod().unwrap();
        let (file, draft) = (world.pose_file(), dir.path().join("draft"));
        fs::create_dir(file.parent().unwrap()).unwrap();
        let write = move |step: u32| {
            let place = format!(r#""x":{step},"y":0,"z":{step},"heading":0"#);
            let text = format!(r#"{{"version":1,"state":"playing",{place}}}"#);
            fs::write(&draft, text).unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(step.into());
            let opened = fs::File::options().write(true).open(&draft);
            opened.unwrap().set_modified(written).unwrap();
            let _ = fs::remove_file(&file);
            fs::rename(&draft, &file).unwrap();
        };
        write(0);
        let mut feed = Feed::open(&config).unwrap();
        let mut position = || feed.latest().unwrap().unwrap().position;
        let writer = thread::spawn(move || (1..=2000).for_each(write));
        while !writer.is_finished() {
            let at = position();
            assert_eq!(at.x, at.z);
        }
        assert_eq!(position().x, 2000.0);
    }
}
