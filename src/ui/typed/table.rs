//! The one table of typed commands, which feeds the parser, Tab and the help.

use super::args::TypedArgs;
use super::{ConditionsOrder, DragTool, LibraryOrder, Mistake, Order, Spec, Switch, day, stops};
use crate::config::MOST_REACH_M;
use crate::geo::Spot;
use crate::grid::Terrain;
use crate::runtime::{Area, Edit, KeepOut, PilotCommand, SPEEDS};
use crate::ui::keys::Action;
use crate::ui::typed::Listing;
use crate::words::commands::*;
use crate::words::{Lang, Text};

const BRUSH_RADIUS_M: f64 = 2.0;
const LARGEST_BRUSH_M: f64 = 100.0;

const fn spec(wording: Wording, parse: fn(&mut TypedArgs) -> Result<Order, Mistake>) -> Spec {
    Spec { wording, parse }
}

pub(in crate::ui) static TOPICS: [(Text, &[Spec]); 6] = [
    (TOPIC_TRIPS, TRIPS),
    (TOPIC_PLACES, PLACES),
    (TOPIC_ROUNDS, ROUNDS),
    (TOPIC_MAP, MAP),
    (TOPIC_SIMULATOR, SIMULATOR),
    (TOPIC_CONSOLE, CONSOLE),
];

#[rustfmt::skip]
const TRIPS: &[Spec] = &[
    spec(GO, |args| Ok(Order::Go(args.target()?))),
    spec(PAUSE, |_| Ok(Order::Send(PilotCommand::Pause))),
    spec(RESUME, |_| Ok(Order::Send(PilotCommand::Resume))),
    spec(STOP, |_| Ok(Order::Stop)),
    spec(PLAN, |args| Ok(Order::Switch(Switch::PlanOnly, args.switch()?))),
    spec(UNKNOWN, |args| Ok(Order::Switch(Switch::AllowUnknown, args.switch()?))),
    spec(NEAREST, |_| Ok(Order::Act(Action::GoNearest))),
    spec(CROSS, |_| Ok(Order::Act(Action::CrossUnknown))),
];

#[rustfmt::skip]
const PLACES: &[Spec] = &[
    spec(PLACE_ADD,
        |args| args.name_and_point().map(|(name, at)| Order::Library(LibraryOrder::AddPlace { name, at }))),
    spec(PLACE_IMPORT, import),
    spec(PLACE_LIST, |_| Ok(Order::List(Listing::Places))),
    spec(PLACE_REMOVE, |args| Ok(Order::Library(LibraryOrder::RemovePlaces(args.rest()?.into())))),
    spec(TELEPORT_LIST, |_| Ok(Order::List(Listing::Teleports))),
    spec(TELEPORT_LOCK, |args| Ok(Order::LockTeleport(args.rest()?.into(), true))),
    spec(TELEPORT_UNLOCK, |args| Ok(Order::LockTeleport(args.rest()?.into(), false))),
];

#[rustfmt::skip]
const ROUNDS: &[Spec] = &[
    spec(GATHER, day::gather),
    spec(HISTORY, |_| Ok(Order::List(Listing::History))),
    spec(ROUND_ADD,
        |args| Ok(Order::Library(LibraryOrder::AddStops { round: args.word()?.into(), stops: args.optional(TypedArgs::target)? }))),
    spec(ROUND_SET,
        |args| Ok(Order::Library(LibraryOrder::SetStops { round: args.word()?.into(), change: stops::change(args)? }))),
    spec(ROUND_REACH,
        |args| Ok(Order::Library(LibraryOrder::Reach { round: args.word()?.into(), metres: args.number(0.0, MOST_REACH_M)? }))),
    spec(ROUND_LOOP,
        |args| Ok(Order::Library(LibraryOrder::Loop { round: args.word()?.into(), on: args.switch()? }))),
    spec(ROUND_ORDER, |args| Ok(Order::Send(PilotCommand::OrderRound(args.rest()?.into())))),
    spec(ROUND_RUN, |args| day::rounds(args, false)),
    spec(ROUND_RESTART, |args| day::rounds(args, true)),
    spec(ROUND_SKIP, |_| Ok(Order::Send(PilotCommand::SkipStop))),
    spec(ROUND_RETRY, |_| Ok(Order::Act(Action::Retry))),
    spec(ROUND_RECORD,
        |args| Ok(Order::Send(PilotCommand::ToggleRecording(args.optional(TypedArgs::rest)?.map(str::to_owned))))),
    spec(ROUND_MARK, |_| Ok(Order::Send(PilotCommand::MarkStop))),
    spec(ROUND_SHOW, |args| Ok(Order::List(Listing::Stops(args.rest()?.into())))),
    spec(ROUND_LIST, |_| Ok(Order::List(Listing::Rounds))),
    spec(ROUND_REMOVE, |args| Ok(Order::Library(LibraryOrder::RemoveRound(args.rest()?.into())))),
];

#[rustfmt::skip]
const MAP: &[Spec] = &[
    spec(MAP_LIST, |_| Ok(Order::List(Listing::Maps))),
    spec(MAP_OPEN, |args| Ok(Order::OpenMap(args.rest()?.into()))),
    spec(KEEP_OUT_RECT, rectangle),
    spec(KEEP_OUT_CIRCLE, circle),
    spec(KEEP_OUT_LIST, |_| Ok(Order::List(Listing::KeepOuts))),
    spec(KEEP_OUT_REMOVE, |args| Ok(Order::RemoveKeepOut(args.count()))),
    spec(BRUSH, brush),
    spec(UNDO, |_| Ok(Order::Act(Action::Undo))),
    spec(LEARNED, |args| Ok(Order::Switch(Switch::ShowLearned, args.switch()?))),
    spec(PICTURE, |args| Ok(Order::Switch(Switch::ShowPicture, args.switch()?))),
    spec(EXPORT, |args| Ok(Order::Export(args.rest()?.into()))),
    spec(UNBAN, |_| Ok(edit(Edit::ClearBannedLinks))),
];

#[rustfmt::skip]
const SIMULATOR: &[Spec] = &[
    spec(SPEED, |args| Ok(Order::Send(PilotCommand::Speed(args.number(*SPEEDS.start(), *SPEEDS.end())?)))),
    spec(OBSTACLE,
        |args| match args.optional(TypedArgs::point)? {
            Some(Spot { at, .. }) => fault(&format!("obstacle:from=[{},{}],radius_m=2", at.x, at.z)),
            None => fault("obstacle_ahead"),
        }),
    spec(SHOVE, |_| fault("shove")),
    spec(FAULT, |args| fault(args.rest()?)),
    spec(CALM, |_| Ok(Order::Send(PilotCommand::Calm))),
    spec(CONDITIONS, conditions),
];

#[rustfmt::skip]
const CONSOLE: &[Spec] = &[
    spec(LOOK, |args| Ok(Order::Look(args.target()?))),
    spec(REPLAY, |args| Ok(Order::Replay(args.optional(TypedArgs::rest)?.map(Into::into)))),
    spec(REPLAY_LIST, |_| Ok(Order::List(Listing::Recordings))),
    spec(LANGUAGE, |args| args.one_of(&[(ENGLISH, Lang::En), (CHINESE, Lang::Zh)]).map(Order::Language)),
    spec(STATES, |_| Ok(Order::Act(Action::States))),
    spec(LOG, |_| Ok(Order::Act(Action::Log))),
    spec(HELP, |_| Ok(Order::Act(Action::Help))),
    spec(QUIT, |_| Ok(Order::Act(Action::Quit))),
];

fn edit(edit: Edit) -> Order {
    Order::Send(PilotCommand::Edit(edit))
}

fn import(args: &mut TypedArgs) -> Result<Order, Mistake> {
    let file = args.word()?.into();
    let (item, limit) = match args.count() {
        Some(limit) => (None, Some(limit)),
        None => (
            args.optional(TypedArgs::word)?.map(str::to_owned),
            args.count(),
        ),
    };
    Ok(Order::Library(LibraryOrder::Import { file, item, limit }))
}

fn spot(numbers: &[f64]) -> Result<Spot, Mistake> {
    Spot::try_from(numbers.to_vec()).map_err(|_| Mistake::Usage)
}

fn keep_out(area: Area, heights: impl IntoIterator<Item = f64>) -> Order {
    edit(Edit::AddKeepOut(KeepOut::at_heights(area, heights)))
}

fn rectangle(args: &mut TypedArgs) -> Result<Order, Mistake> {
    let Some(numbers) = args.optional(TypedArgs::coordinates)? else {
        return Ok(Order::UseTool(DragTool::Rect));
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

fn circle(args: &mut TypedArgs) -> Result<Order, Mistake> {
    match args.optional(TypedArgs::coordinates)?.as_deref() {
        None => Ok(Order::UseTool(DragTool::Circle)),
        Some(&[ref centre @ .., radius_m]) if radius_m > 0.0 => {
            let Spot { at: centre, y } = spot(centre)?;
            Ok(keep_out(Area::Circle { centre, radius_m }, y))
        }
        Some(_) => Err(Mistake::Usage),
    }
}

fn brush(args: &mut TypedArgs) -> Result<Order, Mistake> {
    let terrain = args.one_of(&[
        (FREE, Some(Terrain::Free)),
        (BLOCKED, Some(Terrain::Blocked)),
        (ERASE, None),
    ])?;
    let mut placed = args.keyword(AT);
    let mut radius_m = BRUSH_RADIUS_M;
    if !placed && !args.is_empty() {
        radius_m = args.number(0.1, LARGEST_BRUSH_M)?;
        placed = args.keyword(AT);
    }
    if !placed {
        return Ok(Order::UseTool(DragTool::Brush { terrain, radius_m }));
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
        Err(error) => Err(Mistake::Other(error)),
    }
}

fn conditions(args: &mut TypedArgs) -> Result<Order, Mistake> {
    let named = args.optional(|args| {
        args.one_of(&[
            (USUAL, ConditionsOrder::Usual),
            (RANDOM, ConditionsOrder::Random),
        ])
    });
    Ok(Order::Conditions(match named {
        Ok(weather) => weather.unwrap_or(ConditionsOrder::Show),
        Err(_) => ConditionsOrder::Set(args.rest()?.to_owned()),
    }))
}
