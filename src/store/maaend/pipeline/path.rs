//! The path of one walk.

use serde_json::Value;

use super::node::{Node, one_or_many};
use super::{Pipeline, Step};
use crate::nav::Key;
use crate::say::Problem;
use crate::store::maaend::RouteFault;
use crate::store::maaend::frames::whole_of;

/// After one of these the game moves the character, so the line to the next point is no walk.
const CARRIES: [&str; 3] = ["PORTAL", "TRANSFER", "JUMP_PAD"];
/// These do nothing at their point. gridpilot chooses its own gait.
const PLAIN: [&str; 4] = ["ZONE", "NAVMESH", "RUN", "SPRINT"];

/// What is pressed to gather one thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::store::maaend) struct Press {
    pub key: Key,
    pub times: u32,
    /// Whether MaaEnd looks for an item there, and not for whatever prompt shows.
    pub seeks_item: bool,
}

impl Press {
    pub const COLLECT: Self = Self {
        key: Key::Interact,
        times: 1,
        seeks_item: true,
    };
    pub const INTERACT: Self = Self {
        seeks_item: false,
        ..Self::COLLECT
    };
    /// MaaEnd strikes twice.
    pub const DIG: Self = Self {
        key: Key::Click,
        times: 2,
        seeks_item: true,
    };
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::store::maaend) struct Waypoint {
    pub picture: String,
    pub pixel: [f64; 2],
    pub deck_y: Option<f64>,
    pub press: Option<Press>,
}

/// One element of a path: a list that begins with a pixel, or an object.
struct Element<'a>(&'a Value);

impl<'a> Element<'a> {
    fn pixel(&self) -> Option<[f64; 2]> {
        let pixel = self.0.get("target").unwrap_or(self.0);
        Some([pixel[0].as_f64()?, pixel[1].as_f64()?])
    }

    /// What follows a list's pixel, or an object's action and strictness.
    fn flags(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let listed = self.0.as_array().into_iter().flatten().skip(2);
        let named = [&self.0["action"], &self.0["actions"], &self.0["strict"]];
        listed.chain(named).flat_map(one_or_many)
    }

    /// A field that MaaEnd also reads in camel case.
    fn field(&self, [snake, camel]: [&str; 2]) -> &'a Value {
        self.0.get(snake).unwrap_or(&self.0[camel])
    }
}

impl Pipeline {
    pub(super) fn read_walk(&mut self, node: &Node) -> Result<(), Problem> {
        let parameters = node.parameters();
        let path = parameters.get("path").or(parameters.get("targets"));
        let walk = || node.name.into();
        let path = path
            .and_then(Value::as_array)
            .ok_or_else(|| RouteFault::NoPath { walk: walk() })?;
        self.walks += 1;
        match parameters["map_name"].as_str() {
            Some(picture) if node.is_tracked() => self.picture = picture.into(),
            Some(picture) if !picture.is_empty() => self.picture = whole_of(picture),
            _ => {}
        }
        for (number, element) in (1..).zip(path) {
            let (element, is_last) = (Element(element), number == path.len());
            self.read_element(&element, is_last)
                .map_err(|()| RouteFault::BadPoint {
                    walk: walk(),
                    number,
                })?;
        }
        self.picture = whole_of(&self.picture);
        Ok(())
    }

    fn read_element(&mut self, element: &Element, is_last: bool) -> Result<(), ()> {
        let actions = element.flags().filter_map(Value::as_str);
        let actions = Vec::from_iter(actions.map(str::to_uppercase));
        let has = |action: &str| actions.iter().any(|it| it == action);
        if let Some(zone) = element.field(["zone_id", "zoneId"]).as_str() {
            self.picture = zone.into();
        }
        // A heading's target is only looked at.
        let pixel = element.pixel().filter(|_| !has("HEADING"));
        let needs_pixel = element.0.is_array() || element.0.get("target").is_some();
        if pixel.is_none() && !has("HEADING") && (needs_pixel || actions.is_empty()) {
            return Err(());
        }
        if has("NAVMESH") {
            self.steps.push(Step::Gap);
        }
        if let Some(pixel) = pixel {
            let picture = match element.field(["target_tier", "targetTier"]).as_str() {
                Some(tier) if !tier.is_empty() => tier.into(),
                _ if has("NAVMESH") => whole_of(&self.picture),
                _ => self.picture.clone(),
            };
            self.steps.push(Step::Go(Waypoint {
                picture,
                pixel,
                deck_y: element.field(["target_deck_y", "targetDeckY"]).as_f64(),
                press: None,
            }));
            let is_exact = element.flags().any(|flag| *flag == true);
            if is_last && is_exact && actions.iter().all(|it| PLAIN.contains(&it.as_str())) {
                self.exact_ends.push(self.steps.len() - 1);
            }
        }
        self.is_old &= !(has("COLLECT") || has("DIG"));
        for action in &actions {
            match action.as_str() {
                "COLLECT" => self.press(Press::COLLECT),
                "INTERACT" => self.take_prompt(element.field(["interact_text", "interactText"])),
                "DIG" => self.press(Press::DIG),
                action if PLAIN.contains(&action) => {}
                action => self.steps.push(Step::Undone(action.into())),
            }
        }
        if CARRIES.into_iter().any(has) {
            self.steps.push(Step::Gap);
        }
        Ok(())
    }
}
