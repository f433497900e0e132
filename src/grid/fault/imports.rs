//! Why a level or a pack cannot be imported, or a map's grid cannot be chosen.

use super::GridError;
use crate::say::Problem;

grid_errors!(MeshFault, DetourFault, PackFault);

#[derive(Debug)]
pub(crate) enum MeshFault {
    NoFaces,
    NoGround,
    TooManyFloors,
    TooManyPieces,
    TooManyRecords,
    TooManyStoreys,
    TooManyCorners {
        most: usize,
    },
    BadCellSize,
    MissingVertex {
        number: u64,
        count: usize,
    },
    BadVertex(u64),
    LooksZUp,
    LooksInCentimetres {
        width_m: f64,
    },
    AndUnitDoubt {
        problem: Problem,
        doubt: Problem,
    },
    /// Those below are its causes.
    BadStatement(Problem),
    ShortVertex,
    NotANumber(String),
    NotAnIndex(String),
}

#[derive(Debug)]
pub(crate) enum DetourFault {
    NotASet,
    OtherVersion { found: u32, readable: u32 },
    CutShort,
    MissingTile { number: u32, tiles: u32 },
    DamagedTile { number: u32, cause: TileDamage },
    NothingWalkable,
}

#[derive(Debug)]
pub(crate) enum TileDamage {
    WrongSize,
    BadIndex,
    BadVertex,
}

#[derive(Debug)]
pub(crate) enum PackFault {
    Damaged(Problem),
    InflatesTooFar,
    LfsPointer,
    NotAPack,
    NotFields,
    FieldsOfOtherVersion,
    FieldsOfOtherPack,
    OldRevision { found: u16, readable: u16 },
    NoMapGiven { ids: Vec<String> },
    NoSuchMap { map_id: String, ids: Vec<String> },
}

#[derive(Debug)]
pub(crate) enum PackDamage {
    PastTheEnd,
    EndlessNumber,
    BadStream,
    NoGeometry,
    WrongHash,
    WrongSurfaces,
    EmptyChunks,
    MissingVertices,
    MissingCorner,
    UnplacedZone,
    MissingTriangles,
}

/// The map and the zoom that a grid is looked for by. An empty one is any.
#[derive(Debug)]
pub(crate) struct MapAndZoom(pub [String; 2]);

#[derive(Debug)]
pub(crate) enum ChoiceFault {
    NoGrid(String),
    OnlyOthers {
        map: String,
        names: Vec<String>,
    },
    NoneAmong {
        wanted: MapAndZoom,
        names: Vec<String>,
    },
    Several {
        wanted: MapAndZoom,
        names: Vec<String>,
    },
}
