//! MaaEnd's model and icons, on players' screenshots.

use super::real::screenshot;
use super::*;
use crate::game::live::screen::view::{Rect, Screenshot};
use crate::game::live::screen::{Aids, Region};
use crate::testing::shared;

pub(super) fn aids() -> Aids {
    Aids::at(shared("data/maaend/resource"))
}

#[test]
#[ignore = "needs ../shared"]
fn lines_are_read_light_or_dark_and_scenery_is_no_line() {
    let aids = aids();
    for (file, [left, top, width, height], text) in [
        ("board-prompt.png", [1250, 635, 200, 34], Some("长距滑索架")),
        ("board-prompt.png", [1305, 758, 200, 34], Some("设备详情")),
        ("big-map.jpg", [1165, 650, 42, 24], Some("传送")),
        ("big-map.jpg", [978, 52, 120, 28], Some("协议核心")),
        ("board-prompt.png", [1300, 900, 200, 34], None),
    ] {
        let region = Region {
            left,
            top,
            width,
            height,
        };
        let line = aids.text().unwrap().read(&screenshot(file), region);
        let sure = line.as_ref().filter(|it| it.confidence > 0.7);
        assert_eq!(sure.map(|it| it.text.as_str()), text, "{line:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_icon_is_found_through_its_mask_at_any_size() {
    let (aids, config) = (aids(), ScreenConfig::default());
    let find = |file, height| {
        let frame = Wear::Height(height).on(&screenshot(file));
        let (view, side) = (Screenshot::new(&frame, &config).unwrap(), f64::from(height));
        let corner = Rect::square([side * 1.67, side * 0.1], side * 0.1);
        let found = aids.icon("CloseButtonType1").unwrap().find(&view, corner);
        found
            .map(|it| (it.score, it.middle.map(|at| at * 720.0 / side)))
            .unwrap()
    };
    for height in [720, 1080, 1440] {
        let (score, [x, y]) = find("menu.jpg", height);
        assert!(
            score > 0.8 && (x - 1232.0).hypot(y - 29.0) < 3.0,
            "{score} at {x}, {y}"
        );
        assert!(find("day.png", height).0 < 0.6);
    }
}
