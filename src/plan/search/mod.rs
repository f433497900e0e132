//! What the planner asks of a search, and the parts that the two searches share.

pub(super) mod costs;
pub(super) mod frontier;
pub(super) mod label;
pub(super) mod lines;
pub(super) mod moves;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::map::Map;
use super::request::Request;
use super::route::Route;
use crate::geo::{Point, Spot};
use crate::grid::Cell;
use crate::say;

/// A search asks whether it is still wanted after each slice of this many expansions.
pub(super) const SLICE: u64 = 2048;
/// How often one that waits for its tables asks.
const WAITING_LOOKS_EVERY: Duration = Duration::from_millis(5);

/// Says whether the answer is still wanted. Work that is not gives up at once.
pub(crate) type Wanted<'a> = &'a dyn Fn() -> bool;

/// The search for one kind of ground, with all that its requests share.
pub(super) trait Search: Send + Sync {
    /// The map as it is searched, which may have more walls than the one that was given.
    fn map(&self) -> &Map;

    /// One for a later state of the map, if any of this one's work is of use there.
    fn updated(&self, map: &Map) -> Option<Arc<dyn Search>>;

    /// Builds the tables that guide it, unless that is done.
    fn prepare(&self);

    /// The same work if it is due, for another thread. It stops once nobody needs it.
    fn preparation(self: Arc<Self>) -> Option<Box<dyn FnOnce() + Send>>;

    /// For each of the map's racks.
    fn rack_access(&self) -> Vec<lines::Access>;

    fn view(&self, request: &Request) -> Box<dyn View + '_>;
}

/// The ground with one request's obstacles and bans. Ends are given to it the best first.
pub(super) trait View {
    /// The passable places right at `spot`, from the highest.
    fn ends_at(&self, spot: Spot) -> Vec<End>;

    /// Those within `planner.snap_radius` that an end `may_move_to`, the nearest first.
    fn ends_near(&self, spot: Spot, may_move_to: &dyn Fn(Spot) -> bool) -> Vec<End>;

    /// `false` only if no place within `radius_m` of one point leads to any as near to the other.
    fn may_join(&self, _ends: [Point; 2], _radius_m: f64) -> bool {
        true
    }

    /// The best start and goal that some route joins.
    fn pair(&self, ends: [&[End]; 2], wanted: Wanted) -> Result<Option<[End; 2]>, Halt>;

    /// The same with that route. It adds the nodes that it has `expanded`, whatever comes of it.
    fn route(
        &self,
        ends: [&[End]; 2],
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Option<([End; 2], Route)>, Halt>;

    /// For each of many goals, the same with only the route's cost.
    #[cfg_attr(not(feature = "app"), allow(dead_code))]
    fn costs(&self, starts: &[End], goals: &[Vec<End>]) -> Vec<Option<([End; 2], f64)>>;

    /// The nearest place to `goal` that any of the starts leads to.
    fn nearest(&self, ends: [&[End]; 2], goal: Spot, wanted: Wanted) -> Option<Spot>;
}

/// A place where a search can begin or end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct End {
    pub cell: Cell,
    /// How many floors of its column are under it.
    pub storey: u32,
    /// The rack that it is on top of, in place of those two.
    pub rack: Option<u32>,
    /// Ends of one region can be walked between, if the search knows that beforehand.
    pub region: Option<u32>,
    /// As asked for, unless it was moved. It has a height on a terrain.
    pub spot: Spot,
    /// Of two ends, the better is moved less, and then is over less unknown ground.
    pub moved_m: f64,
    pub unknown_m: f64,
    /// Which of its end's crossings leads to it, if one does.
    pub crossing: Option<usize>,
}

impl End {
    /// Whether it is just where it was asked for.
    pub fn is_exact(&self) -> bool {
        self.moved_m == 0.0 && self.crossing.is_none()
    }
}

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Cap,
    Cancelled,
    Memory,
}

/// Why the tables are not being built.
pub(crate) enum SlowStart {
    NoThread(std::io::Error),
}

pub(super) fn in_background(prepare: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().name("prepare".into());
    if let Err(error) = thread.spawn(prepare) {
        say::warn(SlowStart::NoThread(error));
    }
}

/// Has `prepare` done on a thread of its own, and waits only while that is `wanted`.
pub(super) fn wait_for(
    prepare: impl FnOnce() + Send + 'static,
    wanted: Wanted,
) -> Result<(), Halt> {
    let (working, done) = mpsc::channel::<()>();
    in_background(move || {
        prepare();
        drop(working);
    });
    while done.recv_timeout(WAITING_LOOKS_EVERY) == Err(RecvTimeoutError::Timeout) {
        wanted().then_some(()).ok_or(Halt::Cancelled)?;
    }
    Ok(())
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
