//! What is said of a route: what its round does not do, and what had to be assumed.

use super::origin::Pixel;
use crate::files::quoted;
use crate::geo::{Point, Spot};
use crate::store::Lack;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Note {
    #[error(transparent)]
    Lack(Lack),
    #[error("its origin is taken to be {0}, which puts it on what is known of the map")]
    OwnOrigin(Pixel),
    #[error(
        "with the origin {0} its stops miss the known items, and with --origin {1} they lie on them"
    )]
    BetterOrigin(Pixel, Pixel),
    #[error(
        "MaaEnd chooses whether to take the branch {}; the round takes it after the other",
        quoted(.0)
    )]
    Branch(String),
    #[error(
        "the walk {} is left out, as MaaEnd takes it only when something goes wrong",
        quoted(.0)
    )]
    Rescue(String),
    #[error("a key press before the first walk is left out")]
    EarlyPress,
    #[error("a teleport after the last stop is left out")]
    LateTeleport,
    #[error("a teleport is left out, as nothing says where it lands")]
    NoLanding,
    #[error("a teleport is taken to land where the walk after it begins, at ({0})")]
    AssumedLanding(Spot),
    #[error("its points on {0} are left out, as a round is on one map")]
    OtherMap(String),
    #[error(
        "the jump at ({0}) is left to gridpilot, which jumps where a terrain says so, or when it is stuck"
    )]
    Jump(Point),
    #[error("{} at ({}) is not done", quoted(.0), .1)]
    UndoneAt(String, Point),
    #[error("{} is not done", quoted(.0))]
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
