//! A list of compressed blocks, any one of which can be read without the rest.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{NoUninit, Pod};
use lz4_flex::block;

/// The blocks, where each begins and the last ends, and how many there are. It is cheap to clone.
///
/// Any bytes are a list, in which a block that makes no sense is missing.
#[derive(Clone, PartialEq)]
pub(crate) struct Blocks(pub(super) Arc<Vec<u8>>);

/// One of them. Its items are stored as they lie in memory, and every system in use is little-endian.
pub(crate) struct Block(Vec<u8>);

impl Block {
    pub fn of<T: NoUninit>(items: &[T]) -> Self {
        Self(match bytemuck::cast_slice(items) {
            [] => Vec::new(),
            bytes => block::compress_prepend_size(bytes),
        })
    }
}

impl FromIterator<Block> for Blocks {
    fn from_iter<T: IntoIterator<Item = Block>>(blocks: T) -> Self {
        let (mut bytes, mut bounds) = (Vec::new(), vec![0]);
        for block in blocks {
            bytes.extend(block.0);
            bounds.push(bytes.len() as u32);
        }
        bounds.push(bounds.len() as u32 - 1);
        bytes.extend(bounds.into_iter().flat_map(u32::to_le_bytes));
        Self(bytes.into())
    }
}

/// A block that is not compressed, and is read where it lies.
pub(crate) struct PlainBlock(Arc<Vec<u8>>, Range<usize>);

impl PlainBlock {
    pub fn of<T: NoUninit>(items: &[T]) -> Self {
        Self(
            bytemuck::cast_slice(items).to_vec().into(),
            0..size_of_val(items),
        )
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }

    pub fn stored(&self) -> Block {
        Block(self.bytes().to_vec())
    }
}

impl Blocks {
    /// The block that is `index` from the first, as it lies.
    pub fn plain(&self, index: usize) -> Option<PlainBlock> {
        Some(PlainBlock(Arc::clone(&self.0), self.span(index)?))
    }

    fn span(&self, index: usize) -> Option<Range<usize>> {
        let (&count, words) = self.0.as_rchunks().1.split_last()?;
        let bounds = words.get(
            words
                .len()
                .checked_sub(1 + u32::from_le_bytes(count) as usize)?..,
        )?;
        let bound = |index| Some(u32::from_le_bytes(*bounds.get(index)?) as usize);
        Some(bound(index)?..bound(index + 1)?).filter(|span| self.0.get(span.clone()).is_some())
    }

    /// The items of one that is compressed.
    pub fn get<T: Pod>(&self, index: usize) -> Option<Vec<T>> {
        let packed = &self.0[self.span(index)?];
        if packed.is_empty() {
            return Some(Vec::new());
        }
        let (size, packed) = block::uncompressed_size(packed).ok()?;
        let mut items = bytemuck::zeroed_vec(size / size_of::<T>());
        let written = block::decompress_into(packed, bytemuck::cast_slice_mut(&mut items));
        (written.ok()? == size).then_some(items)
    }
}

impl fmt::Debug for Blocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blocks({} bytes)", self.0.len())
    }
}
