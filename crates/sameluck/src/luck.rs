mod kinds;

use std::cmp::Ordering;

use sameluck_rng::{DrawError, LootTable};

use crate::failure::fail;
use crate::host::{Chance, Draws, as_generator::AsGenerator};

/// For exact odds, dice with more sides are rolled one by one.
const MAX_GATHERED_SIDES: i64 = 1000;

/// A primitive whole-number type.
pub trait Whole: Copy + TryInto<i64> + TryFrom<i64> {}

impl<T: sameluck_rng::Whole + TryInto<i64> + TryFrom<i64>> Whole for T {}

/// The rules' only source of chance. It never rewinds.
///
/// The draws are those of [`rng::Generator`](crate::rng::Generator). A bad draw, such as a pick
/// from an empty list, ends the step with [`Reason::RulesFailed`](crate::Reason), so none of
/// them returns a `Result`.
pub struct Luck<'a> {
    draws: Draws<'a>,
    hides_seed: bool,
}

impl<'a> Luck<'a> {
    #[inline]
    pub(crate) fn new(chance: &'a mut Chance, hides_seed: bool) -> Self {
        Self { draws: chance.draws(), hides_seed }
    }
}

impl Luck<'_> {
    /// The seed's text, for a game that has a generator of its own. Exact odds cannot follow it,
    /// and in a [hidden](crate::Game::HIDDEN) game it fails like a bad draw.
    pub fn seed(&mut self) -> String {
        if self.hides_seed {
            fail("luck.seed: the seed of a hidden game is its secret".to_owned());
        }
        self.draws.seed().to_owned()
    }

    /// A number from 0 up to, and not including, 1. Exact odds cannot follow it.
    #[expect(clippy::should_implement_trait, reason = "the draw has this name in every language")]
    pub fn next(&mut self) -> f64 {
        drawn("next", self.draws.float("next", 0.0, 1.0))
    }

    /// A number from `low` up to, and not including, `high`. Exact odds cannot follow it.
    pub fn float(&mut self, low: f64, high: f64) -> f64 {
        drawn("float", self.draws.float("float", low, high))
    }

    /// The generator's next 32 bits, which arduino does not have. Exact odds cannot follow it.
    pub fn word(&mut self) -> u32 {
        drawn("word", self.draws.word("word"))
    }

    /// Two [words](Self::word), the low one first.
    pub fn u64(&mut self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }

    /// The high 24 bits of a [word](Self::word), from 0 up to 1. Unlike `next() as f32`, it is never 1.
    pub fn f32(&mut self) -> f32 {
        (self.word() >> 8) as f32 / (1 << 24) as f32
    }

    /// A whole number from 0 to `n - 1`.
    #[inline]
    pub fn below<T: Whole>(&mut self, n: T) -> T {
        narrow(drawn("below", self.draws.below("below", widen(n))))
    }

    /// Like [`below`](Self::below), but draws again where a word would favour some results.
    pub fn below_unbiased<T: Whole>(&mut self, n: T) -> T {
        narrow(drawn("below_unbiased", self.draws.below_unbiased(widen(n))))
    }

    /// A whole number from `low` to `high`, both included.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn int<T: Whole>(&mut self, low: T, high: T) -> T {
        narrow(drawn("int", self.draws.int("int", widen(low), widen(high))))
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        drawn("chance", self.draws.chance(probability))
    }

    /// True `times` in `out_of`.
    pub fn ratio<T: Whole>(&mut self, times: T, out_of: T) -> bool {
        drawn("ratio", self.draws.ratio(widen(times), widen(out_of)))
    }

    /// One of `items`.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index("pick", items.len())]
    }

    /// Like [`pick`](Self::pick). Exact odds branch once for all items that have one `key`, so the
    /// rules must treat those alike.
    pub fn pick_by<'a, T, K: Ord>(&mut self, items: &'a [T], key: impl Fn(&T) -> K) -> &'a T {
        if !self.draws.gathers() || items.is_empty() {
            return self.pick(items);
        }
        kinds::pick(&mut self.draws, items, |one, other| key(one).cmp(&key(other)))
    }

    /// Removes a random item and returns it. It deals what [`shuffle`](Self::shuffle) and then `pop`
    /// would. The order of what is left means nothing, and exact odds branch once for equal items.
    pub fn take<T: Ord>(&mut self, items: &mut Vec<T>) -> T {
        if !self.draws.gathers() || items.is_empty() {
            return items.swap_remove(self.index("take", items.len()));
        }
        kinds::deal(&mut self.draws, "take", items, 1, T::cmp, |_| None).remove(0)
    }

    /// Like [`take`](Self::take). Exact odds branch once for all items that have one `key`, so the
    /// rules must treat those alike.
    pub fn take_by<T: Clone, K: Ord>(&mut self, items: &mut Vec<T>, key: impl Fn(&T) -> K) -> T {
        if !self.draws.gathers() || items.is_empty() {
            return items.swap_remove(self.index("take", items.len()));
        }
        let by_key = |one: &T, other: &T| key(one).cmp(&key(other));
        kinds::deal(&mut self.draws, "take_by", items, 1, by_key, |first| Some(first.clone()))
            .remove(0)
    }

    /// The items of `count` calls of [`take`](Self::take), in ascending order. Exact odds branch once
    /// for each possible hand, and not for each order in which it can be dealt.
    pub fn deal<T: Ord>(&mut self, deck: &mut Vec<T>, count: usize) -> Vec<T> {
        let mut hand = self.hand("deal", deck, count, T::cmp, |_| None);
        kinds::sort(&mut hand, T::cmp);
        hand
    }

    /// Like [`deal`](Self::deal), sorted by `key` and then by value. Exact odds branch once for all
    /// items that have one key, so the rules must treat those alike.
    pub fn deal_by<T: Clone + Ord, K: Ord>(
        &mut self,
        deck: &mut Vec<T>,
        count: usize,
        key: impl Fn(&T) -> K,
    ) -> Vec<T> {
        let by_key = |one: &T, other: &T| key(one).cmp(&key(other));
        let mut hand = self.hand("deal_by", deck, count, by_key, |first| Some(first.clone()));
        kinds::sort(&mut hand, |one, other| by_key(one, other).then_with(|| one.cmp(other)));
        hand
    }

    /// The numbers of `count` calls of `int(1, sides)`, in ascending order. Exact odds branch once for
    /// each possible set of numbers: 252 times for five dice, and not 7,776 times.
    pub fn roll<T: Whole>(&mut self, count: usize, sides: T) -> Vec<T> {
        let sides = widen(sides);
        if sides < 1 {
            return drawn("roll", Err(DrawError::Empty));
        }
        let mut dice: Vec<i64> = if self.draws.gathers() && sides <= MAX_GATHERED_SIDES {
            let faces = kinds::roll(&mut self.draws, count, sides as usize);
            faces.into_iter().map(|face| face as i64 + 1).collect()
        } else {
            (0..count).map(|_| drawn("roll", self.draws.int("roll", 1, sides))).collect()
        };
        kinds::sort(&mut dice, i64::cmp);
        dice.into_iter().map(narrow).collect()
    }

    /// An index, each as likely as its weight.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        drawn("weighted", self.draws.weighted(weights))
    }

    /// Like [`weighted`](Self::weighted), with weights that may be fractions.
    pub fn weighted_float(&mut self, weights: &[f64]) -> usize {
        self.composed("weighted_float", |rng| sameluck_rng::weighted_float(rng, weights))
    }

    /// An index of the table's weights, in the same time however many there are.
    pub fn loot(&mut self, table: &LootTable) -> usize {
        self.composed("loot", |rng| sameluck_rng::loot(rng, table))
    }

    /// Like [`int`](Self::int), but with no bias, and with any ends up to 2⁵³ − 1 either side of 0.
    pub fn wide_int<T: Whole>(&mut self, low: T, high: T) -> T {
        narrow(
            self.composed("wide_int", |rng| sameluck_rng::wide_int(rng, widen(low), widen(high))),
        )
    }

    /// A normal variate. Exact odds cannot follow it.
    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        self.composed("normal", |rng| sameluck_rng::normal(rng, mean, deviation))
    }

    /// An exponential variate with the mean `1 / rate`. Exact odds cannot follow it.
    pub fn exponential(&mut self, rate: f64) -> f64 {
        self.composed("exponential", |rng| sameluck_rng::exponential(rng, rate))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index("shuffle", last + 1));
        }
    }

    /// Picks `count` items without replacement, moves them to the front and returns them.
    /// With the generator python, these are not the picks of Python's `sample`.
    pub fn sample<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        if count > items.len() {
            return drawn("sample", Err(DrawError::TooFew));
        }
        for taken in 0..count {
            let chosen = taken + self.index("sample", items.len() - taken);
            items[taken..=chosen].rotate_right(1);
        }
        &mut items[..count]
    }

    /// The stream `name`, which continues where it stopped. Draws from one stream never shift
    /// another's, so give each independent system its own.
    pub fn stream(&mut self, name: &str) -> Luck<'_> {
        Luck { draws: self.draws.stream(name), hides_seed: self.hides_seed }
    }

    pub(crate) fn note_no_redeal(&mut self) {
        self.draws.note_no_redeal();
    }

    /// Removes `count` items, and gives them in no particular order.
    fn hand<T>(
        &mut self,
        name: &'static str,
        deck: &mut Vec<T>,
        count: usize,
        order: impl Fn(&T, &T) -> Ordering,
        stand_in: impl Fn(&T) -> Option<T>,
    ) -> Vec<T> {
        if count > deck.len() {
            return drawn(name, Err(DrawError::TooFew));
        }
        if self.draws.gathers() {
            return kinds::deal(&mut self.draws, name, deck, count, order, stand_in);
        }
        (0..count).map(|_| deck.swap_remove(self.index(name, deck.len()))).collect()
    }

    fn composed<T>(
        &mut self,
        kind: &'static str,
        draw: impl FnOnce(&mut AsGenerator) -> Result<T, DrawError>,
    ) -> T {
        drawn(kind, draw(&mut AsGenerator { draws: &mut self.draws, kind }))
    }

    fn index(&mut self, kind: &'static str, length: usize) -> usize {
        narrow(drawn(kind, self.draws.below(kind, widen(length))))
    }
}

#[inline]
fn drawn<T>(kind: &str, result: Result<T, DrawError>) -> T {
    result.unwrap_or_else(|error| fail(format!("luck.{kind}: {error}")))
}

#[inline]
fn widen<T: Whole>(number: T) -> i64 {
    number
        .try_into()
        .unwrap_or_else(|_| fail("luck: a number is too large to draw with".to_owned()))
}

#[inline]
fn narrow<T: Whole>(number: i64) -> T {
    T::try_from(number).ok().expect("a draw lies between its bounds")
}
