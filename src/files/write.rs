//! Writes that survive a full disk and a kill.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::{Access, FileError};

/// A draft is named this, and then so many letters and digits.
const DRAFT_PREFIX: &str = ".gridpilot-";
const DRAFT_CHARS: usize = 6;
/// A draft that has not grown for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(120);

/// Replaces the file at `path`, making its folder if need be. On failure the old file is intact.
pub(crate) fn write_atomic(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, bytes.as_ref()).map_err(|error| FileError::io(path, Access::Write, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A rename would put a file in the place of a device or a pipe.
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Write through a symbolic link, not over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = make_folder_for(&path)?;
    remove_abandoned_drafts(folder);
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .rand_bytes(DRAFT_CHARS)
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    fs::rename(draft.path(), &path)
}

/// One that cannot be removed is no reason to fail a write.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let end = name.to_str().and_then(|it| it.strip_prefix(DRAFT_PREFIX));
        end.is_some_and(|end| {
            end.len() == DRAFT_CHARS && end.bytes().all(|it| it.is_ascii_alphanumeric())
        })
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for draft in entries.filter(is_draft) {
        let age = (|| draft.metadata().ok()?.modified().ok()?.elapsed().ok())();
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(draft.path());
        }
    }
}

pub(super) fn make_folder_for(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_makes_its_folder_and_leaves_no_draft() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("新 folder/a.txt");
        write_atomic(&path, "old").unwrap();
        write_atomic(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_write_keeps_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (real, link) = (dir.path().join("real"), dir.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&real, &link).unwrap();
        write_atomic(&link, "new").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);

        fs::set_permissions(&real, fs::Permissions::from_mode(0o400)).unwrap();
        assert!(write_atomic(&real, "newer").is_err());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    }

    #[test]
    fn a_write_removes_abandoned_drafts_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let files = [
            (".gridpilot-aB3xYz", 600, false),
            (".gridpilot-Q9w8E7", 5, true),
            (".gridpilot-a.lock", 600, true),
            (".gridpilot-notebook", 600, true),
        ];
        for (name, age_s, _) in files {
            let then = std::time::SystemTime::now() - Duration::from_secs(age_s);
            let file = File::create(dir.path().join(name)).unwrap();
            file.set_modified(then).unwrap();
        }
        write_atomic(&dir.path().join("a.txt"), "new").unwrap();
        for (name, _, stays) in files {
            assert_eq!(dir.path().join(name).exists(), stays, "{name}");
        }
    }
}
