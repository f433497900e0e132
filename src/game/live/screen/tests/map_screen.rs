//! The map screen: painted, and in the one real screenshot of it.

use super::*;
use crate::config::Config;
use crate::game::live::screen::map_screen::*;
use crate::game::live::screen::{Aids, open_picture};
use crate::game::teleport_order::TeleportOrder;
use crate::testing::shared;

/// As `big-map.jpg` is labelled.
const CENTRE: Point = Point::new(-277.8, -242.6);
const METRES_A_PIXEL: f64 = 0.953;
const ICONS: [Pixel; 4] = [
    [532.0, 524.0],
    [806.0, 509.0],
    [645.0, 203.0],
    [739.0, 151.0],
];

fn real(file: &str) -> RgbaImage {
    open_picture(&shared(&format!("data/endfield/screens/{file}"))).unwrap()
}

fn real_map(id: &str) -> MapPicture {
    MapPicture::open(&shared(&format!("data/endfield/maps/{id}.png"))).unwrap()
}

fn place_of([x, y]: Pixel) -> Point {
    CENTRE + Point::new(x - 640.0, 360.0 - y) * METRES_A_PIXEL
}

fn order(icon: Point) -> TeleportOrder {
    TeleportOrder {
        map: "map01".into(),
        to: icon.into(),
        radius_m: 25.0,
        icon,
        reach_m: 14.0,
        points: ICONS.map(|it| (place_of(it), None)).into(),
    }
}

fn reader() -> MapReader {
    MapReader::new(
        &Config::default(),
        Aids::at(shared("data/maaend/resource")).into(),
    )
}

/// A window of `size` whose middle shows `middle` of `picture`, with `step` of its pixels to one.
fn looking_at(picture: &RgbaImage, middle: Pixel, step: f64, size: [usize; 2]) -> RgbaImage {
    let grey = sample(picture, &Lattice::around(middle, step, size), |it| {
        luma(colour(it))
    });
    RgbaImage::from_fn(size[0] as u32, size[1] as u32, |x, y| {
        let level = grey.at(x as usize, y as usize) as u8;
        Rgba([level, level, level, 255])
    })
}

fn fogged(mut frame: RgbaImage) -> RgbaImage {
    let edge = frame.width() * 43 / 100;
    let left = frame.enumerate_pixels_mut().filter(|(x, ..)| *x < edge);
    left.for_each(|(.., pixel)| *pixel = Rgba([70, 70, 70, 255]));
    frame
}

/// `big-map.jpg` with the icon that its panel hides.
fn without_panel() -> RgbaImage {
    let mut frame = real("big-map.jpg");
    let mind = open_picture(&shared(
        "data/maaend/resource/image/SceneManager/MapMind.png",
    ));
    image::imageops::replace(&mut frame, &mind.unwrap(), 1048, 18);
    frame
}

const WEARS: [&[Wear]; 5] = [
    &[],
    &[Wear::Height(1080), Wear::DIMMED],
    &[Wear::Height(1440), Wear::NIGHT_LIGHT],
    &[
        Wear::Height(900),
        Wear::DIMMED,
        Wear::NIGHT_LIGHT,
        Wear::Jpeg(70),
    ],
    &[Wear::Height(2160)],
];

fn worn(frame: &RgbaImage, wear: &[Wear]) -> RgbaImage {
    wear.iter()
        .fold(frame.clone(), |frame, wear| wear.on(&frame))
}

#[test]
fn a_painted_view_is_placed_at_any_zoom_and_shape_and_only_in_its_own_map() {
    let (map, config) = (world("here"), Config::default());
    let (own, other) = (prepared(&map), prepared(&world("elsewhere")));
    for (metres, size) in [
        (0.21, [1280, 720]),
        (0.37, [1720, 720]),
        (0.5, [960, 600]),
        (0.9, [1280, 720]),
    ] {
        let centre = Point::new(100.0 - 30.0 * metres, 70.0);
        let [u, v] = map.origin_px;
        let middle = [u + centre.x * 0.75, v - centre.z * 0.75];
        let frame = looking_at(&map.picture, middle, metres * 0.75, size);
        let view = MapView::of_still(&frame, &config, &own).unwrap();
        assert!(view.centre.distance(centre) < 0.5, "{view:?}");
        assert!(
            (view.metres_per_px / metres - 1.0).abs() < 0.005,
            "{view:?}"
        );
        assert_eq!(MapView::of_still(&frame, &config, &other), None);
    }
    for [width, height] in [[1, 1], [600, 340], [4000, 330]] {
        let blank = RgbaImage::from_pixel(width, height, Rgba([200; 4]));
        assert_eq!(MapView::of_still(&blank, &config, &own), None);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_view_is_placed_however_it_is_worn_zoomed_or_fogged() {
    let (shot, map) = (real("big-map.jpg"), real_map("map01"));
    let check = |case: &str, frame: &RgbaImage, centre: Point, metres: f64| {
        let view = MapView::of_still(frame, &Config::default(), &map).expect(case);
        let (off_m, share) = (
            view.centre.distance(centre),
            view.metres_per_px / metres - 1.0,
        );
        println!(
            "{case}: {off_m:.2} m and {:.2}% off, score {:.2}",
            100.0 * share,
            view.score
        );
        assert!(off_m < 3.0 && share.abs() < 0.01);
    };
    for wear in WEARS {
        let frame = worn(&shot, wear);
        let metres = METRES_A_PIXEL * 720.0 / f64::from(frame.height());
        check(&format!("{wear:?}"), &frame, CENTRE, metres);
        check("and fogged", &fogged(frame), CENTRE, metres);
    }
    for (zoom, middle) in [
        (1.6, [600.0, 400.0]),
        (2.9, [700.0, 430.0]),
        (4.75, [420.0, 500.0]),
    ] {
        let frame = looking_at(&shot, middle, 1.0 / zoom, [1280, 720]);
        check(
            &format!("zoomed {zoom}"),
            &frame,
            place_of(middle),
            METRES_A_PIXEL / zoom,
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_other_real_screenshot_passes_for_the_map() {
    let (map, config, mut reader) = (real_map("map01"), Config::default(), reader());
    let focus = Focus {
        wants_row: true,
        ..Focus::default()
    };
    let mut files = crate::files::entries(shared("data/endfield/screens"));
    files.retain(|it| !it.ends_with("labels.csv") && !it.ends_with("big-map.jpg"));
    assert!(files.len() >= 17);
    for file in files {
        let frame = open_picture(&file).unwrap();
        assert_eq!(MapView::of_still(&frame, &config, &map), None, "{file:?}");
        let screen = reader.read(&frame, &order(CENTRE), &map, focus);
        assert_eq!(screen, MapScreen::Unknown, "{file:?}");
    }
    assert_eq!(
        MapView::of_still(&real("big-map.jpg"), &config, &real_map("map02")),
        None
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_panel_title_and_icons_are_read() {
    let (map, mut reader) = (real_map("map01"), reader());
    let mut read = |frame: &RgbaImage, icon: Pixel| {
        let focus = Focus {
            wants_row: true,
            ..Focus::default()
        };
        reader.read(frame, &order(place_of(icon)), &map, focus)
    };
    let ground = |screen| match screen {
        MapScreen::Ground(ground) => ground,
        other => panic!("{other:?}"),
    };
    for wear in WEARS {
        let frame = worn(&real("big-map.jpg"), wear);
        let unit_px = f64::from(frame.height()) / 720.0;
        let is_at = |seen: Pixel, at: Pixel| gap_px(seen.map(|it| it / unit_px), at) < 3.0;
        let panel = read(&frame, ICONS[0]);
        assert!(
            matches!(panel, MapScreen::Panel { is_point: Some(true), button: Some(at) } if is_at(at, [1223.0, 661.0])),
            "{wear:?}: {panel:?}"
        );
        let frame = worn(&without_panel(), wear);
        for icon in ICONS {
            let seen = ground(read(&frame, icon));
            assert!(
                matches!(seen.icon, Some((IconLook::Gold, at)) if is_at(at, icon)),
                "{wear:?}: {seen:?}"
            );
            assert_eq!(
                (seen.area, seen.points.len()),
                (Some((0, "枢纽区".into())), ICONS.len())
            );
            assert!(!seen.is_filtered && seen.overview.is_none());
        }
        // A pylon, a gate, a mine, a label and the core.
        let others = [
            [618.0, 347.0],
            [484.0, 200.0],
            [583.0, 575.0],
            [670.0, 473.0],
            [513.0, 287.0],
        ];
        for other in others {
            let seen = ground(read(&frame, other));
            assert_eq!(seen.icon, None, "{wear:?} at {other:?}");
            let is_clear = |at: &Pixel| {
                let at = at.map(|it| it / unit_px);
                others.iter().chain(&ICONS).all(|&it| gap_px(it, at) > 16.0)
            };
            assert!(
                seen.bare.len() > 40 && seen.bare.iter().all(is_clear),
                "{wear:?}: {seen:?}"
            );
        }
    }
    let grey = DynamicImage::from(without_panel()).grayscale().into_rgba8();
    for icon in ICONS {
        assert!(matches!(
            ground(read(&grey, icon)).icon,
            Some((IconLook::Grey, _))
        ));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_row_is_found_among_the_real_maps_labels() {
    let mut frame = without_panel();
    let name = image::imageops::crop_imm(&frame, 970, 50, 130, 32).to_image();
    let names = image::imageops::crop_imm(&frame, 30, 110, 230, 54).to_image();
    image::imageops::replace(&mut frame, &names, 850, 380);
    image::imageops::replace(&mut frame, &name, 890, 440);
    let focus = Focus {
        wants_row: true,
        ..Focus::default()
    };
    let seen = reader().read(&frame, &order(CENTRE), &real_map("map01"), focus);
    assert!(
        matches!(seen, MapScreen::List([x, y]) if (900.0..1000.0).contains(&x) && (y - 456.0).abs() < 5.0),
        "{seen:?}"
    );
}
