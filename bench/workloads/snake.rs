//! Replays of Snake, played by the bot `greedy`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use sameluck::host::Chance;
use sameluck::{HostedSession, Setup};
use sameluck_games::snake::Snake;

/// Game `n` is what `sameluck run snake --seed n --bot greedy` prints. With `shared_seed` all have
/// that seed, as on a day's board, and differ by a random opening that is too short to crash.
pub fn print_replays(games: u32, shared_seed: Option<&str>) -> Result<()> {
    let rules = sameluck::rules::<Snake>();
    let mut output = BufWriter::new(io::stdout().lock());
    for number in (1..=games).map(|number| number.to_string()) {
        let setup = Setup::new(shared_seed.unwrap_or(&number));
        let mut session = HostedSession::start_on(rules.open()?, setup)?;
        while session.scores().is_none() {
            let mut luck = Chance::for_bot(&number, session.steps());
            let bot =
                if shared_seed.is_some() && session.steps() < 9 { "random" } else { "greedy" };
            let action = session.bot_action_with(bot, &mut luck)?;
            session.act_json(&action)?;
        }
        writeln!(output, "{}", session.replay())?;
    }
    Ok(output.flush()?)
}
