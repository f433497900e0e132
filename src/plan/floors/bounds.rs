//! What draws a search of the gates toward its goal.

use super::across::WaysTo;
use super::graph::FloorNode;
use super::ground::FloorGround;
use super::landmarks::{Landmarks, Marks, greatest_rise};
use super::overview::GateId;
use super::rides::Rides;
use super::tables::Tables;
use crate::plan::search::costs::Cost;

/// The bound from where there is no way.
pub(super) const HOPELESS: Cost = Cost::MAX;

/// Lower bounds on the cost to one floor.
pub(super) struct GoalBounds<'a> {
    goal: FloorNode,
    marks: Option<GoalMarks<'a>>,
    /// For a route that rides: the least share of the way that it costs, and what it costs besides.
    riding: Option<(f64, Cost)>,
}

struct GoalMarks<'a> {
    landmarks: &'a Landmarks,
    /// The last part that leads to the goal, if any does.
    part: Option<u32>,
    marks: Marks,
}

impl<'a> GoalMarks<'a> {
    /// The goal is marked as a gate would be, by way of the gates that lead onto its patch.
    fn new(goal: FloorNode, bare: &FloorGround, tables: &'a Tables, ways: &WaysTo) -> Self {
        let (overview, landmarks) = (&tables.overview, &tables.landmarks);
        let with_cost =
            |&gate: &GateId| Some((gate, ways.from(bare, overview.gates[gate as usize].to)?));
        let entries = overview.entries(bare.patch_of(goal.cell)).iter();
        let entries = Vec::from_iter(entries.filter_map(with_cost));
        let part_of = |entry: &(GateId, Cost)| landmarks.parts[entry.0 as usize];
        let (part, mut marks) = (entries.iter().map(part_of).max(), [i16::MAX; _]);
        for &(gate, cost) in entries.iter().filter(|it| Some(part_of(it)) == part) {
            let more = (cost / landmarks.unit).min(i16::MAX as Cost) as i16;
            for (mark, own) in marks.iter_mut().zip(landmarks.marks(gate)) {
                *mark = own.saturating_add(more).min(*mark);
            }
        }
        Self {
            landmarks,
            part,
            marks,
        }
    }
}

impl<'a> GoalBounds<'a> {
    /// `ways` are those to `goal` on the terrain as it was made, if its landmarks hold.
    pub fn new(
        goal: FloorNode,
        ground: &FloorGround,
        ways: Option<(&'a Tables, &WaysTo)>,
        rides: Option<&Rides>,
    ) -> Self {
        let marks =
            ways.map(|(tables, ways)| GoalMarks::new(goal, ground.unchanged(), tables, ways));
        let riding = rides.and_then(|rides| {
            let exits = rides.feet.iter().flatten().filter(|foot| foot.is_exact());
            let last_walk = exits.map(|foot| goal.octile_to(foot.into())).min()?;
            Some((
                rides.least_share,
                (last_walk as f64 * (1.0 - rides.least_share)) as Cost,
            ))
        });
        Self {
            goal,
            marks,
            riding,
        }
    }

    /// From `floor`, which `gate` leads onto.
    #[inline]
    pub fn at_gate(&self, gate: GateId, floor: FloorNode) -> Cost {
        let straight = floor.octile_to(self.goal);
        let Some(GoalMarks {
            landmarks,
            part,
            marks,
        }) = &self.marks
        else {
            return self.or_riding(straight, straight);
        };
        let walking = match Some(landmarks.parts[gate as usize]) {
            own if own == *part => {
                straight.max(greatest_rise(&landmarks.marks(gate), marks) * landmarks.unit)
            }
            own if own > *part => HOPELESS,
            _ => straight,
        };
        self.or_riding(walking, straight)
    }

    /// From any node.
    pub fn at(&self, node: FloorNode) -> Cost {
        let straight = node.octile_to(self.goal);
        self.or_riding(straight, straight)
    }

    #[inline]
    fn or_riding(&self, walking: Cost, straight: Cost) -> Cost {
        let riding = |(share, besides)| walking.min((straight as f64 * share) as Cost + besides);
        self.riding.map_or(walking, riding)
    }
}
