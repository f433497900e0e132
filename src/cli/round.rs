//! `round`: lists of stops.

use std::process::ExitCode;

use serde_json::{Map, json};

use super::map_args::WhichMap;
use super::round_text::{described, summary};
use super::{Invocation, output, round_import, round_run};
use crate::files::point::parse_point;
use crate::geo::Spot;
use crate::nav::{Items, Key};
use crate::say::{self, Lang, Problem};
use crate::store::history::LastRuns;
use crate::store::{Place, Places, Realm, Round, RoundFile, Stop, Store};
use crate::words::{command_help as help, day};

use crate::words::store_commands as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::ROUND_NEW)]
    New {
        #[command(flatten)]
        stops: StopsArgs,
        #[command(flatten)]
        map: WhichMap,
        #[arg(long = "loop", help = help::ROUND_NEW_LOOPING)]
        looping: bool,
        #[command(flatten)]
        reach: ReachArg,
        #[arg(long, help = help::ROUND_NEW_FORCE)]
        force: bool,
    },
    #[command(about = help::ROUND_ADD)]
    Add(StopsArgs),
    #[command(about = help::ROUND_IMPORT)]
    Import(round_import::Args),
    #[command(about = help::ROUND_SET)]
    Set(SetArgs),
    #[command(about = help::ROUND_ORDER)]
    Order(round_run::OrderArgs),
    #[command(about = help::ROUND_RUN)]
    Run(Box<round_run::RunArgs>),
    #[command(about = help::ROUND_LIST)]
    List,
    #[command(about = help::ROUND_SHOW)]
    Show {
        #[arg(help = help::ROUND_NAME)]
        round: String,
    },
    #[command(about = help::ROUND_REMOVE)]
    Remove {
        #[arg(help = help::ROUND_NAME)]
        round: String,
    },
}

#[derive(clap::Args)]
pub(super) struct StopsArgs {
    #[arg(help = help::ROUND_STOPS)]
    round: String,
    #[arg(value_name = "PLACE", required_unless_present = "points", help = help::ROUND_STOPS_PLACES)]
    places: Vec<String>,
    #[arg(long = "at", value_name = "X,[Y,]Z", value_parser = super::point, help = help::ROUND_STOPS_POINTS)]
    points: Vec<Spot>,
    #[command(flatten)]
    stop: StopArgs,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true)
    .args(["gather", "radius", "wait", "key", "presses", "reach"]))]
pub(super) struct SetArgs {
    #[arg(help = help::ROUND_STOPS)]
    round: String,
    #[arg(value_name = "STOP", help = help::ROUND_SET_STOPS)]
    stops: Vec<String>,
    #[command(flatten)]
    stop: StopArgs,
    #[command(flatten)]
    reach: ReachArg,
}

/// What happens at each of some stops. What is not given stays as it is.
#[derive(clap::Args)]
pub(super) struct StopArgs {
    #[arg(long, value_name = "ITEM", value_parser = super::trip::item, help = help::ROUND_STOP_GATHER)]
    gather: Option<String>,
    #[arg(long, value_name = "METRES", value_parser = metres, help = help::ROUND_STOP_RADIUS)]
    radius: Option<OrNone<f64>>,
    #[arg(long, value_name = "SECONDS", help = help::ROUND_STOP_WAIT)]
    wait: Option<f64>,
    #[arg(long, value_parser = key, help = help::ROUND_STOP_KEY)]
    key: Option<OrNone<Key>>,
    #[arg(long, value_name = "N", help = help::ROUND_STOP_PRESSES)]
    presses: Option<u32>,
}

#[derive(clap::Args)]
pub(super) struct ReachArg {
    #[arg(long, value_name = "METRES", value_parser = metres, help = help::ROUND_REACH)]
    reach: Option<OrNone<f64>>,
}

/// A value, or the word `none`.
#[derive(Clone, Copy)]
struct OrNone<T>(Option<T>);

fn metres(text: &str) -> Result<OrNone<f64>, Problem> {
    match text.parse() {
        Ok(metres) => Ok(OrNone(Some(metres))),
        Err(_) if text == "none" => Ok(OrNone(None)),
        Err(_) => Err(words::NOT_METRES.into()),
    }
}

fn key(name: &str) -> Result<OrNone<Key>, Problem> {
    let name = Some(name.to_lowercase()).filter(|name| name != "none");
    Ok(OrNone(serde_json::from_value(json!(name))?))
}

impl StopArgs {
    pub(super) fn apply(&self, stops: &mut [Stop]) {
        for stop in stops {
            stop.radius_m = self.radius.map_or(stop.radius_m, |given| given.0);
            stop.wait_s = self.wait.unwrap_or(stop.wait_s);
            match (self.key, self.presses) {
                (Some(given), _) => stop.set_key(given.0),
                (None, Some(_)) => stop.key = stop.key.or(Some(Key::Interact)),
                (None, None) => {}
            }
            match self.gather.as_deref() {
                Some("none") => (stop.item, stop.key) = (None, self.key.and_then(|given| given.0)),
                Some(item) => stop.item = Some(item.to_owned()),
                None => {}
            }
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
    fn apply(&self, round: &mut Round) -> Result<(), Problem> {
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
    fn add_to(&self, round: &mut Round, known: &Places, items: &Items) -> Result<(), Problem> {
        let unnamed = |at| Place::new("", "", at);
        let mut places = Vec::new();
        for pattern in &self.places {
            match parse_point(pattern) {
                Ok(at) => places.push(unnamed(at)),
                Err(_) => places.extend(known.select(&round.map, pattern)?),
            }
        }
        places.extend(self.points.iter().copied().map(unnamed));
        let stops = round.add_places(&places)?;
        stops.iter_mut().for_each(|it| it.gather_its_place(items));
        self.stop.apply(stops);
        Ok(())
    }
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let store = Store::open(&context.config);
    let lang = Lang::spoken();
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
            (round.map, round.looping) = (map.named(&context.config)?.unwrap_or_default(), looping);
            stops.add_to(
                &mut round,
                &store.places().load()?,
                &Items::known(&context.config)?,
            )?;
            let file = store.round(&stops.round);
            file.create(round, force)?;
            show(&file, context)?;
        }
        Command::Add(stops) => {
            let (file, places) = (store.round(&stops.round), store.places().load()?);
            let items = Items::known(&context.config)?;
            file.update(|round| stops.add_to(round, &places, &items))?;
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
            let [played, rehearsed] = [Realm::Game, Realm::Simulator].map(|world| {
                let runs = store.history(world).last_runs().load();
                runs.map_err(say::warn).unwrap_or_default()
            });
            let last_run = |name| {
                let rehearsal = || rehearsed.of(name).map(|run| day::rehearsed(lang, run));
                let run = played.of(name).map(|run| day::last_run(lang, run));
                run.or_else(rehearsal).map(|it| format!("\n    {it}"))
            };
            let line = |name| match store.round(name).load() {
                Ok(round) => summary(name, &round) + &last_run(name).unwrap_or_default(),
                Err(error) => words::unreadable(lang, name, error),
            };
            let text = output::lines_or(
                names.iter().map(String::as_str).map(line),
                lang.pick(words::NO_ROUNDS),
            );
            let by_name = |runs: &LastRuns| {
                Map::from_iter(
                    names
                        .iter()
                        .filter_map(|it| Some((it.clone(), json!(runs.of(it)?)))),
                )
            };
            let value = json!({
                "rounds": names,
                "last_runs": by_name(&played),
                "last_rehearsals": by_name(&rehearsed),
            });
            context.report(&value, text)?;
        }
        Command::Show { round } => show(&store.round(&round), context)?,
        Command::Remove { round } => {
            let file = store.round(&round);
            file.remove()?;
            context.report(
                &json!({ "removed": file.name }),
                words::round_removed(lang, &file.path),
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn show(file: &RoundFile, context: &Invocation) -> Result<(), Problem> {
    let (value, text) = described(file, &file.load()?);
    Ok(context.report(&value, text)?)
}
