//! Guides the player to show a cue and to hide it, and photographs both.
//!
//! The player stays in the game and answers with the hotkeys, since many cues
//! vanish when the game loses the focus.

use std::thread;
use std::time::{Duration, Instant};

use image::RgbaImage;

use super::Trouble;
use super::frames::FrameSource;
use crate::config::Config;
use crate::game::live::desktop::Hotkeys;
use crate::game::live::screen::Cue;
use crate::say::{Lang, Problem, Say, ensure, fail};

/// A few frames, some way apart, so that nothing that flickers is learnt.
const FRAMES: usize = 3;
const FRAME_GAP: Duration = Duration::from_millis(150);
const PATIENCE: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(15);

/// What the player is told. `key` ends a step.
#[derive(Debug)]
pub(crate) enum Guidance {
    Steps {
        cue: Cue,
        key: String,
        cancel: String,
    },
    StepDone(u8),
    TryAgain {
        trouble: Trouble,
        key: String,
    },
    Cancelled,
    TimedOut {
        key: String,
        minutes: u64,
    },
}

/// Frames with `cue`, and frames without it. `say` speaks to the player.
pub(crate) fn photograph(
    cue: Cue,
    config: &Config,
    say: impl Fn(String),
) -> Result<(Vec<RgbaImage>, Vec<RgbaImage>), Problem> {
    let mut source = FrameSource::open(&config.live)?;
    let (ready, cancel) = (config.input.pause_hotkey, config.input.stop_hotkey);
    let mut hotkeys = Hotkeys::listen([ready, cancel])?;
    ensure!(!source.window().lacks_rights(), Trouble::NotAdmin);
    let say = |guidance: Guidance| say(guidance.say(Lang::spoken()));
    let key = || ready.label();
    say(Guidance::Steps {
        cue,
        key: key(),
        cancel: cancel.label(),
    });
    let mut step = |number: u8| -> Result<_, Problem> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            thread::sleep(POLL);
            match hotkeys.pressed().last() {
                None => {}
                Some(&button) if button == cancel => fail!(Guidance::Cancelled),
                Some(_) => match frames(&mut source) {
                    Ok(frames) => {
                        say(Guidance::StepDone(number));
                        return Ok(frames);
                    }
                    Err(trouble) => say(Guidance::TryAgain {
                        trouble,
                        key: key(),
                    }),
                },
            }
        }
        fail!(Guidance::TimedOut {
            key: key(),
            minutes: PATIENCE.as_secs() / 60
        })
    };
    Ok((step(1)?, step(2)?))
}

/// A few frames of the game as it is now.
pub(crate) fn photograph_now(config: &Config) -> Result<Vec<RgbaImage>, Problem> {
    Ok(frames(&mut FrameSource::open(&config.live)?)?)
}

fn frames(source: &mut FrameSource) -> Result<Vec<RgbaImage>, Trouble> {
    let mut frames = Vec::new();
    for _ in 0..FRAMES {
        frames.push(source.shoot()?);
        thread::sleep(FRAME_GAP);
    }
    Ok(frames)
}
