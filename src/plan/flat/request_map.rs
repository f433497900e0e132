//! The map as one request sees it: its obstacles, its bans, and what connects to what.

use std::borrow::Cow;
use std::collections::HashSet;

use super::chunk::CellChange;
use super::ground::GroundView;
use super::regions::Region;
use super::shared::{RackFoot, RegionLayout, SharedMap};
use crate::geo::Spot;
use crate::grid::{Cell, Grid};
use crate::plan::request::Request;
use crate::plan::search::lines::{RackLine, RideLimits};

/// Where a route can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CellOrRack {
    Cell(Cell),
    /// On top of the rack with this number.
    Rack(u32),
}

/// Everything that one search depends on.
pub(super) struct RequestMap<'a> {
    pub shared: &'a SharedMap,
    pub view: GroundView<'a>,
    pub layout: Cow<'a, RegionLayout>,
    pub limits: RideLimits,
    /// Whether nothing is cheaper here than on the plain map, so that its landmarks hold.
    pub only_dearer: bool,
}

impl<'a> RequestMap<'a> {
    /// The map with nothing changed.
    pub fn plain(shared: &'a SharedMap) -> Self {
        Self::new(shared, &Request::new(Spot::default(), Spot::default()))
    }

    pub fn new(shared: &'a SharedMap, request: &Request) -> Self {
        let (map, base) = (&shared.map, &shared.layout);
        let opened = request.opened.iter().map(|&cell| (cell, CellChange::Open));
        let obstacles = Vec::from_iter(request.obstacles.iter().map(|it| it.0));
        let gaps = shared.gaps.left_by(&map.grid, &obstacles);
        let blocked = obstacles.iter().chain(&gaps);
        let blocked = blocked.map(|&cell| (cell, CellChange::Block));
        let mut changes: Vec<_> = opened
            .chain(blocked)
            .filter(|&(cell, _)| shared.ground.contains(cell))
            .collect();
        changes.sort_unstable();
        let layout = match changes.is_empty() {
            true => Cow::Borrowed(base),
            false => Cow::Owned(RegionLayout::new(
                map,
                base.regions.changed(&map.grid, &changes),
            )),
        };
        let cell = |foot: &Option<RackFoot>| foot.map(|foot| foot.cell);
        let feet_stay = changes.is_empty()
            || (layout.feet.iter().zip(&base.feet))
                .all(|(now, was)| now.is_none() || cell(now) == cell(was));
        Self {
            shared,
            view: GroundView::new(&shared.ground, &changes),
            layout,
            limits: RideLimits::new(map, request, shared.rides),
            only_dearer: feet_stay && (request.opened.is_empty() || shared.ground.allow_unknown),
        }
    }

    pub fn grid(&self) -> &'a Grid {
        &self.shared.map.grid
    }

    /// Where a ride that ends at `rack` gets down, if it can.
    pub fn landing(&self, rack: u32) -> Option<RackFoot> {
        self.layout.feet[rack as usize].filter(|foot| foot.can_leave)
    }

    /// The lines from `rack` that may be ridden.
    pub fn lines_from(&self, rack: u32) -> impl Iterator<Item = &RackLine> {
        let allowed = move |line: &&RackLine| self.limits.can_ride(rack, line.to);
        self.shared.lines.from(rack).iter().filter(allowed)
    }

    /// Every region that can be reached from `start`.
    pub fn reach(&self, start: CellOrRack) -> HashSet<Region> {
        let mut regions = HashSet::new();
        let mut ridden_from = vec![false; self.layout.feet.len()];
        let mut pending = vec![start];
        while let Some(place) = pending.pop() {
            match place {
                CellOrRack::Cell(cell) => {
                    let Some(region) = self.layout.regions.at(cell) else {
                        continue;
                    };
                    if regions.insert(region) {
                        pending.extend(self.boardable_in(region).map(CellOrRack::Rack));
                    }
                }
                CellOrRack::Rack(rack) if !ridden_from[rack as usize] => {
                    ridden_from[rack as usize] = true;
                    pending.extend(self.landing(rack).map(|foot| CellOrRack::Cell(foot.cell)));
                    pending.extend(self.lines_from(rack).map(|line| CellOrRack::Rack(line.to)));
                }
                CellOrRack::Rack(_) => {}
            }
        }
        regions
    }

    fn boardable_in(&self, region: Region) -> impl Iterator<Item = u32> {
        let feet = (0..).zip(&self.layout.feet);
        feet.filter(move |&(rack, foot)| {
            foot.is_some_and(|foot| foot.region == region) && self.limits.can_board(rack)
        })
        .map(|(rack, _)| rack)
    }
}
