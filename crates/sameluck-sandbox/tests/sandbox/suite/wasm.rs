use std::process::Command;
use std::sync::LazyLock;
use std::thread;

use sameluck::host::{Chance, GameInfo};
use sameluck::{Events, Options};

use super::*;

const BOT_GAMES: usize = 300;
/// A bot that never finishes still leaves a digest to compare.
const MAX_BOT_STEPS: u64 = 3000;

pub(super) static UNRULY: LazyLock<Source> = LazyLock::new(|| {
    let build = "source scripts/wasm-toolchain.sh && PATH=\"${WASM_TOOLCHAIN:+$WASM_TOOLCHAIN:}$PATH\" \
        cargo build --quiet --package unruly --profile wasm --target wasm32-unknown-unknown \
        --target-dir target/modules";
    let status = Command::new("bash").args(["-c", build]).current_dir(in_repository("")).status();
    assert!(status.unwrap().success(), "cannot build the test's WebAssembly module");
    Source::read(in_repository("target/modules/wasm32-unknown-unknown/wasm/unruly.wasm")).unwrap()
});

fn bundled(id: &str) -> Arc<dyn Rules> {
    let module = sameluck_games::module(id).unwrap_or_else(|| panic!("{}", stale(id)));
    Source::wasm(module).on_engine(&PATIENT).unwrap()
}

fn stale(id: &str) -> String {
    format!("the module of {id} disagrees with its rules; run scripts/build-modules {id}")
}

/// Each option's choices in turn, so that no variant of a game goes unplayed.
fn options_of_game(rules: &dyn Rules, number: usize) -> Options {
    let specs = rules.info().options.iter();
    specs.fold(Options::default(), |options, (name, spec)| match &spec.choices {
        Some(choices) => options.with(name, &choices[number % choices.len()]),
        None => options,
    })
}

#[test]
fn every_module_plays_like_its_native_rules() {
    let compare = |native: &dyn Rules| {
        let GameInfo { id, bots, .. } = native.info();
        let module = bundled(id);
        assert_eq!(module.info(), native.info(), "{}", stale(id));
        for number in 0..BOT_GAMES {
            let options = options_of_game(native, number / bots.len());
            let setup = Setup::new(&format!("game {number}")).options(options);
            let mut session = HostedSession::start_on(native.open().unwrap(), setup).unwrap();
            while session.scores().is_none() && session.steps() < MAX_BOT_STEPS {
                let action = session.bot_action_json(&bots[number % bots.len()]).unwrap();
                session.act_json(&action).unwrap();
            }
            let mut replay = session.replay();
            replay.checkpoints.drain(..replay.checkpoints.len() - 1);
            assert_eq!(replay.checkpoints[0].digest, session.digest().unwrap());
            if let Err(error) = sameluck::verify_strictly(&*module, &replay) {
                panic!("{}: game {number}: {error}", stale(id));
            }
        }
    };
    let catalog = sameluck_games::catalog();
    thread::scope(|scope| catalog.iter().for_each(|rules| drop(scope.spawn(|| compare(&**rules)))));
}

#[test]
fn every_module_shows_and_chooses_like_its_native_rules() {
    for native in sameluck_games::catalog().iter() {
        let GameInfo { id, bots, .. } = native.info();
        let module = bundled(id);
        let daily = |rules: &dyn Rules| rules.open().unwrap().daily("2026-10-23").unwrap();
        assert_eq!(daily(&*module), daily(&**native), "{}", stale(id));
        let [mut expected, mut got] = [&**native, &*module].map(|rules| start(rules, "7"));
        while expected.scores().is_none() && expected.steps() < 30 {
            let [wanted, seen] = [&mut expected, &mut got].map(|session| {
                let action = session.bot_action_json(&bots[0]).unwrap();
                let shown = (session.view(0), session.turn(), session.actions_json());
                (session.act_json(&action), action, shown, session.take_events(), session.digest())
            });
            assert_eq!(seen, wanted, "{}", stale(id));
        }
    }
}

#[test]
fn a_tape_steers_a_module_and_the_log_comes_back() {
    let mut host = bundled("guess").open().unwrap();
    let options = Options::default().resolve(&host.info().options).unwrap();
    let mut chance = Chance::new("4711", &host.conditions(&options).unwrap().generator).unwrap();
    chance.watch(vec![41]);
    host.setup(&options, &mut chance, &mut Events::default()).unwrap();
    assert_eq!(chance.take_log().iter().map(|draw| draw.result).collect::<Vec<_>>(), [42.0]);
    host.step(&Json::parse("42").unwrap(), &mut chance, &mut Events::default()).unwrap();
    assert_eq!(host.scores().unwrap(), Some(vec![1]));
}

#[test]
fn each_limit_stops_a_module() {
    let rules = UNRULY.on_engine(&PATIENT).unwrap();
    assert_stopped(&*rules, "recurse", Reason::OverLimit, &["stack"]);
    assert_stopped(&*rules, "recurse-with-big-frames", Reason::OverLimit, &["stack"]);
    assert_stopped(&*rules, "hog", Reason::OverLimit, &["64 MiB"]);
    assert_stopped(&*rules, "hog-politely", Reason::OverLimit, &["64 MiB"]);
    assert_stopped(&*rules, "panic", Reason::RulesFailed, &["the dragon woke", "lib.rs:"]);
    assert_stopped(&*rules, "bad-draw", Reason::RulesFailed, &["luck.pick"]);
    assert_stopped(&*UNRULY.on_engine(&HASTY).unwrap(), "spin", Reason::OutOfTime, &["0.5 s"]);

    assert!(verify(&*rules, &["take20-mib"]).is_ok());
    let tight = UNRULY.on_engine(&PATIENT.with_memory_bytes(16 << 20)).unwrap();
    assert_stopped(&*tight, "take20-mib", Reason::OverLimit, &["16 MiB"]);
    let error = UNRULY.on_engine(&PATIENT.with_memory_bytes(1 << 16)).err().unwrap();
    assert_eq!(error.reason, Reason::OverLimit);
}

/// The rules spin for long enough that the worker's memory is looked at several times.
#[test]
fn memory_that_earlier_runs_claimed_does_not_count_against_the_next() {
    // No other test has this budget, so no other takes the worker in between.
    let rules = UNRULY.on_engine(&HASTY.with_memory_bytes(24 << 20)).unwrap();
    assert_stopped(&*rules, "hog-politely", Reason::OverLimit, &["24 MiB"]);
    assert_stopped(&*rules, "spin", Reason::OutOfTime, &["0.5 s"]);
    for _ in 0..50 {
        verify(&*rules, &["take20-mib"]).unwrap();
    }
    assert_stopped(&*rules, "spin", Reason::OutOfTime, &["0.5 s"]);
}

/// Growing by this much takes more than a whole slice of fuel.
#[test]
fn fuel_that_runs_out_while_memory_grows_is_no_fault() {
    let roomy = UNRULY.on_engine(&PATIENT.with_memory_bytes(128 << 20)).unwrap();
    assert_eq!(verify(&*roomy, &["take100-mib", "count"]).map(|outcome| outcome.steps), Ok(2));
}

#[test]
fn a_host_works_again_after_a_trap() {
    let mut host = UNRULY.on_engine(&PATIENT).unwrap().open().unwrap();
    let mut chance = Chance::for_bot("", 0);
    let mut events = Events::default();
    for deed in ["panic", "hog", "recurse-with-big-frames"] {
        host.load("5").unwrap();
        let error = host.step(&Json::text(deed), &mut chance, &mut events).unwrap_err();
        assert_eq!(host.state(), Err(error));
        assert_eq!(host.conditions(&Options::default()).unwrap().seats, 1);
        host.load("7").unwrap();
        host.step(&Json::text("count"), &mut chance, &mut events).unwrap();
        assert_eq!(host.state().unwrap(), "8");
    }
}

#[test]
fn a_replay_of_many_runs_stops_at_the_right_step() {
    let rules = UNRULY.on_engine(&PATIENT).unwrap();
    let mut actions = ["rest", "count"].repeat(40_000);
    assert_eq!(verify(&*rules, &actions).unwrap().scores, Some(vec![40_000]));
    actions.push("rest");
    let error = verify(&*rules, &actions).unwrap_err();
    assert_eq!((error.reason, error.step), (Reason::AfterEnd, Some(80_000)));
    actions[70_000] = "panic";
    assert_eq!(verify(&*rules, &actions).unwrap_err().step, Some(70_000));
    actions[32_768] = "fly";
    let error = verify(&*rules, &actions).unwrap_err();
    assert_eq!((error.reason, error.step), (Reason::IllegalAction, Some(32_768)));
}

#[test]
fn a_module_that_is_no_game_is_refused() {
    let module = |sections: &[&[u8]]| [b"\0asm\x01\0\0\0", &sections.concat()[..]].concat();
    let returns_a_number = b"\x01\x05\x01\x60\x00\x01\x7f";
    let exports_its_abi = b"\x07\x10\x01\x0csameluck_abi\x00\x00";
    let with_import = module(&[returns_a_number, b"\x02\x0b\x01\x03env\x03now\x00\x00"]);
    let of_abi_63 = module(&[
        returns_a_number,
        b"\x03\x02\x01\x00",
        exports_its_abi,
        b"\x0a\x06\x01\x04\x00\x41\x3f\x0b",
    ]);
    // The ABI is the first lane of a vector of 62s, swizzled by a vector of zeros.
    let of_abi_62_by = |swizzle: &[u8]| {
        let vector = |lane| [&b"\xfd\x0c"[..], &[lane; 16]].concat();
        let body = [b"\x00", &vector(62)[..], &vector(0), swizzle, b"\xfd\x16\x00\x0b"].concat();
        let length = body.len() as u8;
        let code = [10, length + 2, 1, length];
        module(&[returns_a_number, b"\x03\x02\x01\x00", exports_its_abi, &code, &body])
    };
    let cut_short = sameluck_games::module("snake").unwrap()[..5000].to_vec();
    for (bytes, words) in [
        (b"version https://git-lfs".to_vec(), "not a WebAssembly module"),
        (cut_short, "cannot be used"),
        (module(&[]), "export_game!"),
        (with_import, r#"imports "now" from "env""#),
        (of_abi_63, "has ABI 63"),
        (of_abi_62_by(b"\xfd\x0e"), "has ABI 62"),
        (of_abi_62_by(b"\xfd\x80\x02"), "relaxed SIMD"),
    ] {
        assert_says(&Source::wasm(bytes).on_engine(&PATIENT).err().unwrap(), &[words]);
    }
}
