//! seedrandom, alea, python and java, against the numbers of those libraries.

use sameluck::GeneratorSpec;
use sameluck::host::{Chance, Odds};
use serde_json::{Value, json};

use super::*;

fn text_of(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

fn cases() -> Vec<Value> {
    let mut vectors: Value = text_of("testdata/vectors/libraries.json").parse().unwrap();
    serde_json::from_value(vectors["cases"].take()).unwrap()
}

fn setup_of(case: &Value) -> Setup {
    let spec = json!({"name": case["generator"], "seeding": case["seeding"]});
    Setup::new(case["seed"].as_str().unwrap()).generator(Json::of(&spec).unwrap().to().unwrap())
}

fn scripted() -> Arc<dyn Rules> {
    Source::read(in_repository("testdata/games/scripted.js")).unwrap().on_engine(&PATIENT).unwrap()
}

#[test]
fn the_packages_own_generators_give_them() {
    let scripts = text_of("js/test/rng/scripts.js")
        .replace("../../src/index.js", "sameluck")
        .replace("../../src/", "sameluck/")
        .replace(".js\"", "\"");
    let top = "import { runScript } from './scripts.js'; import vectors from './vectors.json';";
    let files = [
        ("rules.ts", rules_text(top, "state.result = vectors.cases.map(runScript);")),
        ("scripts.js", scripts),
        ("vectors.json", text_of("testdata/vectors/libraries.json")),
    ];
    let source = read(&files.each_ref().map(|(name, text)| (*name, text.as_str()))).unwrap();
    let results: Vec<Json> =
        Json::parse(&result_of(&*source.on_engine(&PATIENT).unwrap())).unwrap().to().unwrap();
    assert_eq!(results.len(), cases().len());
    for (case, result) in cases().iter().zip(results) {
        let expected =
            Vec::from_iter(case["steps"].as_array().unwrap().iter().map(|step| &step[2]));
        assert_eq!(result, Json::of(&expected).unwrap(), "{} {}", case["generator"], case["seed"]);
    }
}

#[test]
fn luck_gives_them_across_a_save() {
    let rules = scripted();
    let fits_replay = |case: &&Value| case["seed"].as_str().unwrap().len() <= 1024;
    for case in cases().iter().filter(fits_replay).step_by(5) {
        let mut session = HostedSession::start_on(rules.open().unwrap(), setup_of(case)).unwrap();
        for step in case["steps"].as_array().unwrap().iter().take_while(|step| step[0] != "word") {
            if step[0] == "resume" {
                let save = session.save().unwrap();
                session = HostedSession::resume_on(rules.open().unwrap(), &save).unwrap();
                continue;
            }
            session
                .act_json(&Json::of(&json!({"draw": step[0], "args": step[1]})).unwrap())
                .unwrap();
            assert_eq!(session.view(0).unwrap(), Json::of(&step[2]).unwrap(), "{step} of {case}");
        }
        sameluck::verify_strictly(&*rules, &session.replay()).unwrap();
    }
}

#[test]
fn a_tape_steers_them_unless_a_draw_is_wider_than_a_word() {
    let mut host = scripted().open().unwrap();
    let mut chance = Chance::new("42", &GeneratorSpec::python()).unwrap();
    let mut events = sameluck::Events::default();
    host.setup(&sameluck::Options::default(), &mut chance, &mut events).unwrap();
    // Python's `randint(0, 2 ** 40)` on the seed 42, and then the tape's fourth outcome.
    for (high, result, odds) in
        [(1_u64 << 40, "247559453085", Odds::Continuous), (5, "3", Odds::Uniform(6))]
    {
        chance.watch(vec![3]);
        let action = Json::of(&json!({"draw": "int", "args": [0, high]})).unwrap();
        host.step(&action, &mut chance, &mut events).unwrap();
        assert_eq!((host.view(0).unwrap().as_str(), &chance.take_log()[0].odds), (result, &odds));
    }
}

#[test]
fn sealed_rules_can_name_one_and_seed_their_own() {
    let top = "import 'sameluck/java'; import { createGenerator } from 'sameluck';";
    let body = "state.result = [luck.next(), Math.random(), createGenerator('java', luck.seed)()];";
    let rules = sealed::sealed(top, body, &[]).unwrap().on_engine(&PATIENT).unwrap();
    let case = &cases().into_iter().rfind(|case| case["seed"] == "42" && case["seeding"].is_null());
    let case = case.as_ref().unwrap();
    let mut session = HostedSession::start_on(rules.open().unwrap(), setup_of(case)).unwrap();
    session.act_json(&Json::text("go")).unwrap();
    let expected = [0, 1, 0].map(|step| &case["steps"][step][2]);
    assert_eq!(session.view(0).unwrap(), Json::of(&expected).unwrap());
}

#[test]
fn a_module_that_is_built_with_them_draws_as_the_host_does() {
    let rules = wasm::UNRULY.on_engine(&PATIENT).unwrap();
    for case in cases().iter().step_by(5) {
        let mut session = HostedSession::start_on(rules.open().unwrap(), setup_of(case)).unwrap();
        let replay = session.replay();
        let mut own = Chance::new(&replay.seed, &replay.generator.unwrap()).unwrap();
        for _ in 0..4 {
            session.act_json(&Json::text("roll")).unwrap();
            let roll = own.draws().int("int", 1, 6).unwrap();
            assert_eq!(session.view(0).unwrap().as_str(), roll.to_string());
        }
    }
}
