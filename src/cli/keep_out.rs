//! `keep-out`: ground that routes never enter.

use std::process::ExitCode;

use serde_json::json;

use super::Invocation;
use super::map_args::WhichMap;
use crate::files::point::{parse_coordinate, to_ascii_forms};
use crate::geo::Spot;
use crate::say::{Lang, Problem, Say};
use crate::store::{Area, KeepOut, KeepOuts, Store};
use crate::words::command_help as help;
use crate::words::store_commands as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::KEEP_OUT_ADD)]
    Add {
        #[command(flatten)]
        shape: ShapeArgs,
        #[command(flatten)]
        map: WhichMap,
    },
    #[command(about = help::KEEP_OUT_LIST)]
    List(WhichMap),
    #[command(about = help::KEEP_OUT_REMOVE)]
    Remove {
        #[arg(required_unless_present = "all", help = help::KEEP_OUT_REMOVE_NUMBER)]
        number: Option<usize>,
        #[arg(long, conflicts_with = "number", help = help::KEEP_OUT_REMOVE_ALL)]
        all: bool,
        #[command(flatten)]
        map: WhichMap,
    },
}

#[derive(clap::Args)]
pub(super) struct ShapeArgs {
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::KEEP_OUT_SHAPE_FROM)]
    from: Option<Spot>,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::KEEP_OUT_SHAPE_TO)]
    to: Option<Spot>,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::KEEP_OUT_SHAPE_AT)]
    at: Option<Spot>,
    #[arg(long, value_name = "METRES", help = help::KEEP_OUT_SHAPE_RADIUS)]
    radius: Option<f64>,
    #[arg(long, value_name = "LOW,HIGH", value_parser = heights, help = help::KEEP_OUT_SHAPE_HEIGHTS)]
    heights: Option<[f64; 2]>,
}

fn heights(text: &str) -> Result<[f64; 2], Problem> {
    let text = to_ascii_forms(text);
    let numbers = text
        .split(',')
        .map(|word| parse_coordinate(word.trim()).ok());
    match Vec::from_iter(numbers)[..] {
        [Some(low), Some(high)] if low < high => Ok([low, high]),
        _ => Err(words::NOT_HEIGHTS.into()),
    }
}

impl ShapeArgs {
    fn keep_out(&self) -> Result<KeepOut, Problem> {
        let points = [self.from, self.to, self.at].into_iter().flatten();
        let mut keep_out = KeepOut::at_heights(self.area()?, points.filter_map(|point| point.y));
        keep_out.heights = self.heights.or(keep_out.heights);
        Ok(keep_out)
    }

    fn area(&self) -> Result<Area, Problem> {
        match (self.from, self.to, self.at, self.radius) {
            (Some(from), Some(to), None, None) => Ok(Area::Rect {
                from: from.at,
                to: to.at,
            }),
            (None, None, Some(centre), Some(radius_m)) => Ok(Area::Circle {
                centre: centre.at,
                radius_m,
            }),
            _ => Err(words::NOT_A_SHAPE.into()),
        }
    }
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let (Command::Add { map, .. } | Command::List(map) | Command::Remove { map, .. }) = &command;
    let map = map.id(&context.config)?;
    let stored = Store::open(&context.config).keep_outs(&map);
    match command {
        Command::List(_) => {}
        Command::Add { shape, .. } => {
            let area = shape.keep_out()?;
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
            let area = *area.ok_or_else(|| words::no_such_keep_out(&map, number))?;
            keep_outs.remove(area);
            Ok(())
        })?,
    }
    let KeepOuts { areas } = stored.load()?;
    let lang = Lang::spoken();
    let mut text = words::keep_outs(lang, areas.len(), &map);
    text.extend(
        (1..)
            .zip(&areas)
            .map(|(number, area)| format!("\n{number:4}  {}", area.say(lang))),
    );
    context.report(&json!({ "map": map, "keep_outs": areas }), text)?;
    Ok(ExitCode::SUCCESS)
}
