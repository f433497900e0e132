//! Who may set a key, and whether its value may be passed on.

use toml::Value;

use super::load::Setting;
use super::{Config, Trust};

/// Where a setting was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WrittenIn {
    /// The user's config file, or the one that `--config` names.
    User,
    /// It was chosen by the user, but such files are passed round.
    Profile,
    /// The working directory's file, which may have come with anything that was unpacked there.
    Folder,
}

impl Trust {
    fn allows(self, source: WrittenIn, value: &Value) -> bool {
        // Windows signs in, as the user, to whichever server a path names.
        let is_remote = |path: &str| {
            let path = path.replace('\\', "/");
            path.starts_with("//") || path.starts_with("/??/")
        };
        match self {
            _ if source == WrittenIn::User => true,
            Self::Harmless | Self::Private => true,
            Self::Path => !value.as_str().is_some_and(is_remote),
            Self::Control => source == WrittenIn::Profile,
            Self::Secret => false,
        }
    }

    /// A key that is not known is trusted least.
    fn of(section: &str, key: &str) -> Self {
        let mut keys = Config::keys();
        let found = keys.find(|(within, it)| (*within, it.name) == (section, key));
        found.map_or(Self::Secret, |(_, it)| it.trust)
    }
}

impl Setting {
    pub fn may_come_from(&self, source: WrittenIn) -> bool {
        Trust::of(&self.section, &self.key).allows(source, &self.value)
    }
}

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
