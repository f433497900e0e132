//! Where MaaEnd and ok-end-field keep things, installed or checked out from git.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::entries;

/// Each map's picture, under MaaEnd's folder.
pub(crate) const PICTURES: [(&str, &str); 2] = [
    ("map01", "resource/image/MapLocator/ValleyIV/Base.png"),
    ("map02", "resource/image/MapLocator/Wuling/Base.png"),
];

/// A path inside a tool's folder is at most this deep.
const DEEPEST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tool {
    #[serde(rename = "maaend")]
    MaaEnd,
    OkEndField,
}

impl Tool {
    pub const PACKS: [&str; 2] = [
        "resource/model/map/navmesh/base.nav.gz",
        "resource/model/map/navmesh/base.nav",
    ];
    pub const FRAMES: &str = "data/MapNavigator/zipline_frames.json";
    pub const ROUTES: &str = "resource/pipeline/AutoCollect";
    pub const MARKS: &str = "debug/record/Ziplines.json";
    pub const GRIDS: &str = "assets/nav";
    pub const ITEMS: &str = "assets/items/map/summary.json";

    pub fn name(self) -> &'static str {
        match self {
            Self::MaaEnd => "MaaEnd",
            Self::OkEndField => "ok-end-field",
        }
    }

    /// The folders in its own that those paths may start from.
    fn starts(self) -> &'static [&'static str] {
        match self {
            Self::MaaEnd => &["", "assets", "install"],
            Self::OkEndField => &["", "data/apps/ok-ef/working"],
        }
    }

    /// Any of these shows that a folder is this tool's.
    fn signs(self) -> &'static [&'static str] {
        match self {
            Self::MaaEnd => &[
                "MaaEnd.exe",
                "resource/image/MapLocator",
                "resource/model/map/navmesh",
                Self::FRAMES,
                Self::ROUTES,
                Self::MARKS,
            ],
            Self::OkEndField => &["ok-ef.exe", Self::GRIDS, Self::ITEMS],
        }
    }

    /// Whether a folder's name suggests this tool, as `MaaEnd-win-x86_64` does.
    pub(super) fn is_named_by(self, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace(['-', '_', ' '], "");
        match self {
            Self::MaaEnd => name.contains("maaend"),
            Self::OkEndField => name.contains("okef") || name.contains("okendfield"),
        }
    }

    /// The file or folder that the tool in `top` has at `path`.
    pub fn find(self, top: &Path, path: &str) -> Option<PathBuf> {
        let from = |start: &&str| {
            let parts = start.split('/').chain(path.split('/'));
            parts.fold(top.to_owned(), |whole, part| whole.join(part))
        };
        self.starts().iter().map(from).find(|path| path.exists())
    }

    pub fn is_in(self, top: &Path) -> bool {
        (self.signs().iter()).any(|sign| self.find(top, sign).is_some())
    }

    /// The tool's folder, given it, anything inside it, or the folder that it was unpacked into.
    pub fn folder_at(self, path: &Path) -> Option<PathBuf> {
        let path = std::path::absolute(path).ok().filter(|it| it.exists())?;
        let mut above = path.ancestors().take(DEEPEST);
        let Some(nearest) = above.find(|top| self.is_in(top)) else {
            let inside = entries(&path).into_iter().filter(|top| self.is_in(top));
            let [only] = Vec::from_iter(inside).try_into().ok()?;
            return Some(only);
        };
        let starts_at = |top: &&Path| self.starts().iter().any(|it| top.join(it) == nearest);
        let top = nearest.ancestors().filter(starts_at).last()?;
        Some(top.components().collect())
    }
}

/// A path as people give it: copied with quotes, dragged into a terminal, or under `~`.
pub(crate) fn pasted_path(text: &str) -> PathBuf {
    // Windows' Properties box puts a direction mark before a path, and PowerShell an ampersand.
    let is_wrapping =
        |it: char| it.is_whitespace() || "\"'“”‘’\u{202a}\u{202c}\u{feff}".contains(it);
    let bare = text
        .trim()
        .trim_start_matches("& ")
        .trim_matches(is_wrapping);
    let at_home = (bare.strip_prefix("~/").or(bare.strip_prefix("~\\")))
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let readings = [text.into(), bare.replace("\\ ", " ").into()];
    let mut readings = readings.into_iter().chain(at_home);
    (readings.find(|path: &PathBuf| path.exists())).unwrap_or_else(|| bare.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write_atomic;

    #[test]
    fn a_tool_is_found_from_anywhere_in_its_folder_in_each_layout() {
        for (tool, start, file) in [
            (Tool::MaaEnd, "", PICTURES[0].1),
            (Tool::MaaEnd, "assets", Tool::FRAMES),
            (Tool::OkEndField, "", Tool::ITEMS),
            (Tool::OkEndField, "data/apps/ok-ef/working", Tool::ITEMS),
        ] {
            let unpacked = tempfile::tempdir().unwrap();
            assert_eq!(tool.folder_at(unpacked.path()), None);
            let top = unpacked.path().join("工具 1");
            let whole = top.join(start).join(file);
            write_atomic(&whole, "").unwrap();
            for given in [unpacked.path(), &top, &top.join(start), &whole] {
                assert_eq!(tool.folder_at(given), Some(top.clone()), "{given:?}");
            }
            assert_eq!(tool.find(&top, file), Some(whole));
            assert_eq!(tool.folder_at(&top.join("mistyped")), None);
        }
    }

    #[test]
    fn a_pasted_path_loses_what_was_put_round_it() {
        let dir = tempfile::tempdir().unwrap();
        let folder = dir.path().join("Maa End");
        std::fs::create_dir(&folder).unwrap();
        let path = folder.to_str().unwrap();
        for pasted in [
            format!("\"{path}\"\r\n"),
            format!("& '{path}'"),
            format!("“{path}”"),
            format!("\u{202a}{path} "),
            format!("{path}\""),
            path.replace("Maa End", "Maa\\ End"),
        ] {
            assert_eq!(pasted_path(&pasted), folder, "{pasted}");
        }
    }
}
