//! Takes runs and players off the boards, and keeps them until they are restored or purged.

use super::bests::{self, Bests};
use super::sql::{Connection, Result, values};
use super::{Store, queue};
use crate::boards::Outcome;

const RUN: &str =
    "id, challenge, player, replay_sha256, score, place, tiebreak, created_at, replay, packed";
const PLAYER: &str = "id, name, token_sha256, created_at";
const ATTEMPT: &str = "challenge, player, mixed_text, step, actions";

#[derive(Clone, Copy)]
pub(crate) enum Removal {
    Undoable,
    /// The token or the account is refused too, until the player is restored.
    Ban,
    /// Nothing is kept.
    Erasure,
}

/// A run that an operator has removed, or would remove.
#[derive(Debug)]
#[non_exhaustive]
pub struct RemovedRun {
    /// The run's id.
    pub run: i64,
    /// The game's id.
    pub game: String,
    /// The day, or a board and its period as in `weekly/2026-W43`.
    pub date: String,
    /// The first seat's score.
    pub score: i64,
    /// The player's id.
    pub player: i64,
    /// The player's name.
    pub name: String,
}

impl Store {
    /// Removes a run; its player's next best takes its row. False if there is no such run.
    /// A dealt game's attempt stays, so that the player gets no second one.
    pub async fn remove_run(&self, run: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let owner = transaction
            .first("SELECT challenge, player FROM runs WHERE id = $1", values![run])
            .await?;
        let Some((challenge, player)) = owner else { return Ok(false) };
        self.lock_board(&mut transaction, challenge).await?;
        bests::choose_again(&mut transaction, challenge, player, run).await?;
        let keeping = format!(
            "INSERT INTO removed_runs ({RUN}, with_player) SELECT {RUN}, 0 FROM runs WHERE id = $1"
        );
        transaction.run(keeping, values![run]).await?;
        transaction.run("DELETE FROM runs WHERE id = $1", values![run]).await?;
        transaction.commit().await.map(|()| true)
    }

    /// Removes a player's name, token, runs and attempts. Their queued runs end with `outcome`.
    /// False if there is no such player.
    pub async fn remove_player(
        &self,
        player: i64,
        outcome: &Outcome,
        manner: Removal,
    ) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let boards = "SELECT challenge FROM bests WHERE player = $1 UNION SELECT challenge FROM queue WHERE player = $1 ORDER BY 1";
        for challenge in transaction.all(boards, values![player]).await? {
            self.lock_board(&mut transaction, challenge).await?;
            let old = bests::of_players(&mut transaction, challenge, &[player]).await?;
            bests::replace(&mut transaction, challenge, &old, &Bests::new()).await?;
        }
        for run in
            transaction.all("SELECT run FROM queue WHERE player = $1", values![player]).await?
        {
            queue::finish(&mut transaction, run, outcome).await?;
        }
        for statement in [
            format!(
                "INSERT INTO removed_players ({PLAYER}) SELECT {PLAYER} FROM players WHERE id = $1"
            ),
            format!(
                "INSERT INTO removed_attempts ({ATTEMPT}) SELECT {ATTEMPT} FROM attempts WHERE player = $1"
            ),
            format!(
                "INSERT INTO removed_runs ({RUN}, with_player) SELECT {RUN}, 1 FROM runs WHERE player = $1"
            ),
            "INSERT INTO used_attempts SELECT challenge, token_sha256 FROM attempts JOIN players ON players.id = player
             JOIN challenges ON challenges.id = challenge WHERE player = $1 AND is_closed = 0 ON CONFLICT DO NOTHING".to_owned(),
            "DELETE FROM runs WHERE player = $1".to_owned(),
            "DELETE FROM attempts WHERE player = $1".to_owned(),
        ] {
            transaction.run(statement, values![player]).await?;
        }
        let removed: Option<i64> = transaction
            .first("DELETE FROM players WHERE id = $1 RETURNING id", values![player])
            .await?;
        let afterwards: &[_] = match manner {
            Removal::Undoable => &[],
            Removal::Ban => &[
                "INSERT INTO bans SELECT id, token_sha256 FROM removed_players WHERE id = $1 ON CONFLICT DO NOTHING",
            ],
            Removal::Erasure => &[
                "DELETE FROM rejections WHERE player = $1",
                "DELETE FROM removed_runs WHERE player = $1",
                "DELETE FROM removed_players WHERE id = $1",
            ],
        };
        for &statement in afterwards.iter().filter(|_| removed.is_some()) {
            transaction.run(statement, values![player]).await?;
        }
        transaction.commit().await.map(|()| removed.is_some())
    }

    /// False if no such run is kept, or its player is removed too.
    pub async fn restore_run(&self, run: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT challenge, player FROM removed_runs WHERE id = $1
                         AND EXISTS (SELECT 1 FROM players WHERE id = player)";
        let Some((challenge, player)) = transaction.first(statement, values![run]).await? else {
            return Ok(false);
        };
        self.put_back(&mut transaction, challenge, player, run).await?;
        transaction.commit().await.map(|()| true)
    }

    /// Lifts the player's ban, and brings back all that went with them. False if there is neither,
    /// or their account has a new player.
    pub async fn restore_player(&self, player: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let lifted: Option<i64> = transaction
            .first("DELETE FROM bans WHERE player = $1 RETURNING player", values![player])
            .await?;
        let own_id = self.own_id();
        let statement = format!(
            "INSERT INTO players ({PLAYER}) {own_id} SELECT {PLAYER} FROM removed_players WHERE id = $1
             AND token_sha256 NOT IN (SELECT token_sha256 FROM bans) ON CONFLICT DO NOTHING RETURNING id"
        );
        if transaction.first::<i64>(statement, values![player]).await?.is_none() {
            return transaction.commit().await.map(|()| lifted.is_some());
        }
        let statement = format!(
            "INSERT INTO attempts ({ATTEMPT}) SELECT {ATTEMPT} FROM removed_attempts WHERE player = $1"
        );
        transaction.run(statement, values![player]).await?;
        transaction.run("DELETE FROM removed_players WHERE id = $1", values![player]).await?;
        let runs = "SELECT challenge, id FROM removed_runs WHERE player = $1 AND with_player = 1 ORDER BY 1";
        for (challenge, run) in transaction.all(runs, values![player]).await? {
            self.put_back(&mut transaction, challenge, player, run).await?;
        }
        transaction.commit().await.map(|()| true)
    }

    async fn put_back(
        &self,
        transaction: &mut Connection,
        challenge: i64,
        player: i64,
        run: i64,
    ) -> Result<()> {
        self.lock_board(transaction, challenge).await?;
        // The player may have sent the same run again meanwhile.
        let statement = format!(
            "INSERT INTO runs ({RUN}) {} SELECT {RUN} FROM removed_runs WHERE id = $1 ON CONFLICT DO NOTHING",
            self.own_id()
        );
        transaction.run(statement, values![run]).await?;
        transaction.run("DELETE FROM removed_runs WHERE id = $1", values![run]).await?;
        bests::choose_again(transaction, challenge, player, 0).await
    }

    pub async fn removed_runs(&self) -> Result<Vec<RemovedRun>> {
        self.describe_runs(
            "removed_runs",
            "(SELECT id, name FROM players UNION ALL SELECT id, name FROM removed_players)",
            "TRUE",
        )
        .await
    }

    /// The runs that removing a run, or a player, would take.
    pub async fn runs_with(&self, run: i64, player: i64) -> Result<Vec<RemovedRun>> {
        self.describe_runs("runs", "players", &format!("run.id = {run} OR player = {player}")).await
    }

    async fn describe_runs(
        &self,
        runs: &str,
        players: &str,
        condition: &str,
    ) -> Result<Vec<RemovedRun>> {
        let statement = format!(
            "SELECT run.id, game, date, score, player, (SELECT name FROM {players} AS named WHERE id = player)
             FROM {runs} AS run JOIN challenges ON challenges.id = challenge WHERE {condition} ORDER BY 1"
        );
        let rows = self.reading().await?.all(statement, values![]).await?.into_iter();
        Ok(rows
            .map(|(run, game, date, score, player, name)| RemovedRun {
                run,
                game,
                date,
                score,
                player,
                name,
            })
            .collect())
    }

    /// Erases all that was removed, and the rejected runs of removed players.
    pub async fn purge(&self) -> Result<()> {
        let mut transaction = self.begin_writing().await?;
        let statements = "DELETE FROM rejections WHERE player IN (SELECT id FROM removed_players);
                          DELETE FROM removed_runs; DELETE FROM removed_players";
        transaction.run_script(statements).await?;
        transaction.commit().await
    }
}
