//! The game's picture under the grid, and the map's name over it.

use ratatui::style::Color;

use super::*;
use crate::config::dirs::picture_dirs;

/// On the demo's ground, as `map01`, whose picture is red to the west of the character and else blue.
fn pictured(theme: Theme) -> Rig {
    let mut rig = Rig::new(&[]);
    let [_, folder] = picture_dirs(&rig.console.config);
    std::fs::create_dir_all(&folder).unwrap();
    let paint = |u, _| image::Rgb(if u < 64 { [220, 40, 40] } else { [40, 40, 220] });
    image::RgbImage::from_fn(400, 400, paint)
        .save(folder.join("map01.png"))
        .unwrap();
    let placing = r#"{"pixels_per_metre": 1, "origin_px": [200, 200]}"#;
    std::fs::write(folder.join("map01.json"), placing).unwrap();
    rig.console.view.theme = theme;
    rig.publish(|snapshot| snapshot.map_name = "map01".into());
    rig.screen(80, 24);
    while rig.console.view.backdrops.is_reading() {
        rig.console.refresh();
        std::thread::yield_now();
    }
    rig
}

const FULL: Theme = Theme {
    color: true,
    true_color: true,
    unicode: true,
};

fn painted(rig: &mut Rig) -> usize {
    let cells = rig.cells(80, 24).content;
    cells
        .iter()
        .filter(|it| matches!(it.bg, Color::Rgb(..)))
        .count()
}

#[test]
fn the_picture_lies_where_it_belongs_at_every_zoom() {
    let mut rig = pictured(FULL);
    for _ in 0..6 {
        let cells = rig.cells(120, 35);
        let view = rig.console.view.map.viewport.unwrap();
        let mut checked = 0;
        for position in view.area.positions() {
            let east_m = view.point_at(position).unwrap().x - demo::START.x;
            if let Color::Rgb(red, _, blue) = cells[position].bg
                && east_m.abs() > 2.0 * view.pixel_m.max(1.0)
            {
                assert_eq!(red > blue, east_m < 0.0, "{east_m} at {}", view.pixel_m);
                checked += 1;
            }
        }
        assert!(checked > 500);
        rig.press(KeyCode::PageUp);
    }
}

#[test]
fn a_key_or_a_command_turns_it_off_and_on() {
    let mut rig = pictured(FULL);
    assert!(painted(&mut rig) > 400);
    rig.shows(&["Valley IV", "Ctrl+G picture"]);
    rig.ctrl(KeyCode::Char('g'));
    assert_eq!(painted(&mut rig), 0);
    rig.type_in("底图 开\nlanguage zh\n");
    assert!(painted(&mut rig) > 400);
    rig.shows(&["四号谷地"]);
}

#[test]
fn it_keeps_to_what_the_terminal_has() {
    let mut few = pictured(Theme {
        true_color: false,
        ..FULL
    });
    let with = few.cells(80, 24);
    assert_eq!(painted(&mut few), 0);
    few.type_in("picture off\n");
    assert_ne!(with, few.cells(80, 24));

    for theme in [
        Theme {
            unicode: false,
            ..FULL
        },
        Theme {
            color: false,
            ..FULL
        },
    ] {
        let mut rig = pictured(theme);
        assert_eq!(painted(&mut rig) > 0, theme.color);
        let with = rig.screen(80, 24);
        rig.type_in("picture off\n");
        assert_eq!(with, rig.screen(80, 24));
    }
}
