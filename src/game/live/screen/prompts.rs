//! Reads the list of prompts in one frame after another.
//!
//! The rows are found in every frame, so the list is never an old one. Only words that have not
//! been seen lately go to the model, on a thread of its own; until it answers, their row is unread.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use super::plane::Plane;
use super::rows::{self, Row, Words};
use super::view::{Layout, Rect, Screenshot};
use super::{Aids, TextReader};
use crate::config::screen::ScreenConfig;
use crate::nav::Prompt;

/// So many lines are remembered.
const REMEMBERED: usize = 24;

pub(super) struct PromptReader {
    to_model: Sender<Vec<Plane>>,
    from_model: Receiver<Vec<(Plane, Words)>>,
    is_waiting: bool,
    /// The latest first.
    known: VecDeque<(Plane, Words)>,
    /// Whether the last frame had a row, so that this one has the whole list in it.
    had_rows: bool,
    /// Whether the last frame had a row that the model could make nothing of.
    pub is_baffled: bool,
    pub has_read_a_row: bool,
}

impl PromptReader {
    /// `None` with no model. One is loaded on the other thread.
    pub fn start(aids: &Arc<Aids>) -> Option<Self> {
        let aids = aids.has_model().then(|| aids.clone())?;
        let ((to_model, asked), (answers, from_model)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            let model = aids.usable_text()?;
            let read = |line| {
                let words = model.read_plane(&line).into();
                (line, words)
            };
            let answer = |lines: Vec<Plane>| answers.send(lines.into_iter().map(read).collect());
            asked.into_iter().try_for_each(answer).ok()
        };
        thread::Builder::new()
            .name("text".into())
            .spawn(work)
            .ok()?;
        Some(Self {
            to_model,
            from_model,
            is_waiting: false,
            known: VecDeque::new(),
            had_rows: false,
            is_baffled: false,
            has_read_a_row: false,
        })
    }

    /// What the next frame must have of the list.
    pub fn rect(&self, layout: &Layout, config: &ScreenConfig) -> Rect {
        match self.had_rows {
            true => layout.rect(config.prompts_area),
            false => rows::strip(layout, config),
        }
    }

    /// `view` is `None` if the world is hidden. Gives `None` if the model has proved unfit.
    pub fn read(&mut self, view: Option<&Screenshot>) -> Option<Vec<Prompt>> {
        match self.from_model.try_recv() {
            Ok(answers) => {
                answers.into_iter().for_each(|it| self.known.push_front(it));
                self.known.truncate(REMEMBERED);
                self.is_waiting = false;
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return None,
        }
        let rows = view.map(rows::find).unwrap_or_default();
        let is_whole = std::mem::replace(&mut self.had_rows, !rows.is_empty());
        let recall = |row: &Row| {
            let known = self
                .known
                .iter()
                .find(|(line, _)| rows::are_alike(line, &row.line));
            known
                .filter(|_| is_whole)
                .map_or(Words::Awaited, |(_, words)| words.clone())
        };
        let words = Vec::from_iter(rows.iter().map(recall));
        let new = rows.iter().zip(&words).filter(|it| *it.1 == Words::Awaited);
        if is_whole && !self.is_waiting && words.contains(&Words::Awaited) {
            let lines = new.map(|(row, _)| row.line.clone()).collect();
            self.is_waiting = self.to_model.send(lines).is_ok();
        }
        let prompts = rows::listed(&rows, &words);
        self.has_read_a_row |= prompts.iter().any(|it| !it.text.is_empty());
        self.is_baffled =
            !words.contains(&Words::Awaited) && prompts.iter().any(|it| it.text.is_empty());
        Some(prompts)
    }
}

/// The list in one whole frame, waiting for the model.
pub(super) fn read_now(view: Option<&Screenshot>, model: &TextReader) -> Vec<Prompt> {
    let rows = view.map(rows::find).unwrap_or_default();
    let words = rows.iter().map(|row| model.read_plane(&row.line).into());
    rows::listed(&rows, &Vec::from_iter(words))
}
