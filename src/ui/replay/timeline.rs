//! The bar under a replay, with a mark for each thing that happened.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::nav::{NavEvent, TripResult};
use crate::store::record::ReplayedTick;
use crate::ui::news::{self, Weight};
use crate::ui::theme;
use crate::words::{Text, replay};

/// Trouble this soon after other trouble is the same problem.
const SAME_PROBLEM_S: f64 = 2.0;

/// Where several fall in one column, the greatest is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::ui) enum TimelineMark {
    Calibrated,
    Planned,
    Rode,
    Problem,
}

impl TimelineMark {
    pub const ALL: [Self; 4] = [Self::Problem, Self::Rode, Self::Planned, Self::Calibrated];

    pub fn looks(self) -> (&'static str, Style, Text) {
        match self {
            Self::Calibrated => ("∘", theme::WARN, replay::CALIBRATED),
            Self::Planned => ("◆", theme::ACCENT, replay::PLANNED),
            Self::Rode => ("╥", theme::RIDE, replay::RODE),
            Self::Problem => ("✗", theme::badge(theme::BAD), replay::PROBLEM),
        }
    }

    fn of(event: &NavEvent) -> Option<Self> {
        match (event, news::weight(event)) {
            (_, Weight::Trouble) => Some(Self::Problem),
            (_, Weight::Passing) => None,
            (NavEvent::Calibrated { .. }, _) => Some(Self::Calibrated),
            (NavEvent::Planned { .. }, _) => Some(Self::Planned),
            (NavEvent::Boarding { .. } | NavEvent::Ride { .. }, _) => Some(Self::Rode),
            _ => None,
        }
    }
}

pub(super) struct Timeline {
    /// Each with its time, in order.
    marks: Vec<(f64, TimelineMark)>,
    length_s: f64,
}

impl Timeline {
    pub fn new(frames: &[ReplayedTick], times_s: &[f64]) -> Self {
        let marked = frames.iter().zip(times_s).filter_map(|(frame, &at_s)| {
            let has_failed =
                (frame.controls.outcome).is_some_and(|it| it.result == TripResult::Failed);
            let marks = frame.events.iter().filter_map(TimelineMark::of);
            Some((
                at_s,
                marks
                    .chain(has_failed.then_some(TimelineMark::Problem))
                    .max()?,
            ))
        });
        Self {
            marks: marked.collect(),
            length_s: times_s.last().copied().unwrap_or(0.0),
        }
    }

    /// When the next problem after `now_s` begins, or the first if there is no other.
    pub fn next_problem(&self, now_s: f64) -> Option<f64> {
        let mut last_s = f64::NEG_INFINITY;
        let troubles = self.marks.iter().filter(|it| it.1 == TimelineMark::Problem);
        let begins = |&at_s: &f64| at_s - std::mem::replace(&mut last_s, at_s) > SAME_PROBLEM_S;
        let starts = Vec::from_iter(troubles.map(|it| it.0).filter(begins));
        (starts.iter().find(|&&at_s| at_s > now_s).or(starts.first())).copied()
    }

    pub fn spans(&self, now_s: f64, width: usize) -> Vec<Span<'static>> {
        let column =
            |at_s: f64| (at_s / self.length_s * width.saturating_sub(1) as f64).round() as usize;
        let mut marks = vec![None; width];
        for &(at_s, mark) in &self.marks {
            if let Some(shown) = marks.get_mut(column(at_s)) {
                *shown = Some(mark).max(*shown);
            }
        }
        let span =
            |(index, mark): (usize, Option<TimelineMark>)| match mark.map(TimelineMark::looks) {
                Some((symbol, style, _)) => Span::styled(symbol, style),
                None if index <= column(now_s) => Span::styled("━", theme::RIDE),
                None => Span::styled("─", theme::FRAME),
            };
        marks.into_iter().enumerate().map(span).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn problems_are_marked_over_all_else_and_gone_through_one_by_one() {
        use TimelineMark::*;
        let marks = vec![
            (0.0, Planned),
            (3.9, Problem),
            (4.0, Calibrated),
            (5.0, Problem),
            (9.0, Problem),
        ];
        let timeline = Timeline {
            marks,
            length_s: 10.0,
        };
        let drawn = String::from_iter(timeline.spans(2.0, 11).iter().map(Span::to_string));
        assert_eq!(drawn, "◆━━─✗✗───✗─");
        let next = [0.0, 3.9, 9.0].map(|now_s| timeline.next_problem(now_s));
        assert_eq!(next, [3.9, 9.0, 3.9].map(Some));
    }
}
