//! What both hosts do in passing actions in and events out.

use std::cell::Cell;

use sameluck::host::Host;
use sameluck::{ActionLog, Error, Event, Events};

/// A longer replay is handed over in pieces, so that its actions do not fill the rules' memory.
const BATCH_RUNS: usize = 1 << 15;

/// Implements [`Host::play`] with `play_batch`, which gets up to `batch_steps` steps at once.
pub(crate) fn play_in_batches(
    host: &impl Host,
    actions: &ActionLog,
    steps: &Cell<u64>,
    batch_steps: u64,
    mut play_batch: impl FnMut(&ActionLog) -> Result<(), Error>,
) -> Result<(), Error> {
    if actions.runs().len() <= BATCH_RUNS && actions.steps() <= batch_steps {
        return play_batch(actions);
    }
    let mut runs = actions.iter();
    let mut next = runs.next();
    loop {
        let mut batch = ActionLog::default();
        let mut size = 0;
        while let Some((action, count)) = next
            && batch.runs().len() < BATCH_RUNS
            && size < batch_steps
        {
            let taken = u64::from(count).min(batch_steps - size) as u32;
            batch.push(action, taken);
            size += u64::from(taken);
            next = if taken < count { Some((action, count - taken)) } else { runs.next() };
        }
        let expected = steps.get() + size;
        play_batch(&batch)?;
        if next.is_none() || steps.get() != expected || host.scores()?.is_some() {
            return Ok(());
        }
    }
}

pub(crate) fn relay_events(emitted: Vec<Event>, events: &mut Events) {
    for Event { event, seat } in emitted {
        match seat {
            Some(seat) => events.emit_to(seat, event),
            None => events.emit(event),
        }
    }
}
