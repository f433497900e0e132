//! Lets the tests break a running trip from inside. A release build has none of this.

use std::time::Duration;

use crate::nav::Controls;

/// Long enough for the game to have seen the keys go down.
const AFTER_TICKS: u32 = 10;

pub(super) struct Sabotage {
    kind: String,
    ticks_held: u32,
}

impl Sabotage {
    /// `GRIDPILOT_SABOTAGE` is `panic` or `hang`.
    pub fn from_environment() -> Self {
        Self {
            kind: std::env::var("GRIDPILOT_SABOTAGE").unwrap_or_default(),
            ticks_held: 0,
        }
    }

    pub fn strike(&mut self, controls: &Controls) {
        self.ticks_held = if controls.hold.is_empty() {
            0
        } else {
            self.ticks_held + 1
        };
        if self.ticks_held != AFTER_TICKS {
            return;
        }
        match self.kind.as_str() {
            "panic" => panic!("GRIDPILOT_SABOTAGE asked for a panic"),
            "hang" => {
                tracing::warn!("GRIDPILOT_SABOTAGE asked for a hang");
                std::thread::sleep(Duration::from_secs(3600));
            }
            _ => {}
        }
    }
}
