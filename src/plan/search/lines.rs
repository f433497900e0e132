//! The zip lines between racks, what they cost, and which of them a request may use.

use std::collections::BTreeSet;

use super::costs::{self, Cost};
use crate::config::ZipConfig;
use crate::geo::Point3;
use crate::plan::map::{Map, Rack};
use crate::plan::request::Request;

/// A rack can be boarded from a cell this many cells away.
pub(crate) const BOARDING_RADIUS: u32 = 8;
/// A position in a request names a rack that stands within this distance, in metres.
const SAME_RACK_M: f64 = 0.001;

/// How a rack can be used from the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// It stands on a passable cell.
    BoardAndLeave,
    /// It stands on an impassable cell, near a passable one.
    BoardOnly,
    /// No passable cell is near it.
    RideThrough,
}

/// A line as seen from one of its racks.
#[derive(Clone, Copy)]
pub(crate) struct RackLine {
    pub to: u32,
    /// For its length alone.
    pub cost: Cost,
}

/// Every line of a map. Racks are numbered as in [`Map::racks`].
pub(crate) struct RackLines {
    by_rack: Vec<Vec<RackLine>>,
    /// What the first hop of a ride costs beyond its length.
    pub boarding: Cost,
    /// What each later hop costs beyond its length.
    pub hop: Cost,
}

impl RackLines {
    pub fn new(map: &Map, config: &ZipConfig) -> Self {
        let racks = &map.racks;
        let cost = |metres: f64| costs::from_cells(metres / map.grid.cell_size());
        let mut west_to_east: Vec<usize> = (0..racks.len())
            .filter(|&rack| racks[rack].position.is_valid())
            .collect();
        west_to_east.sort_by(|&a, &b| racks[a].position.x.total_cmp(&racks[b].position.x));
        let longest_m = racks.iter().map(Rack::axis_reach_m).fold(0.0, f64::max);
        let mut by_rack = vec![Vec::new(); racks.len()];
        for (rank, &a) in west_to_east.iter().enumerate() {
            let here = racks[a].position;
            let in_range = |&&b: &&usize| racks[b].position.x - here.x <= longest_m;
            for &b in west_to_east[rank + 1..].iter().take_while(in_range) {
                if racks[a].links_to(&racks[b], config.range_rule) {
                    // Never free, so that no ride can go round in a circle at no cost.
                    let cost = cost(config.cost_factor * here.distance(racks[b].position)).max(1);
                    by_rack[a].push(RackLine { to: b as u32, cost });
                    by_rack[b].push(RackLine { to: a as u32, cost });
                }
            }
        }
        for lines in &mut by_rack {
            lines.sort_by_key(|line| line.to);
        }
        Self {
            by_rack,
            boarding: cost(config.boarding_cost_m),
            hop: cost(config.hop_cost_m),
        }
    }

    pub fn from(&self, rack: u32) -> &[RackLine] {
        &self.by_rack[rack as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.by_rack.iter().all(Vec::is_empty)
    }
}

/// Which racks and lines one request may use.
pub(crate) struct RideLimits {
    /// Whether racks may be boarded.
    pub boards: bool,
    /// Whether the route starts on one.
    is_on_rack: bool,
    banned: BTreeSet<(u32, u32)>,
    unboardable: BTreeSet<u32>,
}

impl RideLimits {
    /// `rides` is whether there is a line, and leave to use it.
    pub fn new(map: &Map, request: &Request, rides: bool) -> Self {
        let named = |position: Point3| {
            let here =
                move |&(_, rack): &(u32, &Rack)| rack.position.distance(position) <= SAME_RACK_M;
            (0..)
                .zip(map.racks.iter())
                .filter(here)
                .map(|(index, _)| index)
        };
        let banned = request.banned_links.iter().flat_map(|link| {
            let [a, b] = link.ends();
            named(a).flat_map(move |a| named(b).map(move |b| (a.min(b), a.max(b))))
        });
        Self {
            boards: rides && !request.walk_only,
            is_on_rack: request.on_rack.is_some() && !map.racks.is_empty(),
            banned: banned.collect(),
            unboardable: request
                .unboardable
                .iter()
                .flat_map(|&rack| named(rack))
                .collect(),
        }
    }

    /// Whether a route could have a ride in it.
    pub fn may_ride(&self) -> bool {
        self.boards || self.is_on_rack
    }

    pub fn can_board(&self, rack: u32) -> bool {
        self.boards && !self.unboardable.contains(&rack)
    }

    pub fn can_ride(&self, from: u32, to: u32) -> bool {
        !self.banned.contains(&(from.min(to), from.max(to)))
    }
}

/// The rack nearest to `position`, by height as well.
pub(crate) fn nearest_rack(racks: &[Rack], position: Point3) -> Option<u32> {
    let distances = (0..)
        .zip(racks)
        .map(|(index, rack)| (index, rack.position.distance(position)));
    let finite = distances.filter(|(_, metres)| metres.is_finite());
    finite
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}
