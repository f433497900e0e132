//! The list of prompts: in players' screenshots, and painted with a real font.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use image::imageops;

use super::kit::Kit;
use super::paint::Canvas;
use super::real::screenshot;
use super::text::aids;
use super::*;
use crate::game::live::screen::{Aids, Reader, read_aided};
use crate::nav::Prompt;
use crate::testing::shared;

/// Each row's words, and how far down it is at 1080p. No other screenshot has a row.
const REAL_ROWS: [(&str, &[(&str, f64)]); 4] = [
    (
        "board-prompt.png",
        &[("登上滑索架", 712.0), ("设备详情", 774.0)],
    ),
    ("night.png", &[("齐纶", 725.0)]),
    ("rack-icons.png", &[("息壤中继器", 725.0)]),
    ("ship.png", &[("干员联络台", 694.0), ("骏卫", 756.0)]),
];

pub(super) fn kit() -> Kit {
    let font = Path::new("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc");
    let art = shared("data/maaend/resource/image");
    Kit::open(Some(font), Some(&art)).expect("this test needs fonts-wqy-microhei")
}

pub(super) fn real_screenshots() -> Vec<(String, RgbaImage)> {
    let files = crate::files::entries(shared("data/endfield/screens"));
    let names = files
        .iter()
        .map(|it| it.file_name().unwrap().display().to_string());
    let names = Vec::from_iter(names.filter(|it| it != "labels.csv"));
    assert!(names.len() >= 18);
    Vec::from_iter(
        names
            .into_iter()
            .map(|name| (name.clone(), screenshot(&name))),
    )
}

fn read(frame: &RgbaImage, aids: &Aids) -> (Reading, Vec<Prompt>) {
    let mut reading = still(frame, None);
    let prompts = read_aided(frame, &ScreenConfig::default(), aids, &mut reading);
    (reading, prompts.unwrap())
}

fn texts(prompts: &[Prompt]) -> Vec<&str> {
    prompts.iter().map(|it| it.text.as_str()).collect()
}

/// `frame` in a window of another shape, with what is in an outer quarter kept by its edge.
fn reshaped(frame: &RgbaImage, [width, height]: [u32; 2]) -> RgbaImage {
    let source = |at: u32, from: u32, to: u32, cuts: [u32; 2]| {
        let (cuts, half) = (cuts.map(|percent| from * percent / 100), (to - from) / 2);
        let from_middle = at.saturating_sub(half).clamp(cuts[0], cuts[1]);
        match at {
            _ if at < cuts[0] => at,
            _ if at >= cuts[1] + to - from => at - (to - from),
            _ => from_middle,
        }
    };
    RgbaImage::from_fn(width, height, |x, y| {
        let x = source(x, frame.width(), width, [25, 87]);
        frame[(x, source(y, frame.height(), height, [30, 90]))]
    })
}

#[test]
#[ignore = "needs ../shared"]
fn real_rows_are_read_and_no_others_however_the_picture_is_worn() {
    use Wear::{Height, Jpeg};
    let aids = aids();
    let cases: [(&[Wear], Option<[u32; 2]>); 10] = [
        (&[], None),
        (&[Height(720)], None),
        (&[Height(1440)], None),
        (&[Height(2160)], None),
        (&[Height(1080)], Some([2560, 1080])),
        (&[Height(1080)], Some([1920, 1200])),
        (&[Wear::DIMMED], None),
        (&[Wear::NIGHT_LIGHT], None),
        (&[Height(720), Jpeg(60)], None),
        (
            &[Height(720), Wear::DIMMED, Wear::NIGHT_LIGHT, Jpeg(70)],
            None,
        ),
    ];
    let mut wrong = Vec::new();
    for (file, original) in real_screenshots() {
        let rows = REAL_ROWS
            .iter()
            .find(|it| it.0 == file)
            .map_or(&[][..], |it| it.1);
        for (wear, shape) in cases {
            let frame = wear
                .iter()
                .fold(original.clone(), |frame, it| it.on(&frame));
            let frame = shape.map(|it| reshaped(&frame, it)).unwrap_or(frame);
            let (width, height) = (f64::from(frame.width()), f64::from(frame.height()));
            let scale = (width / 1920.0).min(height / 1080.0);
            let is_right = |(read, &(text, y)): (&Prompt, &(&str, f64))| {
                let [x_px, y_px] = read.at.unwrap_or_default().map(f64::from);
                let off = [
                    (x_px - width / 2.0) / scale - 414.0,
                    (y_px - height / 2.0) / scale + 540.0 - y,
                ];
                read.text == text && off[0].hypot(off[1]) < 5.0
            };
            let (_, prompts) = read(&frame, &aids);
            if prompts.len() != rows.len() || !prompts.iter().zip(rows).all(is_right) {
                wrong.push(format!("{file} {wear:?} {shape:?}: {prompts:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// `frame` with these rows from the usual first place down.
fn with_rows(frame: &RgbaImage, kit: &Kit, rows: &[&str], selected: usize) -> RgbaImage {
    let mut canvas = Canvas::new(frame.clone());
    for (index, text) in rows.iter().enumerate() {
        let middle = [1374.0, 712.0 + 62.0 * index as f32].map(|it| it * canvas.scale);
        overlay::row(kit, &mut canvas, text, middle, index == selected);
    }
    canvas.frame
}

#[test]
#[ignore = "needs ../shared and fonts-wqy-microhei"]
fn rows_in_either_language_are_read_over_real_scenery() {
    let (aids, kit) = (aids(), kit());
    let lists = [
        ["映火荞花", "中红柱状菌", "登上滑索架"],
        ["使用", "轻红柱状菌", "受蚀玉化叶"],
        ["Firebuckle", "Latch to Zipline Facility", "Red Bolete"],
        ["Interact", "Blighted Jadeleaf", "Depot Node"],
    ];
    let mut wrong = Vec::new();
    for file in [
        "arrow-covered",
        "day",
        "fog",
        "many-icons",
        "ship-1440p",
        "ship-720p",
    ] {
        let scenery = screenshot(&format!("{file}.png"));
        for (height, list) in [720, 1080]
            .into_iter()
            .flat_map(|it| lists.map(|list| (it, list)))
        {
            let frame = with_rows(&Wear::Height(height).on(&scenery), &kit, &list, 0);
            let (reading, prompts) = read(&frame, &aids);
            let rack = list
                .iter()
                .position(|it| it.contains("滑索") || it.contains("Zip"));
            let board_row = rack.and_then(|index| prompts.get(index)?.at);
            let all_say = prompts.iter().zip(list).all(|(row, text)| row.says(text));
            if prompts.len() != 3 || !all_say || reading.window.board_row != board_row {
                wrong.push(format!("{file} {height} {:?}", texts(&prompts)));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs ../shared and fonts-wqy-microhei"]
fn the_row_that_the_key_takes_comes_first_and_is_unread_if_it_is_not_seen() {
    let (aids, kit, day) = (aids(), kit(), screenshot("day.png"));
    let listed = |selected| read(&with_rows(&day, &kit, &["荞花", "仓库"], selected), &aids).1;
    assert_eq!(texts(&listed(1)), ["仓库", "荞花"]);
    assert_eq!(texts(&listed(9)), ["", "荞花", "仓库"]);
}

/// What a live reader makes of `frame`, when it is given only the parts that it asks for.
pub(super) fn look(
    reader: &mut Reader,
    kept: &mut RgbaImage,
    frame: &RgbaImage,
    t: f64,
) -> Reading {
    for it in reader.regions(kept) {
        let part = imageops::crop_imm(frame, it.left, it.top, it.width, it.height);
        imageops::replace(kept, &*part, it.left.into(), it.top.into());
    }
    reader.read(kept, t)
}

#[test]
#[ignore = "needs ../shared and fonts-wqy-microhei"]
fn a_row_is_never_given_the_words_of_an_earlier_one() {
    let (kit, day) = (kit(), Wear::Height(720).on(&screenshot("day.png")));
    let reader = Reader::new(&ScreenConfig::default(), &Cues::default());
    let (mut reader, mut kept) = (reader.with_aids(&Arc::new(aids())), day.clone());
    let lists: [(&[&str], bool); 9] = [
        (&["中红柱状菌"], true),
        (&["重红柱状菌"], true),
        (&["中红柱状菌"], false),
        (&[], false),
        (&["Red Bolete", "重红柱状菌"], true),
        (&["Red Boleta"], true),
        (&["Red Bolete Sample"], true),
        (&["Red Bolete"], false),
        (&[], false),
    ];
    for (list, is_new) in lists {
        let (frame, start) = (with_rows(&day, &kit, list, 0), Instant::now());
        for frames in 1.. {
            look(&mut reader, &mut kept, &frame, 0.0);
            let read = texts(reader.prompts().unwrap());
            assert_eq!(read.len(), list.len());
            assert!(
                read.iter().zip(list).all(|(a, b)| a.is_empty() || a == b),
                "{read:?}"
            );
            if read == list {
                assert_eq!(frames > 1, is_new, "{list:?}");
                break;
            }
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "{list:?} is never read"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn in_a_window_of_another_shape_no_row_means_none_only_once_one_has_been_read() {
    let [without, with] =
        ["day.png", "night.png"].map(|it| reshaped(&screenshot(it), [1920, 1200]));
    let reader = Reader::new(&ScreenConfig::default(), &Cues::default());
    let (mut reader, start) = (reader.with_aids(&Arc::new(aids())), Instant::now());
    reader.read(&without, 0.0);
    assert_eq!(reader.prompts(), None);
    while reader.prompts().is_none() {
        assert!(start.elapsed() < Duration::from_secs(60));
        reader.read(&with, 0.0);
    }
    reader.read(&without, 0.0);
    assert_eq!(reader.prompts(), Some(&[][..]));
}

#[test]
fn with_no_model_or_an_unfit_one_the_prompts_cannot_be_told() {
    let folder = tempfile::tempdir().unwrap();
    let frame = Painter::new(world("a"), 1280, 720)
        .paint(&scene(80.0, 80.0, 0.0))
        .clone();
    let reader = || {
        let reader = Reader::new(&ScreenConfig::default(), &Cues::default());
        reader.with_aids(&Arc::new(Aids::at(folder.path())))
    };
    let mut bare = reader();
    assert!(bare.read(&frame, 0.0).minimap && bare.prompts().is_none());
    crate::files::write_atomic(&folder.path().join("model/ocr/rec.onnx"), "").unwrap();
    let (mut unfit, start) = (reader(), Instant::now());
    while unfit.read(&frame, 0.0).minimap && unfit.prompts().is_some() {
        assert!(start.elapsed() < Duration::from_secs(60));
    }
    assert_eq!(unfit.prompts(), None);
}

/// Prints what `docs/figures.md` gives.
#[test]
#[cfg(unix)]
#[ignore = "needs ../shared"]
fn what_reading_costs() {
    use crate::game::live::screen::{rows, view::Screenshot};

    let (aids, config) = (aids(), ScreenConfig::default());
    let timed = |what: &str, times: u32, work: &mut dyn FnMut()| {
        let start = cpu_time::ProcessTime::now();
        (0..times).for_each(|_| work());
        println!("{what}: {:.2?}", start.elapsed() / times);
    };
    timed("loading the model", 1, &mut || assert!(aids.text().is_ok()));
    for height in [720, 1080, 2160] {
        for (file, count) in [("day.png", 0), ("night.png", 1), ("rack-icons.png", 1)] {
            let frame = Wear::Height(height).on(&screenshot(file));
            let view = Screenshot::new(&frame, &config).unwrap();
            let mut find = || assert_eq!(rows::find(&view).len(), count);
            timed(
                &format!("finding rows in {file} at {height}p"),
                50,
                &mut find,
            );
            for row in rows::find(&view) {
                let mut read = || assert!(aids.text().unwrap().read_plane(&row.line).is_some());
                timed("reading its row", 5, &mut read);
            }
        }
    }
}
