//! What is said of a route: what its round does not do, what had to be assumed, and what is wrong with it.

use crate::geo::{Point, Spot};
use crate::say::Problem;
use crate::store::Lack;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Lack(Lack),
    OwnOrigin(Pixel),
    BetterOrigin(Pixel, Pixel),
    Branch(String),
    Rescue(String),
    EarlyPress,
    LateTeleport,
    NoLanding,
    AssumedLanding(Spot),
    OtherMap(String),
    Jump(Point),
    UndoneAt(String, Point),
    Undone(String),
}

impl Note {
    pub(crate) fn lack(&self) -> Option<&Lack> {
        match self {
            Self::Lack(lack) => Some(lack),
            _ => None,
        }
    }

    pub(super) fn is_doubt(&self) -> bool {
        matches!(
            self,
            Self::Lack(Lack::Origin { .. }) | Self::BetterOrigin(..)
        )
    }
}

#[derive(Debug)]
pub(crate) enum RouteFault {
    NotARoute,
    NoMap,
    NoPath {
        walk: String,
    },
    BadPoint {
        walk: String,
        number: usize,
    },
    /// The map, and the origin that it had at first.
    NoOrigin(&'static str, Pixel),
    DamagedFrames(Problem),
}

/// As `--origin` takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pixel(pub [f64; 2]);
