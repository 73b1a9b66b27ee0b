//! Reads, opens and closes challenges.

use jiff::Timestamp;

use super::sql::{ErrorKind, Result, Value, values};
use super::{FINGERPRINT, SCHEMA, Store, damaged};
use crate::boards::{BoardPeriod, Challenge, Dealing};

type FirstColumns = (i64, String, BoardPeriod, u32, String, String, String, i64, i64);
type LaterColumns = (Option<bool>, String, bool, Option<Vec<u8>>);

fn challenge_in(first: FirstColumns, later: LaterColumns) -> Result<Challenge> {
    let (id, game, name, version, seed, options, dealing, closes_at, accepts_until) = first;
    let (is_closed, settings, is_published, fingerprint) = later;
    Ok(Challenge {
        id,
        game,
        name,
        version,
        seed,
        options: serde_json::from_str(&options).map_err(damaged)?,
        dealing: Dealing::from_name(&dealing),
        closes_at: Timestamp::from_second(closes_at).map_err(damaged)?,
        accepts_until: Timestamp::from_second(accepts_until).map_err(damaged)?,
        is_closed: is_closed == Some(true),
        is_published,
        settings: serde_json::from_str(&settings).map_err(damaged)?,
        fingerprint,
    })
}

impl Store {
    /// A name with a version, such as `2026-10-23.v1`, finds its challenge whether or not that has
    /// been replaced.
    pub async fn challenge(&self, game: &str, name: &BoardPeriod) -> Result<Option<Challenge>> {
        let named = async |name: BoardPeriod| {
            self.challenges("game = $1 AND date = $2", values![game, name]).await
        };
        if let Some(edition) = name.edition.filter(|edition| edition.id.is_none())
            && let Some(current) = named(name.without_edition()).await?.pop()
            && current.version == edition.version
        {
            return Ok(Some(current));
        }
        Ok(named(name.clone()).await?.pop())
    }

    pub async fn challenge_with_id(&self, id: i64) -> Result<Option<Challenge>> {
        Ok(self.challenges("id = $1", values![id]).await?.pop())
    }

    /// Those that were opened with a version, the last to close first.
    pub async fn challenges_of(&self, game: &str, version: u32) -> Result<Vec<Challenge>> {
        let condition = "game = $1 AND version = $2 ORDER BY closes_at DESC";
        self.challenges(condition, values![game, version]).await
    }

    /// Those that last as long as a version, the latest version first.
    pub async fn all_time_challenges(&self, game: &str) -> Result<Vec<Challenge>> {
        let condition =
            "game = $1 AND date LIKE '%/v%' AND date NOT LIKE '%.%' ORDER BY version DESC";
        self.challenges(condition, values![game]).await
    }

    pub async fn open_challenges(&self, now: Timestamp) -> Result<Vec<Challenge>> {
        self.challenges("is_closed = 0 AND accepts_until > $1", values![now.as_second()]).await
    }

    /// The last to close comes first.
    pub async fn unclosed_challenges_on(&self, game: &str, seed: &str) -> Result<Vec<Challenge>> {
        let condition = "game = $1 AND seed = $2 AND is_closed = 0 ORDER BY accepts_until DESC";
        self.challenges(condition, values![game, seed]).await
    }

    /// Every game's, in the order in which they opened.
    pub async fn challenge_names(&self) -> Result<Vec<(String, String)>> {
        self.reading().await?.all("SELECT game, date FROM challenges ORDER BY id", values![]).await
    }

    pub(super) async fn challenges(
        &self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<Challenge>> {
        let of_boards = if self.has_schema(3) { "is_closed, settings" } else { "0, '{}'" };
        let is_published = if self.has_schema(4) { "is_published" } else { "0" };
        let statement = format!(
            "SELECT id, game, date, version, seed, options, dealing, closes_at, accepts_until,
             {of_boards}, {is_published}, {FINGERPRINT}, {SCHEMA} FROM challenges WHERE {condition}"
        );
        let rows = self.reading().await?.all(statement, values).await?;
        let read = |(first, later, schema)| {
            self.note_schema(schema)?;
            challenge_in(first, later)
        };
        rows.into_iter().map(read).collect()
    }

    /// Gives `new` with its id. If another request has opened the challenge meanwhile, that one stands.
    pub async fn open_challenge(&self, new: &Challenge) -> Result<Challenge> {
        let statement = "INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until, settings, is_closed, is_marked)
                         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0, 1) ON CONFLICT DO NOTHING";
        let mut columns = values![&*new.game, new.name.clone(), new.version, &*new.seed];
        columns.extend(values![
            serde_json::to_string(&new.options).map_err(damaged)?,
            new.dealing.map_or("none", Dealing::name)
        ]);
        columns.extend(values![new.closes_at.as_second(), new.accepts_until.as_second()]);
        columns.extend(values![serde_json::to_string(&new.settings).map_err(damaged)?]);
        self.writing().await?.run(statement, columns).await?;
        self.challenge(&new.game, &new.name)
            .await?
            .ok_or_else(|| ErrorKind::Busy.because("a new board has been replaced"))
    }

    /// Closes a board, unless runs of it still wait. Gives whether it is closed.
    pub async fn close_challenge(&self, challenge: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        self.lock_board(&mut transaction, challenge).await?;
        let statement = "UPDATE challenges SET is_closed = 1 WHERE id = $1
            AND NOT EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside = 0) RETURNING id";
        let closed: Option<i64> = transaction.first(statement, values![challenge]).await?;
        transaction.run("DELETE FROM used_attempts WHERE challenge = $1", values![closed]).await?;
        transaction.commit().await.map(|()| closed.is_some())
    }

    /// Release 0.1.0 did not note which boards it had revealed, so all that are over count.
    pub async fn close_older_challenges(&self, now: Timestamp) -> Result<()> {
        let statement =
            "UPDATE challenges SET is_closed = CASE WHEN accepts_until <= $1 THEN 1 ELSE 0 END
                         WHERE is_closed IS NULL";
        self.writing().await?.run(statement, values![now.as_second()]).await
    }

    /// Notes that a closed challenge's secrets are about to be given out. False if a rollback has
    /// just opened it again.
    pub async fn publish(&self, challenge: i64) -> Result<bool> {
        let statement =
            "UPDATE challenges SET is_published = 1 WHERE id = $1 AND is_closed = 1 RETURNING id";
        Ok(self.writing().await?.first::<i64>(statement, values![challenge]).await?.is_some())
    }

    /// For a challenge that takes over the seed of one whose replays are out.
    pub async fn note_seed_published(&self, challenge: i64) -> Result<()> {
        let statement = "UPDATE challenges SET is_published = 1 WHERE id = $1";
        self.writing().await?.run(statement, values![challenge]).await
    }
}
