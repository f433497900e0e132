//! A grid's `meta` as JSON.

use serde_json::{Map, Value, json};

use super::fault::{FileKind, GridError, MetaFault, MetaValue};
use super::{Grid, Meta};
use crate::files::json::explain;
use crate::files::{FileFault, limits, printable};
use crate::geo::Point3;
use crate::say::fail;

/// A kind of file that has a `meta`.
pub(super) struct Format {
    pub magic: &'static str,
    /// The version that is written, and the oldest that is read.
    pub version: u32,
    pub oldest: u32,
    pub kind: FileKind,
}

const GRID: Format = Format {
    magic: "okef-nav-grid",
    version: 2,
    oldest: 2,
    kind: FileKind::Grid,
};

/// A field of the meta.
const GROWING: &str = "growing";

impl Grid {
    /// Whether a survey is still adding to it, so that what is unknown or outside will be seen.
    pub(crate) fn is_growing(&self) -> bool {
        self.meta.other.get(GROWING) == Some(&Value::Bool(true))
    }

    #[cfg(feature = "app")]
    pub(crate) fn set_growing(&mut self, growing: bool) {
        match growing {
            true => self.meta.other.insert(GROWING.into(), true.into()),
            false => self.meta.other.shift_remove(GROWING),
        };
    }
}

impl Meta {
    pub(crate) fn from_json(text: &str) -> Result<Self, GridError> {
        Self::read(text, &GRID)
    }

    pub(crate) fn to_json(&self) -> Value {
        self.write(&GRID)
    }

    pub(super) fn read(text: &str, format: &Format) -> Result<Self, GridError> {
        if text.len() > limits::GRID_META_BYTES {
            fail!(MetaFault::TooLarge);
        }
        let mut fields: Map<String, Value> = match serde_json::from_str(text) {
            Ok(fields) => fields,
            Err(error) => fail!(MetaFault::NotAnObject(explain(error, text))),
        };
        let mut take = |name| fields.shift_remove(name).unwrap_or_default();
        check_format(take("magic"), take("schema_version"), format)?;
        Ok(Self {
            map_name: label("map_name", take("map_name"))?,
            zoom: label("zoom", take("zoom"))?,
            origin: origin(take("origin"))?,
            cell_size: cell_size(take("cell_size"))?,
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

fn check_format(magic: Value, version: Value, format: &Format) -> Result<(), GridError> {
    let Format {
        magic: ours,
        version: readable,
        oldest,
        kind,
    } = *format;
    if magic != ours {
        fail!(MetaFault::WrongMagic {
            found: MetaValue(magic),
            ours,
            kind
        });
    }
    match version.as_f64() {
        Some(version) if (oldest..=readable).any(|it| version == f64::from(it)) => Ok(()),
        Some(version) if version > f64::from(readable) => {
            let (found, readable) = (version.ceil() as u64, readable.into());
            fail!(FileFault::NewerVersion { found, readable })
        }
        _ => fail!(MetaFault::OldVersion {
            found: MetaValue(version),
            readable,
            kind
        }),
    }
}

fn label(name: &'static str, value: Value) -> Result<String, GridError> {
    match (&value, value.as_f64()) {
        (Value::String(text), _) => Ok(printable(text.trim())),
        (Value::Null, _) => Ok(String::new()),
        (_, Some(number)) => Ok(number.to_string()),
        _ => fail!(MetaFault::NotText {
            name,
            found: MetaValue(value)
        }),
    }
}

fn origin(value: Value) -> Result<Point3, GridError> {
    if let Some([x, y, z]) = value.as_array().map(Vec::as_slice)
        && let (Some(x), Some(z)) = (x.as_f64(), z.as_f64())
    {
        return Ok(Point3::new(x, y.as_f64().unwrap_or_default(), z));
    }
    fail!(MetaFault::BadOrigin(MetaValue(value)))
}

fn cell_size(value: Value) -> Result<f64, GridError> {
    match value.as_f64() {
        Some(size) => Ok(size),
        None if value.is_null() => Ok(1.0),
        None => fail!(MetaFault::BadCellSize(MetaValue(value))),
    }
}
