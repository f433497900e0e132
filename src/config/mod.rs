//! Settings: their defaults, their ranges, and how they are read.

mod button;
mod chord;
mod console;
pub(crate) mod dirs;
mod fault;
mod files;
mod game;
mod layers;
mod live;
mod load;
mod navigator;
mod planner;
mod profile;
mod runtime;
pub(crate) mod schema;
pub(crate) mod screen;
mod simulator;
mod template;
mod trust;
mod versions;

pub(crate) use button::{Button, MouseButton};
pub(crate) use chord::{Chord, ConsoleKey};
pub(crate) use console::{ConsoleConfig, ConsoleKeys, Language, Symbols};
pub use fault::ConfigError;
pub(crate) use fault::ConfigFault;
pub(crate) use files::MarksConfig;
pub(crate) use game::{BodyConfig, DEFAULT_GAME, GaitKey, GameConfig, Perspective, PoseSource};
pub(crate) use layers::{ConfigFiles, Notice};
pub(crate) use live::{CaptureMethod, FeedConfig, FeedSource, InputConfig, LiveConfig};
pub(crate) use load::{FILE_NAME, GAMES, VERSION};
pub use navigator::{
    CalibrationConfig, CalibrationPolicy, MovementConfig, NavConfig, RideConfig, StuckConfig,
    TurnConfig,
};
pub(crate) use planner::{MOST_REACH_M, TeleportConfig};
pub use planner::{PlannerConfig, RangeRule, ZipConfig};
pub(crate) use simulator::{Conditions, FusionConfig, PoseMode};
pub(crate) use template::Listed;
pub(crate) use trust::{Trust, keep_harmless};

schema::sections! {
    /// Which grid to use.
    pub(crate) grid: files::GridConfig,
    /// Where racks come from.
    pub(crate) marks: files::MarksConfig,
    /// Where data is kept.
    pub(crate) data: files::DataConfig,
    /// How the console looks.
    pub(crate) console: ConsoleConfig,
    /// The console's keys.
    pub(crate) console_keys: ConsoleKeys,
    /// Route costs and search.
    pub planner: PlannerConfig,
    /// Planning over zip lines.
    pub zip: ZipConfig,
    /// Teleporting.
    pub(crate) teleport: TeleportConfig,
    /// Following a route.
    pub nav: NavConfig,
    /// How the character moves.
    pub movement: MovementConfig,
    /// Turning the camera.
    pub turn: TurnConfig,
    /// Stopping to fix the position.
    pub calibration: CalibrationConfig,
    /// Getting unstuck.
    pub stuck: StuckConfig,
    /// Boarding and riding zip lines.
    pub ride: RideConfig,
    /// Learning the map.
    pub(crate) learning: runtime::LearningConfig,
    /// Recording trips.
    pub(crate) recordings: runtime::RecordingsConfig,
    /// The control API.
    pub(crate) api: runtime::ApiConfig,
    /// What kind of game it is.
    pub(crate) game: GameConfig,
    /// The character's size.
    pub(crate) body: BodyConfig,
    /// Finding the real game.
    pub(crate) live: LiveConfig,
    /// Its controls.
    pub(crate) input: InputConfig,
    /// Its position feed.
    pub(crate) feed: FeedConfig,
    /// Reading the screen.
    pub(crate) screen: screen::ScreenConfig,
    /// Joining the sources of a position.
    pub(crate) fusion: FusionConfig,
    /// The simulated game.
    pub(crate) simulator: Conditions,
}
