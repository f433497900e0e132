//! What stands between a round and all that it is meant to do, and the way out.

use serde::{Deserialize, Serialize};

use super::Round;
use crate::geo::Point;
use crate::grid::Grid;
use crate::store::setup::PICTURES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Lack {
    Lift,
    Picture {
        name: String,
    },
    Origin {
        origin_px: [f64; 2],
    },
    /// This depends on the grids at hand, and so is found afresh and not stored.
    Ground {
        map: String,
    },
}

impl Round {
    /// What has left it with nothing to gather, so that to run it would only seem to succeed.
    pub(crate) fn fatal_lack(&self) -> Option<&Lack> {
        let gathers = self
            .stops
            .iter()
            .any(|stop| stop.key.is_some() || stop.item.is_some());
        let mut lacks = self.lacks.iter();
        lacks.find(|lack| !gathers && matches!(lack, Lack::Picture { .. }))
    }

    /// What is stored, but for a lift that its map's `grid` has; and the ground, if that is too little or none.
    pub(crate) fn all_lacks(&self, grid: Option<&Grid>) -> Vec<Lack> {
        let of_ground =
            self.lack_of_ground(|at| grid.is_some_and(|it| it.terrain_at(at).is_some()));
        let mut ends = self.gaps().into_iter().flatten();
        let has_lift = self.lacks.contains(&Lack::Lift)
            && grid.is_some_and(|grid| ends.any(|at| grid.lift_from(at).is_some()));
        let stored = self
            .lacks
            .iter()
            .filter(|it| !(has_lift && **it == Lack::Lift));
        stored.cloned().chain(of_ground).collect()
    }

    /// Whether a way that is left to the planner, and is beyond its reach, ends off the ground.
    pub(crate) fn lack_of_ground(&self, is_covered: impl Fn(Point) -> bool) -> Option<Lack> {
        let longest_m = self.reach_m.unwrap_or_default();
        let is_open = |&[from, to]: &[Point; 2]| {
            from.distance(to) > longest_m && !(is_covered(from) && is_covered(to))
        };
        // The way out is known for Endfield's maps alone.
        let map = PICTURES.iter().find(|(map, _)| *map == self.map)?.0.into();
        (self.gaps().iter().any(is_open)).then_some(Lack::Ground { map })
    }

    /// The ends of each way that is left to the planner.
    fn gaps(&self) -> Vec<[Point; 2]> {
        let (mut last, mut gaps) = (None, Vec::new());
        for stop in &self.stops {
            last = stop.teleport.or(last);
            for stretch in stop.via.iter().chain([&vec![stop.spot()]]) {
                gaps.extend(last.zip(stretch.first()).map(|(from, to)| [from.at, to.at]));
                last = stretch.last().copied().or(last);
            }
        }
        gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_3_opens_and_keeps_its_lacks_when_written_anew() {
        let round = Round::parse(include_str!("../../../tests/formats/round-v3.toml")).unwrap();
        assert_eq!(round.lacks.len(), 3);
        assert_eq!(round.fatal_lack(), Some(&round.lacks[1]));
        let text = round.clone().into_text("").unwrap();
        assert!(text.contains("version = 3"), "{text}");
        assert_eq!(Round::parse(&text).unwrap(), round);
    }

    #[test]
    fn ground_is_lacking_only_where_a_long_way_is_neither_drawn_nor_covered() {
        let lacks = |way: &str, edge_x: f64| {
            let text = format!("map = 'map01'\nreach_m = 30\n[[stop]]\nx = 99\nz = 0\n{way}");
            let round = Round::parse(&text).unwrap();
            round.lack_of_ground(|at| at.x < edge_x).is_some()
        };
        assert!(lacks("teleport = [0, 0]", 50.0));
        assert!(!lacks("teleport = [0, 0]", 100.0));
        assert!(lacks("teleport = [55, 0]", 0.0));
        assert!(!lacks("teleport = [70, 0]", 0.0));
        assert!(!lacks("teleport = [0, 0]\nvia = [[[0, 0], [99, 0]]]", 0.0));
    }
}
