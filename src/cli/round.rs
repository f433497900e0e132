//! `round`: lists of stops.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::map_args::WhichMap;
use super::{Invocation, output, round_import, round_run};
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
        #[command(flatten)]
        reach: ReachArg,
        /// Replace the round if it exists
        #[arg(long)]
        force: bool,
    },
    /// Add stops to the end of a round
    Add(StopsArgs),
    /// Make a round of a MaaEnd route, or take in a shared one
    Import(round_import::Args),
    /// Change what is done at a round's stops, or its reach
    Set(SetArgs),
    /// Put the stops in the order of least route cost
    Order(round_run::OrderArgs),
    /// Visit the stops, going on from where an interrupted run left off
    Run(Box<round_run::RunArgs>),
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

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true)
    .args(["radius", "wait", "key", "presses", "reach"]))]
pub(super) struct SetArgs {
    /// The round's name, or the path of a .toml file
    round: String,
    /// Stops by number, as 3 or 3-7, or by name, perhaps with a final * [default: all]
    #[arg(value_name = "STOP")]
    stops: Vec<String>,
    #[command(flatten)]
    stop: StopArgs,
    #[command(flatten)]
    reach: ReachArg,
}

/// What happens at each of some stops. What is not given stays as it is.
#[derive(clap::Args)]
pub(super) struct StopArgs {
    /// How near counts as there; none is nav.goal_radius_m
    #[arg(long, value_name = "METRES", value_parser = metres)]
    radius: Option<OrNone<f64>>,
    /// How long to stay
    #[arg(long, value_name = "SECONDS")]
    wait: Option<f64>,
    /// A control to press on arrival, such as interact or jump, or none
    #[arg(long, value_parser = key)]
    key: Option<OrNone<Key>>,
    /// How often to press it; with no key, interact is pressed
    #[arg(long, value_name = "N")]
    presses: Option<u32>,
}

#[derive(clap::Args)]
pub(super) struct ReachArg {
    /// How much unknown ground a trip may cross at each end; a new round has 30, and none is planner.end_reach_m
    #[arg(long, value_name = "METRES", value_parser = metres)]
    reach: Option<OrNone<f64>>,
}

/// A value, or the word `none`.
#[derive(Clone, Copy)]
struct OrNone<T>(Option<T>);

fn metres(text: &str) -> Result<OrNone<f64>, &'static str> {
    match text.parse() {
        Ok(metres) => Ok(OrNone(Some(metres))),
        Err(_) if text == "none" => Ok(OrNone(None)),
        Err(_) => Err("give a number of metres, or none"),
    }
}

fn key(name: &str) -> Result<OrNone<Key>, String> {
    serde_json::from_value(json!(
        Some(name.to_lowercase()).filter(|name| name != "none")
    ))
    .map(OrNone)
    .map_err(|error| crate::files::in_plain_words(&error.to_string()))
}

impl StopArgs {
    pub(super) fn apply(&self, stops: &mut [Stop]) {
        for stop in stops {
            stop.radius_m = self.radius.map_or(stop.radius_m, |given| given.0);
            stop.wait_s = self.wait.unwrap_or(stop.wait_s);
            stop.key = match (self.key, self.presses) {
                (Some(given), _) => given.0,
                (None, Some(_)) => stop.key.or(Some(Key::Interact)),
                (None, None) => stop.key,
            };
            stop.presses = stop.key.map_or(1, |_| self.presses.unwrap_or(stop.presses));
        }
    }
}

impl ReachArg {
    pub(super) fn apply(&self, round: &mut Round) {
        round.reach_m = self.reach.map_or(round.reach_m, |given| given.0);
    }
}

impl SetArgs {
    fn apply(&self, round: &mut Round) -> Result<(), String> {
        self.reach.apply(round);
        if self.stops.is_empty() {
            self.stop.apply(&mut round.stops);
        }
        for which in &self.stops {
            for index in round.select(which)? {
                self.stop.apply(&mut round.stops[index..=index]);
            }
        }
        Ok(())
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
            reach,
            force,
        } => {
            let mut round = Round::made();
            reach.apply(&mut round);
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
        Command::Import(args) => round_import::run(args, context)?,
        Command::Set(args) => {
            let file = store.round(&args.round);
            file.update(|round| args.apply(round))?;
            show(&file, context)?;
        }
        Command::Order(args) => return round_run::order(args, context),
        Command::Run(args) => return round_run::run(*args, context),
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
    let stops = output::counted(round.stops.len(), "stop");
    if round.looping {
        format!("{stops} on {map}, looping")
    } else {
        format!("{stops} on {map}, once")
    }
}

fn show(file: &RoundFile, context: &Invocation) -> anyhow::Result<()> {
    let (value, text) = described(file, &file.load()?);
    Ok(context.report(&value, text)?)
}

pub(super) fn described(file: &RoundFile, round: &Round) -> (Value, String) {
    let mut text = format!("{}: {}", file.path.display(), summary(round));
    text.extend(round.reach_m.map(|reach_m| format!("; reach {reach_m} m")));
    for (number, stop) in (1..).zip(&round.stops) {
        let (at, height) = (stop.at(), output::height(stop.spot().y));
        text += &format!(
            "\n{number:4} {:9.1} {:9.1}  {}{height}",
            at.x, at.z, stop.name
        );
        text.extend(details(stop).into_iter().flatten());
    }
    let mut value = json!(round);
    value["name"] = json!(file.name);
    value["file"] = json!(file.path.to_string_lossy());
    (value, text)
}

fn details(stop: &Stop) -> [Option<String>; 5] {
    let lines = stop.via.iter().flat_map(|stretch| stretch.windows(2));
    let drawn_m: f64 = lines.map(|ends| ends[0].at.distance(ends[1].at)).sum();
    [
        stop.teleport.map(|to| format!("; teleport to ({to})")),
        (drawn_m >= 0.5).then(|| format!("; {drawn_m:.0} m drawn")),
        (stop.radius_m).map(|radius_m| format!("; within {radius_m} m")),
        stop.key.map(|key| match stop.presses {
            1 => format!("; press {}", json!(key)),
            presses => format!("; press {} {presses} times", json!(key)),
        }),
        (stop.wait_s > 0.0).then(|| format!("; wait {} s", stop.wait_s)),
    ]
}
