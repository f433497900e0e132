//! The map screen, and the teleports that are made on it. It counts every click that falls amiss.
//!
//! Places are pixels of a 1280 by 720 window, and are stated afresh, not taken from the profile.

mod draw;
mod ground;
mod region;

use gridpilot::geo::{Bearing, Point};
pub use region::{Entry, Region};
use region::{Kind, Marker};
use serde::Serialize;

type Place = [f32; 2];

const METRES_A_PIXEL: (f64, f64) = (0.953 / 4.75, 0.953);
/// The zoom's whole range takes this long.
const ZOOM_S: f64 = 1.8;
/// The map glides on by this share of a drag, and has gone most of the way after this long.
const GLIDE_SHARE: f64 = 0.06;
const GLIDE_S: f64 = 0.07;
/// A shorter drag is a click.
const CLICK_PX: f32 = 16.0;
const MARKER_PX: f32 = 13.0;
/// So many drags from bare ground are swallowed too.
const SWALLOWED_SHARE: f64 = 0.05;
/// A screen answers a press after this long, and takes no other meanwhile.
const ANSWER_S: f64 = 0.2;
const LOADING_S: f64 = 1.0;

const MINUS: Place = [1237.0, 436.0];
const OVERVIEW: Place = [1150.0, 668.0];
const BUTTON: Place = [1144.0, 662.0];

fn tab_place(region: usize) -> Place {
    [1080.0 + 110.0 * region as f32, 668.0]
}

fn row_place(row: usize) -> Place {
    [960.0, 392.0 + 46.0 * row as f32]
}

#[derive(Clone, Debug, PartialEq)]
enum Showing {
    Closed,
    Ground,
    Overview,
    List(Vec<Marker>),
    Panel(Marker),
    Loading(Marker),
}

/// All that the picture depends on.
#[derive(Clone, Debug, PartialEq)]
struct View {
    showing: Showing,
    region: usize,
    area: usize,
    centre: Point,
    metres_a_pixel: f64,
    is_filtered: bool,
    size: [u32; 2],
}

#[derive(Clone, Copy)]
struct Press {
    from: Place,
    last: Place,
    has_dragged: bool,
    is_swallowed: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Tally {
    teleports: u32,
    /// From the key that opened the map to the click that closed it, for the last.
    teleport_s: f64,
    pub misclicks: u32,
}

pub struct MapScreen {
    pub regions: Vec<Region>,
    /// The one that the character is in.
    pub here: usize,
    pub tally: Tally,
    /// Whether it opens at any zoom, anywhere in the character's sub-area.
    pub has_random_views: bool,
    /// The longest that a banner covers the minimap after a landing.
    pub banner_s: f64,
    view: View,
    character: (Point, Bearing),
    coming: Option<(f64, Showing)>,
    press: Option<Press>,
    glide: Point,
    t: f64,
    opened_t: f64,
    banner_until_t: f64,
    drawn: Option<View>,
    random: fastrand::Rng,
}

fn gap(a: Place, b: Place) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

impl View {
    /// The window's pixels to one of ours.
    fn unit(&self) -> f32 {
        (self.size[0] as f32 / 1280.0).min(self.size[1] as f32 / 720.0)
    }

    /// The window's pixel for a part of the interface, which keeps to its edge or the middle.
    fn pixel(&self, place: Place) -> Place {
        [(0, 1280.0), (1, 720.0)].map(|(axis, length): (usize, f32)| {
            let anchor = match place[axis] / length {
                _ if self.showing == Showing::Overview && place[1] < 650.0 => 0.5,
                ..0.25 => 0.0,
                0.76.. => 1.0,
                _ => 0.5,
            };
            anchor * self.size[axis] as f32 + (place[axis] - anchor * length) * self.unit()
        })
    }

    fn pixel_of(&self, at: Point) -> Place {
        let offset = (at - self.centre) * (f64::from(self.unit()) / self.metres_a_pixel);
        let [x, y] = self.size.map(|side| side as f32 / 2.0);
        [x + offset.x as f32, y - offset.z as f32]
    }

    fn is_on(&self, pixel: Place, place: Place, reach: Place) -> bool {
        let middle = self.pixel(place);
        (0..2).all(|axis| (pixel[axis] - middle[axis]).abs() <= reach[axis] * self.unit())
    }
}

impl MapScreen {
    pub fn new(regions: Vec<Region>, random: fastrand::Rng) -> Self {
        Self {
            regions,
            here: 0,
            tally: Tally::default(),
            has_random_views: false,
            banner_s: 0.0,
            view: View {
                showing: Showing::Closed,
                region: 0,
                area: 0,
                centre: Point::default(),
                metres_a_pixel: METRES_A_PIXEL.1 / 2.0,
                is_filtered: false,
                size: [1280, 720],
            },
            character: (Point::default(), Bearing::new(0.0)),
            coming: None,
            press: None,
            glide: Point::default(),
            t: 0.0,
            opened_t: 0.0,
            banner_until_t: 0.0,
            drawn: None,
            random,
        }
    }

    pub fn is_open(&self) -> bool {
        self.view.showing != Showing::Closed
    }

    pub fn toggle_filter(&mut self) {
        self.view.is_filtered ^= true;
    }

    fn show(&mut self, showing: Showing) {
        self.coming.get_or_insert((self.t + ANSWER_S, showing));
    }

    pub fn press_map_key(&mut self) {
        match self.view.showing {
            _ if self.regions.is_empty() => {}
            Showing::Loading(_) => {}
            Showing::Closed => {
                let at = self.character.0;
                let area = self.regions[self.here].entry.area_at(at);
                (self.view.region, self.view.area, self.view.centre) = (self.here, area, at);
                if self.has_random_views {
                    self.scatter();
                }
                self.opened_t = self.t;
                self.show(Showing::Ground);
            }
            _ => self.show(Showing::Closed),
        }
    }

    /// Looks at one of the sub-area's markers, from any height.
    fn scatter(&mut self) {
        let (nearest, farthest) = METRES_A_PIXEL;
        let places = Vec::from_iter(self.markers().map(|it| it.at));
        self.view.centre = self.random.choice(places).unwrap_or(self.view.centre);
        self.view.metres_a_pixel = nearest * (farthest / nearest).powf(self.random.f64());
    }

    pub fn press_escape(&mut self) {
        match self.view.showing {
            Showing::Closed | Showing::Loading(_) => {}
            Showing::Ground | Showing::Overview => self.show(Showing::Closed),
            Showing::List(_) | Showing::Panel(_) => self.show(Showing::Ground),
        }
    }

    fn markers(&self) -> impl Iterator<Item = &Marker> {
        let is_point = |it: &Marker| matches!(it.kind, Kind::Point | Kind::LockedPoint);
        let all = self.regions[self.view.region].markers.iter();
        all.filter(move |it| it.area == self.view.area && !(self.view.is_filtered && is_point(it)))
    }

    fn markers_at(&self, pixel: Place) -> Vec<Marker> {
        let reach = MARKER_PX * self.view.unit();
        let is_hit = |it: &&Marker| gap(self.view.pixel_of(it.at), pixel) <= reach;
        self.markers().filter(is_hit).copied().collect()
    }

    fn is_on_a_wire(&self, pixel: Place) -> bool {
        self.markers().any(|marker| match marker.kind {
            Kind::Pylon(to) => {
                let [a, b] = [marker.at, to].map(|it| self.view.pixel_of(it));
                let sides = [gap(a, pixel), gap(pixel, b)];
                sides[0] + sides[1] - gap(a, b) < 0.1 * self.view.unit()
            }
            _ => false,
        })
    }

    /// The pointer is at `pixel`, and the left button has gone down or up if `button` says so.
    pub fn point(&mut self, pixel: Place, button: Option<bool>) {
        if button == Some(true) && self.is_open() {
            self.press = Some(Press {
                from: pixel,
                last: pixel,
                has_dragged: false,
                is_swallowed: !self.markers_at(pixel).is_empty()
                    || self.is_on_a_wire(pixel)
                    || self.random.f64() < SWALLOWED_SHARE,
            });
        }
        let Some(press) = &mut self.press else { return };
        let metres = self.view.metres_a_pixel / f64::from(self.view.unit());
        let moved = |from: Place| {
            Point::new((from[0] - pixel[0]).into(), (pixel[1] - from[1]).into()) * metres
        };
        press.has_dragged |= gap(press.from, pixel) >= CLICK_PX * self.view.unit();
        let pans = press.has_dragged && !press.is_swallowed && self.view.showing == Showing::Ground;
        if pans {
            self.view.centre += moved(std::mem::replace(&mut press.last, pixel));
        }
        match self.press.take_if(|_| button == Some(false)) {
            Some(press) if pans => self.glide = moved(press.from) * GLIDE_SHARE,
            Some(press) if !press.has_dragged => self.click(pixel),
            Some(_) => self.tally.misclicks += u32::from(self.view.showing != Showing::Ground),
            None => {}
        }
    }

    pub fn let_go(&mut self) {
        self.press = None;
    }

    fn click(&mut self, pixel: Place) {
        let is_meant = self.coming.is_none() && self.answer(pixel);
        if !is_meant {
            eprintln!("a click at {pixel:?} fell amiss, on {:?}", self.view);
            self.tally.misclicks += 1;
        }
    }

    /// Whether the click is on something that a teleport needs.
    fn answer(&mut self, pixel: Place) -> bool {
        let view = self.view.clone();
        let is_point = |it: &Marker| matches!(it.kind, Kind::Point | Kind::LockedPoint);
        match &view.showing {
            Showing::Ground if view.is_on(pixel, MINUS, [9.0; 2]) => {}
            Showing::Ground if view.is_on(pixel, OVERVIEW, [97.0, 19.0]) => {
                self.show(Showing::Overview);
            }
            Showing::Ground => {
                let hit = self.markers_at(pixel);
                match hit[..] {
                    [] => {}
                    [marker] => self.select(marker),
                    _ => self.show(Showing::List(hit.clone())),
                }
                return hit.iter().any(is_point);
            }
            Showing::Overview => {
                let mut regions = 0..self.regions.len();
                let areas = &self.regions[view.region].entry.areas;
                if let Some(region) =
                    regions.find(|&it| view.is_on(pixel, tab_place(it), [45.0, 19.0]))
                {
                    self.view.region = region;
                } else if let Some(area) =
                    (areas.iter()).position(|it| view.is_on(pixel, it.overview, [35.0; 2]))
                {
                    (self.view.area, self.view.centre) = (area, areas[area].middle);
                    self.show(Showing::Ground);
                } else {
                    // A sub-area that the player has yet to reach is there, and does not open.
                    return pixel[1] < view.pixel(OVERVIEW)[1] - 19.0 * view.unit();
                }
            }
            Showing::List(markers) => {
                let mut rows = markers.iter().enumerate();
                let row = rows.find(|(row, _)| view.is_on(pixel, row_place(*row), [130.0, 20.0]));
                row.inspect(|(_, marker)| self.select(**marker));
                return row.is_some_and(|(_, marker)| is_point(marker));
            }
            &Showing::Panel(marker) if view.is_on(pixel, BUTTON, [101.0, 20.0]) => {
                if matches!(marker.kind, Kind::Point | Kind::Gate) {
                    self.tally.teleport_s = self.t - self.opened_t;
                    self.show(Showing::Loading(marker));
                }
                return marker.kind == Kind::Point;
            }
            _ => return false,
        }
        true
    }

    /// The map slides, to bring the marker clear of the panel.
    fn select(&mut self, marker: Marker) {
        self.glide =
            marker.at - self.view.centre + Point::new(127.0, -73.0) * self.view.metres_a_pixel;
        self.show(Showing::Panel(marker));
    }

    /// Lets `seconds` go by. Gives the region and the place that the character has just gone to.
    pub fn advance(
        &mut self,
        seconds: f64,
        size: [u32; 2],
        character: (Point, Bearing),
    ) -> Option<(usize, Point)> {
        (self.t, self.view.size, self.character) = (self.t + seconds, size, character);
        let region = self.regions.get(self.view.region)?;
        let (view, (nearest, farthest)) = (&mut self.view, METRES_A_PIXEL);
        let holds_minus = self
            .press
            .is_some_and(|it| view.is_on(it.from, MINUS, [9.0; 2]));
        if holds_minus && view.showing == Showing::Ground {
            let wider = view.metres_a_pixel * (farthest / nearest).powf(seconds / ZOOM_S);
            view.metres_a_pixel = wider.min(farthest);
        }
        let step = match self.glide.distance(Point::default()) < view.metres_a_pixel / 2.0 {
            true => self.glide,
            false => self.glide * (1.0 - (-seconds / GLIDE_S).exp()),
        };
        self.glide = self.glide - step;
        if view.showing != Showing::Overview {
            let ([low, high], to) = (region.bounds[view.area], view.centre + step);
            view.centre = Point::new(to.x.clamp(low.x, high.x), to.z.clamp(low.z, high.z));
        }
        let (_, next) = self.coming.take_if(|it| self.t >= it.0)?;
        if matches!(
            std::mem::replace(&mut view.showing, next),
            Showing::Loading(_)
        ) {
            self.banner_until_t = self.t + self.banner_s * self.random.f64();
            self.tally.teleports += 1;
        }
        let Showing::Loading(marker) = view.showing else {
            return None;
        };
        (self.here, self.coming) = (view.region, Some((self.t + LOADING_S, Showing::Closed)));
        Some((self.here, marker.at + Point::new(1.5, -1.0)))
    }
}
