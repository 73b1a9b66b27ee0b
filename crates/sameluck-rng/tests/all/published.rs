//! Numbers that other people's code computes.

use sameluck_rng::*;
use serde_json::{Value, json};

use crate::{items, read, vectors};

#[track_caller]
fn assert_words(mut generator: impl Generator, expected: &Value) {
    let words: Vec<_> = items(expected).iter().map(|_| generator.word()).collect();
    assert_eq!(json!(words), *expected);
}

fn start(kind: Kind, seeding: Option<Seeding>, salt: Option<u32>, seed: &str) -> AnyGenerator {
    Recipe { kind, seeding, salt }.start(seed).unwrap()
}

#[test]
fn mulberry32_seedings() {
    let vectors = vectors("mulberry32");
    for case in items(&vectors["numbers"]) {
        assert_words(Mulberry32::new(wrapped_seed(read(&case["seed"]))), &case["wrapped"]);
        assert_words(Mulberry32::new(absolute_seed(read(&case["seed"]))), &case["absolute"]);
        for seeding in [Seeding::Wrapped, Seeding::Absolute] {
            let generator = start(Kind::Mulberry32, Some(seeding), None, &case["seed"].to_string());
            assert_words(generator, &case[seeding.name()]);
        }
    }
    for case in items(&vectors["texts"]) {
        let text = case["text"].as_str().unwrap();
        assert_eq!(fnv1a(text), case["fnv1a"]);
        assert_words(start(Kind::Mulberry32, None, Some(0x1234_ABCD), text), &case["rules"]);
        assert_words(start(Kind::Mulberry32, None, Some(0x9E37_79B9), text), &case["music"]);
    }
}

#[test]
fn mulberry32_draws() -> Result<(), DrawError> {
    let vectors = vectors("mulberry32");
    let seeded = |case: &Value| Mulberry32::new(read(&case["seed"]));
    for case in items(&vectors["dice_then_coin"]) {
        let mut rng = seeded(case);
        assert_eq!(json!([rng.int(1, 6)?, rng.int(1, 6)?, rng.int(1, 6)?]), case["int_1_6"]);
        assert_eq!(rng.chance(0.5)?, case["chance_half"]);
    }
    for case in items(&vectors["three_picks_from_12_without_return"]) {
        assert_eq!(json!(seeded(case).sample(&mut Vec::from_iter(0..12), 3)?), case["cells"]);
    }
    for case in items(&vectors["wide_below"]) {
        assert_eq!(seeded(case).below::<u64>(read(&case["n"]))?, case["value"]);
    }
    Ok(())
}

#[test]
fn sfc32() {
    let vectors = vectors("sfc32");
    for case in items(&vectors["cases"]) {
        let seed = case["seed"].as_str().unwrap();
        assert_eq!(json!(cyrb128(seed)), case["new"]["hash"]);
        assert_eq!(json!(cyrb128_old(seed)), case["old"]["hash"]);
        for (seeding, ending, order) in [
            (None, "new", "sfc32_post"),
            (Some(Seeding::Cyrb128CounterFirst), "new", "sfc32_pre"),
            (Some(Seeding::Cyrb128Old), "old", "sfc32_post"),
            (Some(Seeding::Cyrb128OldCounterFirst), "old", "sfc32_pre"),
        ] {
            assert_words(start(Kind::Sfc32, seeding, None, seed), &case[ending][order]);
        }
    }
    for case in items(&vectors["raw_state"]) {
        assert_words(Sfc32::new(read(&case["state"])), &case["post"]);
        assert_words(Sfc32::counter_first(read(&case["state"])), &case["pre"]);
    }
}

#[test]
fn arduino() {
    let vectors = vectors("arduino");
    assert_eq!(Arduino::from_state(&[0]).unwrap().word(), vectors["srandom0_first"]);
    for case in items(&vectors["cases"]) {
        let seed: Option<u32> = read(&case["seed"]);
        let mut booted = Arduino::new(1);
        seed.inspect(|&seed| booted.random_seed(seed));
        assert_eq!(booted, Arduino::new(seed.unwrap_or(0)));
        assert_words(booted.clone(), &case["raw"]);

        let mut words = [0; 10_000];
        booted.clone().fill_words(&mut words);
        assert_eq!(words[9999], case["raw_10000th"]);

        for call in items(&case["calls"]) {
            let mut rng = booted.clone();
            for expected in items(&call["values"]) {
                let value = match read::<Vec<i32>>(&call["args"])[..] {
                    [high] => rng.random(high),
                    [low, high] => rng.random_between(low, high),
                    _ => panic!("{call}"),
                };
                assert_eq!(value, *expected, "{call}");
            }
            assert_eq!(rng.word(), call["next_raw"], "{call}");
        }

        let first = booted.word();
        booted.random_seed(0);
        assert_eq!(json!([first, booted.word()]), case["draw_then_randomSeed0_then_draw"]);
    }
}

#[test]
fn memory_boards() {
    for case in items(&vectors("memory")["cases"]) {
        let seed = case["seed"].as_str().unwrap();
        let mut board: [u8; 24] = std::array::from_fn(|card| card as u8 / 2);
        match case["dealer"].as_str().unwrap() {
            "probing" => probing_deal(&mut Arduino::from_text(seed), &mut board).unwrap(),
            _ => Sfc32::from_text(seed).shuffle(&mut board).unwrap(),
        }
        assert_eq!(json!(board), case["board"]);
    }
    assert_eq!(probing_deal(&mut Arduino::new(1), &mut [0; 512]), Err(DrawError::TooWide));
}
