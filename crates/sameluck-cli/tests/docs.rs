//! The Rust blocks of the manual. `e2e/docs.test.js` checks that each stands here word for word.
#![allow(unused_mut, unused_variables, reason = "a block may stop before it uses what it has made")]

use std::fs;
use std::path::Path;
use std::time::Duration;

use sameluck_check::Checker;
use sameluck_client::Profile;
use sameluck_games::craps::Craps as MyGame;
use sameluck_games::guess::Guess;
use sameluck_sandbox::{Budget, Source};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn draws() -> Outcome {
    use sameluck_rng::{Generator, Mulberry32, Seeded, Sfc32};

    assert_eq!(Mulberry32::new(4711).int(1, 100)?, 37);

    let mut rng = Sfc32::from_text("2026-10-23");
    let mut deck = ["A", "K", "Q", "J"];
    rng.shuffle(&mut deck)?;
    let mut loot = Sfc32::stream("2026-10-23", "loot");
    Ok(())
}

#[test]
fn odds() -> Outcome {
    let question = sameluck_odds::Question::new(sameluck::rules::<MyGame>());
    let report = question.option("bet", "pass").solve()?;
    assert_eq!(report.seats[0].house_edge().unwrap().to_string(), "7/495");
    Ok(())
}

#[test]
fn is_sound() {
    sameluck_check::assert_sound::<MyGame>();
}

/// One test, since the current folder is the whole process's.
#[tokio::test]
async fn blocks_that_name_files() -> Outcome {
    let folder = tempfile::tempdir()?;
    fs::copy("../../examples/snake/rules.ts", folder.path().join("rules.ts"))?;
    std::env::set_current_dir(&folder)?;
    fs::create_dir_all("target/wasm32-unknown-unknown/release")?;
    let module = sameluck_games::module("craps").unwrap();
    fs::write("target/wasm32-unknown-unknown/release/my_game.wasm", module)?;
    sandbox()?;
    check_platforms()?;

    let address = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let client = sameluck_client::Client::new(&format!("http://{address}"))?;
    let player = tokio::task::spawn_blocking(move || {
        let sign_up = |_| {
            std::thread::sleep(Duration::from_millis(100));
            client.create_player("Ada").ok()
        };
        let token = (0..300).find_map(sign_up).expect("the server did not answer");
        client.enter::<MyGame>(&token, "daily")
    });
    tokio::select! {
        ended = serve(&address) => panic!("the server ended: {ended:?}"),
        entry = tokio::time::timeout(Duration::from_mins(1), player) => {
            let session = sameluck::Session::<MyGame>::start(entry???.setup)?;
            assert_eq!(session.replay().game, "craps");
        }
    }
    assert!(fs::exists("scores.db")?);
    Ok(())
}

fn sandbox() -> Outcome {
    let replay = sameluck::Replay::new("snake", 1, "4711");

    use sameluck_sandbox::{Budget, Source};

    let source = Source::read("rules.ts")?;
    let rules = source.load(&Budget::new())?;
    let outcome = sameluck::verify(&*rules, &replay)?;
    assert_eq!((outcome.steps, outcome.scores), (0, None));
    Ok(())
}

#[expect(dead_code, reason = "it needs a game's own crate, which e2e/new-project.test.js has")]
fn check_own_module() {
    Checker::new(sameluck::rules::<MyGame>()).own_module().assert_sound();
}

fn check_platforms() -> Outcome {
    let module = Source::read("target/wasm32-unknown-unknown/release/my_game.wasm")?;
    Checker::new(sameluck::rules::<MyGame>())
        .module(module.load(&Budget::new().with_time(Duration::from_secs(600)))?)
        .games(100)
        .assert_sound();
    Ok(())
}

async fn serve(address: &str) -> Result<(), sameluck_server::Error> {
    let config = sameluck_server::Config::new("sqlite:scores.db").game(sameluck::rules::<MyGame>());
    config.open().await?.serve(tokio::net::TcpListener::bind(address).await?).await
}

#[test]
fn native_games() -> Outcome {
    let runtime = tokio::runtime::Runtime::new()?;
    let home = tempfile::tempdir()?;
    let database = format!("sqlite:{}", home.path().join("scores.db").display());
    let config = sameluck_server::Config::new(&database)
        .game(sameluck::rules::<MyGame>())
        .game(sameluck::rules::<Guess>());
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
    let address = format!("http://{}", listener.local_addr()?);
    runtime.spawn(runtime.block_on(config.open())?.serve_until(listener, std::future::pending()));

    let profile = first_run(&address, &home.path().join("profile"))?;
    with_old_rules(&profile)?;
    dealt_game(&profile)?;
    without_a_profile(&address, &home.path().join("outbox"))
}

fn first_run(address: &str, folder: &Path) -> Result<Profile, sameluck_client::Error> {
    use sameluck_client::{Client, Profile};

    let profile = Profile::open(Client::new(address)?, folder)?;
    profile.sign_in("Ada")?;

    let mut run = profile.start_run::<MyGame>("daily")?;
    while run.session().scores().is_none() {
        let action = run.bot_action("random")?;
        run.act(action)?;
    }
    run.finish()?;

    let mut updates = std::iter::from_fn(|| profile.outbox().wait(Duration::from_mins(1)));
    assert!(updates.any(|update| matches!(update.status, sameluck_client::Status::Ranked(_))));
    Ok(profile)
}

/// The client's own tests play two real versions.
fn with_old_rules(profile: &Profile) -> Outcome {
    use MyGame as OldRules;
    use sameluck::Game;
    use sameluck_client::{Error, LiveRun};

    fn play(run: LiveRun<impl Game>) -> Outcome {
        assert_eq!(run.session().steps(), 0);
        Ok(())
    }

    if let Some(run) = profile.resume_run::<OldRules>("daily")? {
        return play(run);
    }
    match profile.start_run::<MyGame>("daily") {
        Err(Error::WrongVersion { board, .. }) if board == OldRules::VERSION => {
            play(profile.start_run::<OldRules>("daily")?)
        }
        started => play(started?),
    }
}

fn dealt_game(profile: &Profile) -> Outcome {
    #[derive(serde::Deserialize)]
    struct Known {
        low: i64,
        high: i64,
    }

    let mut run = profile.start_dealt::<Guess>("daily")?;
    while run.scores().is_none() {
        let Known { low, high } = run.view()?;
        run.act((low + high) / 2)?;
    }
    println!("rank {:?}", run.rank());
    assert_eq!(run.rank(), Some(1));
    Ok(())
}

fn without_a_profile(address: &str, folder: &Path) -> Outcome {
    use sameluck::Session;
    use sameluck_client::{Client, Outbox, Status};

    let client = Client::new(address)?;
    let token = client.create_player("Ada")?; // keep it with the game's settings
    let outbox = Outbox::open(client.clone(), folder, Some(&token))?;

    let entry = client.enter::<MyGame>(&token, "daily")?;
    let mut session = Session::<MyGame>::start(entry.setup.clone())?;
    while session.scores().is_none() {
        let action = session.bot_action("random")?;
        session.act(action)?;
    }
    outbox.add(entry.run(session.replay()));

    let mut updates = std::iter::from_fn(|| outbox.wait(Duration::from_mins(1)));
    assert!(updates.any(|update| matches!(update.status, Status::Ranked(_))));

    while let Some(update) = outbox.poll() {
        match update.status {
            Status::Ranked(run) => println!("rank {}", run.rank),
            Status::Rejected(error) => println!("not ranked: {error}"),
            _ => {}
        }
    }

    use sameluck_client::Rows;

    let top = client.in_background(move |client| client.board(&entry.board_period, Rows::Top, 10));
    // In each frame:
    if let Ok(page) = top.try_recv() {
        page?.scores.iter().for_each(|row| println!("{} {}", row.name, row.score));
    }
    Ok(())
}
