//! Spots as chains of stops: those along a drawn round keep its way and its order.

use super::spots::{ItemSpot, gap_if_same_m};
use crate::geo::Spot;
use crate::store::{Round, Stop};

/// Stops that are made one after another. It has at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Chain(pub Vec<Stop>);

impl Chain {
    /// Where it begins and where it ends.
    pub fn ends(&self) -> [Spot; 2] {
        let (first, last) = (&self.0[0], &self.0[self.0.len() - 1]);
        [first.spots().next().unwrap_or(first.spot()), last.spot()]
    }

    pub fn is_drawn(&self) -> bool {
        self.0.iter().any(|stop| !stop.via.is_empty())
    }

    /// Its stops, each by itself and with no drawn way.
    pub fn undone(self) -> impl Iterator<Item = Self> {
        self.0
            .into_iter()
            .map(|stop| Self(vec![stop.without_way()]))
    }
}

/// Each of `spots` once. The rounds that pass most of them are used first.
pub(super) fn chains(spots: &[&ItemSpot], mut drawn: Vec<&Round>) -> Vec<Chain> {
    let mut left = Vec::from_iter(spots.iter().map(|it| it.stop.clone()));
    let is_by = |spot: &Stop, stop: &Stop| gap_if_same_m(spot.spot(), stop.spot()).is_some();
    drawn.sort_by_cached_key(|round| {
        let passed = left
            .iter()
            .filter(|it| round.stops.iter().any(|stop| is_by(it, stop)));
        std::cmp::Reverse(passed.count())
    });
    let mut chains = Vec::new();
    for round in drawn {
        for part in round.stops.chunk_by(|_, next| next.teleport.is_none()) {
            let (mut teleport, mut via, mut stops) = (part[0].teleport, Vec::new(), Vec::new());
            for stop in part {
                via.extend_from_slice(&stop.via);
                if via.last().and_then(|it| it.last()) != Some(&stop.spot()) {
                    via.push(vec![stop.spot()]);
                }
                for mut spot in left.extract_if(.., |it| is_by(it, stop)) {
                    (spot.teleport, spot.via) = (teleport.take(), std::mem::take(&mut via));
                    stops.push(spot);
                }
            }
            chains.extend((!stops.is_empty()).then_some(Chain(stops)));
        }
    }
    chains.extend(left.into_iter().map(|stop| Chain(vec![stop])));
    chains
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;

    #[test]
    fn a_drawn_way_is_kept_past_stops_that_are_not_due_and_left_after_the_last_that_is() {
        let stop = |x: i32, more: &str| {
            format!(
                "[[stop]]\nx = {x}\nz = 0\nvia = [[[{}, 5], [{x}, 0]]]\n{more}\n",
                x - 5
            )
        };
        let stops = [stop(10, "teleport = [0, 0]"), stop(20, ""), stop(30, "")].concat();
        let round = Round::parse(&(stops + &stop(110, "teleport = [100, 0]"))).unwrap();
        let spot = |x| ItemSpot::new("荞花", "", Stop::new("", Point::new(x, 1.0)));
        let spots = [70.0, 20.0, 21.0, 110.0].map(spot);
        let chains = chains(&spots.each_ref(), vec![&round]);
        let ways = chains.iter().map(|chain| {
            let xs = |stop: &Stop| Vec::from_iter(stop.spots().map(|it| it.at.x as i32));
            Vec::from_iter(chain.0.iter().map(xs))
        });
        let expected = [
            vec![vec![0, 5, 10, 15, 20, 20], vec![21]],
            vec![vec![100, 105, 110, 110]],
            vec![vec![70]],
        ];
        assert_eq!(Vec::from_iter(ways), expected);
        assert_eq!(chains[0].ends().map(|it| it.at.x), [0.0, 21.0]);
    }
}
