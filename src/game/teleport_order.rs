//! A teleport that a game is asked to make by its map screen, and what it says of that.

use serde::Serialize;

use crate::geo::{Point, Spot};
use crate::grid::choose::without_storey;
use crate::plan::Teleport;
use crate::store::TeleportPoint;
use crate::store::teleports::{ICON_M, LANDING_M};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TeleportOrder {
    pub map: String,
    /// Where the character should land, and how near to that is near enough.
    pub to: Spot,
    pub radius_m: f64,
    /// Where the icon should be, and how far from there it may be.
    pub icon: Point,
    pub reach_m: f64,
    /// Each point of the map, and the sub-area that is known to hold it.
    pub points: Vec<(Point, Option<String>)>,
}

impl TeleportOrder {
    /// To `to`, which is one of `points`.
    pub fn new(map: &str, to: Spot, radius_m: f64, points: &[TeleportPoint]) -> Self {
        let own = points.iter().find(|it| it.place.at == to.at);
        let icon = own.and_then(|it| it.icon);
        let known = |it: &TeleportPoint| (it.icon.unwrap_or(it.place.at), it.area.clone());
        Self {
            map: without_storey(map).to_owned(),
            to,
            radius_m,
            icon: icon.unwrap_or(to.at),
            reach_m: icon.map_or(LANDING_M, |_| ICON_M),
            points: points.iter().map(known).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TeleportNews {
    Step(MapStep),
    /// The icons of these points show in this sub-area.
    Seen {
        area: String,
        points: Vec<Point>,
    },
    /// The character is at the point.
    Landed,
    /// The point has yet to be unlocked, and the map has been closed again.
    Locked,
    GaveUp(MapFault),
}

/// What is being done on the map screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum MapStep {
    Opening,
    Overview,
    Region,
    SubArea { name: String },
    Zooming,
    Panning,
    Selecting,
    Choosing,
    Landing,
    Closing,
}

/// Why the map screen was left to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MapFault {
    NoIcons,
    NoPicture,
    NotOpened,
    Unrecognised,
    NoOverview,
    NoRegion,
    NotPlaced,
    NoIcon,
    Filtered,
    NoPanel,
    OtherMarker,
    NoButton,
    Locked,
    NoAnswer,
    LandedElsewhere,
}

impl MapFault {
    /// Whether the map was seen to be open when it happened.
    pub fn is_on_the_map(self) -> bool {
        use MapFault::*;
        matches!(
            self,
            NoOverview
                | NoRegion
                | NotPlaced
                | NoIcon
                | Filtered
                | NoPanel
                | OtherMarker
                | NoButton
        )
    }
}

/// A teleport that is awaited in the game, and who is making it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Teleporting {
    pub to: Teleport,
    pub by: Maker,
}

/// Each takes over when the one before it has failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Maker {
    /// `teleport.command`.
    Command,
    MapScreen(MapStep),
    /// The player, and why the map screen did not serve, if it was tried.
    Hand(Option<MapFault>),
}
