//! Maps by the names that players use.

use std::sync::OnceLock;

use super::Lang;
use crate::config::GameConfig;
use crate::say::Say;

/// Like the language, it is chosen once for all that is said.
static GAME: OnceLock<GameConfig> = OnceLock::new();

/// From now on maps have the names that `game` gives them.
pub(crate) fn name_maps_as(game: &GameConfig) {
    GAME.get_or_init(|| game.clone());
}

/// What a player calls the map with this id, or the id if it has no name.
pub(crate) fn map_name(lang: Lang, id: &str) -> &str {
    let mut maps = GAME.get_or_init(GameConfig::default).maps.iter();
    match (maps.find(|[it, ..]| it.eq_ignore_ascii_case(id)), lang) {
        (Some([_, english, _]), Lang::En) => english,
        (Some([.., chinese]), Lang::Zh) => chinese,
        (None, _) => id,
    }
}

/// A map in a sentence: its name, and then the id that its files have.
pub(super) struct MapName<'a>(pub &'a str);

impl Say for MapName<'_> {
    fn say(&self, lang: Lang) -> String {
        match map_name(lang, self.0) {
            name if name == self.0 => tr!(lang, "{}", "{}", name),
            name => tr!(lang, "{} ({})", "{}（{}）", name, self.0),
        }
    }
}
