//! Request bodies and refusals, both in JSON.

use std::fmt::Display;
use std::ops::RangeInclusive;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::files::{limits, printable};
use crate::geo::Spot;

pub(super) type JsonReply = Result<Json<Value>, Rejected>;

/// A request that was not carried out.
#[derive(Debug)]
pub(super) struct Rejected {
    status: StatusCode,
    reason: Value,
    message: String,
}

impl Rejected {
    pub fn new(status: StatusCode, reason: impl Into<Value>, message: impl Display) -> Self {
        Self {
            status,
            reason: reason.into(),
            message: printable(&message.to_string()),
        }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    pub fn quitting() -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "quitting",
            "gridpilot is ending",
        )
    }
}

impl IntoResponse for Rejected {
    fn into_response(self) -> Response {
        let body = json!({"ok": false, "reason": self.reason, "message": self.message});
        (self.status, Json(body)).into_response()
    }
}

/// `fields`, after `"ok": true`.
pub(super) fn done(fields: Value) -> JsonReply {
    let mut reply = json!({"ok": true});
    if let (Value::Object(reply), Value::Object(fields)) = (&mut reply, fields) {
        reply.extend(fields);
    }
    Ok(Json(reply))
}

/// The point in the field `name`, if a world can have it.
pub(super) fn checked(name: &str, point: Spot) -> Result<Spot, Rejected> {
    let problem = || Rejected::bad_request(format!("`{name}` must be within 10,000 km of 0"));
    point.is_valid().then_some(point).ok_or_else(problem)
}

/// The number in the field `name`, unless it is given and outside `range`.
pub(super) fn within(
    name: &str,
    number: Option<f64>,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, Rejected> {
    if number.is_none_or(|number| range.contains(&number)) {
        return Ok(number);
    }
    let (least, most) = range.into_inner();
    Err(Rejected::bad_request(format!(
        "`{name}` must be from {least} to {most}"
    )))
}

/// The name in a path.
pub(super) struct Name(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Name {
    type Rejection = Rejected;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Rejected> {
        let name = Path::from_request_parts(parts, state).await;
        name.map(|name| Self(name.0)).map_err(Rejected::bad_request)
    }
}

/// A JSON body, whatever its content type says, so that a plain `curl -d` works. None is `{}`.
pub(super) struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Rejected;

    async fn from_request(request: Request, state: &S) -> Result<Self, Rejected> {
        let bytes =
            Bytes::from_request(request, state)
                .await
                .map_err(|error| match error.status() {
                    status @ StatusCode::PAYLOAD_TOO_LARGE => Rejected::new(
                        status,
                        "too_large",
                        format!("a body may have {} bytes", limits::API_BODY_BYTES),
                    ),
                    _ => Rejected::bad_request(error),
                })?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let text = if text.is_empty() { b"{}" } else { text };
        serde_json::from_slice(text).map(Self).map_err(|error| {
            Rejected::bad_request(format!(
                "the body must be a JSON object, with points as [x, z] or [x, y, z]: {error}"
            ))
        })
    }
}
