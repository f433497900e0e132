//! Routes and failures as other programs are told them: flat, and in English.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::failure::NoRoute;
use super::route::{LeapKind, Leg, Route};
use crate::grid::terrain::LinkKind;
use crate::say::{Lang, Say};

impl Serialize for Route {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut legs, mut zip_chains) = (Vec::<(&str, usize, usize)>::new(), Vec::new());
        for step in self.steps() {
            let kind = match (step.leap, step.leg) {
                (Some(LeapKind::Jump), _) => "jump",
                (Some(LeapKind::Drop), _) => "drop",
                (None, _) if step.is_swum() => "swim",
                (None, Leg::Walk(_) | Leg::Leap { .. }) => "walk",
                (None, Leg::Link(link)) => match link.kind {
                    LinkKind::Passage { .. } => "link",
                    LinkKind::Lift { .. } => "lift",
                    LinkKind::Door => "door",
                    LinkKind::Ladder { .. } => "ladder",
                },
                (None, Leg::Teleport(_)) => "teleport",
                (None, Leg::Ride { racks }) => {
                    zip_chains.push(json!({"board_at": step.from, "racks": racks}));
                    "ride"
                }
            };
            match legs.last_mut() {
                Some((last @ ("walk" | "swim"), _, to)) if kind == *last => *to += 1,
                _ => legs.push((kind, step.from, step.from + 1)),
            }
        }
        let heights = Vec::from_iter(self.waypoints.iter().filter_map(|it| it.y));
        let leg = |(kind, from, to)| json!({"kind": kind, "from": from, "to": to});
        let fields = json!({
            "cost": self.cost,
            "optimal": self.optimal,
            "length_m": self.length_m,
            "eta_s": self.eta_s,
            "waypoints": Vec::from_iter(self.waypoints.iter().map(|it| it.at)),
            "heights": Some(heights).filter(|all| !all.is_empty()),
            "narrow_entries": Vec::from_iter(self.walks().flat_map(|it| &it.narrow_entries)),
            "zip_chains": zip_chains,
            "teleport": self.teleport(),
            "start_snap_m": self.start_snap_m,
            "goal_snap_m": self.goal_snap_m,
            "expanded": self.expanded,
            "notes": Vec::from_iter(self.notes.iter().map(|it| it.say(Lang::En))),
            "legs": Vec::from_iter(legs.into_iter().map(leg)),
        });
        let fields = fields.as_object().into_iter().flatten();
        serializer.collect_map(fields.filter(|(_, value)| !value.is_null()))
    }
}

impl Serialize for NoRoute {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"reason": self.reason(), "message": self.say(Lang::En)}).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::{Point, Point3};

    #[test]
    fn legs_cover_the_waypoints_and_only_walks_are_joined() {
        let ends = [Point3::default(); 2];
        let [jump, drop] = [LeapKind::Jump, LeapKind::Drop].map(|kind| Leg::Leap { kind, ends });
        let others = [(3, jump), (4, Leg::Ride { racks: ends.into() }), (6, drop)];
        let mut route = Route::sketch(&[Point::default(); 3], &[]);
        route
            .go_to(Point::default().into())
            .hops
            .push((2, LeapKind::Jump));
        route.waypoints.pop();
        route.go_along(&Route::sketch(
            &[Point::default(); 5],
            &others.map(|it| (it.0 - 3, it.1)),
        ));
        let legs = [
            ("walk", 0, 2),
            ("jump", 2, 3),
            ("jump", 3, 4),
            ("ride", 4, 5),
            ("walk", 5, 6),
            ("drop", 6, 7),
        ];
        let legs = legs.map(|(kind, from, to)| json!({"kind": kind, "from": from, "to": to}));
        let told = json!(route);
        assert_eq!(told["legs"], json!(legs));
        assert_eq!(told["zip_chains"][0]["board_at"], 4);
        assert_eq!((told.get("teleport"), told.get("heights")), (None, None));
    }
}
