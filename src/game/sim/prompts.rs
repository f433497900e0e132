//! Where the rows of the list of prompts are, in pixels at 1080p, and those of a rack.

use crate::nav;

/// The middle of the first row's words.
const FIRST_ROW: [f64; 2] = [1374.0, 712.0];
const ROW_GAP: f64 = 62.0;
const HALF_WIDTH: f64 = 120.0;
/// The list slides up by a row in this long after it appears.
pub(super) const SETTLE_S: f64 = 0.25;

/// The middle of the row so many below the first, in a 16:9 window so high, if that is told.
pub(super) fn row_middle(rows: f64, window_height: u32) -> Option<[u32; 2]> {
    let (scale, middle) = (
        f64::from(window_height) / 1080.0,
        [FIRST_ROW[0], FIRST_ROW[1] + rows * ROW_GAP],
    );
    (window_height > 0).then(|| middle.map(|pixels| (pixels * scale).round() as u32))
}

/// How many rows below the first `pixel` is, if it is in the list's column.
pub(super) fn row_at(pixel: [u32; 2], window_height: u32) -> Option<f64> {
    let scale = f64::from(window_height) / 1080.0;
    let [right, down] = [0, 1].map(|axis| f64::from(pixel[axis]) / scale - FIRST_ROW[axis]);
    (right.abs() <= HALF_WIDTH).then_some(down / ROW_GAP)
}

/// The rack's row and its details below it, with another device's row above if that is nearer.
#[derive(Clone, Copy, Debug)]
pub(super) struct PromptList {
    pub rack: usize,
    pub has_pole: bool,
    pub age_s: f64,
}

/// What taking a prompt does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Prompt {
    Board,
    Menu,
}

impl PromptList {
    /// The first row, which the key takes.
    pub fn selected(self) -> Prompt {
        if self.has_pole {
            Prompt::Menu
        } else {
            Prompt::Board
        }
    }

    /// The middle of the rack's row, in a window so high.
    pub fn board_row(self, window_height: u32) -> Option<[u32; 2]> {
        row_middle(self.own_row(), window_height)
    }

    pub fn rows(self, window_height: u32) -> Vec<nav::Prompt> {
        let rows = [("供电桩", -1.0), ("登上滑索架", 0.0), ("查看详情", 1.0)].into_iter();
        let row = |(text, below)| {
            nav::Prompt::new(text, row_middle(self.own_row() + below, window_height))
        };
        rows.skip(usize::from(!self.has_pole)).map(row).collect()
    }

    /// The row at this pixel of that window.
    pub fn at(self, pixel: [u32; 2], window_height: u32) -> Option<Prompt> {
        match (row_at(pixel, window_height)? - self.own_row()).round() as i32 {
            0 => Some(Prompt::Board),
            1 => Some(Prompt::Menu),
            -1 if self.has_pole => Some(Prompt::Menu),
            _ => None,
        }
    }

    fn own_row(self) -> f64 {
        let unsettled = 1.0 - (self.age_s / SETTLE_S).clamp(0.0, 1.0);
        f64::from(self.has_pole) + unsettled
    }
}
