//! Finds the sentences that a finished line was made of.

use std::collections::HashMap;

use super::{Entry, Hole};

/// No message is longer, or takes more steps to read. What does is data, and stays as it is.
const LINE_BYTES: usize = 2000;
const STEPS: usize = 50_000;
/// What one byte of a sentence counts for, against the 1 that a joint or a nesting costs.
const BYTE_WORTH: usize = 8;
/// What joins two sentences, how much of that belongs to the first, and the Chinese for the rest.
const JOINTS: [(&str, usize, &str); 7] = [
    ("; ", 0, "；"),
    (": ", 0, "："),
    (", ", 0, "，"),
    (". ", 0, "。"),
    (". ", 1, ""),
    ("? ", 1, ""),
    ("  ", 0, "  "),
];

/// One way to put some text in Chinese. The best accounts for most of its English.
#[derive(Clone)]
struct Rendering {
    worth: usize,
    text: String,
}

impl Rendering {
    fn unchanged(text: &str) -> Self {
        let text = text.to_owned();
        Self { worth: 0, text }
    }
}

pub(super) struct Reading<'a> {
    /// The entries whose English is all in the line.
    entries: Vec<&'a Entry>,
    /// The best for each text, with and without lone words.
    known: HashMap<(&'a str, bool), Rendering>,
    steps: usize,
}

impl<'a> Reading<'a> {
    pub fn of(line: &'a str, entries: &'a [Entry]) -> String {
        if line.len() > LINE_BYTES {
            return line.to_owned();
        }
        let is_in_line = |entry: &&Entry| entry.fixed_parts().all(|part| line.contains(part));
        let mut reading = Self {
            entries: entries.iter().filter(is_in_line).collect(),
            known: HashMap::new(),
            steps: 0,
        };
        reading.best(line, false).text
    }

    fn is_spent(&mut self) -> bool {
        self.steps += 1;
        self.steps > STEPS
    }

    /// `text` as one sentence, or as several that are joined.
    fn best(&mut self, text: &'a str, may_be_word: bool) -> Rendering {
        if let Some(known) = self.known.get(&(text, may_be_word)) {
            return known.clone();
        }
        let mut best = self.sentence(text, may_be_word);
        let mut is_quoted = false;
        for (at, mark) in text.char_indices() {
            is_quoted ^= mark == '"';
            for (joint, kept, chinese) in JOINTS {
                let ends_text = kept == 0 && &text[at..] == joint.trim_end();
                let after = text[at..].strip_prefix(joint).or(ends_text.then_some(""));
                let Some(after) = after.filter(|_| !is_quoted && !self.is_spent()) else {
                    continue;
                };
                let first = self.sentence(&text[..at + kept], may_be_word);
                let second = self.best(after, joint == "; ");
                let worth = (first.worth + second.worth).saturating_sub(1);
                if worth > best.worth {
                    let text = first.text + chinese + &second.text;
                    best = Rendering { worth, text };
                }
            }
        }
        self.known.insert((text, may_be_word), best.clone());
        best
    }

    fn sentence(&mut self, text: &'a str, may_be_word: bool) -> Rendering {
        let mut best = Rendering::unchanged(text);
        let (indent, text) = text.split_at(text.len() - text.trim_start().len());
        for index in 0..self.entries.len() {
            let entry = self.entries[index];
            let rest = text.strip_prefix(&entry.start);
            let rest = rest.filter(|_| may_be_word || !entry.is_lone_word());
            if let Some((inner, fillings)) = rest.and_then(|rest| self.fill(rest, &entry.rest)) {
                let worth = inner + BYTE_WORTH * entry.fixed_parts().map(str::len).sum::<usize>();
                if worth > best.worth {
                    let text = indent.to_owned() + &entry.filled(&fillings);
                    best = Rendering { worth, text };
                }
            }
        }
        best
    }

    /// The best fillings that make `text` of `holes`, and what they are worth.
    fn fill(&mut self, text: &'a str, holes: &[(Hole, String)]) -> Option<(usize, Vec<String>)> {
        let Some(((hole, after), later)) = holes.split_first() else {
            return text.is_empty().then(Default::default);
        };
        let ends = match later {
            [] => Vec::from_iter(text.strip_suffix(after.as_str()).map(str::len)),
            _ => Vec::from_iter(text.match_indices(after.as_str()).map(|(at, _)| at)),
        };
        let mut best: Option<(usize, Vec<String>)> = None;
        for end in ends {
            let inside = &text[..end];
            if *hole == Hole::Number && inside.parse::<f64>().is_err() || self.is_spent() {
                continue;
            }
            let Some((worth, mut fillings)) = self.fill(&text[end + after.len()..], later) else {
                continue;
            };
            let filling = self.best(inside, *hole == Hole::Word);
            let worth = worth + filling.worth.saturating_sub(1);
            if best.as_ref().is_none_or(|best| worth > best.0) {
                fillings.insert(0, filling.text);
                best = Some((worth, fillings));
            }
        }
        best
    }
}
