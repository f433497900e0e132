//! Reads the arrays of a `.grid.npz`, trusting nothing that their headers claim.

use std::io::{self, Read};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use super::cells::cell_count;
use super::fault::{ArrayFault, CellFault, GridError, MetaFault};
use crate::files::{ParserMessage, limits};
use crate::say::{Problem, fail};

/// How many wide cells are narrowed to bytes at a time.
const BATCH_CELLS: usize = 1 << 14;

/// An array whose header has been read, and whose data has not.
pub(super) struct Array<R> {
    name: &'static str,
    header: NpyHeader,
    item: TypeStr,
    data: R,
    /// The most bytes that the archive could hold for it.
    room: u64,
}

impl<R: Read> Array<R> {
    pub(super) fn open(name: &'static str, mut data: R, room: u64) -> Result<Self, GridError> {
        let header = read_header(&mut data).map_err(|error| damaged(name, error))?;
        match header.dtype() {
            DType::Plain(item) if !item.uses_pickled_array() => Ok(Self {
                name,
                header,
                item,
                data,
                room,
            }),
            _ => fail!(ArrayFault::Pickled(name)),
        }
    }

    /// The rows, the columns and the cells row by row. A value that fits no byte becomes 255.
    pub(super) fn into_cells(mut self) -> Result<(usize, usize, Vec<u8>), GridError> {
        let &[rows, cols] = self.header.shape() else {
            fail!(ArrayFault::NotTwoSided(self.header.shape().into()));
        };
        let count = cell_count(rows, cols)?;
        let (TypeChar::Int | TypeChar::Uint, Some(width)) =
            (self.item.type_char(), self.item.num_bytes())
        else {
            fail!(ArrayFault::NotIntegers(self.item.to_string()));
        };
        if count as u64 * width as u64 > self.room {
            fail!(ArrayFault::CellsCutShort { rows, cols });
        }
        // Cells in Fortran's order are copied once more.
        let copies = 1 + usize::from(self.header.order() == Order::Fortran);
        check_memory(copies * count)?;
        let mut cells = vec![0; count];
        if width == 1 {
            self.fill(&mut cells)?;
        } else {
            self.fill_from_wide(&mut cells, width)?;
        }
        self.finish()?;
        let (rows, cols) = (rows as usize, cols as usize);
        if self.header.order() == Order::Fortran {
            let by_column = &cells;
            cells = (0..count)
                .map(|at| by_column[at % cols * rows + at / cols])
                .collect();
        }
        Ok((rows, cols, cells))
    }

    /// The values of a vector of at most `most` items of the type `item`.
    pub(super) fn into_list<T, const N: usize>(
        self,
        item: &'static str,
        most: usize,
        value: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, GridError> {
        let bytes = self.into_bytes(item, N, most)?;
        Ok(bytes.as_chunks().0.iter().copied().map(value).collect())
    }

    /// The same as they lie, each `width` bytes long.
    pub(super) fn into_bytes(
        mut self,
        item: &'static str,
        width: usize,
        most: usize,
    ) -> Result<Vec<u8>, GridError> {
        let name = self.name;
        let is_plain = self.item.to_string() == item && self.header.shape().len() == 1;
        if !is_plain || self.header.len() > most as u64 {
            fail!(ArrayFault::WrongVector { name, most, item });
        }
        let size = width * self.header.len() as usize;
        if size as u64 > self.room {
            fail!(ArrayFault::CutShort(name));
        }
        check_memory(2 * size)?;
        let mut bytes = vec![0; size];
        self.fill(&mut bytes)?;
        self.finish()?;
        Ok(bytes)
    }

    /// The text in a unicode array, a bytes array or a vector of UTF-8.
    pub(super) fn into_text(mut self) -> Result<String, GridError> {
        let kind = self.item.type_char();
        let (count, width) = (
            self.header.len(),
            self.item.num_bytes().unwrap_or(usize::MAX),
        );
        let is_string = count == 1 && matches!(kind, TypeChar::UnicodeStr | TypeChar::ByteStr);
        if !(is_string || kind == TypeChar::Uint && width == 1) {
            let item = self.item.to_string();
            fail!(MetaFault::NotOneString { count, item });
        }
        let size = count.saturating_mul(width as u64);
        if size > 4 * limits::GRID_META_BYTES as u64 {
            fail!(MetaFault::TooLarge);
        }
        let mut bytes = vec![0; size as usize];
        self.fill(&mut bytes)?;
        self.finish()?;
        let text = if kind == TypeChar::UnicodeStr {
            let big = self.item.endianness() == Endianness::Big;
            let code = if big {
                u32::from_be_bytes
            } else {
                u32::from_le_bytes
            };
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&four| char::from_u32(code(four)))
                .collect()
        } else {
            String::from_utf8(bytes).ok()
        };
        match text {
            Some(text) => Ok(text.trim_matches(['\0', '\u{feff}']).to_owned()),
            None => fail!(MetaFault::NotUnicode),
        }
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), GridError> {
        self.data
            .read_exact(bytes)
            .map_err(|error| damaged(self.name, error))
    }

    fn fill_from_wide(&mut self, cells: &mut [u8], width: usize) -> Result<(), GridError> {
        let big = self.item.endianness() == Endianness::Big;
        let (low, high) = if big {
            (width - 1, 0..width - 1)
        } else {
            (0, 1..width)
        };
        let mut wide = vec![0; BATCH_CELLS * width];
        for batch in cells.chunks_mut(BATCH_CELLS) {
            self.fill(&mut wide[..batch.len() * width])?;
            for (cell, value) in batch.iter_mut().zip(wide.chunks_exact(width)) {
                let fits = value[high.clone()].iter().all(|&byte| byte == 0);
                *cell = if fits { value[low] } else { u8::MAX };
            }
        }
        Ok(())
    }

    /// Reads to the end, which is where the archive compares its checksum.
    fn finish(&mut self) -> Result<(), GridError> {
        match self.data.read(&mut [0]) {
            Ok(0) => Ok(()),
            Ok(_) => fail!(ArrayFault::TooLong(self.name)),
            Err(error) => Err(damaged(self.name, error)),
        }
    }
}

/// With what a planner needs before its search begins to check for itself.
pub(super) fn check_memory(bytes: usize) -> Result<(), GridError> {
    let bytes = bytes + bytes / 4 + (16 << 20);
    if !limits::has_memory_for(bytes) {
        fail!(CellFault::NoMemory { bytes });
    }
    Ok(())
}

fn damaged(name: &'static str, error: io::Error) -> GridError {
    let cause = match error.downcast::<Problem>() {
        Ok(ours) => ours,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            ArrayFault::EndsTooSoon.into()
        }
        Err(error) => {
            let text = error.to_string();
            ParserMessage(format!("{:.200}", text.lines().next().unwrap_or_default())).into()
        }
    };
    ArrayFault::Unreadable { name, cause }.into()
}

/// npyz allocates whatever length a header claims, so the header is bounded before it sees it.
fn read_header(data: &mut impl Read) -> io::Result<NpyHeader> {
    let refusal = |fault: ArrayFault| io::Error::other(Problem::from(fault));
    let mut bytes = vec![0; 8];
    data.read_exact(&mut bytes)?;
    let length_bytes = match bytes.strip_prefix(b"\x93NUMPY") {
        Some([1, _]) => 2,
        Some(_) => 4,
        None => return Err(refusal(ArrayFault::NotNumPy)),
    };
    let mut length = [0; 4];
    data.read_exact(&mut length[..length_bytes])?;
    bytes.extend(&length[..length_bytes]);
    let length = u32::from_le_bytes(length) as usize;
    if length > limits::NPY_HEADER_BYTES {
        return Err(refusal(ArrayFault::HeaderTooLong));
    }
    let start = bytes.len();
    bytes.resize(start + length, 0);
    data.read_exact(&mut bytes[start..])?;
    check_plain(&String::from_utf8_lossy(&bytes[start..])).map_err(refusal)?;
    NpyHeader::from_reader(bytes.as_slice())
}

/// npyz takes exponential time over nested brackets, and overflows on a huge shape.
fn check_plain(header: &str) -> Result<(), ArrayFault> {
    if header.matches(['(', '[', '{']).count() != 2 {
        return Err(ArrayFault::NotPlain);
    }
    let (_, rest) = header.split_once('(').ok_or(ArrayFault::NotPlain)?;
    let (shape, _) = rest.split_once(')').ok_or(ArrayFault::NotPlain)?;
    let mut sides = shape
        .split(',')
        .map(str::trim)
        .filter(|side| !side.is_empty());
    let count = sides.try_fold(1_u64, |count, side| {
        count.checked_mul(side.parse::<u64>().ok()?.max(1))
    });
    count.map(drop).ok_or(ArrayFault::BadShape)
}
