use std::net::{TcpListener, TcpStream};

use tungstenite::{ClientRequestBuilder, WebSocket};

use super::*;
use crate::say::{Lang, Say};

const MAP_PAGE: &str = "https://game.skland.com";
const V4: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// A relay on a free port.
fn start() -> (Relay, FeedConfig) {
    let attempt = |_| {
        let port = TcpListener::bind((V4, 0)).ok()?.local_addr().ok()?.port();
        let config = FeedConfig {
            port,
            ..FeedConfig::default()
        };
        Some((Relay::listen(&config).ok()?, config))
    };
    (0..20).find_map(attempt).expect("a free port")
}

fn connect(address: IpAddr, port: u16, origin: Option<&str>) -> Option<WebSocket<TcpStream>> {
    let mut request = ClientRequestBuilder::new(format!("ws://localhost:{port}").parse().unwrap());
    if let Some(origin) = origin {
        request = request.with_header("Origin", origin);
    }
    let stream = TcpStream::connect((address, port)).unwrap();
    Some(tungstenite::client(request, stream).ok()?.0)
}

#[track_caller]
fn wait_for(relay: &Relay, condition: impl Fn(&FeedStatus) -> bool) {
    let start = Instant::now();
    while !condition(&relay.status()) {
        assert!(start.elapsed().as_secs() < 60, "{:?}", relay.status());
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
fn assert_delivers(relay: &Relay, socket: &mut WebSocket<TcpStream>, x: f64) {
    let sample = format!(r#"{{"mapId":"map01","x":{x},"y":0,"z":0}}"#);
    for message in ["not JSON", r#"{"type":4,"data":{}}"#, &sample] {
        socket.send(Message::text(message)).unwrap();
    }
    wait_for(relay, |status| {
        status
            .latest
            .as_ref()
            .is_some_and(|(sample, _)| sample.position.x == x)
    });
}

#[test]
fn the_map_page_feeds_it_on_either_address_and_can_reconnect() {
    let (relay, config) = start();
    let mut addresses = vec![V4, V4];
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok() {
        addresses.push(Ipv6Addr::LOCALHOST.into());
    }
    for (address, x) in addresses.into_iter().zip(1..) {
        let mut socket = connect(address, config.port, Some(MAP_PAGE)).unwrap();
        assert_delivers(&relay, &mut socket, x.into());
        assert_eq!(relay.status().clients, 1);
        drop(socket);
        wait_for(&relay, |status| status.clients == 0);
    }
}

#[test]
fn other_pages_are_turned_away() {
    let (relay, config) = start();
    for origin in [
        None,
        Some("null"),
        Some("http://game.skland.com"),
        Some("https://game.skland.com.example"),
    ] {
        assert!(connect(V4, config.port, origin).is_none(), "{origin:?}");
    }
    assert!(
        relay
            .status()
            .refusal
            .unwrap()
            .say(Lang::En)
            .contains("com.example\", is not in feed.origins")
    );
}

#[test]
fn a_huge_message_or_a_flood_ends_only_that_connection() {
    let (relay, config) = start();
    let mut good = connect(V4, config.port, Some(MAP_PAGE)).unwrap();
    let huge = " ".repeat(limits::FEED_MESSAGE_BYTES + 1);
    for (message, refusal) in [(huge.as_str(), "bytes"), ("{}", "a second")] {
        let mut bad = connect(V4, config.port, Some(MAP_PAGE)).unwrap();
        let _ = (0..100_000).try_for_each(|_| bad.send(Message::text(message)).ok());
        wait_for(&relay, |status| {
            status
                .refusal
                .as_ref()
                .is_some_and(|why| why.say(Lang::En).ends_with(refusal))
        });
        wait_for(&relay, |status| status.clients == 1);
    }
    assert_delivers(&relay, &mut good, 1.0);
}

#[test]
fn idle_connections_do_not_lock_the_browser_out() {
    let (relay, config) = start();
    let open = || connect(V4, config.port, Some(MAP_PAGE)).unwrap();
    let _idle: Vec<_> = (0..limits::FEED_CLIENTS + 3).map(|_| open()).collect();
    assert_delivers(&relay, &mut open(), 1.0);
    wait_for(&relay, |status| status.clients == limits::FEED_CLIENTS - 1);
}

#[test]
fn a_taken_port_is_named() {
    let (_relay, config) = start();
    let error = Relay::listen(&config).err().unwrap().say(Lang::En);
    assert!(
        error.starts_with(&format!("port {} is taken", config.port)),
        "{error}"
    );
}

#[test]
fn a_steady_feed_is_never_over_the_rate() {
    let start = Instant::now();
    let mut rate = Rate::new(start);
    assert!((0..10_000).all(|message| rate.allows(start + Duration::from_millis(20) * message)));
}
