//! The real game: its picture, its position feed and its controls, as one [`Game`].

mod atlas;
mod camera;
#[cfg_attr(
    not(any(windows, all(target_os = "linux", feature = "linux-capture"))),
    path = "no_capture.rs"
)]
mod capture;
pub(crate) mod doctor;
mod eyes;
mod feed_pose;
pub(crate) mod lesson;
mod locator;
pub(crate) mod puppet;
#[cfg(debug_assertions)]
mod sabotage;
mod trouble;

use std::sync::Arc;
use std::time::Instant;

use camera::Camera;
use eyes::Eyes;
use feed_pose::FeedPose;
use trouble::Trouble;

use crate::config::{Config, PoseSource};
use crate::desktop::GameWindow;
use crate::input::Input;
use crate::nav::{Controls, Hud, Observation};
use crate::runtime::{Game, Interruption};

/// Connects to the desktop. The game's window may appear later.
pub(crate) fn open(config: &Config) -> anyhow::Result<Box<dyn Game>> {
    Ok(Box::new(LiveGame::open(config)?))
}

struct LiveGame {
    // First, so that it is dropped first and the keys come up at once.
    input: Input,
    senses: Senses,
    window: Arc<GameWindow>,
    epoch: Instant,
    #[cfg(debug_assertions)]
    sabotage: sabotage::Sabotage,
}

/// Where the pose comes from.
enum Senses {
    Screen(Eyes),
    Feed(FeedPose),
}

impl LiveGame {
    fn open(config: &Config) -> anyhow::Result<Self> {
        let epoch = Instant::now();
        // If the port is taken, another run may be holding keys on purpose: leave them be.
        let (window, senses) = match config.game.pose {
            PoseSource::Screen => {
                let camera = Camera::open(&config.live)?;
                (
                    camera.window().clone(),
                    Senses::Screen(Eyes::open(camera, config, epoch)?),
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
            #[cfg(debug_assertions)]
            sabotage: sabotage::Sabotage::from_environment(),
        })
    }
}

impl Game for LiveGame {
    fn observe(&mut self) -> Observation {
        let (pose, hud) = match &self.senses {
            Senses::Screen(eyes) => {
                let sight = eyes.sight();
                (sight.pose, sight.reading.hud.to_hud())
            }
            Senses::Feed(feed) => (feed.heard().pose, Hud::default()),
        };
        Observation {
            t: self.epoch.elapsed().as_secs_f64(),
            pose,
            hud,
        }
    }

    fn apply(&mut self, controls: &Controls) -> anyhow::Result<()> {
        #[cfg(debug_assertions)]
        self.sabotage.strike(controls);
        if let Senses::Screen(eyes) = &self.senses {
            eyes.attend(!controls.hold.is_empty());
        }
        Ok(self.input.apply(controls)?)
    }

    fn release_all(&mut self) {
        self.input.release_all();
        if let Senses::Screen(eyes) = &self.senses {
            eyes.note_stopped();
        }
    }

    fn interruptions(&mut self) -> Vec<Interruption> {
        self.input.interruptions()
    }

    fn takes_input(&self) -> bool {
        !self.window.lacks_rights() && self.window.is_in_front() && !self.window.shows_menu()
    }

    fn trouble(&self) -> Option<String> {
        let sensed = match &self.senses {
            Senses::Screen(eyes) => eyes.sight().trouble,
            Senses::Feed(feed) => feed.heard().trouble,
        };
        let trouble = match sensed {
            _ if self.window.lacks_rights() => Trouble::NotAdmin,
            Some(trouble) => trouble,
            None if matches!(self.senses, Senses::Screen(_)) && self.window.shows_menu() => {
                Trouble::MenuOpen
            }
            None if self.window.is_in_front() => return None,
            None => Trouble::NotInFront,
        };
        Some(trouble.to_string())
    }
}
