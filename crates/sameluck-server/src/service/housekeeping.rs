//! What a server does to its database unasked: at its start, and then once a minute.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::Error;
use crate::judging::Judge;

const ROUND_PAUSE: Duration = Duration::from_mins(1);
/// Other writers get their turn between two batches of expired guests.
const BATCH_PAUSE: Duration = Duration::from_millis(10);

/// Does what must come before the first request, and leaves the rest to a task that ends with the
/// judge. `is_new` says that no server has started on this database before.
pub(crate) async fn start_housekeeping(judge: &Arc<Judge>, is_new: bool) -> Result<(), Error> {
    let store = &judge.store;
    if is_new {
        // A start in the wrong folder looks like the loss of every score, so this says where it is.
        let file = store.file().map(|file| file.display().to_string());
        tracing::info!(file, "created a new database");
    } else {
        store.skip_player_ids(judge.now()).await?;
    }
    if let Err(error) = store.scrub_earlier_deletions().await {
        tracing::warn!(%error, "cannot clear the file of what was erased; the next start tries again");
    }
    let mut has_more = store.expire_guests(judge.now()).await?;
    let judge = judge.clone();
    tokio::spawn(async move {
        let rounds = async {
            loop {
                sleep(if has_more { BATCH_PAUSE } else { ROUND_PAUSE }).await;
                has_more = round(&judge).await.unwrap_or_else(|error| {
                    tracing::warn!(%error, "cannot delete idle guests for now");
                    false
                });
            }
        };
        judge.until_stopped::<()>(rounds).await
    });
    Ok(())
}

/// Gives whether there is more to do at once.
async fn round(judge: &Judge) -> Result<bool, Error> {
    let has_more = judge.store.expire_guests(judge.now()).await?;
    if !has_more {
        judge.store.empty_log(Duration::ZERO).await?;
    }
    Ok(has_more)
}
