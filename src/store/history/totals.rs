//! Visits summed by day and by item, and the spots that keep failing.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::Visit;
use crate::geo::Point;
use crate::nav::Reason;

/// A spot keeps failing once so many visits in a row have come to nothing.
const FAILING_VISITS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tally {
    pub gathered: usize,
    /// The key was pressed, in a game that cannot tell what came of it.
    pub pressed: usize,
    pub nothing_there: usize,
    pub skipped: usize,
    pub time_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct DayTotals {
    pub day: Date,
    /// Of all its stops, with an item or none.
    #[serde(flatten)]
    pub all: Tally,
    pub items: BTreeMap<String, Tally>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct FailingSpot {
    pub map: String,
    pub item: Option<String>,
    pub at: Point,
    pub times: usize,
    /// Why it was skipped the last time; `None` if nothing was there.
    pub skipped: Option<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Totals {
    /// Oldest first.
    pub days: Vec<DayTotals>,
    /// The worst first.
    pub failing: Vec<FailingSpot>,
}

impl Tally {
    fn add(&mut self, visit: &Visit) {
        self.time_s += visit.time_s;
        self.skipped += usize::from(visit.skipped.is_some());
        match visit.found {
            Some(Reason::Gathered) => self.gathered += 1,
            Some(Reason::Pressed) => self.pressed += 1,
            Some(Reason::NothingThere) => self.nothing_there += 1,
            _ => {}
        }
    }
}

impl Totals {
    /// `visits` are oldest first, and days are those of `zone`.
    pub(crate) fn of(visits: &[Visit], zone: &TimeZone) -> Self {
        let day_of = |visit: &Visit| zone.to_datetime(visit.time).date();
        let days = visits
            .chunk_by(|a, b| day_of(a) == day_of(b))
            .map(|visits| {
                let (mut all, mut items) = (Tally::default(), BTreeMap::<_, Tally>::new());
                for visit in visits {
                    all.add(visit);
                    if let Some(item) = &visit.item {
                        items.entry(item.clone()).or_default().add(visit);
                    }
                }
                let day = day_of(&visits[0]);
                DayTotals { day, all, items }
            });
        Self {
            days: days.collect(),
            failing: failing(visits),
        }
    }
}

fn failing(visits: &[Visit]) -> Vec<FailingSpot> {
    let mut streaks = BTreeMap::new();
    // A stop that the player skipped says nothing of its spot.
    for visit in visits
        .iter()
        .filter(|it| it.skipped != Some(Reason::Stopped))
    {
        let key = (
            &visit.map,
            &visit.item,
            visit.x.to_bits(),
            visit.z.to_bits(),
        );
        let (times, last) = streaks.entry(key).or_insert((0, visit));
        let has_failed = visit.skipped.is_some() || visit.found == Some(Reason::NothingThere);
        (*times, *last) = (if has_failed { *times + 1 } else { 0 }, visit);
    }
    let streaks = streaks.into_values().filter(|it| it.0 >= FAILING_VISITS);
    let mut failing = Vec::from_iter(streaks.map(|(times, last)| FailingSpot {
        map: last.map.clone(),
        item: last.item.clone(),
        at: last.spot().at,
        times,
        skipped: last.skipped,
    }));
    failing.sort_by_key(|it| std::cmp::Reverse(it.times));
    failing
}
