//! Guides the player to show a cue and to hide it, and photographs both.
//!
//! The player stays in the game and answers with the hotkeys, since many cues
//! vanish when the game loses the focus.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::bail;
use image::RgbaImage;

use super::frames::Frames;
use crate::config::Config;
use crate::game::live::desktop::Hotkeys;
use crate::game::live::screen::Cue;

/// A few frames, some way apart, so that nothing that flickers is learnt.
const FRAMES: usize = 3;
const FRAME_GAP: Duration = Duration::from_millis(150);
const PATIENCE: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(15);

/// Frames with `cue`, and frames without it. `say` speaks to the player.
pub(crate) fn photograph(
    cue: Cue,
    config: &Config,
    say: impl Fn(String),
) -> anyhow::Result<(Vec<RgbaImage>, Vec<RgbaImage>)> {
    let mut source = Frames::open(&config.live)?;
    let (ready, cancel) = (config.input.pause_hotkey, config.input.stop_hotkey);
    let mut hotkeys = Hotkeys::listen([ready, cancel])?;
    if source.window().lacks_rights() {
        bail!(super::Trouble::NotAdmin);
    }
    let [show, hide] = match cue {
        Cue::World => ["Stand in the open world, with no menu open", "Open a menu"],
        Cue::BoardPrompt => [
            "Stand by a zip rack so that the prompt to board it shows",
            "Walk away until that prompt has gone, best to where another prompt shows",
        ],
        Cue::OnRack => [
            "Board a zip rack and stand on it (the hint has two texts: teach each in turn)",
            "Get down from the rack",
        ],
    };
    let key = ready.to_string().to_uppercase();
    say(format!(
        "Two steps, both in the game; {} cancels.\n  1. {show}, and press {key}.\n  2. {hide}, and press {key}.",
        cancel.to_string().to_uppercase()
    ));
    let mut step = |number: u8| {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            thread::sleep(POLL);
            match hotkeys.pressed().last() {
                None => {}
                Some(&button) if button == cancel => bail!("cancelled; nothing was learnt"),
                Some(_) => match frames(&mut source) {
                    Ok(frames) => {
                        say(format!("Step {number} is done."));
                        return Ok(frames);
                    }
                    Err(trouble) => say(format!("{trouble} Then press {key} again.")),
                },
            }
        }
        bail!(
            "{key} was not pressed within {} minutes; nothing was learnt",
            PATIENCE.as_secs() / 60
        )
    };
    Ok((step(1)?, step(2)?))
}

/// A few frames of the game as it is now.
pub(crate) fn photograph_now(config: &Config) -> anyhow::Result<Vec<RgbaImage>> {
    frames(&mut Frames::open(&config.live)?).map_err(anyhow::Error::msg)
}

fn frames(source: &mut Frames) -> Result<Vec<RgbaImage>, super::Trouble> {
    let mut frames = Vec::new();
    for _ in 0..FRAMES {
        frames.push(source.shoot()?);
        thread::sleep(FRAME_GAP);
    }
    Ok(frames)
}
