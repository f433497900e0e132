//! The list of prompts beside a rack, in pixels at 1080p.

/// The middle of the first row's words.
const FIRST_ROW: [f64; 2] = [1374.0, 712.0];
const ROW_GAP: f64 = 62.0;
const HALF_WIDTH: f64 = 120.0;
/// The list slides up by a row in this long after it appears.
const SETTLE_S: f64 = 0.25;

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

    /// The middle of the rack's row, in a 16:9 window so high.
    pub fn board_row(self, window_height: u32) -> [u32; 2] {
        let scale = f64::from(window_height) / 1080.0;
        self.middle().map(|pixels| (pixels * scale).round() as u32)
    }

    /// The row at this pixel of that window.
    pub fn at(self, pixel: [u32; 2], window_height: u32) -> Option<Prompt> {
        let scale = f64::from(window_height) / 1080.0;
        let [right, down] = [0, 1].map(|axis| f64::from(pixel[axis]) / scale - self.middle()[axis]);
        match (right.abs() <= HALF_WIDTH).then_some((down / ROW_GAP).round() as i32)? {
            0 => Some(Prompt::Board),
            1 => Some(Prompt::Menu),
            -1 if self.has_pole => Some(Prompt::Menu),
            _ => None,
        }
    }

    fn middle(self) -> [f64; 2] {
        let unsettled = 1.0 - (self.age_s / SETTLE_S).clamp(0.0, 1.0);
        let rows = f64::from(self.has_pole) + unsettled;
        [FIRST_ROW[0], FIRST_ROW[1] + rows * ROW_GAP]
    }
}
