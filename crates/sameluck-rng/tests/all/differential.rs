//! Random scripts of draws must give the same results in Rust and in JavaScript.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use sameluck_rng::{Kind, Seeding};
use serde_json::{Value, json};

use crate::{REPOSITORY, scripts};

const LARGEST_EXACT: i64 = (1 << 53) - 1;

/// A number of up to `bits` bits, often at a power of two or next to one.
fn size(rng: &mut Rng, bits: u32) -> i64 {
    let power = 1_i64 << rng.u32(0..=bits);
    if rng.bool() { power + rng.i64(-1..=1) } else { rng.i64(0..power) }
}

fn signed(rng: &mut Rng, bits: u32) -> i64 {
    (size(rng, bits) * if rng.bool() { 1 } else { -1 }).clamp(-LARGEST_EXACT, LARGEST_EXACT)
}

fn real(rng: &mut Rng) -> f64 {
    match rng.u8(0..4) {
        0 => f64::from_bits(rng.u64(..)),
        1 => rng
            .choice([0.0, -0.0, 1.0, 5e-324, -5e-324, f64::MAX, f64::INFINITY, f64::NAN])
            .unwrap(),
        _ => rng.f64() * 4.0 - 2.0,
    }
}

fn written(real: f64) -> Value {
    if real.is_finite() { json!(real) } else { json!(real.to_string().replace("inf", "Infinity")) }
}

fn text(rng: &mut Rng) -> String {
    match rng.u8(0..4) {
        0 => signed(rng, 53).to_string(),
        1 => format!("{}.{}", signed(rng, 53), size(rng, 60)),
        2 => (0..rng.u8(0..4)).map(|_| rng.choice(*b"0019-+.e \n\0").unwrap() as char).collect(),
        _ => (0..rng.u8(0..40)).map(|_| rng.char(..)).collect(),
    }
}

fn step(rng: &mut Rng, kind: Kind) -> Value {
    let long = |rng: &mut Rng| signed(rng, 31) as i32;
    let weights = |rng: &mut Rng| {
        let style = rng.u8(0..4);
        let weight = |rng: &mut Rng| match style {
            0 => real(rng),
            1 => real(rng).abs(),
            2 => size(rng, 10) as f64 / 1000.0,
            _ => size(rng, 20) as f64 / rng.u8(1..) as f64,
        };
        Vec::from_iter((0..rng.u8(0..7)).map(|_| written(weight(rng))))
    };
    match rng.u8(0..22) {
        0 => json!(["next", []]),
        1 => json!(["below", [size(rng, 33)]]),
        2 => json!(["belowUnbiased", [size(rng, 33)]]),
        3 => {
            let low = signed(rng, 53);
            json!(["int", [low, (low + size(rng, 33) - 1).clamp(-LARGEST_EXACT, LARGEST_EXACT)]])
        }
        4 => json!(["float", [written(real(rng)), written(real(rng))]]),
        5 => {
            let high = real(rng);
            json!(["float", [written(high.next_down().next_down()), written(high)]])
        }
        6 => json!(["chance", [written(real(rng))]]),
        7 => json!(["ratio", [signed(rng, 8), size(rng, 8)]]),
        8 => json!(["pick", [size(rng, 6)]]),
        9 => {
            let weights: Vec<_> = (0..rng.u8(0..7)).map(|_| size(rng, 32) as u32).collect();
            json!(["weighted", weights])
        }
        10 => json!(["shuffle", [size(rng, 7)]]),
        11 => json!(["sample", [size(rng, 7), size(rng, 5)]]),
        12 => json!(["fork", []]),
        13 => json!(["state", []]),
        14 if kind == Kind::Mulberry32 => json!(["jump", [signed(rng, 53)]]),
        14 if kind == Kind::Arduino => json!(["random", [long(rng)]]),
        15 if kind == Kind::Arduino => json!(["random", [long(rng), long(rng)]]),
        14 if kind == Kind::Python => json!(["getrandbits", [rng.u8(0..=128)]]),
        15 if kind == Kind::Python => {
            json!(["randrange", [signed(rng, 53), signed(rng, 53), signed(rng, 20)]])
        }
        15 => json!(["int", [signed(rng, 53), signed(rng, 53)]]),
        16 => json!(["weightedFloat", weights(rng)]),
        17 => json!(["loot", weights(rng)]),
        18 => json!(["wideInt", [signed(rng, 53), signed(rng, 53)]]),
        19 => json!(["normal", [written(real(rng)), written(real(rng))]]),
        20 => json!(["exponential", [written(real(rng))]]),
        _ => json!(["word", []]),
    }
}

fn script(rng: &mut Rng) -> Value {
    let kind = *rng.choice(Kind::ALL).unwrap();
    let mut script = match rng.u8(0..5) {
        0 => json!({"seed": text(rng), "stream": text(rng)}),
        1 => json!({"seed": text(rng), "seeding": rng.choice(Seeding::ALL)}),
        2 => json!({"seed": text(rng), "salt": rng.u32(..)}),
        3 => {
            let length = rng.choice([1, 2, 4, 10, 258, 625]).unwrap();
            json!({"state": Vec::from_iter((0..length).map(|_| size(rng, 31) as u32))})
        }
        _ => json!({"seed": text(rng)}),
    };
    script["generator"] = json!(kind);
    script["steps"] = (0..40).map(|_| step(rng, kind)).collect();
    script
}

fn run_in_node(scripts: &[Value]) -> Vec<Value> {
    let mut node = Command::new("node")
        .arg(format!("{REPOSITORY}/js/test/rng/run-scripts.js"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs Node");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(scripts).unwrap()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success(), "Node failed; has `npm ci` run?");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn rust_and_javascript_agree() {
    let mut rng = Rng::with_seed(4711);
    let all: Vec<_> = (0..3000).map(|_| script(&mut rng)).collect();
    let results = run_in_node(&all);
    assert_eq!(results.len(), all.len());
    assert!(results.iter().filter(|result| result.is_array()).count() > all.len() / 2);
    for (script, javascript) in all.iter().zip(&results) {
        let rust = scripts::run(script);
        assert!(scripts::same(&rust, javascript), "{script}\nRust: {rust}\nNode: {javascript}");
    }
}
