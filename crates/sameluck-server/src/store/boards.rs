use jiff::Timestamp;
use sameluck::{Ranking, Replay};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::SqliteConnection;

use super::Store;

/// A score as a number of which lower is better, so that one index orders every board.
pub(crate) fn place(ranking: Ranking, score: i64) -> i64 {
    match ranking {
        Ranking::Highest => -score,
        Ranking::Lowest => score,
    }
}

/// Where a player stands after sending a run.
pub(crate) struct Standing {
    /// False if the player has sent these actions before.
    pub is_new: bool,
    pub best: i64,
    pub rank: i64,
}

#[derive(Default, Serialize)]
pub(crate) struct BoardPage {
    scores: Vec<BoardRow>,
    next: Option<String>,
}

#[derive(Serialize)]
struct BoardRow {
    rank: i64,
    name: String,
    score: i64,
}

/// The last row of a page. Unlike an offset, it holds its place while scores arrive.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    place: i64,
    run: i64,
}

impl Cursor {
    pub const START: Self = Self { place: i64::MIN, run: 0 };

    pub fn parse(text: &str) -> Option<Self> {
        let (place, run) = text.split_once('_')?;
        Some(Self { place: place.parse().ok()?, run: run.parse().ok()? })
    }
}

impl Store {
    /// `replay` is verified, and in the one form that its actions have.
    pub async fn add_run(
        &self,
        challenge: i64,
        player: i64,
        score: i64,
        ranking: Ranking,
        replay: &Replay,
        now: Timestamp,
    ) -> sqlx::Result<Standing> {
        let replay = replay.to_string();
        let mut transaction = self.writer.begin().await?;
        let query = sqlx::query_scalar(
            "INSERT INTO runs (challenge, player, replay_sha256, score, created_at, replay)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id",
        );
        let query =
            query.bind(challenge).bind(player).bind(Sha256::digest(&replay).to_vec()).bind(score);
        let run: Option<i64> =
            query.bind(now.to_string()).bind(replay).fetch_optional(&mut *transaction).await?;
        if let Some(run) = run {
            let query = sqlx::query(
                "INSERT INTO bests (challenge, player, run, score, place) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (challenge, player) DO UPDATE SET run = $3, score = $4, place = $5
                 WHERE $5 < bests.place",
            );
            let query = query
                .bind(challenge)
                .bind(player)
                .bind(run)
                .bind(score)
                .bind(place(ranking, score));
            query.execute(&mut *transaction).await?;
        }
        let query =
            sqlx::query_scalar("SELECT score FROM bests WHERE challenge = $1 AND player = $2");
        let best = query.bind(challenge).bind(player).fetch_one(&mut *transaction).await?;
        let better = count_through(
            &mut transaction,
            challenge,
            Cursor { place: place(ranking, best), run: 0 },
        )
        .await?;
        transaction.commit().await?;
        Ok(Standing { is_new: run.is_some(), best, rank: better + 1 })
    }

    pub async fn board(&self, challenge: i64, after: Cursor, rows: u32) -> sqlx::Result<BoardPage> {
        // One snapshot, so that the ranks fit the rows.
        let mut snapshot = self.readers.begin().await?;
        let query = sqlx::query_as(
            "SELECT name, score, place, run FROM bests JOIN players ON players.id = player
             WHERE challenge = $1 AND (place, run) > ($2, $3) ORDER BY place, run LIMIT $4",
        );
        let query = query.bind(challenge).bind(after.place).bind(after.run).bind(rows + 1);
        let mut found: Vec<(String, i64, i64, i64)> = query.fetch_all(&mut *snapshot).await?;
        let has_more = found.len() > rows as usize;
        found.truncate(rows as usize);

        let earlier_rows = count_through(&mut snapshot, challenge, after).await?;
        // A tie that began on the page before keeps its rank.
        let mut rank =
            count_through(&mut snapshot, challenge, Cursor { run: 0, ..after }).await? + 1;
        let (mut page, mut last) = (BoardPage::default(), after);
        for ((name, score, place, run), position) in found.into_iter().zip(earlier_rows + 1..) {
            if place != last.place {
                rank = position;
            }
            page.scores.push(BoardRow { rank, name, score });
            last = Cursor { place, run };
        }
        page.next = has_more.then(|| format!("{}_{}", last.place, last.run));
        Ok(page)
    }
}

/// How many rows of the board come no later than `cursor`. No run has the id 0.
async fn count_through(
    connection: &mut SqliteConnection,
    challenge: i64,
    cursor: Cursor,
) -> sqlx::Result<i64> {
    let query = sqlx::query_scalar(
        "SELECT COUNT(*) FROM bests WHERE challenge = $1 AND (place, run) <= ($2, $3)",
    );
    query.bind(challenge).bind(cursor.place).bind(cursor.run).fetch_one(connection).await
}
