//! Keeps the connections few, and drops those on which nothing moves.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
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
}

impl CappedListener {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = std::net::TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket: TcpListener::from_std(socket)?,
            places: Arc::new(Semaphore::new(limits::API_CONNECTIONS)),
        })
    }
}

impl axum::serve::Listener for CappedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let place = self
            .places
            .clone()
            .acquire_owned()
            .await
            .expect("it is never closed");
        let (stream, address) = axum::serve::Listener::accept(&mut self.socket).await;
        // Without it events come a little later, and that is all.
        let _ = stream.set_nodelay(true);
        (Connection::new(stream, PATIENCE, place), address)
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
    _place: OwnedSemaphorePermit,
}

impl Connection {
    fn new(stream: TcpStream, patience: Duration, place: OwnedSemaphorePermit) -> Self {
        Self {
            stream,
            patience,
            deadline: Box::pin(sleep(patience)),
            _place: place,
        }
    }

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
        let listener = CappedListener::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let _client = TcpStream::connect(listener.socket.local_addr().unwrap())
            .await
            .unwrap();
        let (stream, _) = listener.socket.accept().await.unwrap();
        let place = listener.places.acquire_owned().await.unwrap();
        let mut connection = Connection::new(stream, Duration::from_millis(20), place);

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
