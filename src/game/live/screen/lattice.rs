//! Resampling: part of a picture, at another scale and between its pixels.

use std::ops::Range;

use super::plane::{GROUP, Plane, add_rows};

/// Where the pixels of a new plane lie in its source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub left: f64,
    pub top: f64,
    /// Source pixels to one new pixel.
    pub step: f64,
    /// How far the smoothing reaches, in new pixels; 1 is just enough not to alias.
    pub softness: f64,
    pub width: usize,
    pub height: usize,
}

impl Plane {
    pub fn resampled(&self, lattice: &Lattice) -> Self {
        lattice.sample(self.size(), |y, columns, out| {
            out.copy_from_slice(&self.row(y)[columns]);
        })
    }
}

impl Lattice {
    pub fn new([left, top]: [f64; 2], step: f64, [width, height]: [usize; 2]) -> Self {
        Self {
            left,
            top,
            step,
            softness: 1.0,
            width,
            height,
        }
    }

    pub fn around([x, y]: [f64; 2], step: f64, size: [usize; 2]) -> Self {
        let half = |pixels: usize| pixels as f64 * step / 2.0;
        Self::new([x - half(size[0]), y - half(size[1])], step, size)
    }

    pub fn softened(self, softness: f64) -> Self {
        Self { softness, ..self }
    }

    /// Samples a source of `size` through a tent filter. `read` fills in part of
    /// one source row. Beyond its edges the source repeats its last pixel.
    pub fn sample(
        &self,
        size: [usize; 2],
        mut read: impl FnMut(usize, Range<usize>, &mut [f32]),
    ) -> Plane {
        let across = self.taps(self.left, self.width, size[0]);
        let down = self.taps(self.top, self.height, size[1]);
        let columns = across.span(size[0]);
        // Each source row is read once, into a ring of the rows still needed.
        let mut recent = Plane::zeros(columns.len(), down.groups * GROUP);
        let mut unread = 0;
        let mut blend = vec![0.0; columns.len() + across.groups * GROUP];
        let mut out = Plane::zeros(self.width, self.height);
        for (y, (first, groups)) in down.iter().enumerate() {
            let ring = recent.height;
            for row in first.max(unread)..(first + ring).min(size[1]) {
                read(row, columns.clone(), recent.row_mut(row % ring));
            }
            unread = first + ring;
            blend.fill(0.0);
            for (top, weights) in (first..).step_by(GROUP).zip(groups) {
                let rows = std::array::from_fn(|row| recent.row((top + row) % ring));
                add_rows(&mut blend[..columns.len()], rows, *weights);
            }
            across.apply(&blend, columns.start, out.row_mut(y));
        }
        out
    }

    fn taps(&self, start: f64, outputs: usize, inputs: usize) -> Taps {
        let reach = (self.step * self.softness).max(1.0) as f32;
        let groups = ((2.0 * reach).ceil() as usize).div_ceil(GROUP);
        let mut taps = Taps {
            groups,
            firsts: vec![0; outputs],
            weights: vec![[0.0; GROUP]; outputs * groups],
        };
        let last = (inputs - 1) as f64;
        let slots = taps
            .firsts
            .iter_mut()
            .zip(taps.weights.chunks_exact_mut(groups));
        for (index, (first, weights)) in (0..).zip(slots) {
            let centre = (start + (f64::from(index) + 0.5) * self.step - 0.5).clamp(0.0, last);
            *first = (centre - f64::from(reach) + 1.0) as usize;
            let offset = (centre - *first as f64) as f32;
            let weights = weights.as_flattened_mut();
            for (tap, weight) in (0..).zip(weights.iter_mut().take(inputs - *first)) {
                *weight = (reach - (tap as f32 - offset).abs()).max(0.0);
            }
            let gain = 1.0 / weights.iter().sum::<f32>();
            weights.iter_mut().for_each(|weight| *weight *= gain);
        }
        taps
    }
}

/// For each output along one axis: its first input, and its weights from there on.
struct Taps {
    groups: usize,
    firsts: Vec<usize>,
    weights: Vec<[f32; GROUP]>,
}

impl Taps {
    fn iter(&self) -> impl Iterator<Item = (usize, &[[f32; GROUP]])> {
        let weights = self.weights.chunks_exact(self.groups);
        self.firsts.iter().copied().zip(weights)
    }

    fn span(&self, inputs: usize) -> Range<usize> {
        match (self.firsts.first(), self.firsts.last()) {
            (Some(&first), Some(&last)) => first..(last + self.groups * GROUP).min(inputs),
            _ => 0..0,
        }
    }

    /// Adds the filtered `source`, which begins at input `start`, to `out`.
    fn apply(&self, source: &[f32], start: usize, out: &mut [f32]) {
        for group in 0..self.groups {
            let source = &source[group * GROUP..];
            for (value, (first, weights)) in out.iter_mut().zip(self.iter()) {
                let (v, w) = (
                    &source[first - start..first - start + GROUP],
                    weights[group],
                );
                *value += (v[0] * w[0] + v[2] * w[2]) + (v[1] * w[1] + v[3] * w[3]);
            }
        }
    }
}
