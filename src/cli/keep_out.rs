//! `keep-out`: ground that routes never enter.

use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::{Invocation, output};
use crate::geo::Point;
use crate::store::{Area, KeepOuts, Store};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Add a rectangle (--from and --to) or a circle (--at and --radius)
    Add {
        #[command(flatten)]
        shape: Shape,
        #[command(flatten)]
        map: WhichMap,
    },
    /// List the keep-outs of a map
    List(WhichMap),
    /// Remove one, by its number in the list
    Remove {
        /// The keep-out
        #[arg(required_unless_present = "all")]
        number: Option<usize>,
        /// Remove every one on the map
        #[arg(long, conflicts_with = "number")]
        all: bool,
        #[command(flatten)]
        map: WhichMap,
    },
}

#[derive(clap::Args)]
pub(super) struct Shape {
    /// One corner of a rectangle
    #[arg(long, value_name = "X,Z", value_parser = super::point)]
    from: Option<Point>,
    /// The opposite corner
    #[arg(long, value_name = "X,Z", value_parser = super::point)]
    to: Option<Point>,
    /// The centre of a circle
    #[arg(long, value_name = "X,Z", value_parser = super::point)]
    at: Option<Point>,
    /// Its radius
    #[arg(long, value_name = "METRES")]
    radius: Option<f64>,
}

impl Shape {
    fn area(&self) -> Result<Area, &'static str> {
        match (self.from, self.to, self.at, self.radius) {
            (Some(from), Some(to), None, None) => Ok(Area::Rect { from, to }),
            (None, None, Some(centre), Some(radius_m)) => Ok(Area::Circle { centre, radius_m }),
            _ => Err(
                "give --from X,Z --to X,Z for a rectangle, or --at X,Z --radius METRES for a circle",
            ),
        }
    }
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let (Command::Add { map, .. } | Command::List(map) | Command::Remove { map, .. }) = &command;
    let map = map.id(&context.config)?;
    let stored = Store::open(&context.config).keep_outs(&map);
    match command {
        Command::List(_) => {}
        Command::Add { shape, .. } => {
            let area = shape.area().map_err(anyhow::Error::msg)?;
            stored.change(|keep_outs| keep_outs.add(area))?;
        }
        Command::Remove { number: None, .. } => {
            stored.change(|keep_outs| keep_outs.areas.clear())?
        }
        Command::Remove {
            number: Some(number),
            ..
        } => stored.update(|keep_outs| {
            let area = keep_outs.areas.get(number.wrapping_sub(1));
            let area = *area.ok_or(format!(
                "{map} has no keep-out {number}; `gridpilot keep-out list` numbers them"
            ))?;
            keep_outs.remove(area);
            Ok(())
        })?,
    }
    let KeepOuts { areas } = stored.load()?;
    let mut text = format!("{} on {map}", output::counted(areas.len(), "keep-out"));
    text.extend(
        (1..)
            .zip(&areas)
            .map(|(number, area)| format!("\n{number:4}  {area}")),
    );
    context.report(&json!({ "map": map, "keep_outs": areas }), text)?;
    Ok(ExitCode::SUCCESS)
}
