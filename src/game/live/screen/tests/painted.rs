//! Frames whose truth is known exactly.

use std::sync::Arc;

use image::imageops;

use super::*;
use crate::config::screen::HudFit;
use crate::game::live::screen::{MinimapMove, Reader, lettering, open_picture, save_picture};

pub(super) const TICK_S: f64 = 0.05;

fn painter() -> Painter {
    Painter::new(world("here"), 1280, 720)
}

fn reader(map: Option<&Map>) -> Reader {
    let mut reader = Reader::new(&ScreenConfig::default(), &Cues::default());
    reader.set_map(map.map(|map| Arc::new(prepared(map))));
    reader
}

pub(super) fn finish_search(reader: &Reader) {
    while reader.is_searching() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[track_caller]
fn assert_reads(reading: &Reading, truth: &Scene, case: impl std::fmt::Debug) {
    let (Some(heading), Some(fix)) = (reading.heading, reading.fix) else {
        panic!("{case:?}: {reading:?}");
    };
    assert!(
        heading.bearing.turn_to(truth.heading.unwrap()).abs() < 2.0,
        "{case:?}: {heading:?}"
    );
    assert!(heading.score > 0.8, "{case:?}: {heading:?}");
    assert!(
        fix.position.unwrap().distance(truth.position) < 0.2,
        "{case:?}: {fix:?}"
    );
    assert_eq!(reading.hud.to_hud(), truth.hud, "{case:?}");
}

fn heading_in(frame: &RgbaImage) -> Option<Bearing> {
    let config = ScreenConfig::default();
    let view = crate::game::live::screen::view::Screenshot::new(frame, &config)?;
    Some(crate::game::live::screen::arrow::read(&view)?.bearing)
}

#[test]
fn the_heading_is_read_all_the_way_round() {
    let mut painter = painter();
    for degrees in (0..50).map(|step| f64::from(step) * 7.3) {
        let read = heading_in(painter.paint(&scene(80.0, degrees / 3.0, degrees))).unwrap();
        assert!(
            read.turn_to(degrees.into()).abs() < 1.0,
            "{degrees} read as {read:?}"
        );
    }
}

#[test]
fn a_white_icon_touching_the_arrow_does_not_turn_it() {
    let mut painter = Painter::new(world("here"), 1920, 1080);
    for side in (0..12).map(|step| Bearing::new(f64::from(step) * 30.0)) {
        let mut frame = painter.paint(&scene(80.0, 80.0, 40.0)).clone();
        let out = side.step() * 11.0;
        blot(&mut frame, [out.x, -out.z], 6.0, [255; 3]);
        let read = heading_in(&frame).unwrap_or_else(|| panic!("none with an icon at {side:?}"));
        assert!(
            read.turn_to(40.0.into()).abs() < 2.0,
            "{read:?} with an icon at {side:?}"
        );
    }
}

#[test]
fn a_covered_arrow_has_no_heading_but_still_a_position() {
    let (mut painter, map) = (painter(), prepared(&world("here")));
    let marked = Scene {
        heading: None,
        ..scene(30.0, 90.0, 0.0)
    };
    let mut frames = vec![painter.paint(&marked).clone()];
    for (radius, colour) in [(8.0, [255; 3]), (14.0, [255; 3]), (14.0, [0; 3])] {
        let mut frame = painter.paint(&scene(30.0, 90.0, 10.0)).clone();
        blot(&mut frame, [0.0; 2], radius, colour);
        frames.push(frame);
    }
    for (index, frame) in frames.iter().enumerate() {
        let reading = still(frame, Some(&map));
        assert_eq!(reading.heading, None, "cover {index}");
        assert!(
            reading
                .fix
                .unwrap()
                .position
                .unwrap()
                .distance(marked.position)
                < 0.2
        );
    }
}

#[test]
fn no_minimap_is_no_pose() {
    let map = prepared(&world("here"));
    for world in [false, true] {
        let hidden = Scene {
            minimap: false,
            hud: hud(world, false, false),
            ..scene(80.0, 80.0, 0.0)
        };
        let reading = still(painter().paint(&hidden), Some(&map));
        assert_eq!(reading.hud.world, Some(world));
        assert_eq!(
            reading,
            Reading {
                hud: reading.hud,
                window: reading.window,
                ..Reading::default()
            }
        );
    }
}

#[test]
fn frames_that_cannot_be_read_say_nothing() {
    for (width, height, level) in [
        (0, 0, 0),
        (1, 1, 255),
        (4000, 2, 255),
        (320, 180, 255),
        (1280, 720, 0),
    ] {
        let frame = RgbaImage::from_pixel(width, height, Rgba([level; 4]));
        assert_eq!(
            still(&frame, None),
            Reading::default(),
            "{width} by {height}"
        );
    }
}

#[test]
fn noise_and_glare_show_nothing() {
    let (mut random, map) = (fastrand::Rng::with_seed(5), prepared(&world("here")));
    let glare = RgbaImage::from_pixel(1280, 720, Rgba([255; 4]));
    let mut noise = glare.clone();
    random.fill(&mut noise);
    for frame in [glare, noise] {
        let reading = still(&frame, Some(&map));
        assert!(!reading.minimap && reading.fix.is_none(), "{reading:?}");
        assert_eq!(reading.hud.to_hud(), hud(false, false, false));
    }
}

#[test]
fn the_wrong_map_gives_no_position() {
    let frame = painter().paint(&scene(80.0, 80.0, 0.0)).clone();
    assert_eq!(
        still(&frame, Some(&prepared(&world("elsewhere")))).fix,
        None
    );
}

#[test]
fn a_place_that_is_in_the_map_twice_gives_no_position() {
    let mut twice = world("here");
    let (once, side) = (twice.picture.clone(), twice.picture.width());
    twice.picture = RgbaImage::new(2 * side, side);
    imageops::tile(&mut twice.picture, &once);
    assert_eq!(
        still(
            painter().paint(&scene(80.0, 80.0, 0.0)),
            Some(&prepared(&twice))
        )
        .fix,
        None
    );
}

#[test]
fn a_map_picture_may_have_any_scale() {
    let truth = scene(12.3, 141.7, 200.0);
    let frame = painter().paint(&truth).clone();
    for factor in [0.7, 2.5] {
        let mut map = world("here");
        let side = (f64::from(map.picture.width()) * factor).round() as u32;
        map.picture = imageops::resize(&map.picture, side, side, FilterType::CatmullRom);
        map.pixels_per_metre *= factor;
        map.origin_px = map.origin_px.map(|pixels| pixels * factor);
        let reading = still(&frame, Some(&prepared(&map)));
        assert_reads(&reading, &truth, factor);
        assert!((reading.fix.unwrap().u - (12.3 + 80.0) * 0.75 * factor).abs() < 0.3);
    }
}

#[test]
fn all_is_read_in_a_window_of_any_size_and_shape() {
    let map = prepared(&world("here"));
    let truth = Scene {
        hud: hud(true, true, true),
        ..scene(100.4, 20.9, 301.0)
    };
    for size in [
        (1024, 768),
        (1366, 768),
        (1920, 1200),
        (2560, 1080),
        (3840, 2160),
    ] {
        let mut painter = Painter::new(world("here"), size.0, size.1);
        assert_reads(&still(painter.paint(&truth), Some(&map)), &truth, size);
    }
    for (width, height) in [(1280, 1024), (1720, 720)] {
        let mut barred = RgbaImage::new(width, height);
        let (left, top) = ((width - 1280) / 2, (height - 720) / 2);
        imageops::replace(
            &mut barred,
            painter().paint(&truth),
            left.into(),
            top.into(),
        );
        assert_reads(&still(&barred, Some(&map)), &truth, "black bars");
    }
}

#[test]
fn a_hud_that_is_scaled_by_height_is_read_once_the_config_says_so() {
    let wide = painter().paint(&scene(80.0, 80.0, 77.0)).clone();
    let narrow = imageops::crop_imm(&wide, 0, 0, 960, 720).to_image();
    assert_eq!(still(&narrow, None).heading, None);
    let config = ScreenConfig {
        hud_fit: HudFit::Height,
        ..ScreenConfig::default()
    };
    let heading = read_still(&narrow, &config, &Cues::default(), None)
        .heading
        .unwrap();
    assert!(heading.bearing.turn_to(77.0.into()).abs() < 1.0);
}

#[test]
fn all_is_read_dimmed_tinted_and_compressed() {
    let map = prepared(&world("here"));
    let truth = Scene {
        hud: hud(true, true, true),
        ..scene(55.5, 66.6, 123.0)
    };
    let frame = painter().paint(&truth).clone();
    for wear in [
        Wear::DIMMED,
        Wear::NIGHT_LIGHT,
        Wear::Gains([1.0, 0.5, 0.0]),
        Wear::Jpeg(60),
    ] {
        assert_reads(&still(&wear.on(&frame), Some(&map)), &truth, wear);
    }
}

#[test]
fn each_cue_is_read_in_the_frame_that_it_comes_and_goes() {
    let (mut painter, mut reader) = (painter(), reader(None));
    // On foot, at a rack, past it, back, on it, riding, on the next, and off.
    for bits in [1, 3, 1, 3, 4, 0, 4, 3, 1, 2] {
        let hud = hud(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        let frame = painter.paint(&Scene {
            hud,
            ..scene(80.0, 80.0, 0.0)
        });
        assert_eq!(reader.read(frame, 0.0).hud.to_hud(), hud);
    }
}

#[test]
fn the_prompts_row_is_placed_and_both_texts_of_the_hint_are_read() {
    for (height, row) in [(720, [916, 520]), (1440, [1832, 950])] {
        let mut painter = Painter::new(world("here"), height * 16 / 9, height);
        for aimed in [false, true] {
            let frame = painter.paint(&Scene {
                hud: hud(false, true, true),
                board_row: Some(row),
                aimed,
                ..scene(80.0, 80.0, 0.0)
            });
            let Reading { hud, window, .. } = still(frame, None);
            assert_eq!((hud.on_rack, window.height), (Some(true), Some(height)));
            let [x, y] = window.board_row.unwrap();
            assert!(x.abs_diff(row[0]).max(y.abs_diff(row[1])) <= 4, "{x}, {y}");
        }
    }
}

#[test]
fn a_prompt_in_an_unusual_column_is_found_within_eight_frames_and_then_kept() {
    let (mut frame, mut reader) = (
        painter().paint(&scene(80.0, 80.0, 0.0)).clone(),
        reader(None),
    );
    reader.read(&frame, 0.0);
    imageops::replace(
        &mut frame,
        &DynamicImage::from(lettering("登上滑索架", 16.0)),
        1100,
        600,
    );
    let seen: Vec<_> = (0..12)
        .map(|_| reader.read(&frame, 0.0).hud.board_prompt)
        .collect();
    assert_eq!(seen[7..], [Some(true); 5]);
}

#[test]
fn the_board_prompt_needs_all_its_characters_but_may_be_anywhere_in_its_area() {
    let plain = Painter::new(world("here"), 1920, 1080)
        .paint(&scene(80.0, 80.0, 0.0))
        .clone();
    for (words, left, top, shows) in [
        ("登上滑索架", 1313, 640, true),
        ("登上滑索架", 975, 551, true),
        ("登上滑索架", 1780, 1040, true),
        ("登上滑索架", 300, 700, false),
        ("离开滑索架", 1313, 700, false),
        ("登开滑索架", 1313, 700, false),
        ("登上滑索", 1313, 700, false),
    ] {
        let mut frame = plain.clone();
        imageops::replace(
            &mut frame,
            &DynamicImage::from(lettering(words, 24.0)),
            left,
            top,
        );
        assert_eq!(
            still(&frame, None).hud.board_prompt,
            Some(shows),
            "{words} at {left}"
        );
    }
}

#[test]
fn odometry_drifts_under_one_percent_at_a_walk_and_at_a_sprint() {
    for speed in [1.5, 9.0] {
        let (mut painter, mut reader) = (painter(), reader(None));
        let mut truth = scene(60.0, 60.0, 0.0);
        assert_eq!(
            reader.read(painter.paint(&truth), 0.0).odometry,
            MinimapMove::Restarted
        );
        let (mut reckoned, ticks) = (truth.position, 40);
        for tick in 1..=ticks {
            truth.position += Bearing::new(20.0 + f64::from(tick)).step() * (speed * TICK_S);
            match reader
                .read(painter.paint(&truth), f64::from(tick) * TICK_S)
                .odometry
            {
                MinimapMove::Step(step) => reckoned += step,
                other => panic!("{other:?} at tick {tick}"),
            }
        }
        let (error, walked) = (
            reckoned.distance(truth.position),
            speed * TICK_S * f64::from(ticks),
        );
        // The last reading's own error is not drift.
        assert!(error < 0.01 * walked + 0.05, "{error} m in {walked} m");
    }
}

#[test]
fn odometry_loses_trust_at_a_jump_but_not_at_a_gap() {
    let (mut painter, mut reader) = (painter(), reader(None));
    let mut read = |t, x, minimap| {
        reader
            .read(
                painter.paint(&Scene {
                    minimap,
                    ..scene(x, 80.0, 0.0)
                }),
                t,
            )
            .odometry
    };
    let is_step = |odometry, east: f64| matches!(odometry, MinimapMove::Step(step) if step.distance(Point::new(east, 0.0)) < 0.1);
    assert_eq!(read(0.0, 0.0, true), MinimapMove::Restarted);
    assert!(is_step(read(0.1, 0.0, true), 0.0));
    assert!(is_step(read(0.2, 20.0, true), 20.0));
    assert_eq!(read(0.3, 50.0, true), MinimapMove::Lost, "too far");
    assert_eq!(
        read(0.4, 160.0, true),
        MinimapMove::Lost,
        "nothing in common"
    );
    assert_eq!(read(0.5, 160.0, false), MinimapMove::NoMinimap);
    assert!(is_step(read(5.3, 157.0, true), -3.0));
    assert_eq!(read(10.4, 20.0, true), MinimapMove::Restarted);
    assert_eq!(read(f64::NAN, 20.0, true), MinimapMove::Restarted);
}

#[test]
fn the_position_is_found_off_the_tick_then_tracked_and_found_again_after_a_teleport() {
    let (mut painter, mut reader) = (painter(), reader(Some(&world("here"))));
    let mut t = 0.0;
    for mut truth in [scene(20.0, 20.0, 45.0), scene(130.0, 60.0, 45.0)] {
        t += 2.0;
        assert_eq!(reader.read(painter.paint(&truth), t).fix, None);
        finish_search(&reader);
        // Further than tracking reaches: odometry must carry the search's answer along.
        truth.position += Point::new(0.0, 15.0);
        for _ in 0..6 {
            t += TICK_S;
            truth.position += Point::new(0.31, 0.17);
            assert_reads(&reader.read(painter.paint(&truth), t), &truth, t);
        }
    }
}

#[test]
fn a_good_hint_saves_the_search_and_a_bad_one_misleads_nobody() {
    let truth = scene(20.0, 20.0, 45.0);
    let frame = painter().paint(&truth).clone();
    let mut reader = reader(Some(&world("here")));
    for bad in [
        Point3::new(90.0, 0.0, 20.0),
        Point3::new(1e300, 0.0, f64::NAN),
    ] {
        let mut reader = self::reader(Some(&world("here")));
        reader.hint(bad);
        assert_eq!(reader.read(&frame, 0.0).fix, None);
    }
    reader.hint(Point3::new(25.0, 0.0, 16.0));
    assert_reads(&reader.read(&frame, 0.0), &truth, "hinted");
    let on_rack = Scene {
        heading: None,
        hud: hud(false, false, true),
        ..truth
    };
    assert!(
        reader.read(painter().paint(&on_rack), TICK_S).fix.is_some(),
        "a covered arrow on a rack"
    );
}

#[test]
fn a_saved_map_opens_in_the_same_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    world("here").save(&path).unwrap();
    let (map, truth) = (MapPicture::open(&path).unwrap(), scene(3.0, 150.0, 9.0));
    assert!(map.is_placed());
    let mut painter = Painter::new(Map::open(&path).unwrap(), 1280, 720);
    assert_reads(&still(painter.paint(&truth), Some(&map)), &truth, "saved");
}

#[test]
fn the_account_id_is_blacked_out_in_a_window_of_any_shape() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    // With the width that the HUD is scaled to.
    for (width, height, hud_width) in [
        (640, 360, 640.0),
        (860, 360, 640.0),
        (860, 360, 860.0),
        (480, 360, 640.0),
    ] {
        let white = RgbaImage::from_pixel(width, height, Rgba([255, 255, 255, 0]));
        save_picture(&white, &ScreenConfig::default(), &path).unwrap();
        let saved = open_picture(&path).unwrap();
        for x in (0.054 * hud_width) as u32..(0.126 * hud_width) as u32 {
            for y in height - (0.034 * hud_width * 9.0 / 16.0) as u32..height {
                assert_eq!(saved[(x, y)], Rgba([0, 0, 0, 255]), "{x}, {y} of {width}");
            }
        }
        assert_eq!(saved[(width / 2, height - 1)], Rgba([255; 4]));
    }
}

#[test]
fn a_frame_of_which_only_the_regions_are_renewed_reads_as_the_whole_does() {
    for (width, height) in [(1280, 720), (1720, 720), (1024, 768)] {
        let mut painter = Painter::new(world("here"), width, height);
        let (mut of_whole, mut of_parts) = (reader(None), reader(None));
        let mut kept = RgbaImage::from_pixel(width, height, image::Rgba([200, 90, 255, 255]));
        let (mut random, mut pixels) = (fastrand::Rng::with_seed(width.into()), 0);
        let mut cues = Hud::default();
        for tick in 0..48 {
            let (t, was_on_foot) = (f64::from(tick) * TICK_S, cues.world);
            // The hint may be read a frame after the Esc label goes.
            cues = hud(random.u8(..4) > 0, random.bool(), false);
            cues.on_rack = !was_on_foot && !cues.world && random.bool();
            let frame = painter.paint(&Scene {
                hud: cues,
                board_row: Some([
                    width / 2 + 276,
                    random.u32(height * 6 / 10..height * 8 / 10),
                ]),
                aimed: random.bool(),
                ..scene(60.0 + 9.0 * t, 80.0, 100.0 * t)
            });
            for part in of_parts.regions(&kept) {
                let fresh = imageops::crop_imm(frame, part.left, part.top, part.width, part.height);
                imageops::replace(&mut kept, &*fresh, part.left.into(), part.top.into());
                pixels += part.width * part.height;
            }
            let reading = of_whole.read(frame, t);
            assert!(reading.heading.is_some());
            assert_eq!(of_parts.read(&kept, t), reading, "{width}, tick {tick}");
        }
        assert!(pixels / 48 < width * height / 6, "{pixels} at {width}");
    }
}
