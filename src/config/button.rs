//! Keys and mouse buttons, by physical place, so that no layout or input method changes them.

use std::fmt;

use super::ConfigFault;
use crate::say::Problem;
use serde::{Deserialize, Serialize};

/// A key or a mouse button. In the config file it is a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Button {
    /// A set 1 scan code, with `0xE0` in the high byte for an extended key.
    Key(u16),
    Mouse(MouseButton),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MouseButton {
    Left,
    Middle,
    Right,
    Back,
    Forward,
}

/// Runs of keys whose scan codes count up from the first.
///
/// The number pad is left out: on Windows enigo sends its keys as the arrows that they double as.
const KEY_RUNS: [(u16, &str); 12] = [
    (0x01, "esc 1 2 3 4 5 6 7 8 9 0 - = backspace"),
    (0x0F, "tab q w e r t y u i o p [ ] enter"),
    (0x1D, "ctrl a s d f g h j k l ; ' `"),
    (0x2A, "shift \\ z x c v b n m , . / right_shift"),
    (0x38, "alt space caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"),
    (0x57, "f11 f12"),
    (0xE01D, "right_ctrl"),
    (0xE038, "right_alt"),
    (0xE047, "home up page_up"),
    (0xE04B, "left"),
    (0xE04D, "right"),
    (0xE04F, "end down page_down insert delete"),
];

const MOUSE_BUTTONS: [(&str, MouseButton); 5] = [
    ("mouse_left", MouseButton::Left),
    ("mouse_middle", MouseButton::Middle),
    ("mouse_right", MouseButton::Right),
    ("mouse_4", MouseButton::Back),
    ("mouse_5", MouseButton::Forward),
];

fn named_buttons() -> impl Iterator<Item = (&'static str, Button)> {
    let keys = KEY_RUNS
        .into_iter()
        .flat_map(|(first, names)| names.split(' ').zip((first..).map(Button::Key)));
    keys.chain(MOUSE_BUTTONS.map(|(name, button)| (name, Button::Mouse(button))))
}

impl Button {
    /// As it is shown to the user, such as `F10`.
    #[cfg(feature = "app")]
    pub fn label(self) -> String {
        self.to_string().to_uppercase()
    }

    /// The button with a name that is written in the source.
    pub(crate) fn known(name: &'static str) -> Self {
        Self::named(name).expect("a name from the table of buttons")
    }

    fn named(name: &str) -> Option<Self> {
        named_buttons()
            .find_map(|(known, button)| known.eq_ignore_ascii_case(name).then_some(button))
    }
}

impl TryFrom<String> for Button {
    type Error = Problem;

    fn try_from(name: String) -> Result<Self, Problem> {
        Self::named(name.trim()).ok_or_else(|| {
            let name: String = name.chars().take(40).collect();
            let lower_case = name.to_lowercase();
            let nearest = named_buttons()
                .map(|(known, _)| known)
                .min_by_key(|known| strsim::damerau_levenshtein(known, &lower_case))
                .unwrap_or_default();
            ConfigFault::UnknownButton { name, nearest }.into()
        })
    }
}

impl From<Button> for String {
    fn from(button: Button) -> Self {
        button.to_string()
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = named_buttons().find_map(|(name, button)| (button == *self).then_some(name));
        f.write_str(name.unwrap_or("?"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_the_scan_codes_of_a_us_keyboard() {
        let keys = [
            ("w", 0x11),
            ("A", 0x1E),
            ("enter", 0x1C),
            ("`", 0x29),
            ("right_shift", 0x36),
            ("space", 0x39),
            ("F6", 0x40),
            ("f12", 0x58),
            ("up", 0xE048),
            ("delete", 0xE053),
        ];
        for (name, scan_code) in keys {
            assert_eq!(Button::known(name), Button::Key(scan_code), "{name}");
        }
    }

    #[test]
    fn every_button_has_one_name() {
        for (name, button) in named_buttons() {
            assert_eq!(button.to_string(), name);
            assert_eq!(Button::known(name), button);
        }
    }

    #[test]
    fn a_wrong_name_gets_the_nearest() {
        let error = Button::try_from("Shfit".to_owned())
            .unwrap_err()
            .to_string();
        assert!(error.ends_with("nearest name is \"shift\""), "{error}");
    }
}
