//! The maps that the console can change to.

use std::path::PathBuf;

use crate::config::{Config, dirs};
use crate::files;
use crate::grid::choose::parse_name;
use crate::store::maps::{DEMO, id_of};

pub(super) struct MapFile {
    pub id: String,
    /// `None` for the built-in map.
    pub path: Option<PathBuf>,
}

/// The user's own grids, then those that `setup` took in, then the built-in map.
/// A terrain comes before the flat grids of its map.
pub(super) fn maps(config: &Config) -> Vec<MapFile> {
    let named = |path: PathBuf| {
        let id = parse_name(path.file_name()?.to_str()?)?.0.to_owned();
        (id != DEMO).then_some(MapFile {
            id,
            path: Some(path),
        })
    };
    let paths = dirs::grid_dirs(config).into_iter().flat_map(files::entries);
    let built_in = MapFile {
        id: DEMO.to_owned(),
        path: None,
    };
    paths.filter_map(named).chain([built_in]).collect()
}

/// The map with this id or name, or else the grid in the file of this name.
pub(super) fn find(config: &Config, name: &str) -> Option<MapFile> {
    let id = id_of(config, name);
    let listed = (maps(config).into_iter()).find(|map| map.id.eq_ignore_ascii_case(&id));
    let path = Some(PathBuf::from(name)).filter(|path| path.is_file());
    listed.or(path.map(|path| MapFile {
        id: name.to_owned(),
        path: Some(path),
    }))
}
