//! How far and how long the rest of a round is. Its legs are planned on a thread of their own.

use std::ops::Add;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::geo::Spot;
use crate::nav::Status;
use crate::plan::Route;
use crate::runtime::{Chart, RoundProgress};

/// The way to a stop from the one before, with the stay there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct WayToStop {
    pub length_m: f64,
    pub time_s: f64,
}

impl Add for WayToStop {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            length_m: self.length_m + other.length_m,
            time_s: self.time_s + other.time_s,
        }
    }
}

#[derive(Default)]
pub(super) struct Forecast {
    /// The index of the stop that `legs` begins with.
    first: usize,
    /// As far as they have been planned. `None` has no route.
    legs: Vec<Option<WayToStop>>,
    /// Dropping it ends the thread.
    news: Option<mpsc::Receiver<Option<WayToStop>>>,
}

impl Forecast {
    /// Of the stops from the current one on, for a character at `start`.
    pub fn begin(
        chart: Arc<Chart>,
        allow_unknown: bool,
        progress: &RoundProgress,
        start: Spot,
    ) -> Self {
        let (sender, news) = mpsc::channel();
        let (round, first) = (progress.round.clone(), progress.current);
        let plan = move || {
            let mut from = start;
            for (index, stop) in round.stops.iter().enumerate().skip(first) {
                let request = chart.request_to_stop(&round, index, from);
                let route = chart.planner(allow_unknown).plan(&request).ok();
                from = route.as_ref().map_or(from, Route::end);
                let leg = route.map(|route| WayToStop {
                    length_m: route.length_m,
                    time_s: route.eta_s + stop.wait_s,
                });
                if sender.send(leg).is_err() {
                    return;
                }
            }
        };
        // With no thread there are no figures, and the round goes on.
        let _ = thread::Builder::new().name("forecast".into()).spawn(plan);
        Self {
            first,
            legs: Vec::new(),
            news: Some(news),
        }
    }

    /// Takes in what has been planned, and says whether there was any.
    pub fn refresh(&mut self) -> bool {
        let known = self.legs.len();
        self.legs
            .extend(self.news.iter().flat_map(|it| it.try_iter()));
        self.legs.len() > known
    }

    /// The known legs from the current stop on, the first being what is left of it.
    pub fn ahead(&self, round: &RoundProgress, trip: Option<&Status>) -> Vec<Option<WayToStop>> {
        let passed = round.current.checked_sub(self.first).unwrap_or(usize::MAX);
        let mut legs = Vec::from(self.legs.get(passed..).unwrap_or_default());
        let trip = trip.filter(|trip| trip.outcome.is_none() && trip.route.is_some());
        let stay_s = (round.round.stops.get(round.current)).map_or(0.0, |stop| stop.wait_s);
        let left = match (round.waiting_s, trip) {
            (Some(waiting_s), _) => Some((0.0, waiting_s)),
            (_, trip) => trip.map(|trip| (trip.remaining_m, trip.remaining_s + stay_s)),
        };
        if let Some((length_m, time_s)) = left {
            legs.splice(..legs.len().min(1), [Some(WayToStop { length_m, time_s })]);
        }
        legs
    }
}
