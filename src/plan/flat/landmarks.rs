//! Costs from a few far-flung cells to every other, which bound the cost between any two.
//!
//! If a landmark is 100 from here and 340 from the goal, the goal is at least
//! 240 away. The tables hold the costs of a symmetric search, less each cell's
//! half surcharge. Those are the same both ways, so one number serves whether
//! the landmark lies behind the start or beyond the goal.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ground::{CostedGround, GroundView};
use super::landmark_sites::TileSample;
use super::request_map::RequestMap;
use super::tile::{CellTile, TILE, TILE_CELLS};
use crate::grid::{Cell, Grid};
use crate::plan::search::costs::Cost;

/// Reading more than this many costs a search more than it saves.
const LANDMARKS_A_SEARCH: usize = 10;

/// In place of a tile's first sheet: its costs have changed since they were measured.
const WORN: u32 = u32::MAX;

/// One landmark's cost to each cell of a tile, in steps of [`LandmarkTable::unit`].
#[derive(Clone, Copy)]
#[repr(align(128))]
struct LandmarkSheet([u16; TILE_CELLS]);

#[derive(Default)]
pub(super) struct Landmarks {
    /// For routes on foot.
    pub walking: Option<LandmarkTable>,
    /// For routes on foot and by zip line.
    pub riding: Option<LandmarkTable>,
}

/// The costs from each landmark, tile by tile.
pub(super) struct LandmarkTable {
    /// For each tile with a passable cell, a sheet for each landmark.
    sheets: Arc<Vec<LandmarkSheet>>,
    /// By tile number, where its sheets begin.
    first_sheet: Vec<u32>,
    count: usize,
    unit: Cost,
    /// For each landmark, the costs that count as one, and the sheet of every worn tile.
    plateaus: Vec<Plateau>,
    worn: Vec<LandmarkSheet>,
}

/// A range of costs from a landmark, in table units, over which it is taken not to rise.
#[derive(Clone, Copy, Default)]
struct Plateau {
    low: u16,
    high: u16,
}

impl Plateau {
    #[inline]
    fn level(self, units: u16) -> u16 {
        units.min(self.low) + units.saturating_sub(self.high)
    }
}

impl LandmarkTable {
    /// What one landmark takes for each tile.
    pub const SHEET_BYTES: usize = size_of::<LandmarkSheet>();

    /// Room for `count` landmarks in the tile of each sample; `None` if there is no memory.
    pub fn blank(asked: &RequestMap, samples: &[TileSample], count: usize) -> Option<Self> {
        let ground = asked.view.ground;
        let mut sheets = Vec::new();
        sheets.try_reserve_exact(samples.len() * count).ok()?;
        sheets.resize(samples.len() * count, LandmarkSheet([0; TILE_CELLS]));
        let mut table = Self {
            sheets: sheets.into(),
            plateaus: vec![Plateau::default(); count],
            worn: Vec::new(),
            first_sheet: vec![0; ground.tile_count()],
            count,
            unit: 1,
        };
        for (index, sample) in samples.iter().enumerate() {
            table.first_sheet[ground.tile_number(sample.cell)] = (index * count) as u32;
        }
        Some(table)
    }

    /// Picks a unit in which `cost` fits with some room to spare. Greater costs are cut off.
    pub fn scale_to(&mut self, cost: Cost) {
        self.unit = cost / 50_000 + 256;
    }

    /// Sets a landmark's costs to the spots of one sample's tile. Those left out are 0.
    pub fn record(
        &mut self,
        sample: usize,
        landmark: usize,
        costs: impl Iterator<Item = (usize, Cost)>,
    ) {
        let sheet = &mut Arc::make_mut(&mut self.sheets)[sample * self.count + landmark].0;
        sheet.fill(0);
        costs.for_each(|(spot, cost)| sheet[spot] = (cost / self.unit).min(u16::MAX.into()) as u16);
    }

    /// This table, which was `measured_on` a grid, for one that differs within the `worn` tiles.
    ///
    /// Every cost that those tiles held is made the same. No step in them then changes a
    /// landmark's cost, and no other step changes it by more than it did, so the bounds hold.
    pub fn levelled(
        &self,
        ground: &CostedGround,
        measured_on: &Grid,
        worn: &BTreeSet<Cell>,
    ) -> Self {
        let mut first_sheet = self.first_sheet.clone();
        let mut plateaus: Vec<Option<Plateau>> = vec![None; self.count];
        for &corner in worn {
            let number = ground.tile_number(corner);
            first_sheet[number] = WORN;
            let cell = |spot: usize| corner.offset((spot / TILE) as i32, (spot % TILE) as i32);
            let was_passable =
                |&spot: &usize| measured_on.is_passable(cell(spot), ground.allow_unknown);
            for spot in (0..TILE_CELLS).filter(was_passable) {
                for (plateau, sheet) in plateaus.iter_mut().zip(self.of_tile(number)) {
                    // A cost was rounded down to its units.
                    let (low, high) = (sheet.0[spot], sheet.0[spot].saturating_add(1));
                    let old = plateau.get_or_insert(Plateau { low, high });
                    (old.low, old.high) = (old.low.min(low), old.high.max(high));
                }
            }
        }
        let plateaus = Vec::from_iter(plateaus.into_iter().map(Option::unwrap_or_default));
        Self {
            sheets: Arc::clone(&self.sheets),
            first_sheet,
            worn: Vec::from_iter(
                plateaus
                    .iter()
                    .map(|it| LandmarkSheet([it.low; TILE_CELLS])),
            ),
            plateaus,
            ..*self
        }
    }

    #[inline]
    fn of_tile(&self, number: usize) -> &[LandmarkSheet] {
        match self.first_sheet[number] {
            WORN => &self.worn,
            first => &self.sheets[first as usize..][..self.count],
        }
    }

    /// Bounds on the cost of going to any of `ends` and then paying the cost given with it.
    pub fn sights(&self, asked: &RequestMap, ends: &[(Cell, Cost)]) -> Sights<'_> {
        let ground = asked.view.ground;
        let charge = |&(cell, cost): &(Cell, Cost)| cost + plain_surcharge(asked, cell);
        let least = ends.iter().map(charge).min().unwrap_or(0);
        let mut spans: Vec<_> = (0..self.count)
            .map(|landmark| Span {
                landmark,
                plateau: self.plateaus[landmark],
                near: u16::MAX,
                far: 0,
            })
            .collect();
        for end in ends {
            let beyond = ((charge(end) - least) / self.unit).min(u16::MAX.into()) as u16;
            for (span, sheet) in spans
                .iter_mut()
                .zip(self.of_tile(ground.tile_number(end.0)))
            {
                let units = span.plateau.level(sheet.0[CellTile::spot(end.0)]);
                span.near = span.near.min(units.saturating_add(beyond));
                span.far = span.far.max(units.saturating_sub(beyond));
            }
        }
        Sights {
            table: Some(self),
            spans,
            unit: self.unit,
            least,
        }
    }
}

/// The half surcharge of `cell` as the tables were made: with no obstacles.
fn plain_surcharge(asked: &RequestMap, cell: Cell) -> Cost {
    let ground = asked.view.ground;
    ground
        .costs
        .half_surcharge(GroundView::new(ground, &[]).footing(cell))
}

/// How far the ends of a search are from one landmark.
#[derive(Clone, Copy)]
struct Span {
    landmark: usize,
    plateau: Plateau,
    near: u16,
    far: u16,
}

impl Span {
    /// How far at least the ends are from a cell that is `units` from the landmark.
    #[inline]
    fn bound(self, units: u16) -> u16 {
        let units = self.plateau.level(units);
        self.near
            .saturating_sub(units)
            .max(units.saturating_sub(self.far))
    }
}

/// A table, aimed at the ends of one search. By default it bounds nothing.
#[derive(Default)]
pub(super) struct Sights<'a> {
    table: Option<&'a LandmarkTable>,
    spans: Vec<Span>,
    unit: Cost,
    /// What every end costs, on top of the way to it.
    least: Cost,
}

impl Sights<'_> {
    /// The best bound for each cell of a tile, for [`Self::cost`].
    pub fn of_tile(&self, number: usize) -> [u16; TILE_CELLS] {
        let mut best = [0; TILE_CELLS];
        let sheets = self.table.map_or(&[][..], |table| table.of_tile(number));
        // Touching every sheet first lets them all come from memory at once.
        let touch =
            |span: &Span| sheets[span.landmark].0[0] ^ sheets[span.landmark].0[TILE_CELLS - 1];
        std::hint::black_box(self.spans.iter().map(touch).fold(0, |a, b| a ^ b));
        for span in &self.spans {
            for (best, &units) in best.iter_mut().zip(&sheets[span.landmark].0) {
                *best = span.bound(units).max(*best);
            }
        }
        best
    }

    /// A bound in table units as a cost, from a cell with this half surcharge.
    #[inline]
    pub fn cost(&self, units: u16, half_surcharge: Cost) -> Cost {
        // Rounding to units can add up to one to a difference.
        (Cost::from(units) * self.unit + self.least).saturating_sub(half_surcharge + self.unit)
    }

    /// Keeps the landmarks that lie most nearly behind `start`, and most nearly beyond the ends.
    pub fn keep_best(&mut self, asked: &RequestMap, start: Cell) {
        let Some(table) = self.table.filter(|_| self.spans.len() > LANDMARKS_A_SEARCH) else {
            return;
        };
        let sheets = table.of_tile(asked.view.ground.tile_number(start));
        let units =
            |span: &Span| (span.plateau).level(sheets[span.landmark].0[CellTile::spot(start)]);
        self.spans
            .sort_by_key(|span| i32::from(units(span)) - i32::from(span.far));
        self.spans
            .drain(LANDMARKS_A_SEARCH / 2..self.spans.len() - LANDMARKS_A_SEARCH / 2);
        self.spans.sort_by_key(|span| span.landmark);
    }

    pub fn at_cell(&self, asked: &RequestMap, cell: Cell) -> Cost {
        let Some(table) = self.table else { return 0 };
        let sheets = table.of_tile(asked.view.ground.tile_number(cell));
        let bounds = self
            .spans
            .iter()
            .map(|span| span.bound(sheets[span.landmark].0[CellTile::spot(cell)]));
        self.cost(bounds.max().unwrap_or(0), plain_surcharge(asked, cell))
    }
}
