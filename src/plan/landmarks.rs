//! Costs from a few far-flung cells to every other, which bound the cost between any two.
//!
//! If a landmark is 100 from here and 340 from the goal, the goal is at least
//! 240 away. The tables hold the costs of [`mode::SYMMETRIC`], less each cell's
//! half surcharge. Those are the same both ways, so one number serves whether
//! the landmark lies behind the start or beyond the goal.

use super::bounds::Bounds;
use super::costs::Cost;
use super::ground::View;
use super::pages::Label;
use super::planner::Shared;

use super::scene::Scene;
use super::search::{Search, Workspace, mode};
use super::siting::{Sample, Trial, joined_by_lines, remotest, samples};
use super::tile::{TILE_CELLS, Tile};
use crate::grid::Cell;

const MOST_LANDMARKS: usize = 32;
/// Reading more than this many costs a search more than it saves.
const LANDMARKS_A_SEARCH: usize = 10;
/// The tables may take this many bytes for each cell of the grid...
const BYTES_A_CELL: usize = 22;
/// ...but no fewer than the first of these in all, and no more than the second.
const BYTES: (usize, usize) = (64 << 20, 5 << 28);

/// One landmark's cost to each cell of a tile, in steps of [`Table::unit`].
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Sheet([u16; TILE_CELLS]);

#[derive(Default)]
pub(super) struct Landmarks {
    /// For routes on foot.
    pub walking: Option<Table>,
    /// For routes on foot and by zip line.
    pub riding: Option<Table>,
}

impl Landmarks {
    /// Gives up, with tables missing, once they are not `wanted` or if there is no memory.
    pub fn new(shared: &Shared, wanted: &dyn Fn() -> bool) -> Self {
        let mut scene = Scene::plain(shared);
        let samples = samples(&scene);
        let rides = scene.boards && rides_stay_dear(&scene);
        let grid = scene.grid();
        let budget = (grid.rows() * grid.cols() * BYTES_A_CELL).clamp(BYTES.0, BYTES.1);
        let bytes_each = samples.len().max(1) * size_of::<Sheet>() * (1 + usize::from(rides));
        let count = (budget / bytes_each).min(MOST_LANDMARKS);
        let mut space = Workspace::default();
        let mut table = |scene: &Scene, samples: &[Sample]| {
            Table::new(scene, samples, count, &mut space, wanted)
        };
        let riding = rides
            .then(|| table(&scene, &joined_by_lines(&scene, &samples)))
            .flatten();
        scene.boards = false;
        Self {
            walking: table(&scene, &samples),
            riding,
        }
    }
}

/// Whether every ride still costs something once [`mode::SYMMETRIC`] has lowered it.
fn rides_stay_dear(scene: &Scene) -> bool {
    let shared = scene.shared;
    (0..).zip(&scene.layout.feet).all(|(rack, foot)| {
        let footing = foot.map(|foot| scene.view.footing(foot.cell));
        let refund = footing.map_or(0, |footing| 2 * shared.ground.costs.half_surcharge(footing));
        scene
            .lines_from(rack)
            .all(|line| shared.lines.boarding + line.cost > refund)
    })
}

/// The costs from each landmark, tile by tile.
pub(super) struct Table {
    /// For each tile with a passable cell, a sheet for each landmark.
    sheets: Vec<Sheet>,
    /// By tile number, where its sheets begin.
    first_sheet: Vec<u32>,
    count: usize,
    unit: Cost,
}

impl Table {
    /// Each candidate is as far as can be from those before it, and the best `count` are
    /// kept. Regions do not meet, so one search and one sheet serve a landmark in each.
    fn new(
        scene: &Scene,
        samples: &[Sample],
        count: usize,
        space: &mut Workspace,
        wanted: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let ground = scene.view.ground;
        let mut table = Self {
            sheets: Vec::new(),
            first_sheet: vec![0; ground.tile_count()],
            count,
            unit: 1,
        };
        table.sheets.try_reserve_exact(samples.len() * count).ok()?;
        table
            .sheets
            .resize(samples.len() * count, Sheet([0; TILE_CELLS]));
        for (index, sample) in samples.iter().enumerate() {
            table.first_sheet[ground.tile_number(sample.cell)] = (index * count) as u32;
        }
        let bounds = Bounds::none(scene);
        let flood = |space: &mut Workspace, remoteness: &[Cost]| {
            let starts = remotest(samples, remoteness);
            let mut search =
                Search::<{ mode::SYMMETRIC }>::new(scene, &bounds, space, &starts, &[]);
            search.run(u64::MAX, wanted).ok()?;
            Some(
                samples
                    .iter()
                    .map(|s| search.cost_to(s.cell).unwrap_or(0))
                    .collect::<Vec<_>>(),
            )
        };
        // A first search, from anywhere, finds the edge of the map.
        let mut remoteness = flood(space, &vec![0; samples.len()])?;
        let mut trial = Trial::new(samples, count);
        for candidate in 0..(2 * count).min(MOST_LANDMARKS) {
            let costs = flood(space, &remoteness)?;
            if candidate == 0 {
                // The first landmark spans about the whole map. Greater costs are cut off.
                table.unit = costs.iter().max()? / 50_000 + 256;
                remoteness.fill(Cost::MAX);
            }
            if let Some(landmark) = trial.enter(&costs) {
                table.record(scene, samples, landmark, space);
            }
            for (remoteness, cost) in remoteness.iter_mut().zip(costs) {
                *remoteness = cost.min(*remoteness);
            }
        }
        Some(table)
    }

    fn record(&mut self, scene: &Scene, samples: &[Sample], landmark: usize, space: &Workspace) {
        let costs = &scene.view.ground.costs;
        for (sheets, sample) in self.sheets.chunks_exact_mut(self.count).zip(samples) {
            sheets[landmark].0.fill(0);
            let Some(node) = space.pages.find(scene, sample.cell) else {
                continue;
            };
            let page = space.pages.page(node);
            for (spot, &label) in page.labels.iter().enumerate() {
                if label != Label::UNREACHED {
                    let cost = label
                        .cost()
                        .saturating_sub(costs.half_surcharge(page.tile.footing(spot)));
                    sheets[landmark].0[spot] = (cost / self.unit).min(u16::MAX.into()) as u16;
                }
            }
        }
    }

    #[inline]
    fn of_tile(&self, number: usize) -> &[Sheet] {
        &self.sheets[self.first_sheet[number] as usize..][..self.count]
    }

    /// Bounds on the cost of going to any of `ends` and then paying the cost given with it.
    pub fn sights(&self, scene: &Scene, ends: &[(Cell, Cost)]) -> Sights<'_> {
        let ground = scene.view.ground;
        let charge = |&(cell, cost): &(Cell, Cost)| cost + plain_surcharge(scene, cell);
        let least = ends.iter().map(charge).min().unwrap_or(0);
        let mut spans: Vec<_> = (0..self.count)
            .map(|landmark| Span {
                landmark,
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
                let units = sheet.0[Tile::spot(end.0)];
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
fn plain_surcharge(scene: &Scene, cell: Cell) -> Cost {
    let ground = scene.view.ground;
    ground
        .costs
        .half_surcharge(View::new(ground, &[]).footing(cell))
}

/// How far the ends of a search are from one landmark.
#[derive(Clone, Copy)]
struct Span {
    landmark: usize,
    near: u16,
    far: u16,
}

impl Span {
    /// How far at least the ends are from a cell that is `units` from the landmark.
    #[inline]
    fn bound(self, units: u16) -> u16 {
        self.near
            .saturating_sub(units)
            .max(units.saturating_sub(self.far))
    }
}

/// A table, aimed at the ends of one search. By default it bounds nothing.
#[derive(Default)]
pub(super) struct Sights<'a> {
    table: Option<&'a Table>,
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
    pub fn keep_best(&mut self, scene: &Scene, start: Cell) {
        let Some(table) = self.table.filter(|_| self.spans.len() > LANDMARKS_A_SEARCH) else {
            return;
        };
        let sheets = table.of_tile(scene.view.ground.tile_number(start));
        let units = |span: &Span| sheets[span.landmark].0[Tile::spot(start)];
        self.spans
            .sort_by_key(|span| i32::from(units(span)) - i32::from(span.far));
        self.spans
            .drain(LANDMARKS_A_SEARCH / 2..self.spans.len() - LANDMARKS_A_SEARCH / 2);
        self.spans.sort_by_key(|span| span.landmark);
    }

    pub fn at_cell(&self, scene: &Scene, cell: Cell) -> Cost {
        let Some(table) = self.table else { return 0 };
        let sheets = table.of_tile(scene.view.ground.tile_number(cell));
        let bounds = self
            .spans
            .iter()
            .map(|span| span.bound(sheets[span.landmark].0[Tile::spot(cell)]));
        self.cost(bounds.max().unwrap_or(0), plain_surcharge(scene, cell))
    }
}
