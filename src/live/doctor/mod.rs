//! Checks the set-up for `--live`, and measures how the character turns and moves.

mod checks;
mod measure;
mod save;

use std::thread;
use std::time::{Duration, Instant};

pub(crate) use checks::{Check, Verdict};
pub(crate) use measure::{MeasureError, Measurement, ROOM_M};
pub(crate) use save::save;

use super::LiveGame;
use crate::config::Config;
use crate::maps::MapSource;
use crate::pose::relay::RelayError;
use crate::runtime::Game;
use checks::{Evidence, Feed};

const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Doctor {
    game: LiveGame,
    config: Config,
    /// Why the feed's port could not be opened.
    relay_error: Option<String>,
}

impl Doctor {
    /// A feed that cannot start is one failed check, and no reason to skip the others.
    pub fn open(config: &Config) -> anyhow::Result<Self> {
        let mut config = config.clone();
        let (game, relay_error) = match LiveGame::open(&config) {
            Err(error) if error.is::<RelayError>() => {
                config.feed.enabled = false;
                (LiveGame::open(&config)?, Some(error.to_string()))
            }
            opened => (opened?, None),
        };
        Ok(Self {
            game,
            config,
            relay_error,
        })
    }

    /// Watches the game until all is well or `patience` has run out, and says how things stand.
    pub fn examine(&self, maps: &MapSource, patience: Duration) -> Vec<Check> {
        let start = Instant::now();
        let evidence = loop {
            thread::sleep(POLL);
            let evidence = self.evidence();
            if evidence.is_complete() || start.elapsed() >= patience {
                break evidence;
            }
        };
        let mut checks = evidence.checks(&self.config);
        checks.push(checks::grid(maps, &evidence));
        checks
    }

    fn evidence(&self) -> Evidence {
        let window = &self.game.window;
        Evidence {
            placement: window.placement(),
            elevated: window.desktop().is_elevated(),
            sight: self.game.eyes.sight(),
            feed: match (&self.relay_error, self.game.eyes.feed_status()) {
                (Some(error), _) => Feed::Broken(error.clone()),
                (None, Some(status)) => Feed::Listening(status),
                (None, None) => Feed::Off,
            },
        }
    }

    /// Walks the character out and back, once the game is in front.
    pub fn measure(&mut self) -> Result<Measurement, MeasureError> {
        let tick = Duration::from_millis(self.config.nav.tick_ms.into());
        // Going to the terminal and back was no interruption.
        self.game.interruptions();
        measure::measure(&mut self.game, &self.config, || thread::sleep(tick))
    }
}
