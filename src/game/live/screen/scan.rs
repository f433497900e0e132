//! Normalised cross-correlation of a few small templates over one picture, on every frame.
//!
//! With no mask there are two savings over [`super::correlate`]: the picture's energy
//! comes from running sums, and its two halves share one transform, as the real and the
//! imaginary part.

use rustfft::num_complex::Complex32;

use super::fourier::Fourier;
use super::plane::{Plane, higher};

/// Lettering with less contrast than this counts for less.
const FAINT: f32 = 0.03;

pub(super) struct Scan {
    fourier: Fourier,
    /// The first row of the picture's lower half.
    fold: usize,
    /// Each template's size, and its conjugate spectrum at zero mean and unit energy.
    templates: Vec<([usize; 2], Vec<Complex32>)>,
}

impl Scan {
    /// For pictures of `size`.
    pub fn new(templates: &[Plane], size: [usize; 2]) -> Self {
        let fold = size[1].div_ceil(2);
        let tallest = templates.iter().map(|template| template.height).max();
        let mut fourier = Fourier::covering([size[0], fold + tallest.unwrap_or(0)]);
        let pixels = (fourier.width * fourier.height) as f32;
        let prepare = |template: &Plane| {
            let mean = template.sum() / template.values.len() as f32;
            let norm = template
                .clone()
                .map(|value| (value - mean).powi(2))
                .sum()
                .sqrt()
                .max(1e-3);
            let spectrum =
                fourier.spectrum(template, |value| ((value - mean) / norm / pixels).into());
            (
                template.size(),
                spectrum.iter().map(Complex32::conj).collect(),
            )
        };
        Self {
            templates: templates.iter().map(prepare).collect(),
            fourier,
            fold,
        }
    }

    /// For each template, its score with its top left corner at each place that it
    /// fits in `picture`; `None` if it fits nowhere.
    pub fn scores(&mut self, picture: &Plane) -> impl Iterator<Item = Option<Plane>> {
        let Self {
            fourier,
            fold,
            templates,
        } = self;
        let (stride, fold) = (fourier.width, *fold);
        let mut halves = vec![Complex32::ZERO; stride * fourier.height];
        for (y, row) in (0..picture.height).zip(halves.chunks_exact_mut(stride)) {
            let lower = picture.row((y + fold).min(picture.height - 1));
            for (slot, (&upper, &lower)) in row.iter_mut().zip(picture.row(y).iter().zip(lower)) {
                *slot = Complex32::new(upper, lower);
            }
        }
        let spectrum = fourier.spectrum_of(halves);
        templates.iter().map(move |(size, template)| {
            let mut scores = energies(picture, *size)?;
            let products =
                fourier.picture(spectrum.iter().zip(template).map(|(a, b)| a * b).collect());
            for y in 0..scores.height {
                for (score, product) in scores
                    .row_mut(y)
                    .iter_mut()
                    .zip(&products[y % fold * stride..])
                {
                    *score = if y < fold { product.re } else { product.im } / score.sqrt();
                }
            }
            Some(scores)
        })
    }
}

/// The energy about its mean of each box of this size in `picture`, plus that of a faint one.
fn energies(picture: &Plane, [width, height]: [usize; 2]) -> Option<Plane> {
    let mut out = Plane::zeros(
        picture.width.checked_sub(width)? + 1,
        picture.height.checked_sub(height)? + 1,
    );
    let pixels = (width * height) as f32;
    // Sums of values and of squares: down each column of the box, then along from the left edge.
    let mut columns = vec![[0.0_f32; 2]; picture.width];
    let mut totals = vec![[0.0_f32; 2]; picture.width + 1];
    let slide = |columns: &mut [[f32; 2]], y: usize, sign: f32| {
        for (column, value) in columns.iter_mut().zip(picture.row(y)) {
            *column = [column[0] + sign * value, column[1] + sign * value * value];
        }
    };
    (0..height - 1).for_each(|y| slide(&mut columns, y, 1.0));
    for y in 0..out.height {
        slide(&mut columns, y + height - 1, 1.0);
        let mut running = [0.0; 2];
        for (total, column) in totals[1..].iter_mut().zip(&columns) {
            running = [running[0] + column[0], running[1] + column[1]];
            *total = running;
        }
        for (energy, (left, right)) in out
            .row_mut(y)
            .iter_mut()
            .zip(totals.iter().zip(&totals[width..]))
        {
            let (sum, squares) = (right[0] - left[0], right[1] - left[1]);
            *energy = higher(squares - sum * sum / pixels, 0.0) + FAINT * FAINT * pixels;
        }
        slide(&mut columns, y, -1.0);
    }
    Some(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::live::screen::correlate::Correlator;

    #[test]
    fn it_agrees_with_the_masked_correlation_in_both_halves() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut picture = Plane::zeros(50, 37);
        picture.values.fill_with(|| random.f32());
        let templates = [
            picture.crop([3, 25], [12, 5]),
            picture.crop([9, 2], [7, 9]),
            Plane::zeros(51, 2),
        ];
        let all: Vec<_> = Scan::new(&templates, picture.size())
            .scores(&picture)
            .collect();
        assert_eq!(all[2], None);
        for (template, scores) in templates.iter().zip(all.into_iter().flatten()) {
            let mask = template.clone().map(|_| 1.0);
            let mut masked = Correlator::new(template, &mask, [64, 64], FAINT);
            let expected = masked.scores(&picture, [0, 0], scores.size());
            assert!(scores.peak().value > 0.99);
            assert!(scores.zip(&expected, |a, b| (a - b).abs()).peak().value < 1e-3);
        }
    }
}
