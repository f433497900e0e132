use std::sync::Arc;

use super::relief::Surface;
use super::*;
use crate::grid::{Cell, Meta, Terrain};
use crate::plan::Map;

const MONO: Theme = Theme {
    color: false,
    true_color: true,
    unicode: true,
};
const SIDE: usize = 192;

fn grid(terrain: impl Fn(i32, i32) -> Terrain) -> Arc<Grid> {
    let mut grid = Grid::filled(SIDE, SIDE, Terrain::Free, Meta::default());
    for (row, col) in (0..SIDE as i32).flat_map(|row| (0..SIDE as i32).map(move |col| (row, col))) {
        grid.set(Cell::new(row, col), terrain(row, col));
    }
    Arc::new(grid)
}

/// The whole grid, as rows of pixels.
fn shrink(grid: &Arc<Grid>, scale: usize) -> Vec<Vec<Surface>> {
    let pixels = (SIDE / scale) as u16;
    let view = Viewport::new(
        Rect::new(0, 0, pixels, pixels / 2),
        grid,
        Point::new(96.0, 96.0),
        scale as f64,
    );
    let picture = Picture::new(grid, grid, view, None, None);
    let range = || 0..i64::from(pixels);
    range()
        .map(|down| {
            range()
                .map(|right| picture.pixel(right, down).ground)
                .collect()
        })
        .collect()
}

#[test]
fn a_line_one_cell_wide_is_unbroken_at_every_zoom() {
    use Terrain::*;
    let cases = [
        (Blocked, Free, Surface::Wall),
        (Blocked, Unknown, Surface::Wall),
        (Free, Blocked, Surface::Free),
        (Free, Unknown, Surface::Free),
    ];
    for (line, field, shown) in cases {
        for slant in [0, 1] {
            let grid = grid(|row, col| {
                if col == 50 + slant * row / 2 {
                    line
                } else {
                    field
                }
            });
            for scale in [1, 2, 3, 4, 8, 16, 24] {
                for row in shrink(&grid, scale) {
                    let width = row.iter().filter(|&&ground| ground == shown).count();
                    assert!(
                        (1..=2).contains(&width),
                        "{line:?} in {field:?} at {scale}: {row:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_trail_of_changing_width_has_no_gap() {
    let trail = grid(|row, col| match (48..49 + row / 3 % 2 * 2).contains(&col) {
        true => Terrain::Free,
        false => Terrain::Unknown,
    });
    assert!(
        shrink(&trail, 3)
            .iter()
            .all(|row| row.contains(&Surface::Free))
    );
}

#[test]
fn a_painted_wall_marks_no_free_ground_as_learned() {
    let base = grid(|_, _| Terrain::Free);
    let painted = grid(|_, col| {
        if (47..56).contains(&col) {
            Terrain::Blocked
        } else {
            Terrain::Free
        }
    });
    let view = Viewport::new(Rect::new(0, 0, 48, 24), &base, Point::new(96.0, 96.0), 4.0);
    let picture = Picture::new(&painted, &base, view, None, None);
    let learned: Vec<i64> = (0..48)
        .filter(|&right| picture.pixel(right, 9).learned)
        .collect();
    assert_eq!(learned, [12, 13]);
}

#[test]
fn a_fine_maze_is_neither_a_wall_nor_a_field() {
    let maze = grid(|_, col| {
        if col % 5 == 0 {
            Terrain::Blocked
        } else {
            Terrain::Free
        }
    });
    assert_eq!(shrink(&maze, 8)[10][10], Surface::Maze);
}

#[test]
fn pixels_kept_from_the_last_frame_are_those_that_would_be_counted_afresh() {
    let grid = grid(|row, col| {
        [Terrain::Free, Terrain::Blocked, Terrain::Unknown]
            [((row * row / 40 + col / 7) % 3) as usize]
    });
    let mut random = fastrand::Rng::with_seed(2);
    let mut last = None;
    for _ in 0..60 {
        let area = Rect::new(0, 0, random.u16(1..30), random.u16(1..12));
        let centre = Point::new(random.f64(), random.f64()) * 200.0;
        let view = Viewport::new(area, &grid, centre, [3.0, 3.0, 3.0, 0.5][random.usize(..4)]);
        let (kept, fresh) = (
            Picture::new(&grid, &grid, view, None, last),
            Picture::new(&grid, &grid, view, None, None),
        );
        for at in area.positions() {
            let (right, down) = (at.x.into(), i64::from(at.y) * 2 + 1);
            assert_eq!(kept.pixel(right, down), fresh.pixel(right, down));
        }
        last = Some(kept);
    }
}

fn draw(map: &mut MapView, snapshot: &Snapshot) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 60, 30));
    map.draw(&mut buffer, Rect::new(3, 2, 50, 24), snapshot, MONO, None);
    buffer
}

#[test]
fn a_square_is_twice_as_many_columns_as_rows_and_north_is_up() {
    let block = |row, col| (100..120).contains(&row) && (100..120).contains(&col);
    let grid = grid(|row, col| {
        if block(row, col) {
            Terrain::Blocked
        } else {
            Terrain::Free
        }
    });
    let mut map = MapView::new(&Config::default());
    map.viewfinder.look_at(Point::new(100.0, 100.0));
    let buffer = draw(&mut map, &Snapshot::new(Map::new(grid, Vec::new())));
    let walls: Vec<_> = buffer
        .area
        .positions()
        .filter(|&at| buffer[at].symbol() == "█")
        .collect();
    assert_eq!(walls, Vec::from_iter(Rect::new(28, 4, 20, 10).positions()));
    for at in walls {
        let point = map.point_at(at).unwrap();
        assert!(block(point.z as i32, point.x as i32));
        assert_eq!(map.viewport.unwrap().position_of(point), Some(at));
    }
}

#[test]
fn the_character_stays_in_view_until_the_operator_pans() {
    let mut snapshot = Snapshot::new(Map::new(grid(|_, _| Terrain::Free), Vec::new()));
    let mut map = MapView::new(&Config::default());
    let mut in_view = |map: &mut MapView, at| {
        snapshot.position = Some(at);
        draw(map, &snapshot);
        map.viewport.unwrap().position_of(at).is_some()
    };
    for (x, z) in [(1.0, 1.0), (100.0, 30.0), (191.0, 191.0), (-500.0, 9e6)] {
        assert!(in_view(&mut map, Point::new(x, z)), "{x}, {z}");
    }
    map.pan(-5.0, 0.0);
    assert!(!in_view(&mut map, Point::new(190.0, 1.0)));
}

#[test]
fn a_long_route_is_shown_whole_and_then_watched_closely_unless_the_operator_zoomed() {
    let (start, goal) = (Point::new(10.0, 10.0), Point::new(10.0, 190.0));
    let mut snapshot = Snapshot::new(Map::new(grid(|_, _| Terrain::Free), Vec::new()));
    let mut shows_goal = |map: &mut MapView, north_m| {
        snapshot.position = Some(start + Point::new(0.0, north_m));
        let area = Rect::new(0, 0, 40, 12);
        map.draw(&mut Buffer::empty(area), area, &snapshot, MONO, None);
        map.viewport.unwrap().position_of(goal).is_some()
    };
    let mut map = MapView::new(&Config::default());
    map.viewfinder.show_whole(start, [goal]);
    assert!(shows_goal(&mut map, 0.0) && shows_goal(&mut map, 15.0));
    assert!(!shows_goal(&mut map, 25.0));
    map.viewfinder.zoom(10, None);
    assert!(shows_goal(&mut map, 50.0));
}

#[test]
fn a_click_on_a_thin_path_lands_on_it() {
    let grid = grid(|_, col| {
        if col == 48 {
            Terrain::Free
        } else {
            Terrain::Unknown
        }
    });
    let mut map = MapView::new(&Config::default());
    map.viewfinder.zoom(3, None);
    draw(&mut map, &Snapshot::new(Map::new(grid.clone(), Vec::new())));
    let click = map
        .viewport
        .unwrap()
        .position_of(Point::new(48.5, 90.0))
        .unwrap();
    assert_ne!(map.point_at(click).unwrap().x, 48.5);
    assert_eq!(map.open_ground_at(click, &grid).unwrap().x, 48.5);
}

fn symbols(buffer: &Buffer) -> String {
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn the_whole_map_fills_any_panel_and_loses_no_corner() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (rows, cols) = (20..random.i32(60..190), 30..random.i32(70..190));
        let grid = grid(
            |row, col| match rows.contains(&row) && cols.contains(&col) {
                true => Terrain::Free,
                false => Terrain::Unknown,
            },
        );
        let mut map = MapView::new(&Config::default());
        map.viewfinder.overview(&grid);
        let area = Rect::new(0, 0, random.u16(40..160), random.u16(20..45));
        let view = map.viewfinder.aim(area, &grid, None);
        let [from, to] = [(rows.start, cols.start), (rows.end - 1, cols.end - 1)]
            .map(|(row, col)| view.position_of(grid.centre(Cell::new(row, col))).unwrap());
        let across = f64::from(to.x - from.x + 1) / f64::from(area.width);
        let down = f64::from(from.y - to.y + 1) / f64::from(area.height);
        assert!(across.max(down) > 0.8, "{across} by {down} of {area}");
    }
}

#[test]
fn one_step_from_the_whole_map_zooms_the_way_that_was_asked() {
    let grid = grid(|_, _| Terrain::Free);
    let scale_after = |steps| {
        let (mut map, area) = (MapView::new(&Config::default()), Rect::new(0, 0, 90, 30));
        map.viewfinder.overview(&grid);
        assert!((3.1..3.9).contains(&map.viewfinder.aim(area, &grid, None).scale));
        map.viewfinder.zoom(steps, None);
        map.viewfinder.aim(area, &grid, None).scale
    };
    assert_eq!([-1, 1].map(scale_after), [3.0, 4.0]);
}

#[test]
fn a_crowd_of_places_is_counted_and_leaves_the_ground_in_view() {
    let grid = grid(|_, _| Terrain::Free);
    let mut map = MapView::new(&Config::default());
    let mut random = fastrand::Rng::with_seed(4);
    let place = |_| Landmark {
        name: "ore".into(),
        spot: (Point::new(random.f64(), random.f64()) * 140.0 + Point::new(26.0, 26.0)).into(),
    };
    map.landmarks = (0..2000).map(place).collect();
    map.viewfinder.overview(&grid);
    let drawn = symbols(&draw(&mut map, &Snapshot::new(Map::new(grid, Vec::new()))));
    let counts = drawn.split(|symbol: char| !symbol.is_ascii_digit());
    let counted: usize = counts.filter_map(|count| count.parse::<usize>().ok()).sum();
    assert_eq!(counted + drawn.matches('◆').count(), 2000);
    assert!(drawn.matches(char::is_alphanumeric).count() < 50 * 24 / 20);
}
