//! The path queue: worker threads take requests in turn, and answers come back on return queues.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::io;
use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::{Duration, Instant};

use super::planner::Planner;
use super::request::Request;
use super::route::{NoRoute, Route};

/// Threads that search. Clones share them, and they end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct PathQueue(Arc<Workers>);

struct Workers(Arc<Backlog>);

#[derive(Default)]
struct Backlog {
    state: Mutex<BacklogState>,
    changed: Condvar,
}

#[derive(Default)]
struct BacklogState {
    jobs: VecDeque<QueuedSearch>,
    closed: bool,
}

struct QueuedSearch {
    ticket: Ticket,
    run: Box<dyn FnOnce() + Send>,
}

impl PathQueue {
    /// Starts `workers` threads; 0 is one for each core.
    pub fn new(workers: usize) -> io::Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let queue = Self(Arc::new(Workers(Arc::default())));
        for _ in 0..if workers == 0 { cores() } else { workers } {
            let backlog = Arc::clone(&queue.0.0);
            std::thread::Builder::new()
                .name("planner".into())
                .spawn(move || {
                    while let Some(job) = backlog.take() {
                        (job.run)();
                    }
                })?;
        }
        Ok(queue)
    }

    /// A return queue of its own, for movers that are told apart by a `K`.
    pub fn client<K>(&self) -> PathClient<K> {
        let (sender, answers) = mpsc::channel();
        PathClient {
            queue: self.clone(),
            sender,
            answers,
            pending: HashMap::new(),
            wake: Arc::new(|| {}),
        }
    }
}

impl Backlog {
    fn lock(&self) -> MutexGuard<'_, BacklogState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, job: QueuedSearch) {
        let jobs = &mut self.lock().jobs;
        // Cancelled jobs make room before the queue grows, so a restless mover cannot fill it.
        if jobs.len() == jobs.capacity() {
            jobs.retain(|job| job.ticket.is_wanted());
            jobs.reserve(jobs.len());
        }
        jobs.push_back(job);
        self.changed.notify_one();
    }

    /// Waits for a job that is still wanted; `None` once the queue is closed.
    fn take(&self) -> Option<QueuedSearch> {
        let mut state = self.lock();
        while !state.closed {
            match state.jobs.pop_front() {
                Some(job) if job.ticket.is_wanted() => return Some(job),
                Some(_) => {}
                None => {
                    state = self
                        .changed
                        .wait(state)
                        .unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
        None
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.changed.notify_all();
    }
}

/// The answer to a mover's latest request.
#[derive(Debug)]
pub(crate) struct Answer<K> {
    pub mover: K,
    pub result: Result<Route, NoRoute>,
    /// For the search and the modifiers, without the wait in the queue.
    pub took: Duration,
}

/// Keeps some work wanted until it is dropped.
#[derive(Debug)]
pub(crate) struct Claim {
    _held: Arc<()>,
}

/// Goes with the work, and says whether its [`Claim`] is still held.
#[derive(Clone, Debug)]
pub(crate) struct Ticket(Weak<()>);

impl Claim {
    pub fn new() -> (Self, Ticket) {
        let held = Arc::new(());
        let ticket = Ticket(Arc::downgrade(&held));
        (Self { _held: held }, ticket)
    }
}

impl Ticket {
    pub fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// An answer, and whether it is still wanted.
type Returned<K> = (Answer<K>, Ticket);

/// Sends requests to a [`PathQueue`] and takes their answers. Dropping it cancels them all.
pub(crate) struct PathClient<K> {
    queue: PathQueue,
    sender: mpsc::Sender<Returned<K>>,
    answers: mpsc::Receiver<Returned<K>>,
    pending: HashMap<K, Claim>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl<K: Clone + Eq + Hash + Send + 'static> PathClient<K> {
    /// Has a worker call `wake` each time that it returns an answer.
    pub fn waking(self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            wake: Arc::new(wake),
            ..self
        }
    }

    /// Queues a search, and cancels the one that `mover` had.
    pub fn submit(&mut self, mover: K, planner: &Planner, request: Request) {
        let (claim, ticket) = Claim::new();
        self.pending.insert(mover.clone(), claim);
        let (planner, sender, own) = (planner.clone(), self.sender.clone(), ticket.clone());
        let wake = Arc::clone(&self.wake);
        let run = Box::new(move || {
            let began = Instant::now();
            if let Some(result) = planner.plan_while(&request, &|| own.is_wanted()) {
                let took = began.elapsed();
                // The client may have gone, and then nobody wants the answer.
                let _ = sender.send((
                    Answer {
                        mover,
                        result,
                        took,
                    },
                    own,
                ));
                wake();
            }
        });
        self.queue.0.0.add(QueuedSearch { ticket, run });
    }

    /// Cancels `mover`'s search. Its answer will not be given.
    pub fn cancel(&mut self, mover: &K) {
        self.pending.remove(mover);
    }

    /// An answer that is ready. It never waits.
    pub fn poll(&mut self) -> Option<Answer<K>> {
        self.next(|answers| answers.try_recv().ok())
    }

    /// Waits for the next answer; `None` if no request is left.
    pub fn wait(&mut self) -> Option<Answer<K>> {
        self.next(|answers| answers.recv().ok())
    }

    fn next(
        &mut self,
        receive: impl Fn(&mpsc::Receiver<Returned<K>>) -> Option<Returned<K>>,
    ) -> Option<Answer<K>> {
        while !self.pending.is_empty() {
            let (answer, ticket) = receive(&self.answers)?;
            if ticket.is_wanted() {
                self.pending.remove(&answer.mover);
                return Some(answer);
            }
        }
        None
    }
}
