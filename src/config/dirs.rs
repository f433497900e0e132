//! Where the user's settings and data are kept.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::config::Config;

/// The config file's name, in the working directory or the user's config directory.
pub(crate) const FILE_NAME: &str = "config.toml";
/// The folder of a user who has no home.
const HOMELESS: &str = ".gridpilot";

/// The folder of the user's own settings and credentials.
pub(crate) fn config_dir() -> PathBuf {
    // With no home it is by the program, since what lies in the working directory is not trusted.
    let by_program = || Some(std::env::current_exe().ok()?.with_file_name(HOMELESS));
    user_dir("GRIDPILOT_CONFIG_DIR", |dirs| dirs.config_dir().to_owned())
        .or_else(by_program)
        .unwrap_or_else(|| Path::new("/").join(HOMELESS))
}

/// The user's own config file. It may not exist.
pub(crate) fn user_file() -> PathBuf {
    config_dir().join(FILE_NAME)
}

/// The folder for places, rounds and all else that is kept between runs. It may not exist yet.
pub(crate) fn data_dir(config: &Config) -> PathBuf {
    if config.data.dir.is_empty() {
        user_dir("GRIDPILOT_DATA_DIR", |dirs| dirs.data_dir().to_owned()).unwrap_or(HOMELESS.into())
    } else {
        PathBuf::from(&config.data.dir)
    }
}

/// The folder for what `setup` has taken in from other tools.
pub(crate) fn setup_dir(config: &Config) -> PathBuf {
    data_dir(config).join("setup")
}

/// The folders of grids: the user's own, and behind it the one that `setup` fills.
pub(crate) fn grid_dirs(config: &Config) -> [PathBuf; 2] {
    [(&config.grid.dir).into(), setup_dir(config).join("grids")]
}

/// The folders of map pictures, likewise.
pub(crate) fn picture_dirs(config: &Config) -> [PathBuf; 2] {
    let taken_in = setup_dir(config).join("pictures");
    [(&config.live.map_dir).into(), taken_in]
}

fn user_dir(variable: &str, pick: fn(ProjectDirs) -> PathBuf) -> Option<PathBuf> {
    if cfg!(test) {
        // Unit tests must never see the files of whoever runs them.
        return Some(std::env::temp_dir().join(format!("gridpilot-test-{}", std::process::id())));
    }
    std::env::var_os(variable)
        .filter(|dir| !dir.is_empty())
        .map(PathBuf::from)
        .or_else(|| ProjectDirs::from("", "", "gridpilot").map(pick))
}
