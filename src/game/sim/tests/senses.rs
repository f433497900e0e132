use super::*;
use crate::nav::Key::Forward;

fn readings_at_rest(settings: &[&str]) -> Vec<Pose> {
    let mut sim = sim(settings);
    sim.advance(1.0);
    (0..20_000).filter_map(|_| sim.observe().pose).collect()
}

fn heading_errors(settings: &[&str]) -> Vec<f64> {
    let error = |pose: &Pose| Bearing::new(90.0).turn_to(pose.heading.unwrap()).abs();
    let mut errors: Vec<f64> = readings_at_rest(settings).iter().map(error).collect();
    errors.sort_by(f64::total_cmp);
    errors
}

#[test]
fn headings_err_as_measured_on_real_screens() {
    let errors = heading_errors(&[]);
    assert_near(errors.iter().sum::<f64>() / 20_000.0, 1.3, 0.03);
    assert_near(errors[19_000], 3.1, 0.15);
    let wild = heading_errors(&["wild_heading_share=0.01"]);
    assert_near(
        wild.iter().filter(|&&error| error > 10.0).count() as f64,
        190.0,
        45.0,
    );
}

#[test]
fn an_absolute_pose_is_noisy_and_does_not_drift() {
    let poses = readings_at_rest(&["pose=absolute"]);
    let squares = poses.iter().map(|pose| (pose.x.unwrap() - START.x).powi(2));
    assert_near((squares.sum::<f64>() / 20_000.0).sqrt(), 0.15, 0.005);

    let mut sim = sim(&["pose=absolute"]);
    let pose = sim.pose_after(&[Forward], 50.0);
    assert!(pose.absolute && !pose.sync_needed);
    assert_near(pose.x.unwrap(), sim.at().x - 0.6, 0.5);
}

#[test]
fn the_pose_and_the_feed_are_late() {
    let mut sim = sim(&[
        "drift=0",
        "pose_delay_s=0.25",
        "feed_period_s=5",
        "feed_lag_s=2",
    ]);
    sim.play(&[Forward], &[], 10.0);
    let (mut feed_x, mut samples) = (sim.feed().unwrap().position.x, 0);
    for _ in 0..400 {
        let pose = sim.pose_after(&[Forward], TICK_S);
        assert_near(sim.now() - pose.sample_t.unwrap(), 0.25, 1e-9);
        assert_near(sim.at().x - pose.x.unwrap(), 0.25 * 6.0, 1e-6);
        if std::mem::replace(&mut feed_x, pose.ws_xyz.unwrap().x) != feed_x {
            assert_near(sim.at().x - feed_x, 2.0 * 6.0, TICK_S * 6.0);
            samples += 1;
        }
    }
    assert_eq!(samples, 4);
}

#[test]
fn drift_grows_with_distance_until_a_rest_takes_it_out() {
    let mut total_m = [0.0; 2];
    for seed in 0..20 {
        let mut sim = sim_on(field(), Vec::new(), &["pose_delay_s=0"], seed);
        for total_m in &mut total_m {
            let pose = sim.pose_after(&[Forward], 100.0 / 6.0 - 0.1);
            *total_m += pose.position().unwrap().distance(sim.at());
            assert_eq!(pose.sync_needed, sim.at().x > 160.0);
        }
        let pose = sim.pose_after(&[], 3.5);
        assert!(pose.rest && pose.sync_checked && !pose.sync_needed && pose.sync_seq == 2);
        assert_near(pose.position().unwrap().distance(sim.at()), 0.0, 1e-9);
    }
    assert_near(total_m[0] / 20.0, 1.0, 0.15);
    assert_near(total_m[1] / 20.0, 2.0, 0.3);
}

#[test]
fn drawn_conditions_fill_their_ranges_and_keep_what_is_set() {
    let drawn: Vec<Conditions> = (0..1000)
        .map(|seed| Conditions::default().drawn(seed))
        .collect();
    let spans = |key: fn(&Conditions) -> f64, low: f64, high: f64| {
        let values = || drawn.iter().map(key);
        let slack = (high - low) / 50.0;
        assert_near(values().fold(f64::MAX, f64::min), low + slack, slack);
        assert_near(values().fold(f64::MIN, f64::max), high - slack, slack);
    };
    spans(|it| it.walk_speed, 1.125, 1.875);
    spans(|it| it.run_speed, 4.5, 7.5);
    spans(|it| it.sprint_speed, 6.75, 11.25);
    spans(|it| it.zip_speed, 13.5, 22.5);
    spans(|it| it.speed_up_s, 0.2, 0.4);
    spans(|it| it.slide_m, 0.5, 1.0);
    spans(|it| it.yaw_gain, 0.5, 2.0);
    spans(|it| it.input_delay_s, 0.05, 0.15);
    spans(|it| it.pose_delay_s, 0.1, 0.25);
    spans(|it| it.wild_heading_share, 0.0, 0.01);
    spans(|it| it.drift, 0.01, 0.02);
    spans(|it| it.position_noise_m, 0.15, 0.4);
    spans(|it| it.feed_period_s, 1.0, 5.0);
    spans(|it| it.feed_lag_s, 0.5, 2.0);
    assert_eq!(
        Conditions {
            yaw_gain: 1.9,
            ..Conditions::default()
        }
        .drawn(7)
        .yaw_gain,
        1.9
    );
}
