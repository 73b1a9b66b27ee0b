use sameluck_rng::DrawError;

use crate::Game;
use crate::host::{Chance, Draws, native::fail};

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
    pub(crate) fn of<G: Game>(chance: &'a mut Chance) -> Self {
        Self { draws: chance.draws(), hides_seed: G::HIDDEN }
    }
}

impl Luck<'_> {
    /// The seed's text, for a game that has a generator of its own. Exact odds cannot follow it,
    /// and in a [hidden](Game::HIDDEN) game it fails like a bad draw.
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

    /// An index, each as likely as its weight.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        drawn("weighted", self.draws.weighted(weights))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index("shuffle", last + 1));
        }
    }

    /// Picks `count` items without replacement, moves them to the front and returns them.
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
