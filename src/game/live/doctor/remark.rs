//! What a check can find, beside the troubles that a trip meets too.

use std::path::PathBuf;

use crate::game::pose::relay::ClientFault;
use crate::geo::{Point, Point3};
use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum Remark {
    NeedsWindow,
    NeedsCapture,
    NeedsMinimap,
    NeedsMod,
    NeedsFeed,
    NeedsMapId,
    SurveyNeedsPosition,
    WindowSize {
        process: String,
        width: u32,
        height: u32,
    },
    OddWindow(Problem),
    Administrator,
    RightsNotNeeded,
    RightsUnknown,
    FrameTime {
        ms: u64,
    },
    SlowFrames(Problem),
    NoArrow,
    NoWorldHud,
    Heading {
        degrees: f64,
        score: f64,
    },
    FeedOff,
    FeedBroken(Problem),
    Fed {
        map_id: String,
        at: Point3,
        age_s: f64,
    },
    UserscriptSilent,
    TurnedAway(ClientFault),
    NoClient {
        port: u16,
    },
    NoPicture {
        dir: String,
    },
    NotInPicture(String),
    Misplaced {
        picture: String,
        off: Point,
    },
    InPicture {
        picture: String,
        score: f64,
    },
    ReadsText,
    ReadsNoText,
    Position(Point),
    NotSurveyed,
    Surveyed {
        name: String,
        area_m2: f64,
    },
    OutsideGrid(String),
    InWall(String),
    Grid {
        name: String,
        racks: usize,
    },
    ModInstalled(PathBuf),
    OtherMod(PathBuf),
    MinimapSettings,
    NeedsMinimapSettings,
    PosesComing,
    NoPoseYet,
    Pose {
        at: Point,
        degrees: f64,
    },
}

/// Several failures, said as a sentence each.
#[derive(Debug)]
pub(crate) struct Faults(pub Vec<Problem>);
