//! A server or a worker whose clock can be set from outside, with a game that takes as long as it is told.
//!
//! `fault-subject server|front|worker DATABASE CLOCK_FILE`; the file holds seconds since 1970.

use std::time::{Duration, UNIX_EPOCH};

use sameluck::{Actions, Board, Events, Game, Luck, Options, Period, rules};
use sameluck_server::{Config, Error, PendingLimits};
use serde::{Deserialize, Serialize};

/// An action is the milliseconds to take, the score if it ends the game, and any text.
type Action = (u64, Option<i64>, String);

#[derive(Serialize, Deserialize)]
struct Nap(Option<i64>);

impl Game for Nap {
    const ID: &str = "nap";
    const VERSION: u32 = 1;
    type Action = Action;

    /// Greedy clients play here, since their endless runs would keep a day from closing.
    fn boards() -> Vec<(&'static str, Board)> {
        vec![("ever", Board::new(Period::Forever))]
    }
    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(None)
    }
    fn actions(&self, legal: &mut Actions<Action>) {
        legal.push((0, Some(0), String::new()));
    }
    fn allows(&self, _: &Action) -> bool {
        true
    }
    fn step(&mut self, &(milliseconds, score, _): &Action, _: &mut Luck, _: &mut Events) {
        std::thread::sleep(Duration::from_millis(milliseconds));
        self.0 = score;
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.0.map(|score| vec![score])
    }
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let [_, role, database, clock] =
        Vec::from_iter(std::env::args()).try_into().expect("three arguments");
    let now = move || {
        UNIX_EPOCH + Duration::from_secs(std::fs::read_to_string(&clock).unwrap().parse().unwrap())
    };
    let mut limits = PendingLimits::default();
    limits.per_client = limits.in_all;
    let config =
        Config::new(&database).game(rules::<Nap>()).clock(now).rate_limit(0).pending_limits(limits);
    let config = config.trusted_proxy("127.0.0.1");
    let config =
        config.lease(Duration::from_millis(500)).verifiers(if role == "front" { 0 } else { 8 });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    if role == "worker" {
        let working = config.worker().await?.run(Some(listener));
        println!("http://{address}");
        working.await;
        return Ok(());
    }
    let serving = config.open().await?.serve(listener);
    println!("http://{address}");
    serving.await
}
