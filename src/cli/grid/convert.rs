//! `grid import` and `grid export`: one conversion, from any format to any other.

use std::path::{Path, PathBuf};

use image::{ImageFormat, ImageReader, RgbaImage};

use super::terrain::{self, Source};
use crate::cli::{Invocation, output};
use crate::config::Config;
use crate::files::{self, FileError, limits};
use crate::game::live::screen::{Placing, open_picture};
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::obj::{Axes, Up};
use crate::grid::{Grid, Meta, Terrain, choose, json, moving_ai, picture};
use crate::say::{Lang, Problem, ensure, fail};
use crate::store::export::from_above;
use crate::store::maps::id_of;
use crate::words::command_help as help;
use crate::words::grid as words;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[arg(value_name = "IN", help = help::GRID_INPUT)]
    input: PathBuf,
    #[arg(value_name = "OUT", help = help::GRID_OUTPUT)]
    output: PathBuf,
    #[arg(long, value_name = "GRID", help = help::GRID_LIKE)]
    like: Option<PathBuf>,
    #[arg(long, value_name = "ID", help = help::GRID_MAP)]
    map: Option<String>,
    #[arg(long, help = help::GRID_ZOOM)]
    zoom: Option<String>,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = crate::cli::point, help = help::GRID_ORIGIN)]
    origin: Option<Spot>,
    #[arg(long, value_name = "METRES", help = help::GRID_CELL_SIZE)]
    cell_size: Option<f64>,
    #[arg(long, value_name = "AXIS", ignore_case = true, help = help::GRID_UP)]
    up: Option<Up>,
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, help = help::GRID_SCALE)]
    scale: Option<f64>,
    #[arg(long, help = help::GRID_BRIGHTNESS)]
    brightness: bool,
    #[arg(long, value_name = "0-255", help = help::GRID_THRESHOLD)]
    threshold: Option<u8>,
}

pub(super) fn run(mut args: Args, context: &Invocation) -> Result<(), Problem> {
    args.map = args.map.map(|it| id_of(&context.config, &it));
    let args = &args;
    let inputs = args.like.iter().chain([&args.input]);
    check_output(&args.output, &Vec::from_iter(inputs.map(PathBuf::as_path)))?;
    let source = Source::of(&args.input);
    let axes = args.axes(source)?;
    if let Some(source) = source {
        ensure!(
            choose::names_terrain(&args.output.to_string_lossy()),
            words::MAKES_TERRAIN
        );
        return terrain::import(
            source,
            [&args.input, &args.output],
            args.terrain_meta(source)?,
            axes,
            context,
        );
    }
    let grid = if is_png_or_jpeg(&args.input) {
        args.read_picture()?
    } else {
        let grid = Grid::load(&args.input)?;
        let meta = args.amend(grid.meta().clone(), args.load_like()?)?;
        grid.with_meta(meta)?
    };
    let grid = write(grid, &args.output, &context.config)?;
    Ok(super::describe(&grid, &args.output, context)?)
}

impl Args {
    fn axes(&self, source: Option<Source>) -> Result<Axes, Problem> {
        let axes = Axes {
            up: self.up,
            metres_per_unit: self.scale,
        };
        ensure!(
            source == Some(Source::Obj) || axes == Axes::default(),
            words::AXES_OF_A_LEVEL
        );
        ensure!(
            self.scale.is_none_or(|it| it > 0.0 && it.is_finite()),
            words::BAD_SCALE
        );
        Ok(axes)
    }

    fn terrain_meta(&self, source: Source) -> Result<Meta, Problem> {
        ensure!(
            self.like.is_none()
                && self.origin.is_none()
                && !self.brightness
                && self.threshold.is_none(),
            words::PLACED_BY_SOURCE
        );
        let meta = Meta {
            cell_size: source.usual_cell_size_m(),
            ..Meta::default()
        };
        self.amend(meta, None)
    }

    fn load_like(&self) -> Result<Option<Grid>, Problem> {
        Ok(self.like.as_ref().map(Grid::load).transpose()?)
    }

    /// `meta` with whatever the command line says in its place.
    fn amend(&self, meta: Meta, like: Option<Grid>) -> Result<Meta, Problem> {
        let mut meta = like.map_or(meta, |like| like.meta().clone());
        let file_name = self
            .output
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let (map, zoom) = choose::parse_name(&file_name).unwrap_or_default();
        for (field, given, from_name) in [
            (&mut meta.map_name, &self.map, map),
            (&mut meta.zoom, &self.zoom, zoom),
        ] {
            match given {
                Some(given) => field.clone_from(given),
                // Only a name that ends in a zoom level is known to start with a map id.
                None if field.is_empty() && zoom.parse::<f64>().is_ok() => {
                    from_name.clone_into(field)
                }
                None => {}
            }
        }
        if let Some(origin) = self.origin {
            meta.origin = Point3::new(origin.at.x, origin.y.unwrap_or(meta.origin.y), origin.at.z);
        }
        meta.cell_size = self.cell_size.unwrap_or(meta.cell_size);
        ensure!(
            limits::CELL_SIZE_M.contains(&meta.cell_size),
            words::BAD_CELL_SIZE
        );
        Ok(meta)
    }

    fn read_picture(&self) -> Result<Grid, Problem> {
        let image = open_picture(&self.input)?;
        let mut exported = exported_meta(&self.input)?;
        let exported_size = exported.as_mut().and_then(picture::take_size);
        let like = self.load_like()?;
        self.check_size(
            &image,
            like.as_ref().map(picture::size_of).or(exported_size),
        )?;
        let placing_file = self.input.with_extension("json");
        let is_drawing = exported.is_some() || self.like.is_some();
        let placing = (!is_drawing && placing_file.exists())
            .then(|| Placing::read(&placing_file, image.dimensions().into()))
            .transpose()?;
        if !is_drawing
            && self.origin.is_none()
            && placing
                .as_ref()
                .is_none_or(|placing| placing.origin_px.is_none())
        {
            output::note(Lang::spoken().pick(words::UNPLACED_PICTURE));
        }
        match placing {
            Some(placing) => {
                let corner = placing
                    .origin_px
                    .map(|origin| picture::south_west(&image, placing.pixels_per_metre, origin));
                let corner = corner.unwrap_or_default();
                let meta = Meta {
                    map_name: placing.map_id,
                    origin: Point3::new(corner.x, 0.0, corner.z),
                    ..Meta::default()
                };
                self.by_brightness(&image, placing.pixels_per_metre, self.amend(meta, like)?)
            }
            None => {
                let meta = self.amend(exported.unwrap_or_default(), like)?;
                if self.brightness || self.threshold.is_some() {
                    return self.by_brightness(&image, meta.cell_size.recip(), meta);
                }
                Ok(picture::from_drawing(&image, meta)?)
            }
        }
    }

    /// A picture is placed by its south-west corner, so cropping or resizing it moves its walls.
    fn check_size(&self, image: &RgbaImage, size: Option<[u64; 2]>) -> Result<(), Problem> {
        let (width, height) = image.dimensions();
        match size.filter(|_| self.origin.is_none()) {
            Some([cols, rows]) if [cols, rows] != [width, height].map(u64::from) => {
                fail!(FileError::new(
                    &self.input,
                    words::resized(width, height, cols, rows)
                ))
            }
            _ => Ok(()),
        }
    }

    fn by_brightness(
        &self,
        image: &RgbaImage,
        pixels_per_metre: f64,
        meta: Meta,
    ) -> Result<Grid, Problem> {
        let threshold = self
            .threshold
            .unwrap_or_else(|| picture::best_threshold(image));
        output::note(words::threshold(Lang::spoken(), threshold));
        Ok(picture::from_brightness(
            image,
            pixels_per_metre,
            threshold,
            meta,
        )?)
    }
}

/// Paint programs drop what is embedded in a PNG, so its `meta` is also kept in this file beside it.
fn meta_file(png: &Path) -> PathBuf {
    png.with_added_extension("json")
}

fn exported_meta(png: &Path) -> Result<Option<Meta>, Problem> {
    let beside = meta_file(png);
    if !beside.exists() {
        return Ok(picture::embedded_meta(&files::read_bytes(
            png,
            limits::PICTURE_FILE_BYTES,
        )?));
    }
    let meta = Meta::from_json(&files::read_text(&beside, limits::GRID_META_BYTES)?);
    Ok(Some(meta.map_err(|error| FileError::new(&beside, error))?))
}

/// Refuses a `path` where [`write`] would replace one of `inputs`, or anything but a grid.
pub(in crate::cli) fn check_output(path: &Path, inputs: &[&Path]) -> Result<(), FileError> {
    let inputs = inputs.iter().copied();
    if extension(path) != "png" {
        return files::check_output(path, inputs, |_| Grid::load(path).is_ok());
    }
    // A paint program drops the `meta`, and what was painted is not to be lost.
    let bytes = || files::read_bytes(path, limits::PICTURE_FILE_BYTES).unwrap_or_default();
    files::check_output(path, inputs.clone(), |_| {
        picture::embedded_meta(&bytes()).is_some()
    })?;
    let has_meta = |_: &[u8]| exported_meta(path).is_ok();
    files::check_output(&meta_file(path), inputs, has_meta)
}

/// Writes `grid` in the format that the end of `path` names, and gives it as it was written.
pub(in crate::cli) fn write(grid: Grid, path: &Path, config: &Config) -> Result<Grid, Problem> {
    let grid = match (
        grid.floors(),
        choose::names_terrain(&path.to_string_lossy()),
    ) {
        (None, true) => fail!(FileError::new(path, words::NO_FLOORS)),
        (Some(_), false) => {
            output::note(Lang::spoken().pick(words::FLOORS_LOST));
            from_above(&grid)?
        }
        _ => grid,
    };
    write_as_named(&grid, path, config)?;
    Ok(grid)
}

fn write_as_named(grid: &Grid, path: &Path, config: &Config) -> Result<(), Problem> {
    match extension(path).as_str() {
        "npz" => terrain::save(grid, path, config)?,
        "json" => files::write_atomic(path, json::write(grid))?,
        "map" => {
            if grid.cells_of(Terrain::Unknown).next().is_some() {
                output::note(Lang::spoken().pick(words::UNKNOWN_LOST));
            }
            if grid.meta().origin.ground() != Point::default() || grid.cell_size() != 1.0 {
                output::note(Lang::spoken().pick(words::ORIGIN_LOST));
            }
            files::write_atomic(path, moving_ai::write(grid))?;
        }
        "png" => {
            files::write_atomic(path, picture::to_png(grid).map_err(words::cannot_draw)?)?;
            files::write_atomic(
                &meta_file(path),
                format!("{:#}\n", picture::meta_with_size(grid)),
            )?;
        }
        _ => fail!(FileError::new(path, words::UNKNOWN_ENDING)),
    }
    Ok(())
}

/// By its name or else by its first bytes, which only a plain file can spare.
fn is_png_or_jpeg(path: &Path) -> bool {
    let format = || {
        ImageReader::open(path)
            .ok()?
            .with_guessed_format()
            .ok()?
            .format()
    };
    matches!(extension(path).as_str(), "png" | "jpg" | "jpeg")
        || path.is_file() && matches!(format(), Some(ImageFormat::Png | ImageFormat::Jpeg))
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
