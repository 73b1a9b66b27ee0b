//! Keeps old replays working when a game's code changes.

use std::sync::Arc;

use sameluck::host::Rules;
use sameluck::{Limits, Reason, Replay, Verdict};
use sameluck_sandbox::Source;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::judging::Games;
use crate::judging::Judges;
use crate::storage::{Store, StoredRules, StoredRun};

/// Stores the offered versions, and loads the stored ones that are no longer offered. It writes
/// nothing unless every stored run still stands.
pub(crate) async fn reconcile(store: &Store, games: &mut Games) -> Result<(), Error> {
    let stored = store.all_rules().await?;
    let mut changed = Vec::new();
    for (key @ (game, version), rules) in &games.offered {
        let source = games.sources.get(key).map(Source::to_bytes);
        let fingerprint = source
            .as_ref()
            .map_or_else(program_fingerprint, |bytes| Sha256::digest(bytes).to_vec());
        let known = stored.iter().find(|known| (&known.game, &known.version) == (game, version));
        if known.is_none_or(|known| known.fingerprint != fingerprint) {
            let judges = games.judges_of(rules.clone(), games.sources.get(key));
            require_same_endings(store, Arc::new(judges)).await?;
            changed.push(StoredRules {
                game: game.clone(),
                version: *version,
                fingerprint,
                source,
            });
        }
    }
    for StoredRules { game, version, source, .. } in stored {
        let is_wanted = games.current().contains_key(game.as_str())
            && games.catalog.find(&game, version).is_err();
        let Some(bytes) = source.filter(|_| is_wanted) else { continue };
        let (rules, source) = load_stored(&game, version, &bytes, games)?;
        games.add(rules, Some(source));
    }
    Ok(store.put_rules(&changed).await?)
}

pub(crate) fn load_stored(
    game: &str,
    version: u32,
    bytes: &[u8],
    games: &Games,
) -> Result<(Arc<dyn Rules>, Source), Error> {
    let unusable = |error: String| {
        Error::Refused(format!("cannot load the stored {game} version {version}: {error}"))
    };
    let source = Source::from_bytes(bytes).map_err(|error| unusable(error.to_string()))?;
    let rules = source.load_on(games.engine, &games.budget);
    Ok((rules.map_err(|error| unusable(error.to_string()))?, source))
}

/// Linked rules cannot be told apart from their program, so any new build counts as a change.
fn program_fingerprint() -> Vec<u8> {
    let program = std::env::current_exe().and_then(|path| path.metadata());
    let stamp = program.and_then(|file| Ok((file.len(), file.modified()?)));
    format!("{:?}", stamp.unwrap_or_else(|_| (0, std::time::SystemTime::now()))).into_bytes()
}

async fn require_same_endings(store: &Store, judges: Arc<Judges>) -> Result<(), Error> {
    let info = judges.first.info();
    for (challenge, date) in store.challenges_of(&info.id, info.version).await? {
        let mut after = 0;
        loop {
            let runs = store.runs_of(challenge, after).await?;
            let Some(last) = runs.last() else { break };
            if after == 0 {
                let (game, version) = (&info.id, info.version);
                tracing::info!(
                    game,
                    version,
                    date,
                    "the code has changed; verifying its stored runs"
                );
            }
            after = last.id;
            let (judges, date) = (judges.clone(), date.clone());
            let checking = tokio::task::spawn_blocking(move || {
                runs.iter().try_for_each(|run| recheck(&judges, &date, run))
            });
            checking.await.map_err(std::io::Error::other)??;
        }
    }
    Ok(())
}

fn recheck(judges: &Judges, date: &str, run: &StoredRun) -> Result<(), Error> {
    let info = judges.first.info();
    let result = Replay::parse_within(&run.replay, &Limits::WIDEST)
        .and_then(|replay| judges.hear(|rules| sameluck::verify(rules, &replay)));
    let which = format!("run {} ({:?}, score {}, on {date})", run.id, run.name, run.score);
    let change = match result {
        Err(error) if error.reason == Reason::OutOfTime => {
            return Err(Error::Refused(format!("cannot verify {which} again: {error}")));
        }
        Err(error) => format!("would now be {}", Verdict::Rejected(error)),
        Ok(_) if run.place != crate::boards::place(info.ranking, run.score) => {
            "would now rank the other way round".to_owned()
        }
        Ok(_) => return Ok(()),
    };
    let (id, version) = (&info.id, u64::from(info.version));
    Err(Error::Refused(format!(
        "the rules of {id} have changed, and its version is still {version}: {which} {change}.\n\
         Raise the game's version to {}, so that stored runs keep the rules that they were played by, \
         or undo the change.",
        version + 1
    )))
}
