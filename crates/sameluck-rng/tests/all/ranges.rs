//! `Rng`, and generators behind a reference.

use std::collections::BTreeSet;
use std::ops::Bound;

use sameluck_rng::{Arduino, DynGenerator, Generator, Java, Python, Rng, Seeded, Sfc32};

/// Gives these words, and then none.
struct Words<'a>(std::slice::Iter<'a, u32>);

impl Generator for Words<'_> {
    fn word(&mut self) -> u32 {
        *self.0.next().unwrap()
    }
}

#[test]
fn every_kind_of_range_reaches_its_ends_and_no_further() {
    let mut rng = Rng::with_seed("ends");
    let mut all = |draw: &dyn Fn(&mut Rng) -> i128| {
        Vec::from_iter(BTreeSet::from_iter((0..4000).map(|_| draw(&mut rng))))
    };
    assert_eq!(all(&|rng| rng.u8(1..=3).into()), [1, 2, 3]);
    assert_eq!(all(&|rng| rng.i64(-2..1).into()), [-2, -1, 0]);
    assert_eq!(all(&|rng| rng.u8(254..).into()), [254, 255]);
    assert_eq!(all(&|rng| rng.i8(..).into()), Vec::from_iter(-128..128));
    assert_eq!(
        all(&|rng| rng.i128((Bound::Excluded(i128::MAX - 2), Bound::Unbounded))),
        [i128::MAX - 1, i128::MAX]
    );
    assert_eq!(all(&|rng| rng.bool().into()), [0, 1]);
    assert_eq!(all(&|rng| rng.choice([4, 5]).unwrap()), [4, 5]);
    assert_eq!(Rng::with_seed("none").choice([0; 0]), None);
}

#[test]
fn wide_ranges_and_floats_come_from_the_words() {
    let words = [0x1111_0000, 0x2222_0000, 0x3333_0000, 0x4444_0000, u32::MAX];
    let mut rng = Rng(Words(words.iter()));
    assert_eq!(rng.u64(..), 0x4444_3333_2222_1111);
    assert_eq!(rng.f32(), 1.0_f32.next_down());
    // 2³² + 5 has 33 bits, and the first try is beyond it.
    let words = [6 << 16, 0, 1 << 16, 5 << 16, 0, 1 << 16];
    assert_eq!(Rng(Words(words.iter())).u64(..=(1 << 32) + 5), (1 << 32) + 5);
    let mut narrow = Rng(Arduino::from_text("31 bits"));
    assert!((0..64).any(|_| narrow.u32(..) >> 31 == 1));
}

#[test]
#[should_panic = "the range is empty"]
fn an_empty_range_says_so() {
    Rng::with_seed("empty").usize(..0);
}

#[test]
fn a_generator_keeps_its_numbers_behind_a_reference() {
    fn draws(mut rng: impl Generator) -> String {
        let mut cards = Vec::from_iter(0..30);
        let shuffled = rng.shuffle(&mut cards);
        format!(
            "{:?}",
            (
                shuffled,
                cards,
                rng.next(),
                rng.below_unbiased(7),
                rng.int(0, 1_u64 << 40),
                rng.word()
            )
        )
    }
    fn compare<G: Generator + Clone>(rng: G) {
        let (expected, erased): (_, &mut dyn DynGenerator) = (draws(rng.clone()), &mut rng.clone());
        assert_eq!(draws(erased), expected);
        assert_eq!(draws(&mut rng.clone()), expected);
        assert_eq!(draws(Box::new(rng) as Box<dyn DynGenerator>), expected);
    }
    compare(Sfc32::from_text("a"));
    compare(Arduino::from_text("a"));
    compare(Python::from_text("a"));
    compare(Java::from_text("a"));
}
