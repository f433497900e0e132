//! The list of prompts as it has lately been read: whose each row is, and whether it has settled.

use crate::nav::Gathering;
use crate::nav::context::Context;

/// A list that was on screen longer ago than this says nothing of the present.
const STALE_S: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Wanted,
    Other,
    Unread,
}

#[derive(Clone, Debug)]
pub(super) struct List {
    rows: Vec<(Owner, Option<[u32; 2]>)>,
    /// When it was last on screen, and since when it has been as it is.
    pub t: f64,
    since_t: f64,
}

/// How to take a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Taking {
    Key,
    Click([u32; 2]),
}

impl List {
    /// This tick's, if the game gives one that is fresh.
    pub fn read(what: &Gathering, last: Option<&Self>, cx: &Context) -> Option<Self> {
        let t = cx.prompts_t;
        let prompts = cx.prompts.as_ref().filter(|_| cx.clock.t - t <= STALE_S)?;
        let owner = |text: &str| match what.item_in(text, &cx.config.gather) {
            Some(_) => Owner::Wanted,
            None if text.trim().is_empty() => Owner::Unread,
            None => Owner::Other,
        };
        let rows = Vec::from_iter(prompts.iter().map(|row| (owner(&row.text), row.at)));
        let is_same = |last: &&Self| {
            t - last.t <= STALE_S
                && last.rows.len() == rows.len()
                && last.rows.iter().zip(&rows).all(|(was, now)| {
                    (was.0 == Owner::Wanted) == (now.0 == Owner::Wanted)
                        && (was.1.zip(now.1)).is_none_or(|(a, b)| cx.is_same_row(a, b))
                })
        };
        let since_t = last.filter(is_same).map_or(t, |last| last.since_t);
        Some(Self { rows, t, since_t })
    }

    pub fn still_s(&self) -> f64 {
        self.t - self.since_t
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn count(&self, owner: Owner) -> usize {
        self.rows.iter().filter(|row| row.0 == owner).count()
    }

    /// The nearest wanted row, if it can be taken.
    pub fn taking(&self, may_click: bool) -> Option<(usize, Taking)> {
        let index = self.rows.iter().position(|row| row.0 == Owner::Wanted)?;
        match self.rows[index].1 {
            _ if index == 0 => Some((index, Taking::Key)),
            at => Some((index, Taking::Click(at.filter(|_| may_click)?))),
        }
    }
}
