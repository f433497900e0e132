//! The map panel.

mod backdrop;
mod canvas;
mod ground;
mod layers;
mod paint;
mod palette;
mod places;
mod relief;
mod route;
mod storey;
#[cfg(test)]
mod tests;
mod viewfinder;
mod viewport;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use backdrop::Backdrop;
pub(super) use backdrop::Backdrops;
pub(super) use palette::legend;
pub(super) use places::{Landmark, Showing};
use relief::Slice;
pub(super) use route::corners;
use storey::Storey;
use viewfinder::Viewfinder;
pub(super) use viewfinder::extent;
pub(super) use viewport::Viewport;

use super::theme::Theme;
use crate::config::{Config, RangeRule};
use crate::geo::{Point, Spot};
use crate::grid::Grid;
use crate::runtime::{Area, KeepOut, RoundProgress, Snapshot};
use canvas::MapCanvas;
use ground::Picture;

const CLICK_REACH_CELLS: i32 = 64;
/// The storey follows the character in steps of this, so that a slope seldom redraws the ground.
const STOREY_STEP_M: f64 = 0.5;

pub(super) struct MapView {
    pub viewfinder: Viewfinder,
    pub landmarks: Vec<Landmark>,
    pub showing: Showing,
    /// A round that is over, whose stops are still shown.
    pub ended_round: Option<RoundProgress>,
    /// A keep-out that is being drawn.
    pub draft: Option<Area>,
    /// A brush stroke that is being drawn.
    pub stroke: Vec<Point>,
    /// Whether learned cells are drawn like any others.
    pub hide_learned: bool,
    /// What the last frame showed.
    pub viewport: Option<Viewport>,
    /// And which floors, on a terrain.
    pub storey: Option<Storey>,
    /// The height to show, in place of the character's.
    pub chosen_y: Option<f64>,
    picture: Option<Picture>,
    range_rule: RangeRule,
    headroom_m: f64,
}

impl MapView {
    pub fn new(config: &Config) -> Self {
        Self {
            viewfinder: Viewfinder::default(),
            landmarks: Vec::new(),
            showing: Showing::All,
            ended_round: None,
            draft: None,
            stroke: Vec::new(),
            hide_learned: false,
            viewport: None,
            picture: None,
            storey: None,
            chosen_y: None,
            range_rule: config.zip.range_rule,
            // Heights are rounded.
            headroom_m: config.body.height_m - 0.01,
        }
    }

    pub fn draw(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        snapshot: &Snapshot,
        theme: Theme,
        backdrop: Option<&Backdrop>,
    ) {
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
        self.storey = self.storey_for(snapshot, view);
        let slice = self.storey.map(|storey| Slice {
            storey,
            closed: snapshot.map.amendments.of_single_floors(),
            marks_learned: !self.hide_learned,
        });
        let picture = Picture::new(grid, base, view, slice, self.picture.take());
        let mut canvas = MapCanvas::new(buffer, view, theme);
        canvas.ground(&picture, backdrop);
        layers::draw(&mut canvas, snapshot, self);
        self.picture = Some(picture);
        self.viewport = Some(view);
    }

    /// Whether the view keeps to the character and its floor.
    pub fn is_following(&self) -> bool {
        self.viewfinder.following && !self.viewfinder.is_fitted() && self.chosen_y.is_none()
    }

    /// The round whose stops are drawn.
    pub fn round<'a>(&'a self, snapshot: &'a Snapshot) -> Option<&'a RoundProgress> {
        let round = snapshot.round.as_ref().or(self.ended_round.as_ref());
        round.filter(|_| self.showing == Showing::All)
    }

    fn storey_for(&self, snapshot: &Snapshot, view: Viewport) -> Option<Storey> {
        let grid = &snapshot.map.grid;
        grid.floors()?;
        let followed = snapshot
            .y
            .or_else(|| grid.ground_height(view.middle(), None));
        let followed = followed.map(|y| (y / STOREY_STEP_M).round() * STOREY_STEP_M);
        let last = self.storey.map(|storey| storey.y);
        Some(Storey {
            y: self
                .chosen_y
                .or(followed)
                .or(last)
                .unwrap_or(grid.meta().origin.y),
            headroom_m: self.headroom_m,
        })
    }

    /// Shows the next floor up or down, of the nearest column in view that has one.
    pub fn change_floor(&mut self, upward: bool, snapshot: &Snapshot) {
        let (Some(view), Some(mut storey)) = (self.viewport, self.storey) else {
            return;
        };
        // Two presses may come within one frame.
        storey.y = self.chosen_y.unwrap_or(storey.y);
        let character = snapshot
            .position
            .filter(|&at| view.position_of(at).is_some());
        let (grid, focus) = (&snapshot.map.grid, character.unwrap_or(view.middle()));
        let points = view.area.positions().filter_map(|it| view.point_at(it));
        let offers = points.chain([focus]).filter_map(|point| {
            let y = storey.neighbours(grid, grid.cell_at(point))[usize::from(upward)]?;
            Some((point.distance(focus), y))
        });
        let nearest = offers.min_by(|a, b| a.0.total_cmp(&b.0));
        self.chosen_y = nearest.map(|(_, y)| y).or(self.chosen_y);
    }

    /// `point`, on the floor that is shown there.
    pub fn spot(&self, point: Point, grid: &Grid) -> Spot {
        (self.storey).map_or(point.into(), |storey| storey.spot(grid, point))
    }

    pub fn shows(&self, spot: Spot, grid: &Grid) -> bool {
        self.storey.is_none_or(|storey| storey.shows(grid, spot))
    }

    /// The keep-out that drawing `area` makes.
    pub fn keep_out(&self, area: Area, grid: &Grid) -> KeepOut {
        (self.storey).map_or(area.into(), |storey| storey.keep_out(grid, area))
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
            .find(|mark| view.position_of(mark.spot.at) == Some(position))
    }

    /// Moves the view by so many characters.
    pub fn pan(&mut self, right: f64, down: f64) {
        if let Some(view) = self.viewport {
            self.viewfinder.pan(view.step(right, down));
        }
    }
}
