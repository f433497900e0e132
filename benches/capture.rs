//! What a tick costs at 2160p with its capture: of the parts that are read, and of the whole window.
//!
//! It needs a bare X display of that size; see `docs/figures.md`. Times are by the wall clock,
//! since the X server does some of the work, and the two ways take turns on the same frames.

#[path = "../examples/standin/paint.rs"]
#[expect(dead_code, reason = "the map is never read from a file")]
mod paint;

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use gridpilot::geo::{Bearing, Point};
use gridpilot::grid::{Grid, Meta, Terrain};
use gridpilot::unstable::{position_reader, window_reader};
use image::RgbaImage;
use paint::{Map, Painter, Scene};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, ImageFormat, InputFocus, PropMode, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const SIZE: [u16; 2] = [3840, 2160];
const TICK_S: f64 = 0.05;
const TICKS: u32 = 96;

/// Captures and reads the frame of a moment, and gives the position.
type Look<'a> = &'a mut dyn FnMut(f64) -> Option<Point>;

fn main() -> anyhow::Result<()> {
    let grid = Grid::new(300, 300, vec![Terrain::Free as u8; 90_000], Meta::default())?;
    let (map, folder) = (Map::from_grid(&grid), tempfile::tempdir()?);
    let path = folder.path().join("map.png");
    map.save(&path)?;
    let mut painter = Painter::new(map, SIZE[0].into(), SIZE[1].into());
    let mut window = Window::open()?;
    window.show(painter.paint(&scene(0)))?;

    let (id, (connection, _)) = (window.id, x11rb::connect(None)?);
    let mut read = position_reader(&path)?;
    let mut whole = |t| read(&capture_whole(&connection, id).ok()?, t);
    let mut parts = window_reader(&path)?;
    let mut ways: [(&str, Look, Vec<f64>); 2] = [
        ("the whole window", &mut whole, Vec::new()),
        ("what is read", &mut parts, Vec::new()),
    ];
    let started = Instant::now();
    while !ways.iter_mut().all(|(_, look, _)| look(0.0).is_some()) {
        ensure!(
            started.elapsed().as_secs() < 60,
            "the minimap was not found"
        );
        std::thread::sleep(Duration::from_secs_f64(TICK_S));
    }
    for tick in 1..=TICKS {
        let scene = scene(tick);
        window.show(painter.paint(&scene))?;
        for (name, look, costs_ms) in &mut ways {
            let started = Instant::now();
            let position = look(f64::from(tick) * TICK_S);
            costs_ms.push(started.elapsed().as_secs_f64() * 1e3);
            let is_right = position.is_some_and(|at| at.distance(scene.position) < 1.0);
            ensure!(is_right, "{name} gave {position:?} at tick {tick}");
        }
    }
    println!("captured             median       mean        P95");
    let [whole_ms, parts_ms] = ways.map(|(name, _, mut costs_ms)| {
        costs_ms.sort_by(f64::total_cmp);
        let [median, p95] = [50, 95].map(|percent| costs_ms[costs_ms.len() * percent / 100]);
        let mean = costs_ms.iter().sum::<f64>() / f64::from(TICKS);
        println!("{name:<16} {median:>7.1} ms {mean:>7.1} ms {p95:>7.1} ms");
        mean
    });
    println!("mean against the whole window: {:.3}", parts_ms / whole_ms);
    Ok(())
}

fn capture_whole(connection: &RustConnection, id: u32) -> anyhow::Result<RgbaImage> {
    let [width, height] = SIZE;
    let request = connection.get_image(ImageFormat::Z_PIXMAP, id, 0, 0, width, height, u32::MAX)?;
    let mut pixels = request.reply()?.data;
    for pixel in pixels.as_chunks_mut().0 {
        let [blue, green, red, _] = *pixel;
        *pixel = [red, green, blue, u8::MAX];
    }
    RgbaImage::from_raw(width.into(), height.into(), pixels).context("too few pixels came")
}

/// A sprint, with the board prompt showing half of the time.
fn scene(tick: u32) -> Scene {
    let position = Point::new(100.0 + 9.0 * TICK_S * f64::from(tick), 150.0);
    let mut scene = Scene::at(position, Bearing::new(90.0));
    scene.hud.board_prompt = tick > TICKS / 2;
    scene
}

/// A borderless window that passes for the game's.
struct Window {
    connection: RustConnection,
    id: u32,
    pen: u32,
    shown: RgbaImage,
}

impl Window {
    fn open() -> anyhow::Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let (id, pen) = (connection.generate_id()?, connection.generate_id()?);
        let ([width, height], class) = (SIZE, WindowClass::INPUT_OUTPUT);
        connection.create_window(
            24,
            id,
            root,
            0,
            0,
            width,
            height,
            0,
            class,
            0,
            &Default::default(),
        )?;
        let (name, text) = (AtomEnum::WM_CLASS, AtomEnum::STRING);
        connection.change_property8(PropMode::REPLACE, id, name, text, b"endfield.exe\0")?;
        // There is no window manager to list it.
        for list in ["_NET_CLIENT_LIST", "_NET_CLIENT_LIST_STACKING"] {
            let list = connection
                .intern_atom(false, list.as_bytes())?
                .reply()?
                .atom;
            connection.change_property32(PropMode::REPLACE, root, list, AtomEnum::WINDOW, &[id])?;
        }
        connection.create_gc(pen, id, &Default::default())?;
        connection.map_window(id)?;
        connection.set_input_focus(InputFocus::NONE, id, x11rb::CURRENT_TIME)?;
        Ok(Self {
            connection,
            id,
            pen,
            shown: RgbaImage::new(width.into(), height.into()),
        })
    }

    /// Returns once the X server has drawn the rows that changed.
    fn show(&mut self, frame: &RgbaImage) -> anyhow::Result<()> {
        let row_bytes = usize::from(SIZE[0]) * 4;
        let rows = frame
            .chunks(row_bytes)
            .zip(self.shown.chunks_mut(row_bytes));
        for (y, (row, shown)) in (0..).zip(rows).filter(|(_, (row, shown))| row != shown) {
            shown.copy_from_slice(row);
            let mut bgra = row.to_vec();
            bgra.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
            let (format, width) = (ImageFormat::Z_PIXMAP, SIZE[0]);
            self.connection
                .put_image(format, self.id, self.pen, width, 1, 0, y, 0, 24, &bgra)?;
        }
        Ok(self.connection.sync()?)
    }
}
