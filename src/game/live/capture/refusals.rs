//! How often a window has failed to give its picture, and so when it is worth asking again.
//!
//! Asking afresh can take a quarter of a second, in which no frame is read.

use std::time::{Duration, Instant};

use crate::game::live::Trouble;

/// The wait after a failure doubles from the first of these to the second.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// One failure may be bad luck, such as a resize in mid-frame.
const LASTING_FAILURES: u32 = 2;

/// A window's id and the size of its client area.
pub(super) type WindowAndSize = (u32, [u32; 2]);

/// The failures since the last picture.
#[derive(Default)]
pub(super) struct Refusals(Option<FailuresInARow>);

struct FailuresInARow {
    subject: WindowAndSize,
    count: u32,
    last_at: Instant,
    trouble: Trouble,
}

impl Refusals {
    pub fn note(&mut self, subject: WindowAndSize, trouble: Option<&Trouble>, now: Instant) {
        let count = self.count(subject).saturating_add(1);
        self.0 = trouble.map(|trouble| FailuresInARow {
            subject,
            count,
            last_at: now,
            trouble: trouble.clone(),
        });
    }

    /// The last failure, while it is too soon to ask again.
    pub fn standing(&self, subject: WindowAndSize, now: Instant) -> Option<Trouble> {
        let doubled = 2_u32.saturating_pow(self.count(subject).saturating_sub(1));
        let wait = FIRST_WAIT.saturating_mul(doubled).min(LONGEST_WAIT);
        let run = self.0.as_ref().filter(|run| now - run.last_at < wait)?;
        Some(run.trouble.clone())
    }

    /// Whether the window should be left alone for as long as there is another way.
    pub fn are_lasting(&self, subject: WindowAndSize) -> bool {
        self.count(subject) >= LASTING_FAILURES
    }

    /// Another window, or the same at another size, has a clean record.
    fn count(&self, subject: WindowAndSize) -> u32 {
        let run = self.0.as_ref().filter(|run| run.subject == subject);
        run.map_or(0, |run| run.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: WindowAndSize = (7, [1280, 720]);
    const FAILURE: Option<&Trouble> = Some(&Trouble::NoFrames);

    #[test]
    fn a_window_that_always_fails_is_asked_ever_less_often() {
        let (mut refusals, start, mut asked_ms) = (Refusals::default(), Instant::now(), Vec::new());
        for ms in (0..600_000).step_by(50) {
            let now = start + Duration::from_millis(ms);
            if refusals.standing(WINDOW, now).is_none() {
                refusals.note(WINDOW, FAILURE, now);
                asked_ms.push(ms);
            }
        }
        assert_eq!(asked_ms[..7], [0, 500, 1500, 3500, 7500, 15_500, 23_500]);
        assert_eq!(asked_ms.last(), Some(&599_500));
    }

    #[test]
    fn a_second_failure_lasts_until_a_picture_a_resize_or_a_new_window() {
        let (mut refusals, now) = (Refusals::default(), Instant::now());
        for is_lasting in [false, true, true] {
            refusals.note(WINDOW, FAILURE, now);
            assert_eq!(refusals.are_lasting(WINDOW), is_lasting);
        }
        for other in [(7, [1600, 900]), (8, [1280, 720])] {
            assert!(!refusals.are_lasting(other));
            assert_eq!(refusals.standing(other, now + FIRST_WAIT), None);
        }
        refusals.note(WINDOW, None, now);
        assert!(!refusals.are_lasting(WINDOW) && refusals.standing(WINDOW, now).is_none());
    }
}
