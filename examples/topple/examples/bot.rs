//! `bot SERVER FOLDER RUNS` plays natively, and sends each run through an outbox in the folder.
//! It fails unless the server ranks every one.

use std::error::Error;
use std::time::Duration;

use sameluck::Session;
use sameluck_client::{Client, Outbox, Rows, Status};
use topple::Topple;

const PATIENCE: Duration = Duration::from_mins(2);

fn main() -> Result<(), Box<dyn Error>> {
    let [server, folder, runs] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: bot SERVER FOLDER RUNS".into());
    };
    let client = Client::new(server)?;
    let runs = runs.parse::<u32>()?;
    let token = client.create_player("Bot")?;
    let outbox = Outbox::open(client.clone(), folder, Some(&token))?;
    for _ in 0..runs {
        let entry = client.enter::<Topple>(&token, "open")?;
        let mut session = Session::<Topple>::start(entry.setup.clone())?;
        while session.scores().is_none() {
            let throw = session.bot_action("random")?;
            session.act(throw)?;
        }
        outbox.add(entry.run(session.replay()));
    }

    let mut ranked = 0;
    let mut rejected = 0;
    while ranked + rejected < runs {
        match outbox.wait(PATIENCE).ok_or("the server gives no verdict")?.status {
            Status::Ranked(_) => ranked += 1,
            Status::Rejected(error) => {
                eprintln!("rejected: {error}");
                rejected += 1;
            }
            Status::Stored | Status::Queued => {}
            trouble => return Err(format!("{trouble:?}").into()),
        }
    }
    println!("{ranked} runs ranked, {rejected} rejected");
    let (place, _) = client.challenge("topple", "open")?;
    for row in client.board(&place, Rows::Top, 10)?.scores {
        println!("{}. {} {}", row.rank, row.name, row.score);
    }
    if rejected > 0 { Err("the module and the native rules disagree".into()) } else { Ok(()) }
}
