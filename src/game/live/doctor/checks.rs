//! Turns what was seen of the game into one line a check.

use std::time::Duration;

use serde::Serialize;

use super::{Faults, Remark};
use crate::config::screen::HudFit;
use crate::config::{Config, PoseSource};

use crate::game::live::Trouble;
use crate::game::live::desktop::{DesktopRect, Placement};
use crate::game::live::screen::Aids;
use crate::game::live::screen_pose::ScreenState;
use crate::game::pose::relay::FeedStatus;
use crate::grid::Terrain;
use crate::nav::Pose;
use crate::say::Problem;
use crate::store::maps::MapSource;

/// A picture and the feed that differ by more than this, at rest, disagree. In metres.
const AGREEMENT_M: f64 = 3.0;
/// On the move the feed lags, but never by this much. In metres.
const LAG_M: f64 = 150.0;
/// The longest tick that the navigator is made for.
const SLOW_FRAME: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Check {
    pub name: &'static str,
    pub verdict: Grade,
    /// What was found and, unless all is well, what to do.
    pub message: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grade {
    Ok,
    /// Trips will run, but not as well as they could.
    Warning,
    Failed,
    /// It does not apply, or waits on another check.
    Skipped,
}

pub(super) type Finding = (Grade, Problem);

pub(super) fn found(verdict: Grade, message: impl Into<Problem>) -> Finding {
    (verdict, message.into())
}

pub(super) fn check(name: &'static str, (verdict, message): Finding) -> Check {
    Check {
        name,
        verdict,
        message,
    }
}

pub(super) enum RelayHealth {
    Off,
    Broken(Problem),
    Listening(FeedStatus),
}

pub(super) struct Examination {
    pub placement: Placement,
    pub elevated: Option<bool>,
    pub hdr_monitors: Vec<DesktopRect>,
    pub sight: ScreenState,
    pub feed: RelayHealth,
    /// What is wrong with any map's picture, whether or not the character is on that map.
    pub picture_faults: Vec<Problem>,
}

impl Examination {
    /// Whether to watch for longer could show nothing more.
    pub fn is_complete(&self) -> bool {
        let awaits_feed =
            matches!(&self.feed, RelayHealth::Listening(status) if status.latest.is_none());
        let awaits_match = self.sight.picture.is_some() && self.sight.reading.fix.is_none();
        self.sight.pose.is_some() && self.sight.trouble.is_none() && !awaits_feed && !awaits_match
    }

    pub fn checks(&self, config: &Config) -> Vec<Check> {
        let mut checks = vec![
            check("window", window(self.placement, config)),
            check("privileges", privileges(self.elevated, config)),
            check("capture", self.capture()),
            check("minimap", self.minimap(config)),
            check("feed", self.feed(config)),
            check("map_picture", self.map_picture(config)),
            check("position", self.position()),
        ];
        if self.is_in_hdr() {
            checks.push(check("hdr", found(Grade::Warning, Trouble::Hdr)));
        }
        checks
    }

    /// A window that does not show may yet come up on any monitor.
    fn is_in_hdr(&self) -> bool {
        self.hdr_monitors
            .iter()
            .any(|monitor| match self.placement {
                Placement::Shown { client, .. } => monitor.overlap(client).is_some(),
                Placement::Missing | Placement::Minimised => true,
            })
    }

    fn capture(&self) -> Finding {
        match (self.placement, self.sight.took, &self.sight.trouble) {
            (Placement::Missing | Placement::Minimised, ..) => {
                found(Grade::Skipped, Remark::NeedsWindow)
            }
            (_, Some(took), _) => {
                let speed = Remark::FrameTime {
                    ms: took.as_millis() as u64,
                };
                if took > SLOW_FRAME {
                    found(Grade::Warning, Remark::SlowFrames(speed.into()))
                } else {
                    found(Grade::Ok, speed)
                }
            }
            (_, None, trouble) => {
                found(Grade::Failed, trouble.clone().unwrap_or(Trouble::NoFrames))
            }
        }
    }

    fn minimap(&self, config: &Config) -> Finding {
        let reading = &self.sight.reading;
        match reading
            .heading
            .filter(|heading| heading.score >= config.nav.min_heading_score)
        {
            _ if self.sight.took.is_none() => found(Grade::Skipped, Remark::NeedsCapture),
            _ if !reading.minimap => found(Grade::Failed, Trouble::NoMinimap),
            None => found(Grade::Failed, Remark::NoArrow),
            Some(_) if !reading.hud.to_hud().world && !reading.hud.to_hud().on_rack => {
                found(Grade::Warning, Remark::NoWorldHud)
            }
            Some(heading) => found(
                Grade::Ok,
                Remark::Heading {
                    degrees: heading.bearing.degrees(),
                    score: heading.score,
                },
            ),
        }
    }

    fn feed(&self, config: &Config) -> Finding {
        let status = match &self.feed {
            RelayHealth::Off => return found(Grade::Skipped, Remark::FeedOff),
            RelayHealth::Broken(error) => {
                return found(Grade::Failed, Remark::FeedBroken(error.clone()));
            }
            RelayHealth::Listening(status) => status,
        };
        let problem = match (&status.latest, &status.refusal) {
            (Some((sample, at)), _) => {
                let age_s = at.elapsed().as_secs_f64();
                let (map_id, at) = (sample.map_id.clone(), sample.position);
                return found(Grade::Ok, Remark::Fed { map_id, at, age_s });
            }
            _ if status.clients > 0 => Remark::UserscriptSilent,
            (None, Some(why)) => Remark::TurnedAway(why.clone()),
            (None, None) => Remark::NoClient {
                port: config.feed.port,
            },
        };
        let does_without = self.sight.reading.fix.is_some();
        found(
            if does_without {
                Grade::Warning
            } else {
                Grade::Failed
            },
            problem,
        )
    }

    fn map_picture(&self, config: &Config) -> Finding {
        if !self.picture_faults.is_empty() {
            return found(Grade::Failed, Faults(self.picture_faults.clone()));
        }

        let (Some(pose), fix) = (&self.sight.pose, self.sight.reading.fix) else {
            return found(Grade::Skipped, Remark::NeedsMinimap);
        };
        let Some(picture) = self.sight.picture.clone() else {
            return found(
                Grade::Warning,
                Remark::NoPicture {
                    dir: config.live.map_dir.clone(),
                },
            );
        };
        let Some((at, score)) = fix.and_then(|fix| Some((fix.position?, fix.score))) else {
            return found(Grade::Warning, Remark::NotInPicture(picture));
        };
        match pose.ws_xyz.map(|fed| fed.ground() - at) {
            Some(off) if off.length() > if pose.rest { AGREEMENT_M } else { LAG_M } => {
                found(Grade::Failed, Remark::Misplaced { picture, off })
            }
            _ => found(Grade::Ok, Remark::InPicture { picture, score }),
        }
    }

    fn position(&self) -> Finding {
        let Some(pose) = &self.sight.pose else {
            return found(Grade::Skipped, Remark::NeedsMinimap);
        };
        match (pose.position(), &self.sight.trouble) {
            (Some(at), None) => found(Grade::Ok, Remark::Position(at)),
            (_, Some(Trouble::Unanchored)) => found(Grade::Failed, Trouble::Unanchored),
            _ => found(Grade::Failed, Trouble::NoPositionSource),
        }
    }

    pub fn map_id(&self) -> &str {
        match (&self.sight.pose, &self.feed) {
            (Some(pose), _) => &pose.map_id,
            (
                None,
                RelayHealth::Listening(FeedStatus {
                    latest: Some((sample, _)),
                    ..
                }),
            ) => &sample.map_id,
            (None, _) => "",
        }
    }
}

pub(super) fn window(placement: Placement, config: &Config) -> Finding {
    let process = config.live.process_name();
    let client = match placement {
        Placement::Missing => return found(Grade::Failed, Trouble::no_window(process)),
        Placement::Minimised => return found(Grade::Failed, Trouble::Minimised),
        Placement::Shown { client, .. } => client,
    };
    let size = Remark::WindowSize {
        process,
        width: client.width,
        height: client.height,
    };
    let shape = f64::from(client.width) / f64::from(client.height);
    let is_odd = client.height < 720 || (shape - 16.0 / 9.0).abs() > 0.02;
    if is_odd && config.game.pose == PoseSource::Screen && config.screen.hud_fit != HudFit::Fixed {
        return found(Grade::Warning, Remark::OddWindow(size.into()));
    }
    found(Grade::Ok, size)
}

pub(super) fn privileges(elevated: Option<bool>, config: &Config) -> Finding {
    match elevated {
        Some(true) => found(Grade::Ok, Remark::Administrator),
        Some(false) if config.live.needs_admin => found(Grade::Failed, Trouble::NotAdmin),
        Some(false) => found(Grade::Skipped, Remark::RightsNotNeeded),
        None => found(Grade::Skipped, Remark::RightsUnknown),
    }
}

pub(super) fn text(aids: &Aids) -> Check {
    let finding = match aids.text() {
        Ok(_) => found(Grade::Ok, Remark::ReadsText),
        Err(_) if !aids.has_model() => found(Grade::Warning, Remark::ReadsNoText),
        Err(fault) => found(Grade::Failed, Faults(vec![fault])),
    };
    check("text", finding)
}

pub(super) fn grid(maps: &MapSource, map_id: &str, pose: Option<&Pose>) -> Check {
    if map_id.is_empty() && !maps.is_named() {
        return check("grid", found(Grade::Skipped, Remark::NeedsMapId));
    }
    let loaded = match maps.load_id(map_id) {
        Ok(loaded) => loaded,
        Err(error) => return check("grid", found(Grade::Failed, error)),
    };
    let (name, grid) = (loaded.name.clone(), &loaded.map.grid);
    let finding = match pose
        .and_then(Pose::position)
        .map(|here| grid.terrain_at(here))
    {
        None if grid.is_growing() => found(Grade::Skipped, Remark::SurveyNeedsPosition),
        Some(None | Some(Terrain::Unknown)) if grid.is_growing() => {
            found(Grade::Failed, Remark::NotSurveyed)
        }
        _ if grid.is_growing() => {
            let cells = grid.cell_count() - grid.cells_of(Terrain::Unknown).count();
            let area_m2 = cells as f64 * grid.cell_size().powi(2);
            found(Grade::Ok, Remark::Surveyed { name, area_m2 })
        }
        Some(None) => found(Grade::Failed, Remark::OutsideGrid(name)),
        Some(Some(Terrain::Blocked)) => found(Grade::Warning, Remark::InWall(name)),
        _ => found(
            Grade::Ok,
            Remark::Grid {
                name,
                racks: loaded.map.racks.len(),
            },
        ),
    };
    check("grid", finding)
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::game::live::screen::{Fix, Heading, HudReading, Reading, ScreenFault};
    use crate::game::pose::feed::FeedSample;
    use crate::geo::{Bearing, Point, Point3};

    fn healthy() -> Examination {
        let (here, fed) = (Point::new(3.0, 4.0), Point3::new(3.0, 0.0, 4.5));
        let sample = FeedSample {
            map_id: "map01".into(),
            position: fed,
            heading: None,
        };
        Examination {
            placement: Placement::Shown {
                id: 1,
                client: DesktopRect {
                    left: 0,
                    top: 0,
                    width: 1920,
                    height: 1080,
                },
            },
            elevated: Some(true),
            hdr_monitors: Vec::new(),
            sight: ScreenState {
                pose: Some(Pose {
                    ws_xyz: Some(fed),
                    rest: true,
                    ..Pose::new(here, Bearing::new(90.0))
                }),
                reading: Reading {
                    minimap: true,
                    heading: Some(Heading {
                        bearing: Bearing::new(90.0),
                        score: 0.9,
                    }),
                    hud: HudReading {
                        world: Some(true),
                        ..HudReading::default()
                    },
                    fix: Some(Fix {
                        tier: None,
                        floor_y: None,
                        position: Some(here),
                        u: 0.0,
                        v: 0.0,
                        score: 0.7,
                    }),
                    ..Reading::default()
                },
                trouble: None,
                took: Some(Duration::from_millis(20)),
                picture: Some("map01".into()),
                ..ScreenState::default()
            },
            feed: RelayHealth::Listening(FeedStatus {
                clients: 1,
                latest: Some((sample, Instant::now())),
                refusal: None,
            }),
            picture_faults: Vec::new(),
        }
    }

    /// The checks that warn or fail, once `spoil` has been at a healthy set-up.
    fn complaints(spoil: impl FnOnce(&mut Examination)) -> String {
        let mut evidence = healthy();
        spoil(&mut evidence);
        let checks = evidence.checks(&Config::default()).into_iter();
        let bad = checks.filter(|check| matches!(check.verdict, Grade::Warning | Grade::Failed));
        bad.map(|check| format!("{} {:?}", check.name, check.verdict))
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn each_fault_is_laid_at_one_check() {
        assert!(healthy().is_complete());
        assert_eq!(complaints(|_| ()), "");
        assert_eq!(
            complaints(|it| it.elevated = Some(false)),
            "privileges Failed"
        );
        assert_eq!(
            complaints(|it| it.sight = ScreenState::default()),
            "capture Failed"
        );
        assert_eq!(
            complaints(|it| it.sight.reading.heading = None),
            "minimap Failed"
        );
        assert_eq!(
            complaints(|it| it.sight.reading.fix = None),
            "map_picture Warning"
        );
        let no_window = |it: &mut Examination| {
            (it.placement, it.sight) = (Placement::Missing, ScreenState::default())
        };
        assert_eq!(complaints(no_window), "window Failed");
        let misplaced =
            |it: &mut Examination| it.sight.pose.as_mut().unwrap().ws_xyz = Some(Point3::default());
        assert_eq!(complaints(misplaced), "map_picture Failed");
        for (off_m, expected) in [(20.0, ""), (1400.0, "map_picture Failed")] {
            let on_the_move = |it: &mut Examination| {
                let pose = it.sight.pose.as_mut().unwrap();
                (pose.rest, pose.ws_xyz) = (false, Some(Point3::new(off_m, 0.0, 0.0)));
            };
            assert_eq!(complaints(on_the_move), expected);
        }
        assert_eq!(
            complaints(|it| it.picture_faults = vec![ScreenFault::TooMuchGround.into()]),
            "map_picture Failed"
        );
    }

    #[test]
    fn hdr_is_named_if_it_is_on_where_the_game_is() {
        for (left, expected) in [(0, "hdr Warning"), (1920, "")] {
            let monitor = DesktopRect {
                left,
                top: 0,
                width: 2560,
                height: 1440,
            };
            assert_eq!(complaints(|it| it.hdr_monitors = vec![monitor]), expected);
        }
    }

    #[test]
    fn a_silent_feed_fails_only_if_no_picture_makes_up_for_it() {
        let silence =
            |it: &mut Examination| it.feed = RelayHealth::Listening(FeedStatus::default());
        assert_eq!(complaints(silence), "feed Warning");
        let neither = |it: &mut Examination| {
            silence(it);
            it.sight.reading.fix = None;
        };
        assert_eq!(complaints(neither), "feed Failed, map_picture Warning");
    }
}
