//! Where the maps' pictures are.

use std::path::PathBuf;

use crate::files::{entries, printable};

/// The pictures that have a `.json` beside them, by map id, each from the first of `dirs` that has
/// its map. The folders need not exist.
pub(crate) fn pictures_in(dirs: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let is_picture = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["png", "jpg", "jpeg"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
            && path.with_extension("json").is_file()
    };
    let mut pictures: Vec<_> = (dirs.iter().flat_map(entries))
        .filter(is_picture)
        .filter_map(|path| Some((printable(path.file_stem()?.to_str()?), path)))
        .collect();
    pictures.sort_by_key(|(map_id, _)| map_id.to_ascii_lowercase());
    pictures.dedup_by(|a, b| a.0.eq_ignore_ascii_case(&b.0));
    pictures
}
