//! One reading of the heading, and which of the mouse counts sent it reflects.

use crate::geo::Bearing;
use crate::nav::estimate::inputs::Inputs;

/// The body has swung to the camera after this much forward motion.
const SWING_S: f64 = 0.42;
/// The time constant of that swing, which leaves a few percent of it by then.
const SWING_DECAY_S: f64 = 0.12;
/// In first person there is no swing, only the wait for a frame.
const FRAME_S: f64 = 0.06;
/// The time constant that has all but run out in a frame.
const FRAME_DECAY_S: f64 = FRAME_S / 3.0;
/// Inputs are read this far back, so that a swing can be pieced together across pauses.
const LOOK_BACK_S: f64 = 2.0;
/// So soon after the keys are released, the heading still shows the motion before.
const JUST_STOPPED_S: f64 = 0.1;

/// How the heading follows the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav::estimate) enum Coupling {
    /// The body swings to it while going forward.
    OnTheMove,
    /// The body swings to it while standing, as on a rack.
    Standing,
    /// The heading is the camera's own.
    Rigid,
}

impl Coupling {
    /// How long the heading takes to follow.
    pub(super) fn swing_s(self) -> f64 {
        match self {
            Self::Rigid => FRAME_S,
            _ => SWING_S,
        }
    }

    /// The time constant with which it does.
    fn decay_s(self) -> f64 {
        match self {
            Self::Rigid => FRAME_DECAY_S,
            _ => SWING_DECAY_S,
        }
    }
}

/// One heading, and the circumstances in which it was read.
pub(in crate::nav::estimate) struct HeadingReading {
    pub heading: Bearing,
    /// The time of the last input that the reading can reflect.
    pub input_t: f64,
    pub timing_doubt_s: f64,
    pub coupling: Coupling,
    /// Against a wall the body may face along it instead.
    pub hindered: bool,
}

impl HeadingReading {
    /// The camera answers the mouse with a delay of its own, not that of the feet, and `LATENESS` finds it.
    pub fn first_person(heading: Bearing, sample_t: f64) -> Self {
        Self {
            heading,
            input_t: sample_t - FRAME_S,
            timing_doubt_s: FRAME_S,
            coupling: Coupling::Rigid,
            hindered: false,
        }
    }
}

/// The counts that a reading reflects.
pub(super) struct Reflected {
    pub counts: f64,
    /// How far off `counts` could be, if the timing is not as believed.
    pub spread: f64,
    pub followed_s: f64,
}

/// `None` if the body was not following the camera when this was read.
pub(super) fn reflected(
    reading: &HeadingReading,
    lateness_s: f64,
    inputs: &Inputs,
) -> Option<Reflected> {
    let until = reading.input_t
        - if reading.coupling == Coupling::Standing {
            0.0
        } else {
            lateness_s
        };
    let decay_s = reading.coupling.decay_s();
    let swing_s = reading.coupling.swing_s() + reading.timing_doubt_s;
    let (mut followed_s, mut sum, mut weight) = (0.0, 0.0, 0.0);
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    for (sent, length_s) in inputs
        .between(until - LOOK_BACK_S, until + reading.timing_doubt_s)
        .rev()
    {
        match sent.stride {
            _ if reading.coupling != Coupling::OnTheMove => {}
            Some(stride) if stride.offset_deg == 0.0 => {}
            None if followed_s > 0.0 || sent.t > until - JUST_STOPPED_S => continue,
            _ => break,
        }
        (least, most) = (least.min(sent.counts), most.max(sent.counts));
        let past_s = length_s.min(until - sent.t).max(0.0);
        let share = libm::exp(-followed_s / decay_s) - libm::exp(-(followed_s + past_s) / decay_s);
        sum += share * sent.counts;
        weight += share;
        followed_s += past_s;
        if followed_s >= swing_s {
            break;
        }
    }
    (weight > 0.0).then(|| {
        let counts = sum / weight;
        Reflected {
            counts,
            spread: (most - counts).max(counts - least),
            followed_s,
        }
    })
}
