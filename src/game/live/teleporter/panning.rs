//! Bringing a point into sight, within one sub-area.

use super::{Act, Gesture};
use crate::game::live::screen::map_screen::{Ground, Pixel, gap_px};
use crate::game::teleport_order::MapFault;
use crate::geo::Point;

/// No sub-area is this wide.
const TOO_FAR_M: f64 = 1100.0;
/// The button zooms right out in this long, by this factor.
const ZOOM_S: f64 = 2.0;
const ZOOM_RANGE: f64 = 4.75;
/// A view this wide, at 720p, is about as far out as the map goes.
const WIDE_M_PER_PX: f64 = 0.8;
/// The map is zoomed out, not dragged, to a point that is this many times as far as can be shown.
const MOST_SPANS: f64 = 3.0;
/// The map moves this share of a drag, at this speed at 720p, for this long.
const DRAG_GAIN: f64 = 1.06;
const DRAG_PX_PER_S: f64 = 2000.0;
const DRAG_S: (f64, f64) = (0.1, 0.6);
/// So much of a glide is too little to miss an icon by.
const ARRIVED_PX: f64 = 5.0;
/// A drag under 16 pixels at 720p may count as a click.
const SHORTEST_DRAG_PX: f64 = 48.0;
/// A drag that brings the point less than this nearer was swallowed, or met the map's edge.
const NEARER_PX: f64 = 8.0;
const MOST_IN_VAIN: usize = 3;
/// The next drag begins this far from one that was in vain, since a line may run there.
const APART_PX: f64 = 60.0;

#[derive(Default)]
pub(super) struct Panning {
    zoomed_s: f64,
    /// Where each drag began since the map last moved, and where the point was then.
    in_vain: Vec<(Pixel, Pixel)>,
    /// Where the last drag should bring the point.
    expected: Option<Pixel>,
    unit_px: f64,
}

impl Panning {
    /// What to do about a `ground` in which the icon at `icon` does not show.
    pub fn toward(&mut self, icon: Point, ground: &Ground) -> Act {
        let left_s = ZOOM_S - self.zoomed_s;
        let zoom_out = |seconds: f64| {
            let button = ground.zoom_out.filter(|_| left_s > DRAG_S.0)?;
            Some(Act::ZoomOut(button, seconds.min(left_s)))
        };
        let Some(view) = ground.view else {
            return zoom_out(ZOOM_S / 2.0).unwrap_or(Act::RuleOut(MapFault::NotPlaced));
        };
        let (point, [low, high]) = (view.pixel_of(icon), ground.drag_area);
        let offset = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0 - point[axis]);
        let spans = [0, 1].map(|axis| 2.0 * offset[axis].abs() / (high[axis] - low[axis]));
        let spans = spans[0].max(spans[1]);
        if spans <= 1.0 && ground.is_filtered {
            return Act::RuleOut(MapFault::Filtered);
        }
        if spans <= 1.0 || view.centre.distance(icon) > TOO_FAR_M {
            return Act::RuleOut(MapFault::NoIcon);
        }
        self.unit_px = ground.unit_px;
        let has_moved = |last: &(Pixel, Pixel)| gap_px(last.1, point) > NEARER_PX * ground.unit_px;
        if self.in_vain.last().is_some_and(has_moved) {
            self.in_vain.clear();
        }
        let is_widest = view.metres_per_px * ground.unit_px > WIDE_M_PER_PX;
        let zoom = zoom_out(ZOOM_S * spans.log(ZOOM_RANGE)).filter(|_| !is_widest);
        let drag = self
            .best_drag(offset, ground)
            .map(|[from, to]| Act::Drag(from, to, point));
        let first = zoom.filter(|_| spans > MOST_SPANS);
        (first.or(drag).or(zoom)).unwrap_or(Act::RuleOut(MapFault::NoIcon))
    }

    /// The drag from bare ground that comes nearest to moving the map by `offset`.
    fn best_drag(&self, offset: Pixel, ground: &Ground) -> Option<[Pixel; 2]> {
        let ([low, high], unit_px) = (ground.drag_area, ground.unit_px);
        let is_fresh = |from: &&Pixel| {
            (self.in_vain.iter()).all(|it| gap_px(it.0, **from) > APART_PX * unit_px)
        };
        let drag = |&from: &Pixel| {
            let wanted = [0, 1].map(|axis| from[axis] + offset[axis] / DRAG_GAIN);
            let to = [0, 1].map(|axis| wanted[axis].clamp(low[axis], high[axis]));
            // Of those that do about as well, the calmest is first.
            let miss = (gap_px(wanted, to) / (APART_PX * unit_px)) as u32;
            (gap_px(from, to) >= SHORTEST_DRAG_PX * unit_px).then_some((miss, [from, to]))
        };
        let drags = ground.bare.iter().filter(is_fresh).filter_map(drag);
        let best = drags.min_by_key(|it| it.0).map(|it| it.1);
        best.filter(|_| self.in_vain.len() < MOST_IN_VAIN)
    }

    /// Whether the `point` is where the last drag and its glide should leave it.
    pub fn has_arrived(&self, point: Option<Pixel>) -> bool {
        (point.zip(self.expected)).is_some_and(|(a, b)| gap_px(a, b) <= ARRIVED_PX * self.unit_px)
    }

    pub fn note_zoom(&mut self, seconds: f64) {
        self.zoomed_s += seconds;
        self.in_vain.clear();
    }

    /// `point` is where the point is before it.
    pub fn drag(&mut self, from: Pixel, to: Pixel, point: Pixel) -> Gesture {
        self.in_vain.push((from, point));
        self.expected = Some([0, 1].map(|axis| point[axis] + (to[axis] - from[axis]) * DRAG_GAIN));
        let seconds = (gap_px(from, to) / self.unit_px / DRAG_PX_PER_S).clamp(DRAG_S.0, DRAG_S.1);
        Gesture::Drag { from, to, seconds }
    }
}
