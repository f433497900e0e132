//! `round`: lists of stops.

use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::{Invocation, output, round_run};
use crate::files::point::parse_point;
use crate::geo::Spot;
use crate::nav::Key;
use crate::store::{Place, Places, Round, RoundFile, Stop, Store};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Make a round from places and points
    New {
        #[command(flatten)]
        stops: StopsArgs,
        #[command(flatten)]
        map: WhichMap,
        /// Start again after the last stop
        #[arg(long = "loop")]
        looping: bool,
        /// Replace the round if it exists
        #[arg(long)]
        force: bool,
    },
    /// Add stops to the end of a round
    Add(StopsArgs),
    /// Put the stops in the order of least route cost
    Order(round_run::OrderArgs),
    /// Visit the stops, going on from where an interrupted run left off
    Run(round_run::RunArgs),
    /// List the stored rounds
    List,
    /// Check a round and print its stops
    Show {
        /// Its name, or the path of a .toml file
        round: String,
    },
    /// Delete a round
    Remove {
        /// Its name, or the path of a .toml file
        round: String,
    },
}

#[derive(clap::Args)]
pub(super) struct StopsArgs {
    /// The round's name, or the path of a .toml file
    round: String,
    /// Places by name, or points as "(X,Z)" or "(X,Y,Z)"; a final * takes every name that starts that way
    #[arg(value_name = "PLACE", required_unless_present = "points")]
    places: Vec<String>,
    /// A stop at this point, after the places; may be repeated
    #[arg(long = "at", value_name = "X,[Y,]Z", value_parser = super::point)]
    points: Vec<Spot>,
    #[command(flatten)]
    stop: StopArgs,
}

/// What happens at each of some new stops.
#[derive(clap::Args)]
pub(super) struct StopArgs {
    /// How near counts as there [default: nav.goal_radius_m]
    #[arg(long, value_name = "METRES")]
    radius: Option<f64>,
    /// How long to stay
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    wait: f64,
    /// A control to press on arrival, such as interact or jump
    #[arg(long, value_parser = key)]
    key: Option<Key>,
}

fn key(name: &str) -> Result<Key, String> {
    serde_json::from_value(json!(name))
        .map_err(|error| crate::files::in_plain_words(&error.to_string()))
}

impl StopArgs {
    pub(super) fn apply(&self, stops: &mut [Stop]) {
        for stop in stops {
            (stop.radius_m, stop.wait_s, stop.key) = (self.radius, self.wait, self.key);
        }
    }
}

impl StopsArgs {
    fn add_to(&self, round: &mut Round, known: &Places) -> Result<(), String> {
        let unnamed = |at| Place::new("", "", at);
        let mut places = Vec::new();
        for pattern in &self.places {
            match parse_point(pattern) {
                Ok(at) => places.push(unnamed(at)),
                Err(_) => places.extend(known.select(&round.map, pattern)?),
            }
        }
        places.extend(self.points.iter().copied().map(unnamed));
        self.stop.apply(round.add_places(&places)?);
        Ok(())
    }
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let store = Store::open(&context.config);
    match command {
        Command::New {
            stops,
            map,
            looping,
            force,
        } => {
            let mut round = Round::default();
            (round.map, round.looping) = (map.named()?.unwrap_or_default(), looping);
            stops
                .add_to(&mut round, &store.places().load()?)
                .map_err(anyhow::Error::msg)?;
            let file = store.round(&stops.round);
            file.create(round, force)?;
            show(&file, context)?;
        }
        Command::Add(stops) => {
            let (file, places) = (store.round(&stops.round), store.places().load()?);
            file.update(|round| stops.add_to(round, &places))?;
            show(&file, context)?;
        }
        Command::Order(args) => return round_run::order(args, context),
        Command::Run(args) => return round_run::run(args, context),
        Command::List => {
            let names = store.round_names();
            let line = |name: &String| match store.round(name).load() {
                Ok(round) => format!("{name}: {}", summary(&round)),
                Err(error) => format!("{name}: {error}"),
            };
            let text = output::lines_or(
                names.iter().map(line),
                "No rounds; see `gridpilot round new`",
            );
            context.report(&json!({ "rounds": names }), text)?;
        }
        Command::Show { round } => show(&store.round(&round), context)?,
        Command::Remove { round } => {
            let file = store.round(&round);
            file.remove()?;
            context.report(
                &json!({ "removed": file.name }),
                format!("Removed {}", file.path.display()),
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn summary(round: &Round) -> String {
    let map = if round.map.is_empty() {
        "any map"
    } else {
        &round.map
    };
    let laps = if round.looping { "looping" } else { "once" };
    format!(
        "{} on {map}, {laps}",
        output::counted(round.stops.len(), "stop")
    )
}

fn show(file: &RoundFile, context: &Invocation) -> anyhow::Result<()> {
    let round = file.load()?;
    let mut text = format!("{}: {}", file.path.display(), summary(&round));
    for (number, stop) in (1..).zip(&round.stops) {
        text += &format!(
            "\n{number:4} {:9.1} {:9.1}  {}{}",
            stop.at().x,
            stop.at().z,
            stop.name,
            output::height(stop.spot().y)
        );
        text.extend(
            stop.radius_m
                .map(|radius_m| format!("; within {radius_m} m")),
        );
        text.extend(stop.key.map(|key| format!("; press {}", json!(key))));
        text.extend((stop.wait_s > 0.0).then(|| format!("; wait {} s", stop.wait_s)));
    }
    let mut value = json!(round);
    value["name"] = json!(file.name);
    value["file"] = json!(file.path.to_string_lossy());
    Ok(context.report(&value, text)?)
}
