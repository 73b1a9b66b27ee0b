//! Scripts of draws, in the format of `testdata/vectors/draws.json`.

use sameluck_rng::{
    AnyGenerator, DrawError, Generator, LootTable, Recipe, exponential, loot, normal,
    weighted_float, wide_int,
};
use serde_json::{Value, json};

use crate::{items, read, vectors};

fn start(script: &Value) -> Option<AnyGenerator> {
    let kind = read(&script["generator"]);
    let Some(seed) = script["seed"].as_str() else {
        return AnyGenerator::from_state(kind, &read::<Vec<u32>>(&script["state"])).ok();
    };
    if let Some(name) = script["stream"].as_str() {
        return Some(AnyGenerator::stream(kind, seed, name));
    }
    Recipe { kind, seeding: read(&script["seeding"]), salt: read(&script["salt"]) }.start(seed).ok()
}

fn step(rng: &mut AnyGenerator, draw: &str, args: &Value) -> Result<Value, DrawError> {
    let whole = |index: usize| read::<i64>(&args[index]);
    // JSON has no NaN or Infinity, so they are written as text.
    let real = |index: usize| match args[index].as_str() {
        Some(text) => text.parse().unwrap(),
        None => read::<f64>(&args[index]),
    };
    let list = || Vec::from_iter(0..whole(0));
    let reals = || Vec::from_iter((0..args.as_array().unwrap().len()).map(real));
    // JSON.stringify writes a number that is not finite as null, and so does `json!`.
    Ok(match (draw, rng) {
        ("word", rng) => json!(rng.word()),
        ("next", rng) => json!(rng.next()),
        ("below", rng) => json!(rng.below(whole(0))?),
        ("belowUnbiased", rng) => json!(rng.below_unbiased(whole(0))?),
        ("int", rng) => json!(rng.int(whole(0), whole(1))?),
        ("float", rng) => json!(rng.float(real(0), real(1))?),
        ("chance", rng) => json!(rng.chance(real(0))?),
        ("ratio", rng) => json!(rng.ratio(whole(0), whole(1))?),
        ("pick", rng) => json!(rng.pick(&list())?),
        ("weighted", rng) => json!(rng.weighted(&read::<Vec<u32>>(args))?),
        ("sample", rng) => json!(rng.sample(&mut list(), read(&args[1]))?),
        ("shuffle", rng) => {
            let mut list = list();
            rng.shuffle(&mut list)?;
            json!(list)
        }
        ("fork", rng) => {
            let mut child = rng.fork();
            json!([child.word(), child.word(), child.word()])
        }
        ("weightedFloat", rng) => json!(weighted_float(rng, &reals())?),
        ("loot", rng) => json!(loot(rng, &LootTable::new(&reals())?)?),
        ("wideInt", rng) => json!(wide_int(rng, whole(0), whole(1))?),
        ("normal", rng) => json!(normal(rng, real(0), real(1))?),
        ("exponential", rng) => json!(exponential(rng, real(0))?),
        ("skip", rng) => json!((0..whole(0)).fold(0.0, |_, _| rng.next())),
        ("resume", rng) => step(rng, "state", args).map(|_| Value::Null)?,
        ("state", rng) => {
            let saved = json!(rng);
            *rng = read(&saved);
            saved["state"].clone()
        }
        ("jump", AnyGenerator::Mulberry32(rng)) => {
            rng.jump(whole(0));
            json!(rng.state().words()[0])
        }
        ("random", AnyGenerator::Arduino(rng)) => json!(match read::<Vec<i32>>(args)[..] {
            [low, high] => rng.random_between(low, high),
            _ => rng.random(read(&args[0])),
        }),
        ("quick", AnyGenerator::Seedrandom(rng)) => json!(rng.quick()),
        ("int32", AnyGenerator::Seedrandom(rng)) => json!(rng.int32()),
        ("uint32", AnyGenerator::Alea(rng)) => json!(rng.word()),
        ("fract53", AnyGenerator::Alea(rng)) => json!(rng.fract53()),
        ("randrange", AnyGenerator::Python(rng)) => {
            json!(rng.randrange(whole(0), whole(1), whole(2))?)
        }
        ("getrandbits", AnyGenerator::Python(rng)) => {
            json!(rng.getrandbits(read(&args[0]))?.to_string())
        }
        ("nextInt", AnyGenerator::Java(rng)) => json!(rng.next_int()),
        ("nextLong", AnyGenerator::Java(rng)) => json!(rng.next_long().to_string()),
        ("nextBoolean", AnyGenerator::Java(rng)) => json!(rng.next_boolean()),
        _ => panic!("no draw {draw}"),
    })
}

/// The result of each step, or "refused" if the generator cannot start.
pub fn run(script: &Value) -> Value {
    let Some(mut rng) = start(script) else { return json!("refused") };
    let steps = items(&script["steps"]).iter();
    steps
        .map(|s| step(&mut rng, s[0].as_str().unwrap(), &s[1]).unwrap_or(json!("refused")))
        .collect()
}

/// Equality that takes 3 and 3.0 for the same number, as JavaScript does.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => a == b,
    }
}

#[test]
fn every_draw_fork_and_stream_keeps_its_numbers() {
    compare_with("draws");
}

#[test]
fn other_libraries_generators_give_those_libraries_numbers() {
    compare_with("libraries");
}

fn compare_with(file: &str) {
    for script in items(&vectors(file)["cases"]) {
        let expected = items(&script["steps"]).iter().map(|step| step[2].clone()).collect();
        let actual = run(script);
        assert!(same(&actual, &expected), "{script}\ngave {actual}");
    }
}
