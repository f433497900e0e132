//! `keep-out`: ground that routes never enter.

use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::{Invocation, output};
use crate::files::point::{parse_coordinate, to_ascii_forms};
use crate::geo::Spot;
use crate::store::{Area, KeepOut, KeepOuts, Store};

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
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
    from: Option<Spot>,
    /// The opposite corner
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
    to: Option<Spot>,
    /// The centre of a circle
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
    at: Option<Spot>,
    /// Its radius
    #[arg(long, value_name = "METRES")]
    radius: Option<f64>,
    /// On a terrain, only the floors between these heights [default: within 1 m of the points' Y, or else all]
    #[arg(long, value_name = "LOW,HIGH", value_parser = heights)]
    heights: Option<[f64; 2]>,
}

fn heights(text: &str) -> anyhow::Result<[f64; 2]> {
    let text = to_ascii_forms(text);
    let numbers = text
        .split(',')
        .map(|word| parse_coordinate(word.trim()).ok());
    match Vec::from_iter(numbers)[..] {
        [Some(low), Some(high)] if low < high => Ok([low, high]),
        _ => anyhow::bail!("give two heights, the lower first, such as 3,6.5"),
    }
}

impl Shape {
    fn keep_out(&self) -> Result<KeepOut, &'static str> {
        let points = [self.from, self.to, self.at].into_iter().flatten();
        let mut keep_out = KeepOut::at_heights(self.area()?, points.filter_map(|point| point.y));
        keep_out.heights = self.heights.or(keep_out.heights);
        Ok(keep_out)
    }

    fn area(&self) -> Result<Area, &'static str> {
        match (self.from, self.to, self.at, self.radius) {
            (Some(from), Some(to), None, None) => Ok(Area::Rect {
                from: from.at,
                to: to.at,
            }),
            (None, None, Some(centre), Some(radius_m)) => Ok(Area::Circle {
                centre: centre.at,
                radius_m,
            }),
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
            let area = shape.keep_out().map_err(anyhow::Error::msg)?;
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
