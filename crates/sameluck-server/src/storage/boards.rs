//! Reads a board's rows. Each answer comes from one snapshot, so that its ranks fit its rows.

use sameluck_wire::{BoardPage, BoardRow, Standing};

use super::sql::{Connection, Result, Value, rows_of, values};
use super::{Store, bests, tallies};
use crate::boards::{SortKey, shown_name};

/// The last row of a page. Unlike an offset, it holds its place while scores arrive.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    key: SortKey,
    run: i64,
}

impl Cursor {
    pub const START: Self = Self { key: SortKey { score_key: i64::MIN, tiebreak: 0 }, run: 0 };

    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<i64>> = text.split('_').map(|part| part.parse().ok()).collect();
        match numbers?[..] {
            [score_key, run] => {
                Some(Self { key: SortKey { score_key, tiebreak: SortKey::NO_TIEBREAK }, run })
            }
            [score_key, run, tiebreak] => Some(Self { key: SortKey { score_key, tiebreak }, run }),
            _ => None,
        }
    }

    fn to_text(self) -> String {
        let tiebreak = self.key.shown_tiebreak().map(|tiebreak| format!("_{tiebreak}"));
        format!("{}_{}{}", self.key.score_key, self.run, tiebreak.unwrap_or_default())
    }

    fn values(self, challenge: i64, rows: u32) -> Vec<Value> {
        values![challenge, self.key.score_key, self.key.tiebreak, self.run, rows]
    }
}

impl Store {
    pub async fn standing(&self, challenge: i64, player: i64) -> Result<Option<Standing>> {
        let mut snapshot = self.begin_snapshot().await?;
        let bests = bests::of_players(&mut snapshot, challenge, &[player]).await?;
        let Some(best) = bests.get(&player) else { return Ok(None) };
        let rank = tallies::ranks(&mut snapshot, challenge, &[best.key]).await?[0];
        Ok(Some(Standing {
            best: best.score,
            rank,
            run: best.run,
            tiebreak: best.key.shown_tiebreak(),
        }))
    }

    pub async fn board(&self, challenge: i64, after: Cursor, rows: u32) -> Result<BoardPage> {
        self.page(&mut self.begin_snapshot().await?, challenge, after, rows).await
    }

    /// The player is in the middle, as far as the board's ends allow. `None` if they are not on it.
    pub async fn board_around(
        &self,
        challenge: i64,
        player: i64,
        rows: u32,
    ) -> Result<Option<BoardPage>> {
        let mut snapshot = self.begin_snapshot().await?;
        let bests = bests::of_players(&mut snapshot, challenge, &[player]).await?;
        let Some(own) = bests.get(&player).map(|best| Cursor { key: best.key, run: best.run })
        else {
            return Ok(None);
        };
        let statement = "SELECT place, tiebreak, run FROM bests WHERE challenge = $1 AND (place, tiebreak, run) < ($2, $3, $4)
                         ORDER BY place DESC, tiebreak DESC, run DESC LIMIT $5";
        let above: Vec<(SortKey, i64)> =
            snapshot.all(statement, own.values(challenge, rows)).await?;
        let statement =
            "SELECT run FROM bests WHERE challenge = $1 AND (place, tiebreak, run) > ($2, $3, $4)
                         ORDER BY place, tiebreak, run LIMIT $5";
        let below = snapshot.all::<i64>(statement, own.values(challenge, rows / 2)).await?.len();
        let after = above
            .get(rows as usize - 1 - below)
            .map_or(Cursor::START, |&(key, run)| Cursor { key, run });
        self.page(&mut snapshot, challenge, after, rows).await.map(Some)
    }

    pub async fn player_of_run(&self, challenge: i64, run: i64) -> Result<Option<i64>> {
        let statement = "SELECT player FROM runs WHERE challenge = $1 AND id = $2";
        self.reading().await?.first(statement, values![challenge, run]).await
    }

    /// The rows of those of `players` who are on the board.
    pub async fn rows_of_players(&self, challenge: i64, players: &[i64]) -> Result<BoardPage> {
        let mut snapshot = self.begin_snapshot().await?;
        let count = tallies::players(&mut snapshot, challenge).await?;
        let empty = BoardPage { players: count, ..BoardPage::default() };
        if players.is_empty() {
            return Ok(empty);
        }
        let bests = bests::of_players(&mut snapshot, challenge, players).await?;
        if bests.is_empty() {
            return Ok(empty);
        }
        let (runs, values) = rows_of(bests.values().map(|best| [best.run]));
        let (keys, mut scores) =
            self.unranked(&mut snapshot, &format!("run IN ({runs})"), "", values).await?;
        for (row, rank) in
            scores.iter_mut().zip(tallies::ranks(&mut snapshot, challenge, &keys).await?)
        {
            row.rank = rank;
        }
        Ok(BoardPage { scores, ..empty })
    }

    async fn page(
        &self,
        snapshot: &mut Connection,
        challenge: i64,
        after: Cursor,
        rows: u32,
    ) -> Result<BoardPage> {
        let condition =
            format!("challenge = $1 AND (place, {}, run) > ($2, $3, $4)", self.tiebreak_column());
        let (keys, mut scores) = self
            .unranked(snapshot, &condition, "LIMIT $5", after.values(challenge, rows + 1))
            .await?;
        let has_more = scores.len() > rows as usize;
        scores.truncate(rows as usize);

        let mut rank = 0;
        let mut last = after;
        // Where the page starts is unknown while its rows are a tie that began on the page before.
        let mut first_position = None;
        for ((row, key), index) in scores.iter_mut().zip(keys).zip(0..) {
            if index == 0 || key != last.key {
                rank = match first_position {
                    Some(first) => first + index,
                    None => tallies::ranks(snapshot, challenge, &[key]).await?[0],
                };
                first_position = (key != after.key).then_some(rank - index);
            }
            row.rank = rank;
            last = Cursor { key, run: row.run };
        }
        let players = tallies::players(snapshot, challenge).await?;
        Ok(BoardPage { scores, next: has_more.then(|| last.to_text()), players })
    }

    async fn unranked(
        &self,
        snapshot: &mut Connection,
        condition: &str,
        limit: &str,
        values: Vec<Value>,
    ) -> Result<(Vec<SortKey>, Vec<BoardRow>)> {
        let tiebreak = self.tiebreak_column();
        let statement = format!(
            "SELECT place, {tiebreak}, run, score, player, (SELECT name FROM players WHERE id = player),
             (SELECT created_at FROM runs WHERE id = run) FROM bests WHERE {condition} ORDER BY 1, 2, 3 {limit}"
        );
        let read = |(key, run, score, player, name, at): (SortKey, _, _, _, _, _)| {
            let name = shown_name(name);
            (
                key,
                BoardRow { rank: 0, name, score, tiebreak: key.shown_tiebreak(), run, player, at },
            )
        };
        Ok(snapshot.all(statement, values).await?.into_iter().map(read).unzip())
    }
}
