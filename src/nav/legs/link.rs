//! A leg along one of a terrain's links: a passage that is gone along, or a lift that is ridden.

use super::runner::Runner;
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::{LinkKind, TerrainLink};
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::estimate::Gait;
use crate::nav::floor_track::ToldHeight;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{Key, Prompt, State};

/// It begins with this much of the walk left.
const RUN_UP_M: f64 = 0.8;
/// A link is tried this many times before it is given up.
const TRIES: u32 = 2;
/// The aim is this far ahead on a passage's line.
const AIM_M: f64 = 1.0;
/// Ends that are nearer than this on the level show no way from one to the other.
const UPRIGHT_M: f64 = 0.3;
/// The jump at a gap is asked for this long before it.
const TAKE_OFF_S: f64 = 0.1;
/// An end is reached within this, and a passage is left this far behind for each try, with the doubt...
const END_M: f64 = 0.5;
/// ...counting no more doubt than this, as there may be little ground beyond.
const MOST_DOUBT_M: f64 = 0.6;
/// A try ends after this long with no gain of `END_M`, and the time to climb at this speed, in m/s.
const PATIENCE_S: f64 = 2.5;
const SLOWEST_CLIMB_SPEED: f64 = 1.0;
/// Ends tell apart by height, or by place, if they differ by this much beyond a jump or the doubt.
const TELLING_M: f64 = 1.5;
/// A lift may take this much longer than its seconds, to start and to set down.
const LIFT_SPARE_S: f64 = 0.5;
/// Arrival shows within this long, or within that if it takes a height from the slowest feed.
const SHOWN_S: f64 = 1.0;
const TOLD_S: f64 = 8.0;

#[derive(Clone, Debug)]
pub(in crate::nav) struct LinkLeg {
    link: TerrainLink,
    /// The floor at its far end.
    landing: Point3,
    /// The level way along it, as a unit step.
    way: Point,
    tries: u32,
    stage: Stage,
    climber: Climber,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    /// On its own feet: along a passage, or up to a lift's bottom.
    Going(Headway),
    /// No key is down. It should be at the far end after this much longer, which then has to show.
    Waiting { left_s: f64 },
}

#[derive(Clone, Copy, Debug)]
struct Headway {
    least_left_m: f64,
    /// How long it has gone with no gain.
    stalled_s: f64,
    has_jumped: bool,
}

impl Stage {
    const SETTING_OUT: Self = Self::Going(Headway {
        least_left_m: f64::INFINITY,
        stalled_s: 0.0,
        has_jumped: false,
    });
}

impl Headway {
    /// Takes in a tick with `left_m` to go.
    fn note(&mut self, left_m: f64, cx: &Context) {
        self.stalled_s += cx.clock.elapsed_s;
        if left_m < self.least_left_m - END_M {
            (self.least_left_m, self.stalled_s) = (left_m, 0.0);
        }
    }
}

impl Runner for LinkLeg {
    fn state(&self, cx: &Context) -> Option<State> {
        match self.stage {
            Stage::Going(_) => cx.hud.world.then_some(State::Walk),
            Stage::Waiting { .. } => Some(State::Wait),
        }
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        self.stage = match (self.stage, self.link.kind) {
            (Stage::Waiting { left_s }, _) => return self.wait(left_s, cx, out),
            // It was slower than its seconds, and the way back to its bottom is over the edge.
            (_, LinkKind::Lift { .. }) if self.tries > 1 && self.has_arrived(cx) == Some(true) => {
                Stage::Waiting { left_s: 0.0 }
            }
            (Stage::Going(headway), LinkKind::Lift { seconds }) => {
                match self.board(headway, seconds, cx, out) {
                    Some(stage) => stage,
                    None => return Some(Ask::GiveUpLeg(self.link.ends)),
                }
            }
            (Stage::Going(headway), _) => self.cross(headway, cx, out),
        };
        None
    }

    fn is_on_foot(&self) -> bool {
        !self.is_carried()
    }

    fn needs_heading(&self, _: &Context) -> bool {
        !self.is_carried()
    }

    /// A ride may hide the minimap and the HUD.
    fn skips_gates(&self, _: &Context, _has_pose: bool) -> bool {
        self.is_carried()
    }

    /// No route can begin halfway up.
    fn is_committed(&self) -> bool {
        self.is_carried()
    }

    fn floor(&self, _: &Context) -> Option<Spot> {
        self.is_carried().then(|| self.link.ends[0].into())
    }

    fn link(&self) -> Option<TerrainLink> {
        Some(self.link)
    }
}

impl LinkLeg {
    pub fn if_due(link: TerrainLink, cx: &Context, course: &Course) -> Option<Self> {
        let intent = course.intent.filter(|_| is_due(cx, course))?;
        let first = course.next_leg_waypoint()?;
        let (take_off, beyond) = course.route.waypoints[first..].split_first()?;
        let far = link.ends[1].ground();
        let spans = [far - link.ends[0].ground()].into_iter();
        let mut spans = spans.chain(beyond.iter().map(|it| it.at - take_off.at));
        let way = spans.find(|span| span.length() >= UPRIGHT_M);
        Some(Self {
            link,
            landing: beyond[0].point3().unwrap_or(link.ends[1]),
            way: way.map_or(intent.bearing.step(), Point::unit),
            tries: 1,
            stage: Stage::SETTING_OUT,
            climber: Climber::default(),
        })
    }

    fn is_carried(&self) -> bool {
        matches!(
            (self.stage, self.link.kind),
            (Stage::Waiting { .. }, LinkKind::Lift { .. })
        )
    }

    fn rise_m(&self) -> f64 {
        self.landing.y - self.link.ends[0].y
    }

    /// How far `point` is beyond the far end.
    fn past_m(&self, point: Point) -> f64 {
        (point - self.landing.ground()).dot(self.way)
    }

    /// Nothing says whether a passage is a jump, a ladder or a door. So it heads for the far end,
    /// and jumps at a gap and whenever it is held up.
    fn cross(&mut self, mut headway: Headway, cx: &Context, out: &mut Outputs) -> Stage {
        let (estimator, at) = (&cx.estimator, cx.outlook().position);
        let seen = estimator.position().unwrap_or(at);
        let (rise_m, length_m) = (self.rise_m(), self.link.level_length_m());
        let clear_m = END_M * f64::from(self.tries) + estimator.doubt_m().min(MOST_DOUBT_M);
        headway.note(-self.past_m(seen), cx);
        let is_held_at_end = estimator.is_blocked() && self.has_arrived(cx) == Some(true);
        if self.past_m(seen) >= clear_m
            || is_held_at_end
            || headway.stalled_s > PATIENCE_S + rise_m.abs() / SLOWEST_CLIMB_SPEED
        {
            return Stage::Waiting { left_s: 0.0 };
        }
        let aim = self.link.ends[1].ground();
        let aim = aim + self.way * ((at - aim).dot(self.way) + AIM_M);
        let is_steep = rise_m.abs() > length_m;
        let gait = match is_steep || self.past_m(at) > 0.0 {
            true => Gait::Walk,
            false => Gait::Run,
        };
        // A climb holds the character back, so where it is seen counts for more than where it should be.
        let is_short = is_steep || self.past_m(at) < clear_m;
        if is_short && head_for(aim, gait, cx, out) {
            let ahead =
                at + self.way * (cx.config.body.radius_m + TAKE_OFF_S * estimator.speed(gait));
            let is_at_gap = match length_m < UPRIGHT_M {
                true => self.past_m(ahead) >= 0.0,
                false => rise_m > -length_m && !cx.ground.is_plain_walk(self.link.ends[0], ahead),
            };
            let takes_off = is_at_gap && !std::mem::replace(&mut headway.has_jumped, true);
            let is_wanted = takes_off || estimator.is_blocked();
            out.driver.is_jumping = self.climber.press(is_wanted, cx.clock.now_s);
        }
        Stage::Going(headway)
    }

    /// Walks up to a lift and takes its prompt. Gives `None` if the game says that there is none.
    fn board(
        &self,
        mut headway: Headway,
        seconds: f64,
        cx: &Context,
        out: &mut Outputs,
    ) -> Option<Stage> {
        let bottom = self.link.ends[0].ground();
        let left_m = cx.outlook().rest.distance(bottom);
        headway.note(left_m, cx);
        let has_stalled = headway.stalled_s > PATIENCE_S;
        let rows = cx.prompts.as_deref().unwrap_or_default();
        let is_own = |row: &Prompt| cx.config.ride.lift_words.iter().any(|it| row.says(it));
        let own = rows.iter().position(is_own);
        // A row that is never read may be the lift's.
        let is_unread = has_stalled && rows.first().is_some_and(|row| row.text.is_empty());
        let click = own
            .filter(|&index| index > 0)
            .and_then(|index| rows[index].at);
        let is_offered = own == Some(0) || click.is_some() || is_unread;
        if left_m > END_M && !has_stalled && !is_offered {
            head_for(bottom, Gait::Walk, cx, out);
        } else if cx.prompts.is_some() && !is_offered {
            (!has_stalled).then_some(())?;
        } else if !out.driver.restore_gait() && (cx.estimator.has_settled() || has_stalled) {
            match click {
                Some(_) => out.driver.click_at = click,
                None => out.driver.tap.insert(Key::Interact),
            }
            return Some(Stage::Waiting {
                left_s: seconds + LIFT_SPARE_S + cx.estimator.blind_s(),
            });
        }
        Some(Stage::Going(headway))
    }

    fn wait(&mut self, left_s: f64, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let left_s = left_s - cx.clock.elapsed_s;
        self.stage = Stage::Waiting { left_s };
        out.progress.allow(cx.clock.elapsed_s);
        let is_told_late = self.told_height(cx).is_some() && cx.feet_m().is_none();
        let is_overdue = -left_s > if is_told_late { TOLD_S } else { SHOWN_S };
        match self.has_arrived(cx) {
            // The prompt was a rack's.
            _ if cx.hud.is_on_rack() => Some(Ask::GiveUpLeg(self.link.ends)),
            _ if left_s > 0.0 => None,
            Some(true) | None => Some(Ask::LandOn(self.landing)),
            Some(false) if !is_overdue => None,
            Some(false) if self.tries == TRIES => Some(Ask::GiveUpLeg(self.link.ends)),
            Some(false) => {
                (self.tries, self.stage) = (self.tries + 1, Stage::SETTING_OUT);
                None
            }
        }
    }

    /// The height that the game gives, if it tells the two ends apart.
    fn told_height(&self, cx: &Context) -> Option<ToldHeight> {
        ToldHeight::of(cx).filter(|_| self.rise_m().abs() > TELLING_M + cx.config.body.jump_m)
    }

    /// Whether the character is at the far end, unless nothing that the game shows can tell.
    fn has_arrived(&self, cx: &Context) -> Option<bool> {
        let doubt_m = cx.estimator.doubt_m();
        let by_height =
            self.told_height(cx)
                .map(|told| match self.link.is_lift() && cx.feet_m().is_none() {
                    // A late height need only show that the lift has set off.
                    true => !told.fits([self.link.ends[0].y; 2], cx),
                    false => told.fits([self.landing.y; 2], cx),
                });
        let is_long = self.link.level_length_m() > TELLING_M + 2.0 * doubt_m;
        let seen = cx.pose.trusted_position().and(cx.estimator.position());
        let by_place = seen
            .filter(|_| is_long)
            .map(|seen| match self.link.is_lift() {
                false => self.past_m(seen) >= -END_M - doubt_m,
                true => {
                    seen.distance(self.landing.ground()) < seen.distance(self.link.ends[0].ground())
                }
            });
        match (self.link.kind, by_height, by_place) {
            (LinkKind::Passage { .. }, Some(by_height), Some(by_place)) => {
                Some(by_height && by_place)
            }
            // A feed may have stopped, and nothing but the lift has moved the character.
            (_, Some(by_height), Some(by_place)) => Some(by_height || by_place),
            _ => by_height.or(by_place),
        }
    }
}

/// A link or a leap begins once the walk is all but over.
pub(super) fn is_due(cx: &Context, course: &Course) -> bool {
    course.intent.is_some_and(|it| it.to_go_m <= RUN_UP_M)
        && !course.follower.is_off_route(&cx.config.nav)
}

/// Turns first if that is far off. Returns whether the character is on the move.
pub(super) fn head_for(aim: Point, gait: Gait, cx: &Context, out: &mut Outputs) -> bool {
    let (estimator, bearing) = (&cx.estimator, cx.outlook().position.bearing_to(aim));
    let must_turn = out.driver.turn_first(bearing, estimator);
    if !must_turn {
        out.driver.head(bearing, gait, estimator);
    }
    !must_turn
}
