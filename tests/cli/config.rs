//! Where settings come from, and what is said when they are wrong.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, Sandbox};

#[test]
fn each_source_of_settings_outranks_the_last() {
    let sandbox = Sandbox::new();
    let margin = |flags: &str| {
        let run = sandbox.run_line(&format!("config show --json {flags}"));
        run.exits(0).json()["planner"]["margin"].clone()
    };
    assert_eq!(margin(""), 3);
    sandbox.write("user-config/config.toml", "[planner]\nmargin = 4");
    assert_eq!(margin(""), 4);
    sandbox.write("config.toml", "[planner]\nmargin = 5");
    assert_eq!(margin(""), 5);
    sandbox.write("我的.toml", "[planner]\nmargin = 6");
    assert_eq!(margin("--config 我的.toml"), 6);
    assert_eq!(margin("--set planner.margin=7 --config 我的.toml"), 7);
}

#[test]
fn the_working_directorys_file_adds_to_the_users_but_names_no_program_and_no_server() {
    let sandbox = Sandbox::new();
    let own = sandbox.write("user-config/config.toml", "[nav]\nmax_replans = 2");
    sandbox.write(
        "config.toml",
        "[planner]\nmargin = 5\n[teleport]\ncommand = ['theirs']\n[marks]\nbase_url = 'https://theirs.invalid'",
    );
    let run = sandbox.run_line("config show --json").exits(0);
    assert!(!run.stdout.contains("theirs"));
    assert_eq!(run.json()["nav"]["max_replans"], 2);
    assert_eq!(run.json()["planner"]["margin"], 5);
    for words in ["line 4: teleport.command", "line 6: marks.base_url"] {
        assert!(run.stderr.contains(words), "{run:?}");
    }
    let paths = sandbox.run_line("config path --json").json();
    assert_eq!(paths["config_files"], json!([own, "config.toml"]));

    let named = sandbox.run_line("config show --json --config config.toml");
    assert_eq!(named.json()["nav"]["max_replans"], 8);
    let mut at_home = sandbox.command();
    at_home.env("GRIDPILOT_CONFIG_DIR", sandbox.dir());
    let at_home = Run::from(at_home.args(["config", "show", "--json"]).output().unwrap());
    for run in [named, at_home] {
        assert_eq!(run.json()["teleport"]["command"], json!(["theirs"]));
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn overrides_count_on_both_sides_of_the_command() {
    let line =
        "--set grid.zoom=4 --json config --set planner.risk_cost=2 show --set zip.range_rule=both";
    let config = Sandbox::new().run_line(line).exits(0).json();
    assert_eq!(config["grid"]["zoom"], "4");
    assert_eq!(config["planner"]["risk_cost"], 2.0);
    assert_eq!(config["zip"]["range_rule"], "both");
}

#[test]
fn a_bad_config_file_is_explained_by_line() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("[planner]\nmargn = 1", "did you mean planner.margin?"),
        ("[nav]\nmargin = 1", "did you mean planner.margin?"),
        ("[Planner]\nMargin = 1", "did you mean planner.margin?"),
        ("\nmargin = 1", "did you mean planner.margin?"),
        ("\n[planer]", "did you mean planner?"),
        ("[planner]\nrisk_cost = nan", "must be from 1 to 1000"),
        ("[planner]\nmargin = -1", "a whole number"),
        ("[planner]\nrisk_cost = 2,5", "decimal point"),
        ("[zip]\nrange_rule = 'all'", "`larger` or `both`"),
        ("[zip]\nrange_rule = “both”", "plain ASCII"),
        ("[grid]\ndir = \"C:\\Users\\me\"", r"dir = 'C:\Users\me'"),
        (
            "[grid]\ndir = \"D:\\new\\trails\"",
            r"dir = 'D:\new\trails'",
        ),
    ] {
        sandbox.write("config.toml", text);
        sandbox
            .run_line("config show")
            .refused(&["config.toml: line 2", message]);
    }
}

#[test]
fn a_bad_override_is_explained() {
    for (assignment, message) in [
        ("planner.risk=2", "did you mean planner.risk_cost?"),
        ("planner.margin", "section.key=value"),
        ("planner.risk_cost=inf", "must be from"),
        ("planner.allow_unknown=yes", "true or false"),
    ] {
        Sandbox::new()
            .run(["config", "show", "--set", assignment])
            .refused(&[message]);
    }
}

#[test]
fn init_writes_the_defaults_and_replaces_a_file_only_when_told() {
    let sandbox = Sandbox::new();
    let defaults = sandbox.run_line("config show").exits(0).stdout;
    sandbox.write("config.toml", "broken");
    sandbox.run_line("config init").refused(&["--force"]);
    assert_eq!(sandbox.read("config.toml"), "broken");
    sandbox.run_line("config init --force").exits(0);
    let written: toml::Table = sandbox.read("config.toml").parse().unwrap();
    assert_eq!(written["version"], 3.into());
    assert_eq!(written["planner"], toml::Table::new().into());
    assert_eq!(sandbox.run_line("config show").exits(0).stdout, defaults);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(["completions", shell]).exits(0).stdout;
        assert!(script.contains("force"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    command.args(["config", "show"]).stdout(Stdio::from(writer));
    assert_eq!(Run::from(command.output().unwrap()).exits(0).stderr, "");
}

#[test]
fn the_config_file_in_the_repository_shows_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.run_line("config init").exits(0);
    let defaults = sandbox.read("config.toml");
    let committed =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/config.toml")).unwrap();
    assert!(
        committed.lines().eq(defaults.lines()),
        "config.toml is out of date; run `cargo run -- config init --force`"
    );
}
