//! Times on one thread.

// The thread's own clock leaves out other processes, but is too coarse on Windows.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
#[cfg(not(unix))]
use std::time::Instant as Clock;

/// What `work` gives, and the seconds that it takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Clock::now();
    let result = work();
    (result, began.elapsed().as_secs_f64())
}

/// The seconds that each query took.
pub struct Times(Vec<f64>);

impl Times {
    /// Answers each query once, in order.
    pub fn of<Q, A>(queries: &[Q], answer: impl Fn(&Q) -> A) -> (Vec<A>, Self) {
        let (answers, times) = queries.iter().map(|query| timed(|| answer(query))).unzip();
        (answers, Self(times))
    }

    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.total() / self.0.len() as f64
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent).div_ceil(100) - 1]
    }
}
