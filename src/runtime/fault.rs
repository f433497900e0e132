//! What the runtime refuses, or goes on in spite of.

use std::io;

use super::CommandFault;
use crate::geo::Spot;
use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum RuntimeFault {
    NoFreeStart,
    StartOffGrid(Spot),
    GridOfOtherMap {
        character_on: String,
        grid_of: String,
    },
    WalkedGroundOnly(Problem),
    SlowDisk,
    SignalsUncaught(io::Error),
    NotCrossed {
        map: String,
    },
    TeleportCommand(CommandFault),
    NotifyCommand(CommandFault),
    NotAnAddress,
    NotifyUnreached(String),
    NotifyRefused(u16),
}

#[derive(Debug)]
pub(crate) enum RoundFault {
    NoStops,
    OnOtherMap {
        name: String,
        map: String,
        in_use: String,
    },
    PlanOnly,
    ChangedSinceRun,
    OrderIsDrawn,
    BeingOrdered,
    ChangedWhileOrdered,
    BookmarkOutOfRange,
    BookmarkSkipsTooMany,
}
