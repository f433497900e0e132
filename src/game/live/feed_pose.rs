//! A pose with no screen: position and heading as the feed gives them.
//!
//! A thread of its own watches the feed and the window, so that no tick waits for either.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::mod_feed::ModFeed;
use super::{FeedFault, Trouble};
use crate::config::{Config, FeedSource};

use crate::game::live::desktop::{GameWindow, Placement};
use crate::game::pose::feed::FeedSample;
use crate::game::pose::relay::Relay;
use crate::nav::{Pose, Prompt};
use crate::say::{Problem, ensure};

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
    pub prompts: Option<Vec<Prompt>>,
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
        Ok(Self::Luanti(ModFeed::open(config)?))
    }

    /// The latest sample, if there has been one, and when it came.
    fn latest(&mut self) -> Result<Option<(FeedSample, Option<Instant>)>, Trouble> {
        match self {
            Self::Luanti(feed) => Ok(Some((feed.latest()?, feed.came_at))),
            Self::Relay(relay, _) => match relay.status() {
                status if status.latest.is_none() && status.clients == 0 => status
                    .refusal
                    .map_or(Ok(None), |why| Err(Trouble::FeedRefused(why))),
                status => Ok(status.latest.map(|(sample, at)| (sample, Some(at)))),
            },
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
        let fresh = sample.as_ref().filter(|it| is_recent(it.1));
        let is_in_menu = self
            .menu_since
            .is_some_and(|since| since.elapsed() >= MENU_AFTER);
        let trouble = match (latest, self.placement.0, fresh) {
            (Err(trouble @ Trouble::NoMod(_)), ..) => Some(trouble),
            (_, Placement::Missing, _) => Some(Trouble::no_window(self.process.clone())),
            (_, Placement::Minimised, _) => Some(Trouble::Minimised),
            (Err(trouble), ..) => Some(trouble),
            (.., None) => self.silence(is_in_menu),
            (.., Some((sample, _))) if sample.heading.is_none() => Some(Trouble::NoHeading),
            _ => is_in_menu.then_some(Trouble::MenuOpen),
        };
        let pose = sample.map(|(sample, came_at)| Pose {
            x: Some(sample.position.x),
            y: Some(sample.position.y),
            z: Some(sample.position.z),
            heading: sample.heading,
            map_id: sample.map_id,
            sample_t: Some(came_at.map_or(LONG_AGO_S, |at| (at - self.epoch).as_secs_f64())),
            absolute: true,
            ..Pose::default()
        });
        let prompts = match &mut self.feed {
            Feed::Luanti(feed) => feed.prompts(),
            Feed::Relay(..) => None,
        };
        Heard {
            pose,
            prompts,
            trouble,
        }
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
