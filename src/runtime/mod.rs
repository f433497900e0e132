//! The background task that runs trips: commands in, events and snapshots out.

mod command;
mod event;
mod game;
mod handle;
mod launch;
mod snapshot;

pub(crate) use command::{Area, Choice, Command, Edit, SPEEDS};
pub(crate) use event::{Concern, Event, PauseCause, Refusal, TripReport};
pub(crate) use game::{Game, Interruption};
pub(crate) use handle::Handle;
pub(crate) use launch::{Options, Runtime};
pub(crate) use snapshot::{
    Calibration, Hover, Obstruction, Offer, Preview, RoundProgress, RoundReport, RoundStop,
    SkippedStop, Snapshot, ZipVerdict,
};
