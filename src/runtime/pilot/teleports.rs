//! Having a teleport made in the game: by the user's command, by the map screen, or by hand.

use super::Pilot;
use crate::game::teleport_order::{
    Maker, MapFault, MapStep, TeleportNews, TeleportOrder, Teleporting,
};
use crate::geo::Point;
use crate::plan::Teleport;
use crate::runtime::file_worker::Job;
use crate::runtime::{Edit, Event};
use crate::store::teleports::as_listed;
use crate::store::{Place, TeleportPoint};

/// A command that has ended well has this much longer for its teleport to show.
const AFTER_COMMAND_S: f64 = 30.0;
/// The trip goes on as soon as the character has landed or a lock is stored, so after this long
/// something is wrong.
const AFTER_MAP_SCREEN_S: f64 = 6.0;

pub(super) struct AwaitedTeleport {
    pub shown: Teleporting,
    order: TeleportOrder,
    /// How much longer its maker is waited for, once that has done all that it will.
    left_s: Option<f64>,
}

impl Pilot {
    /// `to` is one of the `points` of `map`.
    pub(super) fn begin_teleport(&mut self, map: &str, to: &Teleport, points: &[TeleportPoint]) {
        self.end_teleport();
        let (to, settings) = (to.clone(), &self.config.teleport);
        let has_command = !settings.command.is_empty();
        self.teleport = Some(AwaitedTeleport {
            order: TeleportOrder::new(map, to.position, settings.radius_m, points),
            shown: Teleporting {
                to: to.clone(),
                by: Maker::Command,
            },
            left_s: None,
        });
        match has_command {
            true => self.send(Job::Teleport(map.into(), as_listed(points, &to))),
            false => self.hand_teleport_on(),
        }
    }

    pub(super) fn end_teleport(&mut self) {
        self.hear_teleport_news();
        if self.teleport.take().is_some() {
            self.player.game().order_teleport(None);
            self.touch();
        }
    }

    pub(super) fn teleport_maker(&self) -> Option<&Maker> {
        self.teleport.as_ref().map(|it| &it.shown.by)
    }

    pub(super) fn teleport_command_ended(&mut self, to: &Teleport, has_failed: bool) {
        let is_its = |it: &&mut AwaitedTeleport| {
            it.shown.by == Maker::Command && it.shown.to.position == to.position
        };
        if let Some(awaited) = self.teleport.as_mut().filter(is_its) {
            awaited.left_s = Some(if has_failed { 0.0 } else { AFTER_COMMAND_S });
        }
    }

    pub(super) fn advance_teleport(&mut self, running_s: f64) {
        self.hear_teleport_news();
        let left_s = self.teleport.as_mut().and_then(|it| it.left_s.as_mut());
        if left_s.is_some_and(|left_s| std::mem::replace(left_s, *left_s - running_s) < running_s) {
            self.hand_teleport_on();
        }
    }

    fn hand_teleport_on(&mut self) {
        let Some(awaited) = &mut self.teleport else {
            return;
        };
        let game = self.player.game();
        match awaited.shown.by {
            Maker::Command if self.misleading_icons.contains(&awaited.order.icon) => {
                self.ask_player(Some(MapFault::LandedElsewhere));
            }
            Maker::Command if game.works_map_screen() => {
                game.order_teleport(Some(awaited.order.clone()));
                (awaited.shown.by, awaited.left_s) = (Maker::MapScreen(MapStep::Opening), None);
                self.touch();
            }
            Maker::MapScreen(MapStep::Landing) => self.ask_player(Some(MapFault::LandedElsewhere)),
            Maker::MapScreen(_) => self.ask_player(Some(MapFault::Locked)),
            _ => self.ask_player(None),
        }
    }

    fn ask_player(&mut self, why: Option<MapFault>) {
        if let Some(awaited) = &mut self.teleport {
            (awaited.shown.by, awaited.left_s) = (Maker::Hand(why), None);
            let to = awaited.shown.to.clone();
            let event = Event::TeleportByHand { to, why };
            self.call_player(event.clone());
            self.events.push(event);
            self.touch();
        }
    }

    fn hear_teleport_news(&mut self) {
        for news in self.player.game().teleport_news() {
            let Some(awaited) = &mut self.teleport else {
                return;
            };
            let (map, icon) = (awaited.order.map.clone(), awaited.order.icon);
            match news {
                TeleportNews::Step(step) => {
                    awaited.shown.by = Maker::MapScreen(step.clone());
                    self.events.push(Event::TeleportStep(step));
                    self.touch();
                }
                TeleportNews::Seen { area, points } => {
                    self.send(Job::NoteArea { map, area, points })
                }
                TeleportNews::Landed => awaited.left_s = Some(AFTER_MAP_SCREEN_S),
                TeleportNews::Locked => {
                    awaited.left_s = Some(AFTER_MAP_SCREEN_S);
                    let to = awaited.shown.to.clone();
                    self.lock_teleport(&map, to, icon);
                }
                TeleportNews::GaveUp(fault) => {
                    let misleads = fault == MapFault::LandedElsewhere;
                    self.misleading_icons.extend(misleads.then_some(icon));
                    self.ask_player(Some(fault));
                }
            }
        }
    }

    /// Locks every point that is reached by `icon`, as a round's landing beside one is.
    fn lock_teleport(&mut self, map: &str, to: Teleport, icon: Point) {
        let is_by_it = |it: &&TeleportPoint| it.icon.unwrap_or(it.place.at) == icon;
        let points = match &mut self.crossing {
            Some(crossing) => &crossing.points[..],
            None => &self.chart.loaded.teleports[..],
        };
        let spots = Vec::from_iter(points.iter().filter(is_by_it).map(|it| it.place.spot()));
        for spot in spots {
            let point = Place::new(&to.name, map, spot);
            if let Some(crossing) = &mut self.crossing {
                crossing.points.retain(|it| it.place.at != spot.at);
            }
            self.edit(Edit::LockTeleport {
                point,
                locked: true,
            });
        }
        self.events.push(Event::TeleportLocked(to));
    }
}
