//! A grid's `meta` as JSON.

use serde_json::{Map, Value, json};

use super::Meta;
use super::error::{GridError, refuse};
use crate::files::json::explain;
use crate::files::{limits, printable, quoted};
use crate::geo::Point3;

/// A kind of file that has a `meta`.
pub(super) struct Format {
    pub magic: &'static str,
    pub version: u32,
    pub noun: &'static str,
}

const GRID: Format = Format {
    magic: "okef-nav-grid",
    version: 2,
    noun: "grid",
};

impl Meta {
    pub(crate) fn from_json(text: &str) -> Result<Self, GridError> {
        Self::read(text, &GRID)
    }

    pub(crate) fn to_json(&self) -> Value {
        self.write(&GRID)
    }

    pub(super) fn read(text: &str, format: &Format) -> Result<Self, GridError> {
        if text.len() > limits::GRID_META_BYTES {
            refuse!(
                "meta is past the limit of {} bytes",
                limits::GRID_META_BYTES
            );
        }
        let mut fields: Map<String, Value> = match serde_json::from_str(text) {
            Ok(fields) => fields,
            Err(error) => refuse!("meta is not a JSON object: {}", explain(&error, text)),
        };
        let mut take = |name| fields.shift_remove(name).unwrap_or_default();
        check_format(&take("magic"), &take("schema_version"), format)?;
        Ok(Self {
            map_name: label("map_name", take("map_name"))?,
            zoom: label("zoom", take("zoom"))?,
            origin: origin(&take("origin"))?,
            cell_size: cell_size(&take("cell_size"))?,
            other: fields,
        })
    }

    pub(super) fn write(&self, format: &Format) -> Value {
        let mut fields = json!({
            "magic": format.magic,
            "schema_version": format.version,
            "map_name": self.map_name,
            "zoom": self.zoom,
            "origin": self.origin,
            "cell_size": self.cell_size,
        });
        for (name, value) in &self.other {
            fields[name] = value.clone();
        }
        fields
    }
}

fn check_format(magic: &Value, version: &Value, format: &Format) -> Result<(), GridError> {
    let Format {
        magic: ours,
        version: newest,
        noun,
    } = *format;
    if magic != ours {
        refuse!(
            "meta.magic is {}, not \"{ours}\": this is not a navigation {noun}",
            shown(magic)
        );
    }
    let advice = match version.as_f64() {
        Some(version) if version == f64::from(newest) => return Ok(()),
        Some(version) if version > f64::from(newest) => "update gridpilot".into(),
        _ => format!("export the {noun} again with a current tool"),
    };
    refuse!(
        "meta.schema_version is {}, but only {newest} can be read; {advice}",
        shown(version)
    )
}

fn label(name: &str, value: Value) -> Result<String, GridError> {
    match (&value, value.as_f64()) {
        (Value::String(text), _) => Ok(printable(text.trim())),
        (Value::Null, _) => Ok(String::new()),
        (_, Some(number)) => Ok(number.to_string()),
        _ => refuse!("meta.{name} is {}, but it must be text", shown(&value)),
    }
}

fn origin(value: &Value) -> Result<Point3, GridError> {
    if let Some([x, y, z]) = value.as_array().map(Vec::as_slice)
        && let (Some(x), Some(z)) = (x.as_f64(), z.as_f64())
    {
        return Ok(Point3::new(x, y.as_f64().unwrap_or_default(), z));
    }
    refuse!(
        "meta.origin is {}, but it must be three numbers, [x, y, z]",
        shown(value)
    )
}

fn cell_size(value: &Value) -> Result<f64, GridError> {
    match value.as_f64() {
        Some(size) => Ok(size),
        None if value.is_null() => Ok(1.0),
        None => refuse!(
            "meta.cell_size is {}, but it must be a number",
            shown(value)
        ),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "missing".to_owned(),
        Value::String(text) => quoted(text),
        other => other.to_string().chars().take(60).collect(),
    }
}
