//! Where a day ends before its stops do.

use jiff::civil::Time;
use jiff::{Timestamp, Zoned};

use super::DayFault;
use crate::say::Problem;

/// What is left of a day's count and of its time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::runtime) struct Limit {
    pub count: Option<usize>,
    pub time_s: Option<f64>,
}

impl Limit {
    pub fn is_reached(self) -> bool {
        self.count == Some(0) || self.time_s.is_some_and(|it| it <= 0.0)
    }

    pub fn spend(&mut self, count: usize, time_s: f64) {
        self.count = self.count.map(|it| it.saturating_sub(count));
        self.time_s = self.time_s.map(|it| it - time_s);
    }

    /// How many of the stops that take these times come within it, and the time of those.
    pub fn fit(self, stops_s: impl IntoIterator<Item = f64>) -> (usize, f64) {
        let (mut count, mut sum_s) = (0, 0.0);
        for stop_s in stops_s {
            if self.count == Some(count) || self.time_s.is_some_and(|it| sum_s + stop_s > it) {
                break;
            }
            (count, sum_s) = (count + 1, sum_s + stop_s);
        }
        (count, sum_s)
    }
}

/// When the clock next shows `text`, such as `7:30`.
pub(crate) fn next_time_of_day(text: &str, now: &Zoned) -> Result<Timestamp, Problem> {
    let time = Time::strptime("%H:%M", text.trim().replace('：', ":"));
    let time = time.or(Err(DayFault::NotATime))?;
    let days = now.date().series(jiff::Span::new().days(1));
    let times = days.filter_map(|day| day.to_datetime(time).to_zoned(now.time_zone().clone()).ok());
    let next = times
        .map(|it| it.timestamp())
        .find(|&it| it > now.timestamp());
    Ok(next.ok_or(DayFault::NotATime)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_that_has_passed_is_tomorrows() {
        let now: Zoned = "2027-01-01T23:50:00+08:00[+08:00]".parse().unwrap();
        let minutes = |text| {
            let next = next_time_of_day(text, &now).ok()?;
            Some(next.duration_since(now.timestamp()).as_mins())
        };
        assert_eq!(
            ["23:55", "0:30", " 07：00"].map(minutes),
            [5, 40, 430].map(Some)
        );
        assert_eq!(["24:00", "7", "7:60", ""].map(minutes), [None; 4]);
    }
}
