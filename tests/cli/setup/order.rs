//! `setup` gives one result, whatever ran before it and wherever that was cut short.

use super::*;

/// Ore that is on the grid and off the terrain, so that the terrain must give way.
fn with_a_misfit() -> Sandbox {
    let sandbox = with_both();
    let list = summary(&[40.0, 45.0, 50.0], &[5.0, 55.0]);
    sandbox.write(&format!("ok/{SUMMARY}"), list);
    sandbox
}

/// All that a user can see of what was taken in.
fn result(sandbox: &Sandbox) -> Value {
    let names = |folder: &str| {
        let files = files_under(&sandbox.path("data").join(folder)).into_keys();
        let names = files.map(|it| it.file_name().unwrap().to_str().unwrap().to_owned());
        Vec::from_iter(names.filter(|it| it.ends_with(".npz") || it.ends_with(".toml")))
    };
    let points = |file| {
        let places = stored(sandbox, file)["places"].take();
        let places = places.as_array().unwrap().iter();
        BTreeSet::from_iter(places.map(|it| it["at"].to_string()))
    };
    let rounds = names("rounds").into_iter();
    let rounds = BTreeMap::from_iter(
        rounds.map(|it| (it.clone(), sandbox.read(&format!("data/rounds/{it}")))),
    );
    json!([
        names("setup/grids"),
        points("places.json"),
        points("teleports.json"),
        rounds
    ])
}

const REMOVALS: [&str; 2] = ["place remove ore-2", "teleport remove 协议传送点-2"];

fn after(steps: &[&str]) -> Value {
    let sandbox = with_a_misfit();
    for step in steps {
        match step.strip_prefix("setup") {
            Some(flags) => setup(&sandbox, flags).exits(0),
            None => sandbox.run_line(step).exits(0),
        };
    }
    setup(&sandbox, BOTH).exits(0);
    result(&sandbox)
}

#[test]
fn the_order_of_imports_removals_and_setups_does_not_matter() {
    let [places, teleports] = ["place", "teleport"].map(|it| format!("{it} import ok/{SUMMARY}"));
    let (both, [place, teleport]) = (format!("setup {BOTH}"), REMOVALS);
    let (maaend, ok) = ("setup --maaend maa", "setup --ok-end-field ok");
    let expected = after(&[&both, place, teleport]);
    assert_eq!(expected[0], json!(["map01_4.grid.npz", "map02_4.grid.npz"]));
    assert_eq!(
        [1, 2].map(|it| expected[it].as_array().unwrap().len()),
        [4, 1]
    );
    for steps in [
        &[&places, &teleports, place, teleport][..],
        &[&places, &teleports, &both, place, teleport],
        &[maaend, &places, place, ok, teleport],
        &[ok, teleport, maaend, &places, place],
    ] {
        assert_eq!(after(steps), expected, "{steps:?}");
    }
}

/// A kill stops the run between any two writes, and the user then removes what is there.
#[test]
fn a_run_that_is_killed_at_any_line_is_made_good_by_the_next() {
    let whole = after(&[&format!("setup {BOTH}"), REMOVALS[0], REMOVALS[1]]);
    for lines in 1.. {
        let sandbox = with_a_misfit();
        let mut command = sandbox.command();
        command.args(format!("setup --no-search --no-doctor {BOTH}").split(' '));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(child.stdout.take().unwrap()).lines();
        let findings = said.filter(|line| !line.as_ref().unwrap().starts_with(' '));
        let is_cut = findings.take(lines).count() == lines;
        child.kill().unwrap();
        child.wait().unwrap();
        let mut removals = REMOVALS.to_vec();
        removals.retain(|line| sandbox.run_line(line).code != Some(0));
        setup(&sandbox, BOTH).exits(0);
        for line in removals {
            sandbox.run_line(line).exits(0);
        }
        assert_eq!(result(&sandbox), whole, "after {lines} lines");
        if !is_cut {
            break;
        }
    }
}

#[test]
fn a_round_that_was_written_just_before_a_kill_still_follows_its_route() {
    let sandbox = with_both();
    setup(&sandbox, BOTH).exits(0);
    let mut record = stored(&sandbox, "setup/setup.json");
    let written = record["rounds"].as_object_mut().unwrap().remove("ore1");
    record["writing"] = json!(["ore1", written]);
    sandbox.write("data/setup/setup.json", record.to_string());
    let moved = route("ValleyIV_Base", [722.0, 628.0]);
    sandbox.write(&format!("maa/{ROUTES}/ValleyIV/Ore1.json"), moved);
    setup(&sandbox, "").exits(0);
    assert_eq!(first_stop(&sandbox, "Ore1"), [3.0, 3.0]);
}

#[test]
fn earlier_contents_of_the_folders_leave_no_trace() {
    let sandbox = with_both();
    sandbox.write(&format!("ok/{SUMMARY}"), summary(&[3.0, 7.0], &[5.0, 55.0]));
    let stale = [
        format!("maa/{ROUTES}/Old.json"),
        "ok/assets/nav/map02_3.grid.npz".into(),
    ];
    sandbox.write(&stale[0], route("ValleyIV_Base", [725.0, 628.0]));
    save_grid(&sandbox, &stale[1], "map02", 9);
    setup(&sandbox, BOTH).exits(0);
    for path in stale {
        std::fs::remove_file(sandbox.path(&path)).unwrap();
    }
    let list = with_a_misfit().read(&format!("ok/{SUMMARY}"));
    sandbox.write(&format!("ok/{SUMMARY}"), list);
    setup(&sandbox, "").exits(0);
    assert_eq!(result(&sandbox), after(&[]));
    assert!(sandbox.path("data/setup/unused/Old.toml").exists());
}
