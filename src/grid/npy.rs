//! Reads the arrays of a `.grid.npz`, trusting nothing that their headers claim.

use std::io::{self, Read};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use super::cells::cell_count;
use super::error::{GridError, refuse};
use crate::files::limits;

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
        let header = read_header(&mut data).map_err(|error| damaged(name, &error))?;
        match header.dtype() {
            DType::Plain(item) if !item.uses_pickled_array() => Ok(Self {
                name,
                header,
                item,
                data,
                room,
            }),
            _ => refuse!(
                "{name} holds pickled Python objects, which are never loaded; \
                 save cells as uint8, and meta as json.dumps(meta)"
            ),
        }
    }

    /// The rows, the columns and the cells row by row. A value that fits no byte becomes 255.
    pub(super) fn into_cells(mut self) -> Result<(usize, usize, Vec<u8>), GridError> {
        let &[rows, cols] = self.header.shape() else {
            refuse!(
                "cells has the shape {:?}, but it must be 2-D",
                self.header.shape()
            );
        };
        let count = cell_count(rows, cols)?;
        let (TypeChar::Int | TypeChar::Uint, Some(width)) =
            (self.item.type_char(), self.item.num_bytes())
        else {
            refuse!(
                "cells has the type {}, not an integer; save cells.astype('uint8')",
                self.item
            );
        };
        if count as u64 * width as u64 > self.room {
            refuse!("cells claims {rows} by {cols} values, but the file is too short to hold them");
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
        mut self,
        item: &str,
        most: usize,
        value: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, GridError> {
        let is_plain = self.item.to_string() == item && self.header.shape().len() == 1;
        if !is_plain || self.header.len() > most as u64 {
            refuse!(
                "{} must be a vector of at most {most} values, of the type '{item}'",
                self.name
            );
        }
        let size = N * self.header.len() as usize;
        if size as u64 > self.room {
            refuse!("the file is too short to hold {}", self.name);
        }
        check_memory(2 * size)?;
        let mut bytes = vec![0; size];
        self.fill(&mut bytes)?;
        self.finish()?;
        Ok(bytes.as_chunks().0.iter().copied().map(value).collect())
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
            refuse!(
                "meta is {count} of {}, but it must be one string of JSON",
                self.item
            );
        }
        let size = count.saturating_mul(width as u64);
        if size > 4 * limits::GRID_META_BYTES as u64 {
            refuse!(
                "meta is past the limit of {} bytes",
                limits::GRID_META_BYTES
            );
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
            None => refuse!("meta is not valid Unicode text; save it as UTF-8"),
        }
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), GridError> {
        self.data
            .read_exact(bytes)
            .map_err(|error| damaged(self.name, &error))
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
            Ok(_) => refuse!(
                "{} is longer than its header says; save the grid again",
                self.name
            ),
            Err(error) => Err(damaged(self.name, &error)),
        }
    }
}

/// With what a planner needs before its search begins to check for itself.
pub(super) fn check_memory(bytes: usize) -> Result<(), GridError> {
    let bytes = bytes + bytes / 4 + (16 << 20);
    if !limits::has_memory_for(bytes) {
        refuse!(
            "there is not the {} MiB of free memory that it takes; \
             close other programs, crop it or use larger cells",
            bytes >> 20
        );
    }
    Ok(())
}

fn damaged(name: &str, error: &io::Error) -> GridError {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => "it ends too soon".to_owned(),
        _ => error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(200)
            .collect(),
    };
    GridError::invalid(format!(
        "{name} cannot be read: {cause}; download or save the grid again"
    ))
}

/// npyz allocates whatever length a header claims, so the header is bounded before it sees it.
fn read_header(data: &mut impl Read) -> io::Result<NpyHeader> {
    let mut bytes = vec![0; 8];
    data.read_exact(&mut bytes)?;
    let length_bytes = match bytes.strip_prefix(b"\x93NUMPY") {
        Some([1, _]) => 2,
        Some(_) => 4,
        None => return Err(io::Error::other("it is not a NumPy array")),
    };
    let mut length = [0; 4];
    data.read_exact(&mut length[..length_bytes])?;
    bytes.extend(&length[..length_bytes]);
    let length = u32::from_le_bytes(length) as usize;
    if length > limits::NPY_HEADER_BYTES {
        let limit = limits::NPY_HEADER_BYTES;
        return Err(io::Error::other(format!(
            "its header is past the limit of {limit} bytes"
        )));
    }
    let start = bytes.len();
    bytes.resize(start + length, 0);
    data.read_exact(&mut bytes[start..])?;
    check_plain(&String::from_utf8_lossy(&bytes[start..])).map_err(io::Error::other)?;
    NpyHeader::from_reader(bytes.as_slice())
}

/// npyz takes exponential time over nested brackets, and overflows on a huge shape.
fn check_plain(header: &str) -> Result<(), &'static str> {
    const NOT_PLAIN: &str = "its header does not describe a plain array";
    if header.matches(['(', '[', '{']).count() != 2 {
        return Err(NOT_PLAIN);
    }
    let (_, rest) = header.split_once('(').ok_or(NOT_PLAIN)?;
    let (shape, _) = rest.split_once(')').ok_or(NOT_PLAIN)?;
    let mut sides = shape
        .split(',')
        .map(str::trim)
        .filter(|side| !side.is_empty());
    let count = sides.try_fold(1_u64, |count, side| {
        count.checked_mul(side.parse::<u64>().ok()?.max(1))
    });
    count
        .map(drop)
        .ok_or("its shape is negative or past every limit")
}
