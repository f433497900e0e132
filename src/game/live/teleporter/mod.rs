//! The steps of a teleport by the map screen. It does no I/O and reads no clock.
//!
//! Each frame is answered with what that frame calls for, so it can be broken off anywhere and
//! taken up from whatever then shows. Nothing is done until two frames call for the same.

mod panning;
mod search;
#[cfg(test)]
mod tests;

use std::mem::discriminant;
use std::sync::Arc;

use super::screen::map_screen::{Focus, Ground, IconLook, MapScreen, Pixel, gap_px};
use crate::config::MapScreenConfig;
use crate::game::teleport_order::{MapFault, MapStep, TeleportNews, TeleportOrder};
use crate::geo::Point;
use panning::Panning;
use search::Search;

/// Two frames this far apart that call for the same show that the screen is still. The map glides
/// after a drag, and a slow game shows one frame for long.
const STEADY_S: f64 = 0.08;
const STEADY_AFTER_DRAG_S: f64 = 0.25;
/// The same after a zoom, and after a drag that has not brought the map where it should.
const STEADY_IN_DOUBT_S: f64 = 0.7;
const SAME_PX: f64 = 2.0;
/// What is missing may yet fade in, so it is missed for this long before anything follows.
const MISSING_S: f64 = 0.4;
const SURE_S: f64 = 2.0;
/// The game has this long to answer a press, which is then made again, up to this many in all.
const ANSWER_S: f64 = 2.5;
const MOST_PRESSES: u32 = 3;
/// A frame that is older than this is not acted on.
const STALE_S: f64 = 1.5;
/// A list is looked for once a panel has had this long to open.
const PANEL_S: f64 = 0.3;
/// How long a screen that is not known is borne with, and how long a loading screen.
const UNKNOWN_S: f64 = 8.0;
const LOADING_S: f64 = 120.0;
/// The feed may give the old place for this long after a landing.
const LATE_FEED_S: f64 = 20.0;
/// More than the longest search of every sub-area takes.
const MOST_ACTS: u32 = 90;
const LONGEST_S: f64 = 240.0;

/// What the keyboard or the mouse is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    OpenMap,
    Escape,
    Click(Pixel),
    Hold {
        at: Pixel,
        seconds: f64,
    },
    Drag {
        from: Pixel,
        to: Pixel,
        seconds: f64,
    },
}

/// What the frame at `t` showed.
#[derive(Clone, Debug)]
pub(super) struct MapSight {
    pub t: f64,
    pub screen: Result<MapScreen, MapFault>,
}

/// Where the character is known to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    OnTheMap(Point),
    OnAnother,
}

/// What a frame calls for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Open,
    Close,
    ClosePage,
    Overview(Pixel),
    Region(Pixel),
    Enter(usize, Pixel),
    ZoomOut(Pixel, f64),
    /// From and to, and where the point is until then.
    Drag(Pixel, Pixel, Pixel),
    Select(Pixel, IconLook),
    Choose(Pixel),
    Confirm(Pixel),
    /// The point is not in this sub-area, or that is what stands in the way.
    RuleOut(MapFault),
    ProveLocked,
    /// Nothing, unless it is still so after this long.
    GiveUpAfter(f64, MapFault),
    Finish,
}

impl Act {
    fn pixel(self) -> Option<Pixel> {
        match self {
            Self::Overview(at) | Self::Region(at) | Self::Enter(_, at) => Some(at),
            Self::ZoomOut(at, _) | Self::Drag(.., at) | Self::Select(at, _) => Some(at),
            Self::Choose(at) | Self::Confirm(at) => Some(at),
            _ => None,
        }
    }

    fn is_like(self, other: Self) -> bool {
        match self.pixel().zip(other.pixel()) {
            Some((a, b)) => discriminant(&self) == discriminant(&other) && gap_px(a, b) <= SAME_PX,
            None => self == other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Done {
    act: Act,
    /// How often running it has been done, and when the last was over.
    times: u32,
    over_t: f64,
}

/// How far it has got with the point itself.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Seeking,
    /// Its icon has been clicked, so a panel that opens is its own.
    Selected(IconLook),
    Confirmed,
    Locked,
    Over,
}

pub(super) struct Teleporter {
    order: Arc<TeleportOrder>,
    stage: Stage,
    search: Search,
    panning: Panning,
    /// Where the character stood before the map was opened.
    from: Option<Standing>,
    /// What the latest frames call for, and the time of the first of them.
    wanted: Option<(Act, f64)>,
    done: Option<Done>,
    acts: u32,
    /// How often the map has been opened since it was last broken off.
    openings: u32,
    /// The last tick, unless it has been broken off since, and the time spent until then.
    ticked_t: Option<f64>,
    spent_s: f64,
    /// Frames up to this time have been answered, or are from before a gesture's end.
    seen_t: f64,
    pub news: Vec<TeleportNews>,
}

impl Teleporter {
    pub fn new(order: TeleportOrder, config: &MapScreenConfig) -> Self {
        Self {
            search: Search::new(&order, config),
            order: Arc::new(order),
            stage: Stage::Seeking,
            panning: Panning::default(),
            from: None,
            wanted: None,
            done: None,
            acts: 0,
            openings: 0,
            ticked_t: None,
            spent_s: 0.0,
            seen_t: 0.0,
            news: Vec::new(),
        }
    }

    pub fn order(&self) -> &Arc<TeleportOrder> {
        &self.order
    }

    pub fn is_landing(&self) -> bool {
        self.stage == Stage::Confirmed
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// What the next frame is to be read for.
    pub fn focus(&self) -> Focus {
        let may_have_opened_list = |done: Done| {
            let is_due = done.times == 0 || self.ticked_t >= Some(done.over_t + PANEL_S);
            is_due && matches!(done.act, Act::Select(..) | Act::Choose(_) | Act::Close)
        };
        Focus {
            only_area: self.search.only_area(),
            wants_row: self.done.is_some_and(may_have_opened_list),
            character: match self.from {
                Some(Standing::OnTheMap(at)) => Some(at),
                _ => None,
            },
        }
    }

    /// Every button has been let go, and someone else may use the screen before the next tick.
    pub fn break_off(&mut self) {
        (self.ticked_t, self.wanted, self.openings) = (None, None, 0);
        self.done = self.done.map(|done| Done { times: 0, ..done });
        self.panning = Panning::default();
        self.search.lose_track();
        if matches!(self.stage, Stage::Selected(_)) {
            self.stage = Stage::Seeking;
        }
    }

    /// One tick. `is_busy` is whether the last gesture is still being made.
    pub fn advance(
        &mut self,
        t: f64,
        sight: Option<&MapSight>,
        standing: Option<Standing>,
        is_busy: bool,
    ) -> Option<Gesture> {
        let last_t = self.ticked_t.replace(t);
        self.spent_s += t - last_t.unwrap_or(t);
        if is_busy || last_t.is_none() {
            self.seen_t = t;
            self.done = self.done.map(|done| Done { over_t: t, ..done });
        }
        if self.is_over() {
            return None;
        }
        if self.spent_s > LONGEST_S || self.acts > MOST_ACTS {
            return self.give_up(MapFault::Unrecognised);
        }
        let sight = sight.filter(|it| it.t > self.seen_t)?;
        self.seen_t = sight.t;
        let act = match &sight.screen {
            Ok(screen) => self.called_for(screen, standing),
            Err(fault) => return self.give_up(*fault),
        };
        let wanted = self.wanted.filter(|(wanted, _)| wanted.is_like(act));
        let (_, since_t) = *self.wanted.insert(wanted.unwrap_or((act, sight.t)));
        let is_due = sight.t - since_t >= self.patience_s(act)
            && !self.awaits_answer(act, sight.t)
            && (t - sight.t <= STALE_S || matches!(act, Act::GiveUpAfter(..)));
        is_due.then(|| self.carry_out(act, t))?
    }

    fn called_for(&mut self, screen: &MapScreen, standing: Option<Standing>) -> Act {
        let give_up = |fault| Act::GiveUpAfter(SURE_S, fault);
        match (screen, self.stage) {
            (MapScreen::Page, _) => Act::ClosePage,
            (MapScreen::Loading, _) | (MapScreen::Unknown, Stage::Confirmed) => {
                Act::GiveUpAfter(LOADING_S, MapFault::Unrecognised)
            }
            (MapScreen::Unknown, _) => Act::GiveUpAfter(UNKNOWN_S, MapFault::Unrecognised),
            (MapScreen::World, Stage::Confirmed) => self.on_landing(standing),
            (MapScreen::World, Stage::Locked) => Act::Finish,
            (MapScreen::World, _) => {
                self.from = standing.or(self.from);
                Act::Open
            }
            (_, Stage::Locked) => Act::Close,
            (MapScreen::Ground(ground), _) => self.on_ground(ground),
            (MapScreen::Overview(pixels), _) => match self.search.next_to_enter() {
                Some(area) => Act::Enter(area, pixels[area]),
                None => give_up(self.search.fault()),
            },
            (MapScreen::OtherOverview(tab), _) => {
                tab.map_or(give_up(MapFault::NoRegion), Act::Region)
            }
            (MapScreen::List(row), Stage::Selected(_)) => Act::Choose(*row),
            (&MapScreen::Panel { is_point, button }, Stage::Selected(look)) => {
                match (is_point, button, look) {
                    (Some(true), Some(at), _) | (None, Some(at), IconLook::Gold) => {
                        Act::Confirm(at)
                    }
                    (Some(true), None, IconLook::Grey) => Act::ProveLocked,
                    (Some(false), ..) => give_up(MapFault::OtherMarker),
                    _ => give_up(MapFault::NoButton),
                }
            }
            (
                &MapScreen::Panel {
                    button: Some(at), ..
                },
                Stage::Confirmed,
            ) if self.done.is_some_and(|done| done.times > 0) => Act::Confirm(at),
            // It is chosen afresh, since the player may have chosen another.
            (MapScreen::List(_) | MapScreen::Panel { .. }, _) => Act::Close,
        }
    }

    fn on_landing(&self, standing: Option<Standing>) -> Act {
        let is_near = |to: Point| match standing {
            Some(Standing::OnTheMap(at)) => at.distance(to) <= self.order.radius_m,
            _ => false,
        };
        let has_stayed = match self.from {
            Some(Standing::OnTheMap(from)) => is_near(from),
            _ => standing == Some(Standing::OnAnother),
        };
        match standing {
            None => Act::GiveUpAfter(LOADING_S, MapFault::NoAnswer),
            _ if is_near(self.order.to.at) => Act::Finish,
            _ if has_stayed => Act::GiveUpAfter(LATE_FEED_S, MapFault::NoAnswer),
            _ => Act::GiveUpAfter(SURE_S, MapFault::LandedElsewhere),
        }
    }

    fn on_ground(&mut self, ground: &Ground) -> Act {
        let is_selected = matches!(self.stage, Stage::Selected(_));
        if !is_selected {
            self.news.extend(self.search.take_in(ground));
        }
        if let Some((look, at)) = ground.icon {
            return Act::Select(at, look);
        }
        // What has opened may hide the icon.
        if is_selected {
            return Act::GiveUpAfter(SURE_S + ANSWER_S, MapFault::NoPanel);
        }
        if !self.search.is_worth_searching(ground) {
            return match (self.search.next_to_enter(), ground.overview) {
                (None, _) => Act::GiveUpAfter(MISSING_S, self.search.fault()),
                (_, None) => Act::GiveUpAfter(SURE_S, MapFault::NoOverview),
                (_, Some(button)) => Act::Overview(button),
            };
        }
        self.panning.toward(self.order.icon, ground)
    }

    /// For how long the frames must call for `act`.
    fn patience_s(&self, act: Act) -> f64 {
        match (act, self.done.map(|done| done.act)) {
            (Act::GiveUpAfter(seconds, _), _) => seconds,
            (Act::ProveLocked | Act::ClosePage, _) => SURE_S,
            (_, Some(Act::Drag(..))) if self.panning.has_arrived(act.pixel()) => {
                STEADY_AFTER_DRAG_S
            }
            (_, Some(Act::Drag(..) | Act::ZoomOut(..))) => STEADY_IN_DOUBT_S,
            (Act::Close | Act::RuleOut(_), _) | (_, Some(Act::Close)) => MISSING_S,
            _ => STEADY_S,
        }
    }

    /// Whether the screen may call for `act` only because it has yet to answer the last press.
    fn awaits_answer(&self, act: Act, t: f64) -> bool {
        let Some(done) = self.done.filter(|done| t - done.over_t < ANSWER_S) else {
            return false;
        };
        match done.act {
            Act::Drag(..) | Act::ZoomOut(..) => false,
            // The map shows through what is opening or closing.
            Act::Select(..) => !matches!(act, Act::Choose(_) | Act::Confirm(_)),
            Act::Choose(_) => !matches!(act, Act::Confirm(_)),
            Act::Confirm(_) => act != Act::Finish,
            last => discriminant(&last) == discriminant(&act),
        }
    }

    fn carry_out(&mut self, act: Act, t: f64) -> Option<Gesture> {
        self.wanted = None;
        let is_again = |done: &Done| match (done.act, act) {
            (Act::Enter(last, _), Act::Enter(area, _)) => last == area,
            (Act::Drag(..), _) => false,
            (last, _) => discriminant(&last) == discriminant(&act),
        };
        let times = self.done.filter(is_again).map_or(0, |done| done.times) + 1;
        if times > MOST_PRESSES {
            return self.give_up(match act {
                Act::Open => MapFault::NotOpened,
                Act::Select(..) | Act::Choose(_) => MapFault::NoPanel,
                _ => MapFault::NoAnswer,
            });
        }
        // A part of the map screen that is not known may pass for a page, and be closed each time.
        self.openings += u32::from(act == Act::Open && times == 1);
        if self.openings > MOST_PRESSES {
            return self.give_up(MapFault::Unrecognised);
        }
        let (step, gesture) = self.take_step(act, times)?;
        self.acts += 1;
        (self.seen_t, self.done) = (
            t,
            Some(Done {
                act,
                times,
                over_t: t,
            }),
        );
        self.news.push(TeleportNews::Step(step));
        Some(gesture)
    }

    fn take_step(&mut self, act: Act, times: u32) -> Option<(MapStep, Gesture)> {
        let stage = match self.stage {
            Stage::Locked => Stage::Locked,
            _ => Stage::Seeking,
        };
        let before = std::mem::replace(&mut self.stage, stage);
        Some(match act {
            Act::Open => {
                self.search.lose_track();
                (MapStep::Opening, Gesture::OpenMap)
            }
            Act::ClosePage => {
                self.stage = before;
                (MapStep::Closing, Gesture::Escape)
            }
            Act::Close => (MapStep::Closing, Gesture::Escape),
            Act::Overview(at) => (MapStep::Overview, Gesture::Click(at)),
            Act::Region(at) => (MapStep::Region, Gesture::Click(at)),
            Act::Enter(area, at) => {
                self.panning = Panning::default();
                let name = self.search.enter(area, times);
                (MapStep::SubArea { name }, Gesture::Click(at))
            }
            Act::ZoomOut(at, seconds) => {
                self.panning.note_zoom(seconds);
                (MapStep::Zooming, Gesture::Hold { at, seconds })
            }
            Act::Drag(from, to, point) => (MapStep::Panning, self.panning.drag(from, to, point)),
            Act::Select(at, look) => {
                self.stage = Stage::Selected(look);
                (MapStep::Selecting, Gesture::Click(at))
            }
            Act::Choose(at) => {
                self.stage = before;
                (MapStep::Choosing, Gesture::Click(at))
            }
            Act::Confirm(at) => {
                self.stage = Stage::Confirmed;
                self.news.extend(self.search.found(self.order.icon));
                (MapStep::Landing, Gesture::Click(at))
            }
            Act::ProveLocked => {
                self.stage = Stage::Locked;
                (MapStep::Closing, Gesture::Escape)
            }
            Act::RuleOut(fault @ MapFault::Filtered) | Act::GiveUpAfter(_, fault) => {
                self.give_up(fault);
                return None;
            }
            Act::RuleOut(fault) => {
                self.search.rule_out(fault);
                return None;
            }
            Act::Finish => {
                self.news.push(match before {
                    Stage::Locked => TeleportNews::Locked,
                    _ => TeleportNews::Landed,
                });
                self.stage = Stage::Over;
                return None;
            }
        })
    }

    fn give_up(&mut self, fault: MapFault) -> Option<Gesture> {
        self.stage = Stage::Over;
        self.news.push(TeleportNews::GaveUp(fault));
        None
    }
}
