//! The stream of events, as JSON Lines.

use std::convert::Infallible;

use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::WithServices;
use super::connections::PATIENCE;

pub(super) async fn events(services: WithServices) -> impl IntoResponse {
    let heartbeats = stream::unfold((), async |()| {
        tokio::time::sleep(PATIENCE / 4).await;
        Some((line(&json!({"event": "heartbeat"})), ()))
    });
    let news = stream::select(
        lines(services.runtime.events()),
        lines(services.units.events()),
    );
    let all = stream::iter([line(&json!({"event": "connected"}))])
        .chain(stream::select(news, heartbeats));
    let body = Body::from_stream(all.map(Ok::<_, Infallible>));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], body)
}

/// The sender never waits: a client that reads too slowly is told how many events it has lost.
fn lines<T: Clone + Serialize>(events: Receiver<T>) -> impl Stream<Item = String> {
    stream::unfold(events, async |mut events| {
        let text = match events.recv().await {
            Ok(event) => line(&event),
            Err(RecvError::Lagged(missed)) => line(&json!({"event": "lagged", "missed": missed})),
            Err(RecvError::Closed) => return None,
        };
        Some((text, events))
    })
}

fn line(event: &impl Serialize) -> String {
    let unwritable = |error: serde_json::Error| {
        json!({"event": "warning", "detail": error.to_string()}).to_string()
    };
    serde_json::to_string(event).unwrap_or_else(unwritable) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_slow_reader_is_told_what_it_lost_and_gets_the_newest() {
        let (sender, receiver) = tokio::sync::broadcast::channel(2);
        (0..10).for_each(|number| drop(sender.send(number)));
        drop(sender);
        let text: String = lines(receiver).collect().await;
        assert_eq!(text, "{\"event\":\"lagged\",\"missed\":8}\n8\n9\n");
    }
}
