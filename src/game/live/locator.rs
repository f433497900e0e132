//! Makes a pose of each frame's reading and the feed. It does no I/O and reads no clock.

use super::Trouble;
use crate::config::Config;
use crate::game::live::screen::{MinimapMove, Reading};
use crate::game::pose::feed::FeedSample;
use crate::game::pose::fusion::{self, Fusion};
use crate::nav::Pose;

/// After this long a feed's last sample says nothing of where the character is, in seconds.
const FEED_LASTS_S: f64 = 12.0;

pub(super) struct Locator {
    fusion: Fusion,
    fed_t: Option<f64>,
    /// The map last named by the feed or found in a picture.
    map_id: String,
    /// Whether a frame has gone by with no minimap since the last that had one.
    was_blind: bool,
}

impl Locator {
    pub fn new(config: &Config) -> Self {
        Self {
            fusion: Fusion::new(config),
            fed_t: None,
            map_id: String::new(),
            was_blind: false,
        }
    }

    pub fn feed(&mut self, sample: &FeedSample, t: f64) {
        if !sample.map_id.is_empty() {
            self.map_id.clone_from(&sample.map_id);
        }
        self.fusion.feed(&self.map_id, sample.position);
        self.fed_t = Some(t);
    }

    fn is_fed(&self, t: f64) -> bool {
        self.fed_t.is_some_and(|fed_t| t - fed_t < FEED_LASTS_S)
    }

    /// The map that a running feed names.
    pub fn fed_map_id(&self, t: f64) -> Option<&str> {
        Some(self.fusion.map_id()).filter(|id| self.is_fed(t) && !id.is_empty())
    }

    pub fn note_blind(&mut self) {
        self.was_blind = true;
    }

    /// The pose at `t`. `picture` is the map id of the picture that the frame was matched against.
    pub fn locate(&mut self, reading: &Reading, picture: Option<&str>, t: f64) -> Option<Pose> {
        let was_blind = std::mem::replace(&mut self.was_blind, !reading.minimap);
        let odometry = match reading.odometry {
            MinimapMove::Step(step) => fusion::Odometry::Step(step),
            // A long spell behind a menu or a loading screen may hide a teleport.
            MinimapMove::Restarted if was_blind => fusion::Odometry::Lost,
            MinimapMove::Restarted | MinimapMove::NoMinimap => fusion::Odometry::Gap,
            MinimapMove::Lost => fusion::Odometry::Lost,
        };
        let fix = reading.fix.and_then(|fix| fix.position);
        let mut pose = self.fusion.frame(fusion::FrameReading {
            t,
            odometry,
            fix,
            heading: reading
                .heading
                .map(|heading| (heading.bearing, heading.score)),
        });
        if self.fed_map_id(t).is_none()
            && let Some(picture) = fix.and(picture)
        {
            picture.clone_into(&mut self.map_id);
        }
        pose.floor_y = reading.fix.and_then(|fix| fix.floor_y);
        pose.map_id.clone_from(&self.map_id);
        if !self.is_fed(t) {
            (pose.ws_xyz, pose.y) = (None, None);
        }
        reading.minimap.then_some(pose)
    }
}

/// What keeps `pose` from being of use, if anything does.
pub(super) fn trouble_with(pose: Option<&Pose>, has_picture: bool) -> Option<Trouble> {
    match pose {
        None => Some(Trouble::NoMinimap),
        Some(pose) if pose.anchor_set && pose.position_trusted => None,
        Some(pose) if pose.ws_xyz.is_some() => Some(Trouble::Unanchored),
        Some(_) if has_picture => Some(Trouble::Searching),
        Some(_) => Some(Trouble::NoPositionSource),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::live::screen::Fix;
    use crate::geo::{Point, Point3};

    fn reading(odometry: MinimapMove, fix: Option<Point>) -> Reading {
        Reading {
            minimap: odometry != MinimapMove::NoMinimap,
            odometry,
            fix: fix.map(|at| Fix {
                position: Some(at),
                u: 0.0,
                v: 0.0,
                score: 0.8,
                tier: None,
                floor_y: None,
            }),
            ..Reading::default()
        }
    }

    fn found() -> Reading {
        reading(
            MinimapMove::Step(Point::default()),
            Some(Point::new(3.0, 4.0)),
        )
    }

    #[test]
    fn the_feed_names_the_map_until_it_falls_silent_and_then_the_picture_does() {
        let mut locator = Locator::new(&Config::default());
        let sample = FeedSample {
            map_id: "map01".into(),
            position: Point3::new(1.0, 2.0, 3.0),
            heading: None,
        };
        locator.feed(&sample, 0.0);
        let fed = locator.locate(&found(), Some("map01__b1"), 1.0).unwrap();
        assert_eq!(
            (fed.map_id.as_str(), fed.ws_xyz),
            ("map01", Some(sample.position))
        );
        let unfed = locator.locate(&found(), Some("map02"), 20.0).unwrap();
        assert_eq!(
            (unfed.map_id.as_str(), unfed.ws_xyz, unfed.x),
            ("map02", None, Some(3.0))
        );
    }

    #[test]
    fn a_tiers_height_is_in_the_pose_only_while_its_picture_matches() {
        let (mut locator, mut below) = (Locator::new(&Config::default()), found());
        below.fix.as_mut().unwrap().floor_y = Some(-7.0);
        let heights = [below, found()].map(|it| locator.locate(&it, None, 0.0).unwrap().floor_y);
        assert_eq!(heights, [Some(-7.0), None]);
    }

    #[test]
    fn a_long_gap_keeps_trust_unless_the_minimap_was_hidden() {
        let mut locator = Locator::new(&Config::default());
        let mut trouble_after =
            |reading, t| trouble_with(locator.locate(&reading, None, t).as_ref(), false);
        assert_eq!(trouble_after(found(), 0.0), None);
        assert_eq!(
            trouble_after(reading(MinimapMove::Restarted, None), 6.0),
            None
        );
        assert_eq!(
            trouble_after(reading(MinimapMove::NoMinimap, None), 7.0),
            Some(Trouble::NoMinimap)
        );
        assert_eq!(
            trouble_after(reading(MinimapMove::Restarted, None), 15.0),
            Some(Trouble::NoPositionSource)
        );
    }
}
