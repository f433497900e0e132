//! The two-dimensional Fourier transform.

use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use super::plane::Plane;

/// A transform of one size. A spectrum is stored column by column, which saves
/// a transposition each way.
pub(super) struct Fourier {
    pub width: usize,
    pub height: usize,
    /// Along rows, then along columns.
    forward: [Arc<dyn Fft<f32>>; 2],
    /// Along columns, then along rows.
    inverse: [Arc<dyn Fft<f32>>; 2],
    spare: Vec<Complex32>,
}

impl Fourier {
    /// A transform of at least this size, rounded up to one that is quick.
    pub fn covering(size: [usize; 2]) -> Self {
        let [width, height] = size.map(quick_length);
        let mut planner = FftPlanner::new();
        Self {
            width,
            height,
            forward: [width, height].map(|length| planner.plan_fft_forward(length)),
            inverse: [height, width].map(|length| planner.plan_fft_inverse(length)),
            spare: vec![Complex32::ZERO; width * height],
        }
    }

    /// The spectrum of `plane`, padded with zeros, each value passed through `lift`.
    pub fn spectrum(&mut self, plane: &Plane, lift: impl Fn(f32) -> Complex32) -> Vec<Complex32> {
        let mut data = vec![Complex32::ZERO; self.width * self.height];
        for (y, row) in (0..plane.height).zip(data.chunks_exact_mut(self.width)) {
            for (slot, &value) in row.iter_mut().zip(plane.row(y)) {
                *slot = lift(value);
            }
        }
        self.spectrum_of(data)
    }

    /// The spectrum of a picture of the transform's own size, given row by row.
    pub fn spectrum_of(&mut self, mut data: Vec<Complex32>) -> Vec<Complex32> {
        transform(&self.forward, &mut data, &mut self.spare);
        data
    }

    /// The picture, row by row, that has this spectrum, times the number of its pixels.
    pub fn picture(&mut self, mut spectrum: Vec<Complex32>) -> Vec<Complex32> {
        transform(&self.inverse, &mut spectrum, &mut self.spare);
        spectrum
    }
}

fn transform(
    [first, second]: &[Arc<dyn Fft<f32>>; 2],
    data: &mut Vec<Complex32>,
    spare: &mut Vec<Complex32>,
) {
    first.process(data);
    // Eight rows at a time, so that each cache line is written whole.
    let (long, short) = (first.len(), second.len());
    for (band, rows) in data.chunks_exact(BAND * long).enumerate() {
        let rows: [&[Complex32]; BAND] = std::array::from_fn(|row| &rows[row * long..][..long]);
        for (x, column) in (0..long).zip(spare.chunks_exact_mut(short)) {
            for (slot, row) in column[band * BAND..][..BAND].iter_mut().zip(&rows) {
                *slot = row[x];
            }
        }
    }
    std::mem::swap(data, spare);
    second.process(data);
}

const BAND: usize = 8;

/// The next multiple of [`BAND`] with no prime factor above 3.
fn quick_length(at_least: usize) -> usize {
    let with_threes =
        |threes| (at_least.div_ceil(BAND * threes)).next_power_of_two() * BAND * threes;
    [3, 9, 27]
        .into_iter()
        .map(with_threes)
        .fold(with_threes(1), usize::min)
}
