//! What reading one frame costs while tracking, against a 50 ms tick.
//!
//! On Unix the cost is the thread's CPU time, which other programs disturb less.

#[path = "../examples/standin/paint.rs"]
mod paint;

#[cfg(not(unix))]
use std::time::Instant as WorkClock;
use std::time::{Duration, Instant};

use anyhow::ensure;
#[cfg(unix)]
use cpu_time::ThreadTime as WorkClock;
use gridpilot::geo::{Bearing, Point};
use gridpilot::grid::{Grid, Meta, Terrain};
use gridpilot::unstable::position_reader;
use paint::{Map, Painter, Scene};

const TICK_S: f64 = 0.05;
const FRAMES: u32 = 400;
/// As large as the game's largest map.
const MAP_SIDE_M: usize = 2000;

fn main() -> anyhow::Result<()> {
    let cells = vec![Terrain::Free as u8; MAP_SIDE_M * MAP_SIDE_M];
    let grid = Grid::new(MAP_SIDE_M, MAP_SIDE_M, cells, Meta::default())?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("map.png");
    Map::from_grid(&grid).save(&path)?;
    println!("frame    median      mean       P95   of a tick   worst error   first fix");
    for height in [720, 1080, 1440, 2160] {
        let mut painter = Painter::new(Map::open(&path)?, height * 16 / 9, height);
        let mut read = position_reader(&path)?;
        let started = Instant::now();
        while read(painter.paint(&scene(0)), 0.0).is_none() {
            ensure!(
                started.elapsed().as_secs() < 60,
                "the minimap was not found"
            );
            std::thread::sleep(Duration::from_secs_f64(TICK_S));
        }
        let first_fix_s = started.elapsed().as_secs_f64();
        let (mut costs_ms, mut worst_m) = (Vec::new(), 0.0_f64);
        for tick in 1..=FRAMES {
            let scene = scene(tick);
            let frame = painter.paint(&scene);
            let started = WorkClock::now();
            let position = read(frame, f64::from(tick) * TICK_S);
            costs_ms.push(started.elapsed().as_secs_f64() * 1e3);
            let position = position.ok_or_else(|| anyhow::anyhow!("lost at tick {tick}"))?;
            worst_m = worst_m.max(position.distance(scene.position));
        }
        costs_ms.sort_by(f64::total_cmp);
        let [median, p95] = [50, 95].map(|percent| costs_ms[costs_ms.len() * percent / 100]);
        let mean = costs_ms.iter().sum::<f64>() / f64::from(FRAMES);
        let percent = mean / (TICK_S * 1e3) * 100.0;
        println!(
            "{height:>4}p {median:>6.2} ms {mean:>6.2} ms {p95:>6.2} ms {percent:>10.1}% {worst_m:>11.2} m {first_fix_s:>9.2} s"
        );
    }
    Ok(())
}

/// A sprint round a circle, with the board prompt showing half of the time.
fn scene(tick: u32) -> Scene {
    let degrees = f64::from(tick) * 0.5;
    let (sin, cos) = degrees.to_radians().sin_cos();
    let position = Point::new(1000.0 + 50.0 * sin, 1000.0 + 50.0 * cos);
    let mut scene = Scene::at(position, Bearing::new(degrees + 90.0));
    scene.hud.board_prompt = tick > FRAMES / 2;
    scene
}
