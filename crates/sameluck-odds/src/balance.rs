//! Compares bots, seats and options on the same seeds.

use std::fmt;

use sameluck::host::Rules;
use sameluck::{Options, Ranking};
use serde::Serialize;

use crate::formats::{csv_cell, options_text};
use crate::report::{CONFIDENCE, DEVIATIONS, margin};
use crate::simulate::MIN_GAMES;
use crate::{Cause, Match, Played, Refusal, play_matches};

/// How bots have fared. It displays as a table and serialises as JSON.
///
/// **Unstable.** It is for sameluck's own crates, and any release may change it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// The game's id.
    pub(crate) game: String,
    /// How many seeds each row has.
    pub(crate) games: usize,
    /// How sure each interval is.
    pub(crate) confidence: f64,
    /// By options, bot and seat.
    pub(crate) rows: Vec<Standing>,
}

/// One bot in one seat, with one set of options.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Standing {
    /// Every option, defaults included.
    pub options: Options,
    /// The bot's name.
    pub bot: String,
    /// `None` for the mean over all seats.
    pub seat: Option<usize>,
    /// A tie shares the win. A lone seat has none unless a score is named that wins.
    pub win_rate: Option<Estimate>,
    /// The seat's score.
    pub score: Estimate,
    /// The game's length.
    pub steps: Estimate,
}

/// A mean with its confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let margin = margin(
            values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count,
            values.len() as u64,
        );
        Self { mean, low: mean - margin, high: mean + margin }
    }

    /// Wilson's interval, which does not shrink to nothing where every game is won or lost.
    fn of_shares(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = Self::of(values).mean;
        let pull = DEVIATIONS.powi(2) / count;
        let middle = mean + pull / 2.0;
        let margin = (pull * mean * (1.0 - mean) + pull.powi(2) / 4.0).sqrt();
        let [low, high] =
            [middle - margin, middle + margin].map(|bound| (bound / (1.0 + pull)).clamp(0.0, 1.0));
        Self { mean, low, high }
    }
}

impl Balance {
    /// Lets `bots` play each of `variants` on each of `seeds`. With several seats the bots sit in
    /// turn, once from each of them on, so that every bot has every seat. A lone seat wins with
    /// `winning_score` or a better one. `on_played` hears of each game, with their number in all.
    pub fn measure(
        rules: &dyn Rules,
        bots: &[&str],
        variants: &[Options],
        seeds: &[String],
        (winning_score, most_steps): (Option<i64>, u64),
        on_played: impl Fn(usize) + Sync,
    ) -> Result<Self, Refusal> {
        let info = rules.info();
        let games = seeds.len();
        if (games as u64) < MIN_GAMES {
            return Err(Cause::BadQuestion.because(format!(
                "a confidence interval needs at least {MIN_GAMES} games, not {games}"
            )));
        }
        bots.iter().try_for_each(|bot| info.require_any_bot(bot))?;
        let variants: Vec<_> = variants
            .iter()
            .map(|options| options.resolve(&info.options))
            .collect::<Result<_, _>>()?;
        let count = bots.len() * games;
        let mut rows = Vec::new();
        for options in &variants {
            let match_at = |index: usize| {
                let bots =
                    bots.iter().cycle().skip(index / games).take(bots.len()).copied().collect();
                Match { seed: seeds[index % games].clone(), options: options.clone(), bots }
            };
            let played = play_matches(rules, count, most_steps, match_at, || {
                on_played(count * variants.len())
            })?;
            let seats = played.first().map_or(0, |game| game.scores.len());
            for (number, bot) in bots.iter().enumerate() {
                // In the lineup that starts with bot `first`, seat `s` is that of bot `first + s`.
                let games_in = |seat: usize| {
                    &played[(number + seats * bots.len() - seat) % bots.len() * games..][..games]
                };
                let standing = |seat: Option<usize>| {
                    let own = seat.map_or(0..seats, |seat| seat..seat + 1);
                    let by_seed = |figure: &dyn Fn(&Played, usize) -> f64| {
                        Vec::from_iter((0..games).map(|game| {
                            own.clone().map(|seat| figure(&games_in(seat)[game], seat)).sum::<f64>()
                                / own.len() as f64
                        }))
                    };
                    let wins = |game: &Played, seat| game.win(seat, info.ranking, winning_score);
                    Standing {
                        options: options.clone(),
                        bot: (*bot).to_owned(),
                        seat,
                        win_rate: (seats > 1 || winning_score.is_some())
                            .then(|| Estimate::of_shares(&by_seed(&wins))),
                        score: Estimate::of(&by_seed(&|game, seat| game.scores[seat] as f64)),
                        steps: Estimate::of(&by_seed(&|game, _| game.steps as f64)),
                    }
                };
                rows.extend((0..seats).map(Some).chain((seats > 1).then_some(None)).map(standing));
            }
        }
        Ok(Self { game: info.id.clone(), games, confidence: CONFIDENCE, rows })
    }

    /// A CSV file, with its header.
    pub fn to_csv(&self) -> String {
        let mut file = "game,options,bot,seat,games".to_owned();
        file.extend(
            ["win_rate", "score", "steps"].map(|name| format!(",{name},{name}_low,{name}_high")),
        );
        for row in &self.rows {
            let texts = [&self.game, &options_text(&row.options), &row.bot]
                .map(|text| csv_cell(text))
                .join(",");
            file += &format!("\n{texts},{},{}", row.seat_text(), self.games);
            let cells = |estimate: Option<Estimate>| {
                estimate
                    .map_or(",,,".to_owned(), |it| format!(",{},{},{}", it.mean, it.low, it.high))
            };
            file.extend([row.win_rate, Some(row.score), Some(row.steps)].map(cells));
        }
        file + "\n"
    }
}

impl Played {
    /// A seat's share of the win. With a `winning_score`, it is 1 for that score or a better one.
    pub fn win(&self, seat: usize, ranking: Ranking, winning_score: Option<i64>) -> f64 {
        match winning_score {
            Some(enough) => ranking.wins(&[self.scores[seat], enough])[0].ceil(),
            None => ranking.wins(&self.scores)[seat],
        }
    }
}

impl Standing {
    pub(crate) fn seat_text(&self) -> String {
        self.seat.map_or("all".to_owned(), |seat| seat.to_string())
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}, {} seeds, with {}% confidence intervals\n",
            self.game,
            self.games,
            self.confidence * 100.0
        )?;
        let share = |it: Estimate| {
            format!("{:.1}% ({:.1} to {:.1})", 100.0 * it.mean, 100.0 * it.low, 100.0 * it.high)
        };
        let number = |it: Estimate| format!("{:.2} ± {:.2}", it.mean, it.high - it.mean);
        let mut lines =
            vec![["options", "bot", "seat", "wins", "score", "steps"].map(str::to_owned)];
        lines.extend(self.rows.iter().map(|row| {
            let wins = row.win_rate.map(share).unwrap_or_default();
            [
                options_text(&row.options),
                row.bot.clone(),
                row.seat_text(),
                wins,
                number(row.score),
                number(row.steps),
            ]
        }));
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        let columns = Vec::from_iter(
            (0..6).filter(|&column| lines[1..].iter().any(|line| !line[column].is_empty())),
        );
        lines.iter().try_for_each(|line| {
            let cells = Vec::from_iter(
                columns.iter().map(|&column| format!("{:1$}", line[column], width(column))),
            );
            writeln!(f, "{}", cells.join("  ").trim_end())
        })
    }
}
