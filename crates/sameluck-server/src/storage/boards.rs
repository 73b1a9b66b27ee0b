use schemars::JsonSchema;
use serde::Serialize;

use super::sql::{Result, values};
use super::{Store, bests, tallies};

/// Where a player stands on a board.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Standing {
    pub best: i64,
    pub rank: i64,
    pub run: i64,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct BoardPage {
    pub scores: Vec<BoardRow>,
    pub next: Option<String>,
}

/// A player's best run on a board.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BoardRow {
    /// 1 plus the number of better scores.
    pub rank: i64,
    /// The player's name, which others may have too.
    pub name: String,
    /// The first seat's score.
    pub score: i64,
    /// The run's id.
    pub run: i64,
    /// The player's id, which only operators see.
    #[serde(skip)]
    pub player: i64,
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
    pub async fn standing(&self, challenge: i64, player: i64) -> Result<Option<Standing>> {
        let mut snapshot = self.begin_snapshot().await?;
        let bests = bests::of_players(&mut snapshot, challenge, &[player]).await?;
        let Some(best) = bests.get(&player) else { return Ok(None) };
        let rank = tallies::ranks(&mut snapshot, challenge, &[best.place]).await?[0];
        Ok(Some(Standing { best: best.score, rank, run: best.run }))
    }

    pub async fn board(&self, challenge: i64, after: Cursor, rows: u32) -> Result<BoardPage> {
        // One snapshot, so that the ranks fit the rows.
        let mut snapshot = self.begin_snapshot().await?;
        let statement = "SELECT (SELECT name FROM players WHERE id = player), score, place, run, player FROM bests
                         WHERE challenge = $1 AND (place, run) > ($2, $3) ORDER BY place, run LIMIT $4";
        let mut found: Vec<(String, i64, i64, i64, i64)> =
            snapshot.all(statement, values![challenge, after.place, after.run, rows + 1]).await?;
        let has_more = found.len() > rows as usize;
        found.truncate(rows as usize);

        let (mut page, mut rank, mut last) = (BoardPage::default(), 0, after);
        // Where the page starts is unknown while its rows are a tie that began on the page before.
        let mut first_position = None;
        for ((name, score, place, run, player), index) in found.into_iter().zip(0..) {
            if index == 0 || place != last.place {
                rank = match first_position {
                    Some(first) => first + index,
                    None => tallies::ranks(&mut snapshot, challenge, &[place]).await?[0],
                };
                first_position = (place != after.place).then_some(rank - index);
            }
            page.scores.push(BoardRow { rank, name, score, run, player });
            last = Cursor { place, run };
        }
        page.next = has_more.then(|| format!("{}_{}", last.place, last.run));
        Ok(page)
    }
}
