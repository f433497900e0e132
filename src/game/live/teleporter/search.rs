//! Which sub-area to look in next. No file says which one holds a point.

use crate::config::{MapScreenConfig, SubArea};
use crate::game::live::screen::map_screen::Ground;
use crate::game::teleport_order::{MapFault, TeleportNews, TeleportOrder};
use crate::geo::Point;

/// A point this near to the middle of the view is likely to be in its sub-area.
const NEAR_M: f64 = 300.0;
/// A point that is known to be in a sub-area counts for this much more than its rough middle.
const GUESS_M: f64 = 120.0;
/// If the point is not where it was last seen, only so many sub-areas are tried in all.
const MOST_IF_KNOWN: usize = 3;
/// A sub-area that does not open at so many clicks has yet to be unlocked.
const MOST_CLICKS: u32 = 2;

pub(super) struct Search {
    icon: Point,
    is_known: bool,
    /// Those of the point's map, each with its place in the settings.
    areas: Vec<(usize, SubArea)>,
    /// The ones still to be entered from the overview, the likeliest first.
    untried: Vec<usize>,
    ruled_out: Vec<usize>,
    /// The one that was last clicked in the overview.
    entered: Option<usize>,
    /// The one that shows, as far as is known, and its name.
    here: Option<(usize, String)>,
    is_here_ruled_out: bool,
    fault: Option<MapFault>,
    told: Vec<Point>,
}

impl Search {
    pub fn new(order: &TeleportOrder, config: &MapScreenConfig) -> Self {
        let areas = config.sub_areas_of(&order.map);
        let areas = Vec::from_iter(areas.map(|(index, area)| (index, area.clone())));
        let gap_m = |area: &SubArea| {
            let is_its =
                |name: &Option<String>| area.names.iter().any(|it| Some(it) == name.as_ref());
            let known = order.points.iter().filter(|it| is_its(&it.1));
            let gaps = known.map(|it| it.0.distance(order.icon));
            let [x, z] = area.middle.map(f64::from);
            gaps.fold(Point::new(x, z).distance(order.icon) + GUESS_M, f64::min)
        };
        let mut untried = Vec::from_iter(areas.iter().map(|it| (it.0, gap_m(&it.1))));
        untried.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_known = untried.first().is_some_and(|it| it.1 == 0.0);
        untried.truncate(if is_known { MOST_IF_KNOWN } else { usize::MAX });
        Self {
            icon: order.icon,
            is_known,
            untried: untried.into_iter().map(|it| it.0).collect(),
            areas,
            ruled_out: Vec::new(),
            entered: None,
            here: None,
            is_here_ruled_out: false,
            fault: None,
            told: Vec::new(),
        }
    }

    /// The sub-area that is known to hold the point, until it has been looked in.
    pub fn only_area(&self) -> Option<usize> {
        let is_first = self.is_known && self.entered.is_none() && self.fault.is_none();
        self.next_to_enter().filter(|_| is_first)
    }

    pub fn next_to_enter(&self) -> Option<usize> {
        self.untried.first().copied()
    }

    /// Why the point has not been found.
    pub fn fault(&self) -> MapFault {
        self.fault.unwrap_or(MapFault::NotPlaced)
    }

    fn name_of(&self, area: usize) -> Option<String> {
        let (_, area) = self.areas.iter().find(|it| it.0 == area)?;
        area.names.first().cloned()
    }

    /// Notes the click, of so many `times`, on `area` in the overview, and gives its name.
    pub fn enter(&mut self, area: usize, times: u32) -> String {
        (self.entered, self.is_here_ruled_out) = (Some(area), false);
        self.untried.retain(|&it| it != area || times < MOST_CLICKS);
        self.name_of(area).unwrap_or_default()
    }

    /// Any sub-area may show from now on.
    pub fn lose_track(&mut self) {
        (self.entered, self.is_here_ruled_out) = (None, false);
    }

    /// Gives what is new in `ground`.
    pub fn take_in(&mut self, ground: &Ground) -> Option<TeleportNews> {
        let entered = || Some((self.entered?, self.name_of(self.entered?)?));
        self.here = ground.area.clone().or_else(entered);
        self.tell(&ground.points)
    }

    /// The point's panel has opened in the sub-area that shows.
    pub fn found(&mut self, icon: Point) -> Option<TeleportNews> {
        self.tell(&[icon])
    }

    fn tell(&mut self, points: &[Point]) -> Option<TeleportNews> {
        let (_, area) = self.here.clone()?;
        let points = Vec::from_iter(points.iter().copied().filter(|it| !self.told.contains(it)));
        self.told.extend(&points);
        (!points.is_empty()).then_some(TeleportNews::Seen { area, points })
    }

    pub fn is_worth_searching(&mut self, ground: &Ground) -> bool {
        let here = self.here.as_ref().map(|it| it.0);
        if self.is_here_ruled_out || here.is_some_and(|it| self.ruled_out.contains(&it)) {
            // Its place in the overview may have led to another.
            self.untried.retain(|&it| Some(it) != self.entered);
            return false;
        }
        let is_near = ground
            .view
            .is_some_and(|it| it.centre.distance(self.icon) <= NEAR_M);
        let is_elsewhere = here.is_some_and(|it| self.name_of(it).is_none());
        self.entered.is_some()
            || here.is_some() && here == self.next_to_enter()
            || is_near && !(self.is_known && here.is_some())
            || !is_elsewhere
                && (self.areas.is_empty() || here.is_none() && ground.overview.is_none())
    }

    pub fn rule_out(&mut self, fault: MapFault) {
        self.is_here_ruled_out = true;
        // The likeliest sub-area's is the likeliest cause.
        self.fault.get_or_insert(fault);
        let here = self.here.as_ref().map(|it| it.0);
        // Entering it anew puts its layer and its view back, so that it may be placed.
        if fault != MapFault::NotPlaced || self.entered.is_some() {
            self.ruled_out.extend(here);
            self.untried.retain(|&it| Some(it) != self.entered);
            // Its place in the overview is kept for last, since that may lead to another by now.
            self.untried.sort_by_key(|&it| Some(it) == here);
        }
    }
}
