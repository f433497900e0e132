//! Lays what the user keeps, and what a round brings, on a grid.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loaded, MapSource, is_same_map};
use crate::files::FileError;
use crate::plan::Map;
use crate::say::{self, Problem};
use crate::store::luanti::Survey;
use crate::store::{Place, Realm, Round, Store, TeleportPoint, teleports};

impl MapSource {
    /// Lays the user's data on `base`. What is the same in the `last` reading of it is shared.
    pub(super) fn finish(
        &self,
        name: String,
        path: Option<PathBuf>,
        base: Map,
        is_demo: bool,
        last: Option<&Loaded>,
    ) -> Result<Loaded, Problem> {
        let store = Store::open(&self.config);
        let world = if is_demo {
            Realm::Simulator
        } else {
            self.world
        };
        let mut overlay = store.overlay(&name, world).load()?;
        let round = (self.round.as_deref()).filter(|round| is_same_map(&name, &round.map));
        let drawn = round.filter(|it| it.is_drawn());
        if let Some(round) = drawn {
            overlay.underlay(&base.grid, round.drawn_lines());
        }
        let given_teleports = match (last, &self.teleports) {
            (Some(last), _) => last.given_teleports.clone(),
            (None, Some(path)) => Some(read_teleports(path, &name)?.into()),
            (None, None) => None,
        };
        let teleports =
            (store.teleports().load()?).in_use(&name, given_teleports.as_deref(), round);
        let keep_outs = store.keep_outs(&name).load()?;
        let banned_links = store.bans(&name, world).load()?.links(&base.racks).to_vec();
        let margins = overlay.margins(&base.grid, drawn.into_iter().flat_map(Round::extent));
        let last = last.filter(|last| last.margins == margins);
        let grown = match last {
            Some(last) => last.map.base.clone(),
            None => (base.grid.padded(margins)).map_or_else(|| base.grid.clone(), Arc::new),
        };
        let learned_amendments = overlay.amendments(&grown);
        let learned = learned_amendments.lay_over(
            &grown,
            last.map(|last| (&last.learned_amendments, &last.learned)),
        );
        let amendments = learned_amendments.and(&keep_outs.amendments(&grown));
        let last = last.map(|last| (&last.map.amendments, &last.map.grid));
        let map = Map {
            grid: match amendments == learned_amendments {
                true => learned.clone(),
                false => amendments.lay_over(&grown, last),
            },
            base: grown,
            racks: base.racks.clone(),
            amendments,
            hazards: overlay.falls().into(),
            teleports: teleports
                .iter()
                .filter_map(TeleportPoint::if_unlocked)
                .collect(),
        };
        Ok(Loaded {
            name,
            path,
            map,
            base,
            learned,
            learned_amendments,
            margins,
            survey: Survey::default(),
            keep_outs: keep_outs.areas,
            banned_links,
            teleports: teleports.into(),
            given_teleports,
            world,
            is_demo,
        })
    }

    /// The points of the map of `round` that may be teleported to from another.
    pub(crate) fn teleports_for(&self, round: &Round) -> Result<Vec<TeleportPoint>, Problem> {
        if round.map.is_empty() || !self.config.teleport.enabled {
            return Ok(Vec::new());
        }
        let store = Store::open(&self.config);
        let given = (self.teleports.as_ref()).map(|path| teleports::read(path, &round.map));
        let given = given.transpose()?;
        let mut points =
            (store.teleports().load()?).in_use(&round.map, given.as_deref(), Some(round));
        let keep_outs = store.keep_outs(&round.map).load()?.areas;
        points.retain(|it| {
            !it.locked && !keep_outs.iter().any(|kept| kept.area.contains(it.place.at))
        });
        Ok(points)
    }
}

pub(crate) struct NoTeleportsOnMap {
    pub file: std::path::PathBuf,
    pub map: String,
}

fn read_teleports(path: &Path, map: &str) -> Result<Vec<Place>, FileError> {
    let points = teleports::read(path, map)?;
    if points.is_empty() && !map.is_empty() {
        let (file, map) = (path.into(), map.into());
        say::warn(NoTeleportsOnMap { file, map });
    }
    Ok(points)
}
