//! The path queue: worker threads take requests in turn, and answers come back on return queues.

use std::collections::HashMap;
use std::hash::Hash;
use std::io;
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::failure::NoRoute;
use super::planner::Planner;
use super::request::Request;
use super::route::Route;

/// Threads that search. Clones share them, and they end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct PathQueue(Arc<ThreadPool>);

impl PathQueue {
    /// Starts `workers` threads; 0 is one for each core.
    pub fn new(workers: usize) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(workers);
        // A panic has been reported by its hook, which ends the program in good order.
        let pool = pool.thread_name(|_| "planner".into()).panic_handler(drop);
        Ok(Self(pool.build().map_err(io::Error::other)?.into()))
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
        let (planner, sender, wake) = (planner.clone(), self.sender.clone(), self.wake.clone());
        self.queue.0.spawn_fifo(move || {
            let (began, wanted) = (Instant::now(), || ticket.is_wanted());
            if let Some(Some(result)) = wanted().then(|| planner.plan_while(&request, &wanted)) {
                let took = began.elapsed();
                // The client may have gone, and then nobody wants the answer.
                let _ = sender.send((
                    Answer {
                        mover,
                        result,
                        took,
                    },
                    ticket,
                ));
                wake();
            }
        });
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
