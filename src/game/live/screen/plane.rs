//! A grey picture in floats, and the filters that the readers share.
//!
//! Pixel `(x, y)` covers the square from there to `(x + 1, y + 1)`.

use image::GrayImage;

/// Filter taps are applied this many at a time, which the compiler turns into vector code.
pub(super) const GROUP: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

/// `f32::max` without its care for NaN, which costs several instructions.
#[inline]
pub(super) fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

pub(super) fn add_rows(sums: &mut [f32], [a, b, c, d]: [&[f32]; GROUP], weights: [f32; GROUP]) {
    for (sum, ((a, b), (c, d))) in sums.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
        *sum += a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
    }
}

impl Plane {
    pub fn zeros(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            values: vec![0.0; width * height],
        }
    }

    pub fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        let mut plane = Self::zeros(width, height);
        for y in 0..height {
            for (x, slot) in plane.row_mut(y).iter_mut().enumerate() {
                *slot = value(x, y);
            }
        }
        plane
    }

    /// From 0 to 1.
    pub fn of(picture: &GrayImage) -> Self {
        Self {
            width: picture.width() as usize,
            height: picture.height() as usize,
            values: picture.iter().map(|&it| f32::from(it) / 255.0).collect(),
        }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        &mut self.values[y * self.width..][..self.width]
    }

    /// The value at a point between pixels. The plane is at least 2 by 2.
    pub fn interpolated(&self, x: f32, y: f32) -> f32 {
        let split = |at: f32, size: usize| {
            let index = ((at - 0.5) as usize).min(size - 2);
            (index, (at - 0.5 - index as f32).clamp(0.0, 1.0))
        };
        let ((x, right), (y, down)) = (split(x, self.width), split(y, self.height));
        let row = |y| self.at(x, y) * (1.0 - right) + self.at(x + 1, y) * right;
        row(y) * (1.0 - down) + row(y + 1) * down
    }

    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.values {
            *value = change(*value);
        }
        self
    }

    pub fn zip(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for (value, &other) in self.values.iter_mut().zip(&other.values) {
            *value = combine(*value, other);
        }
        self
    }

    pub fn sum(&self) -> f32 {
        self.values.iter().sum()
    }

    /// The lowest value and the highest.
    pub fn range(&self) -> (f32, f32) {
        let widen =
            |(low, high): (f32, f32), &value: &f32| (-higher(-low, -value), higher(high, value));
        self.values.iter().fold((f32::MAX, f32::MIN), widen)
    }

    /// A part of the plane, with zeros where it reaches outside.
    pub fn crop(&self, [left, top]: [isize; 2], [width, height]: [usize; 2]) -> Self {
        let mut out = Self::zeros(width, height);
        let inside = |from: isize, count: usize, size: usize| {
            let clamp = |at: isize| at.clamp(0, size as isize) as usize;
            clamp(from)..clamp(from + count as isize)
        };
        let columns = inside(left, width, self.width);
        if columns.is_empty() {
            return out;
        }
        let indent = columns.start.saturating_add_signed(-left);
        for y in inside(top, height, self.height) {
            out.row_mut(y.saturating_add_signed(-top))[indent..][..columns.len()]
                .copy_from_slice(&self.row(y)[columns.clone()]);
        }
        out
    }

    /// A Gaussian blur. Beyond its edges the plane repeats its last pixel.
    pub fn blurred(&self, sigma: f32) -> Self {
        let reach = (2.5 * sigma).ceil() as usize;
        let bell =
            (0..=2 * reach).map(|i| (-0.5 * ((i as f32 - reach as f32) / sigma).powi(2)).exp());
        let total: f32 = bell.clone().sum();
        let mut weights: Vec<f32> = bell.map(|weight| weight / total).collect();
        weights.resize(weights.len().next_multiple_of(GROUP), 0.0);
        let groups = || (0..).step_by(GROUP).zip(weights.as_chunks::<GROUP>().0);
        let mut out = Self::zeros(self.width, self.height);
        let mut padded = vec![0.0; self.width + weights.len()];
        for y in 0..self.height {
            padded.fill(0.0);
            for (first, &weights) in groups() {
                let row = |tap: usize| {
                    self.row((y + first + tap).saturating_sub(reach).min(self.height - 1))
                };
                add_rows(&mut padded[reach..], std::array::from_fn(row), weights);
            }
            let (left, right) = (padded[reach], padded[reach + self.width - 1]);
            padded[..reach].fill(left);
            padded[reach + self.width..].fill(right);
            for (first, &weights) in groups() {
                add_rows(
                    out.row_mut(y),
                    std::array::from_fn(|tap| &padded[first + tap..]),
                    weights,
                );
            }
        }
        out
    }

    /// What is left when the blur is taken away.
    pub fn high_passed(self, sigma: f32) -> Self {
        let blur = self.blurred(sigma);
        self.zip(&blur, |value, blur| value - blur)
    }

    /// Each pixel raised to the highest of the nine around it.
    pub fn dilated(&self) -> Self {
        let shifted = |plane: &Self, by| plane.crop(by, plane.size());
        let wide = shifted(self, [-1, 0]).zip(&shifted(self, [1, 0]), higher);
        let wide = wide.zip(self, higher);
        let tall = shifted(&wide, [0, -1]).zip(&shifted(&wide, [0, 1]), higher);
        tall.zip(&wide, higher)
    }

    /// The highest pixel.
    pub fn peak(&self) -> Peak {
        // Eight running maxima, so that the loop vectorises.
        let (chunks, rest) = self.values.as_chunks::<8>();
        let lanes = chunks.iter().fold([f32::MIN; 8], |lanes, chunk| {
            std::array::from_fn(|lane| higher(lanes[lane], chunk[lane]))
        });
        let value = lanes.iter().chain(rest).copied().fold(f32::MIN, higher);
        let index = self
            .values
            .iter()
            .position(|&other| other == value)
            .unwrap_or(0);
        Peak {
            x: index % self.width,
            y: index / self.width,
            value,
        }
    }

    /// The highest pixel, which is then wiped with all within `reach` of it.
    pub fn take_peak(&mut self, reach: usize) -> Peak {
        let peak = self.peak();
        self.wipe(peak, reach);
        peak
    }

    pub fn wipe(&mut self, peak: Peak, reach: usize) {
        let columns = peak.x.saturating_sub(reach)..(peak.x + reach + 1).min(self.width);
        for y in peak.y.saturating_sub(reach)..(peak.y + reach + 1).min(self.height) {
            self.row_mut(y)[columns.clone()].fill(0.0);
        }
    }

    /// Where between pixels the top of `peak` is. `None` on the plane's border,
    /// where the true top may lie outside.
    pub fn summit(&self, peak: Peak) -> Option<[f64; 2]> {
        let Peak { x, y, value } = peak;
        if x == 0 || y == 0 || x + 1 >= self.width || y + 1 >= self.height {
            return None;
        }
        // The top of the bell curve through three values.
        let offset = |before: f32, after: f32| {
            let fall = |side: f32| f64::from(value / side.max(value * 0.02)).ln();
            let (before, after) = (fall(before), fall(after));
            0.5 * (before - after) / (before + after).max(1e-9)
        };
        (value > 0.0).then(|| {
            [
                x as f64 + offset(self.at(x - 1, y), self.at(x + 1, y)),
                y as f64 + offset(self.at(x, y - 1), self.at(x, y + 1)),
            ]
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Peak {
    pub x: usize,
    pub y: usize,
    pub value: f32,
}

#[cfg(test)]
mod tests {
    use super::super::lattice::Lattice;
    use super::*;

    #[test]
    fn resampling_keeps_a_ramp_in_place_at_any_step() {
        let ramp = Plane::from_fn(90, 90, |x, y| x as f32 + 0.5 + 2.0 * (y as f32 + 0.5));
        for step in [0.4, 1.0, 1.5, 3.0] {
            let small = ramp.resampled(&Lattice::around([40.25, 50.0], step, [9, 9]));
            assert!((small.at(4, 4) - 140.25).abs() < 0.1, "step {step}");
        }
    }

    #[test]
    fn sampling_beyond_the_source_repeats_its_edge() {
        let one = Plane::from_fn(1, 1, |_, _| 7.0);
        let far = one.resampled(&Lattice::new([-50.0, 900.0], 2.5, [3, 2]));
        assert_eq!(far.values, [7.0; 6]);
    }

    #[test]
    fn a_crop_is_zero_outside() {
        let plane = Plane::from_fn(2, 2, |x, y| (1 + x + 2 * y) as f32);
        assert_eq!(plane.crop([-1, 1], [3, 2]).values, [0., 3., 4., 0., 0., 0.]);
        assert_eq!(plane.crop([5, -9], [2, 1]).values, [0.0; 2]);
    }

    #[test]
    fn a_summit_lies_between_pixels() {
        let bell = Plane::from_fn(9, 9, |x, y| {
            (-(x as f32 - 4.3).powi(2) / 3.0 - (y as f32 - 2.8).powi(2) / 2.0).exp()
        });
        let [x, y] = bell.summit(bell.peak()).unwrap();
        assert!((x - 4.3).abs() < 1e-3 && (y - 2.8).abs() < 1e-3);
        let slope = Plane::from_fn(9, 9, |x, _| x as f32);
        assert_eq!(slope.summit(slope.peak()), None);
    }
}
