//! Commands, each from launch to exit in a terminal. Each finds what those before it left.

use std::io::Read;
use std::time::Instant;

use anyhow::{Result, ensure};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::Timing;
use crate::home::Home;
use crate::support::BINARY;

const COMMANDS: &str = "\
setup --maaend maa --ok-end-field ok --no-search --no-doctor --no-input
setup --no-search --no-doctor --no-input
place import places.csv
place import stops.csv --round long
place add home FLAT_A --map map01
place list
place export exported.csv
place remove home --map map01
teleport import teleports.csv
teleport lock gate-0 --map map01
teleport list
marks import racks.csv
marks show --map map01
keep-out add --map map01 --at 20,20 --radius 3
keep-out list --map map01
keep-out remove 1 --map map01
overlay brush blocked --map map01 --at 20,60 --radius COUNT --simulator
overlay export learned_4.grid.npz --map map01 --simulator
overlay undo --map map01 --simulator
overlay brush blocked --map map02 --at HILL_B --radius 3 --simulator
overlay show --map map02 --simulator
overlay export learned.terrain.npz --map map02 --simulator
overlay clear --map map02 --simulator
grid info learned_4.grid.npz
grid info learned.terrain.npz
grid export learned_4.grid.npz town.png
grid import town.png edited_4.grid.npz
grid export learned_4.grid.npz town.json
grid export learned_4.grid.npz town.map
grid import town.map again_4.grid.npz
grid import maa/resource/model/map/navmesh/base.nav.gz own.terrain.npz --map map02
plan --map map01 --from FLAT_A --to FLAT_B
plan --map map01 --from FLAT_A --to FLAT_B --png route.png
plan --map map01 --queries queries.csv
plan --map map02 --from HILL_A --to HILL_B
plan --map map02 --from HILL_A --to HILL_B --png route.png
go --map map01 --from FLAT_A --to FLAT_B --record flat.jsonl
replay flat.jsonl --check
go --map map02 --from HILL_A --to HILL_B --record hill.jsonl
replay hill.jsonl --check
soak --grid learned_4.grid.npz --rows range --trips COUNT
round import maa/resource/pipeline/AutoCollect/ValleyIV/Route0.json --name taken
round set long --wait 0
round show long
round order long --from FLAT_A
round list
round run Route0
round remove taken
gather 荞花 柑实 锦草 --count 1
history --simulator
history --simulator --csv history.csv
locate SHARED/screens/board-prompt.png --map-image SHARED/maps/map02.png --png marked.png
locate SHARED/screens/big-map.jpg --map-image SHARED/maps/map01.png
cues learn board-prompt --with SHARED/screens/board-prompt.png --without SHARED/screens/day.png
report
config show";

pub fn time(home: &Home, keep: &mut impl FnMut(Result<Timing>)) {
    COMMANDS.lines().for_each(|line| keep(run(home, line)));
    keep(bridge(home));
}

fn run(home: &Home, line: &str) -> Result<Timing> {
    let pty = native_pty_system().openpty(PtySize::default())?;
    let mut command = CommandBuilder::new(BINARY);
    command.args(line.split(' ').map(|word| home.filled(word)));
    command.cwd(home.sandbox.dir());
    command.env("TERM", "xterm-256color");
    for (name, value) in home.sandbox.env() {
        command.env(name, value);
    }
    let (mut screen, mut shown) = (pty.master.try_clone_reader()?, Vec::new());
    let began = Instant::now();
    let mut child = pty.slave.spawn_command(command)?;
    drop(pty.slave);
    let (mut bytes, mut last, mut silent_s) = (vec![0; 1 << 16], began, 0.0_f64);
    loop {
        let count = screen.read(&mut bytes).unwrap_or(0);
        let silence = std::mem::replace(&mut last, Instant::now()).elapsed();
        silent_s = silent_s.max(silence.as_secs_f64());
        if count == 0 {
            break;
        }
        shown.extend(&bytes[..count]);
    }
    let (code, seconds) = (child.wait()?.exit_code(), began.elapsed().as_secs_f64());
    let end = String::from_utf8_lossy(&shown[shown.len().saturating_sub(600)..]);
    ensure!(code == 0, "{line}: exit {code} after {seconds:.1} s: {end}");
    let what = format!("`{line}`");
    Ok(Timing {
        what,
        seconds,
        silent_s,
    })
}

/// The observations of the flat trip, all at once.
fn bridge(home: &Home) -> Result<Timing> {
    let recording = std::fs::read_to_string(home.sandbox.path("flat.jsonl"))?;
    let ticks = Vec::from_iter(recording.lines().skip(1).step_by(2));
    let input = std::fs::File::open(home.sandbox.write("ticks.jsonl", ticks.join("\n")))?;
    let (line, began) = ("bridge --map map01 --to FLAT_B", Instant::now());
    let mut command = home.sandbox.command();
    let ran = (command.args(home.filled(line).split(' ')).stdin(input)).output()?;
    ensure!(!ran.stdout.is_empty(), "{line}: {ran:?}");
    Ok(Timing {
        what: format!("`{line}`"),
        seconds: began.elapsed().as_secs_f64(),
        silent_s: 0.0,
    })
}
