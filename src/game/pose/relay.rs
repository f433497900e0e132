//! The WebSocket server that the relay userscript sends the feed to.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::AbortHandle;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};
use tokio_tungstenite::tungstenite::http::{StatusCode, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::feed::{self, FeedSample};
use crate::config::FeedConfig;
use crate::files::limits;
use crate::say;

const HANDSHAKE_TIME: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(crate) enum RelayError {
    PortTaken(u16),
    Listen(u16, io::Error),
    TurnedAway(ClientFault),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClientFault {
    TooManyMessages,
    MessageTooLarge,
    ForeignOrigin(String),
}

/// How the feed is doing.
#[derive(Clone, Debug, Default)]
pub(crate) struct FeedStatus {
    pub clients: usize,
    /// The latest sample, and when it came.
    pub latest: Option<(FeedSample, Instant)>,
    /// Why the latest client to be turned away was.
    pub refusal: Option<ClientFault>,
}

/// The running server. Dropping it frees the port.
pub(crate) struct Relay {
    shared: Arc<RelayState>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

struct RelayState {
    origins: Vec<String>,
    status: Mutex<FeedStatus>,
}

impl Relay {
    pub fn listen(config: &FeedConfig) -> Result<Self, RelayError> {
        Self::start(config).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => RelayError::PortTaken(config.port),
            _ => RelayError::Listen(config.port, error),
        })
    }

    fn start(config: &FeedConfig) -> io::Result<Self> {
        let sockets = bind_loopback(config.port)?;
        let shared = Arc::new(RelayState {
            origins: config.origins.clone(),
            status: Mutex::default(),
        });
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        for socket in sockets {
            let _in_runtime = runtime.enter();
            runtime.spawn(accept(TcpListener::from_std(socket)?, shared.clone()));
        }
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new()
            .name("feed relay".into())
            .spawn(move || runtime.block_on(stopped).unwrap_or_default())?;
        Ok(Self {
            shared,
            stop: Some(stop),
            thread: Some(thread),
        })
    }

    pub fn status(&self) -> FeedStatus {
        self.shared.status().clone()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl RelayState {
    fn status(&self) -> MutexGuard<'_, FeedStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The userscript tries again every few seconds, so a refusal is logged only once.
    fn refuse(&self, why: ClientFault) {
        if self.status().refusal.replace(why.clone()).is_none() {
            say::warn(RelayError::TurnedAway(why));
        }
    }
}

/// A browser may take `localhost` for either address, so both must be ours if they exist.
fn bind_loopback(port: u16) -> io::Result<Vec<std::net::TcpListener>> {
    let bind = |address: IpAddr| {
        let socket = std::net::TcpListener::bind((address, port))?;
        socket.set_nonblocking(true).map(|()| socket)
    };
    let mut sockets = vec![bind(Ipv4Addr::LOCALHOST.into())?];
    match bind(Ipv6Addr::LOCALHOST.into()) {
        Ok(socket) => sockets.push(socket),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
        Err(error) => tracing::debug!("The position feed does without IPv6: {error}"),
    }
    Ok(sockets)
}

async fn accept(listener: TcpListener, shared: Arc<RelayState>) {
    let mut clients: VecDeque<AbortHandle> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file handles, most likely.
            tokio::time::sleep(Duration::from_millis(200)).await;
            continue;
        };
        clients.retain(|client| !client.is_finished());
        // The oldest makes way, so that connections left dead cannot lock the browser out.
        if clients.len() >= limits::FEED_CLIENTS
            && let Some(oldest) = clients.pop_front()
        {
            oldest.abort();
        }
        clients.push_back(tokio::spawn(serve(stream, shared.clone())).abort_handle());
    }
}

async fn serve(stream: TcpStream, shared: Arc<RelayState>) {
    let sizes = WebSocketConfig::default()
        .max_message_size(Some(limits::FEED_MESSAGE_BYTES))
        .max_frame_size(Some(limits::FEED_MESSAGE_BYTES))
        .write_buffer_size(0)
        .max_write_buffer_size(limits::FEED_MESSAGE_BYTES);
    let handshake =
        tokio_tungstenite::accept_hdr_async_with_config(stream, OriginCheck(&shared), Some(sizes));
    let Ok(Ok(mut socket)) = tokio::time::timeout(HANDSHAKE_TIME, handshake).await else {
        return;
    };
    let _client = Client::join(&shared);
    let mut rate = Rate::new(Instant::now());
    while let Some(message) = socket.next().await {
        let now = Instant::now();
        if !rate.allows(now) {
            return shared.refuse(ClientFault::TooManyMessages);
        }
        match message {
            Ok(Message::Text(text)) => {
                if let Some(sample) = feed::parse(&text) {
                    shared.status().latest = Some((sample, now));
                }
            }
            Ok(_) => {}
            Err(tokio_tungstenite::tungstenite::Error::Capacity(_)) => {
                return shared.refuse(ClientFault::MessageTooLarge);
            }
            Err(_) => return,
        }
    }
}

/// Any web page can dial localhost, so the browser's word for which page it is decides.
struct OriginCheck<'a>(&'a RelayState);

impl Callback for OriginCheck<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let origin = request.headers().get(header::ORIGIN);
        let origin = origin
            .and_then(|origin| origin.to_str().ok())
            .unwrap_or_default();
        let allows = |allowed: &String| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin);
        if self.0.origins.iter().any(allows) {
            return Ok(response);
        }
        self.0.refuse(ClientFault::ForeignOrigin(origin.into()));
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

/// Counts a client for as long as it lives, however its task ends.
struct Client<'a>(&'a RelayState);

impl<'a> Client<'a> {
    fn join(shared: &'a RelayState) -> Self {
        shared.status().clients += 1;
        tracing::debug!("The position feed's relay has connected.");
        Self(shared)
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        self.0.status().clients -= 1;
    }
}

/// Counts one client's messages, a second at a time.
struct Rate {
    since: Instant,
    messages: usize,
}

impl Rate {
    fn new(now: Instant) -> Self {
        Self {
            since: now,
            messages: 0,
        }
    }

    fn allows(&mut self, now: Instant) -> bool {
        if now - self.since >= Duration::from_secs(1) {
            *self = Self::new(now);
        }
        self.messages += 1;
        self.messages <= limits::FEED_MESSAGES_PER_S
    }
}

#[cfg(test)]
mod tests;
