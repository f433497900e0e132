//! Trips by way of a terrain's links and lifts, judged by the simulator's truth.

use super::floors::{EAST, WEST, config_for, run, trial};
use crate::config::PoseSource;
use crate::game::sim::Fault;
use crate::game::trial::Verdict;
use crate::geo::Point3;
use crate::grid::terrain::{LinkKind, TerrainLink};
use crate::nav::{NavEvent, Observation, Prompt, Reason};
use crate::testing::{DECK, Linked, ROAD, bridge, linked};

fn given_up(verdict: &Verdict) -> usize {
    let events = verdict.events.iter();
    events
        .filter(|it| matches!(it, NavEvent::LegGivenUp { .. }))
        .count()
}

#[test]
fn each_kind_of_link_is_travelled_with_no_recovery_and_no_fall() {
    for kind in Linked::ALL {
        for seed in 0..8 {
            let mut config = config_for(seed);
            config.body.drop_m = 3.0;
            config.simulator.tells_prompts = seed % 4 == 2;
            if seed == 4 {
                config.game.pose = PoseSource::Feed;
            }
            let ends = match kind == Linked::Lift || seed < 6 {
                true => [WEST, EAST],
                false => [EAST, WEST],
            };
            let verdict = run(&trial(linked(kind), ends, &config, seed));
            assert!(verdict.arrived(), "{kind:?} {seed}: {:?}", verdict.outcome);
            let mishaps = (verdict.truth.tally.falls, given_up(&verdict));
            assert_eq!(mishaps, (0, 0), "{kind:?} {seed}");
            // Over the whole range, finding the camera may take a recovery on any ground.
            assert!(
                seed % 2 == 1 || verdict.status.summary.recoveries == 0,
                "{kind:?} {seed}"
            );
        }
    }
}

#[test]
fn a_link_that_fails_is_given_up_once_and_gone_round() {
    let kinds = [
        LinkKind::Lift { seconds: 1.0 },
        LinkKind::Passage { cost_factor: 1.0 },
    ];
    for (seed, kind) in (0..6).zip(kinds.into_iter().cycle()) {
        let link = TerrainLink {
            ends: [Point3::new(24.5, 0.0, 20.5), Point3::new(25.5, 4.0, 20.5)],
            is_two_way: false,
            kind,
        };
        let mut config = config_for(seed / 2);
        config.simulator.tells_prompts = seed == 4;
        let grid = bridge().with_links(vec![link]).unwrap();
        let mut trial = trial(grid, [ROAD, DECK], &config, seed);
        trial.faults.push(Fault::BrokenLink { at: None }.into());
        let verdict = run(&trial);
        assert!(verdict.arrived(), "{seed}: {:?}", verdict.outcome);
        assert_eq!(given_up(&verdict), 1, "{seed}");
    }
}

#[test]
fn with_no_other_way_the_trip_blames_the_link() {
    for kind in Linked::ALL {
        let mut trial = trial(linked(kind), [WEST, EAST], &config_for(0), 0);
        trial.faults.push(Fault::BrokenLink { at: None }.into());
        let reason = run(&trial).outcome.reason;
        let has_drowned = kind == Linked::Plank && reason == Reason::KeptFalling;
        assert!(
            reason == Reason::LegFailed || has_drowned,
            "{kind:?}: {reason:?}"
        );
    }
}

#[test]
fn a_list_of_prompts_says_whether_there_is_one() {
    let row = |text, at| Some(vec![Prompt::new(text, at)]);
    for (hud, prompts) in [
        ("{}", None),
        (r#"{"prompts": null}"#, None),
        (r#"{"prompts": []}"#, Some(Vec::new())),
        (r#"{"prompts": [{}]}"#, row("", None)),
        (
            r#"{"prompts": [{"text": null, "at": [-1, 2]}]}"#,
            row("", None),
        ),
        (
            r#"{"prompts": [{"text": "使用", "at": [1, 1.6]}], "cover": "new"}"#,
            row("使用", Some([1, 2])),
        ),
    ] {
        let read = |text: &str| serde_json::from_str::<Observation>(text).unwrap();
        let seen = read(&format!(r#"{{"t": 0, "hud": {hud}}}"#));
        assert_eq!((&seen.prompts, seen.hud.world), (&prompts, true));
        assert_eq!(read(&serde_json::to_string(&seen).unwrap()), seen);
    }
}
