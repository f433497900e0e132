//! Masked normalised cross-correlation: how well a template fits at every place.

use rustfft::num_complex::Complex32;

use super::fourier::Fourier;
use super::plane::Plane;

pub(super) struct Correlator {
    fourier: Fourier,
    size: [usize; 2],
    /// Conjugate spectra, scaled so that a product comes back as a plain sum.
    template: Vec<Complex32>,
    mask: Vec<Complex32>,
    mask_sum: f32,
    /// Added to the picture's energy, so that faint noise cannot score well.
    energy_floor: f32,
}

impl Correlator {
    /// Pictures are worked through in tiles of about `tile`. `faint` is the
    /// deviation at which a picture's contrast stops counting in full.
    pub fn new(template: &Plane, mask: &Plane, tile: [usize; 2], faint: f32) -> Self {
        let mut fourier =
            Fourier::covering([tile[0].max(template.width), tile[1].max(template.height)]);
        let mask_sum = mask.sum().max(1.0);
        let mean = template.clone().zip(mask, |t, m| t * m).sum() / mask_sum;
        let energy = template.clone().zip(mask, |t, m| (t - mean).powi(2) * m);
        let norm = energy.sum().sqrt().max(1e-3);
        let unit = template.clone().zip(mask, |t, m| (t - mean) * m / norm);
        let scale = 1.0 / (fourier.width * fourier.height) as f32;
        let mut conjugate = |plane| {
            let mut spectrum = fourier.spectrum(plane, |value| (value * scale).into());
            spectrum.iter_mut().for_each(|bin| *bin = bin.conj());
            spectrum
        };
        Self {
            size: template.size(),
            template: conjugate(&unit),
            mask: conjugate(mask),
            fourier,
            mask_sum,
            energy_floor: faint * faint * mask_sum,
        }
    }

    /// The score, from -1 to 1, with the template's top left corner at each of
    /// `count` places from `first` on. The picture is zero beyond its edges.
    pub fn scores(&mut self, picture: &Plane, first: [isize; 2], count: [usize; 2]) -> Plane {
        let tile = [self.fourier.width, self.fourier.height];
        let [across, down] = [0, 1].map(|axis| tile[axis] - self.size[axis] + 1);
        let mut scores = Plane::zeros(count[0], count[1]);
        for top in (0..count[1]).step_by(down) {
            for left in (0..count[0]).step_by(across) {
                let part = picture.crop([first[0] + left as isize, first[1] + top as isize], tile);
                if part.values.iter().all(|&value| value == 0.0) {
                    continue;
                }
                let (products, moments) = self.sums(&part);
                for y in 0..down.min(count[1] - top) {
                    let sums = products[y * tile[0]..].iter().zip(&moments[y * tile[0]..]);
                    let row = &mut scores.row_mut(top + y)[left..count[0].min(left + across)];
                    for (score, (product, moment)) in row.iter_mut().zip(sums) {
                        let energy = (moment.im - moment.re * moment.re / self.mask_sum).max(0.0);
                        *score = product.re / (energy + self.energy_floor).sqrt();
                    }
                }
            }
        }
        scores
    }

    /// Under the template at each place: the sum of products, and the masked
    /// sums of values and of squares. The squares ride in the imaginary part.
    fn sums(&mut self, tile: &Plane) -> (Vec<Complex32>, Vec<Complex32>) {
        let spectrum = self.fourier.spectrum(tile, |v| Complex32::new(v, v * v));
        let times = |other: &[Complex32]| spectrum.iter().zip(other).map(|(a, b)| a * b).collect();
        (
            self.fourier.picture(times(&self.template)),
            self.fourier.picture(times(&self.mask)),
        )
    }
}

/// The correlation of two series, from -1 to 1; 0 if either is flat.
pub(super) fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let [mut count, mut a, mut b, mut aa, mut bb, mut ab] = [0.0_f32; 6];
    for (x, y) in pairs {
        count += 1.0;
        (a, b) = (a + x, b + y);
        (aa, bb, ab) = (aa + x * x, bb + y * y, ab + x * y);
    }
    let energies = [aa - a * a / count, bb - b * b / count];
    if energies.iter().all(|&energy| energy > 1e-4 * count) {
        (ab - a * b / count) / (energies[0] * energies[1]).sqrt()
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiled_transforms_agree_with_direct_sums() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut picture = Plane::zeros(61, 43);
        picture.values.fill_with(|| random.f32());
        let template = picture.crop([30, 20], [9, 7]);
        let mask = Plane::from_fn(9, 7, |x, y| f32::from((x + y) % 4 != 0));
        let scores =
            Correlator::new(&template, &mask, [24, 16], 1e-4).scores(&picture, [-2, -3], [58, 42]);
        for (x, y) in (0..58).flat_map(|x| (0..42).map(move |y| (x, y))) {
            let under = picture.crop([x as isize - 2, y as isize - 3], [9, 7]);
            let kept = (0..63).filter(|&i| mask.values[i] > 0.0);
            let direct = correlation(kept.map(|i| (template.values[i], under.values[i])));
            assert!((scores.at(x, y) - direct).abs() < 1e-3, "at {x}, {y}");
        }
        let peak = scores.peak();
        assert_eq!((peak.x, peak.y), (32, 23));
    }
}
