//! Lays a route's steps in the world, as stops and the stretches that lead to them.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::frames::Frame;
use super::pipeline::{Press, Step, Waypoint};
use super::{Note, RouteReader, nearest_by};
use crate::files::limits;
use crate::geo::{Point, Spot};
use crate::grid::Grid;
use crate::nav::{ANY_ITEM, Item, Key};
use crate::say::{Lang, Problem, Say};
use crate::store::places::item_of;
use crate::store::{Lack, Limited, Place, Round, Stop, at_most};

/// Things to gather grow a metre or two apart.
const GATHER_RADIUS_M: f64 = 1.0;
/// MaaEnd's box may miss the very point that a teleport lands on, by up to this.
const AREA_SLACK_M: f64 = 10.0;
/// A box that is farther than this from the last point was not walked to.
const TELEPORTED_M: f64 = 30.0;
const LONGEST_WAIT_S: f64 = 600.0;

/// The box that the character is expected in.
#[derive(Clone, Copy)]
struct Area([Spot; 2]);

impl Area {
    fn middle(self) -> Spot {
        Spot::new(self.0[0].at.lerp(self.0[1].at, 0.5), self.0[0].y)
    }

    fn is_within(self, slack_m: f64, of: Point) -> bool {
        let half_m = self.0[0].at.distance(self.0[1].at) / 2.0;
        self.middle().at.distance(of) <= half_m + slack_m
    }
}

pub(super) struct Drawing<'a> {
    reader: &'a RouteReader,
    map: &'a str,
    frame: Option<Frame>,
    /// The items that the route is named for.
    named: Vec<&'a Item>,
    round: Round,
    notes: Vec<Note>,
    /// The way from the last stop, to be the next one's.
    via: Vec<Vec<Spot>>,
    teleport: Option<Spot>,
    /// Where the character is, unless it has been teleported since.
    last: Option<Spot>,
    /// Whether the line from `last` to the next point can be walked.
    is_drawn: bool,
    /// A teleport that no point has followed yet, and where it is said to land.
    landing: Option<Option<Area>>,
}

impl<'a> Drawing<'a> {
    pub fn new(reader: &'a RouteReader, map: &'a str, frame: Option<Frame>, names: &str) -> Self {
        let mut round = Round::made();
        round.map = map.into();
        Self {
            reader,
            map,
            frame,
            named: reader.items.named_in(names),
            round,
            notes: Vec::new(),
            via: Vec::new(),
            teleport: None,
            last: None,
            is_drawn: false,
            landing: None,
        }
    }

    /// The round, and the notes on it.
    pub fn of(mut self, steps: &[Step]) -> Result<(Round, Vec<Note>), Problem> {
        let mut is_planned = false;
        let grid = LazyCell::new(|| self.reader.grid_of(self.map));
        for step in steps {
            match step {
                Step::Teleport => self.leave_for(self.landing.flatten()),
                Step::Area { picture, corners } => self.expect_in(picture, *corners),
                Step::Go(point) => self.go(point, is_planned),
                Step::Gap => self.is_drawn = false,
                Step::Wait(seconds) => {
                    if let Some(stop) = self.stop_here() {
                        stop.wait_s = (stop.wait_s + seconds).min(LONGEST_WAIT_S);
                    }
                }
                Step::Lift => self.ride_lift(grid.as_deref()),
                Step::Undone(action) => self.notes.push(undone(action, self.last)),
                Step::Note(note) => self.notes.push(note.clone()),
            }
            is_planned = *step == Step::Gap;
            at_most(self.round.stops.len(), limits::STOPS, Limited::Stops)?;
        }
        self.stop_here();
        if self.landing.is_some() {
            self.notes.push(Note::LateTeleport);
        }
        let mut told = HashSet::new();
        self.notes.retain(|note| told.insert(note.say(Lang::En)));
        Ok((self.round, self.notes))
    }

    fn in_world(&self, picture: &str, pixel: [f64; 2]) -> Option<Spot> {
        let frames = &self.reader.frames;
        let spot = frames.in_world(picture, pixel, self.frame);
        spot.filter(|_| frames.map_of(picture) == Some(self.map))
    }

    fn leave_for(&mut self, area: Option<Area>) {
        self.stop_here();
        (self.last, self.landing) = (None, Some(area));
    }

    /// A box is a teleport's landing, or else only a check on the way.
    fn expect_in(&mut self, picture: &str, corners: [[f64; 2]; 2]) {
        let [first, second] = corners.map(|corner| self.in_world(picture, corner));
        let area = first.zip(second).map(|corners| Area(corners.into()));
        match (self.last, area) {
            (Some(last), Some(area)) if area.is_within(TELEPORTED_M, last.at) => {}
            (Some(_), None) => {}
            _ => self.leave_for(area),
        }
    }

    /// Where a teleport lands: the known point in its box, or else the nearest thing to it.
    fn land(&mut self, area: Option<Area>, first: Option<Spot>) -> Option<Spot> {
        let about = area.or(first.map(|first| Area([first; 2])));
        let Some(about) = about else {
            self.notes.push(Note::NoLanding);
            return None;
        };
        let is_near = |at| about.is_within(AREA_SLACK_M, at);
        let points = self.reader.teleports.iter();
        let points = points.filter(|point| point.is_on(self.map) && is_near(point.at));
        let known = nearest(points, about.middle()).map(Place::spot);
        if known.is_none() && area.is_none() {
            self.notes.push(Note::AssumedLanding(about.middle()));
        }
        let landing = known.or(first.filter(|first| is_near(first.at)));
        Some(rounded(landing.unwrap_or(about.middle())))
    }

    fn go(&mut self, point: &Waypoint, is_planned: bool) {
        let Some(mut spot) = self.in_world(&point.picture, point.pixel).map(rounded) else {
            self.is_drawn = false;
            let name = point.picture.clone();
            let note = match self.reader.frames.map_of(&name) {
                Some(map) if map != self.map => Note::OtherMap(map.into()),
                _ => Note::Lack(Lack::Picture { name }),
            };
            return self.notes.push(note);
        };
        if let Some(area) = self.landing.take() {
            self.teleport = self.land(area, Some(spot).filter(|_| !is_planned));
        }
        spot.y = point.deck_y.or(spot.y);
        match self.last {
            Some(last) if last.at == spot.at && point.deck_y.is_none() => spot = last,
            Some(last) if self.is_drawn => match self.via.last_mut() {
                Some(stretch) => stretch.push(spot),
                None => self.via.push(vec![last, spot]),
            },
            _ => self.via.push(vec![spot]),
        }
        (self.last, self.is_drawn) = (Some(spot), true);
        if let Some(press) = point.press {
            self.gather(spot, press);
        }
    }

    /// Goes by the two ends of the terrain's lift, so that it is ridden, and to the right floor.
    fn ride_lift(&mut self, grid: Option<&Grid>) {
        self.is_drawn = false;
        let lift = (grid.zip(self.last)).and_then(|(grid, last)| grid.lift_from(last.at));
        let Some(lift) = lift else {
            return self.notes.push(Note::Lack(Lack::Lift));
        };
        let ends = lift.ends.map(|end| rounded(end.into()));
        self.via.pop_if(|stretch| stretch.len() == 1);
        self.via.extend(ends.map(|end| vec![end]));
        self.last = Some(ends[1]);
    }

    fn gather(
        &mut self,
        spot: Spot,
        Press {
            key,
            times,
            seeks_item,
        }: Press,
    ) {
        let is_again = self.via.is_empty();
        match self.round.stops.last_mut() {
            Some(stop)
                if is_again && stop.key == Some(key) && stop.presses + times <= limits::PRESSES =>
            {
                stop.presses += times;
            }
            _ => {
                let item = self.item_for(spot, key == Key::Click);
                let (name, spot) = self.place_at(spot, item);
                let stop = self.add_stop(&name, spot);
                stop.item = item.or(seeks_item.then_some(ANY_ITEM)).map(str::to_owned);
                (stop.key, stop.presses) = (Some(key), times);
                stop.radius_m = Some(GATHER_RADIUS_M);
            }
        }
    }

    /// What is gathered at `spot`, by the places that are known there and by the route's name.
    fn item_for(&self, spot: Spot, is_ore: bool) -> Option<&'a str> {
        let named = Vec::from_iter(self.named.iter().copied().filter(|it| it.is_ore == is_ore));
        let nearest_that = |is_it: &dyn Fn(&Place) -> bool| {
            let places = self
                .reader
                .items_at(self.map, spot.at)
                .filter(|it| is_it(it));
            nearest(places, spot).map(|it| item_of(&it.name))
        };
        let known = |place: &Place| self.reader.items.find(item_of(&place.name));
        nearest_that(&|it| known(it).is_some_and(|it| named.contains(&it)))
            .or_else(|| nearest_that(&|it| known(it).is_some_and(|it| it.is_ore == is_ore)))
            .or_else(|| (named.len() == 1).then(|| named[0].name.as_str()))
            .or_else(|| nearest_that(&|it| it.at.distance(spot.at) <= GATHER_RADIUS_M))
    }

    /// The name of the place of `item`, or else of the nearest. Its height is truer than its tier's usual one.
    fn place_at(&self, spot: Spot, item: Option<&str>) -> (String, Spot) {
        let places = || self.reader.items_at(self.map, spot.at);
        let own = nearest(places().filter(|it| Some(item_of(&it.name)) == item), spot);
        match own.or_else(|| nearest(places(), spot)) {
            Some(item) => (
                item.name.clone(),
                Spot::new(spot.at, spot.y.map(|y| item.y.unwrap_or(y))),
            ),
            None => (String::new(), spot),
        }
    }

    /// The stop where the character is, which is made if it has walked on from the last.
    fn stop_here(&mut self) -> Option<&mut Stop> {
        let last = self.last?;
        if self.via.is_empty() {
            return self.round.stops.last_mut();
        }
        Some(self.add_stop("", last))
    }

    fn add_stop(&mut self, name: &str, spot: Spot) -> &mut Stop {
        let mut stop = Stop::new(name, spot);
        self.via.pop_if(|stretch| stretch.len() == 1);
        (stop.via, stop.teleport) = (std::mem::take(&mut self.via), self.teleport.take());
        self.round.stops.push_mut(stop)
    }
}

fn undone(action: &str, at: Option<Spot>) -> Note {
    match (action, at.map(|spot| spot.at)) {
        ("JUMP", Some(at)) => Note::Jump(at),
        (_, Some(at)) => Note::UndoneAt(action.into(), at),
        (_, None) => Note::Undone(action.into()),
    }
}

fn nearest<'a>(places: impl Iterator<Item = &'a Place>, to: Spot) -> Option<&'a Place> {
    nearest_by(places, |it| to.distance(it.spot()))
}

/// To the centimetre, so that the file is fit to read.
fn rounded(spot: Spot) -> Spot {
    let round = |metres: f64| (metres * 100.0).round() / 100.0;
    Spot::new(
        Point::new(round(spot.at.x), round(spot.at.z)),
        spot.y.map(round),
    )
}
