//! Signs in, plays five steps of Snake for its all-time board, and quits. The profile in the folder
//! that you name keeps the player and the run, and the next start goes on with both.

use std::error::Error;

use sameluck_client::{Client, Profile};
use sameluck_games::snake::Snake;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let server = arguments.next().ok_or("give the server's address")?;
    let folder = arguments.next().ok_or("name the profile's folder")?;
    let profile = Profile::open(Client::new(&server)?, folder)?;
    profile.sign_in("Ada")?;

    let mut run = profile.start_run::<Snake>("all-time")?;
    for _ in 0..5 {
        let action = run.bot_action("greedy")?;
        run.act(action)?;
    }
    println!("The run has {} steps.", run.session().steps());
    Ok(())
}
