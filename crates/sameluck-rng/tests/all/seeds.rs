//! Where seeds come from, and saved states.

use std::collections::HashSet;
use std::time::{Duration, UNIX_EPOCH};

use sameluck_rng::*;
use serde_json::{from_value, json};

use crate::{items, read, vectors};

#[test]
fn series() {
    for case in items(&vectors("seeds")["series"]) {
        let (seed, n, expected): (String, u64, String) = read(case);
        assert_eq!(series_seed(&seed, n).to_string(), expected, "{case}");
    }
}

#[test]
fn days_start_at_local_midnight() {
    for case in items(&vectors("seeds")["days"]) {
        let (zone, milliseconds, date): (String, i64, String) = read(case);
        let at = jiff::Timestamp::from_millisecond(milliseconds).unwrap();
        assert_eq!(*day_seed(&zone, at).unwrap(), date, "{case}");
    }
    for zone in ["", "Europe/Atlantis", "Etc/Unknown"] {
        assert_eq!(day_seed(zone, UNIX_EPOCH), Err(DaySeedError::UnknownTimeZone));
    }
    let far_off = UNIX_EPOCH + Duration::from_secs(1 << 38);
    assert_eq!(day_seed("UTC", far_off), Err(DaySeedError::OutOfRange));
}

#[test]
fn fresh_seeds_are_32_hex_digits_and_differ() {
    let seeds: HashSet<_> = (0..100).map(|_| fresh_seed().unwrap()).collect();
    assert_eq!(seeds.len(), 100);
    for seed in seeds {
        assert_eq!(seed.matches(|digit| matches!(digit, '0'..='9' | 'a'..='f')).count(), 32);
    }
}

#[test]
fn a_number_is_its_digits() {
    for number in [0, 7, 10, 4711, 1_000_000_000, u32::MAX] {
        assert_eq!(Sfc32::from_number(number), Sfc32::from_text(&number.to_string()));
        assert_eq!(Mulberry32::from_number(number), Mulberry32::new(number));
    }
}

#[test]
fn extreme_numbers_seed_as_in_javascript() {
    // From Node: [n >>> 0, Math.floor(Math.abs(n)) >>> 0].
    for (n, expected) in [
        (f64::NAN, [0, 0]),
        (f64::NEG_INFINITY, [0, 0]),
        (-0.9, [0, 0]),
        (1e20, [1_661_992_960, 1_661_992_960]),
        (-1e20, [2_632_974_336, 1_661_992_960]),
    ] {
        assert_eq!([wrapped_seed(n), absolute_seed(n)], expected, "{n}");
    }
}

#[test]
fn a_state_is_plain_json() {
    let saved = json!({"generator": "sfc32", "state": [1, 2, 3, u32::MAX]});
    let generator = Sfc32::new([1, 2, 3, u32::MAX]);
    assert_eq!(json!(generator), saved);
    assert_eq!(read::<Sfc32>(&saved), generator);
    assert_eq!(read::<State>(&saved), generator.state());
    let error = from_value::<Mulberry32>(saved).unwrap_err();
    assert_eq!(error.to_string(), "expected a state of mulberry32, not of sfc32");
}

#[test]
fn a_damaged_state_is_rejected() {
    for state in items(&vectors("seeds")["damaged"]) {
        assert!(from_value::<AnyGenerator>(state.clone()).is_err(), "{state}");
    }
    let error = from_value::<State>(json!({"generator": "sfc32", "state": [1]})).unwrap_err();
    assert_eq!(error.to_string(), "damaged sfc32 state: expected 4 words");
}
