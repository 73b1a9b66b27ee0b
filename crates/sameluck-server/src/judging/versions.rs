//! What a start does about the versions that the database knows.

use std::sync::Arc;
use std::time::Duration;

use sameluck::Reason;
use sameluck_sandbox::Source;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::recheck::Recheck;
use super::{Games, Judge, marking, underway};
use crate::Error;
use crate::boards::{Challenge, NEVER};
use crate::storage::{Ending, Store, StoredVersion};

/// How long a start waits for stored runs to be verified again. The rest follow while it serves.
const RECHECK_TIME: Duration = Duration::from_secs(5);

/// Loads the stored versions of the games on offer, so that their old replays still verify.
pub(crate) async fn load_earlier(store: &Store, games: &mut Games) -> Result<(), Error> {
    for StoredVersion { game, version, fingerprint, .. } in store.versions().await? {
        if games.catalog.latest(&game).is_err() {
            continue;
        }
        let key = (game.clone(), version);
        if let Some(offered) = games.fingerprints.get(&key) {
            if *offered != fingerprint {
                keep_earlier_build(store, games, key).await?;
            }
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

/// A new release seals the same sources into another file, which may play differently. So a version
/// that is stored already goes on with the file that its runs were played by.
async fn keep_earlier_build(
    store: &Store,
    games: &mut Games,
    key: (String, u32),
) -> Result<(), Error> {
    let (game, version) = key.clone();
    let Some(built) = games.sources.get(&key).and_then(Source::sealed_format) else {
        return Ok(());
    };
    let Some(bytes) = store.source(&game, version).await? else { return Ok(()) };
    let stored = Source::from_bytes(&bytes).ok().and_then(|source| source.sealed_format());
    if stored.is_none_or(|stored| stored >= built) {
        return Ok(());
    }
    let (rules, source) = games.load_stored(&game, version, &bytes)?;
    games.offered.insert(key.clone(), rules.clone());
    games.add(rules, Some(source));
    games.kept_files.insert(key);
    tracing::warn!(
        game,
        version,
        "this version goes on with the stored file, which an earlier sameluck has built, and pages \
         play that file too; raise `version` to use the new build and any change to the game"
    );
    Ok(())
}

/// Brings the database in line with the games on offer. The all-time boards of earlier versions take
/// runs for `grace` more.
pub(crate) async fn take_over(judge: &Arc<Judge>, grace: Duration) -> Result<(), Error> {
    reconcile(judge).await?;
    let store = &judge.store;
    let ending = Ending { closes_at: judge.now(), accepts_until: judge.now() + grace };
    for (game, rules) in judge.games.current() {
        let info = rules.info();
        store.note_current(game, info.version).await?;
        store.end_earlier_versions(game, info.version, ending).await?;
        for challenge in store.all_time_challenges(game).await? {
            if challenge.version != info.version || challenge.closes_at == NEVER {
                continue;
            }
            // This is a rollback. A seed whose replays are out is not played again, if there is a choice.
            let board = info.boards.get(&challenge.name.board);
            let could_change_seed = board.is_some_and(|board| board.seed.is_none())
                && !challenge.settings.issues_seeds
                && !challenge.settings.has_public_replays;
            if challenge.is_closed && challenge.is_published && could_change_seed {
                store.replace(&challenge, ending).await?;
            } else {
                store.resume(challenge.id).await?;
            }
        }
    }
    // A larger budget may be all that the runs which were set aside have lacked.
    if store.put_judging_settings(&judge.settings.to_json(judge.games.engine)).await? {
        store.retry(None).await?;
    }
    let judge = judge.clone();
    let marking = tokio::spawn(async move {
        if let Some(Err(error)) = judge.until_stopped(marking::mark_earlier_runs(&judge)).await {
            tracing::warn!(%error, "cannot mark the public runs; the next start tries again");
        }
    });
    let _ = tokio::time::timeout(RECHECK_TIME, marking).await;
    Ok(())
}

/// Stores the versions on offer. It changes nothing if a stored run or a dealt game is found to end
/// otherwise by changed code.
async fn reconcile(judge: &Arc<Judge>) -> Result<(), Error> {
    let Judge { store, games, .. } = &**judge;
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

    let mut rechecks = JoinSet::new();
    let mut unfinished = changed.clone();
    for &key in &changed {
        let recheck = Recheck::new(judge, key);
        let key = key.clone();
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
        let (game, version) = key.clone();
        let fingerprint = games.fingerprints[key].clone();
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

/// A board that nobody has played goes to the current rules at once, since its own may be the reason.
async fn replace_if_unplayed(
    judge: &Judge,
    challenge: &Challenge,
    stranded: usize,
) -> Result<(), Error> {
    let Challenge { id, game, name, version, .. } = challenge;
    if name.edition.is_some() {
        return Ok(());
    }
    let is_current =
        judge.games.current().get(&**game).is_some_and(|rules| rules.info().version == *version);
    let has_rules = judge.games.catalog.find(game, *version).is_ok();
    let has_dates = name.period.first_day().is_some();
    // The server cannot see who is playing, unless it deals the game.
    let may_have_players = has_rules && !is_current && challenge.dealing.is_none();
    let is_replaced = if may_have_players {
        let ending = Ending { closes_at: judge.now(), accepts_until: challenge.accepts_until };
        has_dates
            && judge.now() < challenge.closes_at
            && judge.store.replace_if_unplayed(challenge, ending).await?
    } else {
        let outcome =
            Reason::WrongChallenge.because("the board has been opened again with other rules");
        judge.store.forget_if_unplayed(*id, stranded, is_current, &outcome.into()).await?
    };
    if is_replaced {
        tracing::info!(game, board = %name, version, "nobody has a score on this board, so it opens again with the current rules");
    } else if !has_rules && has_dates {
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
