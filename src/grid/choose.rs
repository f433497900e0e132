//! Finds the grid for a map id and a zoom level among the files of a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::fault::{ChoiceFault, MapAndZoom};
use crate::files::{Access, FileError};

pub(crate) const GRID_SUFFIX: &str = ".grid.npz";
pub(crate) const TERRAIN_SUFFIX: &str = ".terrain.npz";
/// What stands between a map's id and the name of one of its storeys.
const STOREY_MARK: &str = "__";

/// The map, or `map__storey`, and the zoom in a name like `map01_4.grid.npz`. A terrain's name,
/// such as `map01.terrain.npz`, has no zoom.
pub(crate) fn parse_name(file_name: &str) -> Option<(&str, &str)> {
    match stem_of(file_name, TERRAIN_SUFFIX) {
        Some(map) => Some((map, "")),
        None => stem_of(file_name, GRID_SUFFIX)?.rsplit_once('_'),
    }
}

fn map_of(file_name: &str) -> &str {
    parse_name(file_name).map_or("", |(map, _)| without_storey(map))
}

/// The map that the file at `path` is named as a grid or a terrain of.
pub(crate) fn map_of_file(path: &Path) -> Option<&str> {
    Some(map_of(path.file_name()?.to_str()?)).filter(|map| !map.is_empty())
}

pub(crate) fn names_terrain(file_name: &str) -> bool {
    stem_of(file_name, TERRAIN_SUFFIX).is_some()
}

fn stem_of<'a>(file_name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = file_name.split_at_checked(file_name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// The game's id for `name`, which may be one storey of a map.
pub(crate) fn without_storey(name: &str) -> &str {
    name.split_once(STOREY_MARK).map_or(name, |(map, _)| map)
}

/// Whether `dir` has a grid of `map_id` or of a storey of it, at any zoom.
pub(crate) fn has_any(dir: &Path, map_id: &str) -> bool {
    let names = grid_names(dir).unwrap_or_default();
    let maps = names.iter().filter_map(|name| parse_name(name));
    maps.flat_map(|(map, _)| [map, without_storey(map)])
        .any(|map| map.eq_ignore_ascii_case(map_id))
}

/// Which folder to look in for `map_id`, or for any map if that is empty: `own`, unless it has
/// no such grid and `spare` has.
pub(crate) fn folder_for([own, spare]: [PathBuf; 2], map_id: &str) -> PathBuf {
    let holds = |dir: &Path| match map_id {
        "" => grid_names(dir).is_ok_and(|names| !names.is_empty()),
        _ => has_any(dir, map_id),
    };
    if !holds(&own) && holds(&spare) {
        spare
    } else {
        own
    }
}

fn grid_names(dir: &Path) -> std::io::Result<Vec<String>> {
    let mut names: Vec<String> = dir
        .read_dir()?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| parse_name(name).is_some())
        .collect();
    names.sort();
    Ok(names)
}

/// The one grid in `dir` for `map_id` and `zoom`, of which an empty one matches any.
///
/// A storey stands in for its map only where there is no grid of the whole map. A terrain
/// serves every zoom, and is taken before the flat grids of its map.
pub(crate) fn choose(dir: &Path, map_id: &str, zoom: &str) -> Result<PathBuf, FileError> {
    let names = match grid_names(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        names => names.map_err(|error| FileError::io(dir, Access::Read, error))?,
    };
    let matching = |map_of: fn(&str) -> &str| -> Vec<&str> {
        let fits =
            |wanted: &str, found: &str| wanted.is_empty() || wanted.eq_ignore_ascii_case(found);
        let all = names.iter().map(String::as_str);
        all.filter(|name| {
            parse_name(name).is_some_and(|(map, level)| {
                fits(map_id, map_of(map)) && (names_terrain(name) || fits(zoom, level))
            })
        })
        .collect()
    };
    let mut found = matching(|map| map);
    if found.is_empty() {
        found = matching(without_storey);
    }
    let terrains = Vec::from_iter(found.iter().copied().filter(|name| names_terrain(name)));
    found.retain(|name| {
        let replaces = |terrain: &&str| map_of(terrain).eq_ignore_ascii_case(map_of(name));
        names_terrain(name) || !terrains.iter().any(replaces)
    });
    let wanted = MapAndZoom([map_id, zoom].map(str::to_owned));
    let fault = match found[..] {
        [only] => return Ok(dir.join(only)),
        [] if names.is_empty() => ChoiceFault::NoGrid(map_id.into()),
        [] if !map_id.is_empty() && !has_any(dir, map_id) => {
            let map = map_id.into();
            ChoiceFault::OnlyOthers { map, names }
        }
        [] => ChoiceFault::NoneAmong { wanted, names },
        _ => {
            let names = found.into_iter().map(str::to_owned).collect();
            ChoiceFault::Several { wanted, names }
        }
    };
    Err(FileError::new(dir, fault))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terrain_is_taken_before_the_flat_grids_of_its_own_map() {
        let dir = tempfile::tempdir().unwrap();
        let put = |name| std::fs::write(dir.path().join(name), "").unwrap();
        put("old_town_4.grid.npz");
        put("old_town.terrain.npz");
        let terrain = Some(dir.path().join("old_town.terrain.npz"));
        for (map, zoom) in [("old_town", "4"), ("OLD_TOWN", "5"), ("", "")] {
            assert_eq!(choose(dir.path(), map, zoom).ok(), terrain);
        }
        put("map02_4.grid.npz");
        assert!(choose(dir.path(), "", "").is_err());
        assert!(
            choose(dir.path(), "map02", "")
                .unwrap()
                .ends_with("map02_4.grid.npz")
        );
    }

    #[test]
    fn one_match_is_chosen_and_anything_else_lists_the_candidates() {
        let dir = tempfile::tempdir().unwrap();
        for stem in [
            "map01_4",
            "map01_5",
            "map01__b1_4",
            "map010_4",
            "map02__top_4",
        ] {
            std::fs::write(dir.path().join(format!("{stem}{GRID_SUFFIX}")), "").unwrap();
        }
        let pick = |map, zoom| choose(dir.path(), map, zoom).map_err(|error| error.to_string());
        for (map, zoom, stem) in [
            ("map01", "4", "map01_4"),
            ("map01__b1", "", "map01__b1_4"),
            ("map02", "", "map02__top_4"),
            ("", "5", "map01_5"),
        ] {
            assert_eq!(
                pick(map, zoom),
                Ok(dir.path().join(format!("{stem}{GRID_SUFFIX}")))
            );
        }
        let several = pick("map01", "").unwrap_err();
        assert!(
            several.contains(": map01_4.grid.npz, map01_5.grid.npz;"),
            "{several}"
        );
        let absent = choose(&dir.path().join("absent"), "map01", "").unwrap_err();
        assert!(absent.to_string().contains("latest release"), "{absent}");
        let none = pick("base01", "4").unwrap_err();
        assert!(
            none.contains("no grid") && none.contains("map010_4"),
            "{none}"
        );
    }
}
