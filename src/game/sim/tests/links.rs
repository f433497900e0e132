//! Passages and lifts.

use super::*;
use crate::testing::{Linked, linked};

/// A character at `x`, on the line of the link, whose camera faces east.
fn at_link(kind: Linked, x: f64) -> Sim {
    let mut config = Config::default();
    config.simulator.tells_prompts = true;
    let start = Spot::new(Point::new(x, 3.0), Some(0.0));
    let mut sim = Sim::new(&Map::new(linked(kind), Vec::new()), start, &config, 1);
    sim.camera.yaw = Bearing::new(90.0);
    sim
}

#[test]
fn a_passage_is_crossed_by_going_along_it_unless_it_is_broken() {
    for (kind, least_s) in [
        (Linked::Plank, 2.0),
        (Linked::Ladder, 4.0),
        (Linked::Door, 0.5),
    ] {
        let mut sim = at_link(kind, 12.0);
        let far = sim.world.grid.links()[0].ends[1];
        sim.play(&[Key::Forward], &[], least_s);
        assert!(sim.at().x < far.x, "{kind:?}");
        sim.play(&[Key::Forward], &[], 1.5);
        assert!(sim.at().x > far.x, "{kind:?}");
        assert_eq!((sim.body.height, sim.tally.falls), (far.y, 0), "{kind:?}");

        let mut sim = at_link(kind, 12.0);
        sim.fault("broken_link:at=[15,0,3]");
        sim.play(&[Key::Forward], &[], 6.0);
        assert!(sim.at().x < far.x, "{kind:?}");
        assert_eq!(sim.tally.falls > 0, kind == Linked::Plank);
    }
}

#[test]
fn a_lift_has_a_prompt_at_its_bottom_and_takes_its_seconds() {
    let prompt = |sim: &mut Sim| {
        let rows = sim.play(&[], &[], 0.5).pop().unwrap().prompts;
        rows.map(|rows| !rows.is_empty())
    };
    for (x, fault, rides) in [
        (14.0, None, true),
        (11.0, None, false),
        (14.0, Some("broken_link"), false),
    ] {
        let mut sim = at_link(Linked::Lift, x);
        fault.inspect(|it| sim.fault(it));
        assert_eq!(prompt(&mut sim), Some(rides));
        sim.play(&[], &[Key::Interact], 3.5);
        assert!(sim.body.height < 8.0);
        assert_eq!(prompt(&mut sim), Some(false));
        sim.play(&[], &[], 0.5);
        assert_eq!(sim.body.height, if rides { 8.0 } else { 0.0 });
    }
}
