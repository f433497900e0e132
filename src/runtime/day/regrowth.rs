//! When a spot is next worth a visit, going by what was found there.

use jiff::{SignedDuration, Timestamp};

use super::spots::{ItemSpot, SAME_SPOT_M, gap_if_same_m};
use crate::nav::Reason;
use crate::store::history::Visit;
use crate::store::maps::is_same_map;

/// A spot is judged by this many of its last visits. From the second of them that found nothing,
/// each doubles its wait.
const VISITS_WEIGHED: usize = 4;

/// How far back visits can bear on a spot that regrows in `regrowth`.
pub(super) fn memory(regrowth: SignedDuration) -> SignedDuration {
    wait(regrowth, VISITS_WEIGHED) * VISITS_WEIGHED as i32
}

fn wait(regrowth: SignedDuration, empty: usize) -> SignedDuration {
    regrowth * (1 << empty.saturating_sub(1))
}

/// For each of `spots`, how long it still has to wait, if at all. `visits` are oldest first.
pub(super) fn waits(
    spots: &[ItemSpot],
    visits: &[Visit],
    now: Timestamp,
    regrowth: impl Fn(&str) -> SignedDuration,
) -> Vec<Option<SignedDuration>> {
    let mut latest = vec![Vec::new(); spots.len()];
    let mut eastward = Vec::from_iter(spots.iter().enumerate());
    let x_of = |it: &(usize, &ItemSpot)| it.1.stop.spot().at.x;
    eastward.sort_by(|a, b| x_of(a).total_cmp(&x_of(b)));
    for visit in visits.iter().rev().filter(|it| it.found.is_some()) {
        let gap_m = |(index, spot): (usize, &ItemSpot)| {
            let gap_m = gap_if_same_m(spot.stop.spot(), visit.spot())?;
            (visit.item.as_ref() == Some(&spot.item) && is_same_map(&visit.map, &spot.map))
                .then_some((index, gap_m))
        };
        let [first, end] = [-2.0, 2.0]
            .map(|times| eastward.partition_point(|it| x_of(it) < visit.x + times * SAME_SPOT_M));
        let same = eastward[first..end].iter().copied().filter_map(gap_m);
        let nearest = same.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
        if let Some(index) = nearest.filter(|&it| latest[it].len() < VISITS_WEIGHED) {
            latest[index].push(visit);
        }
    }
    let left = |(spot, latest): (&ItemSpot, Vec<&Visit>)| {
        let empty = latest
            .iter()
            .filter(|it| it.found == Some(Reason::NothingThere));
        let wait = wait(regrowth(&spot.item), empty.count());
        // A visit that a wrong clock has put far in the future must not hold its spot until then.
        let passed = now.duration_since(latest.first()?.time);
        (passed.abs() < wait).then(|| wait - passed)
    };
    spots.iter().zip(latest).map(left).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;
    use crate::store::Stop;

    const HOUR: SignedDuration = SignedDuration::from_hours(1);

    /// The hours that spots at 0 and 2 m still wait, after visits at (hours ago, x).
    fn hours_left(visits: &[(i32, f64, Option<Reason>)]) -> Vec<Option<i64>> {
        let now: Timestamp = "2027-01-20T00:00:00Z".parse().unwrap();
        let spot = |x| ItemSpot::new("荞花", "map01", Stop::new("", Point::new(x, 0.0)));
        let visit = |&(ago_h, x, found): &(i32, f64, _)| Visit {
            time: now - HOUR * ago_h,
            round: String::new(),
            map: "map01".into(),
            item: Some("荞花".into()),
            x,
            y: None,
            z: 0.0,
            found,
            skipped: None,
            time_s: 0.0,
        };
        let visits = Vec::from_iter(visits.iter().map(visit));
        let waits = waits(&[0.0, 2.0].map(spot), &visits, now, |_| HOUR * 20);
        Vec::from_iter(waits.into_iter().map(|it| it.map(|it| it.as_hours())))
    }

    #[test]
    fn a_visit_holds_only_the_nearest_spot_and_only_until_it_has_regrown() {
        let gathered = Some(Reason::Gathered);
        assert_eq!(hours_left(&[(5, 1.4, gathered)]), [None, Some(15)]);
        assert_eq!(
            hours_left(&[(5, 0.0, Some(Reason::Pressed))]),
            [Some(15), None]
        );
        for visit in [
            (20, 0.0, gathered),
            (5, 9.0, gathered),
            (5, 0.0, None),
            (-900, 0.0, gathered),
        ] {
            assert_eq!(hours_left(&[visit]), [None, None], "{visit:?}");
        }
    }

    #[test]
    fn a_spot_that_is_often_empty_waits_longer_until_it_yields_again() {
        let after = |found: &str| {
            let daily = found.chars().rev().zip(0..).map(|(it, days)| {
                let found = if it == 'g' {
                    Reason::Gathered
                } else {
                    Reason::NothingThere
                };
                (24 * days, 0.0, Some(found))
            });
            let mut visits = Vec::from_iter(daily);
            visits.reverse();
            hours_left(&visits)[0]
        };
        let waits = ["n", "gn", "ngng", "nnn", "nnnnnnn", "nnnnggg"].map(after);
        assert_eq!(waits, [20, 20, 40, 80, 160, 20].map(Some));
    }
}
