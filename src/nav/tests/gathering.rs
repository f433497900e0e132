//! Gathering in games that tell their prompts badly. The scenarios have those that tell them well.

use super::simulated::Run;
use super::{config_with, field};
use crate::geo::Point;
use crate::nav::{Command, Controls, Gathering, Key, Navigator, Observation, Prompt, Reason, Trip};
use crate::plan::Map;

const ENDS: [Point; 2] = [Point::new(5.0, 10.0), Point::new(25.0, 10.0)];
const HERB: &str = "item:name='荞花',at=[26,10]";
const DEPOT: &str = "other_thing:at=[24.5,10]";

fn for_a_herb(faults: &[&str], presses: u32, seed: u64) -> Run {
    let (map, config) = (Map::new(field(20, 40), Vec::new()), config_with(&[]));
    let mut run = Run::new(&map, ENDS, &config, seed);
    let mut gathering = Gathering::of("荞花", &config);
    gathering.presses = presses;
    let trip = Trip {
        gather: Some(gathering),
        ..Trip::to(ENDS[1])
    };
    run.navigator = Navigator::new(map, &config, trip);
    (faults.iter()).for_each(|it| run.sim.schedule(it.parse().unwrap()));
    run
}

fn takes_a_row(controls: &Controls) -> bool {
    controls.tap.contains(Key::Interact) || controls.click_at.is_some()
}

/// How it ends, and how many presses and clicks it made, with each observation `spoilt`.
fn finish(run: &mut Run, mut spoil: impl FnMut(&mut Observation)) -> (Reason, usize) {
    let mut presses = 0;
    for _ in 0..4000 {
        let mut seen = run.sim.observe();
        spoil(&mut seen);
        let controls = run.show(&seen);
        presses += usize::from(takes_a_row(&controls));
        if let Some(outcome) = controls.outcome {
            assert_eq!(run.sim.truth().tally.wrong_rows, 0);
            return (outcome.reason, presses);
        }
    }
    panic!("the trip never ended");
}

#[test]
fn a_list_that_has_stopped_being_read_is_not_pressed_on() {
    for seed in 0..4 {
        let mut run = for_a_herb(&[DEPOT], 1, seed);
        let mut frozen_t = None;
        let end = finish(&mut run, |seen| {
            if seen.prompts.as_ref().is_some_and(|it| !it.is_empty()) {
                frozen_t = frozen_t.or(seen.prompts_t);
            }
            if frozen_t.is_some() {
                let rows = ["荞花", "仓库"].map(|text| Prompt::new(text, None));
                (seen.prompts, seen.prompts_t) = (Some(rows.into()), frozen_t);
            }
        });
        assert_eq!(end, (Reason::NotTaken, 0));
    }
}

#[test]
fn a_list_that_comes_in_some_frames_only_is_still_gone_by() {
    for seed in 0..4 {
        let (mut run, mut frame) = (for_a_herb(&[HERB, DEPOT], 1, seed), 0);
        let end = finish(&mut run, |seen| {
            frame += 1;
            seen.prompts.take_if(|_| frame % 4 > 0);
        });
        assert_eq!(end, (Reason::Gathered, 1));
    }
}

#[test]
fn a_racks_prompt_is_not_pressed_blind() {
    let end = finish(&mut for_a_herb(&[], 1, 0), |seen| {
        (seen.prompts, seen.hud.board_prompt) = (None, true);
    });
    assert_eq!(end, (Reason::NotTaken, 0));
}

#[test]
fn as_many_are_taken_as_there_are_and_as_the_stop_allows() {
    for (most, taken) in [(2, 2), (5, 3)] {
        let mut run = for_a_herb(&[HERB, HERB, HERB, DEPOT], most, 0);
        assert_eq!(finish(&mut run, |_| ()), (Reason::Gathered, taken));
    }
}

#[test]
fn a_page_or_a_pause_right_after_the_press_does_not_lose_it() {
    for is_page in [true, false] {
        let mut run = for_a_herb(&[HERB], 1, 0);
        assert!((0..1000).any(|_| takes_a_row(&run.tick())));
        run.sim.advance(0.1);
        if is_page {
            run.sim.schedule("page:pages=3".parse().unwrap());
        } else {
            run.navigator.command(Command::Pause);
            assert!((0..100).all(|_| run.tick().tap.iter().all(|it| it == Key::WalkToggle)));
            run.navigator.command(Command::Resume);
        }
        assert_eq!(finish(&mut run, |_| ()), (Reason::Gathered, 0));
    }
}
