use proptest::prelude::*;

use super::*;
use crate::config::per_game::built_in_names;
use crate::config::versions::WRITTEN;
use crate::config::versions::config_file;
use crate::config::{GaitKey, ListedKeys, Perspective, Trust};
use crate::say::{Lang, Say};

fn try_layered(game: &str, user: &str, folder: &str) -> Result<Layered, ConfigError> {
    let dir = tempfile::tempdir().unwrap();
    let [user, folder] = [("user", user), ("folder", folder)].map(|(name, text)| {
        std::fs::write(dir.path().join(name), text).unwrap();
        Some(dir.path().join(name))
    });
    Config::for_game(Some(game), &ConfigFiles { user, folder })
}

fn layered(game: &str, own: &str) -> Layered {
    try_layered(game, own, "").unwrap()
}

#[test]
fn the_default_games_profile_is_the_defaults() {
    assert_eq!(layered("Endfield", "").config, Config::default());
}

#[test]
fn a_file_from_any_config_init_changes_nothing_in_any_game_or_over_any_file() {
    let today = Config::default()
        .to_commented_toml(ListedKeys::None)
        .unwrap();
    let third = include_str!("../../../tests/formats/config-3.toml");
    let own = "[planner]\nmargin = 9\n[teleport]\ncommand = ['mine']\n";
    for written in WRITTEN.into_iter().chain([third, &today]) {
        let reformatted = written.parse::<toml::Table>().unwrap().to_string();
        for game in built_in_names() {
            for (user, folder, like) in [
                (written, "", ""),
                (&reformatted, "", ""),
                (own, written, own),
            ] {
                let (got, like) = (
                    try_layered(game, user, folder).unwrap(),
                    layered(game, like),
                );
                assert_eq!((got.config, got.notices), (like.config, like.notices));
            }
        }
    }
}

#[test]
fn what_was_changed_in_an_earlier_file_stays() {
    let [first, second] = WRITTEN;
    let edited =
        first.replace("\nmargin = 3", "\nmargin = 7") + "[games.luanti.input]\ninteract = 'f'";
    let Config { planner, input, .. } = layered("luanti", &edited).config;
    assert_eq!((planner.margin, &*input.interact.to_string()), (7, "f"));

    let pause_key = |text: &str| {
        layered("endfield", text)
            .config
            .input
            .pause_hotkey
            .to_string()
    };
    assert_eq!(pause_key(&edited), "f10");
    let keys = &first[first.find("[input]").unwrap()..first.find("[feed]").unwrap()];
    assert_eq!(pause_key(keys), "f10", "one section of it is left");
    assert_eq!(pause_key(&second.replace("\"f10\"", "\"f6\"")), "f6");
    assert_eq!(pause_key(&format!("version = 3\n{first}")), "f6");
}

#[test]
fn whatever_is_written_by_hand_is_obeyed() {
    let own = "[input]\ninteract = 'F'\npause_hotkey = 'f6'\n[movement]\nrun_speed = 6\n";
    for own in [own.to_owned(), format!("version = 3\n{own}")] {
        let Layered { config, notices } = layered("luanti", &own);
        assert_eq!(config.input.interact.to_string(), "f");
        assert_eq!((config.movement.run_speed, notices.len()), (6.0, 2));
        let input = layered("endfield", &own).config.input;
        assert_eq!(input.pause_hotkey.to_string(), "f6");
    }
}

#[test]
fn the_first_gain_follows_the_windows_width_unless_one_is_given() {
    for (game, own, width, gain) in [
        ("endfield", "", Some(1280), 0.126),
        ("endfield", "", Some(3840), 0.042),
        ("endfield", "", None, 0.084),
        ("endfield", WRITTEN[1], Some(3840), 0.042),
        (
            "endfield",
            "[turn]\ndegrees_per_count = 0.084",
            Some(3840),
            0.084,
        ),
        ("luanti", "", Some(960), 0.2),
    ] {
        let got = layered(game, own).config.turn.first_gain(width);
        assert!((got - gain).abs() < 1e-9, "{game}, {width:?}: {got}");
    }
}

#[test]
fn each_default_in_a_new_file_can_be_taken_out_of_its_comment() {
    let written = Config::default()
        .to_commented_toml(ListedKeys::None)
        .unwrap();
    let settings = config_file(&written.replace("\n# ", "\n")).unwrap();
    assert_eq!(settings.len(), Config::keys().count());
}

#[test]
fn a_version_that_is_too_new_or_no_number_is_refused() {
    for (text, words) in [
        ("version = 4\n[new]", "newer gridpilot"),
        ("version = '3'", "version = 3"),
    ] {
        assert!(
            Config::parse(text).unwrap_err().to_string().contains(words),
            "{text}"
        );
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
    assert!(matches!(&notices[..], [one] if one.say(Lang::En).contains("[games.endfield.turn]")));

    let own = format!("{own}[games.Luanti.turn]\ndegrees_per_count = 0.084\n");
    let Layered { config, notices } = layered("luanti", &own);
    assert_eq!((config.turn.degrees_per_count, notices.len()), (0.084, 0));
    assert_eq!(
        layered("endfield", &own).config.turn.degrees_per_count,
        0.07
    );
}

#[test]
fn a_misspelt_game_is_refused_and_another_is_told_of() {
    let with = |name| {
        try_layered(
            "luanti",
            &format!("[games.{name}.nav]\nmax_replans = 1"),
            "",
        )
    };
    for (name, meant) in [
        ("luanit", "luanti"),
        ("luantii", "luanti"),
        ("Endfeild", "endfield"),
    ] {
        let error = with(name).err().unwrap().to_string();
        assert!(error.contains(&format!("did you mean {meant}?")), "{error}");
    }
    for name in ["minetest", "luanti2"] {
        let notices = with(name).unwrap().notices;
        assert!(matches!(&notices[..], [Notice::OtherGame { game, .. }] if game == name));
    }
}

#[test]
fn the_working_directory_sets_no_key_that_needs_trust_by_any_way_of_writing_it() {
    let defaults = toml::Table::try_from(Config::default()).unwrap();
    let mut refused = Vec::new();
    for (section, key) in Config::keys().filter(|(_, key)| key.trust != Trust::Harmless) {
        let (name, is_list) = (key.name, defaults[section][key.name].is_array());
        for text in ["theirs", r"\\host\share", "//host/share"] {
            let value = if is_list {
                format!("['{text}']")
            } else {
                format!("'{text}'")
            };
            let is_set = [
                format!("[{section}]\n{name} = {value}"),
                format!("{section}.{name} = {value}"),
                format!("[games.endfield.{section}]\n{name} = {value}"),
                format!("games = {{ENDFIELD = {{{section} = {{{name} = {value}}}}}}}"),
            ]
            .map(|file| {
                assert_ne!(layered("endfield", &file).config, Config::default());
                let Layered { config, notices } = try_layered("endfield", "", &file).unwrap();
                assert_eq!(notices.len(), usize::from(config == Config::default()));
                notices.is_empty()
            });
            assert_eq!(is_set, [is_set[0]; 4]);
            assert!(!is_set[0] || text == "theirs" || key.trust == Trust::Private);
            refused.extend((!is_set[0] && text == "theirs").then(|| format!("{section}.{name}")));
        }
    }
    let expected = "marks.base_url marks.credentials_file data.dir teleport.command \
        notify.command notify.url live.process feed.origins";
    assert_eq!(refused.join(" "), expected);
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
fn no_built_in_game_uses_its_own_hotkeys() {
    for game in built_in_names() {
        let input = layered(game, "").config.input;
        assert_eq!(input.hotkeys_in_use().next(), None, "{game}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_last_layer_that_speaks_wins_even_with_a_default(
        margins in prop::array::uniform4(prop::option::of(1..5_u32)),
    ) {
        let file = |margins: &[Option<u32>]| -> String {
            let sections = ["planner", "games.luanti.planner"].iter().zip(margins);
            sections.filter_map(|(name, it)| Some(format!("[{name}]\nmargin = {}\n", (*it)?))).collect()
        };
        let got = try_layered("luanti", &file(&margins[..2]), &file(&margins[2..])).unwrap();
        let profiled = layered("luanti", "").config.planner.margin;
        let last = margins.into_iter().flatten().next_back();
        prop_assert_eq!(got.config.planner.margin, last.unwrap_or(profiled));
    }
}
