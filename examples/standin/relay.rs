//! Plays the relay userscript: it forwards the feed, and connects again whenever it is cut off.

use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc::{self, Sender};

use gridpilot::geo::Point3;
use serde_json::json;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

pub fn start(port: u16) -> Sender<(String, Point3)> {
    let (sender, samples) = mpsc::channel::<(String, Point3)>();
    std::thread::spawn(move || {
        let mut socket = None;
        for (map_id, Point3 { x, y, z, .. }) in samples {
            let message =
                json!({"type": 1012, "data": {"mapId": map_id, "pos": {"x": x, "y": y, "z": z}}});
            socket = socket.or_else(|| connect(port));
            socket.take_if(|socket| socket.send(Message::text(message.to_string())).is_err());
        }
    });
    sender
}

fn connect(port: u16) -> Option<WebSocket<TcpStream>> {
    let request = ClientRequestBuilder::new(format!("ws://localhost:{port}").parse().ok()?)
        .with_header("Origin", "https://game.skland.com");
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()?;
    stream.set_nodelay(true).ok()?;
    Some(tungstenite::client(request, stream).ok()?.0)
}
