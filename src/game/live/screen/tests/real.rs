//! Players' screenshots, against their labels. Run with `--nocapture` for the figures.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::game::live::screen::odometry::{Odometer, Ring};
use crate::game::live::screen::reader::SURE_ARROW;
use crate::game::live::screen::tiers::Tier;
use crate::game::live::screen::view::Screenshot;
use crate::game::live::screen::{Cue, MinimapMove, Tiers, arrow, fix, learn, open_picture};
use crate::testing::shared;

#[derive(Deserialize)]
struct Label {
    file: String,
    minimap: u8,
    heading: Option<f64>,
    map: Option<String>,
    u: Option<f64>,
    v: Option<f64>,
    board_prompt: u8,
}

pub(super) fn screenshot(file: &str) -> RgbaImage {
    open_picture(&shared(&format!("data/endfield/screens/{file}"))).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn a_veiled_screenshot_reads_as_the_whole_does() {
    use crate::game::live::screen::{read_still, veiled};

    let config = ScreenConfig::default();
    for Label { file, .. } in labels() {
        let whole = screenshot(&file);
        let [whole, veiled] = [&whole, &veiled(&whole, &config)].map(|frame| {
            let read = read_still(frame, &config, &Cues::default(), None);
            let heading = read.heading.map(|it| it.bearing.degrees().round());
            (read.minimap, heading, read.hud.board_prompt == Some(true))
        });
        assert_eq!(veiled, whole, "{file}");
    }
}

fn labels() -> Vec<Label> {
    let mut file = csv::Reader::from_path(shared("data/endfield/screens/labels.csv")).unwrap();
    let labels: Vec<Label> = file.deserialize().map(Result::unwrap).collect();
    assert!(labels.len() >= 18);
    labels
}

fn maps() -> BTreeMap<&'static str, MapPicture> {
    let open = |id| MapPicture::open(&shared(&format!("data/endfield/maps/{id}.png"))).unwrap();
    ["base01", "map01", "map02"].map(|id| (id, open(id))).into()
}

/// The top left of the frame, turned clockwise about the minimap's centre and then shifted.
fn moved(frame: &RgbaImage, degrees: f64, shift: [f64; 2]) -> RgbaImage {
    let scale = f64::from(frame.width()) / 1920.0;
    let (centre, (sin, cos)) = (
        [162.0 * scale, 166.5 * scale],
        degrees.to_radians().sin_cos(),
    );
    let span = (60.0 * scale) as u32..(270.0 * scale) as u32;
    let mut out = frame.clone();
    for (col, row) in span
        .clone()
        .flat_map(|col| span.clone().map(move |row| (col, row)))
    {
        let x = f64::from(col) + 0.5 - centre[0] - shift[0];
        let y = f64::from(row) + 0.5 - centre[1] - shift[1];
        let from = [centre[0] + x * cos + y * sin, centre[1] - x * sin + y * cos]
            .map(|at| at as f32 - 0.5);
        out[(col, row)] = image::imageops::interpolate_bilinear(frame, from[0], from[1]).unwrap();
    }
    out
}

fn check_labels(wear: &[Wear]) {
    let maps = maps();
    let (mut worst_degrees, mut worst_pixels, mut lowest_score) = (0.0_f64, 0.0_f64, 1.0_f64);
    for label in labels() {
        let frame = wear
            .iter()
            .fold(screenshot(&label.file), |frame, wear| wear.on(&frame));
        let reading = still(&frame, Some(&maps[label.map.as_deref().unwrap_or("map01")]));
        let case = format!("{}: {reading:?}", label.file);
        assert_eq!(reading.minimap, label.minimap == 1, "{case}");
        assert_eq!(
            reading.hud.to_hud(),
            hud(label.minimap == 1, label.board_prompt == 1, false),
            "{case}"
        );
        if let Some(row) = reading.window.board_row {
            let [x, y] = row.map(|at| at * 1080 / frame.height());
            assert!(x.abs_diff(1374).max(y.abs_diff(712)) <= 6, "{case}");
        }
        assert_eq!(reading.heading.is_some(), label.heading.is_some(), "{case}");
        assert_eq!(reading.fix.is_some(), label.map.is_some(), "{case}");
        if let Some((read, labelled)) = reading.heading.zip(label.heading) {
            worst_degrees = worst_degrees.max(read.bearing.turn_to(labelled.into()).abs());
            assert!(worst_degrees <= 3.0 && read.score >= 0.6, "{case}");
        }
        if let (Some(fix), Some(u), Some(v)) = (reading.fix, label.u, label.v) {
            worst_pixels = worst_pixels.max((fix.u - u).hypot(fix.v - v));
            lowest_score = lowest_score.min(fix.score);
            assert!(worst_pixels <= 2.0, "{case}");
        }
    }
    println!(
        "{wear:?}: within {worst_degrees:.1}° and {worst_pixels:.1} px, scores from {lowest_score:.2}"
    );
}

fn check_turns_and_shifts(wear: &[Wear]) {
    let (config, maps) = (ScreenConfig::default(), maps());
    let mut random = fastrand::Rng::with_seed(3);
    let (mut turns, mut steps, mut fixes) = (Vec::new(), Vec::new(), Vec::new());
    for label in labels().iter().filter(|label| label.minimap == 1) {
        let frame = wear
            .iter()
            .fold(screenshot(&label.file), |frame, wear| wear.on(&frame));
        let before = Screenshot::new(&frame, &config).unwrap();
        for _ in 0..if label.heading.is_some() { 8 } else { 0 } {
            let degrees = random.f64() * 360.0;
            let turned = moved(&frame, degrees, [0.0; 2]);
            let [from, to] = [&before, &Screenshot::new(&turned, &config).unwrap()].map(|view| {
                arrow::read(view).unwrap_or_else(|| panic!("{} turned {degrees}", label.file))
            });
            turns.push(from.bearing.turned(degrees).turn_to(to.bearing).abs());
        }
        let metres_a_pixel = config.metres_across / f64::from(frame.width());
        for reach in [1.0, 3.0, 10.0] {
            let shift = [0, 1].map(|_| (random.f64() * 2.0 - 1.0) * reach);
            let truth = Point::new(-shift[0], shift[1]) * metres_a_pixel;
            let shifted = moved(&frame, 0.0, shift);
            let after = Screenshot::new(&shifted, &config).unwrap();
            let mut odometer = Odometer::new();
            odometer.advance(Ring::of(&before), 0.0, &config);
            let MinimapMove::Step(step) = odometer.advance(Ring::of(&after), 0.05, &config) else {
                panic!("{} lost after {shift:?}", label.file);
            };
            steps.push(step.distance(truth) / metres_a_pixel);
            if let (Some(id), Some(u), Some(v)) = (&label.map, label.u, label.v) {
                let map = &maps[id.as_str()];
                let settle = |view, near| fix::settle(view, map, near).unwrap().at;
                let expected = map.stepped(settle(&before, [u, v]), truth);
                let found = settle(&after, expected.map(f64::round));
                fixes.push((found[0] - expected[0]).hypot(found[1] - expected[1]));
            }
        }
    }
    let (turn, step, fix) = (
        percentile(turns, 0.95),
        percentile(steps, 1.0),
        percentile(fixes, 1.0),
    );
    println!(
        "{wear:?}: turns {turn:.2}° at P95; shifts within {step:.2} screen px, {fix:.2} map px"
    );
    assert!(turn <= 2.0 && step <= 0.25 && fix <= 0.25);
}

macro_rules! with_wear {
    ($($name:ident: $wear:expr;)+) => {$(
        mod $name {
            use super::*;

            #[test]
            #[ignore = "needs ../shared"]
            fn the_labels_are_read() {
                check_labels(&$wear);
            }

            #[test]
            #[ignore = "needs ../shared"]
            fn turns_and_shifts_are_measured() {
                check_turns_and_shifts(&$wear);
            }
        }
    )+};
}

with_wear! {
    as_taken: [];
    at_720p: [Wear::Height(720)];
    at_2160p: [Wear::Height(2160)];
    compressed: [Wear::Height(720), Wear::HalfChroma, Wear::Jpeg(60)];
    dimmed: [Wear::DIMMED];
    tinted: [Wear::NIGHT_LIGHT];
    all_at_once: [Wear::Height(720), Wear::Gains([0.6, 0.45, 0.27]), Wear::Jpeg(70)];
}

#[test]
#[ignore = "needs ../shared"]
fn the_wrong_map_gives_no_position() {
    let maps = maps();
    for label in labels().iter().filter(|label| label.minimap == 1) {
        let frame = screenshot(&label.file);
        for (id, map) in maps
            .iter()
            .filter(|(id, _)| label.map.as_deref() != Some(**id))
        {
            assert_eq!(still(&frame, Some(map)).fix, None, "{} on {id}", label.file);
        }
    }
}

/// Menus, icons, lettering and scenery, each put where the arrow should be.
#[test]
#[ignore = "needs ../shared"]
fn other_white_things_hardly_ever_pass_for_the_arrow() {
    let (mut random, mut mistakes, mut tried) = (fastrand::Rng::with_seed(4), Vec::new(), 0);
    for label in labels() {
        let frame = screenshot(&label.file);
        let is_bright = |[x, y]: &[f64; 2]| {
            let pixel = frame[(
                (x * f64::from(frame.width())) as u32,
                (y * f64::from(frame.height())) as u32,
            )];
            pixel.0.iter().all(|&channel| channel > 200) && (x - 0.0844).hypot(y - 0.1542) > 0.02
        };
        let places = (0..200_000).map(|_| [random.f64(), random.f64()]);
        for [minimap_x, minimap_y] in places.filter(is_bright).take(200) {
            let config = ScreenConfig {
                minimap_x,
                minimap_y,
                ..ScreenConfig::default()
            };
            let heading = Screenshot::new(&frame, &config).and_then(|view| arrow::read(&view));
            tried += 1;
            mistakes.extend(
                heading.map(|heading| (label.file.clone(), minimap_x, minimap_y, heading.score)),
            );
        }
    }
    println!(
        "{} of {tried} white places pass for an arrow: {mistakes:?}",
        mistakes.len()
    );
    assert!(tried > 2000 && mistakes.len() * 1000 <= tried);
    // None would make a screen with no minimap seem to have one.
    assert!(mistakes.iter().all(|mistake| mistake.3 < SURE_ARROW));
}

#[test]
#[ignore = "needs ../shared"]
fn a_white_icon_touching_the_arrow_never_turns_it_and_seldom_hides_it() {
    let (config, mut read, mut tried) = (ScreenConfig::default(), 0, 0);
    for label in labels() {
        let Some(labelled) = label.heading else {
            continue;
        };
        let clean = screenshot(&label.file);
        for side in (0..12).map(|step| Bearing::new(f64::from(step) * 30.0)) {
            let (mut frame, out) = (clean.clone(), side.step() * 12.0);
            blot(&mut frame, [out.x, -out.z], 6.0, [255; 3]);
            tried += 1;
            if let Some(heading) = arrow::read(&Screenshot::new(&frame, &config).unwrap()) {
                let error = heading.bearing.turn_to(labelled.into());
                assert!(
                    error.abs() <= 3.0,
                    "{}, icon at {side:?}: {error}",
                    label.file
                );
                read += 1;
            }
        }
    }
    println!("with an icon painted over its edge, {read} of {tried} arrows are read");
    assert!(read * 100 >= tried * 95);
}

#[test]
#[ignore = "needs ../shared"]
fn odometry_does_not_join_two_different_places() {
    let config = ScreenConfig::default();
    let frames = [
        "fog",
        "many-icons",
        "day",
        "ship",
        "underground",
        "board-prompt",
        "arrow-covered",
    ]
    .map(|name| screenshot(&format!("{name}.png")));
    let ring = |frame| Ring::of(&Screenshot::new(frame, &config).unwrap());
    for (index, first) in frames.iter().enumerate() {
        for second in &frames[..index] {
            let mut odometer = Odometer::new();
            odometer.advance(ring(first), 0.0, &config);
            assert_eq!(
                odometer.advance(ring(second), 0.05, &config),
                MinimapMove::Lost
            );
        }
    }
}

/// These were taken a few metres apart, by day and by night, over different scenery.
#[test]
#[ignore = "needs ../shared"]
fn odometry_agrees_with_the_map_between_two_screenshots() {
    let (config, map) = (ScreenConfig::default(), &maps()["map02"]);
    let (mut odometer, mut last) = (Odometer::new(), None);
    for file in ["night.png", "day.png", "rack-icons.png", "night.png"] {
        let frame = screenshot(file);
        let here = still(&frame, Some(map)).fix.unwrap().position.unwrap();
        let odometry = odometer.advance(
            Ring::of(&Screenshot::new(&frame, &config).unwrap()),
            0.0,
            &config,
        );
        if let Some(last) = last.replace(here) {
            println!("{file}: {odometry:?} against {:?}", here - last);
            assert!(
                matches!(odometry, MinimapMove::Step(step) if step.distance(here - last) < 0.3)
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn cues_learnt_from_two_screenshots_read_all_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let (path, config) = (Cues::path(folder.path()), ScreenConfig::default());
    for (cue, with, without) in [
        (Cue::BoardPrompt, "board-prompt.png", "day.png"),
        (Cue::World, "night.png", "dungeon-b.jpg"),
    ] {
        let learnt = learn(
            cue,
            &[screenshot(with)],
            &[screenshot(without)],
            None,
            &config,
        )
        .unwrap();
        println!("{cue}: {:?}", learnt.place);
        Cues::store(&path, cue, Some(learnt.template)).unwrap();
    }
    let cues = Cues::load(&path).unwrap();
    for label in labels() {
        let frame = Wear::NIGHT_LIGHT.on(&Wear::Height(720).on(&screenshot(&label.file)));
        let seen = read_still(&frame, &config, &cues, None).hud.to_hud();
        assert_eq!(
            seen,
            hud(label.minimap == 1, label.board_prompt == 1, false),
            "{}",
            label.file
        );
    }
}

/// No real tier is at hand, so each map's picture stands in for one, laid over either map.
#[test]
#[ignore = "needs ../shared"]
fn in_the_games_own_art_a_tier_is_chosen_only_if_it_is_what_the_minimap_shows() {
    let path = |id: &str| shared(&format!("data/endfield/maps/{id}.png"));
    let tier = |id: &str| {
        let size_px: [u32; 2] = open_picture(&path(id)).unwrap().dimensions().into();
        let (scale, [u, v]) = Placing::known(id, size_px).unwrap();
        let north_west = Point::new(-u, v) * scale.recip();
        let span = Point::new(size_px[0].into(), -f64::from(size_px[1])) * scale.recip();
        Tier {
            name: id.into(),
            picture: path(id),
            size_px,
            north_west,
            south_east: north_west + span,
            floor_y: None,
        }
    };
    for (surface, below) in [("map01", "map02"), ("map02", "map01")] {
        let tiers = Tiers {
            tiers: vec![tier(below)],
        };
        let map = MapPicture::open(&path(surface)).unwrap().with_tiers(tiers);
        for label in labels() {
            let expected = [(surface, None), (below, Some(0))];
            let expected = expected
                .iter()
                .find(|(id, _)| label.map.as_deref() == Some(id));
            let fix = still(&screenshot(&label.file), Some(&map)).fix;
            assert_eq!(
                fix.map(|fix| fix.tier),
                expected.map(|it| it.1),
                "{} over {surface}",
                label.file
            );
        }
    }
}
