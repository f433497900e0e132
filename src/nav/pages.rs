//! Closing a page that has opened over the world.
//!
//! The key that closes one opens the menu if there is none. So it is pressed at once only on a page
//! that the game has recognised. A screen that is merely blank may be loading, and is given longer.

use super::context::Context;
use super::legs::ActiveLeg;
use super::outputs::Outputs;
use super::{Cover, Key, NavEvent};
use crate::geo::Point;

/// A page may lie on another, and a press as a loading screen ends opens one; more is no page.
const PRESSES: usize = 3;
/// When each is made on a screen that is merely blank. A fall's blank is over by the first.
const BLANK_PRESSES_S: [f64; PRESSES] = [3.3, 9.2, 17.2];
/// A program that has shown no sign of knowing the key is sent it only when the trip is about to
/// fail: at these shares of `nav.pose_timeout_s`.
const LAST_RESORT_SHARES: [f64; PRESSES] = [0.71, 0.8, 0.89];
/// The world is back once it has shown for this long, and gone once it has not.
const BACK_S: f64 = 1.0;
/// A character that moves this far with no HUD is on a ride; so is one whose pose comes, but in part.
const RIDDEN_M: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Pages {
    /// Whether the game has told of anything that goes with knowing the key.
    knows_key: bool,
    presses: usize,
    shown_s: f64,
    hidden_s: f64,
    is_gone: bool,
    /// How long what looks like a page has shown since the last press.
    page_s: f64,
    /// Where the locator and the feed had the character when the world went.
    places: [Option<Point>; 2],
}

impl Pages {
    /// Takes in a tick, which `has_pose` if that is fresh.
    pub fn watch(&mut self, has_pose: bool, leg: &ActiveLeg, cx: &Context, out: &mut Outputs) {
        let (hud, elapsed_s) = (cx.hud, cx.clock.elapsed_s);
        self.knows_key |= cx.window.board_row.is_some()
            || cx.prompts.is_some()
            || hud.cover.is_some()
            || out.memory.gatherer.is_some();
        let places = [cx.pose.position(), cx.pose.ws_xyz.map(|it| it.ground())];
        let has_moved = (places.into_iter().zip(self.places))
            .any(|(now, was)| now.zip(was).is_some_and(|(a, b)| a.distance(b) > RIDDEN_M));
        if hud.world || hud.on_rack || leg.awaited_teleport().is_some() {
            (self.hidden_s, self.page_s, self.places) = (0.0, 0.0, places);
            (self.shown_s, self.is_gone) = (self.shown_s + elapsed_s, false);
            self.presses *= usize::from(self.shown_s < BACK_S);
            return;
        }
        let may_be_riding = has_pose && (!cx.pose.odom_ok || cx.pose.heading.is_none());
        if has_moved || may_be_riding {
            (self.hidden_s, self.places) = (0.0, places);
        }
        self.places = [0, 1].map(|source| self.places[source].or(places[source]));
        let is_page = match hud.cover {
            Some(Cover::Page) => true,
            Some(Cover::Loading | Cover::Black) => {
                out.progress.allow(elapsed_s);
                false
            }
            _ => leg.may_have_opened_menu() && self.knows_key && !has_pose,
        };
        self.page_s = if is_page {
            self.page_s + elapsed_s
        } else {
            0.0
        };
        (self.shown_s, self.hidden_s) = (0.0, self.hidden_s + elapsed_s);
        if self.hidden_s >= BACK_S && leg.is_on_foot() && !self.is_gone {
            self.is_gone = true;
            let hidden_t = cx.clock.t - self.hidden_s + cx.clock.tick_s / 2.0;
            (out.driver).forget_toggle_since(hidden_t - cx.estimator.blind_s());
        }
        if self.presses == PRESSES || !cx.config.nav.closes_pages {
            return;
        }
        let last_resort_s = LAST_RESORT_SHARES[self.presses] * cx.config.nav.pose_timeout_s;
        let blank_s = match self.knows_key {
            true => BLANK_PRESSES_S[self.presses].min(last_resort_s),
            false => last_resort_s,
        };
        let is_blank = hud.cover.is_none() && !leg.is_committed();
        if self.page_s >= cx.config.ride.confirm_s || is_blank && self.hidden_s >= blank_s {
            out.driver.tap.insert(Key::CloseMenu);
            out.events.push(NavEvent::ClosingMenu);
            (self.presses, self.page_s) = (self.presses + 1, 0.0);
        }
    }
}
