//! Asks the map server for the player's marks.

use std::io::Read;
use std::time::{Duration, SystemTime};

use hmac::{Hmac, KeyInit, Mac};
use md5::{Digest, Md5};
use reqwest::blocking::Client;
use reqwest::header::{DATE, HeaderValue};
use reqwest::{StatusCode, Url};
use sha2::Sha256;

use super::{Credentials, FetchFault, Marks, parse};
use crate::config::MarksConfig;
use crate::files::limits;
use crate::say::{self, ensure};
use crate::store::web::{client_for, is_local, root_cause};

pub(crate) const GLOBAL_SERVER: &str = "https://zonai.skport.com";
const PATH: &str = "/web/v1/game/endfield/map/mark/list";
const PLATFORM: &str = "3";
const VERSION_NAME: &str = "1.0.0";
const FIRST_RETRY_AFTER: Duration = Duration::from_millis(250);
/// A refusal from a server whose clock is at least this far from ours is laid to that, in seconds.
const CLOCK_SLACK_S: i64 = 2;

/// The map server, and what has been learned of its clock.
pub(crate) struct Server {
    config: MarksConfig,
    credentials: Credentials,
    /// How far its clock is ahead of this computer's, in seconds. It refuses a request out of time.
    ahead_s: i64,
}

struct ServerReply {
    status: StatusCode,
    body: String,
    /// The server's time, in seconds since 1970, if it gave it.
    time_s: Option<i64>,
}

impl Server {
    pub(crate) fn new(config: MarksConfig, credentials: Credentials) -> Self {
        Self {
            config,
            credentials,
            ahead_s: 0,
        }
    }

    /// The reply for one map as it was sent, and the marks in it.
    pub(crate) fn fetch(&mut self, map_id: &str) -> Result<(String, Marks), FetchFault> {
        let url = url_for(&self.config, map_id)?;
        let client = client_for(&url).map_err(|error| FetchFault::NoTls(root_cause(&error)))?;
        for retry in 0..self.config.retries {
            match self.ask_in_time(&client, &url) {
                Err(fault) if fault.may_pass() => say::warn(FetchFault::TryingAgain(fault.into())),
                settled => return settled,
            }
            std::thread::sleep(FIRST_RETRY_AFTER * 2_u32.pow(retry.min(4)));
        }
        self.ask_in_time(&client, &url)
    }

    /// Asks, and once more by the server's clock if it refuses and that clock differs.
    fn ask_in_time(&mut self, client: &Client, url: &Url) -> Result<(String, Marks), FetchFault> {
        let reply = self.ask(client, url)?;
        let ahead_s = reply
            .time_s
            .map(|time_s| time_s - unix_s(SystemTime::now()));
        match (self.interpret(reply), ahead_s) {
            (Err(fault), Some(ahead_s))
                if !fault.may_pass() && (ahead_s - self.ahead_s).abs() >= CLOCK_SLACK_S =>
            {
                say::inform(FetchFault::ClockDiffers { ahead_s });
                self.ahead_s = ahead_s;
                self.interpret(self.ask(client, url)?)
            }
            (settled, _) => settled,
        }
    }

    fn ask(&self, client: &Client, url: &Url) -> Result<ServerReply, FetchFault> {
        let (credentials, page) = (&self.credentials, page_of(url));
        let timeout = Duration::from_secs_f64(self.config.timeout_s);
        let timestamp = (unix_s(SystemTime::now()) + self.ahead_s).to_string();
        let mut request = client.get(url.clone()).timeout(timeout);
        for (name, value) in [
            ("cred", credentials.cred.as_str()),
            ("platform", PLATFORM),
            ("vName", VERSION_NAME),
            ("timestamp", &timestamp),
            ("dId", &credentials.device_id),
            ("sign", &signature(url, &timestamp, credentials)),
            ("Origin", &page),
            ("Referer", &format!("{page}/")),
        ] {
            let mut value =
                HeaderValue::from_str(value).map_err(|_| FetchFault::BadHeader(name))?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        let host = || url.host_str().unwrap_or_default().into();
        let response = request.send().map_err(|error| match error.is_timeout() {
            true => FetchFault::TimedOut {
                host: host(),
                timeout,
            },
            false => FetchFault::Unreachable {
                host: host(),
                cause: root_cause(&error),
            },
        })?;
        let date = response.headers().get(DATE);
        let date = date.and_then(|date| httpdate::parse_http_date(date.to_str().ok()?).ok());
        let (status, mut body) = (response.status(), Vec::new());
        let read = response
            .take(limits::TEXT_FILE_BYTES as u64 + 1)
            .read_to_end(&mut body);
        read.map_err(|error| FetchFault::BrokeOff {
            host: host(),
            cause: root_cause(&error),
        })?;
        ensure!(body.len() <= limits::TEXT_FILE_BYTES, FetchFault::TooLarge);
        let body = String::from_utf8_lossy(&body).into_owned();
        // The header may be a proxy's, and the body's time is the one that requests are judged by.
        let time_s = parse::timestamp(&body).or(date.map(unix_s));
        Ok(ServerReply {
            status,
            body,
            time_s,
        })
    }

    /// The server's own words are never shown, as they could repeat what was sent.
    fn interpret(
        &self,
        ServerReply { status, body, .. }: ServerReply,
    ) -> Result<(String, Marks), FetchFault> {
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(FetchFault::Busy(status));
        }
        if let Some(code) = parse::error_code(&body) {
            return Err(FetchFault::of_code(code));
        }
        ensure!(status.is_success(), FetchFault::Refused(status));
        let marks = Marks::parse(&body, &self.config).map_err(FetchFault::Unusable)?;
        ensure!(!marks.list_missing, FetchFault::NoSavedMarks);
        Ok((body, marks))
    }
}

fn unix_s(time: SystemTime) -> i64 {
    let since = time.duration_since(SystemTime::UNIX_EPOCH);
    since.unwrap_or_default().as_secs() as i64
}

/// The origin of the map page that goes with the server at `url`.
fn page_of(url: &Url) -> String {
    let origin = url.origin().ascii_serialization();
    origin.replacen("://zonai.", "://game.", 1)
}

fn url_for(config: &MarksConfig, map_id: &str) -> Result<Url, FetchFault> {
    let mut url = Url::parse(&format!("{}{PATH}", config.base_url.trim_end_matches('/')))
        .map_err(|error| FetchFault::NotAUrl(root_cause(&error)))?;
    if url.scheme() != "https" && !(url.scheme() == "http" && is_local(&url)) {
        return Err(FetchFault::NotHttps);
    }
    url.query_pairs_mut()
        .append_pair("mapId", map_id)
        .append_pair("roleId", &config.role_id)
        .append_pair("serverId", &config.server_id);
    Ok(url)
}

fn signature(url: &Url, timestamp: &str, credentials: &Credentials) -> String {
    let headers = serde_json::json!({
        "platform": PLATFORM, "timestamp": timestamp, "dId": credentials.device_id, "vName": VERSION_NAME,
    });
    let message = format!(
        "{}{}{timestamp}{headers}",
        url.path(),
        url.query().unwrap_or_default()
    );
    let mac = Hmac::<Sha256>::new_from_slice(credentials.sign_key.as_bytes())
        .expect("HMAC takes a key of any length");
    hex::encode(Md5::digest(hex::encode(
        mac.chain_update(message).finalize().into_bytes(),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected value is from Python's `hmac` and `hashlib`.
    #[test]
    fn the_signature_matches_an_independent_one() {
        let config = MarksConfig {
            role_id: "7".into(),
            server_id: "1".into(),
            ..MarksConfig::default()
        };
        let credentials = Credentials {
            cred: "c".into(),
            sign_key: "key".into(),
            device_id: "B/d+=".into(),
        };
        let url = url_for(&config, "map01").unwrap();
        assert_eq!(
            signature(&url, "1700000000", &credentials),
            "06d768ea9dd6f1c57927c5ddc9628291"
        );
    }

    #[test]
    fn each_server_is_asked_as_from_its_own_map_page() {
        let pages = [&MarksConfig::default().base_url, GLOBAL_SERVER]
            .map(|server| page_of(&server.parse().unwrap()));
        assert_eq!(pages[..], crate::config::Config::default().feed.origins);
    }

    #[test]
    fn plain_http_is_for_this_machine_only() {
        let allowed = |base: &str| {
            url_for(
                &MarksConfig {
                    base_url: base.into(),
                    ..MarksConfig::default()
                },
                "map01",
            )
            .is_ok()
        };
        assert!(
            allowed("http://127.0.0.1:80/")
                && allowed("http://[::1]:80")
                && allowed("https://maps.invalid")
        );
        assert!(!allowed("http://maps.invalid") && !allowed("file:///marks"));
    }
}
