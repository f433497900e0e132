//! The search's open list: a ring of buckets for what is due soon, and a heap for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::costs::{CELL, Cost};

/// Nodes whose keys differ by less than this come out in the order in which they went in.
const BUCKET_WIDTH: Cost = CELL / 4;
const RING: u64 = u64::BITS as u64;

pub(crate) struct Frontier<Node> {
    ring: [Vec<Node>; RING as usize],
    /// A bit for each bucket of the ring that may hold nodes.
    occupied: u64,
    later: BinaryHeap<Reverse<(u64, Node)>>,
    /// The bucket that is being emptied.
    current: u64,
    /// How many buckets from the current one on are in the ring.
    span: u64,
    /// How many nodes of the current bucket have come out.
    taken: usize,
}

impl<Node> Default for Frontier<Node> {
    fn default() -> Self {
        Self {
            ring: std::array::from_fn(|_| Vec::new()),
            occupied: 0,
            later: BinaryHeap::new(),
            current: 0,
            span: RING,
            taken: 0,
        }
    }
}

impl<Node: Copy + Ord> Frontier<Node> {
    /// Empties the list. Unless `keys_fall`, a key below the current bucket joins that bucket.
    pub fn reset(&mut self, keys_fall: bool) {
        self.ring.iter_mut().for_each(Vec::clear);
        self.later.clear();
        (self.occupied, self.current, self.taken) = (0, 0, 0);
        self.span = if keys_fall { 0 } else { RING };
    }

    #[inline]
    pub fn push(&mut self, key: Cost, node: Node) {
        let bucket = (key / BUCKET_WIDTH).max(self.current);
        if bucket - self.current < self.span {
            self.ring[(bucket % RING) as usize].push(node);
            self.occupied |= 1 << (bucket % RING);
        } else {
            self.later.push(Reverse((key / BUCKET_WIDTH, node)));
        }
    }

    /// A node from the current bucket.
    #[inline]
    pub fn pop(&mut self) -> Option<Node> {
        let node = *self.ring[(self.current % RING) as usize].get(self.taken)?;
        self.taken += 1;
        Some(node)
    }

    /// The same, but the last that went in. One search must not use both.
    #[inline]
    pub fn pop_newest(&mut self) -> Option<Node> {
        self.ring[(self.current % RING) as usize].pop()
    }

    /// Like [`Self::advance`], but stays at a bucket that still has nodes.
    pub fn advance_if_empty(&mut self) -> Option<Cost> {
        match self.taken < self.ring[(self.current % RING) as usize].len() {
            true => Some(self.current * BUCKET_WIDTH),
            false => self.advance(),
        }
    }

    /// Moves on from an emptied bucket, and gives a key that no node left is below.
    pub fn advance(&mut self) -> Option<Cost> {
        self.ring[(self.current % RING) as usize].clear();
        self.taken = 0;
        self.occupied &= !(1 << (self.current % RING));
        let ahead = self.occupied.rotate_right((self.current % RING) as u32);
        let in_ring = (ahead != 0).then(|| self.current + u64::from(ahead.trailing_zeros()));
        let in_heap = self.later.peek().map(|&Reverse((bucket, _))| bucket);
        self.current = in_ring.into_iter().chain(in_heap).min()?;
        while let Some(&Reverse((bucket, node))) = self.later.peek()
            && bucket == self.current
        {
            self.later.pop();
            self.ring[(bucket % RING) as usize].push(node);
        }
        Some(self.current * BUCKET_WIDTH)
    }
}
