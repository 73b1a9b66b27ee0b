//! What a start does about the versions that the database knows.

use std::sync::Arc;
use std::time::Duration;

use sameluck::Reason;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::recheck::Recheck;
use super::{Games, Judge, underway};
use crate::Error;
use crate::boards::Challenge;
use crate::storage::{Store, StoredVersion};

/// How long a start waits for stored runs to be verified again. The rest follow while it serves.
const RECHECK_TIME: Duration = Duration::from_secs(5);

/// Loads the stored versions of the games on offer, so that their old replays still verify.
pub(crate) async fn load_earlier(store: &Store, games: &mut Games) -> Result<(), Error> {
    for StoredVersion { game, version, .. } in store.versions().await? {
        if games.catalog.latest(&game).is_err() || games.catalog.find(&game, version).is_ok() {
            continue;
        }
        let Some(bytes) = store.source(&game, version).await? else { continue };
        match games.load_stored(&game, version, &bytes) {
            Ok((rules, source)) => games.add(rules, Some(source)),
            Err(error) => {
                tracing::warn!(game, version, "{error}; its replays cannot be verified here")
            }
        }
    }
    Ok(())
}

/// Stores the versions on offer. It changes nothing if a stored run or a dealt game is found to end
/// otherwise by changed code.
pub(crate) async fn reconcile(judge: &Arc<Judge>) -> Result<(), Error> {
    let (store, games) = (&judge.store, &judge.games);
    let stored = store.versions().await?;
    let is_settled = |(game, version): &(String, u32)| {
        let fingerprint = &games.fingerprints[&(game.clone(), *version)];
        stored.iter().any(|it| {
            (&it.game, &it.version, &it.fingerprint, it.is_checked)
                == (game, version, fingerprint, true)
        })
    };
    let changed = Vec::from_iter(games.offered.keys().filter(|key| !is_settled(key)));

    store.close_older_challenges(judge.now()).await?;
    let mut outdated = Vec::new();
    for challenge in store.open_challenges(judge.now()).await? {
        let Some(current) = games.current().get(&*challenge.game).map(|rules| rules.info().version)
        else {
            continue;
        };
        let has_changed = changed.contains(&&(challenge.game.clone(), challenge.version));
        if has_changed || challenge.version != current {
            outdated.push((underway::examine(judge, &challenge, has_changed).await?, challenge));
        }
    }

    let (mut rechecks, mut unfinished) = (JoinSet::new(), changed.clone());
    for &key in &changed {
        let (recheck, key) = (Recheck::new(judge, key), key.clone());
        rechecks.spawn(async move { recheck.run().await.map(|()| key) });
    }
    let deadline = Instant::now() + RECHECK_TIME;
    while let Ok(Some(ended)) = timeout_at(deadline, rechecks.join_next()).await {
        let passed = ended.map_err(std::io::Error::other)??;
        unfinished.retain(|&key| *key != passed);
    }

    for (stranded, challenge) in outdated {
        replace_if_unplayed(judge, &challenge, stranded).await?;
    }
    for key in changed {
        let ((game, version), fingerprint) = (key.clone(), games.fingerprints[key].clone());
        let stored =
            StoredVersion { game, version, fingerprint, is_checked: !unfinished.contains(&key) };
        store.put_rules(stored, games.sources.get(key).map(|source| source.to_bytes())).await?;
    }
    if !rechecks.is_empty() {
        tracing::info!("the other stored runs are verified while the server runs");
        let judge = judge.clone();
        tokio::spawn(async move { judge.until_stopped(follow(&judge, rechecks)).await });
    }
    Ok(())
}

async fn follow(judge: &Judge, mut rechecks: JoinSet<Result<(String, u32), Error>>) {
    while let Some(Ok(ended)) = rechecks.join_next().await {
        let noting = async {
            let key = ended?;
            judge.store.note_checked(&key.0, key.1, judge.games.fingerprints[&key].clone()).await?;
            tracing::info!(
                game = key.0,
                version = key.1,
                "the stored runs have been verified by the changed code"
            );
            Ok::<_, Error>(())
        };
        if let Err(error) = noting.await {
            tracing::error!("{error}");
        }
    }
}

/// A board that nobody has played has nothing to keep, and its rules may be why.
async fn replace_if_unplayed(
    judge: &Judge,
    challenge: &Challenge,
    stranded: usize,
) -> Result<(), Error> {
    let Challenge { id, game, name, version, .. } = challenge;
    let is_current =
        judge.games.current().get(&**game).is_some_and(|rules| rules.info().version == *version);
    let outcome =
        Reason::WrongChallenge.because("the board has been opened again with other rules").into();
    if judge.store.forget_if_unplayed(*id, stranded, is_current, &outcome).await? {
        tracing::info!(game, board = %name, version, "nobody has played this board, so it opens again with the current rules");
    } else if judge.games.catalog.find(game, *version).is_err()
        && challenge.name.period.first_day().is_some()
    {
        let why = match judge.store.source(game, *version).await? {
            Some(_) => "does not load",
            None => "was linked in and could not be stored",
        };
        return Err(Error::Refused(format!(
            "the {game} challenge of {name} opened with version {version}, whose code {why}. \
             Serve version {version} too until that board has closed."
        )));
    }
    Ok(())
}
