//! The map panel.

mod canvas;
mod ground;
mod layers;
mod palette;
#[cfg(test)]
mod tests;
mod viewfinder;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub(super) use layers::{Landmark, corners};
pub(super) use palette::legend;
pub(super) use viewfinder::extent;
use viewfinder::{Viewfinder, Viewport};

use super::theme::Theme;
use crate::config::RangeRule;
use crate::geo::Point;
use crate::grid::Grid;
use crate::runtime::{Area, Snapshot};
use canvas::MapCanvas;
use ground::Picture;

const CLICK_REACH_CELLS: i32 = 64;

pub(super) struct MapView {
    pub viewfinder: Viewfinder,
    pub landmarks: Vec<Landmark>,
    /// A keep-out that is being drawn.
    pub draft: Option<Area>,
    /// A brush stroke that is being drawn.
    pub stroke: Vec<Point>,
    /// Whether learned cells are drawn like any others.
    pub hide_learned: bool,
    /// What the last frame showed.
    pub viewport: Option<Viewport>,
    picture: Option<Picture>,
    range_rule: RangeRule,
}

impl MapView {
    pub fn new(range_rule: RangeRule) -> Self {
        Self {
            viewfinder: Viewfinder::default(),
            landmarks: Vec::new(),
            draft: None,
            stroke: Vec::new(),
            hide_learned: false,
            viewport: None,
            picture: None,
            range_rule,
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, snapshot: &Snapshot, theme: Theme) {
        if area.is_empty() {
            return;
        }
        let grid = &snapshot.learned_grid;
        let base = if self.hide_learned {
            grid
        } else {
            &snapshot.base_grid
        };

        let view = self.viewfinder.aim(area, grid, snapshot.position);
        let picture = Picture::new(grid, base, view, self.picture.take());
        let mut canvas = MapCanvas::new(buffer, view, theme);
        canvas.ground(&picture);
        layers::draw(&mut canvas, snapshot, self);
        self.picture = Some(picture);
        self.viewport = Some(view);
    }

    pub fn point_at(&self, position: Position) -> Option<Point> {
        self.viewport?.point_at(position)
    }

    /// The free cell nearest the middle of the character at `position`, or else that middle.
    /// Zoomed out, this is how a click lands on the thin path that it was aimed at.
    pub fn open_ground_at(&self, position: Position, grid: &Grid) -> Option<Point> {
        let view = self.viewport?;
        let middle = view.point_at(position)?;
        let reach = (view.scale as i32).min(CLICK_REACH_CELLS);
        let offsets = (-reach..=reach)
            .flat_map(|rows| (-reach / 2..=reach / 2).map(move |cols| (rows, cols)));
        let free = offsets
            .map(|(rows, cols)| grid.cell_at(middle).offset(rows, cols))
            .filter(|&cell| grid.is_passable(cell, false))
            .map(|cell| grid.centre(cell));
        Some(
            free.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
                .unwrap_or(middle),
        )
    }

    /// The landmark drawn at `position`, which is what a click there means.
    pub fn landmark_at(&self, position: Position) -> Option<&Landmark> {
        let view = self.viewport?;
        self.landmarks
            .iter()
            .find(|mark| view.position_of(mark.at) == Some(position))
    }

    /// Moves the view by so many characters.
    pub fn pan(&mut self, right: f64, down: f64) {
        if let Some(view) = self.viewport {
            self.viewfinder.pan(view.step(right, down));
        }
    }
}
