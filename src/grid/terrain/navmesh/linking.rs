//! Gathers the pieces in each column into nodes, and links the nodes that share a face.

use super::Joints;
use super::web::{MOST_STOREYS, Node, NodeId, Web};
use crate::grid::fault::MeshFault;
use crate::grid::terrain::Surface;
use crate::grid::terrain::mesh::{Frame, Piece, rounded};

/// A piece is tried for an unlisted joint with this many of the next in height. It bounds the work.
const MOST_TRIES: usize = 32;
/// Water lies on top of its bed, and the doubt at a bank goes to the water. So there is no
/// ground from this far under a hazard to this far over it, in metres.
const UNDER_HAZARD_M: f32 = 1.8;
const OVER_HAZARD_M: f32 = 0.5;

/// A face in a cell, and the node that it is part of there.
#[derive(Clone, Copy)]
struct Touch {
    cell: u32,
    face: u32,
    node: NodeId,
}

pub(super) struct Linker<'a, J> {
    joints: &'a J,
    frame: &'a Frame,
    /// A middle that is this near to a face is over it, in cells.
    reach: f32,
    web: Web,
    /// In order of cell and then of face, from the last row of the band before.
    touches: Vec<Touch>,
}

impl<'a, J: Joints> Linker<'a, J> {
    pub fn new(joints: &'a J, frame: &'a Frame, reach: f64) -> Self {
        Self {
            joints,
            frame,
            reach: reach as f32,
            web: Web::new(frame.cols),
            touches: Vec::new(),
        }
    }

    pub fn finish(self) -> Web {
        self.web
    }

    /// Takes the pieces of the next rows, and says how many nodes there are then.
    pub fn add(&mut self, mut pieces: Vec<Piece>) -> Result<usize, MeshFault> {
        pieces.sort_by_key(|it| (it.cell, self.joints.face_of(it.triangle)));
        for column in pieces.chunk_by(|a, b| a.cell == b.cell) {
            match column {
                [piece] if piece.surface == Surface::Ground => {
                    let node = self.web.push(self.node_of(piece));
                    self.touch(piece, node);
                }
                _ => self.add_column(column)?,
            }
        }
        self.link_touches();
        Ok(self.web.nodes.len())
    }

    fn node_of(&self, piece: &Piece) -> Node {
        let off = (100.0 * (piece.off - self.reach)).ceil() as u8;
        let height = rounded(piece.high);
        Node::new(piece.cell, height, piece.surface, piece.rise_cm, off)
    }

    fn touch(&mut self, piece: &Piece, node: NodeId) {
        let (cell, face) = (piece.cell, self.joints.face_of(piece.triangle));
        self.touches.push(Touch { cell, face, node });
    }

    fn add_column(&mut self, column: &[Piece]) -> Result<(), MeshFault> {
        let (ground, hazards): (Vec<Piece>, Vec<Piece>) =
            (column.iter()).partition(|it| it.surface == Surface::Ground);
        let leaders = self.leaders(&ground);
        let own = (0..ground.len()).filter(|&index| leaders[index] == index);
        let mut nodes =
            Vec::from_iter(own.map(|index| (self.node_of(&ground[index]), Some(index))));
        if nodes.len() > MOST_STOREYS {
            return Err(MeshFault::TooManyStoreys);
        }
        for hazard in hazards.iter().map(|it| self.node_of(it)) {
            let depths = hazard.height - UNDER_HAZARD_M..=hazard.height + OVER_HAZARD_M;
            nodes.retain(|(it, _)| !depths.contains(&it.height) || hazard.off > 0 && it.off == 0);
        }
        let hazards = hazards.iter().map(|it| (self.node_of(it), None));
        nodes.extend(hazards.filter(|(it, _)| it.off == 0));
        nodes.sort_by(|a, b| a.0.height.total_cmp(&b.0.height));
        nodes.dedup_by(|(above, leader), (below, other)| {
            let is_one =
                leader.or(*other).is_none() && above.height <= below.height + OVER_HAZARD_M;
            if is_one {
                (below.height, below.surface) = (above.height, below.surface.max(above.surface));
            }
            is_one
        });
        if nodes.len() > MOST_STOREYS {
            return Err(MeshFault::TooManyStoreys);
        }
        let mut ids = vec![None; ground.len()];
        for (node, leader) in nodes {
            let id = self.web.push(node);
            if let Some(leader) = leader {
                ids[leader] = Some(id);
            }
        }
        for (piece, leader) in ground.iter().zip(leaders) {
            if let Some(node) = ids[leader] {
                self.touch(piece, node);
            }
        }
        Ok(())
    }

    /// For each of one column's `pieces`, which are in order of face, the one that stands for all
    /// that it is joined to: the nearest to the middle, and then the highest.
    fn leaders(&self, pieces: &[Piece]) -> Vec<usize> {
        let face = |piece: &Piece| self.joints.face_of(piece.triangle);
        let mut groups = Groups {
            pieces,
            leaders: Vec::from_iter(0..pieces.len()),
            count: pieces.len(),
        };
        for (index, piece) in pieces.iter().enumerate() {
            for wanted in self.joints.neighbours(face(piece)).chain([face(piece)]) {
                let first = pieces.partition_point(|it| face(it) < wanted);
                if pieces.get(first).is_some_and(|it| face(it) == wanted) {
                    groups.unite(index, first);
                }
            }
        }
        if groups.count > 1 {
            let mut rising = Vec::from_iter(0..pieces.len());
            rising.sort_by(|&a, &b| pieces[a].high.total_cmp(&pieces[b].high));
            for (place, &a) in rising.iter().enumerate() {
                for &b in rising[place + 1..].iter().take(MOST_TRIES) {
                    if groups.leader(a) != groups.leader(b)
                        && self.joints.meet([&pieces[a], &pieces[b]], self.frame)
                    {
                        groups.unite(a, b);
                    }
                }
            }
        }
        Vec::from_iter((0..pieces.len()).map(|index| groups.leader(index)))
    }

    fn link_touches(&mut self) {
        let (cols, touches) = (self.frame.cols, &self.touches);
        for step in [1, cols] {
            let mut behind = 0;
            for touch in touches {
                let ahead_of = |it: &Touch| (it.cell + step, it.face);
                while ahead_of(&touches[behind]) < (touch.cell, touch.face) {
                    behind += 1;
                }
                let is_beside = step == cols || touch.cell % cols > 0;
                if is_beside && ahead_of(&touches[behind]) == (touch.cell, touch.face) {
                    self.web.link(touches[behind].node, touch.node);
                }
            }
        }
        let last_row = touches.last().map_or(0, |it| it.cell - it.cell % cols);
        self.touches.retain(|it| it.cell >= last_row);
    }
}

/// Pieces that are found to be joined.
struct Groups<'a> {
    pieces: &'a [Piece],
    leaders: Vec<usize>,
    count: usize,
}

impl Groups<'_> {
    fn leader(&mut self, mut index: usize) -> usize {
        while self.leaders[index] != index {
            self.leaders[index] = self.leaders[self.leaders[index]];
            index = self.leaders[index];
        }
        index
    }

    fn unite(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|index| self.leader(index));
        let rank = |index: usize| (self.pieces[index].off, -self.pieces[index].high);
        let (leader, other) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
        self.leaders[other] = leader;
        self.count -= usize::from(a != b);
    }
}
