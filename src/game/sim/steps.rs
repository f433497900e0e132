//! The fixed step in which the simulator's time goes by.

pub(super) const STEP_US: u64 = 5000;
pub(super) const STEP_S: f64 = STEP_US as f64 / 1e6;

pub(super) fn steps_in(seconds: f64) -> u64 {
    (seconds / STEP_S).round() as u64
}
