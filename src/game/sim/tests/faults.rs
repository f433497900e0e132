use super::*;
use crate::grid::Cell;
use crate::nav::Key::{Forward, Jump};

#[test]
fn a_jump_clears_a_low_obstacle_and_not_a_fence() {
    for low in [true, false] {
        let mut sim = sim(&[]);
        sim.fault(&format!("obstacle_ahead:distance_m=3,low={low}"));
        sim.play(&[Forward], &[], 2.0);
        assert_near(
            sim.at().x,
            START.x + 3.0 - FENCE_RADIUS_M - Config::default().body.radius_m,
            1e-6,
        );
        sim.play(&[Forward], &[Jump], 2.0);
        assert_eq!(sim.at().x > START.x + 3.0, low);
        sim.calm();
        sim.play(&[Forward], &[], 2.0);
        assert!(sim.at().x > START.x + 10.0);
    }
}

#[test]
fn unknown_ground_is_walked_on_unless_it_is_really_a_wall() {
    for is_wall in [false, true] {
        let mut grid = field();
        (0..100).for_each(|row| grid.set(Cell::new(row, 55), Terrain::Unknown));
        let mut sim = sim_on(grid, Vec::new(), &[], 1);
        if is_wall {
            sim.fault("unknown_walls");
        }
        sim.play(&[Forward], &[], 3.0);
        assert_eq!(sim.at().x < 55.0, is_wall);
        assert_near(
            sim.truth().tally.on_unknown_s,
            if is_wall { 0.0 } else { 1.0 / 6.0 },
            0.01,
        );
    }
}

#[test]
fn faults_come_by_time_by_distance_and_at_a_rate() {
    let blind = |fault, seconds| {
        let mut sim = sim(&[]);
        sim.fault(fault);
        let seen = sim.play(&[Forward], &[], seconds).into_iter();
        seen.filter(|seen| seen.pose.is_none())
            .map(|seen| seen.t)
            .collect::<Vec<_>>()
    };
    assert_eq!(blind("drop_out:at_s=1,seconds=0.12", 2.0), [1.0, 1.05, 1.1]);
    assert_near(blind("drop_out:at_m=12", 3.0)[0], 2.15, 0.06);
    assert_near(
        blind("drop_out:every_s=1,seconds=0.01", 200.0).len() as f64,
        200.0,
        45.0,
    );
}

#[test]
fn one_reading_jumps_and_the_next_is_back() {
    let mut sim = sim(&[]);
    sim.fault("position_jump");
    let mut error = || {
        sim.pose_after(&[], TICK_S)
            .position()
            .unwrap()
            .distance(START)
    };
    assert_near(error(), 200.0, 1e-6);
    assert_near(error(), 0.0, 1e-6);
}

#[test]
fn a_shove_is_tracked_and_a_teleport_loses_trust_until_a_rest() {
    let mut sim = sim(&[]);
    sim.fault("shove:distance_m=5,bearing=0");
    let pose = sim.pose_after(&[], 0.5);
    assert!(pose.position_trusted);
    assert_near(pose.z.unwrap(), START.z + 5.0, 0.1);

    sim.fault("teleport:distance_m=10");
    assert_near(sim.at().distance(pose.position().unwrap()), 10.0, 1.0);
    assert!(!sim.pose_after(&[Forward], 3.0).position_trusted);
    let pose = sim.pose_after(&[], 3.5);
    assert!(pose.position_trusted && pose.position() == Some(sim.at()));
}

#[test]
fn outages_hide_what_they_name() {
    let mut sim = sim(&[]);
    for fault in ["lost_trust:seconds=0", "heading_lost", "feed_outage"] {
        sim.fault(fault);
    }
    let pose = sim.pose_after(&[Forward], 1.9);
    assert!(!pose.position_trusted && pose.heading.is_none());
    assert_eq!(pose.ws_xyz.unwrap().ground(), START);
    assert!(!sim.pose_after(&[], 7.0).position_trusted);
    assert!(sim.pose_after(&[], 4.0).position_trusted);
}

#[test]
fn a_change_of_map_shows_when_the_feed_does() {
    let mut sim = sim(&["pose=absolute"]);
    sim.play(&[], &[], 2.0);
    sim.fault("map_change:map_id='cave',to=[9,9]");
    let pose = sim.pose_after(&[], 0.2);
    assert!(pose.map_id.is_empty() && !pose.position_trusted);
    let pose = sim.pose_after(&[], 1.5);
    assert_eq!(pose.map_id, "cave");
    assert_near(pose.x.unwrap(), 9.0, 0.6);
}

#[test]
fn faults_are_read_back_as_written_and_nonsense_is_refused() {
    for text in Fault::KINDS
        .into_iter()
        .chain(["obstacle:from=[1,2],to=[3,4],low=true,at_m=5"])
    {
        let fault: ScheduledFault = text.parse().unwrap();
        assert_eq!(fault.to_string().parse::<ScheduledFault>().unwrap(), fault);
    }
    for text in [
        "",
        "gremlin",
        "shove:5",
        "shove:far=1",
        "shove:bearing=inf",
        "teleport:to=[nan,0]",
        "obstacle",
    ] {
        assert!(text.parse::<ScheduledFault>().is_err(), "{text}");
    }
}

#[test]
fn water_and_drops_blank_the_pose_for_two_seconds_and_put_the_character_back() {
    let mut grid = field();
    (0..100).for_each(|row| grid.set(Cell::new(row, 70), Terrain::Blocked));
    for fault in ["water:from=[70,0],to=[80,100]", "drops"] {
        let ground = if fault == "drops" {
            grid.clone()
        } else {
            field()
        };
        let mut sim = sim_on(ground, Vec::new(), &[], 1);
        sim.fault(fault);
        let mut seen = sim.play(&[Forward], &[], 4.0);
        seen.extend(sim.play(&[], &[], 2.0));
        let blank = seen.iter().filter(|seen| seen.pose.is_none()).count();
        assert_near(blank as f64 * TICK_S, 2.0, 0.06);
        assert_near(sim.at().x, 70.0 - 1.5 * 6.0, 0.1);
        assert_eq!(
            (sim.truth().tally.falls, sim.truth().tally.wall_contacts),
            (1, 0)
        );
    }
}

#[test]
fn a_false_fix_is_trusted_and_passes() {
    let mut sim = sim(&["pose=absolute"]);
    sim.fault("false_fix");
    for (seconds, off_m) in [(2.9, 25.0), (0.3, 0.0)] {
        let pose = sim.pose_after(&[], seconds);
        assert!(pose.position_trusted);
        assert_near(pose.position().unwrap().distance(START), off_m, 1.5);
    }
}

#[test]
fn a_freeze_holds_the_character_and_its_pose_and_slow_ground_slows_it() {
    let mut sim = sim(&[]);
    let last = sim.pose_after(&[Forward], 1.0);
    let at = sim.at();
    sim.fault("freeze");
    let seen = sim.play(&[Forward], &[], 0.9);
    assert!(seen.iter().all(|it| it.pose.as_ref() == Some(&last)) && sim.at() == at);
    sim.fault("slow_ground:from=[0,0],to=[100,100]");
    sim.play(&[Forward], &[], 2.1);
    assert_near(sim.at().distance(at), 2.0 * 6.0 / 4.0, 0.1);
}
