use std::io::{self, Write};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use jiff::ToSpan;
use jiff::civil::Date;
use sameluck::Options;
use sameluck_odds::{Match, Played, play_matches};

use super::balance::{MOST_GAMES, USUAL_STEPS};
use crate::games::{GameArgument, OptionArguments};
use crate::status::Status;

/// List the seeds on which a bot wins, or scores within a range
#[derive(clap::Args)]
pub struct Seeds {
    #[command(flatten)]
    game: GameArgument,
    /// The bot of the first seat, and after commas those of the others
    #[arg(long, value_name = "NAME", value_delimiter = ',', required = true)]
    bot: Vec<String>,
    /// The first seat's score, such as 52, 40..52, 40.. or ..5 [default: it alone wins]
    #[arg(long, value_name = "RANGE", value_parser = range, allow_hyphen_values = true)]
    score: Option<RangeInclusive<i64>>,
    /// The first seed: a number, or a date, which also gives each game that day's options
    #[arg(long, value_name = "SEED", default_value = "1", allow_hyphen_values = true)]
    from: String,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=MOST_GAMES))]
    games: u32,
    #[command(flatten)]
    options: OptionArguments,
    /// Give up on a game of more steps
    #[arg(long, value_name = "N", default_value_t = USUAL_STEPS)]
    max_steps: u64,
}

fn range(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let bound =
        |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let bounds = bound(low, i64::MIN).zip(bound(high.trim_start_matches('='), i64::MAX));
    bounds
        .map(|(low, high)| low..=high)
        .filter(|range| !range.is_empty())
        .ok_or("expected a score, or a range such as 40..52")
}

impl Seeds {
    pub fn run(self) -> Result<Status> {
        let rules = self.game.load()?;
        let info = rules.info();
        let host = rules.open()?;
        self.bot.iter().try_for_each(|bot| info.require_any_bot(bot))?;
        let start_at = |index: i64| -> Result<(String, Options)> {
            if let Ok(first) = self.from.parse::<i64>() {
                return Ok((
                    (i128::from(first) + i128::from(index)).to_string(),
                    Options::default(),
                ));
            }
            let first: Date = self
                .from
                .parse()
                .ok()
                .context("--from takes a whole number, or a date such as 2026-10-23")?;
            let date = first.checked_add(index.days())?.to_string();
            Ok((date.clone(), host.daily(&date)?))
        };
        let mut starts = Vec::new();
        let mut most_seats = 0;
        for index in 0..self.games {
            let (seed, options) = start_at(index.into())?;
            let options = self.options.over(options, info)?.resolve(&info.options)?;
            // A day's options can change the number of seats.
            let seats = host.conditions(&options)?.seats;
            ensure!(
                seats > 1 || self.score.is_some(),
                "the game has one seat on seed {seed}, so say with --score what counts as a win"
            );
            most_seats = most_seats.max(seats);
            starts.push((seed, options));
        }
        drop(host);

        let bots = Vec::from_iter(
            (0..most_seats)
                .filter_map(|seat| self.bot.get(seat).or(self.bot.last()))
                .map(String::as_str),
        );
        let match_at = |index: usize| Match {
            seed: starts[index].0.clone(),
            options: starts[index].1.clone(),
            bots: bots.clone(),
        };
        let bar = ProgressBar::new(self.games.into());
        let played = play_matches(&*rules, starts.len(), self.max_steps, match_at, || bar.inc(1));
        bar.finish_and_clear();
        let is_wanted = |game: &Played| {
            self.score.as_ref().map_or(game.win(0, info.ranking, None) == 1.0, |range| {
                range.contains(&game.scores[0])
            })
        };
        let wanted = Vec::from_iter(starts.iter().zip(played?).filter(|(_, game)| is_wanted(game)));
        writeln!(io::stdout(), "seed\tscore\tsteps")?;
        for ((seed, _), game) in &wanted {
            writeln!(io::stdout(), "{seed}\t{}\t{}", game.scores[0], game.steps)?;
        }
        writeln!(io::stderr(), "{} of {} seeds", wanted.len(), self.games)?;
        Ok(Status::Fine)
    }
}
