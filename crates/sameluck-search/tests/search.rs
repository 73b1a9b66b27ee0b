//! The search must find just what trying each seed with the real generator finds.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};

use sameluck_rng::{Arduino, Generator, Kind, Mulberry32};
use sameluck_search::unstable::{Draw, Outcome};
use sameluck_search::{Error, Search, Wanted};

fn search(kind: Kind, wanted: &str) -> Result<Search, Error> {
    Search::new(kind, &wanted.split(' ').map(str::parse).collect::<Result<Vec<Wanted>, _>>()?)
}

fn typed_draws(mut generator: impl Generator, draws: &str) -> String {
    let typed = |draw: &str| {
        format!("{draw}={}", draw.parse::<Draw>().unwrap().make(&mut generator).unwrap())
    };
    Vec::from_iter(draws.split(' ').map(typed)).join(" ")
}

fn compare_with_trying_each<G: Generator>(kind: Kind, new: fn(u32) -> G) {
    const MIDDLE: u32 = 1 << 31;
    for draws in [
        "u32",
        "next",
        "int:1:100",
        "int:5:5",
        "int:0:1 int:-3:3 int:1:24",
        "int:0:2147483646",
        "shuffle:0 shuffle:1 shuffle:4 int:1:2",
        "int:1:6 shuffle:20",
    ] {
        for seeds in [0..=300, MIDDLE - 4..=MIDDLE + 300, u32::MAX - 300..=u32::MAX] {
            let all =
                Vec::from_iter(seeds.clone().map(|seed| (seed, typed_draws(new(seed), draws))));
            for (_, wanted) in all.iter().take(8).chain(all.last()) {
                let expected =
                    all.iter().filter(|(_, gives)| gives == wanted).map(|&(seed, _)| seed);
                let found = search(kind, wanted).unwrap().seeds_in(seeds.clone());
                assert_eq!(found, Vec::from_iter(expected), "{kind:?} {wanted}");
            }
        }
    }
}

#[test]
fn mulberry32_finds_what_trying_each_seed_finds() {
    compare_with_trying_each(Kind::Mulberry32, Mulberry32::new);
}

#[test]
fn arduino_finds_what_trying_each_seed_finds() {
    compare_with_trying_each(Kind::Arduino, Arduino::new);
}

#[test]
fn a_wide_draw_rounds_as_javascript_does() {
    // In whole-number arithmetic, these seeds would give one less.
    for (seed, n, value) in [(1, 123_584_965_u32, 77_496_911), (2, 2_449_364_399, 1_798_448_123)] {
        let finds = |value: u32| {
            let wanted = format!("int:0:{}={value}", n - 1);
            search(Kind::Mulberry32, &wanted).unwrap().seeds_in(seed..=seed) == [seed]
        };
        assert_eq!([value - 1, value, value + 1].map(finds), [false, true, false]);
    }
}

fn sweep(search: &Search, seeds: RangeInclusive<u32>, limit: usize) -> (Vec<u32>, u32) {
    let mut found = Vec::new();
    let mut last_tried = 0;
    _ = search.sweep(seeds, NonZeroUsize::new(3).unwrap(), |progress| {
        found.extend(progress.found);
        last_tried = progress.last_tried;
        if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (found, last_tried)
}

#[test]
fn a_sweep_is_in_order_up_to_the_last_seed_and_can_stop() {
    let search = search(Kind::Mulberry32, "int:0:1=1").unwrap();
    let seeds = u32::MAX - 2_000_000..=u32::MAX;
    let expected = seeds.clone().filter(|&seed| Mulberry32::new(seed).word() >= 1 << 31);
    assert!(sweep(&search, seeds, usize::MAX) == (expected.collect(), u32::MAX));
    assert!(sweep(&search, 0..=u32::MAX, 1).1 < 1_000_000);
}

#[test]
fn what_cannot_be_searched_is_explained() {
    for (kind, wanted, reason) in [
        (Kind::Sfc32, "u32=1", "only mulberry32 and arduino"),
        (Kind::Mulberry32, "u32", "expected DRAW=VALUE"),
        (Kind::Mulberry32, "bytes=1", "is not u32, next"),
        (Kind::Mulberry32, "int:1:6=x", "not a whole number"),
        (Kind::Mulberry32, "int:1:6=7", "7 is not from 1 to 6"),
        (Kind::Mulberry32, "int:1:6=-9223372036854775808", "is not from 1 to 6"),
        (Kind::Mulberry32, "int:6:1=3", "the low end is above"),
        (Kind::Mulberry32, "int:0:4294967296=1", "more possible results"),
        (Kind::Arduino, "int:0:2147483647=1", "more possible results"),
        (Kind::Arduino, "u32=2147483648", "is not from 0 to 2147483647"),
        (Kind::Mulberry32, "next=NaN", "is not from 0 up to 1"),
        (Kind::Mulberry32, "next=0.1", "the nearest is 0.10000000009313226"),
        (Kind::Mulberry32, "shuffle:3=[0,1]", "each of 0 to N - 1 once"),
        (Kind::Mulberry32, "shuffle:3=0,1,1", "each of 0 to N - 1 once"),
        (Kind::Mulberry32, "shuffle:3=0,1,3", "each of 0 to N - 1 once"),
        (Kind::Mulberry32, "shuffle:99999999999=0", "from 0 to 10000000"),
    ] {
        let message = search(kind, wanted).unwrap_err().to_string();
        assert!(message.contains(reason), "{wanted}: {message}");
    }
}

#[test]
fn fractions_are_written_as_javascript_writes_them() {
    for text in ["0", "0.5", "0.000001", "2.3283064365386963e-10"] {
        let written = Outcome::Fraction(text.parse().unwrap()).to_string();
        assert_eq!(written, text);
    }
}
