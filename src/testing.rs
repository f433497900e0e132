//! Helpers for unit tests.

use std::path::{Path, PathBuf};

/// The file at `path` under `../shared`, which holds other people's maps and screenshots.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}
