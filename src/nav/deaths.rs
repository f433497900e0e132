//! Noticing a death: the picture goes, and the character comes back far away.

use super::Cover;
use super::context::Context;
use super::falls::PoseView;
use crate::geo::{Point, Spot};
use crate::plan::Route;

/// The trip fails at this many deaths: its own, and earlier trips' within `SAME_PLACE_M`.
const MOST_DEATHS: usize = 3;
const SAME_PLACE_M: f64 = 30.0;
/// A route that passes this near to such a place is not set out on.
const DEADLY_M: f64 = 8.0;
/// A shorter loss of the picture is no death.
const LEAST_BLANK_S: f64 = 1.0;
/// The picture goes within this long of the last position.
const LAST_SEEN_S: f64 = 1.0;
/// No slide or shove goes this far; after a black screen, less is enough.
const FAR_M: f64 = 20.0;
const FAR_AFTER_BLACK_M: f64 = 10.0;
/// Odometry may miss the move over a blank of this length, until the feed shows it within that.
const MISSED_BLANK_S: f64 = 3.0;
const FEED_S: f64 = 12.0;
/// Dying takes a moment, so the danger also lies this far back along the way.
const BACK_M: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Deaths {
    earlier: Vec<Spot>,
    own: Vec<Spot>,
    /// When and where the character was last believed to be, and the way that it faced.
    last: Option<(f64, Spot, Point)>,
    blank: Option<Blank>,
}

#[derive(Clone, Copy, Debug)]
struct Blank {
    from: Spot,
    way: Point,
    began_t: f64,
    last_t: f64,
    was_black: bool,
    was_loading: bool,
}

impl Deaths {
    pub fn after(earlier: Vec<Spot>) -> Self {
        Self {
            earlier,
            ..Self::default()
        }
    }

    /// Takes in a tick. On the one that shows a death, it gives the place, and one just before it.
    pub fn watch(
        &mut self,
        picture: PoseView,
        is_believed: bool,
        cx: &Context,
    ) -> Option<[Spot; 2]> {
        let (t, (last_t, from, way)) = (cx.clock.t, self.last.unwrap_or_default());
        if picture != PoseView::Fresh {
            self.blank.take_if(|blank| blank.last_t < last_t);
            if self.blank.is_none() && self.last.is_some() && t - last_t <= LAST_SEEN_S {
                self.blank = Some(Blank {
                    from,
                    way,
                    began_t: t,
                    last_t: t,
                    was_black: false,
                    was_loading: false,
                });
            }
            let blank = self.blank.as_mut()?;
            blank.last_t = t;
            blank.was_black |= cx.hud.cover == Some(Cover::Black);
            blank.was_loading |= cx.hud.cover == Some(Cover::Loading);
            return None;
        }
        let is_new = (self.blank).is_none_or(|blank| cx.estimator.seen_t() > blank.began_t);
        let at = (cx.estimator.undisputed_position()).filter(|_| is_believed && is_new)?;
        let facing = cx.estimator.heading().map_or(way, |it| it.step());
        self.last = Some((t, Spot::new(at, cx.ground.floor_y()), facing));
        let blank = self.blank.take()?;
        let length_s = blank.last_t - blank.began_t;
        // The game itself has taken the character somewhere.
        if length_s < LEAST_BLANK_S || blank.was_loading && !blank.was_black {
            return None;
        }
        let far_m = if blank.was_black {
            FAR_AFTER_BLACK_M
        } else {
            FAR_M
        };
        if from.at.distance(at) < far_m {
            let may_have_missed = !cx.estimator.is_absolute() && length_s >= MISSED_BLANK_S;
            self.blank = Some(blank).filter(|_| may_have_missed && t - blank.last_t < FEED_S);
            return None;
        }
        self.own.push(blank.from);
        let before = Spot::new(blank.from.at - blank.way * BACK_M, blank.from.y);
        Some([blank.from, before])
    }

    /// What happens next is not the navigator's doing, or has been explained.
    pub fn look_away(&mut self) {
        (self.last, self.blank) = (None, None);
    }

    /// Deaths on the way to the last goal count against the next only where they were.
    pub fn begin_again(&mut self) {
        self.earlier.append(&mut self.own);
    }

    pub fn are_too_many(&self) -> bool {
        let earlier = self.own.last().map_or(0, |&last| self.earlier_by(last));
        self.own.len() + earlier >= MOST_DEATHS
    }

    /// Whether `route` leads through a place that has already ended a trip.
    pub fn forbid(&self, route: &Route) -> bool {
        let is_passed = |place: Spot| {
            let is_by = |[from, to]: [Spot; 2]| {
                place.at.nearest_on(from.at, to.at).distance(place.at) < DEADLY_M
                    && (place.is_level_with(from.y, DEADLY_M)
                        || place.is_level_with(to.y, DEADLY_M))
            };
            route.waypoints[0].distance(place) >= DEADLY_M && route.walked().any(is_by)
        };
        (self.earlier.iter())
            .any(|&place| self.earlier_by(place) >= MOST_DEATHS && is_passed(place))
    }

    fn earlier_by(&self, place: Spot) -> usize {
        let near = self
            .earlier
            .iter()
            .filter(|it| it.distance(place) < SAME_PLACE_M);
        near.count()
    }
}
