//! Shrinks a grid to pixels without losing what is thin.
//!
//! A pixel shows the terrain that most of it has, unless it holds wall or free
//! ground that no pixel round it would show.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use ratatui::style::Color;

use super::relief::{Relief, Shade, Slice, Surface};
use super::viewport::Viewport;
use crate::grid::terrain::MadeFrom;
use crate::grid::{Grid, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pixel {
    pub ground: Surface,
    /// Whether any of that ground was learned, and is not in the user's own grid.
    pub learned: bool,
    /// Of a terrain's ground.
    pub shade: Option<Shade>,
    /// Whether it is seen from afar, and most of what it covers is other ground.
    pub is_speck: bool,
    /// Its colour, where the game's picture is drawn.
    pub paint: Option<Color>,
}

impl Pixel {
    pub fn of(ground: Surface, learned: bool) -> Self {
        Self {
            ground,
            learned,
            shade: None,
            is_speck: false,
            paint: None,
        }
    }
}

/// What one pixel holds. Each set has a bit for each `Terrain`.
#[derive(Clone, Copy, Debug, Default)]
struct Census {
    present: u8,
    /// The terrain that has more cells than any other, if one has.
    most: u8,
    learned: u8,
    relief: Relief,
}

/// Up to this many cells a pixel, a trail through unknown ground has no gap where it narrows.
const TRAIL_SCALE: f64 = 8.0;

const UNKNOWN: u8 = 1 << Terrain::Unknown as u8;
const FREE: u8 = 1 << Terrain::Free as u8;
const WALL: u8 = 1 << Terrain::Blocked as u8;

/// The pixels of one viewport, with a border of one. Those still in view are
/// kept from frame to frame, unless their rows change, so only a zoom reads many cells.
pub(super) struct Picture {
    grid: Arc<Grid>,
    base: Arc<Grid>,
    view: Viewport,
    /// On a terrain.
    slice: Option<Slice>,
    censuses: Vec<Census>,
}

impl Picture {
    pub fn new(
        grid: &Arc<Grid>,
        base: &Arc<Grid>,
        view: Viewport,
        slice: Option<Slice>,
        last: Option<Self>,
    ) -> Self {
        let last = last.filter(|last| {
            last.grid.has_frame_of(grid)
                && Arc::ptr_eq(&last.base, base)
                && last.view.scale == view.scale
        });
        let changed = last.iter().flat_map(|last| grid.changed_rows(&last.grid));
        let changed = BTreeSet::from_iter(changed);
        let is_same_slice = last.as_ref().is_some_and(|last| last.slice == slice);
        let [left, top] = view.corner;
        let mut censuses = Vec::new();
        for down in -1..=2 * i64::from(view.area.height) {
            let z = top - down;
            let mut news = changed.range(cells_of(z, view.scale, grid.rows()));
            let last = last.as_ref().filter(|_| news.next().is_none());
            for right in -1..=i64::from(view.area.width) {
                let x = left + right;
                let kept = last
                    .and_then(|last| last.census(x - last.view.corner[0], last.view.corner[1] - z));
                let mut census = kept.unwrap_or_else(|| count(grid, base, x, z, view.scale));
                if let Some(slice) = slice.as_ref().filter(|_| kept.is_none() || !is_same_slice) {
                    let rows = cells_of(z, view.scale, grid.rows());
                    census.relief = slice.read(grid, rows, cells_of(x, view.scale, grid.cols()));
                }
                censuses.push(census);
            }
        }
        Self {
            grid: grid.clone(),
            base: base.clone(),
            view,
            slice,
            censuses,
        }
    }

    fn census(&self, right: i64, down: i64) -> Option<Census> {
        let width = i64::from(self.view.area.width) + 2;
        let index = usize::try_from((down + 1) * width + right + 1).ok()?;
        self.censuses
            .get(index)
            .copied()
            .filter(|_| (-1..width - 1).contains(&right))
    }

    /// The pixel `right` and `down` from the viewport's corner.
    pub fn pixel(&self, right: i64, down: i64) -> Pixel {
        let own = self.census(right, down).unwrap_or_default();
        let (mut shown_near, mut all_round) = (own.most, own.present);
        if own.present != own.most {
            for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
                let near = self.census(right + dx, down + dy).unwrap_or_default();
                shown_near |= near.most;
                all_round &= near.present;
            }
        }
        let thin = own.present & !shown_near & (WALL | FREE);
        let shown = [thin, own.most, own.present]
            .into_iter()
            .find(|&set| set != 0);
        let ground = match shown {
            None => Surface::Outside,
            Some(_) if thin != 0 && all_round & (WALL | FREE) == WALL | FREE => Surface::Maze,
            Some(UNKNOWN) if own.present == UNKNOWN | FREE && self.view.scale <= TRAIL_SCALE => {
                Surface::Free
            }
            Some(UNKNOWN) => Surface::Unknown,
            Some(set) if set & WALL != 0 => Surface::Wall,
            Some(_) => Surface::Free,
        };
        let kind = match ground {
            Surface::Wall => WALL,
            Surface::Free => FREE,
            _ => 0,
        };
        let plan = Pixel {
            is_speck: self.view.scale > TRAIL_SCALE && own.most == FREE,
            ..Pixel::of(ground, own.learned & kind != 0)
        };
        self.with_relief(plan, own.relief)
    }

    /// The `plan` of a terrain says only whether a column has ground at any height.
    fn with_relief(&self, plan: Pixel, relief: Relief) -> Pixel {
        let is_level = (self.grid.floors()).is_some_and(|it| it.made_from() == MadeFrom::Level);
        let is_open = matches!(plan.ground, Surface::Free | Surface::Maze) && !relief.is_barred;
        match (plan.ground, relief.ground, relief.barrier) {
            (Surface::Outside | Surface::Unknown, ..) => plan,
            (Surface::Wall, ..) if plan.learned => plan,
            (Surface::Free, Some((ground, shade)), _) if is_open => Pixel {
                ground,
                shade: Some(shade),
                ..plan
            },
            (.., Some((ground, learned))) if !is_open => Pixel::of(ground, learned),
            // Where a level has no floor there is nothing at all.
            (Surface::Wall, ..) if is_level => Pixel {
                ground: Surface::Outside,
                ..plan
            },
            _ => plan,
        }
    }
}

fn count(grid: &Arc<Grid>, base: &Arc<Grid>, x: i64, z: i64, scale: f64) -> Census {
    let cols = cells_of(x, scale, grid.cols());
    let has_overlay =
        !Arc::ptr_eq(grid, base) && (grid.rows(), grid.cols()) == (base.rows(), base.cols());
    let mut counts = [0_u32; 4];
    let mut learned = 0;
    for row in cells_of(z, scale, grid.rows()) {
        let now = &grid.row(row)[cols.clone()];
        for &cell in now {
            counts[usize::from(cell & 3)] += 1;
        }
        let before = if has_overlay {
            &base.row(row)[cols.clone()]
        } else {
            now
        };
        if has_overlay && now != before {
            let changed = now.iter().zip(before).filter(|(now, before)| now != before);
            learned |= changed.fold(0, |set, (&cell, _)| set | 1 << cell);
        }
    }
    let set = |test: &dyn Fn(u32) -> bool| {
        (0..3).fold(0, |set, bit| set | u8::from(test(counts[bit])) << bit)
    };
    let highest = counts.into_iter().max().unwrap_or(0);
    let most = set(&|count| count == highest);
    Census {
        present: set(&|count| count > 0),
        most: if most.is_power_of_two() { most } else { 0 },
        learned,
        relief: Relief::default(),
    }
}

/// The cells along one axis that a pixel covers, of the `len` that there are.
fn cells_of(pixel: i64, scale: f64, len: usize) -> Range<usize> {
    let [first, next] = [pixel, pixel + 1].map(|pixel| (pixel as f64 * scale).floor());
    (first as usize).min(len)..(next.max(first + 1.0) as usize).min(len)
}
