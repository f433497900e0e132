//! Keeps the connections few, and drops those on which nothing moves. None keeps a newcomer out.

use std::io;
use std::net::{Shutdown, SocketAddr};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep, sleep};

use crate::files::limits;

/// A connection on which nothing could be sent for this long is closed.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct CappedListener {
    socket: TcpListener,
    places: Arc<Semaphore>,
    /// Oldest first.
    open: Vec<Weak<Occupant>>,
}

/// What the listener needs to close a connection from outside.
struct Occupant {
    socket: std::net::TcpStream,
    /// Whether it has had a request granted, which takes the token.
    is_known: AtomicBool,
    _place: OwnedSemaphorePermit,
}

impl CappedListener {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = std::net::TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket: TcpListener::from_std(socket)?,
            places: Arc::new(Semaphore::new(limits::API_CONNECTIONS)),
            open: Vec::new(),
        })
    }

    /// Closes the oldest stranger, or else the oldest of all, if there is no place left.
    fn make_room(&mut self) {
        self.open.retain(|it| it.strong_count() > 0);
        if self.places.available_permits() > 0 {
            return;
        }
        let open = self.open.iter().filter_map(Weak::upgrade);
        if let Some(oldest) = open.min_by_key(|it| it.is_known.load(Ordering::Relaxed)) {
            // It fails only if the client has closed it already.
            let _ = oldest.socket.shutdown(Shutdown::Both);
        }
    }

    async fn admit(&mut self, stream: TcpStream, patience: Duration) -> io::Result<Connection> {
        self.make_room();
        let place = self.places.clone().acquire_owned().await;
        let socket = stream.into_std()?;
        // Without it events come a little later, and that is all.
        let _ = socket.set_nodelay(true);
        let stream = TcpStream::from_std(socket.try_clone()?)?;
        let occupant = Arc::new(Occupant {
            socket,
            is_known: AtomicBool::new(false),
            _place: place.expect("it is never closed"),
        });
        self.open.push(Arc::downgrade(&occupant));
        Ok(Connection {
            stream,
            patience,
            deadline: Box::pin(sleep(patience)),
            occupant,
        })
    }
}

impl axum::serve::Listener for CappedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        loop {
            let (stream, address) = axum::serve::Listener::accept(&mut self.socket).await;
            if let Ok(connection) = self.admit(stream, PATIENCE).await {
                return (connection, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

pub(super) struct Connection {
    stream: TcpStream,
    patience: Duration,
    /// Only writes put it off, so a request that is dribbled in runs out of time too.
    deadline: Pin<Box<Sleep>>,
    occupant: Arc<Occupant>,
}

impl Connection {
    fn or_time_out<T>(
        &mut self,
        cx: &mut Context,
        poll: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        match poll {
            Poll::Pending => self
                .deadline
                .as_mut()
                .poll(cx)
                .map(|()| Err(io::ErrorKind::TimedOut.into())),
            ready => ready,
        }
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(cx, into);
        self.or_time_out(cx, read)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if matches!(bytes.strip_prefix(b"HTTP/1."), Some([_, b' ', b'2', ..])) {
            self.occupant.is_known.store(true, Ordering::Relaxed);
        }
        let written = Pin::new(&mut self.stream).poll_write(cx, bytes);
        if written.is_ready() {
            let deadline = Instant::now() + self.patience;
            self.deadline.as_mut().reset(deadline);
        }
        self.or_time_out(cx, written)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use super::*;

    #[tokio::test]
    async fn a_client_that_neither_sends_nor_reads_is_dropped() {
        let mut listener = CappedListener::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let _client = TcpStream::connect(listener.socket.local_addr().unwrap())
            .await
            .unwrap();
        let (stream, _) = listener.socket.accept().await.unwrap();
        let patience = Duration::from_millis(20);
        let mut connection = listener.admit(stream, patience).await.unwrap();

        let read =
            poll_fn(|cx| Pin::new(&mut connection).poll_read(cx, &mut ReadBuf::new(&mut [0; 8])));
        assert_eq!(read.await.unwrap_err().kind(), io::ErrorKind::TimedOut);
        let error = loop {
            if let Err(error) =
                poll_fn(|cx| Pin::new(&mut connection).poll_write(cx, &[0; 1 << 16])).await
            {
                break error;
            }
        };
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    }
}
