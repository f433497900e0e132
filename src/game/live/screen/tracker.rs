//! Follows the character across a map picture, and finds it again when lost.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::layer::Match;
use super::map::MapPicture;
use super::patch::Patch;
use super::probe::Probe;
use super::tiers::best_fit;
use super::view::Screenshot;
use super::{Fix, ScreenFault};
use crate::geo::{Point, Point3};
use crate::say;

/// For this long after a fix the character is taken to be near it, in seconds.
const MEMORY_S: f64 = 1.0;
/// The pause after a search that found nothing, in seconds.
const SEARCH_PAUSE_S: f64 = 1.0;
/// The surface shows around a tier, so either can go on matching after the minimap has changed to
/// the other. They are compared this often, in seconds...
const COMPARE_EVERY_S: f64 = 0.5;
/// ...and when the score falls below this share of the last.
const STEADY_SHARE: f64 = 0.85;
/// For this long the feed's height may tell two tiers apart, in seconds.
const HEIGHT_LASTS_S: f64 = 5.0;

pub(super) struct Tracker {
    map: Arc<MapPicture>,
    /// The last fix, moved on by odometry, in the map's working pixels.
    expected: Option<[f64; 2]>,
    fixed_t: Option<f64>,
    last: Option<Match>,
    compared_t: Option<f64>,
    /// The last hint's time and height.
    hinted: Option<(f64, f64)>,
    search: Option<WholeMapSearch>,
    searched_t: Option<f64>,
}

/// A search of the whole map, on a thread of its own.
struct WholeMapSearch {
    thread: JoinHandle<Option<[f64; 2]>>,
    /// How far the character has gone since the frame that is being looked for.
    moved: Point,
}

fn is_within(seconds: f64, since: Option<f64>, t: f64) -> bool {
    since.is_some_and(|since| (0.0..seconds).contains(&(t - since)))
}

impl Tracker {
    pub fn new(map: Arc<MapPicture>) -> Self {
        Self {
            map,
            expected: None,
            fixed_t: None,
            last: None,
            compared_t: None,
            hinted: None,
            search: None,
            searched_t: None,
        }
    }

    pub fn has_recent_fix(&self, t: f64) -> bool {
        is_within(MEMORY_S, self.fixed_t, t)
    }

    pub fn moved(&mut self, step: Point) {
        self.expected = self.expected.map(|at| self.map.stepped(at, step));
        if let Some(search) = &mut self.search {
            search.moved += step;
        }
    }

    /// Looks where the character should be, where a search found it, and at `hint`.
    pub fn follow(&mut self, view: &Screenshot, t: f64, hint: Option<Point3>) -> Option<Fix> {
        self.hinted = hint.map(|hint| (t, hint.y)).or(self.hinted);
        let (lenient, strict) = (view.config.min_track_score, view.config.min_search_score);
        let carried = if self.has_recent_fix(t) {
            lenient
        } else {
            strict
        };
        let leads = [
            (self.expected, carried),
            (self.search_result(t), lenient),
            (
                hint.and_then(|hint| self.map.working_pixel(hint.ground())),
                strict,
            ),
        ];
        let found = leads
            .into_iter()
            .find_map(|(at, min_score)| self.track(view, t, at?, min_score))?;
        self.last = Some(found);
        self.expected = Some(found.at);
        self.fixed_t = Some(t);
        Some(self.map.fix(found))
    }

    /// Keeps to the last frame's layer while that is steady, so that most frames try only one.
    fn track(&mut self, view: &Screenshot, t: f64, at: [f64; 2], min_score: f64) -> Option<Match> {
        let mut probe = Probe::new(view, &self.map, at, min_score)?;
        let last = self.last.filter(|_| self.has_recent_fix(t));
        if let Some(last) = last.filter(|_| is_within(COMPARE_EVERY_S, self.compared_t, t))
            && let Some(fit) = probe.fit(&self.map, last.layer)
            && fit.score >= STEADY_SHARE * last.score
        {
            return Some(Match {
                is_tied: last.is_tied,
                ..fit
            });
        }
        let hinted = self
            .hinted
            .filter(|&(at, _)| is_within(HEIGHT_LASTS_S, Some(at), t));
        let found = best_fit(
            &mut probe,
            &self.map,
            view.config,
            last,
            hinted.map(|(_, y)| y),
        )?;
        self.compared_t = Some(t);
        Some(found)
    }

    /// Starts a search for this frame, unless one is running or has only just ended.
    pub fn search(&mut self, view: &Screenshot, t: f64) {
        if self.search.is_some() || is_within(SEARCH_PAUSE_S, self.searched_t, t) {
            return;
        }
        let patch = Patch::of(view, &self.map, [0.5; 2]);
        let (map, config) = (Arc::clone(&self.map), view.config.clone());
        let spawned = thread::Builder::new()
            .name("map search".into())
            .spawn(move || patch.search(&map, &config));
        match spawned {
            Ok(thread) => {
                let moved = Point::default();
                self.search = Some(WholeMapSearch { thread, moved });
            }
            Err(error) => {
                say::warn(ScreenFault::NoSearch(error));
                self.searched_t = Some(t);
            }
        }
    }

    fn search_result(&mut self, t: f64) -> Option<[f64; 2]> {
        let search = self.search.take_if(|search| search.thread.is_finished())?;
        self.searched_t = Some(t);
        let found = search.thread.join().ok()??;
        Some(self.map.stepped(found, search.moved))
    }

    #[cfg(test)]
    pub fn is_searching(&self) -> bool {
        self.search
            .as_ref()
            .is_some_and(|search| !search.thread.is_finished())
    }
}
