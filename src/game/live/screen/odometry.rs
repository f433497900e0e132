//! How far the minimap has slid, by phase correlation against a key frame.

use rustfft::num_complex::Complex32;

use super::MinimapMove;
use super::fourier::Fourier;
use super::lattice::Lattice;
use super::plane::{Plane, higher};
use super::view::{HUD_SIZE, Screenshot};
use crate::config::screen::{MinimapShape, ScreenConfig};
use crate::geo::Point;

/// The samples across the ring, whatever the window's size.
const SIDE: usize = 128;
const HALF: usize = SIDE / 2;
/// The frequencies that are listened to, in cycles a sample. Many are needed to tell
/// that two frames show one place; the shift is measured on those that resampling spares.
const WIDE_BAND: f32 = 0.22;
const NARROW_BAND: f32 = 0.12;
/// The samples over which the ring fades out at its edges.
const FADE: f32 = 9.0;
/// A second shift with more than this share of the best one's votes leaves it in doubt.
const MAX_RIVAL_SHARE: f32 = 0.7;
/// A ring with less contrast than this is blank.
const MIN_CONTRAST: f32 = 0.004;

/// The minimap, with its slow shading taken out.
pub(super) struct Ring {
    detail: Plane,
    /// The ring's inner radius, in samples.
    inner: f32,
    shape: MinimapShape,
}

impl Ring {
    pub fn of(view: &Screenshot) -> Self {
        let config = view.config;
        let step = view.layout.pixels(config.ring_outer) / HALF as f64;
        let grey = view.grey(&Lattice::around(view.minimap_centre(), step, [SIDE; 2]));
        Self {
            detail: grey.high_passed(1.5),
            inner: HALF as f32 * (config.ring_inner / config.ring_outer) as f32,
            shape: config.minimap_shape,
        }
    }

    pub fn is_blank(&self) -> bool {
        let energy = self
            .shared_with(Point::default())
            .map(|value| value * value)
            .sum();
        energy < MIN_CONTRAST.powi(2) * (SIDE * SIDE) as f32
    }

    /// The ground that is in this ring and also in one `shift` samples east and north of it.
    fn shared_with(&self, shift: Point) -> Plane {
        let (east, north, half) = (shift.x as f32, shift.z as f32, HALF as f32);
        let outside = |x: f32, y: f32| {
            let radius = (x * x + y * y).sqrt();
            higher(self.inner - radius, self.shape.radius(x, y) - half)
        };
        let offsets: [f32; SIDE] = std::array::from_fn(|index| index as f32 + 0.5 - half);
        let mut shared = self.detail.clone();
        for (row, y) in shared.values.chunks_exact_mut(SIDE).zip(offsets) {
            for (value, &x) in row.iter_mut().zip(&offsets) {
                let outside = higher(outside(x, y), outside(x - east, y + north));
                let depth = (outside * (-1.0 / FADE)).clamp(0.0, 1.0);
                *value *= depth * depth * (3.0 - 2.0 * depth);
            }
        }
        shared
    }
}

pub(super) struct Odometer {
    fourier: Fourier,
    /// Each frequency's share of the vote.
    wide: Plane,
    narrow: Plane,
    key: Option<KeyFrame>,
}

struct KeyFrame {
    ring: Ring,
    phases: Vec<Complex32>,
    /// The last frame's time, and its shift from this one in samples.
    last_t: f64,
    last_shift: Point,
}

impl Odometer {
    pub fn new() -> Self {
        Self {
            fourier: Fourier::covering([SIDE; 2]),
            wide: band(WIDE_BAND),
            narrow: band(NARROW_BAND),
            key: None,
        }
    }

    pub fn advance(&mut self, ring: Ring, t: f64, config: &ScreenConfig) -> MinimapMove {
        let fresh = KeyFrame {
            phases: phases(&mut self.fourier, &ring.shared_with(Point::default())),
            ring,
            last_t: t,
            last_shift: Point::default(),
        };
        let is_recent = |key: &KeyFrame| (0.0..config.odometry_gap_s).contains(&(t - key.last_t));
        let Some(key) = self.key.take().filter(is_recent) else {
            self.key = Some(fresh);
            return MinimapMove::Restarted;
        };
        let Some(shift) = self.shift(&key, &fresh, config) else {
            self.key = Some(fresh);
            return MinimapMove::Lost;
        };
        let sample_share = config.ring_outer / HALF as f64;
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
        MinimapMove::Step(step)
    }

    /// How far the character went between two frames, in samples east and north.
    fn shift(&mut self, key: &KeyFrame, now: &KeyFrame, config: &ScreenConfig) -> Option<Point> {
        let fourier = &mut self.fourier;
        let (rough, response) = vote(fourier, &key.phases, &now.phases, &self.wide)?;
        let is_near = rough.length() <= config.max_odometry_shift * HALF as f64;
        if !is_near || response < config.min_odometry_response {
            return None;
        }
        // The ring's edge stays put as the map slides, which makes every shift read about
        // 1% short. Cutting both frames to the same ground takes that away.
        let before = phases(fourier, &key.ring.shared_with(rough));
        let after = phases(fourier, &now.ring.shared_with(rough * -1.0));
        let (fine, _) = vote(fourier, &before, &after, &self.narrow)?;
        Some(if fine.distance(rough) < 1.0 {
            fine
        } else {
            rough
        })
    }
}

/// A bell curve over the spectrum, which sums to 1.
fn band(width: f32) -> Plane {
    let spread = |bin: usize| (bin.min(SIDE - bin) as f32 / SIDE as f32 / width).powi(2);
    let bell = Plane::from_fn(SIDE, SIDE, |x, y| (-0.5 * (spread(x) + spread(y))).exp());
    let total = bell.sum();
    bell.map(|weight| weight / total)
}

/// The spectrum with every frequency at one strength, but for those lost in noise.
fn phases(fourier: &mut Fourier, plane: &Plane) -> Vec<Complex32> {
    const NOISE: f32 = 0.15;
    let mut spectrum = fourier.spectrum(plane, Complex32::from);
    for bin in &mut spectrum {
        *bin *= 1.0 / (bin.norm_sqr() + NOISE * NOISE).sqrt();
    }
    spectrum
}

/// The shift that most frequencies agree on, and the share of them that do.
fn vote(
    fourier: &mut Fourier,
    before: &[Complex32],
    after: &[Complex32],
    band: &Plane,
) -> Option<(Point, f64)> {
    let cross = before.iter().zip(after).zip(&band.values);
    let votes = fourier.picture(
        cross
            .map(|((a, b), weight)| a * b.conj() * weight)
            .collect(),
    );
    let wrap = |at: usize| (at + HALF) % SIDE;
    let mut votes = Plane::from_fn(SIDE, SIDE, |x, y| votes[wrap(y) * SIDE + wrap(x)].re);
    let peak = votes.peak();
    let [x, y] = votes.summit(peak)?;
    votes.wipe(peak, 3);
    if votes.peak().value > MAX_RIVAL_SHARE * peak.value {
        return None;
    }
    Some((
        Point::new(x - HALF as f64, HALF as f64 - y),
        peak.value.into(),
    ))
}
