//! Lines that are typed in the console, each from Enter until its answer is on the screen.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use crate::Timing;
use crate::home::Home;
use crate::terminal::{ESC, Terminal};

const PATIENCE: Duration = Duration::from_secs(60);
/// Any of these shows that it is at work.
const BUSY: [&str; 2] = ["Working", "Planning"];
/// A route is shown, whether or not it begins with a teleport.
const UNDER_WAY: &str = " left|Waiting for a teleport";

/// What is typed, what answers it, and whether Esc is then pressed.
const LINES: [(&str, &str, bool); 27] = [
    ("place list", "places · ", true),
    ("place add camp", "camp is at", false),
    ("place remove camp", "Places removed", false),
    ("place import places.csv", "Places read", false),
    ("gather", " ready", true),
    ("history", "gathered", true),
    ("round list", " stops · ", true),
    ("round show long", "no key, no wait", true),
    ("keep-out circle 20,100 3", "edited", false),
    ("teleport list", "Enter lock", true),
    ("teleport unlock gate-0", "unlocked: 1", false),
    ("keep-out list", "circle, radius", true),
    ("round add short 荞花-*", "Stops in short", false),
    ("round set short * wait=1", "Stops set", false),
    ("round order short", "Ordered", false),
    ("export typed_4.grid.npz", "Saved the learned", false),
    ("FLAT_B", UNDER_WAY, true),
    ("芽针", UNDER_WAY, true),
    ("round run short", UNDER_WAY, true),
    ("replay list", " ago", true),
    ("replay flat.jsonl", "REPLAY", true),
    ("map list", "in use", true),
    ("map open map02", "Now on the map", false),
    ("HILL_A", UNDER_WAY, true),
    ("brush blocked 2 at HILL_B", "edited", false),
    ("replay hill.jsonl", "REPLAY", true),
    ("gather 荞花 柑实 锦草", "Starting the round", true),
];

pub fn time(home: &Home, keep: &mut impl FnMut(Result<Timing>)) {
    let mut open = |line: &str| {
        let began = Instant::now();
        let terminal = Terminal::open(&home.sandbox, &Vec::from_iter(home.filled(line).split(' ')));
        keep(answered(
            &terminal,
            format!("console `{line}`"),
            "Ready",
            began,
        ));
        terminal
    };
    drop(open("--map map02"));
    let terminal = open("--map map01 --from FLAT_A");
    for (line, answer, escapes) in LINES {
        if shows(&terminal.screen().contents(), answer) {
            keep(Err(anyhow!("{answer:?} shows before `{line}` is typed")));
        }
        let began = Instant::now();
        terminal.enter(&home.filled(line));
        keep(answered(
            &terminal,
            format!("typed `{line}`"),
            answer,
            began,
        ));
        // The simulator would finish its teleport in the next line's time.
        terminal.until("a landing", |it| !it.contents().contains("for a teleport"));
        if escapes {
            terminal.press(ESC);
        }
        // For the character to come to rest, and for Esc not to be taken for Alt.
        sleep(Duration::from_millis(700));
    }
}

fn shows(screen: &str, answer: &str) -> bool {
    answer.split('|').any(|it| screen.contains(it))
}

fn answered(terminal: &Terminal, what: String, answer: &str, began: Instant) -> Result<Timing> {
    let (mut heard, mut silent_s) = (began, 0.0_f64);
    loop {
        let screen = terminal.screen().contents();
        silent_s = silent_s.max(heard.elapsed().as_secs_f64());
        if shows(&screen, answer) {
            let seconds = began.elapsed().as_secs_f64();
            return Ok(Timing {
                what,
                seconds,
                silent_s,
            });
        }
        if BUSY.iter().any(|it| screen.contains(it)) {
            heard = Instant::now();
        }
        ensure!(began.elapsed() < PATIENCE, "{what}:\n{screen}");
        sleep(Duration::from_millis(4));
    }
}
