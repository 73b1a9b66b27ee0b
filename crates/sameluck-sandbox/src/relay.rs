//! What both hosts do in passing actions in and events out.

use std::cell::Cell;

use sameluck::host::Host;
use sameluck::{ActionLog, Error, Event, Events};

/// A longer replay is handed over in pieces, so that its actions do not fill the rules' memory.
const BATCH_RUNS: usize = 1 << 15;

/// Implements [`Host::play`] with `play_batch`, which gets all of most replays at once.
pub(crate) fn play_in_batches(
    host: &impl Host,
    actions: &ActionLog,
    steps: &Cell<u64>,
    mut play_batch: impl FnMut(&ActionLog) -> Result<(), Error>,
) -> Result<(), Error> {
    if actions.runs().len() <= BATCH_RUNS {
        return play_batch(actions);
    }
    let mut runs = actions.iter().peekable();
    loop {
        let mut batch = ActionLog::default();
        runs.by_ref().take(BATCH_RUNS).for_each(|(action, count)| batch.push(action, count));
        let expected = steps.get() + batch.steps();
        play_batch(&batch)?;
        if runs.peek().is_none() || steps.get() != expected || host.scores()?.is_some() {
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
