//! Puts points on a terrain's floors: the ends of a route, and the feet of racks.

use super::graph::FloorNode;
use super::ground::FloorGround;
use crate::geo::{Point, Point3, Spot};
use crate::grid::Cell;
use crate::grid::square;
use crate::plan::search::End;
use crate::plan::search::lines::BOARDING_RADIUS;
use crate::plan::search::moves::OFFSETS;

/// A floor that is within this of a height is the one that was meant, in metres...
const MEANT_M: f64 = 2.0;
/// ...even if it ends this far to one side, as at the edge of a bridge.
const BESIDE_M: f64 = 2.0;

impl From<&End> for FloorNode {
    fn from(&End { cell, storey, .. }: &End) -> Self {
        Self { cell, storey }
    }
}

impl FloorGround {
    /// The passable floors right at `spot`, from the highest; with a height, only the nearest.
    pub fn ends_at(&self, spot: Spot) -> Vec<End> {
        let holds = |node: &FloorNode| self.floor(*node).holds(&self.rules.body);
        let mut own = Vec::from_iter(self.nodes(self.grid.cell_at(spot.at)).rev().filter(holds));
        if let Some(y) = spot.y {
            let off_m = |node: &FloorNode| (self.height_m(*node) - y).abs();
            own.sort_by(|a, b| off_m(a).total_cmp(&off_m(b)));
            own.truncate(1);
            let radius = (BESIDE_M / self.grid.cell_size()).min(BOARDING_RADIUS.into()) as u32;
            own.retain(|node| {
                off_m(node) <= MEANT_M
                    || !self
                        .ends_near(spot, radius)
                        .iter()
                        .any(|end| off_m(&end.into()) <= MEANT_M)
            });
        }
        let end = |floor: FloorNode| {
            let FloorNode { cell, storey } = self.room_by(floor, spot.at)?;
            let spot = Spot::new(spot.at, Some(self.height_m(floor)));
            Some(End {
                cell,
                storey,
                spot,
                ..End::default()
            })
        };
        own.into_iter()
            .filter(|_| spot.is_valid())
            .filter_map(end)
            .collect()
    }

    /// The passable floors within `radius` cells of `spot`, the best first.
    pub fn ends_near(&self, spot: Spot, radius: u32) -> Vec<End> {
        let (middle, reach) = (self.rules.cell_of(&self.grid, spot.at), radius as i32);
        let squared = |a: i32, b: i32| (i128::from(a) - i128::from(b)).pow(2);
        let is_near = |cell: &Cell| {
            squared(cell.row, middle.row) + squared(cell.col, middle.col) <= squared(reach, 0)
        };
        let cells = square(middle.offset(-reach, -reach), 2 * reach + 1).filter(is_near);
        let nodes = cells.flat_map(|cell| self.nodes(cell).rev());
        let passable = nodes.filter(|&node| spot.is_valid() && self.is_passable(node));
        let mut ends = Vec::from_iter(passable.map(|node| self.moved_to(node, spot)));
        ends.sort_by(|a, b| gap_m(a, spot).total_cmp(&gap_m(b, spot)));
        ends
    }

    pub fn moved_to(&self, node: FloorNode, spot: Spot) -> End {
        let point = self.rules.point_of(&self.grid, node.cell);
        End {
            cell: node.cell,
            storey: node.storey,
            spot: Spot::new(point, Some(self.height_m(node))),
            // Never 0, which is an end that was not moved.
            moved_m: point.distance(spot.at).max(f64::EPSILON),
            ..End::default()
        }
    }

    /// The nearest place to `point` where the body fits, within its own width's walk of `floor`.
    fn room_by(&self, floor: FloorNode, point: Point) -> Option<FloorNode> {
        let body = &self.rules.body;
        let is_open = |node: &FloorNode| {
            self.floor(*node).holds(body)
                && self.grid.is_passable(node.cell, true)
                && !self.is_closed(*node)
        };
        let (mut reached, mut done) = (Vec::from_iter(Some(floor).filter(is_open)), 0);
        for _ in 0..2 * (self.rules.width - 1).min(4) {
            for index in std::mem::replace(&mut done, reached.len())..done {
                let from = reached[index];
                let sides = OFFSETS[..4]
                    .iter()
                    .map(|&(rows, cols)| from.cell.offset(rows, cols));
                for next in sides.flat_map(|cell| self.nodes(cell)).filter(is_open) {
                    if self.floor(from).joins(self.floor(next), body) && !reached.contains(&next) {
                        reached.push(next);
                    }
                }
            }
        }
        let off_m = |node: &FloorNode| self.rules.point_of(&self.grid, node.cell).distance(point);
        let passable = reached.into_iter().filter(|&node| self.is_passable(node));
        passable.min_by(|a, b| off_m(a).total_cmp(&off_m(b)))
    }

    /// Where the rack at `position` is boarded from: the floor that it stands on or over, or one
    /// that is level with that and near.
    pub fn rack_foot(&self, position: Point3) -> Option<End> {
        let at = position.ground();
        let is_under = |node: FloorNode| {
            let floor = self.floor(node);
            let last = self
                .nodes(node.cell)
                .rfind(|&it| self.height_m(it) <= position.y + MEANT_M);
            last == Some(node) && f64::from(floor.ceiling) > position.y
        };
        let under = self
            .nodes(self.grid.cell_at(at))
            .find(|&node| is_under(node));
        let spot = Spot::new(
            at,
            Some(under.map_or(position.y, |node| self.height_m(node))),
        );
        let is_level = |end: &End| match under {
            Some(_) => spot.is_level_with(end.spot.y, MEANT_M),
            None => is_under(end.into()),
        };
        let own = self.ends_at(spot).into_iter().find(is_level);
        own.or_else(|| {
            self.ends_near(spot, BOARDING_RADIUS)
                .into_iter()
                .find(is_level)
        })
    }
}

/// The distance from an `end` that was moved from `spot`, by height too if that has one.
pub(super) fn gap_m(end: &End, spot: Spot) -> f64 {
    (end.moved_m).hypot(spot.y.zip(end.spot.y).map_or(0.0, |(from, to)| from - to))
}
