//! Limits on everything that is read from outside. `docs/formats.md` lists them.

pub(crate) const KIB: usize = 1 << 10;
pub(crate) const MIB: usize = 1 << 20;

/// Cells in a grid.
pub(crate) const GRID_CELLS: usize = 1 << 27;
/// Rows or columns in a grid.
pub(crate) const GRID_SIDE: usize = 1 << 20;
/// A grid file that is read whole: `.map`, JSON or a picture.
pub(crate) const GRID_FILE_BYTES: usize = 288 * MIB;
/// Floors of a terrain.
pub(crate) const TERRAIN_FLOORS: usize = 1 << 26;
/// Links and lifts of a terrain.
pub(crate) const TERRAIN_LINKS: usize = 1 << 18;
/// Members of a terrain's archive that its index keeps a checksum of.
pub(crate) const TERRAIN_MEMBERS: usize = 64;
/// Columns that the faces of a level or a pack pass through, counted once for each face.
pub(crate) const TERRAIN_PIECES: usize = 1 << 29;
/// A Wavefront level, a Detour mesh set or MaaEnd's pack, on disk and inflated.
pub(crate) const MESH_FILE_BYTES: usize = 512 * MIB;
/// Vertices or triangles in one of those.
pub(crate) const MESH_RECORDS: usize = 1 << 24;
/// The squares of the numbers of corners of a level's faces, summed: the work of cutting them up.
pub(crate) const MESH_CORNER_PAIRS: u64 = 1 << 28;
/// The side of a cell.
pub(crate) const CELL_SIZE_M: std::ops::RangeInclusive<f64> = 0.001..=1000.0;
/// The header of a NumPy array.
pub(crate) const NPY_HEADER_BYTES: usize = 4 * KIB;
/// A grid's `meta` member.
pub(crate) const GRID_META_BYTES: usize = MIB;
/// A screenshot or a map picture on disk.
pub(crate) const PICTURE_FILE_BYTES: usize = 256 * MIB;
/// The model that reads text.
pub(crate) const MODEL_BYTES: usize = 256 * MIB;
/// Pixels in a screenshot or a map picture.
pub(crate) const PICTURE_PIXELS: usize = 1 << 26;
/// A config file, a round, or another small file that people write.
pub(crate) const CONFIG_BYTES: usize = MIB;
/// One of the JSON files in the data folder.
pub(crate) const STORE_BYTES: usize = 64 * MIB;
/// A month of the history.
pub(crate) const HISTORY_BYTES: usize = 512 * MIB;
/// Any other text file: queries, marks, places to import.
pub(crate) const TEXT_FILE_BYTES: usize = 16 * MIB;
/// One line of a stream, or one message on a socket.
pub(crate) const LINE_BYTES: usize = MIB;
/// Rows in a CSV or `.scen` file.
pub(crate) const TABLE_ROWS: usize = 1_000_000;
/// Cells in a CSV or `.scen` file.
pub(crate) const TABLE_CELLS: usize = 4_000_000;
/// One message of the position feed. The map page relays its lists of marks too.
pub(crate) const FEED_MESSAGE_BYTES: usize = 256 * KIB;
/// Messages a second from one client of the position feed.
pub(crate) const FEED_MESSAGES_PER_S: usize = 200;
/// Clients of the position feed, on each of IPv4 and IPv6.
pub(crate) const FEED_CLIENTS: usize = 8;
/// Pairs of racks in one file that are within reach of each other.
pub(crate) const LINKS: usize = 4_000_000;
/// Racks in one file.
pub(crate) const RACKS: usize = 20_000;
/// The body of one request to the control API.
pub(crate) const API_BODY_BYTES: usize = 16 * KIB;
/// Connections to the control API at one time.
pub(crate) const API_CONNECTIONS: usize = 256;
/// Places on all maps together.
pub(crate) const PLACES: usize = 200_000;
/// Teleport points on all maps together.
pub(crate) const TELEPORTS: usize = 2_000;
/// The length of all that is drawn in one round, in metres.
pub(crate) const DRAWN_M: usize = 200_000;
/// Keep-outs on one map.
pub(crate) const KEEP_OUTS: usize = 1_000;
/// Learned and painted cells on one map.
pub(crate) const OVERLAY_CELLS: usize = 4_000_000;
/// The radius of one stroke of the brush.
pub(crate) const BRUSH_RADIUS_CELLS: u32 = 256;
/// Stops in one round.
pub(crate) const STOPS: usize = 2_000;
/// Presses of its key at one stop.
pub(crate) const PRESSES: u32 = 100;
/// Characters in the name of a place, a stop or a map.
pub(crate) const NAME_CHARS: usize = 100;
/// One line of a recording, which may hold a packed grid.
pub(crate) const RECORDING_LINE_BYTES: usize = 64 * MIB;
/// Ticks in a recording: seven hours at the usual pace.
pub(crate) const RECORDING_TICKS: usize = 500_000;
/// Columns of a survey, which is several times what the mod keeps.
pub(crate) const SURVEY_COLUMNS: usize = 1 << 21;

/// Whether the system would give `bytes` more memory now. Asking first makes a shortage an error,
/// where it would otherwise end the process.
pub(crate) fn has_memory_for(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_given = probe.try_reserve_exact(bytes).is_ok();
    // An allocation that nothing looks at may be optimised away.
    std::hint::black_box(&probe);
    is_given
}
