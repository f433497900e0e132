//! Shares a batch of slow work among threads.

use std::sync::Mutex;
use std::thread;

/// What `work` makes of each item, in the items' order. With `threads` 0, each core gets one.
pub(crate) fn in_parallel<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let items = Mutex::new(items.enumerate());
    let take_turns = || -> Vec<(usize, R)> {
        std::iter::from_fn(|| items.lock().ok()?.next())
            .map(|(index, item)| (index, work(item)))
            .collect()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads = 0..if threads == 0 { cores() } else { threads };
        let threads: Vec<_> = threads.map(|_| scope.spawn(take_turns)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .flat_map(|part| part.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
