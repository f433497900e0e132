//! Which racks have power. The game lets no one ride to or from the others.

use crate::geo::Point;

const POLE_M: f64 = 30.0;
const RELAY_M: f64 = 6.0;

/// The ground that a source supplies, at any height.
#[derive(Clone, Copy)]
pub(super) enum Cover {
    /// Within [`POLE_M`].
    Pole,
    /// Within [`RELAY_M`] on both x and z.
    Relay,
}

/// Each kind of source: its template's id, its name, and what it supplies.
const KINDS: [(&str, &str, Cover); 5] = [
    ("5cc89ec3a2a9b4f00870c16936334bdf", "供电桩", Cover::Pole),
    (
        "74488f6a7b44241fcb3b43518ab6110b",
        "息壤供电桩",
        Cover::Pole,
    ),
    ("b8cc74a906a6ad65df8a0a755ab35e8d", "供电终端", Cover::Pole),
    ("5ddc9e4bd0bcf52642b227f41780d1bf", "中继器", Cover::Relay),
    (
        "dd03618e49fd09ad081c2f0dfbd70328",
        "息壤中继器",
        Cover::Relay,
    ),
];

/// What a template supplies with power, if it is a source.
pub(super) fn cover_of(id_or_name: &str) -> Option<Cover> {
    let fits = |id: &str, name| id.eq_ignore_ascii_case(id_or_name) || name == id_or_name;
    let kind = KINDS.iter().find(|&&(id, name, _)| fits(id, name));
    kind.map(|&(_, _, cover)| cover)
}

#[derive(Clone, Copy)]
pub(super) struct PowerSource {
    pub at: Point,
    pub cover: Cover,
}

impl PowerSource {
    fn reaches(&self, at: Point) -> bool {
        let off = at - self.at;
        match self.cover {
            Cover::Pole => off.x.hypot(off.z) <= POLE_M,
            Cover::Relay => off.x.abs().max(off.z.abs()) <= RELAY_M,
        }
    }
}

/// The sources of one map, from west to east.
pub(super) struct Supply(Vec<PowerSource>);

impl Supply {
    pub fn new(mut sources: Vec<PowerSource>) -> Self {
        sources.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        Self(sources)
    }

    pub fn reaches(&self, at: Point) -> bool {
        let first = self.0.partition_point(|it| at.x - it.at.x > POLE_M);
        let mut near = self.0[first..]
            .iter()
            .take_while(|it| it.at.x - at.x <= POLE_M);
        near.any(|it| it.reaches(at))
    }
}
