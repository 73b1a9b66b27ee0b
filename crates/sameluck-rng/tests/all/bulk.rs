//! Bulk fills and the `rand_core` traits give the words that single draws give.

use rand::distr::{Distribution, Uniform};
use rand::{Rng, SeedableRng};
use sameluck_rng::{ChaCha20, Generator, Mulberry32, Seeded, Sfc32};

fn check_fills<G: Seeded + Rng + Clone>() {
    for length in (0..300).chain([4099]) {
        let mut single = G::from_number(length as u32);
        let mut bulk = single.clone();

        let mut words = vec![0; length];
        bulk.fill_words(&mut words);
        assert!(words.iter().all(|&word| word == single.word()), "{length} words");

        let mut bytes = vec![0; length];
        bulk.fill_bytes(&mut bytes);
        let matches = |chunk: &[u8]| single.word().to_le_bytes().starts_with(chunk);
        assert!(bytes.chunks(4).all(matches), "{length} bytes");

        assert_eq!(bulk.next_u64(), u64::from(single.word()) | u64::from(single.word()) << 32);
    }
}

#[test]
fn fills_equal_single_words() {
    check_fills::<Mulberry32>();
    check_fills::<Sfc32>();
    check_fills::<ChaCha20>();
}

#[test]
fn a_rand_seed_is_the_state() {
    assert_eq!(Mulberry32::from_seed(4711_u32.to_le_bytes()), Mulberry32::new(4711));
    // RFC 8439, appendix A.1: under a zero key the keystream begins 76 b8 e0 ad a0 f1 3d 90.
    assert_eq!(ChaCha20::from_seed([0; 32]).next_u64(), 0x903D_F1A0_ADE0_B876);
}

#[test]
fn rand_distributions_work() {
    let die = Uniform::new_inclusive(1, 6).unwrap();
    let total: u32 = die.sample_iter(Sfc32::from_text("dice")).take(10_000).sum();
    assert!((34_000..36_000).contains(&total), "{total}");
}

#[test]
fn a_draw_is_the_same_in_every_whole_type() {
    let rng = || Mulberry32::new(4711);
    assert_eq!(rng().int(1_u8, 100), Ok(37));
    assert_eq!(rng().int(1_usize, 100), Ok(37));
    assert_eq!(rng().int(i8::MIN, i8::MAX).map(i64::from), rng().int(-128, 127));
    assert_eq!(rng().int(0, u32::MAX), Ok(rng().word()));
}
