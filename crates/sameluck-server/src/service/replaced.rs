//! Finds the challenge that a player is in the middle of, where its period has since got another.
//!
//! Clients name only the period, so those who began before a patch need to know nothing of it.

use super::{Sender, Service};
use crate::boards::{BoardPeriod, Challenge, Fault, SentBody};
use crate::judging::parse;

impl Service {
    /// The challenge that a run was played on.
    pub async fn challenge_of_run(
        &self,
        game: &str,
        name: &BoardPeriod,
        sender: &Sender,
        body: &SentBody,
    ) -> Result<Challenge, Fault> {
        let (current, predecessors) = self.current_and_predecessors(game, name).await?;
        if !predecessors.is_empty() {
            let body = body.clone();
            let limits = self.judge.settings.limits;
            let reading = self.judge.verifiers.run(sender.job_owner(game), move |_| {
                parse(body, limits).map(|replay| (replay.version, replay.seed))
            });
            // A replay that cannot be read goes to the current challenge, and is rejected there.
            if let Ok((version, seed)) = reading.await? {
                let fits = |challenge: &&Challenge| {
                    challenge.version == version
                        && (challenge.seed == seed || !challenge.has_common_seed())
                };
                if let Some(challenge) = current.iter().chain(&predecessors).find(fits) {
                    return Ok(challenge.clone());
                }
            }
        }
        self.or_new(current, game, name).await
    }

    /// The challenge of a player's dealt game. One who joins again after finishing a replaced
    /// challenge gets an attempt at the new one.
    pub async fn challenge_of_attempt(
        &self,
        game: &str,
        name: &BoardPeriod,
        player: i64,
        is_joining: bool,
    ) -> Result<Challenge, Fault> {
        let (current, predecessors) = self.current_and_predecessors(game, name).await?;
        if predecessors.is_empty() {
            return self.or_new(current, game, name).await;
        }
        let still_open = predecessors.iter().filter(|challenge| !self.is_over(challenge));
        for challenge in current.iter().chain(still_open) {
            let is_done_with = is_joining
                && challenge.name.edition.is_some()
                && self.store.standing(challenge.id, player).await?.is_some();
            if !is_done_with && self.store.attempt(challenge.id, player).await?.is_some() {
                return Ok(challenge.clone());
            }
        }
        self.or_new(current, game, name).await
    }

    async fn current_and_predecessors(
        &self,
        game: &str,
        name: &BoardPeriod,
    ) -> Result<(Option<Challenge>, Vec<Challenge>), Fault> {
        let current = self.store.challenge(game, name).await?;
        let may_have_any = name.edition.is_none()
            && current.as_ref().is_none_or(|challenge| challenge.settings.has_predecessor);
        let predecessors =
            if may_have_any { self.store.predecessors(game, name).await? } else { Vec::new() };
        Ok((current, predecessors))
    }

    async fn or_new(
        &self,
        stored: Option<Challenge>,
        game: &str,
        name: &BoardPeriod,
    ) -> Result<Challenge, Fault> {
        match stored {
            Some(challenge) => Ok(challenge),
            None => self.challenge(game, name).await,
        }
    }
}
