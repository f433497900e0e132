//! A route as other programs are told it.

use serde::Serialize;

use crate::plan::{LeapKind, Route};

/// A route's own fields, and its legs.
#[derive(Debug, Serialize)]
pub(crate) struct Itinerary {
    #[serde(flatten)]
    route: Route,
    legs: Vec<LegSpan>,
}

/// A leg, between two waypoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct LegSpan {
    pub kind: LegKind,
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LegKind {
    Walk,
    Jump,
    Drop,
    Ride,
    Teleport,
}

impl From<&Route> for Itinerary {
    fn from(route: &Route) -> Self {
        let (legs, mut route) = (LegSpan::all_of(route), route.clone());
        // The legs say the same.
        route.leaps.clear();
        Self { route, legs }
    }
}

impl LegKind {
    /// How `route` goes on from `waypoint`.
    pub fn leaving(route: &Route, waypoint: usize) -> Self {
        let leap = route.leaps.iter().find(|leap| leap.from == waypoint);
        match leap.map(|leap| leap.kind) {
            Some(LeapKind::Jump) => Self::Jump,
            Some(LeapKind::Drop) => Self::Drop,
            None if waypoint == 0 && route.teleport.is_some() => Self::Teleport,
            None if route.zip_chains.iter().any(|it| it.board_at == waypoint) => Self::Ride,
            None => Self::Walk,
        }
    }
}

impl LegSpan {
    /// In order, each from where the last ended. Waypoints that are walked in a row make one.
    pub fn all_of(route: &Route) -> Vec<Self> {
        let mut legs: Vec<Self> = Vec::new();
        for to in 1..route.waypoints.len() {
            let (kind, from) = (LegKind::leaving(route, to - 1), to - 1);
            match legs.last_mut() {
                Some(last) if [last.kind, kind] == [LegKind::Walk; 2] => last.to = to,
                _ => legs.push(Self { kind, from, to }),
            }
        }
        legs
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn legs_cover_the_waypoints_and_only_walks_are_joined() {
        let route = json!({
            "cost": 0, "optimal": true, "length_m": 0, "eta_s": 0, "narrow_entries": [],
            "start_snap_m": 0, "goal_snap_m": 0, "expanded": 0, "notes": [],
            "waypoints": vec![[0, 0]; 8],
            "leaps": [{"from": 2, "kind": "jump"}, {"from": 3, "kind": "jump"}, {"from": 6, "kind": "drop"}],
            "zip_chains": [{"board_at": 4, "racks": [[0, 0, 0], [0, 0, 0]]}],
        });
        let told = json!(Itinerary::from(&serde_json::from_value(route).unwrap()));
        let legs = [
            ("walk", 0, 2),
            ("jump", 2, 3),
            ("jump", 3, 4),
            ("ride", 4, 5),
            ("walk", 5, 6),
            ("drop", 6, 7),
        ];
        let legs = legs.map(|(kind, from, to)| json!({"kind": kind, "from": from, "to": to}));
        assert_eq!(told["legs"], json!(legs));
        assert_eq!((told.get("leaps"), told.get("heights")), (None, None));
    }
}
