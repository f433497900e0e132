//! Why a scenario is refused.

use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum ScenarioFault {
    LongWait {
        most_s: f64,
    },
    PausedForEver,
    BadPoint,
    BadLimit,
    InMap(Problem),
    SeveralMaps,
    BadRacks {
        most: usize,
    },
    TooManyRectangles {
        most: usize,
    },
    NotARectangle(Vec<f64>),
    BadSize {
        cols: usize,
        rows: usize,
        most: usize,
    },
    RaggedLines,
    BadHeight,
    BadSymbol,
}
