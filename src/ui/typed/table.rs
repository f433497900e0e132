//! The one table of typed commands, which feeds the parser, Tab and the help.

use super::args::Args;
use super::{Errand, Mistake, Order, Spec, Switch, Tool, Weather};
use crate::geo::Spot;
use crate::grid::Terrain;
use crate::runtime::{Area, Edit, KeepOut, PilotCommand, SPEEDS};
use crate::ui::keys::Action;
use crate::words::{Lang, Text, commands, keys};

const BRUSH_RADIUS_M: f64 = 2.0;
const LARGEST_BRUSH_M: f64 = 100.0;

const fn spec(
    name: &'static str,
    arguments: &'static str,
    help: Text,
    parse: fn(&mut Args) -> Result<Order, Mistake>,
) -> Spec {
    Spec {
        name,
        arguments,
        help,
        parse,
    }
}

pub(in crate::ui) static TOPICS: [(Text, &[Spec]); 6] = [
    (commands::TOPIC_TRIPS, TRIPS),
    (commands::TOPIC_PLACES, PLACES),
    (commands::TOPIC_ROUNDS, ROUNDS),
    (commands::TOPIC_MAP, MAP),
    (commands::TOPIC_SIMULATOR, SIMULATOR),
    (commands::TOPIC_CONSOLE, CONSOLE),
];

#[rustfmt::skip]
const TRIPS: &[Spec] = &[
    spec("go", "TARGET", commands::GO, |args| Ok(Order::Go(args.target()?))),
    spec("pause", "", commands::PAUSE, |_| Ok(Order::Send(PilotCommand::Pause))),
    spec("resume", "", commands::RESUME, |_| Ok(Order::Send(PilotCommand::Resume))),
    spec("stop", "", commands::STOP, |_| Ok(Order::Act(Action::Stop))),
    spec("plan", "[on|off]", commands::PLAN,
        |args| Ok(Order::Switch(Switch::PlanOnly, args.switch()?))),
    spec("unknown", "[on|off]", commands::UNKNOWN,
        |args| Ok(Order::Switch(Switch::AllowUnknown, args.switch()?))),
    spec("nearest", "", keys::GO_NEAREST, |_| Ok(Order::Act(Action::GoNearest))),
    spec("cross", "", commands::CROSS, |_| Ok(Order::Act(Action::CrossUnknown))),
];

#[rustfmt::skip]
const PLACES: &[Spec] = &[
    spec("place add", "NAME [at X,Z]", commands::PLACE_ADD,
        |args| args.name_and_point().map(|(name, at)| Order::Library(Errand::AddPlace { name, at }))),
    spec("place import", "FILE [ITEM] [COUNT]", commands::PLACE_IMPORT, import),
    spec("place list", "", commands::PLACE_LIST, |_| Ok(Order::Library(Errand::ListPlaces))),
    spec("place remove", "PLACE", commands::PLACE_REMOVE,
        |args| Ok(Order::Library(Errand::RemovePlaces(args.rest()?.into())))),
];

#[rustfmt::skip]
const ROUNDS: &[Spec] = &[
    spec("round add", "ROUND [TARGET]", commands::ROUND_ADD,
        |args| Ok(Order::Library(Errand::AddStops { round: args.word()?.into(), stops: args.optional(Args::target)? }))),
    spec("round order", "ROUND", commands::ROUND_ORDER,
        |args| Ok(Order::Send(PilotCommand::OrderRound(args.rest()?.into())))),
    spec("round run", "ROUND", commands::ROUND_RUN, |args| start_round(args, false)),
    spec("round restart", "ROUND", commands::ROUND_RESTART, |args| start_round(args, true)),
    spec("round skip", "", commands::ROUND_SKIP, |_| Ok(Order::Send(PilotCommand::SkipStop))),
    spec("round loop", "ROUND [on|off]", commands::ROUND_LOOP,
        |args| Ok(Order::Library(Errand::Loop { round: args.word()?.into(), on: args.switch()? }))),
    spec("round show", "ROUND", commands::ROUND_SHOW,
        |args| Ok(Order::Library(Errand::ShowRound(args.rest()?.into())))),
    spec("round list", "", commands::ROUND_LIST, |_| Ok(Order::Library(Errand::ListRounds))),
    spec("round remove", "ROUND", commands::ROUND_REMOVE,
        |args| Ok(Order::Library(Errand::RemoveRound(args.rest()?.into())))),
];

#[rustfmt::skip]
const MAP: &[Spec] = &[
    spec("keep-out rect", "[X,Z X,Z]", commands::KEEP_OUT_RECT, rectangle),
    spec("keep-out circle", "[X,Z RADIUS]", commands::KEEP_OUT_CIRCLE, circle),
    spec("keep-out list", "", commands::KEEP_OUT_LIST, |_| Ok(Order::ListKeepOuts)),
    spec("keep-out remove", "[NUMBER]", commands::KEEP_OUT_REMOVE,
        |args| Ok(Order::RemoveKeepOut(args.count()))),
    spec("brush", "free|blocked|erase [RADIUS] [at X,Z]", commands::BRUSH, brush),
    spec("undo", "", keys::UNDO, |_| Ok(Order::Act(Action::Undo))),
    spec("learned", "[on|off]", commands::LEARNED,
        |args| Ok(Order::Switch(Switch::ShowLearned, args.switch()?))),
    spec("export", "FILE", commands::EXPORT, |args| Ok(Order::Export(args.rest()?.into()))),
    spec("unban", "", commands::UNBAN, |_| Ok(edit(Edit::ClearBannedLinks))),
];

#[rustfmt::skip]
const SIMULATOR: &[Spec] = &[
    spec("speed", "TIMES", commands::SPEED,
        |args| Ok(Order::Send(PilotCommand::Speed(args.number(*SPEEDS.start(), *SPEEDS.end())?)))),
    spec("obstacle", "[X,Z]", commands::OBSTACLE,
        |args| match args.optional(Args::point)? {
            Some(Spot { at, .. }) => fault(&format!("obstacle:from=[{},{}],radius_m=2", at.x, at.z)),
            None => fault("obstacle_ahead"),
        }),
    spec("shove", "", commands::SHOVE, |_| fault("shove")),
    spec("fault", "FAULT", commands::FAULT, |args| fault(args.rest()?)),
    spec("calm", "", commands::CALM, |_| Ok(Order::Send(PilotCommand::Calm))),
    spec("conditions", "[usual|random|SETTING]", commands::CONDITIONS, conditions),
];

#[rustfmt::skip]
const CONSOLE: &[Spec] = &[
    spec("look", "TARGET", commands::LOOK, |args| Ok(Order::Look(args.target()?))),
    spec("language", "en|zh", commands::LANGUAGE,
        |args| args.one_of(&[("en", Lang::En), ("zh", Lang::Zh)]).map(Order::Language)),
    spec("log", "", keys::LOG, |_| Ok(Order::Act(Action::Log))),
    spec("help", "", keys::HELP, |_| Ok(Order::Act(Action::Help))),
    spec("quit", "", keys::QUIT, |_| Ok(Order::Act(Action::Quit))),
];

fn edit(edit: Edit) -> Order {
    Order::Send(PilotCommand::Edit(edit))
}

fn import(args: &mut Args) -> Result<Order, Mistake> {
    let file = args.word()?.into();
    let (item, limit) = match args.count() {
        Some(limit) => (None, Some(limit)),
        None => (args.optional(Args::word)?.map(str::to_owned), args.count()),
    };
    Ok(Order::Library(Errand::Import { file, item, limit }))
}

fn start_round(args: &mut Args, restart: bool) -> Result<Order, Mistake> {
    let name = args.rest()?.to_owned();
    Ok(Order::Send(PilotCommand::StartRound { name, restart }))
}

fn spot(numbers: &[f64]) -> Result<Spot, Mistake> {
    Spot::try_from(numbers.to_vec()).map_err(|_| Mistake::Usage)
}

fn keep_out(area: Area, heights: impl IntoIterator<Item = f64>) -> Order {
    edit(Edit::AddKeepOut(KeepOut::at_heights(area, heights)))
}

fn rectangle(args: &mut Args) -> Result<Order, Mistake> {
    let Some(numbers) = args.optional(Args::coordinates)? else {
        return Ok(Order::UseTool(Tool::Rect));
    };
    // With five, there is no telling which corner has the height.
    let (from, to) = match numbers.split_at(numbers.len() / 2) {
        (from, to) if from.len() == to.len() => (spot(from)?, spot(to)?),
        _ => return Err(Mistake::Usage),
    };
    let area = Area::Rect {
        from: from.at,
        to: to.at,
    };
    Ok(keep_out(area, from.y.into_iter().chain(to.y)))
}

fn circle(args: &mut Args) -> Result<Order, Mistake> {
    match args.optional(Args::coordinates)?.as_deref() {
        None => Ok(Order::UseTool(Tool::Circle)),
        Some(&[ref centre @ .., radius_m]) if radius_m > 0.0 => {
            let Spot { at: centre, y } = spot(centre)?;
            Ok(keep_out(Area::Circle { centre, radius_m }, y))
        }
        Some(_) => Err(Mistake::Usage),
    }
}

fn brush(args: &mut Args) -> Result<Order, Mistake> {
    let terrain = args.one_of(&[
        ("free", Some(Terrain::Free)),
        ("blocked", Some(Terrain::Blocked)),
        ("erase", None),
    ])?;
    let mut placed = args.keyword("at");
    let mut radius_m = BRUSH_RADIUS_M;
    if !placed && !args.is_empty() {
        radius_m = args.number(0.1, LARGEST_BRUSH_M)?;
        placed = args.keyword("at");
    }
    if !placed {
        return Ok(Order::UseTool(Tool::Brush { terrain, radius_m }));
    }
    let centre = args.point()?;
    Ok(edit(Edit::Brush {
        centres: vec![centre],
        radius_m,
        terrain,
    }))
}

fn fault(text: &str) -> Result<Order, Mistake> {
    match text.parse() {
        Ok(fault) => Ok(Order::Send(PilotCommand::Inject(fault))),
        Err(error) => Err(Mistake::Other(format!("{error}"))),
    }
}

fn conditions(args: &mut Args) -> Result<Order, Mistake> {
    let named = args
        .optional(|args| args.one_of(&[("usual", Weather::Usual), ("random", Weather::Random)]));
    Ok(Order::Conditions(match named {
        Ok(weather) => weather.unwrap_or(Weather::Show),
        Err(_) => Weather::Set(args.rest()?.to_owned()),
    }))
}
