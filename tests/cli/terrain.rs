//! `grid import` and `grid info`, for terrains.

use serde_json::json;

use crate::grid::python;
use crate::support::{Sandbox, shared};

fn with_seeds() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ramp.obj",
        include_bytes!("../../fuzz/seeds/terrain/ramp.obj"),
    );
    sandbox.write(
        "base.nav",
        include_bytes!("../../fuzz/seeds/terrain/deck.nav"),
    );
    sandbox
}

#[test]
fn a_level_is_imported_at_half_a_metre_and_described() {
    let sandbox = with_seeds();
    let made = sandbox
        .run_line("grid import ramp.obj ramp.terrain.npz --json")
        .exits(0)
        .json();
    assert_eq!(
        [&made["cell_size"], &made["most_in_a_column"]],
        [&json!(0.5), &json!(2)]
    );
    assert_eq!(
        sandbox.run_line("grid info ramp.terrain.npz --json").json(),
        made
    );
    sandbox
        .run_line("grid import ramp.obj ramp.grid.npz")
        .refused(&[".terrain.npz"]);
}

#[test]
fn a_files_contents_say_its_format_whatever_its_name() {
    let sandbox = with_seeds();
    let ramp = sandbox.read("ramp.obj");
    let wide = "\u{feff}".encode_utf16().chain(ramp.encode_utf16());
    let set = include_bytes!("../../fuzz/seeds/terrain/detour.nav");
    let sources = [
        (ramp.clone().into_bytes(), 3.0),
        (wide.flat_map(u16::to_le_bytes).collect(), 3.0),
        (std::fs::read(sandbox.path("base.nav")).unwrap(), 14.0),
        (set.to_vec(), 5.0),
    ];
    let import = |name: &str, bytes: &[u8]| {
        sandbox.write(name, bytes);
        sandbox.run_line(&format!(
            "grid import {name} out.terrain.npz --map map01 --json"
        ))
    };
    for (bytes, top) in sources {
        for name in ["zone.nav", "zone.obj", "zone.bin"] {
            assert_eq!(import(name, &bytes).exits(0).json()["heights"][1], top);
        }
    }
    import("zone.nav", &set[..200]).refused(&["zone.nav", "Detour", "cut short"]);
    import("zone.nav", b"").refused(&["zone.nav", "neither"]);
    import("zone.bin", b"TEST\x01\0\0\0").refused(&["tile cache"]);
}

#[test]
fn a_level_is_turned_upright_and_scaled_as_its_refusal_says() {
    let sandbox = with_seeds();
    sandbox.write(
        "cad.obj",
        "v 0 0 100\nv 2000 0 100\nv 2000 1000 100\nv 0 1000 100\nf 1 2 3 4\n",
    );
    let import = |rest: &str| sandbox.run_line(&format!("grid import {rest}"));
    import("cad.obj out.terrain.npz").refused(&["cad.obj", "--up z", "--scale 0.01"]);
    let made = import("cad.obj out.terrain.npz --up Z --scale 0.01 --json");
    let made = made.exits(0).json();
    assert_eq!(
        [&made["min"], &made["heights"], &made["ground"]],
        [&json!([0.0, -10.0]), &json!([1.0, 1.0]), &json!(800)]
    );
    for scale in ["0", "-1", "nan", "inf"] {
        import(&format!("cad.obj out.terrain.npz --scale {scale}")).refused(&["above 0"]);
    }
    import("base.nav out.terrain.npz --up z").refused(&["only an .obj"]);
}

#[test]
fn a_pack_is_placed_by_its_frames_and_checked_against_the_known_places() {
    let sandbox = with_seeds();
    let import = "grid import base.nav out.terrain.npz --json";
    sandbox
        .run_line(import)
        .refused(&["base.nav", "--map", "map01"]);
    sandbox.write("places.csv", "name,x,z\nyard,3,3\nfar,300,3\n");
    sandbox
        .run_line("place import places.csv --map map01")
        .exits(0);
    let made = || {
        sandbox
            .run_line(&format!("{import} --map map01"))
            .exits(0)
            .json()
    };
    assert_eq!(made()["places"], json!({"known": 2, "on_a_floor": 1}));

    let frame = json!({"zone_name": "map01base", "plane": [0.703125, 0, 0, 0, -0.703125, 630]});
    sandbox.write(
        "zipline_frames.json",
        json!({"frames": [frame]}).to_string(),
    );
    assert_eq!(made()["min"], json!([1024.0, 0.0]));
}

#[test]
#[ignore = "needs ../shared"]
fn files_that_we_did_not_write_are_imported() {
    let sandbox = Sandbox::new();
    let import = |file: &str| {
        let mut command = sandbox.command();
        command.args(["grid", "import"]).arg(shared(file));
        let output = command
            .args(["out.terrain.npz", "--map", "map01", "--json"])
            .output();
        crate::support::Run::from(output.unwrap()).exits(0).json()
    };
    let pack = import("data/maaend/sample.nav.gz");
    assert_eq!(
        [&pack["heights"], &pack["deep_water"]],
        [&json!([100.0, 106.0]), &json!(20 * 100)]
    );
    assert!(import("data/recast/nav_test.obj")["most_in_a_column"].as_u64() > Some(2));
    assert!(import("data/recast/undulating.obj")["ground"].as_u64() > Some(20_000));
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_reads_a_terrain() {
    let sandbox = with_seeds();
    sandbox
        .run_line("grid import ramp.obj out.terrain.npz")
        .exits(0);
    python(
        &sandbox,
        "import json, numpy as np
z = np.load('out.terrain.npz', allow_pickle=False)
meta = json.loads(str(z['meta']))
assert (meta['magic'], meta['schema_version']) == ('gridpilot-terrain', 2)
assert z['floor_heights'][z['floor_cells'] == 4 * meta['cols'] + 12].tolist() == [0, 3]",
    );
}
