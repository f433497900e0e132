//! Planning a day, and keeping its history.

use jiff::Timestamp;

use super::{Chore, FileReply, FileWorker};
use crate::geo::Spot;
use crate::plan::Ticket;
use crate::runtime::day::{DayOrder, Outset};
use crate::store::history::{LastRun, Visit};

impl FileWorker {
    /// It can take seconds, so it gets a thread of its own.
    pub(super) fn plan_day(
        &self,
        ticket: Ticket,
        order: DayOrder,
        here: Option<Spot>,
        allow_unknown: bool,
    ) {
        let mut outset = Outset {
            config: self.config.clone(),
            world: self.world,
            source: self.source.clone(),
            chart: self.chart.clone(),
            here,
            is_confined: self.is_confined,
        };
        outset.config.planner.allow_unknown = allow_unknown;
        let replies = self.replies.clone();
        std::thread::spawn(move || {
            replies
                .send(FileReply::Day(ticket, outset.plan(&order).into()))
                .ok()
        });
    }

    pub(super) fn note_visit(&mut self, visit: Visit) {
        let history = self.store.history(self.world);
        let added = history.add(&Visit {
            time: now(),
            ..visit
        });
        self.after_chore(Chore::History, added);
    }

    /// `asked` is a name, or the path of a file that may only share its name with a stored round.
    pub(super) fn note_run(&mut self, asked: &str, run: LastRun) {
        let file = self.store.round(asked);
        if self.store.round(&file.name).path == file.path {
            let (runs, time) = (self.store.history(self.world).last_runs(), now());
            let saved = runs.change(|all| all.set(&file.name, LastRun { time, ..run }));
            self.after_chore(Chore::LastRun, saved);
        }
    }
}

fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}
