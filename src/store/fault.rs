//! Why the store cannot do what was asked.

use crate::files::{Nearest, did_you_mean};
use crate::say::{Problem, ensure};

#[derive(Debug)]
pub(crate) enum StoreFault {
    BadBrush {
        widest_m: f64,
    },
    OverlayHeight,
    OverlayFrame,
    Unknown {
        kind: Named,
        name: String,
        nearest: Option<Nearest>,
    },
    TooMany {
        what: Limited,
        count: usize,
        limit: usize,
    },
    Damaged(Problem),
    OutOfRange {
        key: &'static str,
        min: f64,
        max: f64,
    },
    PositionOutOfRange,
    BeyondAnyMap(String),
    LinkOutOfRange,
    BadKeepOutArea,
    BadKeepOutHeights,
}

/// What is looked up by its name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Named {
    Map,
    Place,
    Round,
    Stop,
}

/// What there may be only so many of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limited {
    BannedLinks,
    Bytes,
    DrawnMetres,
    KeepOuts,
    LearnedCells,
    Places,
    Racks,
    Stops,
    Teleports,
}

/// There is no `kind` called `name`, and one of `known` was probably meant.
pub(super) fn unknown<S: AsRef<str>>(
    kind: Named,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Problem {
    let (name, nearest) = (name.into(), did_you_mean(name, known));
    StoreFault::Unknown {
        kind,
        name,
        nearest,
    }
    .into()
}

pub(super) fn at_most(count: usize, limit: usize, what: Limited) -> Result<(), Problem> {
    ensure!(count <= limit, StoreFault::TooMany { what, count, limit });
    Ok(())
}

pub(super) fn in_range(key: &'static str, value: f64, min: f64, max: f64) -> Result<(), Problem> {
    ensure!(
        (min..=max).contains(&value),
        StoreFault::OutOfRange { key, min, max }
    );
    Ok(())
}
