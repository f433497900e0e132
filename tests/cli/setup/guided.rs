//! `setup` in a terminal, and the window that a double-click opens.

use super::*;
use crate::terminal::Terminal;

#[test]
fn it_asks_for_what_it_lacks_and_asks_again_after_a_wrong_answer() {
    let sandbox = Sandbox::new();
    put_maaend(&sandbox, "my tools", "");
    sandbox.write(
        &format!("my tools/{MARKS}"),
        marks(&[("1001", 2), ("2002", 3)]),
    );
    let mut terminal = Terminal::open(&sandbox, &["setup", "--no-search", "--no-doctor"]);
    terminal.sees("Where is MaaEnd?").enter("elsewhere");
    terminal.sees("no such folder").enter("\"my tools\"");
    terminal.sees("Where is ok-end-field?").enter("");
    terminal.sees("2  2002 (racks: 3)").enter("1");
    terminal.sees("round run Ore1 --live");
    assert_eq!(terminal.ends(), 0);
    assert_eq!(racks(&sandbox, ""), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_double_click_leads_to_setup_the_first_time_and_then_to_the_console() {
    let sandbox = Sandbox::new();
    let home = sandbox.dir().to_str().unwrap();
    let open = || {
        Terminal::open_with(
            &sandbox,
            &["--own-window"],
            &[("HOME", home), ("DISPLAY", "")],
        )
    };
    let mut first = open();
    first.sees("Where is MaaEnd?").enter("");
    first.sees("Where is ok-end-field?").enter("");
    first.sees("Try it on the simulator").enter("");
    assert_eq!(first.ends(), 0);

    let second = open();
    second.sees("Try it on the simulator");
    assert!(!second.screen().contents().contains("Where is"));
    second
        .enter("2")
        .until("the console", vt100::Screen::alternate_screen);
}

#[test]
fn an_error_stays_in_its_window_until_it_is_dismissed() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["--own-window", "round", "show", "absent"]);
    terminal
        .sees("no round called")
        .sees("Press Enter")
        .enter("");
    assert_eq!(terminal.ends(), 2);
}
