//! Recast and Detour themselves, by way of `detour.cpp`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use gridpilot::geo::Point3;

pub type Triangle = [Point3; 3];

/// Recast's cell size and the body's radius, in metres, as in its demo.
pub const FOR_A_LEVEL: [&str; 2] = ["0.3", "0.6"];
pub const NEEDS: &str = "it needs a C++ compiler and Debian's librecast-dev";

pub fn compile(program: &Path) -> bool {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/terrain/detour.cpp");
    let mut compiler = Command::new("c++");
    compiler.args(["-O2", "-o"]).arg(program).arg(source);
    let status = compiler.args(["-lRecast", "-lDetour"]).status();
    status.is_ok_and(|status| status.success())
}

/// Those of a plain `.obj` whose faces are convex.
pub fn triangles_of(obj: &str) -> Vec<Triangle> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (kind, rest) in obj.lines().filter_map(|line| line.split_once(' ')) {
        let numbers = rest
            .split_whitespace()
            .filter_map(|word| word.split('/').next()?.parse().ok());
        match (kind, &Vec::<f64>::from_iter(numbers)[..]) {
            ("v", &[x, y, z]) => vertices.push(Point3::new(x, y, z)),
            ("f", [first, others @ ..]) => triangles.extend(
                (others.windows(2))
                    .map(|far| [*first, far[0], far[1]].map(|it| vertices[it as usize - 1])),
            ),
            _ => {}
        }
    }
    triangles
}

/// For each trip that Detour joins, the seconds that it takes and the level length of its route.
/// `mesh` is the program's arguments after the first.
pub fn ask(
    program: &Path,
    trips: &[[Point3; 2]],
    mesh: &[&str],
    triangles: &[Triangle],
) -> Vec<Option<[f64; 2]>> {
    let mut child = Command::new(program)
        .arg(trips.len().to_string())
        .args(mesh)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Detour runs");
    let points = trips.as_flattened().iter().chain(triangles.as_flattened());
    let numbers = points.flat_map(|at| [at.x, at.y, at.z]);
    let bytes = Vec::from_iter(numbers.flat_map(|it| (it as f32).to_ne_bytes()));
    (child.stdin.take().expect("a pipe").write_all(&bytes)).expect("it reads them");
    let output = child.wait_with_output().expect("Detour ends");
    assert!(output.status.success());
    let answer = |line: &str| {
        let (seconds, length_m) = line.split_once(' ')?;
        Some([seconds, length_m].map(|it| it.parse().expect("a number")))
    };
    let lines = String::from_utf8_lossy(&output.stdout);
    lines.lines().map(answer).collect()
}
