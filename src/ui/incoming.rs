//! The terminal's keys, pastes and mouse, made alike on every system.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};

/// Keys that follow each other sooner than this were not typed by hand.
const PASTED_WITHIN: Duration = Duration::from_millis(5);

/// Reads on its own thread: a read from a terminal that has hung up never returns.
pub(super) fn read() -> io::Result<mpsc::Receiver<io::Result<Event>>> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    let mut after_return = false;
    let mut pass_on = move || match read_burst() {
        Ok(burst) => {
            let tidied = burst
                .into_iter()
                .filter_map(|it| tidy(it, &mut after_return));
            let mut events = join_paste(tidied.collect()).into_iter();
            events.all(|event| sender.send(Ok(event)).is_ok())
        }
        Err(error) => sender.send(Err(error)).is_ok(),
    };
    thread::Builder::new()
        .name("terminal input".into())
        .spawn(move || while pass_on() {})?;
    Ok(receiver)
}

/// The next event. Windows reports a paste as keys, so there it has those that come with it.
fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    while cfg!(windows) && burst.last().and_then(written).is_some() && event::poll(PASTED_WITHIN)? {
        burst.push(event::read()?);
    }
    Ok(burst)
}

/// The character that a key stands for in a text.
fn written(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    // AltGr is reported as Ctrl and Alt, and a line feed as Ctrl and Enter or J.
    let chord = key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    match key.code {
        KeyCode::Enter => Some('\n'),
        KeyCode::Char('j') if chord == KeyModifiers::CONTROL => Some('\n'),
        KeyCode::Tab => Some('\t'),
        KeyCode::Char(c) if chord != KeyModifiers::CONTROL && chord != KeyModifiers::ALT => Some(c),
        _ => None,
    }
}

/// Makes one paste of the text that a burst begins with. Two keys may be one rolled press.
fn join_paste(mut burst: Vec<Event>) -> Vec<Event> {
    let text: String = burst.iter().map_while(written).collect();
    let keys = text.chars().count();
    if keys > 2 {
        burst.splice(..keys, [Event::Paste(text)]);
    }
    burst
}

/// Drops key releases, which Windows reports, and makes one Enter of CR, LF or both.
fn tidy(event: Event, after_return: &mut bool) -> Option<Event> {
    let Event::Key(key) = event else {
        return Some(event);
    };
    let follows_return = std::mem::replace(after_return, key.code == KeyCode::Enter);
    match (key.kind, key.code, key.modifiers) {
        (KeyEventKind::Release, ..) => None,
        (_, KeyCode::Char('j'), KeyModifiers::CONTROL) => {
            (!follows_return).then(|| Event::Key(KeyCode::Enter.into()))
        }
        _ => Some(event),
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    #[test]
    fn releases_are_dropped_and_any_line_ending_is_one_enter() {
        let (enter, space) = (
            KeyEvent::from(KeyCode::Enter),
            KeyEvent::from(KeyCode::Char(' ')),
        );
        let released = KeyEvent {
            kind: KeyEventKind::Release,
            ..space
        };
        let line_feed = KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL);
        let mut after_return = false;
        let keys = [space, released, enter, line_feed, space, line_feed].into_iter();
        let kept: Vec<_> = keys
            .filter_map(|key| tidy(Event::Key(key), &mut after_return))
            .collect();
        assert_eq!(kept, [space, enter, space, enter].map(Event::Key));
    }

    #[test]
    fn a_pasted_line_end_is_no_enter_and_esc_still_gets_through() {
        let key = |code: KeyCode| Event::Key(code.into());
        let typed = |text: &str| Vec::from_iter(text.chars().map(|c| key(KeyCode::Char(c))));
        let (enter, esc) = (key(KeyCode::Enter), key(KeyCode::Esc));
        let burst = [
            typed("1,2"),
            vec![enter.clone()],
            typed("3"),
            vec![esc.clone()],
        ];
        let pasted = Event::Paste("1,2\n3".into());
        assert_eq!(join_paste(burst.concat()), [pasted, esc]);
        let rolled = [typed("2"), vec![enter]].concat();
        assert_eq!(join_paste(rolled.clone()), rolled);
    }
}
