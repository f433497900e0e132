//! Tells a player who has walked away, by a program of theirs or an address.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use reqwest::Url;
use reqwest::header::CONTENT_TYPE;
use serde::Serialize;
use serde_json::json;

use super::user_command::run_user_command;
use super::{Event, RuntimeFault};
use crate::config::Config;
use crate::say::{self, Lang, Say};
use crate::store::web;

const ANSWER_PATIENCE: Duration = Duration::from_secs(20);
/// The program's end waits this long at most for its last message to get out.
const LAST_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Occasion {
    Finished,
    GaveUp,
    NeedsYou,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub occasion: Occasion,
    pub event: Event,
    pub is_rehearsal: bool,
}

pub(super) struct Notifier {
    command: Vec<String>,
    url: Option<Url>,
    /// Nothing is sent on it. Each message holds a sender until it has got out.
    under_way: (Sender<()>, Receiver<()>),
}

impl Notifier {
    /// A bad address is told now, while the player is still there.
    pub fn new(config: &Config) -> Self {
        let url = Url::parse(config.notify.url.trim()).ok();
        let url = url.filter(|it| ["http", "https"].contains(&it.scheme()));
        if url.is_none() && !config.notify.url.is_empty() {
            say::warn(RuntimeFault::NotAnAddress);
        }
        Self {
            command: config.notify.command.clone(),
            url,
            under_way: channel(),
        }
    }

    /// Waits for nothing. A failure goes to the log.
    pub fn tell(&self, notice: &Notice) {
        let (event, text) = (json!(notice.occasion), notice.say(Lang::spoken()));
        let holes = [
            ("event", event.as_str().unwrap_or_default().to_owned()),
            ("text", text.replace('\n', " ")),
        ];
        run_user_command(&self.command, &holes, |ended| {
            ended.unwrap_or_else(|cause| say::warn(RuntimeFault::NotifyCommand(cause)));
        });
        if let Some(url) = self.url.clone() {
            let held = self.under_way.0.clone();
            std::thread::spawn(move || {
                post(url, json!({"event": event, "text": text}).to_string())
                    .unwrap_or_else(say::warn);
                drop(held);
            });
        }
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        self.under_way.0 = channel().0;
        let _ = self.under_way.1.recv_timeout(LAST_PATIENCE);
    }
}

/// The address often holds a secret, so no error repeats it.
fn post(url: Url, body: String) -> Result<(), RuntimeFault> {
    let answer = web::client_for(&url).and_then(|client| {
        let request = client.post(url).timeout(ANSWER_PATIENCE);
        request
            .header(CONTENT_TYPE, "application/json")
            .body(body)
            .send()
    });
    match answer.map(|it| it.status()) {
        Ok(status) if status.is_success() => Ok(()),
        Ok(status) => Err(RuntimeFault::NotifyRefused(status.as_u16())),
        Err(error) => Err(RuntimeFault::NotifyUnreached(web::root_cause(
            &error.without_url(),
        ))),
    }
}
