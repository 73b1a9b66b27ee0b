//! Chooses what runs the rules, once, and says so in the log.

use sameluck_sandbox::{Budget, Choice, Engine, Source};

use crate::Error;
use crate::judging::OfferedGame;
use crate::storage::Store;

/// Rules that are linked in need no engine, so a server with only those starts no Node.
pub(crate) fn for_server(
    asked: Engine,
    budget: &Budget,
    offers: &[OfferedGame],
) -> Result<Engine, Error> {
    let mut sources = offers
        .iter()
        .filter_map(|offer| match offer {
            OfferedGame::Sandboxed(source) => Some(source),
            OfferedGame::Linked(..) => None,
        })
        .peekable();
    if sources.peek().is_none() {
        tracing::info!(engine = "native", "the rules are linked into this program");
        return Ok(asked);
    }
    let choice = choose(asked, budget)?;
    if is_fallback(asked, &choice) && sources.any(Source::is_sealed) {
        return Err(needs_node(&choice));
    }
    Ok(choice.engine)
}

/// A worker runs whatever rules the database has. While it has none, they may yet be sealed ones.
pub(crate) async fn for_worker(
    asked: Engine,
    budget: &Budget,
    store: &Store,
) -> Result<Engine, Error> {
    let choice = choose(asked, budget)?;
    if is_fallback(asked, &choice) {
        let versions = store.versions().await?;
        if versions.is_empty() {
            return Err(needs_node(&choice));
        }
        for stored in versions {
            let bytes = store.source(&stored.game, stored.version).await?;
            if bytes.is_some_and(|bytes| Source::from_bytes(&bytes).is_ok_and(|it| it.is_sealed()))
            {
                return Err(needs_node(&choice));
            }
        }
    }
    Ok(choice.engine)
}

fn choose(asked: Engine, budget: &Budget) -> Result<Choice, Error> {
    let choice = asked.choose(budget).map_err(|error| Error::Refused(error.message))?;
    let engine = if choice.engine == Engine::Node { "node" } else { "quickjs" };
    if is_fallback(asked, &choice) {
        tracing::warn!(engine, "rules run in {choice}");
    } else {
        tracing::info!(engine, "rules run in {choice}");
    }
    Ok(choice)
}

fn is_fallback(asked: Engine, choice: &Choice) -> bool {
    asked == Engine::Auto && choice.engine != Engine::Node
}

fn needs_node(choice: &Choice) -> Error {
    Error::Refused(format!(
        "sealed rules need Node, and would run in {choice}. That is many times slower, so honest \
         runs could exceed their budget. Install Node, or pass --engine quickjs to accept that."
    ))
}
