//! The real game: its picture, its position feed and its controls, as one [`Game`].

mod atlas;
#[cfg_attr(
    not(any(windows, target_os = "linux")),
    allow(dead_code, reason = "with no capture, nothing is put on it")
)]
mod canvas;
#[cfg_attr(not(any(windows, target_os = "linux")), path = "no_capture.rs")]
mod capture;
pub(crate) mod cue_shots;
mod desktop;
pub(crate) mod doctor;
mod feed_pose;
mod frames;
pub(crate) mod input;
pub(crate) mod kept_frames;
mod locator;
mod map_work;
mod mod_feed;
pub(crate) mod puppet;
#[cfg(debug_assertions)]
mod sabotage;
pub(crate) mod screen;
mod screen_pose;
mod teleporter;
mod trouble;

use std::sync::Arc;
use std::time::Instant;

pub(crate) use desktop::{DesktopError, is_running, lacks_rights};
use feed_pose::{FeedPose, Heard};
use frames::FrameSource;
pub use frames::window_reader;
use screen_pose::ScreenPose;
use teleporter::Teleporter;
pub(crate) use trouble::{CaptureFault, FeedFault, Trouble};

use crate::config::{Config, PoseSource};
use crate::game::live::desktop::GameWindow;
use crate::game::live::input::Input;
use crate::game::teleport_order::{TeleportNews, TeleportOrder};
use crate::game::{Game, Interruption};
use crate::nav::{Controls, Cover, Observation, Reason, TripResult};
use crate::say::Problem;

/// Connects to the desktop. The game's window may appear later.
pub(crate) fn open(config: &Config) -> Result<Box<dyn Game>, Problem> {
    Ok(Box::new(LiveGame::open(config)?))
}

struct LiveGame {
    // First, so that it is dropped first and the keys come up at once.
    input: Input,
    senses: Senses,
    window: Arc<GameWindow>,
    epoch: Instant,
    config: Config,
    teleporter: Option<Teleporter>,
    #[cfg(debug_assertions)]
    sabotage: sabotage::Sabotage,
}

/// Where the pose comes from.
enum Senses {
    Screen(ScreenPose),
    Feed(FeedPose),
}

impl LiveGame {
    fn open(config: &Config) -> Result<Self, Problem> {
        let epoch = Instant::now();
        // If the port is taken, another run may be holding keys on purpose: leave them be.
        let (window, senses) = match config.game.pose {
            PoseSource::Screen => {
                let frames = FrameSource::open(&config.live)?.seen_in(config.game.view);
                (
                    frames.window().clone(),
                    Senses::Screen(ScreenPose::open(frames, config, epoch)?),
                )
            }
            PoseSource::Feed => {
                let window = Arc::new(GameWindow::connect(&config.live)?);
                (
                    window.clone(),
                    Senses::Feed(FeedPose::open(window, config, epoch)?),
                )
            }
        };
        Ok(Self {
            input: Input::open(&config.input, window.clone())?,
            senses,
            window,
            epoch,
            config: config.clone(),
            teleporter: None,
            #[cfg(debug_assertions)]
            sabotage: sabotage::Sabotage::from_environment(),
        })
    }
}

/// Why the screen as it is now may be wanted in a report.
fn worth_a_frame(controls: &Controls) -> Option<&'static str> {
    let outcome = controls.outcome?;
    match outcome.reason {
        Reason::NothingThere => Some("nothing_there"),
        Reason::NotTaken => Some("not_taken"),
        _ => (outcome.result == TripResult::Failed).then_some("trip_failed"),
    }
}

impl Game for LiveGame {
    fn observe(&mut self) -> Observation {
        let now = || self.epoch.elapsed().as_secs_f64();
        match &self.senses {
            Senses::Screen(screen) => {
                let sight = screen.sight();
                Observation {
                    t: now(),
                    pose: sight.pose,
                    hud: sight.reading.to_hud(),
                    prompts_t: sight.shown_t.filter(|_| sight.prompts.is_some()),
                    prompts: sight.prompts,
                    window: sight.reading.window,
                }
            }
            Senses::Feed(feed) => {
                let Heard { pose, prompts, .. } = feed.heard();
                Observation {
                    prompts,
                    ..Observation::new(now(), pose)
                }
            }
        }
    }

    fn apply(&mut self, controls: &Controls) -> Result<(), Problem> {
        #[cfg(debug_assertions)]
        self.sabotage.strike(controls);
        if let Senses::Screen(screen) = &self.senses {
            screen.attend(!controls.hold.is_empty());
            if let Some(cause) = worth_a_frame(controls) {
                screen.keep_frame(cause);
            }
        }
        self.input.apply(controls)?;
        match (&self.senses, &mut self.teleporter) {
            (Senses::Screen(screen), Some(teleporter)) if controls.teleport.is_some() => {
                let t = self.epoch.elapsed().as_secs_f64();
                map_work::advance(teleporter, t, screen, &self.input, &self.config.input)
            }
            _ => Ok(()),
        }
    }

    fn release_all(&mut self) {
        self.input.release_all();
        if let Senses::Screen(screen) = &self.senses {
            screen.note_stopped();
            screen.ask_of_map(None);
        }
        self.teleporter.iter_mut().for_each(Teleporter::break_off);
    }

    fn works_map_screen(&self) -> bool {
        self.config.map_screen.enabled && matches!(self.senses, Senses::Screen(_))
    }

    fn order_teleport(&mut self, order: Option<TeleportOrder>) {
        if self.teleporter.is_some() {
            self.release_all();
        }
        self.teleporter = order.map(|it| Teleporter::new(it, &self.config.map_screen));
    }

    fn teleport_news(&mut self) -> Vec<TeleportNews> {
        let (Senses::Screen(screen), Some(teleporter)) = (&self.senses, &mut self.teleporter)
        else {
            return Vec::new();
        };
        if let Some(TeleportNews::GaveUp(fault)) = teleporter.news.last() {
            screen.keep_frame(match fault.is_on_the_map() {
                true => kept_frames::MAP_SCREEN,
                false => "teleport",
            });
        }
        std::mem::take(&mut teleporter.news)
    }

    fn interruptions(&mut self) -> Vec<Interruption> {
        self.input.interruptions()
    }

    fn takes_input(&self) -> bool {
        let shows_menu = self.window.shows_menu() && !self.input.is_clicking();
        !self.window.lacks_rights() && self.window.is_in_front() && !shows_menu
    }

    fn window_width(&self) -> Option<u32> {
        self.window.last_width()
    }

    fn trouble(&self) -> Option<Problem> {
        let sensed = match &self.senses {
            Senses::Screen(screen) => {
                let sight = screen.sight();
                let will_pass = matches!(sight.reading.cover, Some(Cover::Loading | Cover::Black));
                sight.trouble.filter(|_| !will_pass)
            }
            Senses::Feed(feed) => feed.heard().trouble,
        };
        let trouble = match sensed {
            _ if self.window.lacks_rights() => Trouble::NotAdmin,
            None | Some(Trouble::NoMinimap | Trouble::StalePose(_))
                if matches!(self.senses, Senses::Screen(_)) && self.window.shows_menu() =>
            {
                Trouble::MenuOpen
            }
            Some(trouble) => trouble,
            None if self.window.is_in_front() => return None,
            None => Trouble::NotInFront,
        };
        Some(trouble.into())
    }
}
