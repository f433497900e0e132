//! What a navigator is told: its trip at the start, and commands on the way.

use serde::{Deserialize, Serialize};

use super::Gathering;
use crate::geo::{Point, Spot};
use crate::plan::Link;

/// Where to go, and what earlier trips found out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trip {
    /// The goal as typed. A height picks the floor, and a trip that ends far from it has not arrived.
    #[serde(flatten, with = "crate::geo::flat::goal")]
    pub goal: Spot,
    /// The start's height, for while the pose gives none. With neither, it is on the highest floor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_y: Option<f64>,
    /// What to gather at the goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gather: Option<Gathering>,
    /// Where the character has died on the trips before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) deaths: Vec<Spot>,
    /// The last trip may have left the character trapped, so this one begins with a teleport.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) teleports_out: bool,
    /// Stretches to follow as drawn on the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) via: Vec<Vec<Spot>>,
    /// Lines that are known not to work.
    #[serde(default)]
    pub(crate) banned_links: Vec<Link>,
    /// What the last trip measured of the same character.
    #[serde(default)]
    pub(crate) learned: Learned,
}

impl Trip {
    /// A trip to `goal` that knows nothing of earlier ones.
    pub fn to(goal: impl Into<Spot>) -> Self {
        Self {
            goal: goal.into(),
            start_y: None,
            gather: None,
            deaths: Vec::new(),
            teleports_out: false,
            via: Vec::new(),
            banned_links: Vec::new(),
            learned: Learned::default(),
        }
    }
}

/// Measurements that outlast a trip. `None` is not measured yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Learned {
    pub degrees_per_count: Option<f64>,
    pub run_speed: Option<f64>,
    pub sprint_speed: Option<f64>,
    /// From sending an input to the pose showing it.
    pub delay_s: Option<f64>,
    /// How long the character takes to change its velocity.
    pub inertia_s: Option<f64>,
    /// How long it slides after the keys are released.
    pub slide_s: Option<f64>,
    pub feed_lag_s: Option<f64>,
    /// What to add to the locator's position while its `sync_seq` is this one.
    pub drift: Option<(u64, Point)>,
    /// The mouse counts that pitched the camera for a ride, as a multiple of those expected.
    pub pitch_scale: Option<f64>,
}

/// An order from the operator. It takes effect on the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Release every key and wait. The time does not count against the trip.
    Pause,
    /// Go on, from wherever the character now is.
    Resume,
    /// End the trip.
    Stop,
    /// Go here instead, and gather nothing.
    #[serde(alias = "retarget_with_height")]
    Retarget(Spot),
    /// Fail the trip, as the character is not on the map that it was given, and its own has no grid.
    NoGrid,
}

#[cfg(feature = "app")]
impl Command {
    /// The new goal, if it gives one.
    pub(crate) fn goal(self) -> Option<Spot> {
        match self {
            Self::Retarget(goal) => Some(goal),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_goal_with_a_height_is_read_as_it_was_once_recorded() {
        let stored = serde_json::from_str::<Command>(r#"{"retarget_with_height":[1,2,3]}"#);
        let goal = Spot::new(Point::new(1.0, 3.0), Some(2.0));
        assert_eq!(stored.unwrap(), Command::Retarget(goal));
    }
}
