//! Where MaaEnd and ok-end-field keep things, installed or checked out from git.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{entries, limits, read_text};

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
    pub const SCENES: &str = "resource/pipeline/SceneManager";
    /// Where they are, and where they were.
    pub const GRIDS: [&str; 2] = ["assets/nav-grid-data", "assets/nav"];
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
            Self::OkEndField => &[
                "ok-ef.exe",
                "data/apps/ok-ef",
                Self::GRIDS[0],
                Self::GRIDS[1],
                Self::ITEMS,
            ],
        }
    }

    /// Whether a folder's name suggests this tool, as `MaaEnd-win-x86_64` does.
    pub(super) fn is_named_by(self, folder: &Path) -> bool {
        self.is_named_in(&folder.file_name().unwrap_or_default().to_string_lossy())
    }

    fn is_named_in(self, text: &str) -> bool {
        let name = text.to_lowercase().replace(['-', '_', ' '], "");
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
            || self == Self::OkEndField && self.is_early_checkout(top)
    }

    /// One from before the grids and the items is laid out as any other tool of its family, so only
    /// a name tells: the folder's, or the one in its own files.
    fn is_early_checkout(self, top: &Path) -> bool {
        let read = |path| read_text(&top.join(path), limits::CONFIG_BYTES).unwrap_or_default();
        let own = ["pyappify.yml", "src/config.py", "main.py"];
        own.iter().any(|path| self.is_named_in(&read(path)))
            || self.is_named_by(top)
                && own
                    .iter()
                    .chain(&["assets"])
                    .any(|it| top.join(it).exists())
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
    fn an_early_ok_end_field_is_known_by_name_and_its_sister_tools_are_not() {
        for (top, file, text, is_it) in [
            ("ok-end-field-master", "main.py", "", true),
            ("tool", "pyappify.yml", "name: \"ok-ef\"", true),
            ("tool", "data/apps/ok-ef/working/main.py", "", true),
            ("tool", "pyappify.yml", "name: \"ok-ww\"", false),
            ("ok-ef notes", "a.txt", "", false),
        ] {
            let dir = tempfile::tempdir().unwrap();
            let top = dir.path().join(top);
            write_atomic(&top.join(file), text).unwrap();
            assert_eq!(Tool::OkEndField.is_in(&top), is_it, "{top:?} {text}");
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
