//! Limits on everything that is read from outside. `docs/formats.md` lists them.

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Cells in a grid.
pub(crate) const GRID_CELLS: usize = 1 << 27;
/// Rows or columns in a grid.
pub(crate) const GRID_SIDE: usize = 1 << 20;
/// A grid file that is read whole: `.map`, JSON or a picture.
pub(crate) const GRID_FILE_BYTES: usize = 288 * MIB;
/// The header of a NumPy array.
pub(crate) const NPY_HEADER_BYTES: usize = 4 * KIB;
/// A grid's `meta` member.
pub(crate) const GRID_META_BYTES: usize = MIB;
/// A screenshot or a map picture on disk.
pub(crate) const PICTURE_FILE_BYTES: usize = 256 * MIB;
/// Pixels in a screenshot or a map picture.
pub(crate) const PICTURE_PIXELS: usize = 1 << 26;
/// A config file.
pub(crate) const CONFIG_BYTES: usize = MIB;
/// Any other text file: queries, marks, places, rounds.
pub(crate) const TEXT_FILE_BYTES: usize = 16 * MIB;
/// One line of a stream, or one message on a socket.
pub(crate) const LINE_BYTES: usize = MIB;
/// Cells in a CSV or `.scen` file.
pub(crate) const TABLE_CELLS: usize = 4_000_000;
/// Racks on one map.
pub(crate) const RACKS: usize = 20_000;
/// Stops in one round.
pub(crate) const STOPS: usize = 2_000;
/// Characters in the name of a place, a round or a keep-out.
pub(crate) const NAME_CHARS: usize = 100;
