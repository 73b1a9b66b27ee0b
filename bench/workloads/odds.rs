//! The exact odds of a bundled game.

use std::time::Instant;

use anyhow::{Context, Result};
use sameluck::Json;
use sameluck_odds::Question;
use serde_json::{Value, json};

/// The most memory that this process has held.
fn peak_mebibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? / 1024)
}

/// Each option is `NAME=JSON`. A refusal has no house edge.
pub fn solve(game: &str, options: &[&str]) -> Result<Value> {
    let mut question = Question::new(sameluck_games::catalog().latest(game)?.clone());
    for option in options {
        let (name, value) = option.split_once('=').context("an option is NAME=JSON")?;
        question = question.option(name, Json::parse(value)?);
    }
    let start = Instant::now();
    let answer = question.solve();
    let seconds = start.elapsed().as_secs_f64();
    let edge = answer.ok().and_then(|report| report.seats[0].house_edge());
    let edge = edge.map(|edge| edge.to_f64());
    Ok(json!({"seconds": seconds, "edge": edge, "mebibytes": peak_mebibytes()}))
}
