//! The tick loop, which gives the pilot its clock and its channels, and the file worker's loop.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until};

use super::file_worker::{FileReply, FileWorker, Job};
use super::handle::FarSide;
use super::pilot::Pilot;
use super::{Chart, PilotCommand};

/// The most simulator ticks that are run between two looks at the commands.
const BATCH_TICKS: usize = 32;
/// How often the file worker looks for what other processes have changed.
const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Task {
    pub pilot: Pilot,
    pub tick: Duration,
    pub far_side: FarSide,
    pub charts: watch::Sender<Arc<Chart>>,
    pub jobs: Sender<Job>,
    pub replies: mpsc::UnboundedReceiver<FileReply>,
    /// A search has finished.
    pub answered: Arc<Notify>,
}

impl Task {
    /// Runs until `end` is sent or dropped, or `quit` turns true.
    pub async fn run(mut self, mut end: oneshot::Receiver<()>, mut quit: watch::Receiver<bool>) {
        let mut due = Instant::now();
        loop {
            let is_ticking = self.pilot.needs_ticks() && !self.is_held();
            tokio::select! {
                biased;
                _ = &mut end => break,
                _ = quit.wait_for(|&quit| quit) => break,
                // Ahead of the channels, so that no flood of commands can hold up a tick.
                () = sleep_until(due), if is_ticking && self.is_paced() => due = self.catch_up(due),
                Some(command) = self.far_side.commands.recv() => self.pilot.obey(command),
                Some((command, answer)) = self.far_side.questions.recv() => {
                    let result = self.pilot.command(command);
                    self.publish();
                    let _ = answer.send(result);
                }
                Some(reply) = self.replies.recv() => self.pilot.receive(reply),
                () = self.answered.notified() => self.pilot.take_answers(),
                () = tokio::task::yield_now(), if is_ticking && !self.is_paced() => self.race(),
            }
            if !is_ticking {
                due = Instant::now();
            }
            self.publish();
        }
        self.keep_last_edits();
        self.pilot.shut_down();
        self.publish();
    }

    /// An edit made just before quitting is still in the queue, and must not be lost.
    fn keep_last_edits(&mut self) {
        self.far_side.commands.close();
        while let Ok(command) = self.far_side.commands.try_recv() {
            if matches!(command, PilotCommand::Edit(_)) {
                self.pilot.obey(command);
            }
        }
    }

    fn is_paced(&self) -> bool {
        self.pilot.speed.is_finite()
    }

    /// With no real time to keep up with, simulated time stands still for searches and files.
    fn is_held(&mut self) -> bool {
        !self.is_paced() && self.pilot.is_waiting()
    }

    fn race(&mut self) {
        for _ in 0..BATCH_TICKS {
            self.pilot.tick();
            if self.is_held() {
                break;
            }
        }
    }

    /// Runs the ticks that are due, and says when the next is. Those long past are dropped.
    fn catch_up(&mut self, mut due: Instant) -> Instant {
        let period = self.tick.div_f64(self.pilot.speed);
        let most = (self.pilot.speed.ceil() as usize).min(BATCH_TICKS);
        for _ in 0..most {
            self.pilot.tick();
            due += period;
            if due > Instant::now() {
                return due;
            }
        }
        // The timer counts in milliseconds, so this always lets the channels have a turn.
        Instant::now() + period.max(Duration::from_millis(2))
    }

    /// The snapshot goes first, so that whoever gets an event finds it already true.
    fn publish(&mut self) {
        let Self {
            pilot, far_side, ..
        } = self;
        if far_side.snapshots.borrow().version != pilot.version {
            let snapshot = pilot.snapshot();
            if let Some(trouble) = &snapshot.trouble
                && far_side.snapshots.borrow().trouble.as_ref() != Some(trouble)
            {
                tracing::warn!("{trouble}");
            }
            far_side.snapshots.send_replace(Arc::new(snapshot));
        }
        if !Arc::ptr_eq(&self.charts.borrow(), &pilot.chart) {
            self.charts.send_replace(pilot.chart.clone());
        }
        // Nobody need be listening.
        for event in pilot.events.drain(..) {
            let _ = far_side.events.send(event);
        }
        self.send_jobs();
    }

    fn send_jobs(&mut self) {
        // A file worker that has panicked is ending the program.
        for job in self.pilot.jobs.drain(..) {
            let _ = self.jobs.send(job);
        }
    }
}

/// However the task ends, a panic included, the recording is written out and the screen hears of it.
impl Drop for Task {
    fn drop(&mut self) {
        self.pilot.save_recording();
        self.send_jobs();
        self.far_side.snapshots.send_modify(|snapshot| {
            let snapshot = Arc::make_mut(snapshot);
            (snapshot.quitting, snapshot.version) = (true, snapshot.version + 1);
        });
    }
}

/// Does every job that is sent, the last ones included.
pub(super) fn run_file_worker(mut worker: FileWorker, jobs: &Receiver<Job>) {
    let mut looked = std::time::Instant::now();
    loop {
        match jobs.recv_timeout(LOOK_EVERY) {
            Ok(job) => worker.run(job),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if looked.elapsed() >= LOOK_EVERY {
            worker.look_for_changes();
            looked = std::time::Instant::now();
        }
    }
}
