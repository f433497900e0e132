//! A grid's bytes, which copies share row by row until one of them is changed.

use std::sync::Arc;

use super::cell::{Cell, Terrain};

#[derive(Clone, Debug)]
pub(super) struct Rows {
    count: usize,
    cols: usize,
    block: Arc<Vec<u8>>,
    /// The rows that take the place of those in `block`. Empty until there is one.
    edited: Vec<Option<Arc<[u8]>>>,
}

impl Rows {
    /// `bytes` are whole rows of `cols`.
    pub fn new(cols: usize, bytes: Vec<u8>) -> Self {
        Self {
            count: bytes.len().checked_div(cols).unwrap_or(0),
            cols,
            block: bytes.into(),
            edited: Vec::new(),
        }
    }

    /// How many rows and columns there are.
    #[inline]
    pub fn shape(&self) -> (usize, usize) {
        (self.count, self.cols)
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        match self.edited.get(row) {
            Some(Some(edited)) => edited,
            _ => &self.block[row * self.cols..][..self.cols],
        }
    }

    /// `None` outside.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        let row = usize::try_from(cell.row)
            .ok()
            .filter(|&row| row < self.count)?;
        Some(match self.row(row).get(usize::try_from(cell.col).ok()?)? {
            0 => Terrain::Unknown,
            1 => Terrain::Free,
            _ => Terrain::Blocked,
        })
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let span = row * self.cols..(row + 1) * self.cols;
        if self.edited.is_empty() && Arc::strong_count(&self.block) == 1 {
            return &mut Arc::make_mut(&mut self.block)[span];
        }
        self.edited.resize(self.count, None);
        Arc::make_mut(self.edited[row].get_or_insert_with(|| self.block[span].into()))
    }

    /// The rows that differ in `other`, which has this shape. Those that are shared are not read.
    pub fn changed<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|&row| {
            let (ours, theirs) = (self.row(row), other.row(row));
            !std::ptr::eq(ours, theirs) && ours != theirs
        })
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape() && self.changed(other).next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_changes_alone_and_shares_its_other_rows() {
        let first = Rows::new(2, vec![0; 6]);
        let mut second = first.clone();
        second.row_mut(1)[0] = 1;
        let mut third = second.clone();
        third.row_mut(1)[1] = 2;
        let copies = [&first, &second, &third];
        assert_eq!(copies.map(|rows| rows.row(1)), [[0, 0], [1, 0], [1, 2]]);
        assert!(std::ptr::eq(first.row(2), third.row(2)));
        assert_eq!(Vec::from_iter(first.changed(&third)), [1]);
    }
}
