//! Holds answers to an OpenAPI description, and keeps count of what of it they have shown.

use std::collections::BTreeSet;

use serde_json::Value;

pub const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// Parts of the description, as JSON pointers.
type Shown = BTreeSet<String>;

pub struct Description {
    pub whole: Value,
    shown: Shown,
}

fn escaped(key: &str) -> String {
    key.replace('/', "~1")
}

impl Description {
    pub fn new(whole: Value) -> Self {
        let shown = Shown::new();
        Self { whole, shown }
    }

    pub fn paths(&self) -> Vec<String> {
        self.whole["paths"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect()
    }

    pub fn operation(&self, method: &str, path: &str) -> Option<&Value> {
        self.whole["paths"][path].get(method.to_lowercase())
    }

    /// Checks one exchange. What was sent must be as described only if it was taken.
    pub fn check(
        &mut self,
        request: &str,
        sent: &str,
        status: u16,
        answer: &Value,
    ) -> Result<(), String> {
        let (method, url) = request.split_once(' ').unwrap();
        let parts = Vec::from_iter(url.split('?').next().unwrap().split('/'));
        let fits = |path: &String| {
            let same = |(own, part): (&str, &&str)| own == *part || own.starts_with('{');
            path.split('/').count() == parts.len() && path.split('/').zip(&parts).all(same)
        };
        let path = self.paths().into_iter().find(fits).ok_or("no such path")?;
        let operation = format!("/paths/{}/{}", escaped(&path), method.to_lowercase());
        let response = format!("{operation}/responses/{status}");
        let mut shown = self.check_body(&response, answer)?;
        if status == 200 && !sent.is_empty() {
            let sent = serde_json::from_str(sent).unwrap();
            shown.extend(self.check_body(&format!("{operation}/requestBody"), &sent)?);
        }
        self.shown.extend(shown.into_iter().chain([response]));
        Ok(())
    }

    /// The statuses and fields that are described, and that no exchange has shown.
    pub fn unseen(&self) -> Vec<String> {
        let (mut unseen, mut to_come) = (Vec::new(), vec![(String::new(), &self.whole)]);
        while let Some((at, value)) = to_come.pop() {
            let is_list = at.ends_with("/properties")
                || at.starts_with("/paths") && at.ends_with("/responses");
            let fields = value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, it)| (escaped(key), it));
            let items = (0..)
                .map(|index| format!("{index}"))
                .zip(value.as_array().into_iter().flatten());
            for (key, inner) in fields.chain(items) {
                let inner_at = format!("{at}/{key}");
                if is_list && !self.shown.contains(&inner_at) {
                    unseen.push(inner_at.clone());
                }
                to_come.push((inner_at, inner));
            }
        }
        unseen
    }

    /// What is at `pointer`, or at the end of its reference.
    fn resolve(&self, pointer: &str) -> Result<(String, &Value), String> {
        let found = self
            .whole
            .pointer(pointer)
            .ok_or(format!("{pointer} is not described"))?;
        match found["$ref"].as_str() {
            Some(target) => self.resolve(&target[1..]),
            None => Ok((pointer.into(), found)),
        }
    }

    fn check_body(&self, pointer: &str, body: &Value) -> Result<Shown, String> {
        let (at, described) = self.resolve(pointer)?;
        let media = described["content"]
            .as_object()
            .unwrap()
            .keys()
            .next()
            .unwrap();
        self.check_value(&format!("{at}/content/{}/schema", escaped(media)), body)
    }

    /// Unlike a client, this takes no field that is not described.
    fn check_value(&self, pointer: &str, value: &Value) -> Result<Shown, String> {
        let (at, schema) = self.resolve(pointer)?;
        let list = |key: &str| match &schema[key] {
            Value::Null => Vec::new(),
            Value::Array(many) => many.clone(),
            one => vec![one.clone()],
        };
        if let Some(choices) = schema["oneOf"].as_array() {
            let tried = (0..choices.len())
                .map(|index| self.check_value(&format!("{at}/oneOf/{index}"), value));
            let tried = Vec::from_iter(tried);
            return tried
                .iter()
                .flatten()
                .next()
                .cloned()
                .ok_or(format!("{tried:?}"));
        }
        let is_of = |kind: &Value| match kind.as_str().unwrap() {
            "null" => value.is_null(),
            "boolean" => value.is_boolean(),
            "integer" => value.is_u64(),
            "number" => value.is_number(),
            "string" => value.is_string(),
            "array" => value.is_array(),
            _ => value.is_object(),
        };
        let (kinds, values) = (list("type"), [list("enum"), list("const")].concat());
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        let count = |key: &str, default| schema[key].as_u64().unwrap_or(default);
        if !(kinds.is_empty() || kinds.iter().any(is_of))
            || !(values.is_empty() || values.contains(value))
            || !(count("minItems", 0)..=count("maxItems", u64::MAX)).contains(&(items.len() as u64))
        {
            return Err(format!("{value} is not as {at} says"));
        }
        if let Some(field) = list("required")
            .iter()
            .find(|it| value.get(it.as_str().unwrap()).is_none())
        {
            return Err(format!("{field} of {at} is missing"));
        }
        let mut shown = Shown::new();
        for item in items {
            shown.extend(self.check_value(&format!("{at}/items"), item)?);
        }
        for (name, field) in value.as_object().into_iter().flatten() {
            if schema["additionalProperties"] != true || schema["properties"].get(name).is_some() {
                let property = format!("{at}/properties/{}", escaped(name));
                shown.extend(self.check_value(&property, field)?);
                shown.insert(property);
            }
        }
        Ok(shown)
    }
}
