//! Settings: their defaults, their ranges, and how they are read.

mod button;
mod chord;
mod console;
mod fault;
mod files;
mod game;
mod gather;
mod live;
mod load;
mod map_screen;
mod navigator;
mod per_game;
mod planner;
mod runtime;
pub(crate) mod schema;
pub(crate) mod screen;
mod simulator;
mod versions;

pub use fault::ConfigError;
pub use navigator::MovementConfig;
pub use planner::{PlannerConfig, RangeRule, ZipConfig};

pub(crate) use button::Button;
pub(crate) use console::{ConsoleConfig, ConsoleKeys, Language, Symbols};
pub(crate) use fault::ConfigFault;
pub(crate) use game::{BodyConfig, DEFAULT_GAME, GaitKey, GameConfig, Perspective, PoseSource};
pub(crate) use gather::GatherConfig;
pub(crate) use live::{CaptureMethod, FeedConfig, FeedSource, InputConfig, LiveConfig};
pub(crate) use load::{GAMES, VERSION};
pub(crate) use map_screen::MapScreenConfig;
pub(crate) use navigator::{
    CalibrationConfig, CalibrationPolicy, NavConfig, RideConfig, StuckConfig, TurnConfig,
};
pub(crate) use planner::TeleportConfig;
pub(crate) use schema::Trust;
pub(crate) use simulator::{Conditions, FusionConfig, PoseMode};

#[cfg(feature = "app")]
pub(crate) mod dirs;
#[cfg(feature = "app")]
mod layers;
#[cfg(feature = "app")]
mod profile;
#[cfg(feature = "app")]
mod template;
#[cfg(feature = "app")]
mod trust;

#[cfg(feature = "app")]
pub(crate) use {
    button::MouseButton,
    chord::{Chord, ConsoleKey},
    dirs::FILE_NAME,
    files::MarksConfig,
    layers::{ConfigFiles, Notice},
    map_screen::SubArea,
    planner::MOST_REACH_M,
    profile::ProfileFault,
    template::ListedKeys,
    trust::keep_harmless,
};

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
    pub(crate) nav: NavConfig,
    /// How the character moves.
    pub movement: MovementConfig,
    /// Turning the camera.
    pub(crate) turn: TurnConfig,
    /// Stopping to fix the position.
    pub(crate) calibration: CalibrationConfig,
    /// Getting unstuck.
    pub(crate) stuck: StuckConfig,
    /// Boarding and riding zip lines.
    pub(crate) ride: RideConfig,
    /// Gathering.
    pub(crate) gather: GatherConfig,
    /// Learning the map.
    pub(crate) learning: runtime::LearningConfig,
    /// When a spot is worth another visit.
    pub(crate) regrowth: runtime::RegrowthConfig,
    /// Telling the player.
    pub(crate) notify: runtime::NotifyConfig,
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
    /// Teleporting by the map screen.
    pub(crate) map_screen: MapScreenConfig,
    /// Joining the sources of a position.
    pub(crate) fusion: FusionConfig,
    /// The simulated game.
    pub(crate) simulator: Conditions,
}
