//! `platform`. A second set of native rules stands in for a module with a narrower `usize`.

use sameluck::rules;

use super::prelude::*;

#[derive(Default, Serialize, Deserialize)]
struct Hashing<const BITS: u32, const RARITY: u32> {
    steps: u32,
    #[serde(with = "sameluck::wide")]
    hash: u64,
}

impl<const BITS: u32, const RARITY: u32> Game for Hashing<BITS, RARITY> {
    usual!(actions, scores);

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { steps: 0, hash: luck.ratio(1, RARITY).into() }
    }

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.hash = self.hash.wrapping_mul(1000) & (u64::MAX >> (64 - BITS));
    }
}

/// 1000⁴ is the first power beyond 32 bits, and 10¹² mod 2³² is 3567587328.
fn assert_width_caught<const RARITY: u32>(games: usize) -> sameluck_check::Finding {
    let says = r#""1000000000000" natively, and "3567587328" in WebAssembly"#;
    let place = Place { check: "platform", step: Some(3), path: Some("state.hash"), says };
    let against = |module| checker::<Hashing<64, RARITY>>().games(games).seed("c").module(module);
    assert_caught(
        against(rules::<Hashing<32, RARITY>>()),
        against(rules::<Hashing<64, RARITY>>()),
        place,
    )
}

#[test]
fn a_narrower_usize() {
    assert_width_caught::<1>(4);
}

#[test]
fn a_rare_difference_is_found_on_the_batch_path() {
    let first_games =
        checker::<Hashing<64, 80>>().games(32).seed("c").module(rules::<Hashing<32, 80>>());
    assert_passes(&first_games.run().unwrap());
    assert_width_caught::<80>(300);
}
