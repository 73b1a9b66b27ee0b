//! The native side of the benchmark. `native play GAMES THROWS` prints replays, and `native verify FILE`
//! prints their scores, or fails.

use std::error::Error;
use std::fs;

use sameluck::{Replay, Session, Setup};
use topple::Topple;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["play", games, throws] => {
            for seed in 0..games.parse::<u32>()? {
                let setup = Setup::new(&seed.to_string()).option("throws", throws.parse::<u32>()?);
                let mut session = Session::<Topple>::start(setup)?;
                while session.scores().is_none() {
                    let throw = session.bot_action("random")?;
                    session.act(throw)?;
                }
                println!("{}", session.replay());
            }
        }
        ["verify", file] => {
            let rules = sameluck::rules::<Topple>();
            for line in fs::read_to_string(file)?.lines() {
                let outcome = sameluck::verify(&*rules, &Replay::parse(line)?)?;
                println!("scores {:?}", outcome.scores.unwrap_or_default());
            }
        }
        _ => return Err("usage: native play GAMES THROWS, or native verify FILE".into()),
    }
    Ok(())
}
