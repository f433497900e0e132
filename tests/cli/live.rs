//! What can be said of the live commands with no display. `tests/live` has the rest.

use crate::support::{Run, Sandbox};

#[test]
#[cfg(target_os = "linux")]
fn with_no_screen_to_capture_each_live_command_says_what_it_needs() {
    for line in ["go --live --to 1,2", "doctor", "cues learn world"] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command();
        command.args(line.split(' ')).env_remove("DISPLAY");
        Run::from(command.output().unwrap()).refused(&["DISPLAY"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_with_no_screen_to_read_needs_only_a_display() {
    let sandbox = Sandbox::new();
    sandbox.write("w/world.mt", "");
    let mut command = sandbox.command();
    command
        .args("go --live --game luanti --world w --to 1,2".split(' '))
        .env_remove("DISPLAY");
    Run::from(command.output().unwrap()).refused(&["DISPLAY"]);
}

#[test]
fn a_misspelt_key_is_refused_with_the_nearest_name() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[input]\nsprint = \"shfit\"\n");
    let run: Run = sandbox.run_line("doctor");
    run.refused(&["config.toml", "shfit", "\"shift\""]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hotkey_that_the_game_uses_is_warned_of() {
    let sandbox = Sandbox::new();
    let said = |line: &str| {
        let mut command = sandbox.command();
        command.args(line.split(' ')).env_remove("DISPLAY");
        Run::from(command.env("LANG", "C").output().unwrap()).stderr
    };
    let go = "go --live --to 1,2";
    assert!(!said(go).contains("hotkey"));
    sandbox.write("config.toml", include_str!("../formats/config-1.toml"));
    assert!(!said(go).contains("hotkey"));
    sandbox.write("config.toml", "[input]\npause_hotkey = 'f6'");
    for line in [go, "serve --live", "cues learn world"] {
        let said = said(line);
        assert!(
            said.contains("uses F6") && said.contains("input.pause_hotkey"),
            "{said}"
        );
    }
    assert!(said(&format!("{go} --set console.language=zh")).contains("游戏也使用 F6"));
    assert!(!said("go --to 36,-118").contains("hotkey"));
    let luanti = format!("{go} --game luanti");
    assert!(!said(&luanti).contains("hotkey"));
    assert!(said(&format!("{luanti} --set input.stop_hotkey=f10")).contains("input.stop_hotkey"));
}

#[test]
fn help_and_usage_errors_follow_the_language() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[console]\nlanguage = \"zh\"\n");
    let help = sandbox.run_line("doctor --help").exits(0).stdout;
    for part in ["用法：", "选项:", "--wait <SECONDS>", "[默认：10]"] {
        assert!(help.contains(part), "no {part} in {help}");
    }
    (sandbox.run_line("doctor --wiat 1")).refused(&["错误：无法识别的参数 '--wiat'", "'--wait'"]);
    let english = sandbox.run_line("doctor --help --set console.language=en");
    assert!(english.stdout.contains("Usage:"));
}
