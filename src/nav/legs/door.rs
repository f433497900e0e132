//! A leg through a door or a gate: look at it, open it, go through, and shut it again.
//!
//! The key that works a door may do anything elsewhere, such as build. So it is pressed only while
//! the game's prompt says that the door is looked at.

use super::link::{head_for, is_due};
use super::runner::Runner;
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::TerrainLink;
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::estimate::Gait;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::pitch::Tilt;
use crate::nav::{DoorRow, Key, State};

/// It is worked from within this of the middle of the floor beside it.
const STAND_M: f64 = 0.3;
/// The aim is this far above the sill, which is on a gate too, from eyes at this share of the height.
const AIM_HEIGHT_M: f64 = 0.75;
const EYE_SHARE: f64 = 0.84;
/// From nearer than this, that pitch serves, and one that is off by that much is left as it is.
const NEAREST_M: f64 = 1.0;
const PITCH_SLACK_DEG: f64 = 3.0;
/// An open door lies along one side of its doorway, so it is looked for this far to the right.
const LEAVES_M: [f64; 3] = [0.42, -0.42, 0.0];
const MOST_DOUBT_M: f64 = 0.1;
/// A prompt is of the present aim once this much more than the usual delay has passed.
const SHOWN_S: f64 = 0.25;
/// A door that has not moved in this long is locked, or has missed the press.
const SWING_S: f64 = 1.2;
/// On the way through, the aim is this far ahead, so that a body that meets the frame slides in.
const AHEAD_M: f64 = 0.6;
/// While it is held up, the line swings to each side by this much, this often.
const WRIGGLE_M: f64 = 0.2;
const WRIGGLE_S: f64 = 0.5;
/// Coming up to it, or getting through, may take this long.
const PATIENCE_S: f64 = 4.0;
const TRIES: u32 = 3;

#[derive(Clone, Debug)]
pub(in crate::nav) struct DoorLeg {
    link: TerrainLink,
    stage: Stage,
    spent_s: f64,
    /// The way to the pitch at which the door is seen, and that pitch.
    tilt: Option<(Tilt, f64)>,
    has_opened: bool,
    is_through: bool,
    tries: u32,
    climber: Climber,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Nearing,
    /// Along this one of `LEAVES_M`, with the camera still since that time.
    Looking {
        aim: usize,
        still_t: f64,
    },
    Pressed,
    Passing {
        held_s: f64,
    },
    Levelling(Tilt),
}

impl Stage {
    const PASSING: Self = Self::Passing { held_s: 0.0 };

    fn looking(aim: usize) -> Self {
        let still_t = f64::INFINITY;
        Self::Looking { aim, still_t }
    }
}

impl Runner for DoorLeg {
    fn state(&self, cx: &Context) -> Option<State> {
        cx.hud.world.then_some(State::Walk)
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        self.spent_s += cx.clock.elapsed_s;
        let next = match self.stage {
            Stage::Nearing => self.near(cx, out),
            Stage::Looking { aim, still_t } => self.look(aim, still_t, cx, out),
            Stage::Pressed if !self.shows_row(cx) => Some(self.go_on(true, cx)),
            Stage::Pressed => (self.spent_s > SWING_S).then(|| self.try_again(cx)),
            Stage::Passing { held_s } => self.pass(held_s, cx, out),
            Stage::Levelling(ref mut tilt) => {
                return tilt
                    .advance(cx, &mut out.driver)
                    .then(|| match self.is_through {
                        true => Ask::LandOn(self.link.ends[1]),
                        false => Ask::GiveUpLeg(self.link.ends),
                    });
            }
        };
        if let Some(stage) = next {
            (self.stage, self.spent_s) = (stage, 0.0);
        }
        None
    }

    /// A door is not left open.
    fn is_committed(&self) -> bool {
        self.has_opened
    }

    fn floor(&self, _: &Context) -> Option<Spot> {
        Some(self.side().into())
    }

    fn link(&self) -> Option<TerrainLink> {
        Some(self.link)
    }
}

impl DoorLeg {
    pub fn if_due(link: TerrainLink, cx: &Context, course: &Course) -> Option<Self> {
        is_due(cx, course).then(|| Self {
            link,
            stage: Stage::Nearing,
            spent_s: 0.0,
            tilt: None,
            has_opened: false,
            is_through: false,
            tries: 1,
            climber: Climber::default(),
        })
    }

    /// The floor that the character is on, or is making for.
    fn side(&self) -> Point3 {
        self.link.ends[usize::from(self.is_through)]
    }

    /// The middle of the doorway, and the unit step that leads through it.
    fn doorway(&self) -> (Point, Point) {
        let [from, to] = self.link.ends.map(Point3::ground);
        (from.lerp(to, 0.5), (to - from).unit())
    }

    fn sill_m(&self) -> f64 {
        self.link.ends[0].y.max(self.link.ends[1].y)
    }

    fn shows_row(&self, cx: &Context) -> bool {
        let row = match self.is_through {
            true => DoorRow::Shut,
            false => DoorRow::Open,
        };
        let top = cx.prompts.as_ref().and_then(|rows| rows.first());
        top.is_some_and(|it| it.says(row.words()))
    }

    /// Moves the camera on to where it sees the door from this side; returns whether it is there.
    fn tilt(&mut self, cx: &Context, out: &mut Outputs) -> bool {
        let eye_m = self.side().y + EYE_SHARE * cx.config.body.height_m;
        let off_m = (cx.outlook().rest.distance(self.doorway().0)).max(NEAREST_M);
        let wanted_deg = libm::atan2(self.sill_m() + AIM_HEIGHT_M - eye_m, off_m).to_degrees();
        let (tilt, pitch_deg) =
            (self.tilt).get_or_insert_with(|| (Tilt::evenly_to(wanted_deg, cx), wanted_deg));
        let is_there = tilt.advance(cx, &mut out.driver);
        if is_there && (*pitch_deg - wanted_deg).abs() > PITCH_SLACK_DEG {
            (*tilt, *pitch_deg) = (Tilt::evenly_by(wanted_deg - *pitch_deg, cx), wanted_deg);
            return false;
        }
        is_there
    }

    fn near(&mut self, cx: &Context, out: &mut Outputs) -> Option<Stage> {
        self.tilt(cx, out);
        let stand = self.side().ground();
        if cx.outlook().rest.distance(stand) <= STAND_M || self.spent_s > PATIENCE_S {
            return Some(Stage::looking(if self.is_through {
                0
            } else {
                LEAVES_M.len() - 1
            }));
        }
        head_for(stand, Gait::Walk, cx, out);
        None
    }

    fn look(&mut self, aim: usize, still_t: f64, cx: &Context, out: &mut Outputs) -> Option<Stage> {
        let (middle, way) = self.doorway();
        let target = middle + way.to_right() * LEAVES_M[aim];
        let bearing = cx.outlook().rest.bearing_to(target);
        let is_turning = cx
            .estimator
            .camera()
            .is_none_or(|camera| camera.turn_to(bearing).abs() > cx.config.turn.tolerance_deg);
        if is_turning {
            out.driver.face(bearing, &cx.estimator);
        }
        // An open door's edge is narrow, and is missed from a place that is in doubt.
        let is_placed = LEAVES_M[aim] == 0.0 || cx.estimator.doubt_m() <= MOST_DOUBT_M;
        let is_still = self.tilt(cx, out) && !is_turning && is_placed;
        let still_t = if is_still {
            still_t.min(cx.clock.t)
        } else {
            f64::INFINITY
        };
        self.stage = Stage::Looking { aim, still_t };
        if self.spent_s > PATIENCE_S {
            return Some(self.try_again(cx));
        }
        (cx.prompts_t >= still_t + cx.estimator.blind_s() + SHOWN_S).then_some(())?;
        Some(match () {
            () if self.shows_row(cx) => {
                out.driver.tap.insert(Key::Interact);
                Stage::Pressed
            }
            () if aim + 1 < LEAVES_M.len() => Stage::looking(aim + 1),
            () if self.is_through => self.try_again(cx),
            // With nothing in the way, it is open already.
            () => self.go_on(false, cx),
        })
    }

    fn go_on(&mut self, has_worked_it: bool, cx: &Context) -> Stage {
        self.has_opened |= has_worked_it;
        match self.is_through {
            true => self.level(cx),
            false => Stage::PASSING,
        }
    }

    /// The pitch is found afresh, as the game may have missed a move of the mouse.
    fn try_again(&mut self, cx: &Context) -> Stage {
        if self.tries == TRIES {
            return self.level(cx);
        }
        (self.tries, self.tilt) = (self.tries + 1, None);
        Stage::Nearing
    }

    fn level(&self, cx: &Context) -> Stage {
        Stage::Levelling(Tilt::evenly_by(self.tilt.map_or(0.0, |it| -it.1), cx))
    }

    fn pass(&mut self, held_s: f64, cx: &Context, out: &mut Outputs) -> Option<Stage> {
        let ((middle, way), outlook) = (self.doorway(), cx.outlook());
        let past_m = |at: Point| (at - middle).dot(way);
        let far_m = past_m(self.link.ends[1].ground());
        if past_m(cx.estimator.position()?) >= far_m / 2.0
            && past_m(outlook.rest) >= far_m - STAND_M
        {
            (self.is_through, self.tries) = (true, 1);
            return Some(match self.has_opened {
                true => Stage::Nearing,
                false => self.level(cx),
            });
        }
        if self.spent_s > PATIENCE_S {
            return Some(self.try_again(cx));
        }
        let is_held = cx.estimator.is_blocked();
        let held_s = held_s + f64::from(is_held) * cx.clock.elapsed_s;
        self.stage = Stage::Passing { held_s };
        let swing = [0.0, 1.0, -1.0][(held_s / WRIGGLE_S) as usize % 3];
        let aim = middle
            + way * (past_m(outlook.position) + AHEAD_M)
            + way.to_right() * (swing * WRIGGLE_M);
        if past_m(outlook.rest) < far_m && head_for(aim, Gait::Walk, cx, out) {
            let is_below = self.link.ends[0].y < self.sill_m() - cx.config.body.step_m;
            let is_before = past_m(outlook.position) < -far_m / 2.0;
            out.driver.is_jumping = self.climber.press(is_below && is_before, cx.clock.now_s);
        }
        None
    }
}
