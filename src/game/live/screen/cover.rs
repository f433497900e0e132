//! Tells what hides the world: a page, a loading screen, or the black that follows a death.

use std::sync::Arc;

use super::lattice::Lattice;
use super::plane::Plane;
use super::view::{Layout, Rect, Screenshot};
use super::{Aids, Reading};
use crate::config::screen::{ScreenArea, ScreenConfig};
use crate::nav::Cover;

/// An icon that scores this much shows. Real ones score 0.95, and scenery up to 0.5.
const MIN_ICON_SCORE: f32 = 0.7;
/// Black that lasts longer than this is a fault of the capture, in seconds.
const BLACK_LASTS_S: f64 = 10.0;
/// After a loading screen, a banner may cover the minimap for this long, in seconds.
const BANNER_LASTS_S: f64 = 20.0;
/// With no button to know it by, a page is a picture that stands still for this long, in seconds.
const STILL_S: f64 = 4.0;
/// Stillness is judged across the ground, in cells of this many HUD pixels...
const GROUND: ScreenArea = ScreenArea::new(0.1, 0.6, 0.9, 0.72);
const CELL: f64 = 16.0;
/// ...of which this share may change by more than this much, as a page's ornaments do.
const MOVING_SHARE: f32 = 0.2;
const CHANGE: f32 = 0.03;
/// Ground with nothing lighter than this is black.
const BLACK: f32 = 0.02;

pub(super) struct CoverReader {
    aids: Arc<Aids>,
    /// Whether the last frame hid the world, so that this one has what tells why.
    was_hidden: bool,
    /// When anything but black last showed.
    lit_t: Option<f64>,
    /// When a loading screen or a death's black last did.
    loading_t: Option<f64>,
    /// Where the character was when the minimap last showed, unless there has been loading since.
    footing: Option<Footing>,
    /// The ground, and since when it has looked so.
    still: Option<(Plane, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    Ground,
    Rack,
}

impl CoverReader {
    pub fn new(aids: Arc<Aids>) -> Self {
        Self {
            aids,
            was_hidden: false,
            lit_t: None,
            loading_t: None,
            footing: None,
            still: None,
        }
    }

    /// What the next frame must have.
    pub fn rects(&self, layout: &Layout, config: &ScreenConfig) -> Vec<Rect> {
        let areas = [config.loading_area, config.close_area, GROUND];
        let wanted = areas.into_iter().filter(|_| self.was_hidden);
        wanted.map(|area| layout.rect(area)).collect()
    }

    /// For a frame with nothing in it.
    pub fn read_black(&mut self, t: f64) -> Cover {
        (self.was_hidden, self.still) = (true, None);
        if !is_within(BLACK_LASTS_S, self.lit_t, t) {
            return Cover::Unknown;
        }
        (self.loading_t, self.footing) = (Some(t), None);
        Cover::Black
    }

    /// `reading` is what else was read in `view`.
    pub fn read(&mut self, view: &Screenshot, reading: &Reading, t: f64) -> Option<Cover> {
        let was_hidden = std::mem::replace(&mut self.was_hidden, !reading.shows_world());
        let may_be_banner = is_within(BANNER_LASTS_S, self.loading_t, t);
        if reading.shows_world() {
            (self.lit_t, self.still) = (Some(t), None);
            let is_on_rack = reading.hud.on_rack == Some(true);
            // The Esc label makes anything in the minimap's place pass for it.
            if may_be_banner && !is_on_rack && reading.heading.is_none() && reading.fix.is_none() {
                return Some(Cover::Loading);
            }
            self.footing = Some(if is_on_rack {
                Footing::Rack
            } else {
                Footing::Ground
            });
            return None;
        }
        if !was_hidden {
            return Some(Cover::Unknown);
        }
        let (by_icon, ground) = (by_icon(view, &self.aids), ground(view));
        if by_icon.is_none() && ground.range().1 < BLACK {
            return Some(self.read_black(t));
        }
        self.lit_t = Some(t);
        if by_icon == Some(Cover::Loading) {
            (self.loading_t, self.footing) = (Some(t), None);
        }
        self.still.take_if(|(before, _)| has_moved(before, &ground));
        let still_s = t - self.still.get_or_insert((ground, t)).1;
        by_icon.or(Some(match self.footing {
            None if may_be_banner => Cover::Loading,
            // A ride hides the HUD too, and with no world before it this may be any screen.
            Some(Footing::Rack) => Cover::Unknown,
            None if self.loading_t.is_none() => Cover::Unknown,
            _ if still_s >= STILL_S => Cover::Page,
            _ => Cover::Unknown,
        }))
    }
}

fn is_within(seconds: f64, since: Option<f64>, t: f64) -> bool {
    since.is_some_and(|since| t - since < seconds)
}

/// What one frame says for itself.
pub(super) fn by_icon(view: &Screenshot, aids: &Aids) -> Option<Cover> {
    let shows = |name, area| {
        let found = aids
            .icon(name)
            .and_then(|it| it.find(view, view.layout.rect(area)));
        found.is_some_and(|it| it.score >= MIN_ICON_SCORE)
    };
    if shows("CloseButtonType1", view.config.close_area) {
        return Some(Cover::Page);
    }
    shows("LoadingIcon", view.config.loading_area).then_some(Cover::Loading)
}

fn ground(view: &Screenshot) -> Plane {
    let (area, step) = (view.layout.rect(GROUND), CELL * view.layout.scale);
    let size = [area.width, area.height].map(|length| (length / step) as usize);
    view.grey(&Lattice::new([area.left, area.top], step, size))
}

fn has_moved(before: &Plane, now: &Plane) -> bool {
    let cells = before.values.iter().zip(&now.values);
    let changed = cells.filter(|(a, b)| (*a - *b).abs() > CHANGE).count();
    changed as f32 > MOVING_SHARE * now.values.len() as f32
}
