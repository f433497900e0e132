//! Pages, loading screens and black.

use std::sync::Arc;

use super::kit::Kit;
use super::paint::Canvas;
use super::prompts::{kit, look, real_screenshots};
use super::text::aids;
use super::*;
use crate::game::live::screen::{Aids, Reader};
use crate::nav::Cover::{self, Black, Loading, Page, Unknown};

/// A live reader that is shown one screen after another.
struct Watcher {
    reader: Reader,
    kept: RgbaImage,
    t: f64,
}

impl Watcher {
    fn new(aids: &Arc<Aids>, first: &RgbaImage) -> Self {
        let reader = Reader::new(&ScreenConfig::default(), &Cues::default());
        Self {
            reader: reader.with_aids(aids),
            kept: first.clone(),
            t: 0.0,
        }
    }

    /// What it says of `frame` for so long, without repeats.
    fn shown(&mut self, frame: &RgbaImage, seconds: u32) -> Vec<Option<Cover>> {
        let mut covers = Vec::from_iter((0..2 * seconds).map(|_| {
            self.t += 0.5;
            look(&mut self.reader, &mut self.kept, frame, self.t).cover
        }));
        covers.dedup();
        covers
    }
}

fn painted(hud: Hud, minimap: bool, draw: impl Fn(&mut Canvas)) -> RgbaImage {
    let scene = Scene {
        hud,
        minimap,
        ..scene(80.0, 80.0, 30.0)
    };
    let mut canvas = Canvas::new(Painter::new(world("a"), 1280, 720).paint(&scene).clone());
    draw(&mut canvas);
    canvas.frame
}

fn on_foot(draw: impl Fn(&mut Canvas)) -> RgbaImage {
    painted(Hud::default(), true, draw)
}

fn no_aids() -> Arc<Aids> {
    Arc::new(Aids::at("no such folder"))
}

#[test]
fn with_no_icon_a_page_is_a_still_picture_that_followed_the_world() {
    let (world, page) = (
        on_foot(|_| {}),
        on_foot(|it| overlay::page(&Kit::default(), it)),
    );
    let mut watcher = Watcher::new(&no_aids(), &page);
    assert_eq!(watcher.shown(&page, 10), [Some(Unknown)]);
    assert_eq!(watcher.shown(&world, 1), [None]);
    assert_eq!(watcher.shown(&page, 3), [Some(Unknown)]);
    assert_eq!(watcher.shown(&page, 3), [Some(Unknown), Some(Page)]);

    watcher.shown(&world, 1);
    let bare = painted(hud(false, false, false), false, |_| {});
    let turned = image::imageops::rotate180(&bare);
    for frame in [&bare, &turned].repeat(4) {
        assert_eq!(
            watcher.shown(frame, 1),
            [Some(Unknown)],
            "a picture that moves"
        );
    }
    watcher.shown(&painted(hud(false, false, true), true, |_| {}), 1);
    assert_eq!(watcher.shown(&bare, 10), [Some(Unknown)], "a ride");
}

#[test]
fn black_is_a_death_only_soon_after_a_picture_and_a_banner_may_follow_it() {
    let (world, black) = (on_foot(|_| {}), RgbaImage::new(1280, 720));
    let banner = on_foot(|it| overlay::banner(&Kit::default(), it));
    let mut watcher = Watcher::new(&no_aids(), &black);
    assert_eq!(watcher.shown(&black, 2), [Some(Unknown)]);
    watcher.kept.clone_from(&world);
    assert_eq!(watcher.shown(&world, 1), [None]);
    assert_eq!(watcher.shown(&black, 3).last(), Some(&Some(Black)));
    assert_eq!(watcher.shown(&banner, 15), [Some(Loading)]);
    assert_eq!(watcher.shown(&world, 1), [None]);
    assert!(
        watcher
            .shown(&black, 12)
            .ends_with(&[Some(Black), Some(Unknown)])
    );
}

#[test]
#[ignore = "needs ../shared and fonts-wqy-microhei"]
fn a_loading_screen_is_never_a_page_however_long_it_stands_still() {
    let (kit, world) = (kit(), on_foot(|_| {}));
    let mut watcher = Watcher::new(&Arc::new(aids()), &world);
    watcher.shown(&world, 1);
    let page = on_foot(|it| overlay::page(&kit, it));
    assert_eq!(watcher.shown(&page, 1), [Some(Unknown), Some(Page)]);
    watcher.shown(&world, 1);
    let loading = on_foot(|it| overlay::loading(&kit, it));
    assert_eq!(watcher.shown(&loading, 30), [Some(Unknown), Some(Loading)]);
    let banner = on_foot(|it| overlay::banner(&kit, it));
    assert_eq!(watcher.shown(&banner, 15), [Some(Loading)]);
    assert_eq!(watcher.shown(&world, 1), [None]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_pages_are_known_at_once_and_the_world_is_never_covered_even_in_a_fight() {
    let aids = Arc::new(aids());
    for (file, original) in real_screenshots() {
        let expected = match file.as_str() {
            "big-map.jpg" | "menu.jpg" | "settings.jpg" => Some(Page),
            "dungeon-a.jpg" | "dungeon-b.jpg" | "photo-mode.jpg" => Some(Unknown),
            _ => None,
        };
        let worn = [
            Wear::Height(720),
            Wear::DIMMED,
            Wear::NIGHT_LIGHT,
            Wear::Jpeg(70),
        ];
        for wear in [&[][..], &[Wear::Height(1440)], &worn] {
            let frame = wear
                .iter()
                .fold(original.clone(), |frame, it| it.on(&frame));
            let covers = Watcher::new(&aids, &frame).shown(&frame, 1);
            assert_eq!(covers.last(), Some(&expected), "{file} {wear:?}");
        }
    }
}
