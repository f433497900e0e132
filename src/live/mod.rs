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
use trouble::Trouble;

use crate::config::Config;
use crate::desktop::GameWindow;
use crate::input::Input;
use crate::nav::{Controls, Observation};
use crate::runtime::{Game, Interruption};

/// Connects to the desktop. The game's window may appear later.
pub(crate) fn open(config: &Config) -> anyhow::Result<Box<dyn Game>> {
    Ok(Box::new(LiveGame::open(config)?))
}

struct LiveGame {
    // First, so that it is dropped first and the keys come up at once.
    input: Input,
    eyes: Eyes,
    window: Arc<GameWindow>,
    epoch: Instant,
    #[cfg(debug_assertions)]
    sabotage: sabotage::Sabotage,
}

impl LiveGame {
    fn open(config: &Config) -> anyhow::Result<Self> {
        let camera = Camera::open(&config.live)?;
        let window = camera.window().clone();
        let epoch = Instant::now();
        // If the port is taken, another run may be holding keys on purpose: leave them be.
        let eyes = Eyes::open(camera, config, epoch)?;
        Ok(Self {
            input: Input::open(&config.input, window.clone())?,
            eyes,
            window,
            epoch,
            #[cfg(debug_assertions)]
            sabotage: sabotage::Sabotage::from_environment(),
        })
    }
}

impl Game for LiveGame {
    fn observe(&mut self) -> Observation {
        let sight = self.eyes.sight();
        Observation {
            t: self.epoch.elapsed().as_secs_f64(),
            pose: sight.pose,
            hud: sight.reading.hud.to_hud(),
        }
    }

    fn apply(&mut self, controls: &Controls) -> anyhow::Result<()> {
        #[cfg(debug_assertions)]
        self.sabotage.strike(controls);
        self.eyes.attend(!controls.hold.is_empty());
        Ok(self.input.apply(controls)?)
    }

    fn release_all(&mut self) {
        self.input.release_all();
        self.eyes.note_stopped();
    }

    fn interruptions(&mut self) -> Vec<Interruption> {
        self.input.interruptions()
    }

    fn takes_input(&self) -> bool {
        !self.window.lacks_rights() && self.window.is_in_front()
    }

    fn trouble(&self) -> Option<String> {
        let trouble = match self.eyes.sight().trouble {
            _ if self.window.lacks_rights() => Trouble::NotAdmin,
            Some(trouble) => trouble,
            None if self.window.is_in_front() => return None,
            None => Trouble::NotInFront,
        };
        Some(trouble.to_string())
    }
}
