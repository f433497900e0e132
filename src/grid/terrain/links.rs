//! A terrain's links: ways between two places that its floors do not join.

use crate::config::BodyConfig;
use crate::geo::Point3;

/// The time taken to stop at a lift and take its prompt.
const LIFT_BOARDING_S: f64 = 2.0;
/// The time lost in lining up with a passage.
const LINING_UP_S: f64 = 0.3;
/// The time taken to open a door and shut it again, and to get on a ladder and off it.
const DOOR_S: f64 = 3.5;
const MOUNTING_S: f64 = 1.5;
/// The most that a cost factor or a link's seconds may be, so that sums of costs stay in range.
pub(crate) const MOST_LINK_COST: f64 = 1000.0;

/// A way from its first end to its second. An end may be near a floor, or near none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TerrainLink {
    pub ends: [Point3; 2],
    pub is_two_way: bool,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LinkKind {
    /// It is crossed on foot, and may be a jump, a ladder or a door. A factor under 1 counts as 1.
    Passage { cost_factor: f64 },
    /// It carries whoever takes its prompt.
    Lift { seconds: f64 },
    /// It stands halfway between the ends, and its sill is level with the higher.
    Door,
    /// It stands on its lower end.
    Ladder { seconds: f64 },
}

impl TerrainLink {
    /// The same link from its other end.
    pub fn reversed(mut self) -> Self {
        self.ends.reverse();
        self
    }

    /// Each way in which it may be travelled, with its ends in that order.
    pub fn ways(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.is_two_way.then(|| self.reversed()))
    }

    pub fn is_lift(&self) -> bool {
        matches!(self.kind, LinkKind::Lift { .. })
    }

    pub fn suits(&self, body: &BodyConfig) -> bool {
        match self.kind {
            LinkKind::Passage { .. } | LinkKind::Lift { .. } => true,
            LinkKind::Door => body.opens_doors,
            LinkKind::Ladder { .. } => body.ladder_speed > 0.0,
        }
    }

    pub fn level_length_m(&self) -> f64 {
        self.ends[0].ground().distance(self.ends[1].ground())
    }

    /// Its cost as metres of walking, which is never less than its level length.
    pub fn cost_m(&self, sprint_speed: f64) -> f64 {
        self.level_length_m().max(match self.kind {
            LinkKind::Passage { cost_factor } => self.level_length_m() * cost_factor,
            _ => self.time_s(sprint_speed) * sprint_speed,
        })
    }

    pub fn time_s(&self, sprint_speed: f64) -> f64 {
        match self.kind {
            LinkKind::Passage { .. } => {
                LINING_UP_S + self.ends[0].distance(self.ends[1]) / sprint_speed
            }
            LinkKind::Lift { seconds } => LIFT_BOARDING_S + seconds,
            LinkKind::Door => DOOR_S,
            LinkKind::Ladder { seconds } => MOUNTING_S + seconds,
        }
    }

    pub fn is_sound(&self) -> bool {
        self.ends.iter().all(|end| end.is_valid())
            && (0.0..=MOST_LINK_COST).contains(&self.stored().2)
    }

    /// Its ends, its kind's code and its cost, as a file holds them.
    pub(in crate::grid) fn stored(&self) -> ([f64; 6], u8, f64) {
        let ([a, b], both) = (self.ends, u8::from(self.is_two_way));
        let ends = [a.x, a.y, a.z, b.x, b.y, b.z];
        match self.kind {
            LinkKind::Passage { cost_factor } => (ends, both, cost_factor),
            LinkKind::Lift { seconds } => (ends, 2 + both, seconds),
            LinkKind::Door => (ends, 4 + both, 0.0),
            LinkKind::Ladder { seconds } => (ends, 6 + both, seconds),
        }
    }

    pub(super) fn from_stored([x, y, z, u, v, w]: [f64; 6], code: u8, cost: f64) -> Option<Self> {
        Some(Self {
            ends: [Point3::new(x, y, z), Point3::new(u, v, w)],
            is_two_way: code % 2 == 1,
            kind: match code {
                0 | 1 => LinkKind::Passage { cost_factor: cost },
                2 | 3 => LinkKind::Lift { seconds: cost },
                4 | 5 => LinkKind::Door,
                6 | 7 => LinkKind::Ladder { seconds: cost },
                _ => return None,
            },
        })
    }
}

/// How many of `links` are not lifts, and how many are.
#[cfg(feature = "app")]
pub(crate) fn count_links(links: impl Iterator<Item = TerrainLink>) -> [usize; 2] {
    let mut counts = [0; 2];
    links.for_each(|link| counts[usize::from(link.is_lift())] += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::testing::{Linked, bridge, linked};

    #[test]
    fn links_are_kept_by_a_file_and_count_in_the_hash() {
        let links = Linked::ALL.map(|kind| linked(kind).links()[0]);
        let terrain = bridge().with_links(links.into()).unwrap();
        assert_eq!(Grid::from_bytes(&terrain.to_npz()).unwrap().links(), links);
        assert_ne!(terrain.content_hash(), bridge().content_hash());
        let bare = terrain.with_links(Vec::new()).unwrap();
        assert_eq!(bare.content_hash(), bridge().content_hash());
    }

    #[test]
    fn a_link_with_no_place_or_no_cost_is_refused() {
        let sound = linked(Linked::Lift).links()[0];
        let ends = [Point3::new(0.0, f64::NAN, 0.0); 2];
        let kinds = [-1.0, f64::INFINITY].map(|seconds| LinkKind::Lift { seconds });
        let unsound = kinds.map(|kind| TerrainLink { kind, ..sound });
        for link in unsound.into_iter().chain([TerrainLink { ends, ..sound }]) {
            let error = bridge().with_links(vec![sound, link]).unwrap_err();
            assert!(error.to_string().contains("link 1"), "{error}");
        }
    }
}
