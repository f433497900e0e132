//! Values that can be said in either language. What they say is in `words`.

use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lang {
    En,
    Zh,
}

static IS_CHINESE_SPOKEN: AtomicBool = AtomicBool::new(false);

impl Lang {
    /// The language of the log, and of what commands print.
    pub fn spoken() -> Self {
        match IS_CHINESE_SPOKEN.load(Ordering::Relaxed) {
            true => Self::Zh,
            false => Self::En,
        }
    }

    #[cfg(feature = "app")]
    pub fn speak(self) {
        IS_CHINESE_SPOKEN.store(self == Self::Zh, Ordering::Relaxed);
    }
}

/// A failure or a note, which holds its facts and no wording.
pub(crate) trait Say {
    fn say(&self, lang: Lang) -> String;
}

/// Puts `note` in the log, as something amiss that the work goes on in spite of.
pub(crate) fn warn(note: impl Say) {
    tracing::warn!("{}", note.say(Lang::spoken()));
}

/// The same for a failure.
#[cfg(feature = "app")]
pub(crate) fn warn_of(problem: Problem) {
    tracing::warn!("{problem}");
}

/// Puts `note` in the log.
#[cfg(feature = "app")]
pub(crate) fn inform(note: impl Say) {
    tracing::info!("{}", note.say(Lang::spoken()));
}

/// A failure of any kind, for a caller that only passes it on to be said. Plain text is not one.
#[derive(Clone, Debug)]
pub(crate) struct Problem(Arc<dyn Held>);

pub(crate) trait Held: Say + Any + Debug + Send + Sync {}

impl<T: Say + Any + Debug + Send + Sync> Held for T {}

impl Problem {
    pub fn say(&self, lang: Lang) -> String {
        self.0.say(lang)
    }

    /// The failure itself, if it is a `T`.
    #[cfg(feature = "app")]
    pub fn as_a<T: Held>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl<T: Held> From<T> for Problem {
    fn from(failure: T) -> Self {
        Self(Arc::new(failure))
    }
}

/// Programs read English.
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.say(Lang::En))
    }
}

impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        self.say(Lang::En) == other.say(Lang::En)
    }
}

/// For libraries that pass a text on, as serde and clap do.
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.say(Lang::spoken()))
    }
}

impl std::error::Error for Problem {}

/// A failure, and the one that brought it about.
#[derive(Debug)]
#[cfg(feature = "app")]
pub(crate) struct Caused {
    pub failure: Problem,
    pub cause: Problem,
}

#[cfg(feature = "app")]
pub(crate) trait Context<T> {
    /// Makes an error the cause of `failure`.
    fn context(self, failure: impl Into<Problem>) -> Result<T, Problem>;
}

#[cfg(feature = "app")]
impl<T, E: Into<Problem>> Context<T> for Result<T, E> {
    fn context(self, failure: impl Into<Problem>) -> Result<T, Problem> {
        self.map_err(|cause| {
            let (failure, cause) = (failure.into(), cause.into());
            Caused { failure, cause }.into()
        })
    }
}

/// Returns from the function with this failure.
macro_rules! fail {
    ($failure:expr) => {
        return Err($failure.into())
    };
}

/// Returns from the function with this failure, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $failure:expr $(,)?) => {
        let holds: bool = $holds;
        if !holds {
            return Err($failure.into());
        }
    };
}

pub(crate) use {ensure, fail};
