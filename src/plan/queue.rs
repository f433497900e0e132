//! The path queue: worker threads take requests in turn, and answers come back on return queues.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::io;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::planner::Planner;
use super::route::{NoRoute, Request, Route};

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
    wanted: Arc<AtomicBool>,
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
            jobs.retain(|job| job.wanted.load(Ordering::Relaxed));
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
                Some(job) if job.wanted.load(Ordering::Relaxed) => return Some(job),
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

/// Keeps a request wanted until it is dropped.
struct Claim(Arc<AtomicBool>);

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

/// An answer, and whether it is still wanted.
type Returned<K> = (Answer<K>, Arc<AtomicBool>);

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
        let wanted = Arc::new(AtomicBool::new(true));
        self.pending
            .insert(mover.clone(), Claim(Arc::clone(&wanted)));
        let (planner, sender, flag) = (planner.clone(), self.sender.clone(), Arc::clone(&wanted));
        let wake = Arc::clone(&self.wake);
        let run = Box::new(move || {
            let began = Instant::now();
            if let Some(result) = planner.plan_while(&request, &|| flag.load(Ordering::Relaxed)) {
                // The client may have gone, and then nobody wants the answer.
                let _ = sender.send((
                    Answer {
                        mover,
                        result,
                        took: began.elapsed(),
                    },
                    flag,
                ));
                wake();
            }
        });
        self.queue.0.0.add(QueuedSearch { wanted, run });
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
            let (answer, wanted) = receive(&self.answers)?;
            if wanted.load(Ordering::Relaxed) {
                self.pending.remove(&answer.mover);
                return Some(answer);
            }
        }
        None
    }
}
