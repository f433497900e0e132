//! Reads a pack's numbers and streams, trusting no offset or length.

use std::io::Read;

use flate2::bufread::ZlibDecoder;

use crate::grid::fault::{GridError, PackDamage, PackFault};
use crate::say::Problem;

pub(super) fn damaged(cause: impl Into<Problem>) -> GridError {
    PackFault::Damaged(cause.into()).into()
}

pub(super) const FNV_START: u64 = 0xCBF2_9CE4_8422_2325;

/// Takes `bytes` into a 64-bit FNV-1a `hash`.
pub(super) fn fnv(hash: u64, bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    bytes.iter().fold(hash, step)
}

/// What is still to be read of one part of a pack.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn from(self, offset: u64) -> Result<Self, GridError> {
        let rest = usize::try_from(offset)
            .ok()
            .and_then(|offset| self.0.get(offset..));
        rest.map(Self)
            .ok_or_else(|| damaged(PackDamage::PastTheEnd))
    }

    pub fn take(&mut self, length: u64) -> Result<Self, GridError> {
        let rest = self.from(length)?;
        let taken = &self.0[..length as usize];
        *self = rest;
        Ok(Self(taken))
    }

    /// The sections of a whole file that have these `tags`, of the `count` in its `directory`.
    pub fn sections<const N: usize>(
        self,
        directory: u64,
        count: u32,
        tags: [&[u8; 4]; N],
    ) -> Result<[Option<Self>; N], GridError> {
        let (mut entries, mut found) = (self.from(directory)?, [None; N]);
        for _ in 0..count {
            let (tag, _) = (entries.array()?, entries.u32()?);
            let (offset, size) = (entries.u64()?, entries.u64()?);
            if let Some(index) = tags.iter().position(|it| **it == tag) {
                found[index] = Some(self.from(offset)?.take(size)?);
            }
        }
        Ok(found)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], GridError> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N as u64)?.0);
        Ok(array)
    }

    pub fn u16(&mut self) -> Result<u16, GridError> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, GridError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, GridError> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, GridError> {
        self.array().map(f32::from_le_bytes)
    }

    /// LEB128.
    pub fn unsigned(&mut self) -> Result<u64, GridError> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged(PackDamage::EndlessNumber))
    }

    /// Zigzag, modulo 2^32, which is how each such number is added to an index.
    pub fn signed(&mut self) -> Result<u32, GridError> {
        let number = self.unsigned()?;
        Ok(((number >> 1) ^ (number & 1).wrapping_neg()) as u32)
    }

    /// The next stream, inflated to no more than `most` bytes.
    pub fn stream(&mut self, most: usize) -> Result<Vec<u8>, GridError> {
        let length = self.unsigned()?;
        let (packed, mut bytes) = (self.take(length)?.0, Vec::new());
        let read = ZlibDecoder::new(packed)
            .take(most as u64 + 1)
            .read_to_end(&mut bytes);
        match packed.is_empty() || read.is_ok_and(|length| length <= most) {
            true => Ok(bytes),
            false => Err(damaged(PackDamage::BadStream)),
        }
    }
}
