//! How far the minimap has slid, by phase correlation against a key frame.

use rustfft::num_complex::Complex32;

use super::Odometry;
use super::fourier::Fourier;
use super::plane::{Lattice, Plane};
use super::view::{HUD_SIZE, View};
use crate::config::screen::ScreenConfig;
use crate::geo::Point;

/// The samples across the ring, whatever the window's size: about one a pixel at 1080p.
const SIDE: usize = 168;
/// The width of the band of frequencies that is listened to, in cycles a sample.
const BAND: f32 = 0.16;
/// A ring with less contrast than this is blank.
const MIN_CONTRAST: f32 = 0.004;

/// The minimap's ring, with its slow shading taken out and its edges faded.
pub(super) struct Ring(Plane);

impl Ring {
    pub fn of(view: &View) -> Self {
        let config = view.config;
        let step = 2.0 * view.layout.pixels(config.ring_outer) / SIDE as f64;
        let grey = view.grey(&Lattice::around(view.minimap_centre(), step, [SIDE; 2]));
        let outer = SIDE as f32 / 2.0;
        let inner = outer * (config.ring_inner / config.ring_outer) as f32;
        // A hard edge would stay put as the map slid, and pull the answer towards zero.
        let window = Plane::from_fn(SIDE, SIDE, |x, y| {
            let (x, y) = (x as f32 + 0.5 - outer, y as f32 + 0.5 - outer);
            let radius = (x * x + y * y).sqrt();
            let depth = ((radius - inner).min(outer - radius) / 12.0).clamp(0.0, 1.0);
            depth * depth * (3.0 - 2.0 * depth)
        });
        Self(
            grey.high_passed(2.0)
                .zip(&window, |value, fade| value * fade),
        )
    }

    pub fn is_blank(&self) -> bool {
        let energy: f32 = self.0.values.iter().map(|value| value * value).sum();
        energy < MIN_CONTRAST.powi(2) * self.0.values.len() as f32
    }
}

pub(super) struct Odometer {
    fourier: Fourier,
    /// Each frequency's share of the vote.
    weights: Vec<f32>,
    key: Option<KeyFrame>,
}

struct KeyFrame {
    phases: Vec<Complex32>,
    /// The last frame's time, and its shift from this one in samples.
    last_t: f64,
    last_shift: Point,
}

impl Odometer {
    pub fn new() -> Self {
        let fourier = Fourier::covering([SIDE; 2]);
        let side = fourier.width;
        let frequency = |bin: usize| bin.min(side - bin) as f32 / side as f32;
        let bell = Plane::from_fn(side, side, |x, y| {
            (-0.5 * (frequency(x).powi(2) + frequency(y).powi(2)) / BAND.powi(2)).exp()
        });
        let total = bell.sum();
        Self {
            fourier,
            weights: bell.map(|weight| weight / total).values,
            key: None,
        }
    }

    pub fn advance(&mut self, ring: &Ring, t: f64, config: &ScreenConfig) -> Odometry {
        let fresh = KeyFrame {
            phases: self.phases(ring),
            last_t: t,
            last_shift: Point::default(),
        };
        let is_recent = |key: &KeyFrame| (0.0..config.odometry_gap_s).contains(&(t - key.last_t));
        let Some(key) = self.key.take().filter(is_recent) else {
            self.key = Some(fresh);
            return Odometry::Restarted;
        };
        let Some(shift) = self.shift(&key.phases, &fresh.phases, config) else {
            self.key = Some(fresh);
            return Odometry::Lost;
        };
        let sample_share = 2.0 * config.ring_outer / SIDE as f64;
        let step = (shift - key.last_shift) * (sample_share * config.metres_across);
        let moves_on = shift.length() * sample_share * HUD_SIZE[0] >= config.key_frame_shift_px;
        self.key = Some(if moves_on {
            fresh
        } else {
            KeyFrame {
                last_t: t,
                last_shift: shift,
                ..key
            }
        });
        Odometry::Step(step)
    }

    /// The ring's spectrum with every frequency at one strength, but for those lost in noise.
    fn phases(&mut self, ring: &Ring) -> Vec<Complex32> {
        const NOISE: f32 = 0.2;
        let mut spectrum = self.fourier.spectrum(&ring.0, Complex32::from);
        for bin in &mut spectrum {
            *bin *= 1.0 / (bin.norm_sqr() + NOISE * NOISE).sqrt();
        }
        spectrum
    }

    /// How far the character went between two frames, in samples east and north.
    fn shift(
        &mut self,
        key: &[Complex32],
        now: &[Complex32],
        config: &ScreenConfig,
    ) -> Option<Point> {
        let cross = key.iter().zip(now).zip(&self.weights);
        let cross = cross.map(|((key, now), weight)| key * now.conj() * weight);
        let votes = self.fourier.picture(cross.collect());
        let (side, half) = (self.fourier.width, self.fourier.width / 2);
        let wrap = |at: usize| if at < half { at + half } else { at - half };
        let votes = Plane::from_fn(side, side, |x, y| votes[wrap(y) * side + wrap(x)].re);
        let peak = votes.peak();
        let [x, y] = votes.summit(peak)?;
        let shift = Point::new(x - half as f64, half as f64 - y);
        let is_near = shift.length() <= config.max_odometry_shift * SIDE as f64 / 2.0;
        (is_near && f64::from(peak.value) >= config.min_odometry_response).then_some(shift)
    }
}
