//! `doctor`, and learning a cue from the window.

use gridpilot::config::Config;
use serde_json::Value;

use crate::rig::Rig;

/// The names of the checks that did not pass.
fn failures(report: &Value) -> Vec<&str> {
    let checks = report["checks"].as_array().unwrap().iter();
    let failed = checks.filter(|check| check["verdict"] == "failed");
    failed
        .map(|check| check["name"].as_str().unwrap())
        .collect()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn doctor_measures_the_game_and_saves_it_beside_the_comments() {
    let rig = Rig::new(
        "120,60",
        "--set simulator.yaw_gain=1.5 --set simulator.run_speed=5",
    );
    std::fs::write(
        rig.path("config.toml"),
        "# My own note.\n[nav]\ngoal_radius_m = 3.0\n",
    )
    .unwrap();
    let (status, report) = rig.gridpilot("doctor --save --wait 40").finish();
    assert!(status.success(), "{report:#}");
    println!("{}", report["measured"]);

    assert!(
        std::fs::read_to_string(rig.path("config.toml"))
            .unwrap()
            .starts_with("# My own note.")
    );
    let saved = Config::load(rig.path("config.toml")).unwrap();
    let turn = &serde_json::to_value(&saved).unwrap()["turn"];
    for (measured, actual, tolerance) in [
        (turn["degrees_per_count"].as_f64().unwrap(), 0.126, 0.03),
        (saved.movement.walk_speed, 1.5, 0.1),
        (saved.movement.run_speed, 5.0, 0.1),
        (saved.movement.sprint_speed, 9.0, 0.1),
    ] {
        assert!(
            (measured / actual - 1.0).abs() < tolerance,
            "{measured} for {actual}"
        );
    }
    rig.until_let_go();
    assert!(!rig.truth().walking);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn doctor_names_what_is_wrong() {
    let rig = Rig::new("10,10", "");
    let (status, report) = rig
        .gridpilot("doctor --wait 0 --set live.process=other.exe --set feed.enabled=false")
        .finish();
    assert_eq!(
        (status.code(), failures(&report)),
        (Some(1), vec!["window"])
    );
    let (_, report) = rig
        .gridpilot("doctor --wait 40 --set grid.dir=maps")
        .finish();
    assert_eq!(failures(&report), ["grid"]);

    let holder = rig.gridpilot("go --live --to 10,90");
    rig.until_running();
    rig.show("black");
    holder.says("is black");
    let (_, report) = rig.gridpilot("doctor --wait 2").finish();
    assert_eq!(failures(&report), ["capture", "feed"]);
    assert!(report.to_string().contains("is taken"), "{report:#}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_cue_is_learnt_from_the_window_by_hotkey() {
    let rig = Rig::new("51,20", "");
    let mut lesson = rig.gridpilot("cues learn board-prompt");
    lesson.says("Two steps");
    rig.xdotool("key F10");
    lesson.says("Step 1 is done");
    rig.xdotool("keydown s");
    rig.until("a few steps", |truth| {
        truth.position.distance([52.5, 20.5].into()) > 5.0
    });
    rig.xdotool("keyup s key F10");
    let (status, report) = lesson.finish();
    assert!(status.success());
    // The prompt is painted around 916, 475.
    let [left, top, width, height]: [u32; 4] =
        serde_json::from_value(report["box"].clone()).unwrap();
    assert!(
        (left..left + width).contains(&916) && (top..top + height).contains(&475),
        "{report}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_report_has_the_windows_frames_and_doctor_fails_a_picture_of_another_size() {
    let rig = Rig::new("10,10", "");
    let (status, report) = rig.gridpilot("report --wait 40").finish();
    assert!(status.success());
    assert_eq!(report["frames"].as_array().unwrap().len(), 3, "{report:#}");

    let placing = r#"{"pixels_per_metre": 0.75, "origin_px": [1248, 288]}"#;
    std::fs::write(rig.path("maps/yard.json"), placing).unwrap();
    let (_, report) = rig.gridpilot("doctor --wait 40").finish();
    assert_eq!(failures(&report), ["map_picture"], "{report:#}");
}
