//! `grid info`, `import` and `export`, and the exchange of grids with NumPy.

use std::process::Command;

use gridpilot::grid::Grid;
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Run, Sandbox, shared};

const SAMPLE_NPZ: &[u8] = include_bytes!("../formats/grid-v2.grid.npz");
const SAMPLE_JSON: &[u8] = include_bytes!("../formats/grid-v2.json");
const SAMPLE_PNG: &[u8] = include_bytes!("../formats/grid-v2.png");

fn with_sample() -> (Sandbox, Grid) {
    let sandbox = Sandbox::new();
    sandbox.write("a.grid.npz", SAMPLE_NPZ);
    (sandbox, Grid::from_bytes(SAMPLE_JSON).unwrap())
}

fn import(sandbox: &Sandbox, arguments: &str) -> Grid {
    sandbox
        .run_line(&format!("grid import {arguments} out.grid.npz"))
        .exits(0);
    Grid::load(sandbox.path("out.grid.npz")).unwrap()
}

pub fn python(sandbox: &Sandbox, script: &str) {
    let python = if cfg!(windows) { "python" } else { "python3" };
    let output = Command::new(python)
        .args(["-c", script])
        .current_dir(sandbox.dir())
        .output();
    Run::from(output.expect("this test needs Python with NumPy")).exits(0);
}

#[test]
fn info_describes_a_grid_at_a_path_with_chinese_and_spaces() {
    let sandbox = Sandbox::new();
    sandbox.write("我的 地图/a.grid.npz", SAMPLE_NPZ);
    let info = sandbox
        .run(["grid", "info", "我的 地图/a.grid.npz", "--json"])
        .exits(0)
        .json();
    let fields = ["rows", "cols", "free", "blocked", "unknown", "max"].map(|name| &info[name]);
    assert_eq!(json!(fields), json!([2, 3, 3, 2, 1, [-8.5, 21.0]]));
    sandbox
        .run_line("grid info none.npz")
        .refused(&["none.npz", "check the path"]);
}

#[test]
fn the_samples_of_each_format_still_open() {
    let (sandbox, grid) = with_sample();
    sandbox.write("a.png", SAMPLE_PNG);
    assert_eq!(import(&sandbox, "a.png"), grid);
    assert_eq!(Grid::from_bytes(SAMPLE_NPZ).unwrap(), grid);
}

#[test]
fn a_png_comes_back_from_a_paint_program_with_its_frame() {
    let (sandbox, mut grid) = with_sample();
    sandbox.run_line("grid export a.grid.npz a.png").exits(0);
    let mut picture = image::open(sandbox.path("a.png")).unwrap().into_rgba8();
    picture[(0, 1)] = Rgba([250, 240, 245, 255]);
    picture.save(sandbox.path("a.png")).unwrap();
    picture.save(sandbox.path("copy.png")).unwrap();
    grid.set(
        gridpilot::grid::Cell::new(0, 0),
        gridpilot::grid::Terrain::Free,
    );
    assert_eq!(import(&sandbox, "a.png"), grid);
    assert_eq!(import(&sandbox, "--like a.grid.npz copy.png"), grid);
    let lost = sandbox.run_line("grid import copy.png b.npz").exits(0);
    assert!(lost.stderr.contains("--like"), "{lost:?}");
}

#[test]
fn a_cropped_picture_is_refused_until_it_is_placed_anew() {
    let (sandbox, _) = with_sample();
    sandbox.run_line("grid export a.grid.npz a.png").exits(0);
    let picture = image::open(sandbox.path("a.png")).unwrap();
    for name in ["a.png", "copy.png"] {
        let cropped = picture.crop_imm(1, 0, 2, 2);
        cropped.save(sandbox.path(name)).unwrap();
    }
    for input in ["a.png", "copy.png --like a.grid.npz"] {
        sandbox
            .run_line(&format!("grid import {input} out.grid.npz"))
            .refused(&["2 by 2 pixels", "3 by 2 cells", "--origin"]);
        assert_eq!(import(&sandbox, &format!("{input} --origin 1,0")).cols(), 2);
    }
}

#[test]
fn a_picture_is_known_by_its_contents() {
    let (sandbox, grid) = with_sample();
    sandbox.write("misnamed.bmp", SAMPLE_PNG);
    assert_eq!(import(&sandbox, "misnamed.bmp"), grid);
    sandbox.write("real.bmp", b"BM\x3a\0\0\0\0\0\0\0\x36\0\0\0");
    sandbox
        .run_line("grid import real.bmp out.grid.npz")
        .refused(&["BMP picture", "save it as PNG"]);
}

#[test]
fn a_map_export_says_what_it_cannot_hold() {
    let (sandbox, _) = with_sample();
    let run = sandbox.run_line("grid export a.grid.npz a.map").exits(0);
    assert!(run.stderr.contains("no unknown cells") && run.stderr.contains("no origin"));
    assert_eq!(
        sandbox.read("a.map"),
        "type octile\nheight 2\nwidth 3\nmap\n@.@\n@..\n"
    );
    let info = sandbox
        .run_line("grid import a.map map02_4.grid.npz --origin -1,-2 --json")
        .json();
    assert_eq!(
        (&info["map_name"], &info["min"]),
        (&json!("map02"), &json!([-1.0, -2.0]))
    );
    sandbox
        .run_line("grid export a.map ./a.map")
        .refused(&["same file"]);
    sandbox
        .run_line("grid export a.map a.txt")
        .refused(&[".png"]);
    sandbox
        .run_line("grid import a.map b.npz --cell-size nan")
        .refused(&["--cell-size"]);
}

#[test]
fn a_map_picture_is_placed_by_its_json_and_split_by_brightness() {
    let sandbox = Sandbox::new();
    let pixel = |u, v| {
        Rgba(if v >= 4 {
            [0; 4]
        } else if u < 4 {
            [120, 150, 90, 255]
        } else {
            [20, 30, 40, 255]
        })
    };
    RgbaImage::from_fn(8, 6, pixel)
        .save(sandbox.path("m.png"))
        .unwrap();
    sandbox.write(
        "m.json",
        r#"{"map_id": "m", "pixels_per_metre": 2, "origin_px": [4, 2]}"#,
    );
    import(&sandbox, "m.png");
    let info = sandbox
        .run_line("grid export out.grid.npz out.json --json")
        .json();
    assert_eq!(
        (&info["min"], &info["max"]),
        (&json!([-2.0, -2.0]), &json!([2.0, 1.0]))
    );
    assert!(
        sandbox
            .read("out.json")
            .contains("[0,0,0,0],\n[1,1,2,2],\n[1,1,2,2]")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_map_picture_gives_nearly_the_grid_that_others_made_of_it() {
    let sandbox = Sandbox::new();
    let picture = shared("data/endfield/maps/map01.png");
    sandbox
        .run(["grid", "import", picture.to_str().unwrap(), "a.npz"])
        .exits(0);
    let ours = Grid::load(sandbox.path("a.npz")).unwrap();
    let theirs = Grid::load(shared("data/endfield/grids/map01_4.grid.npz")).unwrap();
    assert_eq!(ours.meta().origin, theirs.meta().origin);
    let cells =
        (0..1920).flat_map(|row| (0..2048).map(move |col| gridpilot::grid::Cell::new(row, col)));
    let same = cells
        .filter(|&cell| ours.terrain(cell) == theirs.terrain(cell))
        .count();
    assert!(same * 100 > 1920 * 2048 * 90, "{same} cells agree");
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_reads_what_we_write() {
    let (sandbox, _) = with_sample();
    import(&sandbox, "a.grid.npz");
    python(
        &sandbox,
        "import json, numpy as np
z = np.load('out.grid.npz', allow_pickle=False)
assert sorted(z.files) == ['cells', 'meta']
assert z['cells'].dtype == np.uint8 and z['cells'].tolist() == [[0, 1, 2], [2, 1, 1]]
assert z['meta'].shape == () and z['meta'].dtype.kind == 'U'
assert json.loads(str(z['meta'])) == dict(magic='okef-nav-grid', schema_version=2, map_name='map01',
    zoom='4', origin=[-10, 0, 20], cell_size=0.5, source='\\u793a\\u4f8b')",
    );
}

#[test]
#[ignore = "needs NumPy"]
fn we_read_every_way_that_numpy_saves() {
    let (sandbox, grid) = with_sample();
    python(
        &sandbox,
        "import itertools, os, zipfile, numpy as np
z = np.load('a.grid.npz'); cells, text = z['cells'], str(z['meta'])
metas = [np.array(text), np.array(text, '>U400'), np.array([text]), np.array(text.encode()),
    np.frombuffer(text.encode(), np.uint8)]
types = [end + kind + size for end in '<>' for kind in 'iu' for size in '1248']
os.mkdir('ways')
for n, (t, order, meta, save) in enumerate(itertools.product(types, 'CF', metas, [np.savez, np.savez_compressed])):
    save(f'ways/{n}.npz', extra=[1], meta=meta, cells=cells.astype(t, order))
for major in 2, 3:
    with zipfile.ZipFile(f'ways/v{major}.npz', 'w') as out:
        for name in 'cells', 'meta':
            with out.open(name + '.npy', 'w', force_zip64=True) as f:
                np.lib.format.write_array(f, z[name], (major, 0))
np.savez('pickled.npz', cells=cells, meta=dict(magic='okef-nav-grid'))",
    );
    let ways: Vec<_> = sandbox
        .path("ways")
        .read_dir()
        .unwrap()
        .map(|way| way.unwrap().path())
        .collect();
    assert_eq!(ways.len(), 322);
    for way in ways {
        assert_eq!(Grid::load(&way).unwrap(), grid, "{}", way.display());
    }
    sandbox
        .run_line("grid info pickled.npz")
        .refused(&["json.dumps"]);
}
