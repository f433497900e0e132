//! What can go wrong, and when it does.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::files::ParserMessage;
use crate::geo::{Bearing, Point, Point3, Spot, is_coordinate};
use crate::say::Problem;

/// Something that goes wrong. What is left out is drawn from the seed, or has a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Fault {
    /// A post at `from`, or a fence from there to `to`. A jump clears a `low` one.
    Obstacle {
        from: Point,
        to: Option<Point>,
        radius_m: Option<f64>,
        #[serde(default)]
        low: bool,
    },
    /// Someone stands at `at` for a while.
    Bystander { at: Point, seconds: Option<f64> },
    /// A fence across the way that the character faces.
    ObstacleAhead {
        distance_m: Option<f64>,
        width_m: Option<f64>,
        #[serde(default)]
        low: bool,
    },
    /// This share of the unknown cells are really walls.
    UnknownWalls { share: Option<f64> },
    /// Deep water between two opposite corners.
    Water { from: Point, to: Point },
    /// Between two opposite corners, the character makes only this share of its speed.
    SlowGround {
        from: Point,
        to: Point,
        share: Option<f64>,
    },
    /// Blocked cells are drops.
    Drops {},
    /// For a while the locator is sure of a place this far from the true one.
    FalseFix {
        distance_m: Option<f64>,
        seconds: Option<f64>,
    },
    /// The minimap turns with the camera, so the heading is measured from where that looks.
    TurningMinimap {},
    /// The game stands still, and the last pose is given again.
    Freeze { seconds: Option<f64> },
    /// There is no pose.
    DropOut { seconds: Option<f64> },
    /// The minimap cannot be tracked, so the position loses trust.
    LostTrust { seconds: Option<f64> },
    /// The arrow cannot be read.
    HeadingLost { seconds: Option<f64> },
    /// No feed samples come.
    FeedOutage { seconds: Option<f64> },
    /// One reading is far out.
    PositionJump { distance_m: Option<f64> },
    /// The character is pushed, as far as walls allow.
    Shove {
        distance_m: Option<f64>,
        bearing: Option<Bearing>,
    },
    /// The character is moved to `to`, or to free ground about `distance_m` away.
    Teleport {
        to: Option<Spot>,
        distance_m: Option<f64>,
    },
    /// The camera is turned.
    TurnCamera { degrees: Option<f64> },
    /// The character is on the map `map_id`, which has the same ground.
    MapChange { map_id: String, to: Option<Spot> },
    /// The next try at boarding does nothing, or this share of them.
    MissedBoarding { share: Option<f64> },
    /// The next try at boarding opens a menu, or this share of them.
    StrayMenu { share: Option<f64> },
    /// This share of the racks have a device beside them whose prompt is the selected one.
    PowerPole { share: Option<f64> },
    /// A line cannot be ridden: the one `between` two racks, this share of all, or the next tried.
    DeadLink {
        between: Option<[Point3; 2]>,
        share: Option<f64>,
    },
    /// The next ride, or this share of them, ends on another rack: the one `at`, or a neighbour.
    WrongRack {
        at: Option<Point3>,
        share: Option<f64>,
    },
    /// The rack `at` shows no prompt and takes no ride.
    UnpoweredRack { at: Point3 },
    /// The terrain's link or lift with an end nearest to `at` is not there; with no `at`, none is.
    BrokenLink { at: Option<Point3> },
    /// Something to gather lies `at` this place. With no `at`, it is underfoot.
    Item {
        name: String,
        at: Option<Spot>,
        #[serde(default)]
        ore: bool,
    },
    /// Something else with a row stands there, such as a depot. Taking that opens a page.
    OtherThing {
        name: Option<String>,
        at: Option<Spot>,
    },
    /// So many pages open, one on another, and each stays until it is closed.
    Page { pages: Option<u32> },
    /// A loading screen shows.
    Loading { seconds: Option<f64> },
    /// A second within `radius_m` of `at` kills, and the character comes back at `respawn`.
    Camp {
        at: Spot,
        radius_m: Option<f64>,
        respawn: Option<Spot>,
    },
}

/// A fault and its moment. With no moment it is there from the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScheduledFault {
    /// Not before this time.
    pub at_s: Option<f64>,
    /// Not before the character has gone this far.
    pub at_m: Option<f64>,
    /// Again and again at random, this long apart on average.
    pub every_s: Option<f64>,
    #[serde(flatten)]
    pub fault: Fault,
}

#[derive(Debug)]
pub(crate) enum FaultError {
    Syntax(ParserMessage),
    OutOfRange {
        key: &'static str,
        value: f64,
        min: f64,
        max: f64,
    },
    BadPoint,
}

fn within(key: &'static str, value: Option<f64>, min: f64, max: f64) -> Result<(), FaultError> {
    match value {
        Some(value) if !(min..=max).contains(&value) => Err(FaultError::OutOfRange {
            key,
            value,
            min,
            max,
        }),
        _ => Ok(()),
    }
}

fn on_a_map<P: Into<[f64; N]>, const N: usize>(
    points: impl IntoIterator<Item = P>,
) -> Result<(), FaultError> {
    let valid = points.into_iter().flat_map(Into::into).all(is_coordinate);
    valid.then_some(()).ok_or(FaultError::BadPoint)
}

impl Fault {
    /// The kinds that need no key.
    pub const KINDS: [&str; 23] = [
        "obstacle_ahead",
        "unknown_walls",
        "drops",
        "false_fix",
        "turning_minimap",
        "freeze",
        "drop_out",
        "lost_trust",
        "heading_lost",
        "feed_outage",
        "position_jump",
        "shove",
        "teleport",
        "turn_camera",
        "missed_boarding",
        "stray_menu",
        "power_pole",
        "dead_link",
        "wrong_rack",
        "broken_link",
        "other_thing",
        "page",
        "loading",
    ];

    /// Refuses numbers that make no sense.
    pub fn check(&self) -> Result<(), FaultError> {
        let distance = |metres| within("distance_m", metres, 0.0, 10_000.0);
        let part = |share| within("share", share, 0.0, 1.0);
        let is_a_spot =
            |to: Option<Spot>| on_a_map(to.map(|to| [to.at.x, to.y.unwrap_or(0.0), to.at.z]));
        match *self {
            Self::Obstacle {
                from, to, radius_m, ..
            } => on_a_map(to.into_iter().chain([from]))
                .and(within("radius_m", radius_m, 0.0, 1000.0)),
            Self::Bystander { at, seconds } => {
                on_a_map([at]).and(within("seconds", seconds, 0.0, 1e6))
            }
            Self::ObstacleAhead {
                distance_m,
                width_m,
                ..
            } => distance(distance_m).and(within("width_m", width_m, 0.0, 10_000.0)),
            Self::UnknownWalls { share } | Self::MissedBoarding { share } => part(share),
            Self::StrayMenu { share } | Self::PowerPole { share } => part(share),
            Self::Freeze { seconds }
            | Self::Loading { seconds }
            | Self::DropOut { seconds }
            | Self::LostTrust { seconds }
            | Self::HeadingLost { seconds }
            | Self::FeedOutage { seconds } => within("seconds", seconds, 0.0, 1e6),
            Self::Water { from, to } => on_a_map([from, to]),
            Self::SlowGround { from, to, share } => on_a_map([from, to]).and(part(share)),
            Self::Drops {} | Self::TurningMinimap {} => Ok(()),
            Self::FalseFix {
                distance_m,
                seconds,
            } => distance(distance_m).and(within("seconds", seconds, 0.0, 1e6)),
            Self::PositionJump { distance_m } => distance(distance_m),
            Self::Shove {
                distance_m,
                bearing,
            } => within("distance_m", distance_m, 0.0, 100.0).and(within(
                "bearing",
                bearing.map(Bearing::degrees),
                0.0,
                360.0,
            )),
            Self::Teleport { to, distance_m } => is_a_spot(to).and(distance(distance_m)),
            Self::TurnCamera { degrees } => within("degrees", degrees, -360.0, 360.0),
            Self::MapChange { to, .. } => is_a_spot(to),
            Self::DeadLink { between, share } => {
                on_a_map(between.into_iter().flatten()).and(part(share))
            }
            Self::WrongRack { at, share } => on_a_map(at).and(part(share)),
            Self::UnpoweredRack { at } => on_a_map([at]),
            Self::BrokenLink { at } => on_a_map(at),
            Self::Item { at, .. } | Self::OtherThing { at, .. } => is_a_spot(at),
            Self::Page { pages } => within("pages", pages.map(f64::from), 1.0, 1000.0),
            Self::Camp {
                at,
                radius_m,
                respawn,
            } => (is_a_spot(Some(at)).and(is_a_spot(respawn)))
                .and(within("radius_m", radius_m, 0.0, 1000.0)),
        }
    }
}

impl ScheduledFault {
    /// `fault`, once the character has gone `at_m`.
    pub fn after(at_m: f64, fault: Fault) -> Self {
        Self {
            at_m: Some(at_m),
            ..fault.into()
        }
    }

    /// Refuses numbers that make no sense.
    pub fn check(&self) -> Result<(), FaultError> {
        within("at_s", self.at_s, 0.0, 1e6)?;
        within("at_m", self.at_m, 0.0, 1e7)?;
        within("every_s", self.every_s, 0.1, 1e6)?;
        self.fault.check()
    }
}

impl From<Fault> for ScheduledFault {
    fn from(fault: Fault) -> Self {
        Self {
            at_s: None,
            at_m: None,
            every_s: None,
            fault,
        }
    }
}

/// Writes it as `--fault` takes it.
impl fmt::Display for ScheduledFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = toml::Table::try_from(self).map_err(|_| fmt::Error)?;
        let kind = table.remove("kind").ok_or(fmt::Error)?;
        let keys: Vec<_> = table
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        write!(
            f,
            "{}:{}",
            kind.as_str().unwrap_or_default(),
            keys.join(",")
        )
    }
}

/// Reads `KIND` or `KIND:KEY=VALUE,…`, with values as in TOML.
impl FromStr for ScheduledFault {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let syntax = |error: toml::de::Error| {
            FaultError::Syntax(ParserMessage(error.message().trim().into()))
        };
        let (kind, keys) = text.split_once(':').unwrap_or((text, ""));
        let keys: toml::Value = format!("{{{keys}}}").parse().map_err(syntax)?;
        let mut table: toml::Table = keys.try_into().map_err(syntax)?;
        table.insert("kind".into(), kind.trim().replace('-', "_").into());
        let fault: Self = table.try_into().map_err(syntax)?;
        fault.check()?;
        Ok(fault)
    }
}
