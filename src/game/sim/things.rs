//! Things with a row in the list of prompts: items, and whatever else stands by them; and ore.

use std::collections::VecDeque;

use super::prompts::{SETTLE_S, row_at, row_middle};
use super::random::{Random, Stream};
use super::world::World;
use crate::config::Conditions;
use crate::geo::{Point3, Spot};
use crate::nav::Prompt;
use crate::plan::cells_touched;

/// A row shows, a strike lands and a drop is picked up within this distance, and that far up or down.
const REACH_M: f64 = 2.5;
const REACH_HEIGHT_M: f64 = 2.0;
/// Ore breaks at this many strikes, each this long after the last. A route's mark for it is a
/// place that it has been struck from, so it lies no further off than this.
const STRIKES: u32 = 2;
const STRIKE_S: f64 = 0.4;
const ORE_OFFSET_M: f64 = 1.0;
/// Its drops are picked up between these times after that.
const DROPS_S: [f64; 2] = [1.0, 9.5];
/// An item lies no further above or below its mark than this.
const SAME_GROUND_M: f64 = 1.0;
/// The longest that a reading can be late by.
const KEPT_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ThingKind {
    /// What the trip is for.
    Item,
    Ore {
        strikes: u32,
        struck_t: f64,
    },
    Drops {
        due_t: f64,
    },
    /// Its row opens a page.
    Other,
}

impl ThingKind {
    pub fn wanted(is_ore: bool) -> Self {
        match is_ore {
            true => Self::Ore {
                strikes: 0,
                struck_t: f64::NEG_INFINITY,
            },
            false => Self::Item,
        }
    }
}

#[derive(Clone, Debug)]
struct Thing {
    id: u32,
    name: String,
    at: Spot,
    kind: ThingKind,
    near_since_t: Option<f64>,
    taken_t: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Things {
    /// How many of the wanted things there have been, and how many were gathered.
    pub wanted: u32,
    pub gathered: u32,
    pub wrong_rows: u32,
    things: Vec<Thing>,
    last_id: u32,
    planted_id: Option<u32>,
    /// Each list, nearest first, and when it began to show. The last shows now.
    lists: VecDeque<(f64, Vec<(u32, String)>)>,
    random: Random,
}

impl Things {
    pub fn new(seed: u64) -> Self {
        Self {
            wanted: 0,
            gathered: 0,
            wrong_rows: 0,
            things: Vec::new(),
            last_id: 0,
            planted_id: None,
            lists: VecDeque::new(),
            random: Random::new(seed, Stream::Things),
        }
    }

    pub fn add(&mut self, name: &str, at: Spot, kind: ThingKind) {
        self.wanted += u32::from(kind != ThingKind::Other);
        self.last_id += 1;
        self.things.push(Thing {
            id: self.last_id,
            name: name.to_owned(),
            at,
            kind,
            near_since_t: None,
            taken_t: None,
        });
    }

    pub fn clear(&mut self) {
        self.things.retain(|it| Some(it.id) == self.planted_id);
    }

    /// Puts an item by `mark`, in place of the last that was put so.
    pub fn plant(
        &mut self,
        name: &str,
        is_ore: bool,
        mark: Spot,
        world: &World,
        conditions: &Conditions,
    ) {
        let last = self.planted_id.take();
        self.things.retain(|it| Some(it.id) != last);
        if !self.random.chance(conditions.missing_share) {
            let most_m = if is_ore { ORE_OFFSET_M } else { f64::INFINITY };
            let at = place_by(
                mark,
                conditions.item_offset_m.min(most_m),
                world,
                &mut self.random,
            );
            self.add(name, at, ThingKind::wanted(is_ore));
            self.planted_id = Some(self.last_id);
        }
    }

    /// One step, with the character at `at` if it is on foot in the world.
    pub fn step(&mut self, at: Option<Point3>, t: f64, conditions: &Conditions) {
        let delay_s = conditions.prompt_delay_s;
        for thing in &mut self.things {
            let is_near = at.is_some_and(|at| {
                thing.at.at.distance(at.ground()) <= REACH_M
                    && thing.at.is_level_with(Some(at.y), REACH_HEIGHT_M)
            });
            thing.near_since_t = is_near.then(|| thing.near_since_t.unwrap_or(t));
            if matches!(thing.kind, ThingKind::Drops { due_t } if is_near && t >= due_t) {
                thing.taken_t = Some(f64::NEG_INFINITY);
                self.gathered += 1;
            }
        }
        (self.things).retain(|it| it.taken_t.is_none_or(|taken_t| t < taken_t + delay_s));
        let mut listed = Vec::from_iter(self.things.iter().filter(|it| {
            matches!(it.kind, ThingKind::Item | ThingKind::Other)
                && it
                    .near_since_t
                    .is_some_and(|since_t| t >= since_t + delay_s)
        }));
        let gap_m = |it: &Thing| at.map_or(0.0, |at| it.at.distance(at.into()));
        listed.sort_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        let shown = self.list_at(t).1.iter().map(|(id, _)| *id);
        if !shown.eq(listed.iter().map(|it| it.id)) {
            let rows = listed.iter().map(|it| (it.id, it.name.clone()));
            self.lists.push_back((t, rows.collect()));
            while self
                .lists
                .get(1)
                .is_some_and(|(since_t, _)| *since_t < t - KEPT_S)
            {
                self.lists.pop_front();
            }
        }
    }

    /// How many rows below its place the list is at `t`, as it slides in; and its rows.
    fn list_at(&self, t: f64) -> (f64, &[(u32, String)]) {
        let list = self.lists.iter().rfind(|(since_t, _)| *since_t <= t);
        list.map_or((0.0, &[]), |(since_t, rows)| {
            (1.0 - ((t - since_t) / SETTLE_S).min(1.0), rows)
        })
    }

    /// The rows on screen at `t`, below so many others.
    pub fn rows(&self, t: f64, above: usize, window_height: u32) -> Vec<Prompt> {
        let (slide, rows) = self.list_at(t);
        let row = |(index, (_, name)): (usize, &(u32, String))| {
            Prompt::new(
                name,
                row_middle((above + index) as f64 + slide, window_height),
            )
        };
        rows.iter().enumerate().map(row).collect()
    }

    /// Makes the slips of one reading.
    pub fn misread(&mut self, rows: &mut Vec<Prompt>, share: f64) {
        if rows.is_empty() || !self.random.chance(share) {
            return;
        }
        let index = self.random.index(rows.len());
        match self.random.index(3) {
            0 => drop(rows.remove(index)),
            1 => rows[index].text.clear(),
            _ => {
                let text = &mut rows[index].text;
                let slip = self.random.index(text.chars().count().max(1));
                let misread = |(index, it)| if index == slip { '口' } else { it };
                *text = text.chars().enumerate().map(misread).collect();
            }
        }
    }

    /// Takes the row at `pixel`, or with none the top one. Returns whether that opens a page.
    pub fn take(
        &mut self,
        pixel: Option<[u32; 2]>,
        above: usize,
        t: f64,
        conditions: &Conditions,
    ) -> bool {
        let (slide, rows) = self.list_at(t);
        let row = pixel.map_or(Some(0.0), |it| {
            Some((row_at(it, conditions.window_height)? - slide).round())
        });
        let index = row.map(|row| row - above as f64).filter(|&it| it >= 0.0);
        let id = index.and_then(|index| Some(rows.get(index as usize)?.0));
        let thing = self.things.iter_mut().find(|it| Some(it.id) == id);
        let Some(thing) = thing.filter(|it| it.taken_t.is_none()) else {
            return false;
        };
        let is_wrong = thing.kind == ThingKind::Other;
        self.wrong_rows += u32::from(is_wrong);
        if !is_wrong && !self.random.chance(conditions.missed_press_share) {
            thing.taken_t = Some(t);
            self.gathered += 1;
        }
        is_wrong
    }

    pub fn strike(&mut self, t: f64) {
        for thing in self
            .things
            .iter_mut()
            .filter(|it| it.near_since_t.is_some())
        {
            thing.kind = match thing.kind {
                ThingKind::Ore { struck_t, .. } if t < struck_t + STRIKE_S => continue,
                ThingKind::Ore { strikes, .. } if strikes + 1 < STRIKES => ThingKind::Ore {
                    strikes: strikes + 1,
                    struck_t: t,
                },
                ThingKind::Ore { .. } => ThingKind::Drops {
                    due_t: t + self.random.between(DROPS_S[0], DROPS_S[1]),
                },
                other => other,
            };
        }
    }
}

/// Anywhere within `most_m` of `mark` that is on the same ground, with no wall between.
pub(crate) fn place_by(mark: Spot, most_m: f64, world: &World, random: &mut Random) -> Spot {
    let grid = &world.grid;
    let mark = Spot::new(mark.at, mark.y.and(grid.ground_height(mark.at, mark.y)));
    let place = |_| {
        let at = mark.at + random.bearing().step() * (most_m * random.between(0.0, 1.0).sqrt());
        let is_level = |it: &Spot| it.is_level_with(mark.y, SAME_GROUND_M);
        let place = world.places_at(at).into_iter().find(is_level)?;
        let is_open = !cells_touched(grid, mark.at, at).any(|cell| world.is_wall(cell));
        is_open.then_some(Spot::new(at, mark.y.and(place.y)))
    };
    (0..100).find_map(place).unwrap_or(mark)
}
