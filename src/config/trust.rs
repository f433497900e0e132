//! Who may set a key, and whether its value may be passed on.

use toml::Value;

use super::chord::Chords;
use super::{Button, Config};

/// What a key's value can do or give away. A key that holds text must declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Nothing. Only these go into a recording or a report.
    Harmless,
    /// It says who the user is.
    Private,
    /// A file or a folder to read.
    Path,
    /// It says which program is sent the keys, or who may steer the character.
    Control,
    /// A program to run, or a place to send or read secrets.
    Secret,
}

/// Where a setting was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The user's config file, or the one that `--config` names.
    User,
    /// It was chosen by the user, but such files are passed round.
    Profile,
    /// The working directory's file, which may have come with anything that was unpacked there.
    Folder,
}

impl Trust {
    pub(super) fn allows(self, source: Source, value: &Value) -> bool {
        // Windows signs in, as the user, to whichever server a path names.
        let is_remote = |path: &str| {
            let path = path.replace('\\', "/");
            path.starts_with("//") || path.starts_with("/??/")
        };
        match self {
            _ if source == Source::User => true,
            Self::Harmless | Self::Private => true,
            Self::Path => !value.as_str().is_some_and(is_remote),
            Self::Control => source == Source::Profile,
            Self::Secret => false,
        }
    }

    /// A key that is not known is trusted least.
    pub(crate) fn of(section: &str, key: &str) -> Self {
        let mut keys = Config::keys();
        let found = keys.find(|(within, it)| (*within, it.name) == (section, key));
        found.map_or(Self::Secret, |(_, it)| it.trust)
    }
}

/// A type that cannot hold free text, so that its keys need not declare their [`Trust`].
pub(crate) trait Plain {
    const TRUST: Trust = Trust::Harmless;
}

macro_rules! plain {
    ($($type:ty),+) => { $(impl Plain for $type {})+ };
}

plain!(bool, f64, f32, u16, u32, u64, usize);
plain!(Button, Vec<Button>, Chords, super::screen::ScreenArea);
plain!(super::CalibrationPolicy, super::RangeRule, super::PoseMode);
plain!(super::GaitKey, super::Perspective, super::PoseSource);
plain!(
    super::CaptureMethod,
    super::FeedSource,
    super::screen::HudFit
);
plain!(super::Language, super::Symbols);

impl Config {
    /// Each text that the user has set in a key that is not harmless, with the key's name.
    pub(crate) fn private_texts(&self) -> Result<Vec<(String, String)>, toml::ser::Error> {
        let values = toml::Table::try_from(self)?;
        let defaults = toml::Table::try_from(Self::default())?;
        let mut texts = Vec::new();
        for (section, key) in Self::keys().filter(|(_, key)| key.trust != Trust::Harmless) {
            let value = &values[section][key.name];
            if *value != defaults[section][key.name] {
                let items = value
                    .as_array()
                    .map_or(std::slice::from_ref(value), |it| it);
                let named = |text: &str| (format!("{section}.{}", key.name), text.to_owned());
                texts.extend(items.iter().filter_map(Value::as_str).map(named));
            }
        }
        Ok(texts)
    }
}

/// Takes out of settings that were written as JSON all that is not known to be harmless.
pub(crate) fn keep_harmless(settings: &mut serde_json::Value) {
    for (section, keys) in settings.as_object_mut().into_iter().flatten() {
        let mut kept = keys.as_object().cloned().unwrap_or_default();
        kept.retain(|key, _| Trust::of(section, key) == Trust::Harmless);
        *keys = kept.into();
    }
}
