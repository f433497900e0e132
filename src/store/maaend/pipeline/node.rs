//! One node of a pipeline, whichever of its shapes it is written in.

use serde_json::Value;

const NAVIGATE: &str = "MapNavigateAction";
const TRACK: &str = "MapTrackerMove";
/// The game's interact key, F, as MaaEnd numbers it.
const INTERACT_CODE: u64 = 70;

pub(super) struct Node<'a> {
    pub name: &'a str,
    pub fields: &'a Value,
}

impl<'a> Node<'a> {
    /// A field of the node's `action` or `recognition`, which may stand at the node's top.
    fn field(&self, of: &str, name: &str) -> &'a Value {
        let holders = [&self.fields[of]["param"], &self.fields[of], self.fields];
        let found = holders.into_iter().find_map(|holder| holder.get(name));
        found.unwrap_or(&Value::Null)
    }

    pub fn action(&self) -> &'a str {
        let action = &self.fields["action"];
        let names = [
            self.field("action", "custom_action"),
            &action["type"],
            action,
        ];
        names.into_iter().find_map(Value::as_str).unwrap_or("")
    }

    pub fn parameters(&self) -> &'a Value {
        self.field("action", "custom_action_param")
    }

    pub fn is_walk(&self) -> bool {
        [NAVIGATE, TRACK].contains(&self.action())
    }

    /// Whether its points are in the picture that its `map_name` names.
    pub fn is_tracked(&self) -> bool {
        self.action() == TRACK
    }

    pub fn presses_interact(&self) -> bool {
        let keys = one_or_many(self.field("action", "key"));
        self.action() == "ClickKey" && matches!(keys, [key] if *key == INTERACT_CODE)
    }

    /// The texts that it looks for on the screen.
    pub fn expected_text(&self) -> &'a Value {
        self.field("recognition", "expected")
    }

    /// The region and the pixel that it looks for on the map screen.
    pub fn sought_on_map(&self) -> Option<(&'a str, [f64; 2])> {
        let parameters = self.field("recognition", "custom_recognition_param");
        let pixel = serde::Deserialize::deserialize(&parameters["at"]).ok()?;
        Some((parameters["zone"].as_str()?, pixel))
    }

    /// The sub-area and the spot that its description ends with, as in `(枢纽区-基建前站)`.
    pub fn described_spot(&self) -> Option<(&'a str, &'a str)> {
        let inside = self.fields["desc"]
            .as_str()?
            .trim_end()
            .strip_suffix([')', '）'])?;
        inside.rsplit_once(['(', '（'])?.1.split_once('-')
    }

    pub fn delay_s(&self, name: &str) -> f64 {
        self.fields[name].as_f64().unwrap_or(0.0) / 1000.0
    }

    /// The picture and the corners of the box that the character is expected in.
    pub fn area(&self) -> Option<(&'a str, [[f64; 2]; 2])> {
        let parameters = self.field("recognition", "custom_recognition_param");
        let (picture, target) = match self.field("recognition", "custom_recognition").as_str()? {
            "MapLocateAssertLocation" => (&parameters["zone_id"], &parameters["target"]),
            "MapTrackerAssertLocation" => {
                let first = &parameters["expected"][0];
                (&first["map_name"], &first["target"])
            }
            _ => return None,
        };
        let [u, v, width, height]: [f64; 4] = serde::Deserialize::deserialize(target).ok()?;
        Some((picture.as_str()?, [[u, v], [u + width, v + height]]))
    }

    /// The nodes that its action runs.
    pub fn calls(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        names(&self.parameters()["sub"])
    }

    /// What may follow, without the detours that come back to this node.
    pub fn next(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_onward = |it: &&Value| it["jump_back"] != true && it["anchor"] != true;
        let onward = one_or_many(&self.fields["next"]).iter().filter(is_onward);
        onward.flat_map(names).filter(|name| !name.starts_with('['))
    }

    /// Where the route goes on once a node of another file has run.
    pub fn anchors(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let anchors = self.fields["anchor"].as_object().into_iter();
        anchors.flat_map(|it| it.values()).filter_map(Value::as_str)
    }

    /// The nodes in one of its lists, without what is written in brackets before them.
    pub fn listed(&self, list: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        names(&self.fields[list]).filter_map(|name| name.rsplit(']').next())
    }

    /// Every other node that it names, for whatever purpose.
    pub fn mentions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.name;
        let lists = ["next", "on_error", "interrupt"].map(|list| self.listed(list));
        let all = (lists.into_iter().flatten())
            .chain(self.calls())
            .chain(self.anchors());
        all.filter(move |&name| name != own)
    }
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(many) => many,
        one => std::slice::from_ref(one),
    }
}

fn names(value: &Value) -> impl Iterator<Item = &str> {
    let all = one_or_many(value).iter();
    all.filter_map(|it| it.as_str().or(it["name"].as_str()))
}
