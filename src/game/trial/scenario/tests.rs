use super::*;
use crate::game::trial::TrialLogs;
use crate::geo::Point;
use crate::grid::Terrain;
use crate::plan::{InlineRoutes, Planner};

const SEEDS: u64 = 6;
const HEAD: &str = "version = 1\nstart = [0.5, 0.5]\ngoal = [2.5, 0.5]\n";

/// What goes wrong when the scenario at `path` is run.
fn problems(path: &Path) -> Vec<String> {
    let scenario = Scenario::load(path).unwrap();
    let mut problems = Vec::new();
    for seed in 0..SEEDS {
        let trial = scenario.trial(&Config::default(), seed).unwrap();
        let mut planner = InlineRoutes::new(Planner::new(trial.map.clone(), &trial.config));
        let verdict = trial.run(&mut planner, TrialLogs::default()).unwrap();
        let broken = verdict.violations.iter().map(ToString::to_string);
        for problem in broken.chain(scenario.expect.unmet(&verdict)) {
            problems.push(format!(
                "go --scenario {} --seed {seed}: {problem}",
                path.display()
            ));
        }
    }
    problems
}

#[test]
fn every_scenario_goes_as_it_expects() {
    let files = std::fs::read_dir("tests/scenarios").unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    let problems: Vec<_> = files.iter().flat_map(|path| problems(path)).collect();
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn a_version_1_scenario_still_opens() {
    let scenario = Scenario::load(Path::new("tests/formats/scenario-1.toml")).unwrap();
    let trial = scenario.trial(&Config::default(), 0).unwrap();
    assert_eq!(
        (
            trial.faults.len(),
            trial.actions.len(),
            trial.map.racks.len()
        ),
        (2, 3, 2)
    );
    assert_eq!(
        (trial.config.nav.tick_ms, trial.config.simulator.yaw_gain),
        (100, 1.5)
    );
}

#[test]
fn text_is_drawn_with_north_at_the_top() {
    let text =
        format!("{HEAD}[map]\nscale = 2\ntext = '''\n #?\n ..\n'''\nblocked = [[3, 0, 9, 1]]");
    let trial = Scenario::parse(&text)
        .unwrap()
        .trial(&Config::default(), 0)
        .unwrap();
    let terrain = |x, z| trial.map.grid.terrain_at(Point::new(x, z));
    assert_eq!(terrain(1.5, 3.5), Some(Terrain::Blocked));
    assert_eq!(terrain(2.5, 2.5), Some(Terrain::Unknown));
    assert_eq!(terrain(2.5, 0.5), Some(Terrain::Free));
    assert_eq!(terrain(3.5, 0.5), Some(Terrain::Blocked));
    assert_eq!(terrain(4.5, 0.5), None);
}

#[test]
fn a_bad_scenario_is_refused_with_its_cause() {
    let cases = [
        ("gaol = 1", "gaol"),
        ("[[fault]]\nkind = 'shove'\ndistanse_m = 1", "distanse_m"),
        (
            "[[fault]]\nkind = 'shove'\ndistance_m = nan",
            "distance_m is NaN",
        ),
        ("[[fault]]\nkind = 'drop_out'\nevery_s = 0", "every_s"),
        ("[[action]]\ncommand = 'pause'", "pauses for ever"),
        ("[[action]]\ncommand.retarget = [inf, 0]", "not a point"),
        ("[map]\nsize = [100000, 100000]", "each side"),
        ("[map]\nsize = [9, 9]\ntext = '.'", "only one"),
        ("[map]\ntext = '.. .'", "differ in length"),
        (
            "[map]\nsize = [9, 9]\nfree = [[5, 5, 1, 1]]",
            "not a rectangle",
        ),
        ("[config]\nnav.tick_ms = 5000", "from 10 to 200"),
        ("[expect]\nmax_time_s = nan", "[expect]"),
    ];
    for (tail, words) in cases {
        let trial = Scenario::parse(&format!("{HEAD}{tail}"))
            .and_then(|it| it.trial(&Config::default(), 0));
        let message = trial.unwrap_err().to_string();
        assert!(message.contains(words), "{tail}: {message}");
    }
    let newer = Scenario::parse("version = 2\nnovelty = true")
        .unwrap_err()
        .to_string();
    assert!(newer.contains("newer gridpilot"), "{newer}");
}
