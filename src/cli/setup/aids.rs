//! Takes in what MaaEnd reads the screen by: its text model, and its icons.

use std::path::Path;

use super::intake::{Intake, Subject, Verdict, copy};
use crate::game::live::screen::{Aids, ICONS, TextReader, open_picture};
use crate::store::setup::Tool;
use crate::words::setup as words;

const TEXT: Subject = ("text", words::TEXT);
const ICON: Subject = ("icons", words::ICONS);

impl Intake<'_> {
    pub(super) fn take_aids(&mut self, top: &Path) {
        let resources = Tool::MaaEnd.find(top, "resource");
        let theirs = Aids::at(resources.unwrap_or_else(|| top.join("resource")));
        let ours = Aids::of(self.config);
        self.take_model(&theirs, &ours);
        self.take_icons(&theirs, &ours);
    }

    fn take_model(&mut self, theirs: &Aids, ours: &Aids) -> Option<()> {
        if !theirs.has_model() {
            self.lack(TEXT, words::NO_TEXT_MODEL);
            return None;
        }
        self.passed(TEXT, theirs.text())?;
        for name in [TextReader::KEYS, TextReader::MODEL] {
            let [from, to] = [theirs, ours].map(|it| it.model_folder().join(name));
            self.passed(TEXT, copy(&from, &to))?;
        }
        self.say(TEXT, Verdict::Ok, self.lang.pick(words::TEXT_IS_READ));
        Some(())
    }

    /// No one release of MaaEnd has them all.
    fn take_icons(&mut self, theirs: &Aids, ours: &Aids) {
        let mut taken = 0;
        for icon in ICONS {
            let [from, to] = [theirs, ours].map(|it| it.icon_file(icon));
            if from.exists() {
                let copied = open_picture(&from).and_then(|_| copy(&from, &to));
                taken += usize::from(self.passed(ICON, copied).is_some());
            }
        }
        match taken {
            0 => self.lack(ICON, words::NO_ICONS),
            _ => self.say(ICON, Verdict::Ok, words::icons(self.lang, taken)),
        }
    }
}
