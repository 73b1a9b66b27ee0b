use super::Store;
use super::bests::{self, Best, Bests};

impl Store {
    /// Removes a run; its player's next best takes its row. False if there is no such run.
    /// A dealt game's attempt stays, so that the player gets no second one.
    pub async fn remove_run(&self, run: i64) -> sqlx::Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let query = sqlx::query_as("SELECT challenge, player FROM runs WHERE id = $1");
        let owner: Option<(i64, i64)> = query.bind(run).fetch_optional(&mut *transaction).await?;
        let Some((challenge, player)) = owner else { return Ok(false) };
        self.lock_board(&mut transaction, challenge).await?;
        let query = sqlx::query_as(
            "SELECT id, score, place FROM runs WHERE challenge = $1 AND player = $2 AND id <> $3
             ORDER BY place, id LIMIT 1",
        );
        let next = query.bind(challenge).bind(player).bind(run).fetch_optional(&mut *transaction);
        let next = next.await?.map(|(run, score, place)| (player, Best { run, score, place }));
        let old = bests::of_players(&mut transaction, challenge, &[player]).await?;
        bests::replace(&mut transaction, challenge, &old, &Bests::from_iter(next)).await?;
        sqlx::query("DELETE FROM runs WHERE id = $1").bind(run).execute(&mut *transaction).await?;
        transaction.commit().await.map(|()| true)
    }

    /// Removes a player's name, token, runs and attempts. False if there is no such player.
    pub async fn remove_player(&self, player: i64) -> sqlx::Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let query = sqlx::query_scalar("SELECT challenge FROM bests WHERE player = $1 ORDER BY 1");
        for challenge in query.bind(player).fetch_all(&mut *transaction).await? {
            self.lock_board(&mut transaction, challenge).await?;
            let old = bests::of_players(&mut transaction, challenge, &[player]).await?;
            bests::replace(&mut transaction, challenge, &old, &Bests::new()).await?;
        }
        let mut removed = 0;
        for statement in [
            "DELETE FROM runs WHERE player = $1",
            "DELETE FROM attempts WHERE player = $1",
            "DELETE FROM players WHERE id = $1",
        ] {
            let query = sqlx::query(statement).bind(player);
            removed = query.execute(&mut *transaction).await?.rows_affected();
        }
        transaction.commit().await.map(|()| removed > 0)
    }
}
