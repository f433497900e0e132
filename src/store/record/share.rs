//! Makes a recording fit to be passed on.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fault::RecordingFault;
use super::terrain_file;
use crate::config::keep_harmless;

/// A terrain that must lie beside a recording that is passed on.
pub(crate) struct NamedTerrain {
    /// What it must be called there.
    pub name: String,
    path: String,
    hash: String,
}

impl NamedTerrain {
    /// Its file. `folder` is the recording's own. The error names no folder.
    pub fn find(&self, folder: Option<&Path>) -> Result<PathBuf, RecordingFault> {
        terrain_file::find(&self.path, &self.hash, folder, &self.name)
    }
}

/// A recording's line, with its end, with no folder's name and with only harmless settings.
/// `None` for the line that a crash cut short. What it names is added to `terrains`.
pub(crate) fn shareable_line(line: &[u8], terrains: &mut Vec<NamedTerrain>) -> Option<String> {
    let mut value: Value = serde_json::from_slice(line).ok()?;
    value.get_mut("config").map(keep_harmless);
    let fields = value.as_object_mut()?.values_mut();
    for grid in fields.filter(|field| field.get("path").is_some()) {
        let text = |name| grid.get(name).and_then(Value::as_str);
        grid["path"] = match (text("npz_base64"), text("path").zip(text("hash"))) {
            (None, Some((path, hash))) => name_among(terrains, path, hash).into(),
            _ => Value::Null,
        };
    }
    Some(format!("{value}\n"))
}

/// A terrain keeps its file's name, unless another has that.
fn name_among(terrains: &mut Vec<NamedTerrain>, path: &str, hash: &str) -> String {
    if let Some(known) = terrains.iter().find(|it| it.hash == hash) {
        return known.name.clone();
    }
    let mut name = terrain_file::file_name(path).to_owned();
    while terrains
        .iter()
        .any(|it| it.name.eq_ignore_ascii_case(&name))
    {
        name = format!("{}-{name}", terrains.len());
    }
    terrains.push(NamedTerrain {
        name: name.clone(),
        path: path.to_owned(),
        hash: hash.to_owned(),
    });
    name
}
