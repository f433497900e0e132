//! A* over cells and racks.
//!
//! The search keeps the least [`NodeLabel`] of each node, expands a node again if
//! its label improves, and goes on until nothing open could tie with the goal.
//! So any true lower bound leads it to the same route, ties included.

use super::bounds::CostBounds;
use super::pages::{Node, NodePages};
use super::request_map::{CellOrRack, RequestMap};
use super::tile::{CellTile, TILE_CELLS};
use crate::grid::Cell;
use crate::plan::search::costs::{CellFooting, Cost, StepCosts};
use crate::plan::search::frontier::Frontier;
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::{self, CellMove, CellMoves};
use crate::plan::search::{Halt, SLICE};

/// Node storage, kept from one search to the next.
#[derive(Default)]
pub(super) struct Workspace {
    pub pages: NodePages,
    frontier: Frontier<Node>,
    racks: Vec<RackLabel>,
}

/// The best way found to ride to a rack. The lesser of two is the one to keep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RackLabel {
    cost: Cost,
    /// Whether the last hop was the first of its ride.
    boarded: bool,
    /// The rack before this one; `None` at the start.
    from: Option<u32>,
    pending: bool,
}

impl RackLabel {
    const UNREACHED: Self = Self {
        cost: Cost::MAX,
        boarded: true,
        from: None,
        pending: true,
    };
}

/// The kinds of search. They are constants so that each is compiled on its own.
pub(super) mod mode {
    /// Finds the least cost.
    pub const EXACT: u8 = 0;
    /// Follows bounds that are too high, and takes the first route that it finds.
    pub const WEIGHTED: u8 = 1;
    /// Lowers some costs a little, so that every route costs the same both ways.
    pub const SYMMETRIC: u8 = 2;
}

/// A cell of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PathStep {
    pub cell: Cell,
    /// The move into it; `None` at the start of a walk.
    pub arrival: Option<CellMove>,
    pub footing: CellFooting,
    /// The moves that it allows.
    pub legal: CellMoves,
}

/// A stretch of a route.
#[derive(Debug, PartialEq)]
pub(super) enum Stretch {
    Walk(Vec<PathStep>),
    /// Racks in order. There is just one if the route starts by getting down from it.
    Ride(Vec<u32>),
}

pub(super) struct RouteSearch<'a, const MODE: u8> {
    asked: &'a RequestMap<'a>,
    costs: &'a StepCosts,
    bounds: &'a CostBounds<'a>,
    space: &'a mut Workspace,
    /// Those that are not settled yet.
    goals: Vec<Node>,
    pub expanded: u64,
}

impl<'a, const MODE: u8> RouteSearch<'a, MODE> {
    /// A search for the way to each of `goals`; with none, to every cell.
    pub fn new(
        asked: &'a RequestMap,
        bounds: &'a CostBounds,
        space: &'a mut Workspace,
        starts: &[CellOrRack],
        goals: &[Cell],
    ) -> Self {
        let start_cells = starts.iter().filter_map(|&start| match start {
            CellOrRack::Cell(cell) => Some(cell),
            CellOrRack::Rack(_) => None,
        });
        let ends: Vec<Cell> = start_cells.chain(goals.iter().copied()).collect();
        space.pages.reset(
            asked,
            (MODE == mode::EXACT && !goals.is_empty()).then_some(&ends),
        );
        space.frontier.reset(MODE == mode::WEIGHTED);
        space.racks.clear();
        if asked.limits.may_ride() {
            space
                .racks
                .resize(asked.layout.feet.len(), RackLabel::UNREACHED);
        }
        let costs = &asked.view.ground.costs;
        let goals = goals
            .iter()
            .map(|&cell| space.pages.load(asked, bounds, cell))
            .collect();
        let mut search = Self {
            asked,
            costs,
            bounds,
            space,
            goals,
            expanded: 0,
        };
        for &start in starts {
            match start {
                CellOrRack::Cell(cell) => search.put_down(cell, 0),
                CellOrRack::Rack(rack) => search.offer_rack(rack, 0, false, None),
            }
        }
        search
    }

    /// Searches until the way to each goal is settled.
    pub fn run(&mut self, cap: u64, wanted: &dyn Fn() -> bool) -> Result<(), Halt> {
        let mut slice_end = SLICE.min(cap);
        loop {
            while let Some(node) = self.space.frontier.pop() {
                match node.rack() {
                    None => self.expand_cell(node),
                    Some(rack) => self.expand_rack(rack),
                }
                if self.expanded > slice_end {
                    if self.expanded > cap {
                        return Err(Halt::Cap);
                    }
                    if !wanted() {
                        return Err(Halt::Cancelled);
                    }
                    if !self.space.pages.make_room(SLICE as usize) {
                        return Err(Halt::Memory);
                    }
                    slice_end = (slice_end + SLICE).min(cap);
                }
            }
            let Some(floor) = self.space.frontier.advance() else {
                return Ok(());
            };
            let settled = |goal: &mut Node| match self.space.pages.label(*goal) {
                NodeLabel::UNREACHED => false,
                label => MODE == mode::WEIGHTED || label.cost() < floor,
            };
            while self.goals.pop_if(settled).is_some() {
                if self.goals.is_empty() {
                    return Ok(());
                }
            }
        }
    }

    #[inline]
    fn expand_cell(&mut self, node: Node) {
        let (page, spot) = (self.space.pages.page_mut(node), node.spot());
        let label = page.labels[spot];
        if !label.is_pending() {
            return;
        }
        page.labels[spot] = label.expanded();
        self.expanded += 1;
        let (legal, here) = (page.tile.legal[spot], page.tile.footing(spot));
        let mut moves = page.tile.useful[spot]
            & match label.arrival() {
                Some(arrival) if MODE != mode::WEIGHTED => {
                    moves::after(arrival, legal, page.tile.dearer[spot])
                }
                _ => legal,
            };
        if page.boarding >> spot & 1 == 1 {
            let cell = page.cell(spot);
            self.board(cell, label.cost());
        }
        while moves != 0 {
            let step = CellMove(moves.trailing_zeros() as u8);
            moves &= moves - 1;
            let next = self
                .space
                .pages
                .neighbour(self.asked, self.bounds, node, step);
            if MODE != mode::WEIGHTED && !step.is_diagonal() {
                self.scan(next, step, label.cost());
                continue;
            }
            let there = self.space.pages.page(next).tile.footing(next.spot());
            let mut cost = self.costs.step(there, step.is_diagonal());
            if MODE == mode::SYMMETRIC {
                cost = cost.min(self.costs.straight(there) + self.costs.diagonal_extra(here));
            }
            self.offer_cell(next, NodeLabel::new(label.cost() + cost, Some(step)));
        }
    }

    /// Steps straight into `node`, and on through the tile for as long as there is no turn
    /// to take. Most cells are expanded here, with no bound worked out and no queueing.
    #[inline(always)]
    fn scan(&mut self, node: Node, step: CellMove, mut cost: Cost) {
        let (page, mut spot) = (self.space.pages.page_mut(node), node.spot());
        let through = page.tile.through[usize::from(step.0 & 3)] & !page.boarding;
        cost += self.costs.straight(page.tile.footing(spot));
        while through >> spot & 1 == 1 {
            let label = NodeLabel::new(cost, Some(step));
            if label >= page.labels[spot] {
                return;
            }
            page.labels[spot] = label.expanded();
            self.expanded += 1;
            spot = (spot + CellTile::stride(step)) % TILE_CELLS;
            cost += self.costs.straight(page.tile.footing(spot));
        }
        self.offer_cell(node.with_spot(spot), NodeLabel::new(cost, Some(step)));
    }

    #[inline(always)]
    fn offer_cell(&mut self, node: Node, label: NodeLabel) {
        let (page, spot) = (self.space.pages.page_mut(node), node.spot());
        let old = page.labels[spot];
        if label < old && (MODE != mode::WEIGHTED || old.is_pending()) {
            page.labels[spot] = label;
            let left = match MODE {
                mode::EXACT => page.bound(self.bounds, spot),
                mode::WEIGHTED => self.bounds.weighted(page.cell(spot)),
                _ => 0,
            };
            self.space.frontier.push(label.cost() + left, node);
        }
    }

    fn put_down(&mut self, cell: Cell, cost: Cost) {
        let node = self.space.pages.load(self.asked, self.bounds, cell);
        self.offer_cell(node, NodeLabel::new(cost, None));
    }

    #[cold]
    fn board(&mut self, cell: Cell, cost: Cost) {
        let asked = self.asked;
        let refund = match MODE {
            mode::SYMMETRIC => 2 * self.costs.half_surcharge(asked.view.footing(cell)),
            _ => 0,
        };
        for rack in asked
            .layout
            .racks_at(cell)
            .filter(|&rack| asked.limits.can_board(rack))
        {
            for line in asked.lines_from(rack) {
                let cost = cost + asked.shared.lines.boarding + line.cost - refund;
                self.offer_rack(line.to, cost, true, Some(rack));
            }
        }
    }

    #[cold]
    fn expand_rack(&mut self, rack: u32) {
        let label = &mut self.space.racks[rack as usize];
        if !std::mem::take(&mut label.pending) {
            return;
        }
        self.expanded += 1;
        let (asked, cost) = (self.asked, label.cost);
        let foot = asked.layout.feet[rack as usize];
        if let Some(foot) = foot.filter(|foot| foot.can_leave || MODE == mode::SYMMETRIC) {
            self.put_down(foot.cell, cost);
        }
        for line in asked.lines_from(rack) {
            self.offer_rack(
                line.to,
                cost + asked.shared.lines.hop + line.cost,
                false,
                Some(rack),
            );
        }
    }

    fn offer_rack(&mut self, rack: u32, cost: Cost, boarded: bool, from: Option<u32>) {
        let label = RackLabel {
            cost,
            boarded,
            from,
            pending: true,
        };
        let old = &mut self.space.racks[rack as usize];
        if label < *old && (MODE != mode::WEIGHTED || old.pending) {
            *old = label;
            let position = self.asked.shared.map.racks[rack as usize].position;
            let cell = self.asked.grid().cell_at(position.ground());
            let left = match MODE {
                mode::EXACT => self.bounds.on_rack(cell),
                mode::WEIGHTED => self.bounds.weighted(cell),
                _ => 0,
            };
            self.space.frontier.push(cost + left, Node::of_rack(rack));
        }
    }

    pub fn cost_to(&self, cell: Cell) -> Option<Cost> {
        let label = self
            .space
            .pages
            .label(self.space.pages.find(self.asked, cell)?);
        (label != NodeLabel::UNREACHED).then(|| label.cost())
    }

    /// The route from the start to `goal`, if the search got there.
    pub fn route_to(&self, goal: Cell) -> Option<Vec<Stretch>> {
        let mut stretches = Vec::new();
        let mut end = Some(goal);
        while let Some(cell) = end {
            let walk = self.walk_to(cell)?;
            let first = walk[0].cell;
            stretches.push(Stretch::Walk(walk));
            let Some(rack) = self.rack_left_for(first, self.cost_to(first)?) else {
                break;
            };
            let (ride, boarded_from) = self.ride_to(rack);
            stretches.push(Stretch::Ride(ride));
            end = boarded_from;
        }
        stretches.reverse();
        Some(stretches)
    }

    /// The cells of the walk that ends at `cell`.
    fn walk_to(&self, mut cell: Cell) -> Option<Vec<PathStep>> {
        let mut walk = Vec::with_capacity(1024);
        loop {
            let node = self.space.pages.find(self.asked, cell)?;
            let (page, spot) = (self.space.pages.page(node), node.spot());
            let arrival = page.labels[spot].arrival();
            walk.push(PathStep {
                cell,
                arrival,
                footing: page.tile.footing(spot),
                legal: page.tile.legal[spot],
            });
            let Some(step) = arrival else { break };
            cell = step.before(cell);
        }
        walk.reverse();
        Some(walk)
    }

    /// The rack from which the route got down on `cell` at `cost`.
    fn rack_left_for(&self, cell: Cell, cost: Cost) -> Option<u32> {
        self.asked.layout.racks_at(cell).find(|&rack| {
            let label = self.space.racks.get(rack as usize);
            self.asked.landing(rack).is_some() && label.is_some_and(|label| label.cost == cost)
        })
    }

    /// The racks of the ride that ends at `last`, and the cell that it was boarded from.
    fn ride_to(&self, last: u32) -> (Vec<u32>, Option<Cell>) {
        let (mut ride, mut boarded_from) = (vec![last], None);
        let mut label = self.space.racks[last as usize];
        while let Some(rack) = label.from {
            ride.push(rack);
            if label.boarded {
                boarded_from = self.asked.layout.feet[rack as usize].map(|foot| foot.cell);
                break;
            }
            label = self.space.racks[rack as usize];
        }
        ride.reverse();
        (ride, boarded_from)
    }
}
