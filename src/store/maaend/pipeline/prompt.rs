//! What it means to take a prompt, by the text that a route expects of it.

use serde_json::Value;

use super::node::one_or_many;
use super::{Pipeline, Press, Step};

/// A rope lift's prompt, in the game's languages.
const LIFT: [&str; 3] = ["使用", "interact", "사용"];
/// A prompt that has one of these in it gathers.
const GATHERING: [&str; 8] = [
    "采集", "採集", "收集", "拾取", "collect", "gather", "harvest", "pick",
];

impl Pipeline {
    /// Takes the prompt with one of `texts` where the last walk ended; with none, whichever is there.
    pub(super) fn take_prompt(&mut self, texts: &Value) {
        let texts = plain_texts(texts);
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let is_lift = |text: &&str| LIFT.iter().any(|it| text.to_lowercase().contains(it));
        let gathers = |text: &&str| {
            self.items.contains(*text)
                || GATHERING.iter().any(|it| text.to_lowercase().contains(it))
        };
        let step = match texts.first() {
            Some(_) if texts.iter().any(is_lift) => Step::Lift,
            Some(&text) if !texts.iter().any(gathers) => Step::Undone(text.into()),
            _ => return self.press(Press::INTERACT),
        };
        // This is what the walk ended exactly for.
        let end = self.steps.iter().rposition(|it| matches!(it, Step::Go(_)));
        self.exact_ends.pop_if(|last| Some(*last) == end);
        self.steps.push(step);
    }
}

/// The words of `patterns`, which are regular expressions.
pub(super) fn plain_texts(patterns: &Value) -> Vec<String> {
    let patterns = one_or_many(patterns).iter().filter_map(Value::as_str);
    let texts = patterns.map(|it| it.trim_start_matches("(?i)").trim_matches(['^', '$', ' ']));
    let texts = texts.filter(|it| !it.is_empty());
    texts.map(|it| it.replace(r"\s*", " ")).collect()
}
