//! `grid import` and `grid info`, for terrains.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cli::{Invocation, progress};
use crate::config::Config;
use crate::config::dirs::data_dir;
use crate::files::FileError;
use crate::game::live::screen::{Projection, Projections, Tiers};
use crate::geo::Point;
use crate::grid::terrain::pack::{self, CELL_SIZE_M, Fields, LEAST_SHARE_ON_A_FLOOR, Pack, Zone};
use crate::grid::terrain::{FloorMap, Surface, count_links, detour, obj};
use crate::grid::{Grid, GridError, Meta};
use crate::plan::save_prepared;
use crate::say::{Lang, Problem, ensure};
use crate::store::Store;
use crate::store::luanti::{Survey, WorldFolder};
use crate::words::Counted;
use crate::words::{grid as words, setup};

const FRAMES_FILE: &str = "zipline_frames.json";
/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 1 << 16;

/// What a terrain can be made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Obj,
    Detour,
    Pack,
    /// The survey in a Luanti world's folder.
    World,
}

impl Source {
    pub fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return Some(Self::World);
        }
        let mut head = Vec::new();
        // What is read of a pipe is gone, and whoever reads the file says why it cannot be.
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        }
        // With no telling start, its name says whose error to give.
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match () {
            () if detour::is_detour(&head) => Some(Self::Detour),
            () if pack::is_pack(&head) => Some(Self::Pack),
            () if head.starts_with(b"PK") => None,
            () if obj::is_level(&head) || name.ends_with(".obj") => Some(Self::Obj),
            () if name.ends_with(".nav.gz") || name == "base.nav" => Some(Self::Pack),
            () if name.ends_with(".nav") => Some(Self::Detour),
            () => None,
        }
    }

    pub fn usual_cell_size_m(self) -> f64 {
        match self {
            Self::World => 1.0,
            Self::Obj | Self::Detour | Self::Pack => CELL_SIZE_M,
        }
    }
}

/// `meta` gives the map's id and the cell size.
pub(super) fn import(
    source: Source,
    [input, out]: [&Path; 2],
    meta: Meta,
    axes: obj::Axes,
    context: &Invocation,
) -> Result<(), Problem> {
    let floors = || progress::bar(Lang::spoken().pick(setup::MAKING_FLOORS));
    let mut tiers = None;
    let terrain = match source {
        Source::Obj => obj::load(input, axes, meta, &context.config.body, &floors())?,
        Source::Detour => detour::load(input, meta, &floors())?,
        Source::World => surveyed(input, meta, context)?,
        Source::Pack => {
            let pack = Pack::load(
                input,
                &progress::bar(Lang::spoken().pick(setup::READING_PACK)),
            )?;
            let zone = pack
                .zone(&meta.map_name)
                .map_err(|error| FileError::new(input, error))?
                .clone();
            let projection = projection(input, &zone, &meta.map_name)?;
            let in_world = |pixel| projection.in_world(pixel);
            tiers = maaend_of(input)
                .and_then(|top| Tiers::in_maaend(&top, &pack.tiers(&zone), in_world));
            let terrain = pack.floors(&zone, in_world, meta, &floors());
            let terrain = terrain.map_err(|error| FileError::new(input, error))?;
            let links = fields(input, &pack).map(|it| it.links(&zone, in_world));
            terrain.with_links(links.unwrap_or_default())?
        }
    };
    save(&terrain, out, &context.config)?;
    let floors = terrain.floors().ok_or(words::MADE_NO_FLOORS)?;
    let (mut value, mut text) = description(&terrain, floors, out);
    if source == Source::Pack {
        let places = check_places(&terrain, &mut value, context)?;
        let tiers = record_tiers(tiers, &terrain.meta().map_name, &mut value, context)?;
        text = [text, places, tiers].join("\n");
    }
    Ok(context.report(&value, text)?)
}

/// Writes a grid, or a terrain with its route tables.
pub(in crate::cli) fn save(grid: &Grid, path: &Path, config: &Config) -> Result<(), Problem> {
    let _shown = progress::spinner(Lang::spoken().pick(setup::PREPARING_ROUTES));
    Ok(save_prepared(grid, path, config)?)
}

/// The links beside the pack at `path`. A terrain can do without them.
fn fields(path: &Path, pack: &Pack) -> Option<Fields> {
    let fields = Fields::load(&Fields::beside(path)?, pack.hashes);
    let say =
        |error: GridError| tracing::warn!("{}", setup::left_out(Lang::spoken(), error.into()));
    fields.map_err(say).ok()
}

fn surveyed(folder: &Path, asked: Meta, context: &Invocation) -> Result<Grid, Problem> {
    let world = WorldFolder::find(&folder.to_string_lossy())?;
    let survey = world.survey(&Survey::default())?;
    ensure!(!survey.is_empty(), FileError::new(folder, words::NO_SURVEY));
    let terrain = world.terrain(&survey, &context.config.body)?;
    let mut meta = terrain.meta().clone();
    ensure!(asked.cell_size == meta.cell_size, words::CELLS_ARE_NODES);
    if !asked.map_name.is_empty() {
        meta.map_name = asked.map_name;
    }
    Ok(terrain.with_meta(meta)?)
}

/// MaaEnd's folder, if `pack` is where MaaEnd keeps it.
fn maaend_of(pack: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(pack).ok()?.ancestors().nth(5)?.into())
}

/// A pack that lies elsewhere has no pictures, and leaves the last record as it is.
fn record_tiers(
    tiers: Option<Tiers>,
    map_id: &str,
    value: &mut Value,
    context: &Invocation,
) -> Result<String, Problem> {
    let count = tiers.as_ref().map(|found| found.tiers.len());
    value["tiers"] = json!(count);
    let Some((tiers, count)) = tiers.zip(count) else {
        return Ok(Lang::spoken().pick(words::NO_TIERS).into());
    };
    tiers.save(&Tiers::path(data_dir(&context.config), map_id))?;
    Ok(words::found_tiers(
        Lang::spoken(),
        Counted(count, words::PICTURE),
    ))
}

/// How the world lies in `zone`'s picture.
fn projection(pack: &Path, zone: &Zone, map_id: &str) -> Result<Projection, Problem> {
    let in_maaend = maaend_of(pack).map(|top| top.join("data/MapNavigator").join(FRAMES_FILE));
    let mut files = [Some(pack.with_file_name(FRAMES_FILE)), in_maaend]
        .into_iter()
        .flatten();
    let listed = files.find(|path| path.is_file());
    let listed = listed.as_deref().map(Projections::read).transpose()?;
    let placed = (listed.unwrap_or_default()).of(map_id, zone.size_px.map(|pixels| pixels as u32));
    let (projection, basis) =
        placed.ok_or_else(|| words::unplaced_zone(&zone.name, FRAMES_FILE))?;
    if let Some(doubt) = setup::doubt(basis) {
        tracing::warn!("{}", words::doubt_of(Lang::spoken(), map_id, doubt));
    }
    Ok(projection)
}

/// Places come from elsewhere, so they show whether the pack was read and placed rightly.
fn check_places(
    terrain: &Grid,
    value: &mut Value,
    context: &Invocation,
) -> Result<String, Problem> {
    let (places, map) = (
        Store::open(&context.config).places().load()?,
        &terrain.meta().map_name,
    );
    let all = places.on(map).count();
    let on_floor = terrain.count_on_a_floor(places.on(map).map(|place| place.at));
    value["places"] = json!({ "known": all, "on_a_floor": on_floor });
    let share = on_floor as f64 / all as f64;
    let (lang, places) = (Lang::spoken(), Counted(all, words::KNOWN_PLACE));
    Ok(match all {
        0 => words::no_places(lang, map),
        _ if share < LEAST_SHARE_ON_A_FLOOR => {
            words::few_on_a_floor(lang, 100.0 * share, places, FRAMES_FILE)
        }
        _ => words::on_a_floor(lang, 100.0 * share, places),
    })
}

pub(super) fn description(terrain: &Grid, floors: &FloorMap, file: &Path) -> (Value, String) {
    let frame = &terrain.unpainted();
    let (meta, rows, cols) = (frame.meta(), frame.rows(), frame.cols());
    let min = meta.origin.ground();
    let max = min + Point::new(cols as f64, rows as f64) * meta.cell_size;
    let (mut span, mut counts) = (None::<[f32; 2]>, [0; Surface::Pool as usize]);
    let (mut storeys, mut column) = (0, (u32::MAX, 0, false));
    for (cell, floor) in floors.placed() {
        let height = floor.height;
        span = Some(span.map_or([height; 2], |[low, high]| {
            [low.min(height), high.max(height)]
        }));
        let surface = if floor.is_dry() {
            floor.surface
        } else {
            Surface::DeepWater
        };
        counts[surface as usize] += 1;
        let (under, is_free) = if column.0 == cell {
            (column.1, column.2)
        } else {
            (0, false)
        };
        column = (cell, under + 1, is_free || floor.surface == Surface::Ground);
        storeys = storeys.max(usize::from(column.2) * column.1);
    }
    let ([low, high], [ground, steep, water, forbidden, unknown]) =
        (span.unwrap_or_default(), counts);
    let text = words::terrain_info(
        Lang::spoken(),
        file,
        frame,
        [min, max],
        [low, high],
        storeys,
        counts,
    );
    let counts @ [links, lifts] = count_links(terrain.links().iter().copied());
    let text = format!("{text}\n{}", words::links_info(Lang::spoken(), counts));
    let value = json!({
        "file": file.to_string_lossy(), "map_name": meta.map_name, "rows": rows, "cols": cols, "cell_size": meta.cell_size,
        "origin": meta.origin, "min": min, "max": max, "heights": [low, high], "floors": floors.count(),
        "most_in_a_column": storeys, "ground": ground, "steep": steep, "deep_water": water, "forbidden": forbidden,
        "unknown": unknown, "links": links, "lifts": lifts,
    });
    (value, text)
}
