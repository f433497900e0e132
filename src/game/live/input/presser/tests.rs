use super::*;
use crate::game::live::input::InputError;
use crate::nav::Key;

/// Notes what it is sent: "+w" for a press, "-w" for a release.
#[derive(Default)]
struct Log {
    sent: Vec<String>,
    refuses: Option<Button>,
}

impl Device for Log {
    fn set(&mut self, button: Button, down: bool) -> Result<(), Problem> {
        if self.refuses == Some(button) {
            return Err(InputError::Halted.into());
        }
        self.sent
            .push(format!("{}{button}", if down { '+' } else { '-' }));
        Ok(())
    }

    fn move_mouse(&mut self, [x, y]: [i32; 2]) -> Result<(), Problem> {
        self.sent.push(format!("{x},{y}"));
        Ok(())
    }

    fn point_at(&mut self, [x, y]: [i32; 2]) -> Result<(), Problem> {
        self.sent.push(format!("@{x},{y}"));
        Ok(())
    }
}

struct Rig {
    presser: Presser<Log>,
    start: Instant,
    reach: InputReach,
}

impl Rig {
    fn new(config: &InputConfig) -> Self {
        Self {
            presser: Presser::new(Log::default(), config),
            start: Instant::now(),
            reach: InputReach::Everything,
        }
    }

    fn at(&self, ms: u64) -> Instant {
        self.start + Duration::from_millis(ms)
    }

    fn sent(&mut self) -> String {
        std::mem::take(&mut self.presser.device.sent).join(" ")
    }

    fn tick(&mut self, ms: u64, hold: &[Key], tap: &[Key], mouse_x: i32) -> String {
        let controls = Controls {
            hold: hold.to_vec().into(),
            tap: tap.to_vec().into(),
            mouse: [mouse_x, 0],
            ..Controls::default()
        };
        self.presser
            .apply(&controls, self.reach, self.at(ms))
            .unwrap();
        self.sent()
    }

    fn wait_until(&mut self, ms: u64) -> String {
        self.presser.advance(self.reach, self.at(ms)).unwrap();
        self.sent()
    }
}

fn rig() -> Rig {
    Rig::new(&InputConfig::default())
}

#[test]
fn the_mouse_goes_first_then_held_keys_then_taps() {
    let mut rig = rig();
    assert_eq!(
        rig.tick(0, &[Key::Forward], &[Key::Sprint], 14),
        "14,0 +w +shift"
    );
    assert_eq!(rig.tick(50, &[Key::Forward], &[], 0), "");
    assert_eq!(rig.wait_until(60), "-shift");
    assert_eq!(rig.tick(100, &[Key::Back], &[], 0), "-w +s");
}

#[test]
fn a_click_frees_the_cursor_and_overlaps_no_tap_or_turn() {
    let mut rig = rig();
    rig.presser.click_at([-300, 40]);
    assert_eq!(rig.tick(0, &[], &[Key::WalkToggle], 0), "+ctrl");
    assert_eq!(rig.wait_until(100), "-ctrl +alt");
    assert_eq!(rig.tick(110, &[], &[Key::CloseMenu], 25), "");
    let steps = [1000, 1001, 2000, 3000, 4000, 4001].map(|ms| rig.wait_until(ms));
    let expected = ["@-300,40", "", "+mouse_left", "-mouse_left", "-alt", "+esc"];
    assert_eq!(steps, expected);
}

#[test]
fn a_click_that_is_cut_short_at_any_step_leaves_nothing_down_and_does_not_go_on() {
    for steps in 1..=4 {
        for loses_focus in [false, true] {
            let mut rig = rig();
            rig.presser.click_at([5, 5]);
            (0..steps).for_each(|step| drop(rig.wait_until(step * 1000)));
            assert!(rig.presser.down.contains(&Button::known("alt")));
            let now = rig.at(steps * 1000 - 999);
            match loses_focus {
                true => rig.presser.advance(InputReach::Nothing, now).unwrap(),
                false => rig.presser.let_go(rig.reach, now).unwrap(),
            }
            assert!(rig.sent().contains("-alt") && rig.presser.is_idle());
            assert_eq!(rig.wait_until(9000), "");
        }
    }
}

#[test]
fn a_click_that_would_land_on_another_window_is_not_made() {
    let mut rig = rig();
    rig.reach = InputReach::KeysOnly;
    rig.presser.click_at([5, 5]);
    let steps = [0, 1000, 2000, 3000, 4000].map(|ms| rig.wait_until(ms));
    assert_eq!(steps, ["+alt", "@5,5", "", "", "-alt"]);
}

#[test]
fn taps_never_overlap_and_the_gait_goes_first() {
    let mut rig = rig();
    assert_eq!(
        rig.tick(0, &[], &[Key::Sprint, Key::WalkToggle], 0),
        "+ctrl"
    );
    assert_eq!(rig.wait_until(60), "-ctrl +shift");
    assert_eq!(rig.wait_until(120), "-shift");
    assert!(rig.presser.is_idle());
}

#[test]
fn a_key_tapped_twice_is_seen_up_in_between() {
    let mut rig = rig();
    assert_eq!(rig.tick(0, &[], &[Key::Jump], 0), "+space");
    assert_eq!(rig.tick(50, &[], &[Key::Jump], 0), "");
    assert_eq!(rig.wait_until(400), "-space");
    assert_eq!(rig.wait_until(459), "");
    assert_eq!(rig.wait_until(460), "+space");
}

#[test]
fn nothing_is_pressed_in_another_window() {
    let mut rig = rig();
    rig.tick(0, &[Key::Forward], &[Key::Sprint, Key::Jump], 0);
    rig.reach = InputReach::Nothing;
    assert_eq!(rig.wait_until(10), "-w -shift");
    assert_eq!(rig.tick(50, &[Key::Forward], &[Key::Click], 9), "");
    rig.reach = InputReach::Everything;
    assert_eq!(rig.wait_until(100), "");
}

#[test]
fn a_change_of_gait_waits_for_the_focus_to_come_back() {
    let mut rig = rig();
    rig.reach = InputReach::Nothing;
    assert_eq!(rig.tick(0, &[], &[Key::WalkToggle, Key::Jump], 0), "");
    rig.reach = InputReach::Everything;
    assert_eq!(rig.wait_until(5000), "+ctrl");
    assert_eq!(rig.wait_until(5060), "-ctrl");
}

#[test]
fn a_click_is_not_sent_while_the_pointer_is_off_the_game() {
    let mut rig = rig();
    rig.reach = InputReach::KeysOnly;
    assert_eq!(rig.tick(0, &[Key::Forward], &[Key::Click], 0), "+w");
    assert_eq!(rig.wait_until(100), "");
}

#[test]
fn letting_go_lets_the_last_tap_finish() {
    let mut rig = rig();
    rig.tick(0, &[Key::Forward], &[Key::WalkToggle, Key::Jump], 0);
    rig.presser.let_go(rig.reach, rig.at(1)).unwrap();
    assert_eq!(rig.sent(), "-w");
    assert_eq!(rig.wait_until(60), "-ctrl");
    assert!(rig.presser.is_idle());
}

#[test]
fn only_held_keys_can_stall() {
    let mut rig = rig();
    rig.tick(0, &[], &[], 0);
    assert!(!rig.presser.is_stalled(rig.at(5000)));
    rig.tick(5000, &[Key::Forward], &[], 0);
    assert!(!rig.presser.is_stalled(rig.at(5600)));
    assert!(rig.presser.is_stalled(rig.at(5601)));
}

#[test]
fn one_failed_release_does_not_keep_the_rest_down() {
    let mut rig = rig();
    rig.tick(0, &[Key::Forward, Key::Right], &[], 0);
    rig.presser.device.refuses = Some(Button::known("w"));
    assert!(rig.presser.release_now().is_err());
    assert_eq!(rig.sent(), "-d");
    rig.presser.device.refuses = None;
    assert_eq!(rig.wait_until(10), "-w");
}

#[test]
fn any_run_of_ticks_keeps_the_gait_and_ends_with_every_key_up() {
    let config = InputConfig {
        sprint: Button::known("mouse_right"),
        ..InputConfig::default()
    };
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::new(&config);
        let (mut ms, mut toggles, mut sent) = (0, 0, Vec::new());
        for _ in 0..40 {
            ms += random.u64(1..150);
            let mut pick = |keys: &[Key]| -> Vec<Key> {
                keys.iter()
                    .copied()
                    .filter(|_| random.u8(..4) == 0)
                    .collect()
            };
            let (hold, tap) = (pick(&Key::ALL[..4]), pick(&Key::ALL));
            toggles += usize::from(tap.contains(&Key::WalkToggle));
            sent.push(rig.tick(ms, &hold, &tap, 0));
        }
        rig.presser.let_go(rig.reach, rig.at(ms)).unwrap();
        sent.extend((1..30).map(|step| rig.wait_until(ms + step * 10)));

        let sent = sent.join(" ");
        let mut down = BTreeSet::new();
        for event in sent.split_whitespace() {
            let changed = match event.split_at(1) {
                ("+", name) => down.insert(name),
                (_, name) => down.remove(name),
            };
            assert!(changed, "seed {seed}: {event} twice");
        }
        assert!(down.is_empty(), "seed {seed}: {down:?}");
        assert_eq!(
            sent.matches("+ctrl").count() % 2,
            toggles % 2,
            "seed {seed}"
        );
    }
}

#[test]
fn a_drag_moves_with_the_button_down_and_ends_wherever_it_is_broken_off() {
    let stroke = Stroke {
        moves_for: Duration::from_millis(120),
        rests_for: Duration::from_millis(100),
    };
    let steps = [
        (0, "@10,20"),
        (60, "@10,20 +mouse_left"),
        (120, "@10,20"),
        (180, "@60,10"),
        (240, "@110,0"),
        (340, "-mouse_left"),
        (400, ""),
    ];
    for made in 0..=steps.len() {
        let mut rig = Rig::new(&InputConfig::default());
        rig.presser.stroke([10, 20], [110, 0], stroke);
        for &(ms, sent) in &steps[..made] {
            assert_eq!(rig.tick(ms, &[], &[], 0), sent);
        }
        rig.presser.let_go(rig.reach, rig.at(401)).unwrap();
        let was_down = (2..=5).contains(&made);
        assert_eq!(rig.sent(), if was_down { "-mouse_left" } else { "" });
        assert!(rig.presser.is_idle());
    }
}
