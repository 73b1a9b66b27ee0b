//! Work that `bench/run.js` times or needs as input. Each prints JSON.

mod load;
mod odds;
mod pig;
mod search;
mod snake;
mod tic_tac_toe;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let answer = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["snake", games] => return snake::print_replays(games.parse()?, None),
        ["snake", games, seed] => return snake::print_replays(games.parse()?, Some(seed)),
        ["pig", games] => pig::simulate(games.parse()?)?,
        ["pig-moves", games] => pig::play_in_sessions(games.parse()?)?,
        ["tic-tac-toe"] => tic_tac_toe::solve()?,
        ["odds", game, ref options @ ..] => odds::solve(game, options)?,
        ["search", threads, ref wanted @ ..] => search::sweep(threads.parse()?, wanted)?,
        ["load", address, path, file, connections] => {
            load::send_all(address, path, file, connections.parse()?)?
        }
        _ => bail!("there is no such workload; run scripts/bench"),
    };
    println!("{answer}");
    Ok(())
}
