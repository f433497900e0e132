//! Makes a terrain of each map in MaaEnd's pack. It is the one slow step, so it is not done twice.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::intake::{Intake, Subject, Verdict, relocate};
use super::links::fingerprint_of;
use crate::cli::grid::terrain::save;
use crate::cli::progress;
use crate::config::dirs::grid_dirs;
use crate::files::{self, FileError, entries, limits};
use crate::game::live::screen::{Basis, Projections};
use crate::grid::choose::{self, TERRAIN_SUFFIX};
use crate::grid::terrain::pack::{self, Fields, Pack};
use crate::grid::{Grid, Meta};
use crate::say::Problem;
use crate::store::setup::{MadeTerrain, PICTURES, Tool, fingerprint};
use crate::words::setup as words;

/// Rises whenever the same pack would make a better terrain, so that an earlier one is made again.
const METHOD: u32 = 2;
const TERRAIN: Subject = ("terrain", words::TERRAIN);

impl Intake<'_> {
    /// Where a map's terrain is kept while it is in use, and while it is not.
    fn terrain_files(&self, map: &str) -> [PathBuf; 2] {
        let [_, used] = grid_dirs(self.config);
        let name = files::file_stem_for(map) + TERRAIN_SUFFIX;
        [used, self.unused_dir()].map(|folder| folder.join(&name))
    }

    fn terrain_file(&self, map: &str) -> Option<PathBuf> {
        self.terrain_files(map).into_iter().find(|it| it.is_file())
    }

    pub(super) fn take_pack(&mut self, top: &Path, listed: &Projections) {
        let mut packs = Tool::PACKS.into_iter();
        let Some(path) = packs.find_map(|path| Tool::MaaEnd.find(top, path)) else {
            return self.lack(TERRAIN, words::NO_PACK);
        };
        let maps = BTreeSet::from_iter(listed.map_ids().chain(PICTURES.map(|(map, _)| map)));
        let planes = Vec::from_iter(maps.iter().map(|map| listed.listed(map)));
        let method = format!("{} {METHOD} {maps:?} {planes:?}", env!("CARGO_PKG_VERSION"));
        let bytes = files::read_bytes(&path, limits::MESH_FILE_BYTES);
        let source = bytes.map(|bytes| fingerprint(&[&bytes, method.as_bytes()]));
        let Some(source) = self.passed(TERRAIN, source) else {
            return;
        };
        let is_kept = |map: &String| self.terrain_file(map).is_some();
        let mut failed = BTreeSet::new();
        let mut fields = self.read_fields(&path);
        let has_new_links =
            (fields.iter().flatten()).any(|it| fingerprint_of(it) != self.record.links);
        if source != self.record.pack || has_new_links || !self.record.terrains.keys().all(is_kept)
        {
            let pack = Pack::load(&path, &progress::bar(self.lang.pick(words::READING_PACK)));
            let Some(pack) = self.passed(TERRAIN, pack) else {
                return;
            };
            // Until all are made, the record vouches for none of the files.
            self.record.pack.clear();
            self.record.pack_hashes = pack.hashes;
            fields = self.read_fields(&path);
            let fields = fields.iter().flatten().next();
            self.record.links = fields.map(fingerprint_of).unwrap_or_default();
            (self.record.terrains.values_mut()).for_each(|made| made.checked = None);
            if self.passed(TERRAIN, self.save()).is_none() {
                return;
            }
            for &map in &maps {
                let made = self.make_terrain(&pack, fields, &path, map, listed);
                failed.extend(self.passed(TERRAIN, made).is_none().then_some(map));
            }
            self.record.pack = if failed.is_empty() {
                source
            } else {
                String::new()
            };
            self.passed(TERRAIN, self.save());
        }
        for &map in maps.difference(&failed) {
            let Some(made) = self.record.terrains.get(map) else {
                self.say(
                    TERRAIN,
                    Verdict::Missing,
                    words::not_in_pack(self.lang, map),
                );
                continue;
            };
            let basis = listed.of(map, made.size_px).map_or(Basis::Sure, |it| it.1);
            self.say_placed(TERRAIN, words::terrain(self.lang, map, made.floors), basis);
        }
        self.say_of_fields(fields);
    }

    fn make_terrain(
        &mut self,
        pack: &Pack,
        fields: Option<&Fields>,
        path: &Path,
        map: &str,
        listed: &Projections,
    ) -> Result<(), Problem> {
        let Ok(zone) = pack.zone(map) else {
            let is_kept = self.terrain_file(map).is_some();
            self.record.terrains.retain(|it, _| it != map || is_kept);
            return Ok(());
        };
        let size_px = zone.size_px.map(|pixels| pixels as u32);
        let unplaced = || words::unplaced(map, path);
        let (projection, _) = listed.of(map, size_px).ok_or_else(unplaced)?;
        let meta = Meta {
            map_name: map.into(),
            cell_size: pack::CELL_SIZE_M,
            ..Meta::default()
        };
        let message = words::making_terrain(self.lang, map);
        let in_world = |pixel| projection.in_world(pixel);
        let links = fields.map(|it| it.links(zone, in_world));
        let terrain = (pack.floors(zone, in_world, meta, &progress::bar(&message)))
            .and_then(|terrain| terrain.with_links(links.unwrap_or_default()));
        let terrain = terrain.map_err(|error| FileError::new(path, error))?;
        // A new one is not used until it has been checked.
        let [_, unused] = self.terrain_files(map);
        save(
            &terrain,
            &self.terrain_file(map).unwrap_or(unused),
            self.config,
        )?;
        let made = MadeTerrain {
            size_px,
            tiers: pack.tiers(zone),
            floors: terrain.floors().map_or(0, |floors| floors.count()),
            checked: None,
        };
        self.record.terrains.insert(map.into(), made);
        Ok(())
    }

    /// Items come from elsewhere, so they show whether a pack was read and placed rightly.
    /// A terrain that misses most of them gives way to a flat grid that misses fewer.
    pub(super) fn choose_ground(&mut self) {
        for map in Vec::from_iter(self.record.terrains.keys().cloned()) {
            let chosen = self.check_terrain(&map);
            self.passed(TERRAIN, chosen);
        }
    }

    fn check_terrain(&mut self, map: &str) -> Result<(), Problem> {
        let items = self.record.listed_items.iter().filter(|it| it.map == map);
        let items = Vec::from_iter(items.map(|place| place.at));
        let (file, [used, unused]) = (self.terrain_file(map), self.terrain_files(map));
        let Some((file, made)) = file.zip(self.record.terrains.get_mut(map)) else {
            return Ok(());
        };
        if items.is_empty() {
            return Ok(relocate(&file, &used)?);
        }
        let list = fingerprint(&[&serde_json::to_vec(&items)?]);
        let on_floor = match made.checked.as_ref().filter(|(last, _)| *last == list) {
            Some(&(_, count)) => count,
            None => Grid::load(&file)?.count_on_a_floor(items.iter().copied()),
        };
        made.checked = Some((list, on_floor));
        let share = on_floor as f64 / items.len() as f64;
        let [_, grids] = grid_dirs(self.config);
        let does_better = |path: &PathBuf| {
            let reaches_more = |grid: Grid| grid.count_on_a_floor(items.iter().copied()) > on_floor;
            *path != file
                && choose::map_of_file(path) == Some(map)
                && Grid::load(path).is_ok_and(reaches_more)
        };
        let (verdict, message, place) = if share >= pack::LEAST_SHARE_ON_A_FLOOR {
            (Verdict::Ok, words::fits(self.lang, map, share), used)
        } else if entries(grids).iter().any(does_better) {
            let message = words::set_aside(self.lang, map, share, &unused);
            (Verdict::Warning, message, unused)
        } else {
            (
                Verdict::Warning,
                words::misfits(self.lang, map, share),
                used,
            )
        };
        relocate(&file, &place)?;
        self.say(TERRAIN, verdict, message);
        Ok(())
    }
}
