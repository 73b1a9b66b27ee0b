//! Shares the seeds among threads, and reports what they find in order.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Mutex;
use std::sync::mpsc::{channel, sync_channel};
use std::thread;

use crate::Search;

/// A few milliseconds of work, so that handing it out costs little and stopping is prompt.
const LARGEST_PART: f64 = (1 << 24) as f64;
/// Parts shrink where matches are common, to keep those that wait for their turn small.
const MATCHES_PER_PART: f64 = (1 << 16) as f64;

/// One more part of a sweep.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The matches since the last report, ascending.
    pub found: &'a [u32],
    /// Every seed up to this one has been tried.
    pub last_tried: u32,
}

impl Search {
    /// Tries `seeds` on several threads, and calls `report` on this one until it breaks.
    pub fn sweep<B>(
        &self,
        seeds: RangeInclusive<u32>,
        threads: NonZeroUsize,
        mut report: impl FnMut(Progress<'_>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let part_size = (MATCHES_PER_PART * self.rarity).min(LARGEST_PART) as u32;
        let last_seed = *seeds.end();
        let starts = &Mutex::new(seeds.step_by(part_size as usize));
        thread::scope(|scope| {
            // Each part queues a channel for its result before work on it starts. So results come
            // out in order, and a slow reader holds the workers back.
            let (queue, receivers) = sync_channel(4 * threads.get());
            for queue in vec![queue; threads.get()] {
                let take_part = move || {
                    let mut starts = starts.lock().ok()?;
                    let first = starts.next()?;
                    let last = first.saturating_add(part_size - 1).min(last_seed);
                    let (result, receiver) = channel();
                    queue.send((last, receiver)).ok()?;
                    Some((first..=last, result))
                };
                scope.spawn(move || {
                    while let Some((part, result)) = take_part() {
                        // Nobody listens once the report has broken off.
                        _ = result.send(self.seeds_in(part));
                    }
                });
            }
            receivers.into_iter().try_for_each(|(last_tried, receiver)| {
                report(Progress { found: &receiver.recv().expect("a worker panicked"), last_tried })
            })
        })
    }
}
