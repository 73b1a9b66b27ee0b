//! The game in a terminal. It plays the day's challenge, and sends the run to the server.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use rules::{Move, Pig};
use sameluck_client::{Client, LiveRun, Profile, Rows, RunId, Status};

/// Put your server's address here. An argument replaces it.
const SERVER: &str = "http://127.0.0.1:8080";
/// Holds the player's token and runs. A game that is installed should use the user's data folder.
const PROFILE_FOLDER: &str = "profile";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    if let Err(error) = play_todays_challenge() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn play_todays_challenge() -> Result<()> {
    let server = std::env::args().nth(1).unwrap_or(SERVER.to_owned());
    let profile = Profile::open(Client::new(&server)?, PROFILE_FOLDER)?;
    if profile.name().is_none() {
        let Some(name) = ask("Your name:")? else { return Ok(()) };
        profile.sign_in(&name)?;
    }

    let started = profile.start_run::<Pig>("daily");
    for unresumed in profile.take_unresumed() {
        println!("Your saved run cannot go on: {}", unresumed.cause);
    }
    let mut run = started?;
    while run.session().scores().is_none() {
        let Some(action) = choose_move(&run)? else {
            run.save()?;
            println!("Your run is saved.");
            return Ok(());
        };
        run.act(action)?;
    }

    println!("You banked {}.", run.session().state().banked);
    let board_period = run.board_period().clone();
    if wait_until_ranked(&profile, run.finish()?) {
        for row in profile.client().board(&board_period, Rows::Top, 10)?.scores {
            println!("{:>3}. {} {}", row.rank, row.name, row.score);
        }
    }
    Ok(())
}

/// `None` if the player quits.
fn choose_move(run: &LiveRun<Pig>) -> Result<Option<Move>> {
    let Pig { banked, at_risk, turns_left } = run.session().state();
    println!("Turns left: {turns_left}. Banked: {banked}. At risk: {at_risk}.");
    loop {
        match ask("(r)oll, (h)old or (q)uit?")?.as_deref() {
            Some("r") => return Ok(Some(Move::Roll)),
            Some("h") => return Ok(Some(Move::Hold)),
            Some("q") | None => return Ok(None),
            Some(_) => {}
        }
    }
}

/// Tells what becomes of this run, and of earlier ones. A game with frames calls `poll` in each instead.
fn wait_until_ranked(profile: &Profile, id: RunId) -> bool {
    while let Some(update) = profile.outbox().wait(Duration::from_secs(20)) {
        let is_this_run = update.id == id;
        let which = if is_this_run { "Your run" } else { "An earlier run" };
        match &update.status {
            Status::Ranked(run) => println!("{which} is on the board, and you rank {}.", run.rank),
            Status::Rejected(error) => println!("{which} is not ranked: {error}"),
            Status::NotStored(cause) => println!("{which} could not be saved: {cause}"),
            Status::Retrying(_) if is_this_run => break,
            _ => {}
        }
        if is_this_run && matches!(update.status, Status::Ranked(_) | Status::Rejected(_)) {
            return matches!(update.status, Status::Ranked(_));
        }
    }
    println!("Your run has no verdict yet. It is sent again when you next play.");
    false
}

/// `None` at the end of the input.
fn ask(question: &str) -> io::Result<Option<String>> {
    print!("{question} ");
    io::stdout().flush()?;
    let answer = io::stdin().lines().next().transpose()?;
    Ok(answer.map(|line| line.trim().to_owned()))
}
