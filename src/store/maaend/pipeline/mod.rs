//! Reads a route's nodes, in the order that MaaEnd runs them, as steps in its own pixels.

mod node;
mod path;
mod prompt;

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::frames::whole_of;
use super::{Note, RouteFault};
use crate::files::json;
use crate::say::{Context, Problem};
use crate::store::Title;
use node::Node;
pub(super) use path::{Press, Waypoint};

/// The nodes in MaaEnd's other files that a route calls on begin with these.
const TELEPORTS: &str = "SceneEnterWorld";
const GATHERS: [(&str, Press); 2] = [
    ("AutoCollectClick", Press::COLLECT),
    ("AutoCollectDig", Press::DIG),
];
/// Takes a row of the prompt list with the mouse.
const ALT_CLICK: &str = "AutoAltClickAction";
/// A shorter delay only paces MaaEnd's own looks at the screen.
const LEAST_WAIT_S: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Teleport,
    /// The character should now be between these corners.
    Area {
        picture: String,
        corners: [[f64; 2]; 2],
    },
    Go(Waypoint),
    /// The way from here to the next point is not drawn.
    Gap,
    /// A rope lift is boarded where the last step ended.
    Lift,
    Wait(f64),
    /// An action that gridpilot does not do, where the last step ended.
    Undone(String),
    Note(Note),
}

#[derive(Debug, Default)]
pub(super) struct Pipeline {
    pub steps: Vec<Step>,
    /// What its first node says that it is.
    pub title: Title,
    /// Whether it is from before paths could say where to gather.
    pub is_old: bool,
    /// Its nodes' names and descriptions, which say what it gathers.
    pub names: String,
    /// The picture of a point that names none.
    picture: String,
    /// The steps at which a walk ends exactly.
    exact_ends: Vec<usize>,
    walks: usize,
    /// The names of the known items.
    items: HashSet<String>,
}

impl Pipeline {
    pub fn parse(text: &str, items: HashSet<&str>) -> Result<Self, Problem> {
        let nodes: Map<String, Value> = json::with_comments(text).context(RouteFault::NotARoute)?;
        let nodes = Vec::from_iter(nodes.iter().map(|(name, fields)| Node { name, fields }));
        let start = nodes.first().filter(|node| node.name.ends_with("Start"));
        let description = start.and_then(|node| node.fields["desc"].as_str());
        let mut pipeline = Self {
            title: Title::new("", description.unwrap_or_default()),
            is_old: true,
            names: (nodes
                .iter()
                .flat_map(|it| [it.name, it.fields["desc"].as_str().unwrap_or("")]))
            .collect(),
            items: items.into_iter().map(str::to_owned).collect(),
            ..Self::default()
        };
        pipeline.run(&nodes)?;
        if pipeline.is_old {
            for &end in &pipeline.exact_ends {
                if let Step::Go(point) = &mut pipeline.steps[end] {
                    point.press.get_or_insert(Press::COLLECT);
                }
            }
        }
        Ok(pipeline)
    }

    pub fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        self.steps.iter().filter_map(|step| match step {
            Step::Go(point) => Some(point),
            _ => None,
        })
    }

    /// Goes from each node that none leads to, and takes every branch in turn.
    fn run(&mut self, nodes: &[Node]) -> Result<(), Problem> {
        let by_name: HashMap<_, _> = nodes.iter().map(|node| (node.name, node)).collect();
        let led_to: HashSet<&str> = nodes.iter().flat_map(|node| node.mentions()).collect();
        let mut starts = Vec::from_iter(nodes.iter().filter(|it| !led_to.contains(it.name)));
        if starts.is_empty() {
            starts.extend(nodes.first());
        }
        let mut seen = HashSet::new();
        for start in starts {
            // Each node to come; and if it is one of several, how many walks came before the choice.
            let mut to_come = vec![(start, None)];
            let mut branch = None;
            while let Some((node, choice)) = to_come.pop() {
                if !seen.insert(node.name) {
                    continue;
                }
                if choice.is_some_and(|walks| walks != self.walks) {
                    branch = Some(node.name);
                }
                if let Some(name) = branch.take_if(|_| node.is_walk()) {
                    self.steps.push(Step::Gap);
                    self.note(Note::Branch(name.into()));
                }
                self.read(node, |name| by_name.contains_key(name))?;
                let choice = Some(self.walks);
                let calls = node.calls().map(|name| (name, None));
                // The first follows whatever the calls have walked, and is no branch.
                let next = node.next().enumerate();
                let next = next.map(|(index, name)| (name, choice.filter(|_| index > 0)));
                let anchors = node.anchors().map(|name| (name, None));
                let after = calls.chain(next).chain(anchors).collect::<Vec<_>>();
                let after = after.into_iter().rev();
                to_come.extend(after.filter_map(|(name, it)| Some((*by_name.get(name)?, it))));
            }
        }
        for node in nodes {
            if node.is_walk() && !seen.contains(node.name) {
                self.note(Note::Rescue(node.name.into()));
            }
        }
        Ok(())
    }

    fn read(&mut self, node: &Node, is_here: impl Fn(&str) -> bool) -> Result<(), Problem> {
        if let Some((picture, corners)) = node.area() {
            self.picture = whole_of(picture);
            let picture = picture.to_owned();
            self.steps.push(Step::Area { picture, corners });
        }
        self.wait(node.delay_s("pre_delay"));
        match node.action() {
            _ if node.is_walk() => self.read_walk(node)?,
            _ if node.presses_interact() => self.take_prompt(node.expected_text()),
            ALT_CLICK if !node.expected_text().is_null() => self.take_prompt(node.expected_text()),
            "" | "DoNothing" | "SubTask" => {}
            action => self.steps.push(Step::Undone(action.into())),
        }
        self.wait(node.delay_s("post_delay"));
        if (node.calls().chain(node.listed("next"))).any(|name| name.starts_with(TELEPORTS)) {
            self.steps.push(Step::Teleport);
        }
        for name in node.calls().chain(node.next()) {
            match GATHERS.iter().find(|(start, _)| name.starts_with(start)) {
                _ if is_here(name) || name.starts_with(TELEPORTS) => {}
                Some(&(_, press)) => self.press(press),
                None => self.steps.push(Step::Undone(name.into())),
            }
        }
        Ok(())
    }

    /// Presses where the last walk ended.
    fn press(&mut self, press: Press) {
        let last = self.steps.iter_mut().rev().find_map(|step| match step {
            Step::Go(point) => Some(point),
            _ => None,
        });
        match last {
            Some(point) if point.press.is_none() => point.press = Some(press),
            Some(point) => {
                let again = Waypoint {
                    press: Some(press),
                    ..point.clone()
                };
                self.steps.push(Step::Go(again));
            }
            None => self.note(Note::EarlyPress),
        }
    }

    fn wait(&mut self, seconds: f64) {
        if seconds >= LEAST_WAIT_S {
            self.steps.push(Step::Wait(seconds));
        }
    }

    fn note(&mut self, note: Note) {
        self.steps.push(Step::Note(note));
    }
}

/// A teleport point that a node seeks on the map screen.
pub(super) struct Anchor {
    pub picture: String,
    pub pixel: [f64; 2],
    /// Both are empty unless the node says where it is.
    pub area: String,
    pub name: String,
}

pub(super) fn anchors(text: &str) -> Vec<Anchor> {
    let nodes: Map<String, Value> = json::with_comments(text).unwrap_or_default();
    let nodes = nodes.iter().map(|(name, fields)| Node { name, fields });
    let anchor = |node: Node| {
        let ((zone, pixel), (area, name)) = (
            node.sought_on_map()?,
            node.described_spot().unwrap_or_default(),
        );
        Some(Anchor {
            picture: zone.into(),
            pixel,
            area: area.into(),
            name: name.into(),
        })
    };
    nodes.filter_map(anchor).collect()
}

/// Every text that the nodes in `text` look for on the screen.
pub(super) fn expected_texts(text: &str) -> Vec<String> {
    let nodes: Map<String, Value> = json::with_comments(text).unwrap_or_default();
    let nodes = nodes.iter().map(|(name, fields)| Node { name, fields });
    nodes
        .flat_map(|node| prompt::plain_texts(node.expected_text()))
        .collect()
}
