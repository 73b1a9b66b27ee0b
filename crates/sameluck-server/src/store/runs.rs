use jiff::Timestamp;
use sameluck::{Ranking, Replay};
use sha2::{Digest, Sha256};
use sqlx::AnyConnection;

use super::boards::{self, Best, Standing};
use super::{Store, place};

/// Few enough that a batch of the largest replays fits in memory.
const RUNS_PER_BATCH: i64 = 4;

/// A verified run. Making one takes time in proportion to the replay, so a worker does it.
pub(crate) struct NewRun {
    pub score: i64,
    place: i64,
    replay: String,
    replay_sha256: Vec<u8>,
}

impl NewRun {
    /// `replay` is in the one form that its actions have.
    pub fn new(score: i64, ranking: Ranking, replay: &Replay) -> Self {
        let replay = serde_json::to_string(replay).expect("a replay is always JSON");
        let replay_sha256 = Sha256::digest(&replay).to_vec();
        Self { score, place: place(ranking, score), replay, replay_sha256 }
    }
}

pub(crate) struct StoredRun {
    pub id: i64,
    pub player: i64,
    pub name: String,
    pub score: i64,
    pub place: i64,
    pub replay: String,
}

impl Store {
    /// Gives false if the player has sent these actions before, and where the player now stands.
    pub async fn add_run(
        &self,
        challenge: i64,
        player: i64,
        run: NewRun,
        now: Timestamp,
    ) -> sqlx::Result<(bool, Standing)> {
        let mut transaction = self.begin_writing().await?;
        self.lock_board(&mut transaction, challenge).await?;
        let is_new = insert(&mut transaction, challenge, player, run, now).await?;
        let standing = boards::standing(&mut transaction, challenge, player).await?;
        transaction.commit().await?;
        Ok((is_new, standing.ok_or(sqlx::Error::RowNotFound)?))
    }

    /// The next few runs of a challenge, by id.
    pub async fn runs_of(&self, challenge: i64, after_id: i64) -> sqlx::Result<Vec<StoredRun>> {
        let query = sqlx::query_as(
            "SELECT runs.id, player, name, score, place, replay FROM runs
             JOIN players ON players.id = player
             WHERE challenge = $1 AND runs.id > $2 ORDER BY runs.id LIMIT $3",
        );
        let query = query.bind(challenge).bind(after_id).bind(RUNS_PER_BATCH);
        let run = |(id, player, name, score, place, replay)| StoredRun {
            id,
            player,
            name,
            score,
            place,
            replay,
        };
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(run).collect())
    }

    pub async fn replay_bytes(&self, challenge: i64, run: i64) -> sqlx::Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT octet_length(replay) FROM runs WHERE challenge = $1 AND id = $2",
        );
        query.bind(challenge).bind(run).fetch_optional(&self.readers).await
    }

    pub async fn replay(&self, run: i64) -> sqlx::Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT replay FROM runs WHERE id = $1");
        query.bind(run).fetch_optional(&self.readers).await
    }
}

/// Adds a run to a locked board. False if it was there already.
pub(super) async fn insert(
    connection: &mut AnyConnection,
    challenge: i64,
    player: i64,
    NewRun { score, place, replay, replay_sha256 }: NewRun,
    now: Timestamp,
) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar(
        "INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING id",
    );
    let query = query.bind(challenge).bind(player).bind(replay_sha256).bind(score).bind(place);
    let query = query.bind(now.to_string()).bind(replay);
    let Some(run) = query.fetch_all(&mut *connection).await?.pop() else { return Ok(false) };
    let old = boards::best(connection, challenge, player).await?;
    if old.as_ref().is_none_or(|old| place < old.place) {
        let new = Some(Best { run, score, place });
        boards::replace_best(connection, challenge, player, old, new).await?;
    }
    Ok(true)
}
