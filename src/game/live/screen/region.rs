//! A box of whole pixels in a frame, to be captured.

use super::view::Rect;

/// It is never empty, and lies wholly in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self {
            left: 0,
            top: 0,
            width,
            height,
        }
    }

    /// A square in the middle of a frame of `size`, whose side is this share of the height.
    pub fn middle(size: [u32; 2], share: f64) -> Option<Self> {
        let middle = size.map(|pixels| f64::from(pixels) / 2.0);
        Self::around(Rect::square(middle, share * middle[1]), 0.0, size)
    }

    /// What a frame of `size` has of `rect` and a margin round it.
    pub(super) fn around(rect: Rect, margin: f64, size: [u32; 2]) -> Option<Self> {
        let span = |from: f64, length: f64, most: u32| {
            let (start, end) = (
                (from - margin) as u32,
                (from + length + margin).ceil() as u32,
            );
            Some((
                start,
                end.min(most).checked_sub(start).filter(|&it| it > 0)?,
            ))
        };
        let (left, width) = span(rect.left, rect.width, size[0])?;
        let (top, height) = span(rect.top, rect.height, size[1])?;
        Some(Self {
            left,
            top,
            width,
            height,
        })
    }
}
