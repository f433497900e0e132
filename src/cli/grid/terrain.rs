//! `grid import` and `grid info`, for terrains.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use serde_json::{Value, json};

use crate::cli::{Invocation, output, progress};
use crate::config::dirs::data_dir;
use crate::files::{FileError, printable};
use crate::game::live::screen::{Projection, Projections, Tiers};
use crate::geo::Point;
use crate::grid::terrain::pack::{CELL_SIZE_M, LEAST_SHARE_ON_A_FLOOR, Pack, Zone};
use crate::grid::terrain::{FloorMap, Surface, obj};
use crate::grid::{Grid, Meta, Terrain};
use crate::store::Store;
use crate::store::luanti::{Survey, WorldFolder};
use crate::words::setup as words;

const FRAMES_FILE: &str = "zipline_frames.json";

/// What a terrain can be made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Obj,
    Pack,
    /// The survey in a Luanti world's folder.
    World,
}

impl Source {
    pub fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            return Some(Self::World);
        }
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let ends = [
            (".obj", Self::Obj),
            (".nav", Self::Pack),
            (".nav.gz", Self::Pack),
        ];
        Some(ends.into_iter().find(|(end, _)| name.ends_with(end))?.1)
    }

    pub fn usual_cell_size_m(self) -> f64 {
        match self {
            Self::World => 1.0,
            Self::Obj | Self::Pack => CELL_SIZE_M,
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
) -> anyhow::Result<()> {
    let floors = || progress::bar(output::lang().pick(words::MAKING_FLOORS));
    let mut tiers = None;
    let terrain = match source {
        Source::Obj => obj::load(input, axes, meta, &context.config.body, &floors())?,
        Source::World => surveyed(input, meta, context)?,
        Source::Pack => {
            let pack = Pack::load(
                input,
                &progress::bar(output::lang().pick(words::READING_PACK)),
            )?;
            let zone = pack
                .zone(&meta.map_name)
                .map_err(|error| FileError::new(input, error))?
                .clone();
            let projection = projection(input, &zone, &meta.map_name)?;
            let in_world = |pixel| projection.in_world(pixel);
            tiers = maaend_of(input)
                .and_then(|top| Tiers::in_maaend(&top, &pack.tiers(&zone), in_world));
            (pack.floors(&zone, in_world, meta, &floors()))
                .map_err(|error| FileError::new(input, error))?
        }
    };
    terrain.save(out)?;
    let floors = terrain.floors().context("the importer made no floors")?;
    let (mut value, mut text) = description(floors, out);
    if source == Source::Pack {
        text += &check_places(&terrain, &mut value, context)?;
        text += &record_tiers(tiers, &terrain.meta().map_name, &mut value, context)?;
    }
    Ok(context.report(&value, text)?)
}

fn surveyed(folder: &Path, asked: Meta, context: &Invocation) -> anyhow::Result<Grid> {
    let world = WorldFolder::find(&folder.to_string_lossy())?;
    let survey = world.survey(&Survey::default())?;
    if survey.is_empty() {
        let problem =
            "it has no survey; run `gridpilot setup --luanti` on it, and open it in the game";
        return Err(FileError::new(folder, problem).into());
    }
    let terrain = world.terrain(&survey, &context.config.body)?;
    let mut meta = terrain.meta().clone();
    anyhow::ensure!(
        asked.cell_size == meta.cell_size,
        "a survey's cells are the game's nodes; leave out --cell-size"
    );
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
) -> Result<String, FileError> {
    let count = tiers.as_ref().map(|found| found.tiers.len());
    value["tiers"] = json!(count);
    let Some((tiers, count)) = tiers.zip(count) else {
        return Ok(
            "\nFor a position underground, import the pack where it lies in MaaEnd's folder."
                .into(),
        );
    };
    tiers.save(&Tiers::path(data_dir(&context.config), map_id))?;
    Ok(format!(
        "\nFound {} of caves and storeys, for a position underground.",
        output::counted(count, "picture")
    ))
}

/// How the world lies in `zone`'s picture.
fn projection(pack: &Path, zone: &Zone, map_id: &str) -> anyhow::Result<Projection> {
    let in_maaend = maaend_of(pack).map(|top| top.join("data/MapNavigator").join(FRAMES_FILE));
    let mut files = [Some(pack.with_file_name(FRAMES_FILE)), in_maaend]
        .into_iter()
        .flatten();
    let listed = files.find(|path| path.is_file());
    let listed = listed.as_deref().map(Projections::read).transpose()?;
    let placed = (listed.unwrap_or_default()).of(map_id, zone.size_px.map(|pixels| pixels as u32));
    let (projection, basis) = placed.with_context(|| {
        format!("nothing says where {} lies in the world; put MaaEnd's data/MapNavigator/{FRAMES_FILE} beside the pack", zone.name)
    })?;
    if let Some(doubt) = words::doubt(basis) {
        tracing::warn!("{map_id}: {}", output::lang().pick(doubt));
    }
    Ok(projection)
}

/// Places come from elsewhere, so they show whether the pack was read and placed rightly.
fn check_places(terrain: &Grid, value: &mut Value, context: &Invocation) -> anyhow::Result<String> {
    let (places, map) = (
        Store::open(&context.config).places().load()?,
        &terrain.meta().map_name,
    );
    let all = places.on(map).count();
    let on_floor = terrain.count_on_a_floor(places.on(map).map(|place| place.at));
    value["places"] = json!({ "known": all, "on_a_floor": on_floor });
    let share = on_floor as f64 / all as f64;
    let places = output::counted(all, "known place");
    Ok(match all {
        0 => format!(
            "\nNo place is known on {map}, so none could be checked against it; see `gridpilot place import`."
        ),
        _ if share < LEAST_SHARE_ON_A_FLOOR => format!(
            "\nOnly {:.0}% of {places} lie on a floor. Check that the pack and its {FRAMES_FILE} are of the same age.",
            100.0 * share
        ),
        _ => format!("\n{:.0}% of {places} lie on a floor.", 100.0 * share),
    })
}

pub(super) fn description(terrain: &FloorMap, file: &Path) -> (Value, String) {
    let (frame, floors) = (terrain.plan(), terrain.all());
    let (meta, rows, cols) = (frame.meta(), frame.rows(), frame.cols());
    let min = meta.origin.ground();
    let max = min + Point::new(cols as f64, rows as f64) * meta.cell_size;
    let heights = || floors.iter().map(|floor| floor.height);
    let [low, high] =
        [heights().reduce(f32::min), heights().reduce(f32::max)].map(Option::unwrap_or_default);
    let count = |surface| {
        floors
            .iter()
            .filter(|floor| floor.surface == surface)
            .count()
    };
    let [ground, steep, water, forbidden, unknown] = Surface::ALL.map(count);
    let free = frame.cells_of(Terrain::Free);
    let storeys = free
        .map(|cell| terrain.column(cell).len())
        .max()
        .unwrap_or(0);
    let (file, name) = (file.to_string_lossy(), &meta.map_name);
    let lines = [
        format!("file     {file}"),
        format!("map      {}", if name.is_empty() { "(none)" } else { name }),
        format!(
            "size     {rows} rows by {cols} columns, cells of {} m",
            meta.cell_size
        ),
        format!("x        {} to {}", min.x, max.x),
        format!("y        {low:.1} to {high:.1}"),
        format!("z        {} to {}", min.z, max.z),
        format!(
            "floors   {}, and at most {storeys} in a column",
            floors.len()
        ),
        format!(
            "         {ground} ground, {steep} steep, {water} deep water, {forbidden} forbidden, {unknown} unknown"
        ),
    ];
    let value = json!({
        "file": file, "map_name": name, "rows": rows, "cols": cols, "cell_size": meta.cell_size,
        "origin": meta.origin, "min": min, "max": max, "heights": [low, high], "floors": floors.len(),
        "most_in_a_column": storeys, "ground": ground, "steep": steep, "deep_water": water, "forbidden": forbidden,
        "unknown": unknown,
    });
    (value, lines.map(|line| printable(&line)).join("\n"))
}
