//! Takes a finished run to its verdict, and to its board.

use std::sync::Arc;

use sameluck::{Reason, Replay, Verdict};

use super::Service;
use crate::boards::{Challenge, Fault};
use crate::storage::Standing;

impl Service {
    pub async fn verify(
        self: &Arc<Self>,
        body: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<Verdict, Fault> {
        let result = self.work(body.as_ref().len(), move |service| {
            let replay = Replay::from_bytes(body.as_ref(), &service.limits)?;
            sameluck::verify(
                service.games.catalog.find(&replay.game, replay.version)?.as_ref(),
                &replay,
            )
        });
        Ok(Verdict::new(result.await?.map_err(|error| self.note_rejection(error)))?)
    }

    /// The run's score, whether it is new, and where its player now stands.
    pub async fn submit(
        self: &Arc<Self>,
        challenge: Challenge,
        player: i64,
        body: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<(i64, bool, Standing), Fault> {
        self.require_open(&challenge)?;
        let (id, game) = (challenge.id, challenge.game.clone());
        if challenge.dealing.is_some() {
            let message =
                format!("the server deals {game}, so its board takes no replay; join an attempt");
            return Err(Reason::WrongChallenge.because(message).into());
        }
        let rules = self.rules_of(&challenge)?;
        let judging = self.work(body.as_ref().len(), move |service| {
            let replay = Replay::from_bytes(body.as_ref(), &service.limits)?;
            // The body goes along, so that its room stays taken until the run is stored.
            Ok((challenge.judge(&*rules, player, replay)?, body))
        });
        let (run, _body) = judging.await?.map_err(|error| self.note_rejection(error))?;
        let score = run.score;
        let (is_new, standing) = self.store.add_run(id, player, run, self.now()).await?;
        self.metrics.runs.with_label_values(&[game]).inc_by(is_new.into());
        Ok((score, is_new, standing))
    }

    /// Gives `error` back, once a developer has been told.
    fn note_rejection(&self, error: sameluck::Error) -> sameluck::Error {
        if self.logs_rejections {
            // A player's text must not steer the terminal.
            let message = error.message.replace(char::is_control, " ");
            tracing::warn!("a run was rejected ({}): {message}", error.reason.name());
        }
        error
    }
}
