//! Gathering from the end of the route on: look, search, take and confirm.

use super::list::{List, Owner, Taking};
use super::search::Search;
use super::step::{Step, StepEnd};
use super::{APPROACH_M, GatherLeg};
use crate::config::Config;
use crate::geo::Point;
use crate::nav::context::Context;
use crate::nav::outputs::Outputs;
use crate::nav::{GatherPhase, Gathering, Key, NavEvent, Reason};

/// A route that ends short of the mark, by no more than this, may yet end within the item's reach.
const WITHIN_REACH_M: f64 = 5.0;
/// A prompt shows a moment after its thing comes within reach, and pushes the rows of things that
/// are further off down. After this long at rest, none is still to come.
const QUIET_S: f64 = 0.9;
/// The search goes on after this long at rest with no row.
const PAUSE_S: f64 = 0.5;
/// It pauses where it turns back by more than this, as it is in reach of what lies beyond only briefly.
const TURN_BACK_COSINE: f64 = -0.1;
/// A list that has not changed for this long has stopped sliding, and was not misread.
const STILL_S: f64 = 0.3;
/// A row is missed in some frames, so it is lost only after this long, and gone after that.
const LOST_S: f64 = 0.7;
const GONE_S: f64 = 0.4;
/// A row that stays for this long was not taken. With others in the list it is given longer,
/// since the next press would take one of them if it went just then.
const SWALLOWED_S: f64 = 2.0;
const SWALLOWED_AMONG_OTHERS_S: f64 = 3.5;
/// A row is tried this often, and by a click for no more than that, in case the game takes none.
const TRIES: u32 = 6;
const CLICKS: u32 = 4;
/// Moving this far with no key down is no longer being at rest.
const MOVED_M: f64 = 1.5;
/// What has held the character up is taken to be this far ahead.
const IN_THE_WAY_M: f64 = 0.5;
/// A game that has told its prompts, and does not for this long, cannot tell any more.
const UNTOLD_S: f64 = 3.0;
/// No new step is begun after this long, and after that all ends.
const SEARCH_S: f64 = 30.0;
const LONGEST_S: f64 = 60.0;
/// The time between strikes, and between presses, in which an item is picked up.
const NEXT_STRIKE_S: f64 = 0.5;
const NEXT_PRESS_S: f64 = 0.8;
/// The game gets this long to act on the last press.
const PRESS_S: f64 = 0.3;

#[derive(Clone, Debug)]
enum Stage {
    /// With no row, it waits until it has been at rest for this long.
    Standing {
        wait_s: f64,
    },
    Stepping(Step),
    /// A row of this list has been pressed.
    Taking {
        before: List,
        item: String,
    },
    /// The key is pressed so many more times, with nothing to go by.
    Pressing {
        left: u32,
        due_s: f64,
    },
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Gatherer {
    what: Gathering,
    /// Within this of the mark, the trip has arrived.
    radius_m: f64,
    stage: Stage,
    search: Option<Search>,
    list: Option<List>,
    /// When and where the character was seen to have come to rest.
    rest: Option<(f64, Point)>,
    /// From where a wanted row was last seen, and when one could last be taken.
    sighting: Option<Point>,
    offered_t: f64,
    spent_s: f64,
    untold_s: f64,
    has_seen_others: bool,
    has_neared: bool,
    /// Once ore has been struck, until when its drops are waited for.
    drops_until_s: Option<f64>,
    /// Whether a wanted row has stood in a settled list.
    is_there: bool,
    tries: u32,
    taken: u32,
}

impl Gatherer {
    pub fn new(mut what: Gathering, config: &Config) -> Self {
        if what.is_struck() {
            what.presses = what.presses.max(config.gather.strikes);
            // A flower beside the ore is not what is to be struck.
            if what.wanted.iter().any(|it| it.is_ore) {
                what.wanted.retain(|it| it.is_ore);
            }
        }
        Self {
            what,
            radius_m: config.nav.goal_radius_m,
            stage: Stage::Standing { wait_s: PAUSE_S },
            search: None,
            list: None,
            rest: None,
            sighting: None,
            offered_t: f64::NEG_INFINITY,
            spent_s: 0.0,
            untold_s: 0.0,
            has_seen_others: false,
            has_neared: false,
            drops_until_s: None,
            is_there: false,
            tries: 0,
            taken: 0,
        }
    }

    /// The leg, if the item's row shows by its mark. That is proof enough of being there.
    pub fn if_in_sight(&mut self, is_stuck: bool, cx: &Context) -> Option<GatherLeg> {
        let near_m = if is_stuck { WITHIN_REACH_M } else { APPROACH_M };
        (cx.estimator.position()?.distance(cx.goal.at) <= near_m).then_some(())?;
        List::read(&self.what, None, cx)?.taking(true)?;
        Some(self.begin(None))
    }

    /// The leg, if it is to follow a route that has ended for `reason`.
    pub fn after(&mut self, reason: Reason, cx: &Context) -> Option<GatherLeg> {
        let off_m = cx.estimator.position()?.distance(cx.goal.at);
        let shortfall = match reason {
            Reason::GoalReached | Reason::StopDistance => None,
            _ if self.what.wanted.is_empty() => None?,
            Reason::GoalSnapped | Reason::WalledIn | Reason::Stuck if off_m <= self.radius_m => {
                None
            }
            Reason::GoalSnapped | Reason::WalledIn | Reason::Stuck if off_m <= WITHIN_REACH_M => {
                Some(reason)
            }
            _ => None?,
        };
        Some(self.begin(shortfall))
    }

    fn begin(&mut self, shortfall: Option<Reason>) -> GatherLeg {
        if let Stage::Stepping(_) = self.stage {
            self.stage = Stage::Standing { wait_s: PAUSE_S };
        }
        self.rest = None;
        GatherLeg {
            phase: self.phase(),
            shortfall,
            hidden_s: 0.0,
        }
    }

    pub(super) fn phase(&self) -> GatherPhase {
        match self.stage {
            Stage::Standing { .. } if self.drops_until_s.is_some() => GatherPhase::AwaitingDrops,
            Stage::Standing { .. } => GatherPhase::Looking,
            Stage::Stepping(_) => GatherPhase::Searching,
            Stage::Pressing { .. } if self.what.is_struck() => GatherPhase::Striking,
            Stage::Taking { .. } | Stage::Pressing { .. } => GatherPhase::Taking,
        }
    }

    /// Does one tick; returns how the trip ends, if it does.
    pub(super) fn advance(
        &mut self,
        shortfall: Option<Reason>,
        cx: &Context,
        out: &mut Outputs,
    ) -> Option<Reason> {
        let seen = cx.estimator.position()?;
        let list = self.watch(seen, cx);
        let is_offered = self.offered_t == cx.clock.t;
        match &mut self.stage {
            Stage::Pressing { due_s, .. } if cx.clock.now_s < *due_s => None,
            &mut Stage::Pressing { left, .. } => self.press(left, cx, out),
            _ if self.spent_s > LONGEST_S + f64::from(self.taken) * SWALLOWED_S => {
                Some(self.conclusion(shortfall))
            }
            Stage::Stepping(_) if is_offered && self.tries < TRIES => self.stand(PAUSE_S),
            Stage::Stepping(step) => {
                let (end, way) = (step.advance(seen, cx, out)?, step.way);
                if let StepEnd::HeldUp = end {
                    self.search.as_mut()?.bar(seen + way * IN_THE_WAY_M);
                }
                match self
                    .next_step(cx)
                    .filter(|_| list.is_some() && !self.what.is_struck())
                {
                    Some(next) if next.way.dot(way) > TURN_BACK_COSINE => self.set_out(next),
                    Some(_) => self.stand(PAUSE_S),
                    None => self.stand(QUIET_S),
                }
            }
            Stage::Taking { .. } if self.untold_s > UNTOLD_S => Some(Reason::Pressed),
            Stage::Taking { .. } => self.confirm(&list?, out),
            &mut Stage::Standing { wait_s } => {
                let (rest_t, _) = self.rest?;
                match list.filter(|_| !self.what.wanted.is_empty()) {
                    Some(list) => self.look(&list, list.t - rest_t, wait_s, shortfall, cx, out),
                    None => self.do_without_list(shortfall, cx),
                }
            }
        }
    }

    /// Takes in this tick, and gives its list.
    fn watch(&mut self, seen: Point, cx: &Context) -> Option<List> {
        let awaits_drops = self.drops_until_s.is_some_and(|it| cx.clock.now_s < it);
        if !awaits_drops && !matches!(self.stage, Stage::Pressing { .. }) {
            self.spent_s += cx.clock.elapsed_s;
        }
        self.rest.take_if(|(_, at)| at.distance(seen) > MOVED_M);
        if self.rest.is_none() && cx.estimator.has_settled() {
            self.rest = Some((cx.pose.sample_t.unwrap_or(cx.clock.t), seen));
        }
        let search = (self.search).get_or_insert_with(|| Search::new(cx.goal.at, seen));
        let Some(list) = List::read(&self.what, self.list.as_ref(), cx) else {
            self.untold_s += cx.clock.elapsed_s;
            return None;
        };
        self.untold_s = 0.0;
        // A row that is not read yet may be the item's.
        if list.count(Owner::Unread) == 0 || list.still_s() > QUIET_S {
            search.pass(seen);
        }
        self.has_seen_others |= list.count(Owner::Wanted) < list.len();
        if list.count(Owner::Wanted) > 0 {
            self.sighting = Some(seen);
            self.is_there |= list.still_s() >= STILL_S;
        }
        if list.taking(self.tries < CLICKS).is_some() {
            self.offered_t = cx.clock.t;
        }
        self.list = Some(list.clone());
        Some(list)
    }

    /// At rest for `rested_s`, as of `list`.
    fn look(
        &mut self,
        list: &List,
        rested_s: f64,
        wait_s: f64,
        shortfall: Option<Reason>,
        cx: &Context,
        out: &mut Outputs,
    ) -> Option<Reason> {
        if self.tries >= TRIES {
            return Some(self.conclusion(shortfall));
        }
        if let Some((index, taking)) = list.taking(self.tries < CLICKS) {
            (rested_s >= QUIET_S && list.still_s() >= STILL_S).then_some(())?;
            let text = &cx.prompts.as_ref()?[index].text;
            let item = self.what.item_in(text, &cx.config.gather)?.name.clone();
            match taking {
                Taking::Key => out.driver.tap.insert(Key::Interact),
                Taking::Click(at) => out.driver.click_at = Some(at),
            }
            self.tries += 1;
            let before = list.clone();
            self.stage = Stage::Taking { before, item };
            return None;
        }
        let is_unread = list.count(Owner::Unread) > 0 && rested_s < UNTOLD_S;
        match () {
            () if cx.clock.t - self.offered_t < LOST_S || is_unread => None,
            () if self.taken > 0 => Some(Reason::Gathered),
            () if self.what.is_struck() => self.go_unguided(shortfall, cx),
            () if rested_s < wait_s => None,
            () => match self.next_step(cx) {
                Some(step) => self.set_out(step),
                None if rested_s < QUIET_S => None,
                None => Some(self.conclusion(shortfall)),
            },
        }
    }

    /// At rest, with no list to go by.
    fn do_without_list(&mut self, shortfall: Option<Reason>, cx: &Context) -> Option<Reason> {
        match () {
            () if self.what.wanted.is_empty() => self.begin_pressing(),
            () if self.what.is_struck() && self.taken == 0 => self.go_unguided(shortfall, cx),
            () if cx.has_told_prompts && self.untold_s < UNTOLD_S => None,
            () if self.taken > 0 => Some(Reason::Gathered),
            () if self.has_seen_others || cx.hud.board_prompt => Some(Reason::NotTaken),
            () => self.go_unguided(shortfall, cx),
        }
    }

    /// With no row to go by, the key is pressed as near to the mark as can be.
    fn go_unguided(&mut self, shortfall: Option<Reason>, cx: &Context) -> Option<Reason> {
        if let Some(until_s) = self.drops_until_s {
            return (cx.clock.now_s >= until_s).then_some(Reason::Pressed);
        }
        let (from, has_neared) = (
            cx.outlook().rest,
            std::mem::replace(&mut self.has_neared, true),
        );
        let search = self.search.as_ref().filter(|_| !has_neared);
        match search.and_then(|it| it.nearest_to_mark(from, cx)) {
            _ if shortfall.is_some() => shortfall,
            Some(to) => self.set_out(Step::new(from, to)),
            None => self.begin_pressing(),
        }
    }

    fn begin_pressing(&mut self) -> Option<Reason> {
        let (left, due_s) = (self.what.presses, 0.0);
        self.stage = Stage::Pressing { left, due_s };
        None
    }

    fn press(&mut self, left: u32, cx: &Context, out: &mut Outputs) -> Option<Reason> {
        let (now_s, is_struck) = (cx.clock.now_s, self.what.is_struck());
        let pause_s = match left {
            0 if is_struck => {
                self.drops_until_s = Some(now_s + cx.config.gather.drops_s);
                return self.stand(0.0);
            }
            0 => return Some(Reason::Pressed),
            1 => PRESS_S,
            _ if is_struck => NEXT_STRIKE_S,
            _ => NEXT_PRESS_S,
        };
        out.driver.tap.insert(self.what.key);
        let (left, due_s) = (left - 1, now_s + pause_s);
        self.stage = Stage::Pressing { left, due_s };
        None
    }

    /// Sees whether the row that was pressed has gone.
    fn confirm(&mut self, list: &List, out: &mut Outputs) -> Option<Reason> {
        let Stage::Taking { before, item } = &self.stage else {
            return None;
        };
        let is_missing = list.count(Owner::Wanted) < before.count(Owner::Wanted);
        // With as many rows as before, it has more likely been misread.
        let gone_s = if list.len() < before.len() {
            GONE_S
        } else {
            SWALLOWED_S
        };
        if is_missing && list.still_s() >= gone_s {
            out.events.push(NavEvent::Gathered { item: item.clone() });
            out.summary.gathered = Some(item.clone());
            (self.taken, self.tries) = (self.taken + 1, 0);
            let has_enough = self.taken >= self.what.presses;
            return has_enough
                .then_some(Reason::Gathered)
                .or_else(|| self.stand(0.0));
        }
        let patience_s = match list.count(Owner::Wanted) == list.len() {
            true => SWALLOWED_S,
            false => SWALLOWED_AMONG_OTHERS_S,
        };
        (!is_missing && list.t - before.t >= patience_s).then_some(())?;
        self.stand(0.0)
    }

    fn next_step(&mut self, cx: &Context) -> Option<Step> {
        let (search, from) = (self.search.as_mut()?, cx.outlook().rest);
        if let Some(at) = self.sighting.filter(|_| !search.is_closing_in()) {
            search.close_in(at);
            search.pass(from);
        }
        let to = (self.spent_s < SEARCH_S).then(|| search.next(from, cx))??;
        Some(Step::new(from, to))
    }

    fn set_out(&mut self, step: Step) -> Option<Reason> {
        (self.stage, self.rest) = (Stage::Stepping(step), None);
        None
    }

    fn stand(&mut self, wait_s: f64) -> Option<Reason> {
        if let Stage::Stepping(_) = self.stage {
            self.rest = None;
        }
        self.stage = Stage::Standing { wait_s };
        None
    }

    fn conclusion(&self, shortfall: Option<Reason>) -> Reason {
        match () {
            () if self.taken > 0 => Reason::Gathered,
            () if self.is_there => Reason::NotTaken,
            () => shortfall.unwrap_or(Reason::NothingThere),
        }
    }
}
