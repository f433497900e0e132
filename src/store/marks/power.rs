//! Which racks have power. The game lets no one ride to or from the others.

use crate::geo::Point;

/// Each kind of source: its template's id, its name, and how far it supplies on the level, in metres.
const KINDS: [(&str, &str, f64); 5] = [
    ("5cc89ec3a2a9b4f00870c16936334bdf", "供电桩", 30.0),
    ("74488f6a7b44241fcb3b43518ab6110b", "息壤供电桩", 30.0),
    ("b8cc74a906a6ad65df8a0a755ab35e8d", "供电终端", 30.0),
    ("5ddc9e4bd0bcf52642b227f41780d1bf", "中继器", 4.5),
    ("dd03618e49fd09ad081c2f0dfbd70328", "息壤中继器", 4.5),
];

/// How far a template supplies power, if it is a source.
pub(super) fn radius_of(id_or_name: &str) -> Option<f64> {
    let fits = |id: &str, name| id.eq_ignore_ascii_case(id_or_name) || name == id_or_name;
    let kind = KINDS.iter().find(|&&(id, name, _)| fits(id, name));
    kind.map(|&(_, _, radius_m)| radius_m)
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub at: Point,
    pub radius_m: f64,
}

/// The sources of one map, from west to east.
pub(super) struct Supply(Vec<Source>);

impl Supply {
    pub fn new(mut sources: Vec<Source>) -> Self {
        sources.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        Self(sources)
    }

    pub fn reaches(&self, at: Point) -> bool {
        let widest_m = KINDS.iter().map(|kind| kind.2).fold(0.0, f64::max);
        let first = self.0.partition_point(|it| at.x - it.at.x > widest_m);
        let mut near = self.0[first..]
            .iter()
            .take_while(|it| it.at.x - at.x <= widest_m);
        near.any(|it| it.at.distance(at) <= it.radius_m)
    }
}
