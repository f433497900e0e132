//! Floors in the making, and which of them the mesh joins.

use std::collections::HashMap;
use std::ops::Range;

use crate::grid::terrain::Surface;

/// A link is a place in the next column, in one byte.
pub(crate) const MOST_STOREYS: usize = NO_LINK as usize;
const NO_LINK: u8 = u8::MAX;

pub(super) type NodeId = u32;

/// One connected part of the mesh in one column.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cell: u32,
    pub height: f32,
    /// `None` once it is dropped. Its links stay, since they tell what the mesh is like.
    pub surface: Option<Surface>,
    /// That of its triangle, across a cell.
    pub slope_cm: u8,
    /// How far the column's middle is from it, in hundredths of a cell.
    pub off: u8,
    /// To the east, north, west and south.
    links: [u8; 4],
    has_forks: bool,
}

impl Node {
    pub fn new(cell: u32, height: f32, surface: Surface, slope_cm: u8, off: u8) -> Self {
        Self {
            cell,
            height,
            surface: Some(surface),
            slope_cm,
            off,
            links: [NO_LINK; 4],
            has_forks: false,
        }
    }
}

pub(super) struct Web {
    /// In order of cell and then of height.
    pub nodes: Vec<Node>,
    cols: u32,
    /// The first node of each cell, up to the last that has any.
    starts: Vec<NodeId>,
    /// Links beyond the first on a side, which are rare.
    forks: HashMap<NodeId, Vec<NodeId>>,
}

impl Web {
    pub fn new(cols: u32) -> Self {
        Self {
            nodes: Vec::new(),
            cols,
            starts: Vec::new(),
            forks: HashMap::new(),
        }
    }

    pub fn push(&mut self, node: Node) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.starts.resize(node.cell as usize + 1, id);
        self.nodes.push(node);
        id
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn is_ground(&self, id: NodeId) -> bool {
        self.node(id).surface == Some(Surface::Ground)
    }

    pub fn column(&self, cell: u32) -> Range<NodeId> {
        let start = |cell: u32| *self.starts.get(cell as usize).unwrap_or(&self.ids().end);
        start(cell)..start(cell + 1)
    }

    /// The columns to the east and the north of `id`.
    pub fn columns_ahead(&self, id: NodeId) -> [Range<NodeId>; 2] {
        let cell = self.node(id).cell;
        let east = match (cell + 1) % self.cols {
            0 => 0..0,
            _ => self.column(cell + 1),
        };
        [east, self.column(cell + self.cols)]
    }

    /// The next in its column, upwards, that is not dropped.
    pub fn above(&self, id: NodeId) -> Option<NodeId> {
        self.first_kept(id, id + 1..self.ids().end)
    }

    pub fn below(&self, id: NodeId) -> Option<NodeId> {
        self.first_kept(id, (0..id).rev())
    }

    fn first_kept(&self, id: NodeId, others: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        (others.take_while(|&other| self.node(other).cell == self.node(id).cell))
            .find(|&other| self.node(other).surface.is_some())
    }

    fn steps(&self) -> [u32; 4] {
        [1, self.cols, 1_u32.wrapping_neg(), self.cols.wrapping_neg()]
    }

    /// `a` and `b` are in columns side by side.
    pub fn link(&mut self, a: NodeId, b: NodeId) {
        for (from, to) in [(a, b), (b, a)] {
            let cell = self.node(to).cell;
            let step = cell.wrapping_sub(self.node(from).cell);
            let Some(side) = self.steps().iter().position(|&it| it == step) else {
                return;
            };
            let storey = (to - self.starts[cell as usize]) as u8;
            let node = &mut self.nodes[from as usize];
            if node.links[side] == NO_LINK {
                node.links[side] = storey;
            } else if node.links[side] != storey {
                node.has_forks = true;
                let forks = self.forks.entry(from).or_default();
                if !forks.contains(&to) {
                    forks.push(to);
                }
            }
        }
    }

    /// Visits all that `id` is linked to, dropped or not.
    pub fn each_linked(&self, id: NodeId, mut visit: impl FnMut(NodeId)) {
        let (node, steps) = (self.node(id), self.steps());
        for (&storey, &step) in node.links.iter().zip(&steps) {
            if storey != NO_LINK {
                visit(self.starts[node.cell.wrapping_add(step) as usize] + u32::from(storey));
            }
        }
        if node.has_forks {
            self.forks[&id].iter().copied().for_each(visit);
        }
    }

    /// Likewise, but for those that are dropped.
    pub fn each_neighbour(&self, id: NodeId, mut visit: impl FnMut(NodeId)) {
        self.each_linked(id, |other| {
            if self.is_ground(other) {
                visit(other);
            }
        });
    }

    pub fn neighbours(&self, id: NodeId) -> Vec<NodeId> {
        let mut all = Vec::new();
        self.each_neighbour(id, |other| all.push(other));
        all
    }

    pub fn are_linked(&self, a: NodeId, b: NodeId) -> bool {
        let mut is_found = false;
        self.each_linked(a, |other| is_found |= other == b);
        is_found
    }

    /// Whether links lead from the first of `ends` to all the others, by nodes that are `open`
    /// and no more than `reach` rows or columns from `middle`.
    pub fn leads(
        &self,
        ends: &[NodeId],
        (middle, reach): (NodeId, u32),
        open: impl Fn(NodeId) -> bool,
    ) -> bool {
        let place = |id| {
            [
                self.node(id).cell / self.cols,
                self.node(id).cell % self.cols,
            ]
        };
        let [row, col] = place(middle);
        let is_near = |[r, c]: [u32; 2]| r.abs_diff(row) <= reach && c.abs_diff(col) <= reach;
        let mut reached = Vec::from_iter(ends.first().copied());
        let (mut next, mut missing) = (0, ends.len().saturating_sub(1));
        while missing > 0 && next < reached.len() {
            self.each_linked(reached[next], |other| {
                if open(other) && is_near(place(other)) && !reached.contains(&other) {
                    reached.push(other);
                    missing -= usize::from(ends.contains(&other));
                }
            });
            next += 1;
        }
        missing == 0
    }
}
