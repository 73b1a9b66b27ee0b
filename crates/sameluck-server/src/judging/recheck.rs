//! Verifies a version's stored runs again after its code has changed, the latest boards first.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sameluck::{GameInfo, Limits, Replay, Verdict};
use tokio::task::JoinSet;

use super::{JobOwner, Judge, RulesWithFallbacks};
use crate::Error;
use crate::boards::{Challenge, SortKey};
use crate::storage::StoredRun;

const PROGRESS_TIME: Duration = Duration::from_secs(2);

pub(super) struct Recheck {
    judge: Arc<Judge>,
    candidates: Arc<RulesWithFallbacks>,
}

enum Finding {
    Stands,
    Undecided(String),
    Changed(String),
}

impl Recheck {
    pub fn new(judge: &Arc<Judge>, key: &(String, u32)) -> Self {
        let games = &judge.games;
        Self {
            judge: judge.clone(),
            candidates: Arc::new(
                games.with_fallbacks(games.offered[key].clone(), games.sources.get(key)),
            ),
        }
    }

    pub async fn run(self) -> Result<(), Error> {
        let store = &self.judge.store;
        let GameInfo { id: ref game, version, .. } = *self.candidates.first.info();
        let mut verified = 0_u64;
        let mut said_at = None::<Instant>;
        let challenges = store.challenges_of(game, version).await?;
        for (index, challenge) in challenges.iter().enumerate() {
            let mut after = Some(0);
            let mut checks = JoinSet::new();
            let mut has_warned = false;
            while after.is_some() || !checks.is_empty() {
                // Enough are under way to keep every verifier busy, and no more are in memory.
                if let Some(id) = after.filter(|_| checks.len() <= self.judge.verifiers.slots) {
                    let runs = store.runs_of(challenge.id, id).await?;
                    after = runs.last().map(|run| run.id);
                    runs.into_iter().for_each(|run| drop(checks.spawn(self.check(challenge, run))));
                    continue;
                }
                if said_at.is_none_or(|moment| moment.elapsed() >= PROGRESS_TIME) {
                    said_at = Some(Instant::now());
                    let board = challenge.name.to_string();
                    let boards_left = challenges.len() - index;
                    tracing::info!(
                        game,
                        version,
                        board,
                        boards_left,
                        verified,
                        "the code has changed; verifying its stored runs"
                    );
                }
                let Some(finding) = checks.join_next().await else { continue };
                verified += 1;
                match finding.map_err(std::io::Error::other)? {
                    Finding::Changed(what) => {
                        return Err(Error::needs_new_version(game, version, &what));
                    }
                    Finding::Undecided(why)
                        if !challenge.is_closed && self.judge.now() < challenge.accepts_until =>
                    {
                        return Err(Error::Refused(why));
                    }
                    Finding::Undecided(why) if !has_warned => {
                        has_warned = true;
                        tracing::warn!(game, version, "{why}");
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn check(
        &self,
        challenge: &Challenge,
        run: StoredRun,
    ) -> impl Future<Output = Finding> + use<> {
        let verifiers = self.judge.verifiers.clone();
        let candidates = self.candidates.clone();
        let which =
            format!("run {} ({:?}, score {}, on {})", run.id, run.name, run.score, challenge.name);
        let ranking = candidates.first.info().ranking;
        let ranking_rules = challenge.settings.ranking_rules.clone();
        let keeps_order = run.key.score_key == SortKey::new(ranking, run.score, None).score_key;
        let tiebreak = run.key.shown_tiebreak();
        async move {
            let verifying = verifiers.turn(JobOwner::spare("")).await.run(move |pace| {
                let replay = Replay::parse_within(&run.replay, &Limits::WIDEST)?;
                candidates.try_each(|rules| ranking_rules.verify(rules, &replay, pace))
            });
            match verifying.await {
                _ if !keeps_order => {
                    Finding::Changed(format!("{which} would now rank the other way round"))
                }
                Ok(finish) if finish.tiebreak != tiebreak => {
                    Finding::Changed(format!("{which} would now have another tiebreak"))
                }
                Ok(_) => Finding::Stands,
                Err(error) if RulesWithFallbacks::is_undecided(&error) => {
                    Finding::Undecided(format!("cannot verify {which} again: {error}"))
                }
                Err(error) => {
                    Finding::Changed(format!("{which} would now be {}", Verdict::Rejected(error)))
                }
            }
        }
    }
}
