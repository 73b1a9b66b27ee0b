//! The check's own choices, which are the same on every machine.

use sameluck::rng::{Generator, Sfc32, cyrb128};

pub struct Dice(Sfc32);

impl Dice {
    pub fn new(seed: &str) -> Self {
        Self(Sfc32::new(cyrb128(seed)))
    }

    /// A number below `count`, or 0 if there is none.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count).unwrap_or(0)
    }

    /// A number from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.0.word()) / 4_294_967_296.0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}

/// At most `count` of the items, evenly spaced from the first to the last.
pub fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |index| &items[index * (items.len() - 1) / (count - 1).max(1)])
}
