//! Another game's minimap: taught from one painted frame, and read in others.

use image::{Rgba, RgbaImage};

use crate::config::screen::{HudFit, MinimapShape, ScreenConfig};
use crate::game::live::screen::{Cues, LearnError, MinimapLesson, MinimapMove, Reader, teach};
use crate::geo::{Bearing, Point};

const BLOCKS: f64 = 64.0;

/// A square minimap of blocks at the bottom left, and a yellow spearhead with a stem.
fn frame(size: [u32; 2], hud_scale: f64, at: [i32; 2], heading: f64) -> RgbaImage {
    let (side, (sin, cos)) = (200.0 * hud_scale, heading.to_radians().sin_cos());
    let middle = [110.0 * hud_scale, f64::from(size[1]) - 110.0 * hud_scale];
    let colour = |x: f64, y: f64| {
        let [east, north] = [x - middle[0], middle[1] - y];
        let [right, ahead] =
            [east * cos - north * sin, east * sin + north * cos].map(|it| it / hud_scale);
        let is_head = (-4.0..12.0 - 2.0 * right.abs()).contains(&ahead);
        let is_stem = right.abs() < 2.0 && (-9.0..0.0).contains(&ahead);
        let [x, z] = [(east, at[0]), (north, at[1])]
            .map(|(px, at)| (px / side * BLOCKS).floor() as i32 + at);
        match () {
            () if is_head || is_stem => [250.0, 220.0, 20.0],
            () if east.abs().max(north.abs()) > side / 2.0 => [90.0, 140.0, 230.0],
            () => {
                let mut random = fastrand::Rng::with_seed((x * 7919 + z) as u64);
                [60.0, 170.0, 120.0].map(|most| most * random.f64())
            }
        }
    };
    RgbaImage::from_fn(size[0], size[1], |x, y| {
        let corners = [[0.25, 0.25], [0.25, 0.75], [0.75, 0.25], [0.75, 0.75]];
        let samples = corners.map(|it| colour(f64::from(x) + it[0], f64::from(y) + it[1]));
        let [red, green, blue] =
            [0, 1, 2].map(|it| samples.iter().map(|rgb| rgb[it] / 4.0).sum::<f64>() as u8);
        Rgba([red, green, blue, 255])
    })
}

fn taught(heading: f64, place: [u32; 4]) -> Result<ScreenConfig, LearnError> {
    let lesson = MinimapLesson {
        place,
        across_m: BLOCKS,
        shape: MinimapShape::Square,
    };
    let usual = ScreenConfig {
        hud_fit: HudFit::Fixed,
        ..ScreenConfig::default()
    };
    let (config, read) = teach(&frame([640, 480], 1.0, [0; 2], heading), lesson, &usual)?;
    assert!(
        read.bearing.turn_to(Bearing::new(heading)).abs() < 2.0,
        "{heading}: {read:?}"
    );
    Ok(config)
}

#[test]
fn it_is_read_at_any_heading_in_a_window_and_a_hud_of_another_size() {
    let mut random = fastrand::Rng::with_seed(1);
    for (size, hud_scale) in [
        ([640, 480], 1.0),
        ([900, 500], 1.25),
        ([500, 700], 0.8),
        ([800, 600], 2.0),
    ] {
        let config = taught(360.0 * random.f64(), [9, 271, 200, 200]).unwrap();
        config.check_ranges().unwrap();
        let (mut reader, mut at) = (Reader::new(&config, &Cues::default()), [0; 2]);
        for tick in 0..16 {
            let (step, heading) = (
                [random.i32(-1..=1), random.i32(-1..=1)],
                360.0 * random.f64(),
            );
            at = [at[0] + step[0], at[1] + step[1]];
            let reading = reader.read(&frame(size, hud_scale, at, heading), f64::from(tick) / 20.0);
            let read = reading
                .heading
                .unwrap_or_else(|| panic!("{size:?}, {heading}"))
                .bearing;
            assert!(
                read.turn_to(Bearing::new(heading)).abs() < 2.5,
                "{heading} read as {read:?}"
            );
            assert!(reading.to_hud().world);
            match reading.odometry {
                MinimapMove::Step(moved) => {
                    assert!(moved.distance(Point::from(step.map(f64::from))) < 0.3)
                }
                other => assert_eq!((other, tick), (MinimapMove::Restarted, 0)),
            }
        }
        let covered = RgbaImage::from_pixel(size[0], size[1], Rgba([250, 220, 20, 255]));
        assert!(!reader.read(&covered, 1.0).minimap);
    }
}

#[test]
fn a_box_that_is_off_the_picture_or_has_no_arrow_in_its_middle_is_refused() {
    assert!(matches!(
        taught(0.0, [500, 300, 200, 200]),
        Err(LearnError::BadMinimapBox)
    ));
    assert!(matches!(
        taught(0.0, [400, 20, 200, 200]),
        Err(LearnError::NoArrow)
    ));
}
