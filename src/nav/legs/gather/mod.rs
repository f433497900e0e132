//! The last leg of a trip that gathers: come to rest, find the item's row, take it and see it go.

mod gatherer;
mod list;
mod search;
mod step;

pub(in crate::nav) use gatherer::Gatherer;

use super::runner::Runner;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{GatherPhase, Reason, State, Status};

/// The route is followed to within this of the mark, whatever radius counts as there.
pub(in crate::nav) const APPROACH_M: f64 = 2.0;

/// The leg itself holds little: a page or a fall drops it, and the [`Gatherer`] then goes on.
#[derive(Clone, Debug)]
pub(in crate::nav) struct GatherLeg {
    phase: GatherPhase,
    /// Why the route ended, if that was short of the goal.
    shortfall: Option<Reason>,
    hidden_s: f64,
}

impl Runner for GatherLeg {
    fn state(&self, _: &Context) -> Option<State> {
        Some(match self.phase {
            GatherPhase::Searching => State::Walk,
            _ => State::Wait,
        })
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        if !cx.hud.world {
            self.hidden_s += cx.clock.elapsed_s;
            let is_over = self.hidden_s >= cx.config.nav.pose_timeout_s;
            return is_over.then_some(Ask::Finish(Reason::PoseTimeout));
        }
        out.progress.allow(cx.clock.elapsed_s);
        out.summary.gathering_s += cx.clock.elapsed_s;
        let mut gatherer = out.memory.gatherer.take()?;
        let end = gatherer.advance(self.shortfall, cx, out);
        self.phase = gatherer.phase();
        out.memory.gatherer = Some(gatherer);
        end.map(Ask::Finish)
    }

    fn needs_heading(&self, _: &Context) -> bool {
        self.phase == GatherPhase::Searching
    }

    fn show(&self, _: Option<&Course>, status: &mut Status) {
        status.gather_phase = Some(self.phase);
    }
}
