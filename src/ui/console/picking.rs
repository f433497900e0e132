//! Opening a list, moving through it and acting on its rows.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::Console;
use crate::files::printable;
use crate::grid::Grid;
use crate::plan::Map;
use crate::runtime::{PilotCommand, Snapshot};
use crate::store::record::Recording;
use crate::store::{demo, maps};
use crate::ui::chord::chord_of;
use crate::ui::keys::Action;
use crate::ui::map::{MapView, Showing};
use crate::ui::panels::footer::Hint;
use crate::ui::picker::{Effect, List, Picker, Scene};
use crate::ui::typed::Listing;

use crate::say::Problem;
use crate::ui::typed::Order;
use crate::words::{self, key_bar, lists};

/// The ground that is shown round a row.
const MARGIN_M: f64 = 25.0;

/// The reading of a row's own map. There is one at a time, however fast the rows go by.
pub(super) type MapBeingRead = (Scene, JoinHandle<Result<Snapshot, Problem>>);

impl Console {
    pub(super) fn open_list(&mut self, listing: Listing) -> Result<(), Problem> {
        self.reload_places();
        let list = List::new(listing.clone(), self.rows(&listing)?);
        let is_under = matches!(listing, Listing::Item(_) | Listing::Stops(_));
        let mut tabs = Vec::from_iter(self.has_skipped().then_some(Listing::Skipped));
        tabs.extend([
            Listing::Gather,
            Listing::Places,
            Listing::Rounds,
            Listing::Maps,
            Listing::Recordings,
        ]);
        tabs.extend([Listing::Teleports, Listing::KeepOuts, Listing::History]);
        self.put_tool_down();
        (self.view.sheet, self.view.pointer) = (None, None);
        self.view.picker = Some(Picker {
            list,
            parent: (self.view.picker.take()).and_then(|it| is_under.then_some(it.list)),
            tabs,
            map: MapView::new(&self.config),
            scene: None,
            elsewhere: None,
            rows_area: Default::default(),
        });
        Ok(())
    }

    /// Back to the list that this one was opened from, or else out. Says whether one was open.
    pub(super) fn close_list(&mut self) -> bool {
        let Some(mut picker) = self.view.picker.take() else {
            return false;
        };
        if let Some(parent) = picker.parent.take() {
            picker.list = parent;
            self.view.picker = Some(picker);
        }
        true
    }

    pub(super) fn refill_list(&mut self) {
        let rows = (self.view.picker.as_ref()).map(|picker| self.rows(&picker.list.listing));
        if let (Some(picker), Some(Ok(rows))) = (&mut self.view.picker, rows) {
            picker.list.refill(rows);
        }
    }

    /// Gives back a key that means the same whether or not a list is open.
    pub(super) fn key_in_list(&mut self, key: KeyEvent) -> Result<Option<Action>, Problem> {
        let Some(picker) = &mut self.view.picker else {
            return Ok(None);
        };
        let action = self.view.keys.action(key, !picker.list.filter.is_empty());
        let code = if action == Some(Action::Submit) {
            KeyCode::Enter
        } else {
            key.code
        };
        let row = picker.list.in_hand();
        let deed = row.and_then(|row| row.deeds.iter().find(|deed| deed.key == code));
        match (deed.map(|deed| deed.effect.clone()), code) {
            (Some(effect), _) => self.take_effect(effect)?,
            // Whoever has not noticed the list may be typing a target.
            (_, KeyCode::Enter) if row.is_none() => {
                self.editor.set(&picker.list.filter.text());
                self.view.picker = None;
                return Ok(Some(Action::Submit));
            }
            (_, KeyCode::Left | KeyCode::Right) => {
                let beside = picker.tab_beside(if code == KeyCode::Left { -1 } else { 1 });
                self.open_list(beside)?;
            }
            _ if picker.scroll(key) => {}
            _ => match action {
                None => picker.list.retype(|filter| filter.edit(key)),
                Some(Action::Submit | Action::Complete | Action::Earlier | Action::Later) => {}
                Some(_) => return Ok(action),
            },
        }
        Ok(None)
    }

    fn take_effect(&mut self, effect: Effect) -> Result<(), Problem> {
        // One edit is often followed by another.
        let stays = matches!(
            effect,
            Effect::Tick(_) | Effect::Order(Order::List(_) | Order::Send(PilotCommand::Edit(_)))
        );
        self.view.picker.take_if(|_| !stays);
        match effect {
            Effect::Order(order) => return self.obey(order),
            Effect::Draft(line) => self.editor.set(&line),
            Effect::Tick(name) => {
                if let Some(picker) = &mut self.view.picker {
                    picker.list.tick(name);
                }
                self.refill_list();
            }
        }
        Ok(())
    }

    pub(super) fn mouse_in_list(&mut self, event: MouseEvent) {
        let Some(picker) = &mut self.view.picker else {
            return;
        };
        match event.kind {
            MouseEventKind::ScrollUp => picker.list.step(-1),
            MouseEventKind::ScrollDown => picker.list.step(1),
            MouseEventKind::Down(MouseButton::Left) => {
                picker.click(Position::new(event.column, event.row))
            }
            _ => {}
        }
    }

    pub(super) fn list_hints(&self, picker: &Picker) -> Vec<Hint> {
        let name = |code: KeyCode| {
            let chord = chord_of(code.into()).map(|chord| chord.to_string());
            words::keys::called(self.view.lang, &chord.unwrap_or_default())
        };
        let deeds = picker.list.in_hand().into_iter().flat_map(|row| &row.deeds);
        let mut hints = Vec::from_iter(deeds.map(|deed| (name(deed.key), deed.verb)));
        hints.push((
            [KeyCode::Left, KeyCode::Right].map(name).join("/"),
            lists::OTHER_LISTS,
        ));
        hints.extend(self.view.key(Action::Stop).map(|key| (key, key_bar::CLOSE)));
        hints
    }

    /// Sets the list's map up for the row in hand. Says whether a map has just been read for it.
    pub(super) fn show_row(&mut self) -> bool {
        let finished = self
            .map_being_read
            .take_if(|(_, thread)| thread.is_finished());
        let Some(picker) = &mut self.view.picker else {
            return false;
        };
        let scene = picker.list.in_hand().map(|row| &row.scene);
        if scene == picker.scene.as_ref() {
            return false;
        }
        let (mut map, mut elsewhere, mut problem) = (MapView::new(&self.config), None, None);
        map.showing = Showing::Picked;
        let character = self.snapshot.position;
        match scene {
            None => map.viewfinder.fit(character, MARGIN_M),
            Some(Scene::Ground(corners)) => map.viewfinder.fit(*corners, MARGIN_M),
            Some(scene @ (Scene::Places(places) | Scene::Tour(places))) => {
                if let Scene::Tour(_) = scene {
                    map.showing = Showing::Tour;
                }
                map.landmarks.clone_from(places);
                let points = places.iter().map(|place| place.spot.at);
                map.viewfinder.fit(points.chain(character), MARGIN_M);
            }
            Some(scene) => {
                let Some((_, thread)) = finished.filter(|(read, _)| read == scene) else {
                    self.map_being_read =
                        self.map_being_read.take().or_else(|| begin_reading(scene));
                    return false;
                };
                match thread.join() {
                    Ok(Ok(read)) if read.trail.is_empty() => {
                        map.viewfinder.overview(&read.map.grid);
                        elsewhere = Some(read);
                    }
                    Ok(Ok(read)) => {
                        map.viewfinder.fit(read.trail.iter().copied(), MARGIN_M);
                        elsewhere = Some(read);
                    }
                    // A panic has been reported by its hook.
                    failed => problem = failed.ok().and_then(Result::err),
                }
            }
        }
        (picker.scene, picker.map, picker.elsewhere) = (scene.cloned(), map, elsewhere);
        if let Some(problem) = problem {
            self.complain(Err(problem));
        }
        true
    }
}

fn begin_reading(scene: &Scene) -> Option<MapBeingRead> {
    let wanted = scene.clone();
    let thread = thread::Builder::new().name("glimpse".into());
    let read = move || read_map(&wanted);
    Some((scene.clone(), thread.spawn(read).ok()?))
}

fn read_map(scene: &Scene) -> Result<Snapshot, Problem> {
    let (map, map_name, trail) = match scene {
        Scene::Recording(path) => {
            let recording = Recording::load(path)?;
            let poses = recording.ticks.iter().flat_map(|tick| &tick.seen.pose);
            let trail = poses.filter_map(|pose| pose.trusted_position()).collect();
            (recording.map, recording.map_name, trail)
        }
        Scene::Grid(Some(path)) => {
            let grid = Grid::load(path)?;
            let name = printable(&maps::name_of(&grid, path));
            (Map::new(grid, Vec::new()), name, Default::default())
        }
        _ => (demo::map(), maps::DEMO.to_owned(), Default::default()),
    };
    let mut snapshot = Snapshot::new(map);
    (snapshot.map_name, snapshot.trail) = (map_name, Arc::new(trail));
    snapshot.position = snapshot.trail.back().copied();
    Ok(snapshot)
}
