//! The background task that runs trips: commands in, events and snapshots out.
//!
//! The `pilot` holds the logic and does no I/O. The `task` ticks it, the path
//! queue searches for it and the `file worker` does its file work, so that it never waits.

mod arrangement;
mod bookmark;
mod chart;
mod command;
mod day;
mod event;
mod exits;
mod fault;
mod file_worker;
mod handle;
mod launch;
mod notify;
mod offer;
mod order;
mod pilot;
mod remedy;
mod report;
mod round_recorder;
mod snapshot;
mod task;
mod tour;
mod user_command;

pub(crate) use chart::Chart;
pub(crate) use command::{Choice, Edit, PilotCommand, SPEEDS};
pub(crate) use day::{
    DayFault, DayOrder, DayOutline, Gatherable, Wish, gatherables, next_time_of_day,
};
pub(crate) use event::{Concern, Event, Refusal};
pub(crate) use exits::{before_forced_exit, guard_exits};
pub(crate) use fault::{RoundFault, RuntimeFault};
#[cfg(test)]
pub(crate) use handle::FarSide;
pub(crate) use handle::Handle;
pub(crate) use launch::{Options, Runtime};
pub(crate) use notify::Notice;
pub(crate) use order::{Ordered, order_round};
pub(crate) use report::{
    DayReport, GivenUpRound, Obstruction, Offer, PauseCause, Remedy, RoundReport, SkippedStop,
    TripReport,
};
#[cfg(test)]
pub(crate) use snapshot::Calibration;
pub(crate) use snapshot::{
    DayProgress, Hover, Preview, RoundProgress, RoundStop, Snapshot, ZipVerdict,
};
pub(crate) use user_command::{CommandFault, run_teleport_command};

pub(crate) use crate::store::{Area, KeepOut};
