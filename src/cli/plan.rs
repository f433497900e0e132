//! `gridpilot plan`: one route, or a file of them.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;

use super::{Invocation, MapArgs, NOT_DONE, output, plan_picture, progress};
use crate::files::{check_output, is_drawing, queries, write_atomic};
use crate::geo::Spot;
use crate::grid::terrain::LinkKind;
use crate::plan::{LeapKind, Leg, NoRoute, PathQueue, Planner, Request, Route};
use crate::say::{Context, Lang, Problem, Say, fail};
use crate::words::command_help as help;
use crate::words::command_line as words;

/// How many queries may be queued or waiting for their turn to be printed.
const QUERIES_IN_HAND: usize = 2048;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    map: MapArgs,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, required_unless_present = "queries", help = help::PLAN_FROM)]
    from: Option<Spot>,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, required_unless_present = "queries", help = help::PLAN_TO)]
    to: Option<Spot>,
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "png"], help = help::PLAN_QUERIES)]
    queries: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help::PLAN_PNG)]
    png: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    if let Some(png) = &args.png {
        check_output(png, [], is_drawing)?;
    }
    let loaded = args.map.source(&context.config).load_or_demo()?;
    if loaded.is_demo {
        output::note(Lang::spoken().pick(words::ON_THE_DEMO));
    }
    let planner = Planner::new(loaded.map, &context.config);
    let request = |from: Spot, to: Spot| Request {
        banned_links: loaded.banned_links.clone(),
        ..Request::new(from, to)
    };
    match (args.queries, args.from.zip(args.to)) {
        (Some(path), _) => {
            let queries = queries::read(&path)?;
            let requests = queries.iter().map(|it| request(it.from, it.to));
            plan_many(&planner, requests, context)
        }
        (None, Some((from, to))) => {
            plan_one(&planner, &request(from, to), args.png.as_deref(), context)
        }
        (None, None) => fail!(words::NO_ENDS),
    }
}

fn plan_one(
    planner: &Planner,
    request: &Request,
    png: Option<&Path>,
    context: &Invocation,
) -> Result<ExitCode, Problem> {
    let began = Instant::now();
    let result = planner.plan(request);
    let took = began.elapsed();
    if let Some(path) = png {
        write_atomic(
            path,
            plan_picture::draw(planner, request, result.as_ref().ok())?,
        )?;
    }
    let text = match &result {
        Ok(route) => format!("{}\n{}", summary(route, took), steps(route)),
        Err(_) if context.json => String::new(),
        Err(no_route) => failure(planner, request, no_route),
    };
    context.report(&PlanReport::new(&result, took), text)?;
    Ok(if result.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(NOT_DONE)
    })
}

fn plan_many(
    planner: &Planner,
    requests: impl ExactSizeIterator<Item = Request>,
    context: &Invocation,
) -> Result<ExitCode, Problem> {
    let (total, lang) = (requests.len(), Lang::spoken());
    let bar = progress::count(lang.pick(words::PREPARING), total as u64);
    planner.prepare();
    bar.set_message(lang.pick(words::PLANNING));
    bar.reset_eta();

    let queue = PathQueue::new(context.config.planner.workers);
    let mut client = queue.context(words::NO_THREADS)?.client();
    let mut requests = requests.enumerate();
    let mut out = BufWriter::with_capacity(1 << 16, ClearOf(&bar));
    let (mut early, mut printed, mut routes) = (BTreeMap::new(), 0, 0);
    for (index, request) in requests.by_ref().take(QUERIES_IN_HAND) {
        client.submit(index, planner, request);
    }
    while let Some(answer) = client.wait() {
        early.insert(answer.mover, answer);
        while let Some(answer) = early.remove(&printed) {
            printed += 1;
            routes += usize::from(answer.result.is_ok());
            let mut line = match &answer.result {
                result if context.json => {
                    serde_json::to_string(&PlanReport::new(result, answer.took))?
                }
                Ok(route) => format!("{printed}: {}", summary(route, answer.took)),
                Err(no_route) => format!(
                    "{printed}: {}",
                    words::query_without_route(lang, &no_route.say(lang))
                ),
            };
            line.push('\n');
            out.write_all(line.as_bytes())?;
            bar.inc(1);
            if let Some((index, request)) = requests.next() {
                client.submit(index, planner, request);
            }
        }
    }
    out.flush()?;
    bar.finish_and_clear();
    if !context.json {
        output::note(words::queries_with_routes(lang, routes, total));
    }
    Ok(ExitCode::SUCCESS)
}

/// Standard output, kept clear of a progress bar on the same terminal.
struct ClearOf<'a>(&'a ProgressBar);

impl Write for ClearOf<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// A line of `plan --json`.
#[derive(Serialize)]
#[serde(untagged)]
enum PlanReport<'a> {
    Found {
        ok: bool,
        #[serde(flatten)]
        route: &'a Route,
        plan_ms: f64,
    },
    Failed {
        ok: bool,
        #[serde(flatten)]
        no_route: &'a NoRoute,
    },
}

impl<'a> PlanReport<'a> {
    fn new(result: &'a Result<Route, NoRoute>, took: Duration) -> Self {
        match result {
            Ok(route) => Self::Found {
                ok: true,
                route,
                plan_ms: took.as_nanos() as f64 / 1e6,
            },
            Err(no_route) => Self::Failed {
                ok: false,
                no_route,
            },
        }
    }
}

fn summary(route: &Route, took: Duration) -> String {
    words::route_summary(Lang::spoken(), route, took.as_secs_f64() * 1e3)
}

/// The waypoints and the notes, a line each.
fn steps(route: &Route) -> String {
    let (lang, mut steps) = (Lang::spoken(), route.steps());
    let waypoints = route.waypoints.iter().enumerate().map(|(index, spot)| {
        let step = steps.next();
        let rise_m = (step.and_then(|it| Some(it.ends[1].y? - spot.y?))).unwrap_or(0.0);
        let is_narrow = route.walks().any(|it| it.narrow_entries.contains(&index));
        let remark = match step.map(|it| (it.leg, it.leap)) {
            Some((Leg::Ride { racks }, _)) => words::ride(lang, racks.len()),
            Some((Leg::Teleport(to), _)) => words::teleport(lang, &to.name),
            Some((Leg::Link(link), _)) => match link.kind {
                LinkKind::Passage { .. } => words::link(lang, link.ends[0].distance(link.ends[1])),
                LinkKind::Lift { .. } => words::lift(lang, rise_m),
                LinkKind::Door => lang.pick(words::DOOR).into(),
                LinkKind::Ladder { .. } => words::ladder(lang, rise_m),
            },
            Some((_, Some(LeapKind::Jump))) => words::jump(lang, rise_m),
            Some((_, Some(LeapKind::Drop))) => words::drop(lang, -rise_m),
            _ if step.is_some_and(|it| it.is_swum()) => lang.pick(words::SWIM).into(),
            _ if is_narrow => lang.pick(words::NARROW_PASSAGE).into(),
            _ => String::new(),
        };
        format!("{index:>4}  {spot}  {remark}")
            .trim_end()
            .to_owned()
    });
    let notes = route
        .notes
        .iter()
        .map(|note| words::note(lang, &note.say(lang)));
    waypoints.chain(notes).collect::<Vec<_>>().join("\n")
}

fn failure(planner: &Planner, request: &Request, no_route: &NoRoute) -> String {
    let nearest = (planner.nearest_reachable(request, &|| true))
        .filter(|_| planner.outline(request, &|| true).is_none());
    let lang = Lang::spoken();
    let hint = nearest.map(|it| words::nearest_reachable(lang, it, it.distance(request.goal)));
    let lines = [words::no_route(lang, &no_route.say(lang))]
        .into_iter()
        .chain(hint);
    Vec::from_iter(lines).join("\n")
}
