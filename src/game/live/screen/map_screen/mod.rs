//! Reads the game's map screen: which part of it shows, where it looks, and what can be clicked.

mod finder;
mod ground;
mod reader;
mod words;

use image::RgbaImage;

use super::map::MapPicture;
use super::view::Screenshot;
use crate::config::Config;
use crate::geo::Point;
use finder::ViewFinder;
pub(crate) use reader::{Focus, MapReader};

/// A place in the window's client area.
pub(crate) type Pixel = [f64; 2];

pub(crate) fn gap_px(a: Pixel, b: Pixel) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The frame's pixels to one of a 720p window.
fn px_at_720p(view: &Screenshot) -> f64 {
    1.5 * view.layout.scale
}

/// What a frame shows, to someone who wants to teleport to one point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MapScreen {
    World,
    Loading,
    /// A page that Esc closes.
    Page,
    Unknown,
    Ground(Box<Ground>),
    /// The overview of the point's region, with a pixel for each sub-area of the settings.
    Overview(Vec<Pixel>),
    /// That of another region, and the tab of the point's.
    OtherOverview(Option<Pixel>),
    /// The list of overlapping markers, and the teleport point's row.
    List(Pixel),
    Panel {
        /// Whether it names a teleport point; `None` if text cannot be read.
        is_point: Option<bool>,
        /// The button, if it teleports.
        button: Option<Pixel>,
    },
}

/// One sub-area's map, with nothing open over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ground {
    /// Which sub-area of the settings the title names, and by which of its names.
    pub area: Option<(usize, String)>,
    /// `None` unless it matches the picture of the point's map.
    pub view: Option<MapView>,
    pub icon: Option<(IconLook, Pixel)>,
    /// The points whose icons show, of those whose sub-area is not known yet.
    pub points: Vec<Point>,
    /// The corners of the part that may be dragged, and places in it that have no marker.
    pub drag_area: [Pixel; 2],
    pub bare: Vec<Pixel>,
    /// The frame's pixels to one of a 720p window.
    pub unit_px: f64,
    pub overview: Option<Pixel>,
    pub zoom_out: Option<Pixel>,
    pub is_filtered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IconLook {
    Gold,
    Grey,
    /// The character's own marker is where it should be.
    Covered,
}

/// Where the map screen is looking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapView {
    /// The place that the pixel `middle` shows.
    pub centre: Point,
    pub middle: Pixel,
    pub metres_per_px: f64,
    /// The correlation of the ground that was matched, up to 1.
    pub score: f64,
}

impl MapView {
    pub fn pixel_of(&self, place: Point) -> Pixel {
        let offset = (place - self.centre) * (1.0 / self.metres_per_px);
        [self.middle[0] + offset.x, self.middle[1] - offset.z]
    }

    /// The same view, told by another pixel.
    fn about(self, middle: Pixel) -> Self {
        let offset = Point::new(middle[0] - self.middle[0], self.middle[1] - middle[1]);
        Self {
            centre: self.centre + offset * self.metres_per_px,
            middle,
            ..self
        }
    }

    /// Where in `map` one frame is looking, if it is of the map screen.
    pub fn of_still(frame: &RgbaImage, config: &Config, map: &MapPicture) -> Option<Self> {
        let view = Screenshot::new(frame, &config.screen)?;
        let area = view.layout.rect(config.map_screen.ground_area);
        ViewFinder::default().find(&view, area, map)
    }
}
