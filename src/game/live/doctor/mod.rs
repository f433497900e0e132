//! Checks the set-up for `--live`, and measures how the character turns and moves.

mod checks;
mod feed_checks;
mod measure;
mod remark;
mod save;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use checks::{Check, Grade};
pub(crate) use measure::{MeasureError, Measurement, ROOM_M};
pub(crate) use remark::{Faults, Remark};
pub(crate) use save::{SaveFault, save};

use super::atlas::Atlas;
use super::desktop::{Placement, hdr_monitors};
use super::screen_pose::ScreenPose;
use super::{LiveGame, Senses};
use crate::config::{Config, PoseSource};
use crate::game::Game;
use crate::game::pose::relay::RelayError;
use crate::say::Problem;
use crate::store::luanti::WorldFolder;
use crate::store::maps::MapSource;
use checks::{Examination, RelayHealth, check};

const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Doctor {
    game: LiveGame,
    config: Config,
    /// Why the feed's port could not be opened.
    relay_error: Option<Problem>,
    atlas: Atlas,
}

impl Doctor {
    /// A feed that cannot start is one failed check, and no reason to skip the others.
    pub fn open(config: &Config) -> Result<Self, Problem> {
        let mut config = config.clone();
        let (game, relay_error) = match LiveGame::open(&config) {
            Err(error)
                if error.as_a::<RelayError>().is_some()
                    && config.game.pose == PoseSource::Screen =>
            {
                config.feed.enabled = false;
                (LiveGame::open(&config)?, Some(error))
            }
            opened => (opened?, None),
        };
        Ok(Self {
            game,
            atlas: Atlas::of(&config),
            config,
            relay_error,
        })
    }

    pub fn sees_window(&self) -> bool {
        self.game.window.placement() != Placement::Missing
    }

    /// Watches the game until all is well or `patience` has run out, and says how things stand.
    pub fn examine(&self, maps: &MapSource, patience: Duration) -> Vec<Check> {
        let world = WorldFolder::named_in(&self.config).ok().flatten();
        match &self.game.senses {
            Senses::Screen(screen) => {
                let evidence = Examination {
                    picture_faults: self.atlas.faults().into_iter().map(Problem::from).collect(),
                    hdr_monitors: hdr_monitors(),
                    ..watch(patience, || self.evidence(screen), Examination::is_complete)
                };
                let mut checks = evidence.checks(&self.config);
                if let Some(world) = &world {
                    checks.retain(|it| !["feed", "map_picture"].contains(&it.name));
                    checks.splice(2..2, feed_checks::mod_checks(&evidence.sight, world));
                }
                if self.config.screen.has_cues {
                    checks.push(checks::text(screen.aids()));
                }
                checks.push(checks::grid(
                    maps,
                    evidence.map_id(),
                    evidence.sight.pose.as_ref(),
                ));
                checks
            }
            Senses::Feed(feed) => {
                let heard = watch(
                    patience,
                    || feed.heard(),
                    |it| it.current_pose().is_some() && it.trouble.is_none(),
                );
                let (window, pose) = (&self.game.window, heard.current_pose());
                let mut checks = vec![
                    check("window", checks::window(window.placement(), &self.config)),
                    check(
                        "privileges",
                        checks::privileges(window.desktop().is_elevated(), &self.config),
                    ),
                ];
                checks.extend(feed_checks::checks(&heard, world.as_ref()));
                checks.push(checks::grid(
                    maps,
                    pose.map_or("", |pose| &pose.map_id),
                    pose,
                ));
                checks
            }
        }
    }

    fn evidence(&self, screen: &ScreenPose) -> Examination {
        let window = &self.game.window;
        Examination {
            placement: window.placement(),
            elevated: window.desktop().is_elevated(),
            hdr_monitors: Vec::new(),
            sight: screen.sight(),
            picture_faults: Vec::new(),
            feed: match (&self.relay_error, screen.feed_status()) {
                (Some(error), _) => RelayHealth::Broken(error.clone()),
                (None, Some(status)) => RelayHealth::Listening(status),
                (None, None) => RelayHealth::Off,
            },
        }
    }

    /// The file of the picture that the minimap is being matched against.
    pub fn map_picture(&self) -> Option<PathBuf> {
        let Senses::Screen(screen) = &self.game.senses else {
            return None;
        };
        Some(self.atlas.file_of(&screen.sight().picture?)?.to_owned())
    }

    /// Walks the character out and back, once the game is in front.
    pub fn measure(&mut self) -> Result<Measurement, MeasureError> {
        let tick = Duration::from_millis(self.config.nav.tick_ms.into());
        // Going to the terminal and back was no interruption.
        self.game.interruptions();
        measure::measure(&mut self.game, &self.config, || thread::sleep(tick))
    }
}

/// Looks until what is seen `is_complete`, or `patience` has run out.
fn watch<T>(patience: Duration, look: impl Fn() -> T, is_complete: impl Fn(&T) -> bool) -> T {
    let start = Instant::now();
    loop {
        thread::sleep(POLL);
        let seen = look();
        if is_complete(&seen) || start.elapsed() >= patience {
            return seen;
        }
    }
}
