//! Seeded property tests of the replay, save and request readers.

use axum::body::Body;
use axum::http::Request;
use sameluck::{Deal, GeneratorSpec, HostedSession, Limits, Reason, Replay, ReplayFile, Setup};
use sameluck_rng::{Generator, Seeded, Sfc32};
use serde_json::json;

use crate::dealt::guess;
use crate::storage::claim;
use crate::support::{Site, TODAY};

const PIECES: &[&str] = &[
    "null",
    "true",
    "0",
    "-0",
    "-1",
    "7",
    "0.5",
    "1e999",
    "4294967296",
    "9007199254740993",
    "\"\"",
    "\"é🎲\"",
    "\"\\u0000\"",
    "\"\\ud800\"",
    "[]",
    "{}",
    "[[[[",
    "{\"a\":1,\"a\":2}",
    ",",
    ":",
    "\"",
    "\\",
    "\n",
    "\0",
    "\u{feff}",
];

fn index(luck: &mut Sfc32, count: usize) -> usize {
    luck.int(0, count as i64 - 1).unwrap() as usize
}

/// `text` after one or two slips. Most replace a whole token, so that the result is often still JSON.
fn damage(text: &str, luck: &mut Sfc32) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=index(luck, 2) {
        let at = index(luck, bytes.len() + 1);
        let is_mark = |byte: &u8| b"[]{},:/".contains(byte);
        let start = bytes[..at].iter().rposition(is_mark).map_or(0, |mark| mark + 1);
        let end = bytes[at..].iter().position(is_mark).map_or(bytes.len(), |mark| at + mark);
        let piece = PIECES[index(luck, PIECES.len())].bytes();
        match index(luck, 8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, luck.word() as u8),
            2 => drop(bytes.splice(at..at, piece)),
            3 => drop(bytes.drain(start..(end + 1).min(bytes.len()))),
            _ => drop(bytes.splice(start..end, piece)),
        }
    }
    bytes
}

/// A session of each bundled game, a few random steps in.
fn sessions(luck: &mut Sfc32) -> Vec<(std::sync::Arc<dyn sameluck::host::Rules>, HostedSession)> {
    let session = |rules: &std::sync::Arc<dyn sameluck::host::Rules>| {
        let setup = Setup::new(&luck.word().to_string());
        let setup =
            if luck.word() & 1 == 0 { setup } else { setup.generator(GeneratorSpec::chacha20()) };
        let mut session = HostedSession::start_on(rules.open().unwrap(), setup).unwrap();
        for _ in 0..index(luck, 20) {
            let Ok(action) = session.bot_action_json("random") else { break };
            session.act_json(&action).unwrap();
        }
        (rules.clone(), session)
    };
    sameluck_games::catalog().iter().map(session).collect()
}

#[test]
fn a_damaged_replay_is_refused_or_reads_back_as_it_is_written() {
    let mut luck = Sfc32::from_text("replays");
    let mut outcomes = [0, 0];
    let mut limits = Limits::default();
    limits.steps = 1000;
    for (rules, session) in (0..4).flat_map(|_| sessions(&mut luck)).collect::<Vec<_>>() {
        let mut replay = session.replay();
        replay.deal = replay.generator.as_ref().map(|_| Deal::new(&replay.seed, None));
        let text = replay.to_string();
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(Replay::from_bytes(&utf16, &limits), Ok(replay));
        for _ in 0..300 {
            let bytes = damage(&text, &mut luck);
            let mut lines = ReplayFile::new(&bytes[..], &limits).unwrap();
            let first = lines.next().unwrap().unwrap().parse(&limits);
            let result = Replay::from_bytes(&bytes, &limits);
            outcomes[usize::from(result.is_ok())] += 1;
            match result {
                Ok(replay) => {
                    let again = Replay::parse(&replay.to_string()).unwrap();
                    assert_eq!((&again, first.as_ref()), (&replay, Ok(&replay)));
                    assert_eq!(
                        sameluck::verify(&*rules, &again),
                        sameluck::verify(&*rules, &replay)
                    );
                }
                Err(error) => {
                    assert!(matches!(error.reason, Reason::Malformed | Reason::OverLimit))
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_damaged_save_is_refused_or_gives_a_game_that_verifies() {
    let mut luck = Sfc32::from_text("saves");
    let mut outcomes = [0, 0];
    for (rules, session) in (0..2).flat_map(|_| sessions(&mut luck)).collect::<Vec<_>>() {
        let save = session.save().unwrap();
        let host = || rules.open().unwrap();
        assert_eq!(HostedSession::resume_on(host(), &save).unwrap().save().unwrap(), save);
        for _ in 0..200 {
            let text = String::from_utf8_lossy(&damage(&save, &mut luck)).into_owned();
            // It trusts the state, so all that it owes is not to panic.
            drop(HostedSession::restore_on(host(), &text));
            let resumed = HostedSession::resume_on(host(), &text);
            outcomes[usize::from(resumed.is_ok())] += 1;
            if let Ok(resumed) = resumed {
                sameluck::verify_strictly(&*rules, &resumed.replay()).expect(&text);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

crate::on_both_databases!(a_damaged_request_never_fails_the_server);

/// `Site` also holds each answer against the OpenAPI document.
async fn a_damaged_request_never_fails_the_server(database: crate::support::Database) {
    let site = Site::on(database, |config| guess(claim(config))).await;
    let token = site.player("a").await;
    let mut luck = Sfc32::from_text("requests");
    let replay = json!({"sameluck": 1, "game": "claim", "version": 1, "seed": TODAY, "actions": [1], "meta": [1, 2]});
    let [open, dealt] = ["claim", "guess"].map(|game| format!("games/{game}/daily/{TODAY}"));
    let mut statuses = std::collections::BTreeSet::new();
    for (path, body) in [
        ("players".to_owned(), Some(json!({"name": "b"}))),
        ("verify".to_owned(), Some(replay.clone())),
        (format!("{open}/scores"), Some(replay)),
        (format!("{dealt}/attempt"), Some(json!({"text": "t"}))),
        (format!("{dealt}/attempt/actions"), Some(json!({"step": 0, "action": 1}))),
        (format!("{open}/scores?limit=2&after=1_1"), None),
        (format!("{open}/runs/1"), None),
    ] {
        for round in 0..120 {
            let mut path = path.clone();
            let mut bytes =
                body.iter().flat_map(|body| body.to_string().into_bytes()).collect::<Vec<_>>();
            match &body {
                Some(body) if round % 4 != 0 => bytes = damage(&body.to_string(), &mut luck),
                _ => {
                    let escape = |byte: u8| {
                        if byte.is_ascii_alphanumeric() || b"/?=&_-".contains(&byte) {
                            char::from(byte).to_string()
                        } else {
                            format!("%{byte:02X}")
                        }
                    };
                    path = damage(&path, &mut luck).into_iter().map(escape).collect();
                }
            }
            if path.is_empty() {
                continue;
            }
            let request = Request::builder().method(if body.is_some() { "POST" } else { "GET" });
            let request = request
                .uri(format!("/api/{path}"))
                .header("authorization", format!("Bearer {token}"));
            let (status, _, answer) =
                site.exchange(request.body(Body::from(bytes.clone())).unwrap()).await;
            assert!(status < 500, "{path} {}: {answer}", String::from_utf8_lossy(&bytes));
            statuses.insert(status);
        }
    }
    assert!(
        [200, 201, 400, 404, 409, 422].iter().all(|status| statuses.contains(status)),
        "{statuses:?}"
    );
}
