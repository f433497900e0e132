//! Who may call: a program on this machine that has the token, and no web page.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};

use super::Rejected;

/// Stopping must work however busy the API is.
const NEVER_LIMITED: [&str; 2] = ["/v1/stop", "/v1/pause"];

pub(super) struct Guard {
    /// Hashes are compared, so that the time taken says nothing about the token.
    token_hash: [u8; 32],
    allowance: Mutex<Allowance>,
}

/// A bucket of requests that holds one second's worth.
struct Allowance {
    per_second: f64,
    left: f64,
    filled: Instant,
}

impl Allowance {
    fn take(&mut self, now: Instant) -> bool {
        let earned = now.duration_since(self.filled).as_secs_f64() * self.per_second;
        (self.left, self.filled) = ((self.left + earned).min(self.per_second), now);
        let allowed = self.left >= 1.0;
        self.left -= f64::from(allowed);
        allowed
    }
}

impl Guard {
    pub fn new(token: &str, requests_per_second: u32) -> Self {
        let per_second = requests_per_second.into();
        Self {
            token_hash: Sha256::digest(token).into(),
            allowance: Mutex::new(Allowance {
                per_second,
                left: per_second,
                filled: Instant::now(),
            }),
        }
    }

    fn admit(&self, headers: &HeaderMap, path: &str) -> Result<(), Rejected> {
        let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
        // A page sends its Origin, and one whose name has been pointed here sends that name as Host.
        if headers.contains_key(header::ORIGIN) || !text(header::HOST).is_some_and(is_loopback) {
            let message = "web pages may not use this API: send no Origin, and a Host of localhost or 127.0.0.1";
            return Err(Rejected::new(StatusCode::FORBIDDEN, "forbidden", message));
        }
        let credentials = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let is_ours = |(scheme, token): (&str, &str)| {
            scheme.eq_ignore_ascii_case("bearer")
                && Sha256::digest(token.trim())[..] == self.token_hash
        };
        if !credentials.is_some_and(is_ours) {
            let message = "send `Authorization: Bearer TOKEN`, with the token from the file api-token in the data folder";
            return Err(Rejected::new(
                StatusCode::UNAUTHORIZED,
                "unauthorized",
                message,
            ));
        }
        let mut allowance = self
            .allowance
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !NEVER_LIMITED.contains(&path) && !allowance.take(Instant::now()) {
            let message = "too many requests; slow down, or raise api.requests_per_second";
            return Err(Rejected::new(
                StatusCode::TOO_MANY_REQUESTS,
                "rate_limited",
                message,
            ));
        }
        Ok(())
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Rejected> {
    guard.admit(request.headers(), request.uri().path())?;
    Ok(next.run(request).await)
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_host_that_only_looks_local_is_refused() {
        for host in ["localhost", "LOCALHOST:1", "127.0.0.1:7878", "[::1]:7878"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in [
            "",
            "localhost.example",
            "127.0.0.1.example:80",
            "localhost@example.com",
            "0.0.0.0",
        ] {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn the_allowance_refills_but_does_not_pile_up() {
        let start = Instant::now();
        let mut allowance = Allowance {
            per_second: 10.0,
            left: 10.0,
            filled: start,
        };
        let mut burst = |ms| {
            (0..99)
                .filter(|_| allowance.take(start + Duration::from_millis(ms)))
                .count()
        };
        assert_eq!([burst(0), burst(350), burst(60_000)], [10, 3, 10]);
    }
}
