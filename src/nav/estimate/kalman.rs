//! A small Kalman filter that takes one number at a time.

use std::ops::RangeInclusive;

/// A squared surprise within this many variances, or three deviations, may be mere noise.
pub(super) const PLAUSIBLE_VARIANCES: f64 = 9.0;

#[derive(Clone, Debug)]
pub(super) struct Kalman<const N: usize> {
    pub mean: [f64; N],
    covariance: [[f64; N]; N],
}

impl<const N: usize> Kalman<N> {
    pub fn new(mean: [f64; N], deviations: [f64; N]) -> Self {
        let mut filter = Self {
            mean,
            covariance: [[0.0; N]; N],
        };
        for (index, deviation) in deviations.into_iter().enumerate() {
            filter.loosen(index, deviation * deviation);
        }
        filter
    }

    pub fn deviation(&self, index: usize) -> f64 {
        self.covariance[index][index].max(0.0).sqrt()
    }

    pub fn loosen(&mut self, index: usize, variance: f64) {
        self.covariance[index][index] += variance;
    }

    /// Forgets all that was known of one quantity.
    pub fn reset(&mut self, index: usize, mean: f64, deviation: f64) {
        for other in 0..N {
            self.covariance[index][other] = 0.0;
            self.covariance[other][index] = 0.0;
        }
        self.mean[index] = mean;
        self.loosen(index, deviation * deviation);
    }

    pub fn confine(&mut self, index: usize, range: RangeInclusive<f64>) {
        self.mean[index] = clamp_to(self.mean[index], range);
    }

    /// Moves quantity `target` on by `factor` times quantity `source`.
    pub fn advance(&mut self, target: usize, source: usize, factor: f64) {
        self.mean[target] += factor * self.mean[source];
        for other in 0..N {
            self.covariance[target][other] += factor * self.covariance[source][other];
        }
        for row in &mut self.covariance {
            row[target] += factor * row[source];
        }
    }

    /// The weighted sum of the quantities.
    pub fn expect(&self, weights: &[f64; N]) -> f64 {
        dot(weights, &self.mean)
    }

    /// The variance of the weighted sum.
    pub fn variance(&self, weights: &[f64; N]) -> f64 {
        dot(weights, &self.covariance.map(|row| dot(&row, weights))).max(0.0)
    }

    /// Takes in that the weighted sum was measured `surprise` above what was expected.
    pub fn update(&mut self, weights: &[f64; N], surprise: f64, noise_variance: f64) {
        let spread = self.covariance.map(|row| dot(&row, weights));
        let total = dot(weights, &spread).max(0.0) + noise_variance;
        for (index, row) in self.covariance.iter_mut().enumerate() {
            let gain = spread[index] / total;
            self.mean[index] += gain * surprise;
            for (entry, other) in row.iter_mut().zip(spread) {
                *entry -= gain * other;
            }
        }
    }
}

pub(super) fn clamp_to(value: f64, range: RangeInclusive<f64>) -> f64 {
    value.clamp(*range.start(), *range.end())
}

fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_equally_sure_opinions_meet_half_way() {
        let mut filter = Kalman::new([10.0], [2.0]);
        filter.update(&[1.0], 4.0, 4.0);
        assert_eq!(filter.mean, [12.0]);
        assert!((filter.deviation(0) - 2f64.sqrt()).abs() < 1e-12);
    }

    #[test]
    fn a_rate_is_learnt_from_what_it_moves() {
        let mut filter = Kalman::new([0.0, 0.0], [0.01, 10.0]);
        for step in 1..=20 {
            filter.advance(0, 1, 0.5);
            filter.update(&[1.0, 0.0], 1.5 * f64::from(step) - filter.mean[0], 0.01);
        }
        assert!((filter.mean[1] - 3.0).abs() < 1e-3);
    }
}
