//! A game's profile: the settings that are particular to it, laid under the user's own.

use std::path::Path;
use std::sync::LazyLock;

use toml::{Table, Value};

use super::Config;
use super::game::DEFAULT_GAME;
use super::load::{ConfigError, Draft, Setting, read_file, settings_in};
use crate::files::{self, did_you_mean, printable, quoted};

const VERSION: i64 = 1;
const BUILT_IN: [(&str, &str); 2] = [
    (DEFAULT_GAME, include_str!("../../games/endfield.toml")),
    ("luanti", include_str!("../../games/luanti.toml")),
];
/// What `config init` wrote in each release, which is every default of its day.
const RELEASED_DEFAULTS: [&str; 2] = [
    include_str!("../../tests/formats/config-1.toml"),
    include_str!("../../tests/formats/config-2.toml"),
];
/// Profiles are passed round, so one has no say in where files are kept, secrets are sent or what is run.
const NOT_OF_A_GAME: [&str; 7] = [
    "teleport",
    "marks",
    "data",
    "api",
    "recordings",
    "console",
    "console_keys",
];

/// The settings for one game, and where the config file contradicts its profile.
pub(crate) struct Layered {
    pub config: Config,
    pub notices: Vec<String>,
}

impl Config {
    /// The defaults; then the profile of `game`, which is a built-in name or a file; then what
    /// `file` changes; then what `file` has for that game alone.
    pub(crate) fn for_game(
        game: Option<&str>,
        file: Option<&Path>,
    ) -> Result<Layered, ConfigError> {
        // That game's profile is the defaults, to which no setting yields.
        let game = game.filter(|game| !game.eq_ignore_ascii_case(DEFAULT_GAME));
        let profile = game.map(profile).transpose()?.unwrap_or_default();
        let own = file.map(|path| read_file(path, |text| settings_in(text, &[])));
        layer(&profile, &own.transpose()?.unwrap_or_default()).map_err(ConfigError)
    }

    /// These settings, with a built-in game's profile over them.
    pub(crate) fn with_built_in(&self, game: &str) -> Result<Self, String> {
        let unknown = || {
            format!(
                "{} is not a built-in game{}",
                quoted(game),
                did_you_mean(game, BUILT_IN.map(|row| row.0))
            )
        };
        let mut draft = Draft::of(self)?;
        built_in(game)
            .ok_or_else(unknown)?
            .iter()
            .try_for_each(|setting| draft.apply(setting))?;
        draft.finish()
    }
}

fn built_in(game: &str) -> Option<Vec<Setting>> {
    let (name, text) = BUILT_IN
        .iter()
        .find(|row| row.0.eq_ignore_ascii_case(game))?;
    Some(parse(text, name).expect("a built-in profile is sound"))
}

fn profile(game: &str) -> Result<Vec<Setting>, ConfigError> {
    if let Some(settings) = built_in(game) {
        return Ok(settings);
    }
    let path = Path::new(game);
    if !path.exists() && path.extension().is_none() {
        let names = BUILT_IN.map(|(name, _)| name);
        return Err(ConfigError(format!(
            "--game takes {} or a profile's file, and {} is none of them{}",
            names.join(", "),
            quoted(game),
            did_you_mean(game, names)
        )));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read_file(path, |text| parse(text, &printable(&stem)))
}

/// `name` is the game's, unless the profile gives one.
fn parse(text: &str, name: &str) -> Result<Vec<Setting>, String> {
    match files::from_toml::<Table>(text)?.get("version") {
        Some(Value::Integer(VERSION)) => {}
        Some(Value::Integer(version)) if *version > VERSION => {
            return Err(format!(
                "it is a version {version} profile, and this gridpilot reads version {VERSION}; get a newer gridpilot"
            ));
        }
        _ => return Err(format!("a game's profile begins with version = {VERSION}")),
    }
    let settings = settings_in(text, &["version"])?;
    let is_foreign = |it: &&Setting| it.game.is_some() || NOT_OF_A_GAME.contains(&&*it.section);
    if let Some(foreign) = settings.iter().find(is_foreign) {
        return Err(format!(
            "line {}: {} has no place in a game's profile; move it to your config file",
            foreign.line,
            foreign.name()
        ));
    }
    let named = Setting::new("game", "name", name.into());
    Ok([named].into_iter().chain(settings).collect())
}

fn was_default(setting: &Setting) -> bool {
    static RELEASES: LazyLock<Vec<Table>> = LazyLock::new(|| {
        let read = |text: &str| text.parse().expect("a test reads each release's file");
        RELEASED_DEFAULTS.map(read).into()
    });
    RELEASES
        .iter()
        .any(|release| setting.value_in(release) == Some(&setting.value))
}

pub(super) fn layer(profile: &[Setting], own: &[Setting]) -> Result<Layered, String> {
    let defaults = Draft::of(&Config::default())?;
    let mut draft = defaults.clone();
    profile
        .iter()
        .try_for_each(|setting| draft.apply(setting))?;
    let profiled = draft.clone();
    let game = profiled.clone().finish()?.game.name;

    let is_for_game = |it: &&Setting| it.game.as_ref() == Some(&game);
    let mut notices = Vec::new();
    for setting in own.iter().filter(|setting| setting.game.is_none()) {
        let [default, theirs] = [&defaults, &profiled].map(|draft| draft.value_of(setting));
        // `config init` spells out every default, and that is no wish to overrule a game. One
        // that has since changed still holds where the profile is silent.
        let is_profiled = profile.iter().any(|it| it.name() == setting.name());
        if Some(&setting.value) == default || (is_profiled && was_default(setting)) {
            continue;
        }
        draft.apply(setting)?;
        let is_settled = own
            .iter()
            .filter(is_for_game)
            .any(|it| it.name() == setting.name());
        if let Some(theirs) =
            theirs.filter(|&it| Some(it) != default && *it != setting.value && !is_settled)
        {
            notices.push(format!(
                "The config file sets {} to {}, over the {theirs} of {game}'s profile. If that is \
                 meant for {DEFAULT_GAME} alone, move it under [games.{DEFAULT_GAME}.{}].",
                setting.name(),
                setting.value,
                setting.section
            ));
        }
    }
    own.iter()
        .filter(is_for_game)
        .try_for_each(|setting| draft.apply(setting))?;
    Ok(Layered {
        config: draft.finish()?,
        notices,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{GaitKey, Perspective};

    fn layered(game: &str, own: &str) -> Layered {
        layer(&profile(game).unwrap(), &settings_in(own, &[]).unwrap()).unwrap()
    }

    #[test]
    fn the_default_games_profile_is_the_defaults() {
        assert_eq!(layered("endfield", "").config, Config::default());
    }

    #[test]
    fn defaults_that_are_spelt_out_do_not_defeat_a_profile() {
        let plain = layered("luanti", "").config;
        assert_eq!(
            (plain.turn.degrees_per_count, plain.movement.sprint_speed),
            (0.2, 4.0)
        );
        let written = Config::default().to_commented_toml().unwrap();
        let retyped = "[movement]\nrun_speed = 6\n[input]\ninteract = 'F'\n";
        for own in [&written, retyped] {
            let Layered { config, notices } = layered("luanti", own);
            assert_eq!((config, notices), (plain.clone(), vec![]));
        }
    }

    #[test]
    fn a_change_outranks_the_profile_with_a_notice_and_a_games_own_section_outranks_both() {
        let own = "[turn]\ndegrees_per_count = 0.07\n[nav]\ngoal_radius_m = 1\n";
        let Layered { config, notices } = layered("luanti", own);
        assert_eq!(
            (config.turn.degrees_per_count, config.nav.goal_radius_m),
            (0.07, 1.0)
        );
        assert!(matches!(&notices[..], [one] if one.contains("[games.endfield.turn]")));

        let own = format!("{own}[games.luanti.turn]\ndegrees_per_count = 0.084\n");
        let Layered { config, notices } = layered("luanti", &own);
        assert_eq!((config.turn.degrees_per_count, notices.len()), (0.084, 0));
        assert_eq!(
            layered("endfield", &own).config.turn.degrees_per_count,
            0.07
        );
    }

    #[test]
    fn the_first_version_of_a_profile_opens() {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/profile-1.toml");
        let Config {
            game,
            body,
            movement,
            ..
        } = layered(file, "").config;
        assert_eq!(
            (&*game.name, game.view),
            ("profile-1", Perspective::FirstPerson)
        );
        assert_eq!((game.sprint, game.walk), (GaitKey::Hold, GaitKey::None));
        assert_eq!((body.radius_m, movement.sprint_speed), (0.4, 5.6));
    }

    #[test]
    fn a_released_config_file_yields_to_a_profile_on_every_key_whatever_the_defaults_are_now() {
        let today = settings_in(&Config::default().to_commented_toml().unwrap(), &[]).unwrap();
        for own in RELEASED_DEFAULTS {
            let own = settings_in(own, &[]).unwrap();
            for profile in [&profile("luanti").unwrap(), &today] {
                let Layered { config, notices } = layer(profile, &own).unwrap();
                let got = Draft::of(&config).unwrap();
                for setting in profile {
                    assert_eq!(got.value_of(setting), Some(&setting.value), "{setting:?}");
                }
                assert!(notices.is_empty(), "{notices:?}");
            }
        }
    }

    #[test]
    fn a_former_default_holds_where_no_profile_speaks() {
        let sample = |name| format!("{}/tests/formats/{name}", env!("CARGO_MANIFEST_DIR"));
        let (file, other) = (sample("config-1.toml"), sample("profile-1.toml"));
        for game in [None, Some("Endfield"), Some(&*other)] {
            let kept = Config::for_game(game, Some(Path::new(&file))).unwrap();
            assert_eq!(kept.config.input.pause_hotkey.to_string(), "f6", "{game:?}");
        }
    }

    #[test]
    fn no_built_in_game_uses_its_own_hotkeys() {
        for (game, _) in BUILT_IN {
            let input = layered(game, "").config.input;
            assert_eq!(input.hotkeys_in_use().next(), None, "{game}");
        }
    }

    #[test]
    fn a_bad_profile_is_refused_with_the_way_out() {
        for (text, words) in [
            ("[game]\nsprint = 'hold'", "begins with version = 1"),
            ("version = 2", "newer gridpilot"),
            (
                "version = 1\n[game]\nsprint = 'held'",
                "line 3: game.sprint",
            ),
            (
                "version = 1\n[marks]\nbase_url = 'https://x'",
                "line 3: marks.base_url has no place",
            ),
        ] {
            let problem = parse(text, "mine").unwrap_err();
            assert!(problem.contains(words), "{problem}");
        }
        let problem = profile("luanty").unwrap_err().to_string();
        assert!(problem.contains("did you mean luanti"), "{problem}");
    }
}
