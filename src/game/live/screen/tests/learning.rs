//! Teaching a cue, and the file that keeps it.

use std::path::Path;

use image::imageops;

use super::*;
use crate::game::live::screen::learn::LearnError;
use crate::game::live::screen::{Cue, learn, lettering};

/// A 720p frame with these words in the prompt's list, as another language would have others.
fn prompting(words: &str, top: i64) -> RgbaImage {
    let mut frame = Painter::new(world("here"), 1280, 720)
        .paint(&scene(80.0, 80.0, 0.0))
        .clone();
    imageops::replace(
        &mut frame,
        &RgbaImage::from_pixel(200, 120, Rgba([30, 30, 30, 255])),
        850,
        420,
    );
    imageops::replace(
        &mut frame,
        &DynamicImage::from(lettering(words, 16.0)),
        876,
        top,
    );
    frame
}

fn sees_prompt(frame: &RgbaImage, cues: &Cues) -> bool {
    read_still(frame, &ScreenConfig::default(), cues, None)
        .hud
        .to_hud()
        .board_prompt
}

#[test]
fn a_learnt_cue_is_read_elsewhere_in_the_list_and_at_another_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = Cues::path(folder.path());
    let (with, without) = ([prompting("SEC开SEC", 466)], [prompting("", 466)]);
    let learnt = learn(
        Cue::BoardPrompt,
        &with,
        &without,
        None,
        &ScreenConfig::default(),
    )
    .unwrap();
    assert!(!Cues::store(&path, Cue::BoardPrompt, Some(learnt.template)).unwrap());
    let (cues, later) = (
        Cues::load(&path).unwrap(),
        Wear::Height(1080).on(&prompting("SEC开SEC", 501)),
    );
    assert!(sees_prompt(&later, &cues) && !sees_prompt(&later, &Cues::default()));
    assert!(!sees_prompt(&prompting("SEC上SEC", 466), &cues));
    assert!(Cues::store(&path, Cue::BoardPrompt, None).unwrap());
    assert_eq!(Cues::load(&path).unwrap(), Cues::default());
}

#[test]
fn the_last_two_lessons_of_the_hint_on_a_rack_are_both_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, config) = (Cues::path(folder.path()), ScreenConfig::default());
    let hinting = |words: &str| {
        let (mut frame, ink) = (prompting("", 466), lettering(words, 16.0));
        imageops::replace(&mut frame, &DynamicImage::from(ink), 600, 680);
        frame
    };
    let texts = ["SEC开SEC", "上CES登", "滑ECS架"];
    for words in texts {
        let without = [prompting("", 466)];
        let learnt = learn(Cue::OnRack, &[hinting(words)], &without, None, &config).unwrap();
        Cues::store(&path, Cue::OnRack, Some(learnt.template)).unwrap();
    }
    let cues = Cues::load(&path).unwrap();
    let is_read = |words| {
        read_still(&hinting(words), &config, &cues, None)
            .hud
            .on_rack
    };
    assert_eq!(texts.map(is_read), [false, true, true].map(Some));
    Cues::store(&path, Cue::OnRack, None).unwrap();
    assert_eq!(Cues::load(&path).unwrap(), Cues::default());
}

#[test]
fn a_template_that_would_not_work_is_refused() {
    let failure = |with: &[RgbaImage], without: RgbaImage, place| {
        learn(
            Cue::BoardPrompt,
            with,
            &[without],
            place,
            &ScreenConfig::default(),
        )
        .unwrap_err()
    };
    let (shown, hidden) = (|| prompting("离开上", 466), || prompting("", 466));
    assert_eq!(failure(&[shown()], shown(), None), LearnError::NothingNew);
    assert_eq!(
        failure(&[shown(), hidden()], hidden(), None),
        LearnError::Missed(1)
    );
    assert_eq!(
        failure(&[shown()], prompting("离开上", 500), None),
        LearnError::Mistaken(0)
    );
    assert_eq!(
        failure(&[shown()], RgbaImage::new(9, 9), None),
        LearnError::Unreadable
    );
    assert_eq!(
        failure(&[shown()], hidden(), Some([900, 500, 60, 20])),
        LearnError::Missed(0)
    );
    for place in [[10, 10, 60, 20], [876, 466, 0, 0], [876, 466, u32::MAX, 20]] {
        assert_eq!(
            failure(&[shown()], hidden(), Some(place)),
            LearnError::BadBox
        );
    }
}

#[test]
fn the_first_version_of_the_file_still_opens() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/cues-v1.json");
    assert!(sees_prompt(
        &prompting("CES", 470),
        &Cues::load(&sample).unwrap()
    ));
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = Cues::path(folder.path());
    let file = |rows: &[&str]| {
        serde_json::json!({"version": 1, "templates": {"world": {"rows": rows}}}).to_string()
    };
    let mut ragged = ["0011223344556677"; 8];
    ragged[5] = "00";
    for (text, words) in [
        (r#"{"version": 2, "templates": []}"#.to_owned(), "newer"),
        ("{".to_owned(), "learn the cues again"),
        (file(&[]), "too small"),
        (file(&ragged), "differ in length"),
        (file(&["zz11223344556677"; 8]), "hexadecimal"),
    ] {
        std::fs::write(&path, &text).unwrap();
        let error = Cues::store(&path, Cue::World, None)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(words) && error.contains("cues.json"),
            "{error}"
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
