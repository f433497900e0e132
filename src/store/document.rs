//! One JSON file with a version, which several processes may change.

use std::marker::PhantomData;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Limited, StoreFault};
use crate::files::{self, FileError, FileFault, limits};
use crate::say::{Problem, ensure};

/// The contents of a stored file. A file that does not exist holds the default.
pub(crate) trait Document: Default + Serialize + DeserializeOwned {
    /// The version that is written, and the newest that is read.
    const VERSION: u64;
    const MAX_BYTES: usize = limits::STORE_BYTES;
    const IS_INDENTED: bool = false;

    /// Checks what the types cannot, after each read and before each write.
    fn validate(&mut self) -> Result<(), Problem> {
        Ok(())
    }

    /// What to say of a file that cannot be understood.
    fn damaged(cause: Problem) -> Problem {
        StoreFault::Damaged(cause).into()
    }
}

/// The file that holds a `T`.
#[derive(Clone, Debug)]
pub(crate) struct Stored<T> {
    path: PathBuf,
    contents: PhantomData<T>,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    contents: &'a T,
}

#[derive(Deserialize)]
struct Version {
    version: u64,
}

impl<T: Document> Stored<T> {
    pub(crate) fn at(path: PathBuf) -> Self {
        Self {
            path,
            contents: PhantomData,
        }
    }

    pub(crate) fn path(&self) -> &std::path::Path {
        &self.path
    }

    pub(crate) fn load(&self) -> Result<T, FileError> {
        if !self.path.exists() {
            return Ok(T::default());
        }
        files::parse_file(&self.path, T::MAX_BYTES, parse)
    }

    /// Like [`Self::update`], for a change that cannot fail.
    pub(crate) fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R, Problem> {
        self.update(|contents| Ok(change(contents)))
    }

    /// Applies `change` to the file as it is now, and saves it unless `change` fails.
    pub(crate) fn update<R>(
        &self,
        change: impl FnOnce(&mut T) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        let _lock = files::lock(&self.path)?;
        let mut contents = self.load()?;
        let result = change(&mut contents)?;
        contents.validate()?;
        let versioned = Versioned {
            version: T::VERSION,
            contents: &contents,
        };
        let text = if T::IS_INDENTED {
            serde_json::to_string_pretty(&versioned)
        } else {
            serde_json::to_string(&versioned)
        };
        let text = text?;
        super::at_most(text.len() + 1, T::MAX_BYTES, Limited::Bytes)?;
        files::write_atomic(&self.path, text + "\n")?;
        Ok(result)
    }
}

fn parse<T: Document>(text: &str) -> Result<T, Problem> {
    let unreadable = |error: serde_json::Error| T::damaged(files::json::explain(error, text));
    let Version { version } = serde_json::from_str(text).map_err(unreadable)?;
    check_version(version, T::VERSION)?;
    let mut contents: T = serde_json::from_str(text).map_err(unreadable)?;
    contents.validate().map_err(T::damaged)?;
    Ok(contents)
}

pub(super) fn check_version(found: u64, readable: u64) -> Result<(), Problem> {
    ensure!(
        found <= readable,
        FileFault::NewerVersion { found, readable }
    );
    Ok(())
}
