//! Tells which part of the map screen a frame shows, and reads that part.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use image::{Rgba, RgbaImage};

use super::finder::ViewFinder;
use super::ground;
use super::words::{self, KnownLine};
use super::{Ground, IconLook, MapScreen, Pixel, px_at_720p};
use crate::config::screen::{ScreenArea, ScreenConfig};
use crate::config::{Config, MapScreenConfig};
use crate::game::live::screen::icon::Icon;
use crate::game::live::screen::view::{Rect, Screenshot};
use crate::game::live::screen::{Aids, MapPicture};
use crate::game::teleport_order::TeleportOrder;
use crate::geo::Point;

const REMINDER: &str = "MapMissionReminder";
const MIND: &str = "MapMind";
const FILTER: &str = "MapFilterNotChoose";
const BUTTONS: [&str; 2] = ["TeleportButton", "TeleportButtonHover"];
/// In a real frame the interface's icons score 0.98, and anything else up to 0.74.
const LEAST_SCORE: f32 = 0.8;
/// The button that zooms out is drawn from plain shapes, so it fits less well.
const LEAST_ZOOM_SCORE: f32 = 0.7;
/// The button's words end this far before the middle of its icon, in a box of this size, at 720p.
const BEFORE_ICON_PX: f64 = 14.0;
const BUTTON_WORDS_PX: [f64; 2] = [84.0, 26.0];

/// What is worth the time that it takes to read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Focus {
    /// The one sub-area in which the view is to be placed, if the title names any.
    pub only_area: Option<usize>,
    /// An icon has been clicked, so a list may be open.
    pub wants_row: bool,
    /// Where the character stands, if it is on the point's map.
    pub character: Option<Point>,
}

pub(crate) struct MapReader {
    screen: ScreenConfig,
    config: MapScreenConfig,
    aids: Arc<Aids>,
    minus: Icon,
    point_icons: OnceCell<Vec<(Icon, f32)>>,
    /// Where each icon of the interface was last seen, which is quick to look at again.
    last_seen: RefCell<HashMap<String, Pixel>>,
    /// For the map with this id.
    finder: (String, ViewFinder),
    title: KnownLine,
    name: KnownLine,
    button: KnownLine,
}

/// A light disc with a dark bar.
fn minus_button() -> Icon {
    Icon::new(&RgbaImage::from_fn(22, 22, |x, y| {
        let [x, y] = [x, y].map(|at| (f64::from(at) - 10.5).abs());
        let level = match x.hypot(y) {
            _ if x < 6.0 && y < 1.0 => 70,
            ..9.0 => 230,
            ..11.0 => 90,
            _ => return Rgba([0; 4]),
        };
        Rgba([level, level, level, 255])
    }))
}

impl MapReader {
    pub fn new(config: &Config, aids: Arc<Aids>) -> Self {
        Self {
            screen: config.screen.clone(),
            config: config.map_screen.clone(),
            aids,
            minus: minus_button(),
            point_icons: OnceCell::new(),
            last_seen: RefCell::default(),
            finder: Default::default(),
            title: KnownLine::default(),
            name: KnownLine::default(),
            button: KnownLine::default(),
        }
    }

    /// Whether it has the icons without which no teleport can be made.
    pub fn is_equipped(&self) -> bool {
        let has = |name: &str| self.aids.icon(name).is_some();
        has(REMINDER) && has(MIND) && BUTTONS.into_iter().any(has) && !self.point_icons().is_empty()
    }

    fn point_icons(&self) -> &[(Icon, f32)] {
        (self.point_icons).get_or_init(|| ground::point_icons(&self.aids))
    }

    /// Reads a whole frame that does not show the world. `map` is the picture of the order's map.
    pub fn read(
        &mut self,
        frame: &RgbaImage,
        order: &TeleportOrder,
        map: &MapPicture,
        focus: Focus,
    ) -> MapScreen {
        let screen = self.screen.clone();
        let Some(view) = &Screenshot::new(frame, &screen) else {
            return MapScreen::Unknown;
        };
        let is_open = self
            .see(view, REMINDER, self.config.reminder_area)
            .is_some();
        let is_clear = is_open && self.see(view, MIND, self.config.mind_area).is_some();
        let panel = (is_open && !is_clear).then(|| self.panel(view));
        if let Some(
            panel @ (MapScreen::Panel {
                button: Some(_), ..
            }
            | MapScreen::Panel {
                is_point: Some(true),
                ..
            }),
        ) = panel
        {
            return panel;
        }
        if let Some(row) = (is_open && focus.wants_row)
            .then(|| self.row(view))
            .flatten()
        {
            return MapScreen::List(row);
        }
        let button =
            is_clear.then(|| self.see(view, "MapOverviewEnter", self.config.overview_area));
        let button = button.flatten();
        match button
            .is_none()
            .then(|| self.overview(view, &order.map))
            .flatten()
        {
            Some(overview) => overview,
            None if is_clear => MapScreen::Ground(Box::new(Ground {
                overview: button,
                ..self.ground(view, order, map, focus)
            })),
            None => panel.unwrap_or(MapScreen::Unknown),
        }
    }

    fn see(&self, view: &Screenshot, name: &str, area: ScreenArea) -> Option<Pixel> {
        let (icon, mut last_seen) = (self.aids.icon(name)?, self.last_seen.borrow_mut());
        let size = icon
            .grey
            .size()
            .map(|side| (side + 4) as f64 * px_at_720p(view));
        let again = last_seen.get(name).map(|&[x, y]| Rect {
            left: x - size[0] / 2.0,
            top: y - size[1] / 2.0,
            width: size[0],
            height: size[1],
        });
        let areas = again.into_iter().chain([view.layout.rect(area)]);
        let mut sightings = areas.filter_map(|area| icon.find(view, area));
        let seen = sightings.find(|it| it.score >= LEAST_SCORE)?;
        last_seen.insert(name.to_owned(), seen.middle);
        Some(seen.middle)
    }

    fn panel(&mut self, view: &Screenshot) -> MapScreen {
        let mut icons = BUTTONS.into_iter();
        let icon = icons.find_map(|it| self.see(view, it, self.config.button_area));
        let (config, Ok(reader)) = (&self.config, self.aids.text()) else {
            return MapScreen::Panel {
                is_point: None,
                button: icon,
            };
        };
        // Other buttons have the same icon.
        let teleports = |&[x, y]: &Pixel| {
            let [width, height] = BUTTON_WORDS_PX.map(|it| it * px_at_720p(view));
            let line = Rect {
                left: x - BEFORE_ICON_PX * px_at_720p(view) - width,
                top: y - height / 2.0,
                width,
                height,
            };
            words::is_one_of(&config.button_names, self.button.read(reader, view, line))
        };
        let name = (self.name).read(reader, view, view.layout.rect(config.name_area));
        MapScreen::Panel {
            is_point: Some(words::is_one_of(&config.point_names, name)),
            button: icon.filter(teleports),
        }
    }

    fn row(&self, view: &Screenshot) -> Option<Pixel> {
        let reader = self.aids.text().ok()?;
        let is_points = |line: &Rect| {
            words::is_one_of(&self.config.point_names, &words::read(reader, view, *line))
        };
        let lines = words::lines_in(view, view.layout.rect(self.config.list_area));
        lines.into_iter().find(is_points).map(Rect::middle)
    }

    fn overview(&self, view: &Screenshot, map: &str) -> Option<MapScreen> {
        let tab = |region: &str, state: &str| {
            let icon = format!("MapOverview{region}{state}");
            self.see(view, &icon, self.config.overview_area)
        };
        let areas = &self.config.sub_areas;
        let mut regions = Vec::from_iter(areas.iter().map(|it| &*it.region));
        regions.dedup();
        let shown = regions.into_iter().find(|it| tab(it, "Choose").is_some())?;
        let wanted = self.config.sub_areas_of(map).next().map(|it| &*it.1.region);
        if wanted != Some(shown) {
            return Some(MapScreen::OtherOverview(
                wanted.and_then(|it| tab(it, "NotChoose")),
            ));
        }
        let middle = Rect::whole(view.frame()).middle();
        let in_window = |[x, y]: [u32; 2]| {
            let offset = [f64::from(x) - 640.0, f64::from(y) - 360.0];
            [0, 1].map(|axis| middle[axis] + offset[axis] * px_at_720p(view))
        };
        let pixels = areas.iter().map(|it| in_window(it.in_overview_px));
        Some(MapScreen::Overview(pixels.collect()))
    }

    fn ground(
        &mut self,
        view: &Screenshot,
        order: &TeleportOrder,
        map: &MapPicture,
        focus: Focus,
    ) -> Ground {
        let (config, aids) = (&self.config, &*self.aids);
        let rect = |area| view.layout.rect(area);
        let title = (aids.text().ok()).map(|it| self.title.read(it, view, rect(config.title_area)));
        let area = title.and_then(|title| words::sub_area(config, title));
        let is_worth_placing = area.as_ref().is_none_or(|&(index, _)| {
            config.sub_areas_of(&order.map).any(|it| it.0 == index)
                && focus.only_area.is_none_or(|only| only == index)
        });
        let (drag, zoom_area) = (rect(config.drag_area), rect(config.zoom_out_area));
        let mut seen = Ground {
            area,
            drag_area: [
                [drag.left, drag.top],
                [drag.left + drag.width, drag.top + drag.height],
            ],
            unit_px: px_at_720p(view),
            zoom_out: (self.minus.find(view, zoom_area))
                .and_then(|it| (it.score >= LEAST_ZOOM_SCORE).then_some(it.middle)),
            is_filtered: aids.icon(FILTER).is_some()
                && self.see(view, FILTER, config.filter_area).is_none(),
            ..Ground::default()
        };
        if self.finder.0 != order.map {
            self.finder = (order.map.clone(), ViewFinder::default());
        }
        let place = || self.finder.1.find(view, rect(config.ground_area), map);
        seen.view = is_worth_placing.then(place).flatten();
        let Some(placed) = seen.view else {
            return seen;
        };
        let in_sight = |at: Point| {
            let pixel = placed.pixel_of(at);
            (rect(config.icon_area).holds(Rect::square(pixel, 0.0))).then_some(pixel)
        };
        let reach_px = order.reach_m / placed.metres_per_px;
        let icons = self.point_icons();
        let icon_at = |at| ground::point_icon_at(view, icons, in_sight(at)?);
        let beside = || ground::point_icon(view, icons, in_sight(order.icon)?, reach_px);
        let covered = || {
            let (icon, character) = (in_sight(order.icon)?, in_sight(focus.character?)?);
            ground::is_covered(view, icon, character).then_some((IconLook::Covered, icon))
        };
        seen.icon = icon_at(order.icon).or_else(beside).or_else(covered);
        let unknown = order.points.iter().filter(|(_, area)| area.is_none());
        seen.points = Vec::from_iter(unknown.map(|it| it.0).filter(|&at| icon_at(at).is_some()));
        if seen.icon.is_none() {
            seen.bare = ground::bare_places(view, drag);
        }
        seen
    }
}
