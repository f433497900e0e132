//! Looks for a tool where people unpack such things. It never walks a whole disk.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::Tool;
use crate::files::{changed_at, entries};

/// Of a folder with more folders than this in it, the rest are not looked into.
const MOST_FOLDERS: usize = 200;

/// A folder to look in, and how many levels down.
pub(crate) struct Haunt(pub PathBuf, pub usize);

/// Round the program and the working directory, the user's own folders, and on Windows each disk.
pub(crate) fn usual_haunts() -> Vec<Haunt> {
    let program = std::env::current_exe().ok();
    let near = [
        std::env::current_dir().ok(),
        program.and_then(|it| Some(it.parent()?.to_owned())),
    ];
    let mut haunts = Vec::new();
    for folder in near.iter().flatten() {
        haunts.extend(folder.ancestors().take(2).map(|it| Haunt(it.into(), 1)));
    }
    if let Some(user) = directories::UserDirs::new() {
        let own = [user.desktop_dir(), user.download_dir(), user.document_dir()];
        let own = own.into_iter().flatten().chain([user.home_dir()]);
        haunts.extend(own.map(|it| Haunt(it.into(), 2)));
    }
    if cfg!(windows) {
        haunts.extend(std::env::var_os("LOCALAPPDATA").map(|it| Haunt(it.into(), 2)));
        haunts.extend(('C'..='H').map(|disk| Haunt(format!("{disk}:\\").into(), 2)));
    }
    haunts
}

impl Tool {
    /// Each of this tool's folders in `haunts`, the last changed first.
    pub fn search(self, haunts: &[Haunt]) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for Haunt(folder, depth) in haunts {
            found.extend(self.is_in(folder).then(|| self.folder_at(folder)).flatten());
            self.search_under(folder, *depth, &mut found);
        }
        found.sort();
        found.dedup();
        found.sort_by_cached_key(|top| Reverse(changed_at(top)));
        found
    }

    fn search_under(self, folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
        let inside = entries(folder).into_iter();
        let (named, others): (Vec<_>, Vec<_>) = inside.partition(|it| self.is_named_by(it));
        let named = named.iter().filter(|it| it.is_dir());
        found.extend(named.filter_map(|it| self.folder_at(it)));
        if depth > 1 {
            let is_hidden = |path: &PathBuf| {
                let name = path.file_name().unwrap_or_default();
                name.to_string_lossy().starts_with(['.', '$'])
            };
            let folders = others.iter().filter(|it| !is_hidden(it) && it.is_dir());
            for folder in folders.take(MOST_FOLDERS) {
                self.search_under(folder, depth - 1, found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_found_by_its_name_and_what_it_holds_and_no_deeper_than_asked() {
        let disk = tempfile::tempdir().unwrap();
        let wanted = ["Games/MaaEnd-win-x86_64-v2", "maaend/unpacked"];
        let others = ["a/b/MaaEnd", "$Recycle.Bin/MaaEnd", "Games/Other"];
        for top in wanted.iter().chain(&others) {
            crate::files::write_atomic(&disk.path().join(top).join(Tool::FRAMES), "").unwrap();
        }
        std::fs::create_dir(disk.path().join("MaaEnd notes")).unwrap();
        let haunts = [1, 2].map(|depth| Haunt(disk.path().into(), depth));
        let mut found = Tool::MaaEnd.search(&haunts);
        found.sort();
        assert_eq!(found, wanted.map(|top| disk.path().join(top)));
        assert!(Tool::OkEndField.search(&haunts).is_empty());
    }
}
