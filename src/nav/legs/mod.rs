//! The one leg that is under way. Each kind but the walk is a file here.

mod door;
pub(super) mod gather;
mod ladder;
pub(super) mod leap;
mod link;
mod ride;
mod runner;
mod teleport;

use std::ops::{Deref, DerefMut};

use door::DoorLeg;
use gather::GatherLeg;
use ladder::LadderLeg;
use leap::Leap;
use link::LinkLeg;
use ride::RideLeg;
use runner::Runner;
use teleport::TeleportWait;

use super::context::Context;
use super::course::Course;
use super::outputs::{Ask, LegMemory, Outputs};
use super::zip::rack_underfoot;
use crate::grid::terrain::LinkKind;
use crate::plan::Leg;

/// It is used as the [`Runner`] that it holds.
#[derive(Clone, Debug)]
pub(super) enum ActiveLeg {
    Walk(Walk),
    Leap(Leap),
    Link(LinkLeg),
    Door(DoorLeg),
    Ladder(LadderLeg),
    Ride(RideLeg),
    Teleport(TeleportWait),
    Gather(GatherLeg),
}

/// A walk has no state of its own: it is the course that is followed.
#[derive(Clone, Debug)]
pub(super) struct Walk;

impl Runner for Walk {}

impl ActiveLeg {
    pub const WALK: Self = Self::Walk(Walk);

    /// Changes to the leg that ends the walk of `course`, if its moment has come.
    pub fn begin_if_due(
        &mut self,
        cx: &Context,
        course: &Course,
        is_unsticking: bool,
        out: &mut Outputs,
    ) {
        let due = course.next_leg().and_then(|next| match next {
            Leg::Leap { kind, ends } if !is_unsticking => {
                Leap::if_due(*kind, *ends, cx, course).map(Self::Leap)
            }
            Leg::Link(link) if !is_unsticking => match link.kind {
                LinkKind::Door => DoorLeg::if_due(*link, cx, course).map(Self::Door),
                LinkKind::Ladder { .. } => LadderLeg::if_due(*link, cx, course).map(Self::Ladder),
                _ => LinkLeg::if_due(*link, cx, course).map(Self::Link),
            },
            Leg::Ride { racks } => RideLeg::if_due(racks[0], cx, course).map(Self::Ride),
            Leg::Teleport(to) => Some(Self::Teleport(TeleportWait::new(to, cx, course, out))),
            Leg::Leap { .. } | Leg::Link(_) | Leg::Walk(_) => None,
        });
        if let Some(leg) = due {
            *self = leg;
        }
    }

    pub fn is_walk(&self) -> bool {
        matches!(self, Self::Walk(_))
    }

    /// Whether a new route could begin now.
    pub fn can_plan(&self) -> bool {
        self.is_walk() || self.standing_on().is_some()
    }

    /// The character is not where its own feet were taking it, so it has to walk up again.
    pub fn lose_footing(&mut self) {
        if self.is_on_foot() {
            *self = Self::WALK;
        }
    }

    /// A trip can begin on a rack, and the player can get on or off one during a pause.
    pub fn notice_rack(&mut self, cx: &Context, memory: &mut LegMemory) -> Option<Ask> {
        let is_lost = cx.pose.trusted_position().is_none();
        memory.carried_to = self.position(cx).or(memory.carried_to.filter(|_| is_lost));
        if !self.is_on_foot() || cx.hud.world {
            memory.on_rack_since_s = None;
            return (self.standing_on().is_some() && cx.hud.world).then_some(Ask::EndLeg(None));
        }
        // The hint is missed in some frames, which do not end the wait.
        cx.hud.is_on_rack().then_some(())?;
        let since_s = *memory.on_rack_since_s.get_or_insert(cx.clock.now_s);
        *self = Self::Ride(RideLeg::Standing(rack_underfoot(
            cx,
            cx.clock.now_s - since_s,
        )?));
        Some(Ask::DropCourse)
    }
}

impl Deref for ActiveLeg {
    type Target = dyn Runner;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Walk(it) => it,
            Self::Leap(it) => it,
            Self::Link(it) => it,
            Self::Door(it) => it,
            Self::Ladder(it) => it,
            Self::Ride(it) => it,
            Self::Teleport(it) => it,
            Self::Gather(it) => it,
        }
    }
}

impl DerefMut for ActiveLeg {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Walk(it) => it,
            Self::Leap(it) => it,
            Self::Link(it) => it,
            Self::Door(it) => it,
            Self::Ladder(it) => it,
            Self::Ride(it) => it,
            Self::Teleport(it) => it,
            Self::Gather(it) => it,
        }
    }
}
