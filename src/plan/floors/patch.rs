//! Makes a patch of its draft.

use super::draft::{DraftFloor, Move, PatchDraft, Setting};
use super::graph::{Edge, EdgeKind, NO_FLOORS, PATCH, PackedEdge, Patch, Sheet, Tread};
use crate::grid::Cell;
use crate::grid::square;
use crate::grid::terrain::{Block, Blocks, FloorMap, MadeFrom};
use crate::plan::search::moves::MIXED_GROUND;

impl Patch {
    pub const BLOCKS: usize = 3;

    pub fn new(setting: Setting, corner: Cell) -> Self {
        let (draft, mut sheets) = (PatchDraft::new(setting, corner), Vec::new());
        let (mut edges, mut leaps) = (Vec::new(), Vec::new());
        let stands = square(corner, PATCH).flat_map(|cell| draft.column(cell));
        for index in stands.filter(|&index| draft.is_passable(index)) {
            let (node, tread) = (
                draft.stands[index].node,
                draft.tread(index, &mut edges, &mut leaps),
            );
            sheets.resize(sheets.len().max(node.storey as usize + 1), NO_FLOORS);
            sheets[node.storey as usize].treads[node.spot()] = tread;
            if tread.is_open() {
                sheets[node.storey as usize].open.insert(node.spot());
            }
        }
        let is_passable = |link: &Edge| {
            let sheet = sheets.get(link.from.storey as usize);
            sheet.is_some_and(|it: &Sheet| it.treads[link.from.spot()].footing.is_passable())
        };
        let links = Vec::from_iter(setting.links.leaving(corner).filter(is_passable));
        let chosen = draft.thinned(&leaps);
        match setting.rules.made_from {
            // At its price, a few metres more to walk to one make no odds.
            MadeFrom::Navmesh => edges.extend(&chosen),
            _ => edges.extend(leaps.iter().map(|it| it.edge)),
        }
        edges.extend(&links);
        for Edge { from, .. } in &edges {
            sheets[from.storey as usize].with_edges.insert(from.spot());
        }
        let mut packed = Vec::from_iter(edges.iter().map(PackedEdge::of));
        packed.sort_by_key(PackedEdge::start);
        Self {
            sheets: sheets.iter().map(Sheet::shared).collect(),
            edges: packed,
            gates: [draft.crossings(), chosen, links]
                .iter()
                .flatten()
                .map(PackedEdge::of)
                .collect(),
        }
    }

    pub fn stored(&self) -> [Block; Self::BLOCKS] {
        let sheets = Vec::from_iter(self.sheets.iter().map(|sheet| **sheet));
        [
            Block::of(&sheets),
            Block::of(&self.edges),
            Block::of(&self.gates),
        ]
    }

    /// The one at `corner`, whose blocks begin at `first`. `None` if it leads off the `floors`.
    pub fn of_stored(
        blocks: &Blocks,
        first: usize,
        corner: Cell,
        floors: &FloorMap,
    ) -> Option<Self> {
        let patch = Self {
            sheets: blocks.get(first)?.iter().map(Sheet::shared).collect(),
            edges: blocks.get(first + 1)?,
            gates: blocks.get(first + 2)?,
        };
        let mut edges = patch.edges.iter().chain(&patch.gates);
        edges
            .all(|it| floors.contains(it.unpacked(corner).to.cell))
            .then_some(patch)
    }
}

impl PatchDraft<'_> {
    /// That of a passable stand. Its other moves are added to the `strides` and the `leaps`.
    fn tread(&self, index: usize, strides: &mut Vec<Edge>, leaps: &mut Vec<Move>) -> Tread {
        let &DraftFloor { node, footing, .. } = &self.stands[index];
        let (mut moves, mut dearer) = (0, 0);
        for way in 0..8 {
            let to = match way {
                0..4 => self.walked(index, way),
                _ => (self.round(index, way))
                    .filter(|all| all.iter().all(|&it| self.is_passable(it)))
                    .map(|all| all[2]),
            };
            let Some(to) = to.map(|to| &self.stands[to]) else {
                match (way < 4).then(|| self.leap(index, way)).flatten() {
                    Some(hop) if hop.edge.is_stride() => strides.push(hop.edge),
                    leap => leaps.extend(leap),
                }
                continue;
            };
            let its = to.footing;
            if to.node.storey == node.storey {
                moves |= 1 << way;
            } else {
                strides.push(Edge {
                    from: node,
                    to: to.node,
                    cost: self.setting.rules.costs.step(its, way >= 4),
                    kind: EdgeKind::Walk,
                });
            }
            // An edge loses the ties that a plain move would win, so no turn is ruled out by one.
            if to.node.storey != node.storey || its.is_other_ground(footing) {
                dearer = MIXED_GROUND;
            } else if way < 4 && (its.wall > footing.wall || its.ground > footing.ground) {
                dearer |= 1 << way;
            }
        }
        Tread {
            footing,
            moves,
            dearer,
        }
    }
}
