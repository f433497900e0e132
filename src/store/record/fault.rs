//! What can be wrong with a recording, or with a line into the bridge.

use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum RecordingFault {
    NotOne,
    InHeader(Problem),
    ImplausibleTrip,
    TooManyTicks,
    Full,
    GoalOutOfRange,
    TooManyCells {
        most: usize,
    },
    BadRacks,
    BadTeleports,
    BadLearnedCells,
    TerrainGone(String),
    TerrainChanged(String),
    /// Those below are among its causes.
    DamagedGrid {
        name: String,
        cause: Problem,
    },
    NoGrid,
    WrongHash,
}

#[derive(Debug)]
pub(crate) enum LineFault {
    Unreadable(std::io::Error),
    TooLong {
        limit: usize,
    },
    NotJson(Problem),
    NotAnObject,
    PartNotAnObject(&'static str),
    TimeFalls {
        from: f64,
        to: f64,
    },
    OutOfRange {
        name: &'static str,
        value: f64,
        limit: f64,
    },
}

/// What is wrong with the JSON of a line whose number is given elsewhere.
#[derive(Debug)]
pub(crate) struct InOneLine(pub serde_json::Error);
