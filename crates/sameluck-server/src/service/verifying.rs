//! Gives a verdict on any replay, and stores nothing.

use std::collections::HashMap;

use sameluck::host::RankingRules;
use sameluck::{Error, Verdict};

use super::Service;
use crate::boards::{Fault, SentBody, is_no_verdict};
use crate::judging::{JobOwner, parse};

impl Service {
    pub async fn verify(&self, client: &str, body: SentBody) -> Result<Verdict, Fault> {
        // Another server may have stored other code for a version, and that code counts. While the
        // database is away, this server's own has to do.
        let mut replaced = HashMap::new();
        for stored in self.store.versions().await.unwrap_or_default() {
            let key = (stored.game, stored.version);
            let own = self.judge.games.fingerprints.get(&key);
            if own.is_some_and(|own| *own != stored.fingerprint)
                && let Some(rules) = self.judge.stored_rules(&key.0, key.1).await?
            {
                replaced.insert(key, rules);
            }
        }
        let judge = self.judge.clone();
        let verifying = self.judge.verifiers.run(JobOwner::spare(client), move |pace| {
            let tell = |error: &Error| judge.tell_developer(error);
            let replay = parse(body, judge.settings.limits).inspect_err(tell)?;
            let rules = match replaced.get(&(replay.game.clone(), replay.version)) {
                Some(stored) => stored.rules(),
                None => judge.games.catalog.find(&replay.game, replay.version).cloned(),
            };
            let rules = rules.inspect_err(tell)?;
            RankingRules::verify_unranked(&*rules, &replay, pace).map_err(|mut error| {
                tell(&error);
                if judge.games.is_secret(rules.info()) && !is_no_verdict(&error) {
                    // The message could list legal actions, or quote what the rules have thrown.
                    error.message = "the game is hidden, so no more is said".to_owned();
                }
                error
            })
        });
        match verifying.await? {
            Err(error) if is_no_verdict(&error) => Err(error.into()),
            result => Ok(Verdict::new(result)?),
        }
    }
}
