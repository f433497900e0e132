//! Which events are worth a line of the log. The panels show the routine ones.

use std::collections::HashSet;

use crate::nav::{Boarding, CalibrationEnd, NavEvent, Reason, RideResult, TripResult};
use crate::runtime::{Event, TripReport};

use crate::words::{self, Lang, outcomes};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub words: String,
    pub is_trouble: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    /// A try that is made again, or a step that another event follows up.
    Passing,
    Routine,
    Notable,
    Trouble,
}

pub(super) fn weight(event: &NavEvent) -> Weight {
    use NavEvent::*;
    match event {
        Calibrated {
            end: CalibrationEnd::TimedOut,
            ..
        } => Weight::Trouble,
        Calibrated { .. }
        | Boarding {
            result: self::Boarding::Boarded,
            ..
        } => Weight::Routine,
        // If no try works, the rack is given up or the line is banned.
        Calibrating { .. }
        | Boarding { .. }
        | Ride {
            result: RideResult::NotTriggered,
            ..
        } => Weight::Passing,
        Ride {
            result: RideResult::Arrived,
            ..
        } => Weight::Notable,
        Ride { .. }
        | NoRoute { .. }
        | Recovering { .. }
        | ObstacleMet { .. }
        | WayShut { .. }
        | Fell { .. }
        | Died { .. }
        | PositionDoubted { .. }
        | PosesLate { .. }
        | RackGivenUp { .. }
        | LegGivenUp { .. }
        | LinkBanned { .. } => Weight::Trouble,
        _ => Weight::Notable,
    }
}

#[derive(Default)]
pub(super) struct News {
    pub is_in_round: bool,

    /// What the navigator has said on this trip.
    told: HashSet<String>,
    has_told_learning: bool,
    last: String,
}

impl News {
    pub fn of(&mut self, lang: Lang, event: &Event) -> Option<Entry> {
        match event {
            Event::RoundStarted { .. } => self.is_in_round = true,
            Event::RoundEnded(_) => self.is_in_round = false,
            Event::TripStarted { .. } | Event::Retargeted { .. } => self.told.clear(),
            _ => {}
        }
        let line = || words::event_line(lang, event);
        let (words, is_trouble) = match event {
            Event::PathAhead { .. } | Event::Refused { .. } | Event::Offer(_) => return None,
            // The trip's panel says it.
            Event::TeleportStep(_) => return None,
            Event::TeleportByHand { .. } | Event::TeleportLocked(_) => (line(), true),
            // The trip's end says it.
            Event::Nav(NavEvent::NoRoute { .. }) => return None,
            Event::TripEnded(report) if report.outcome.reason == Reason::PlanOnly => return None,
            // In a round, each stop has one line.
            Event::TripStarted { .. }
            | Event::Nav(
                NavEvent::Planned { .. }
                | NavEvent::RideDeclined { .. }
                | NavEvent::Gathered { .. },
            ) if self.is_in_round => {
                return None;
            }
            Event::TripEnded(_) if self.is_in_round => return None,
            // The player's own walking is learned every second.
            Event::MapLearned { .. } if std::mem::replace(&mut self.has_told_learning, true) => {
                return None;
            }
            Event::Nav(event) => match weight(event) {
                Weight::Passing | Weight::Routine => return None,
                _ if !self.told.insert(line()) => return None,
                weight => (line(), weight == Weight::Trouble),
            },
            Event::TripEnded(report) => (
                trip_ended(lang, report),
                report.outcome.result == TripResult::Failed,
            ),

            Event::RoundEnded(report) => {
                let skipped = report.skipped.len();
                (
                    words::round::counts(lang, &report.name, report.visited, skipped),
                    false,
                )
            }
            Event::StopSkipped { .. } | Event::Warning { .. } => (line(), true),
            _ => (line(), false),
        };
        let is_new = std::mem::replace(&mut self.last, words.clone()) != words;
        is_new.then_some(Entry { words, is_trouble })
    }
}

fn trip_ended(lang: Lang, report: &TripReport) -> String {
    let (outcome, summary) = (report.outcome, &report.summary);
    let time = words::duration(lang, summary.time_s);
    let covered = words::trip::covered(lang, summary.distance_m, &time);
    let line = format!("{} · {covered}", words::result(lang, outcome.result));
    match words::advice(lang, outcome.reason) {
        Some(_) => format!("{line} · {}", outcomes::coded(lang, outcome.reason)),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::{Point, Point3};

    fn told(events: impl IntoIterator<Item = Event>) -> Vec<Entry> {
        let mut news = News::default();
        Vec::from_iter(events.into_iter().filter_map(|it| news.of(Lang::En, &it)))
    }

    fn setting_out() -> Event {
        let goal = Point::default().into();
        Event::TripStarted { goal }
    }

    #[test]
    fn a_ride_that_needed_a_second_try_is_no_trouble() {
        let (from, to) = (Point3::default(), Point3::new(50.0, 0.0, 0.0));
        let ride = |result| Event::Nav(NavEvent::Ride { from, to, result });
        let entries = told([RideResult::NotTriggered, RideResult::Arrived].map(ride));
        assert!(matches!(
            entries[..],
            [Entry {
                is_trouble: false,
                ..
            }]
        ));
        assert!(told([ride(RideResult::WrongRack)])[0].is_trouble);
    }

    #[test]
    fn nothing_is_said_twice_on_one_trip_and_a_round_has_a_line_a_stop() {
        let late = Event::Nav(NavEvent::PosesLate { age_s: 0.5 });
        let learned = |free| Event::MapLearned { free, blocked: 0 };
        let trip = [setting_out(), late.clone(), learned(1), late, learned(2)];
        assert_eq!(told(trip.clone()).len(), 3);
        assert_eq!(told([trip.clone(), trip].concat()).len(), 5);

        let (name, stops, first_stop) = (String::from("day"), 3, 0);
        let visit = |index| {
            [
                setting_out(),
                Event::StopVisited {
                    index,
                    name: "ore".into(),
                    item: None,
                    found: None,
                },
            ]
        };
        let started = Event::RoundStarted {
            name,
            stops,
            first_stop,
            eta_s: 0.0,
        };
        assert_eq!(
            told([started].into_iter().chain((0..3).flat_map(visit))).len(),
            4
        );
    }
}
