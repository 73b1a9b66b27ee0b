//! Plays Snake for its all-time board with no network, and leaves the run in the folder that you name.
//! The next outbox on that folder sends it, once it has a player's token.

use std::error::Error;
use std::time::Duration;

use sameluck::Session;
use sameluck_client::{BoardPeriod, Client, Outbox, Run, Status};
use sameluck_games::snake::Snake;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name the outbox's folder")?;
    let outbox = Outbox::open(Client::new("http://127.0.0.1:8080")?, folder, None)?;

    // This board's only period is named for the version of the rules, and that name is its seed.
    let mut session = Session::<Snake>::new("v1")?;
    while session.scores().is_none() {
        let action = session.bot_action("greedy")?;
        session.act(action)?;
    }
    let board_period = BoardPeriod::new("snake", "all-time", "v1");
    outbox.add(Run { board_period, replay: session.replay(), ticket: None });

    let mut updates = std::iter::from_fn(|| outbox.wait(Duration::from_secs(10)));
    let is_stored = updates.any(|update| matches!(update.status, Status::Stored));
    if is_stored { Ok(()) } else { Err("the run could not be stored".into()) }
}
