use core::ops::{Bound, RangeBounds};

use crate::{Generator, Seeded, Sfc32};

/// A generator with the methods that users of `fastrand` know: ranges of any whole type, and no `Result`.
///
/// ```
/// use sameluck_rng::{Mulberry32, Rng, Seeded};
///
/// let mut rng = Rng(Mulberry32::from_text("4711"));
/// assert_eq!(rng.u8(1..=100), 37);
/// assert!(rng.f32() < 1.0 && rng.choice(["heads", "tails"]).is_some());
/// ```
///
/// Ranges have no bias, and give the same number whichever type holds it, on every platform. Up to
/// 2³² results that is [`below_unbiased`](Generator::below_unbiased).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rng<G = Sfc32>(pub G);

impl Rng {
    /// The sfc32 of the seed's text.
    pub fn with_seed(seed: &str) -> Self {
        Self(Sfc32::from_text(seed))
    }
}

macro_rules! ranges {
    ($($type:ident)*) => {$(
        /// A number within `range`.
        ///
        /// # Panics
        /// If the range is empty. [`Generator::int`] gives an error instead.
        #[inline]
        #[track_caller]
        pub fn $type(&mut self, range: impl RangeBounds<$type>) -> $type {
            let low = match range.start_bound() {
                Bound::Included(&low) => Some(low),
                Bound::Excluded(below) => below.checked_add(1),
                Bound::Unbounded => Some($type::MIN),
            };
            let high = match range.end_bound() {
                Bound::Included(&high) => Some(high),
                Bound::Excluded(above) => above.checked_sub(1),
                Bound::Unbounded => Some($type::MAX),
            };
            let (low, high) = low.zip(high).filter(|(low, high)| low <= high).expect("the range is empty");
            low.wrapping_add(self.up_to(high.abs_diff(low) as u128) as $type)
        }
    )*};
}

impl<G: Generator> Rng<G> {
    ranges!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

    /// True half the time.
    #[inline]
    pub fn bool(&mut self) -> bool {
        self.up_to(1) == 1
    }

    /// A multiple of 2⁻²⁴ from 0 up to, and not including, 1.
    #[inline]
    pub fn f32(&mut self) -> f32 {
        self.up_to((1 << 24) - 1) as u32 as f32 / (1_u32 << 24) as f32
    }

    /// [`Generator::next`]: from 0 up to, and not including, 1.
    #[inline]
    pub fn f64(&mut self) -> f64 {
        self.0.next()
    }

    /// One of `items`, or `None` if there are none.
    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
    ) -> Option<I::Item> {
        let mut items = items.into_iter();
        let last = items.len().checked_sub(1)?;
        items.nth(self.usize(..=last))
    }

    /// Fisher–Yates from the last item down.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.usize(..=last));
        }
    }

    #[inline]
    fn up_to(&mut self, max: u128) -> u128 {
        match u32::try_from(max).map(|max| self.0.up_to_unbiased(max)) {
            Ok(Ok(number)) => number.into(),
            _ => self.up_to_wide(max),
        }
    }

    /// Draws as many bits as `max` has, the low ones first, and again while they exceed it. They come
    /// 16 at a time, since some generators have fewer than 32.
    fn up_to_wide(&mut self, max: u128) -> u128 {
        let mask = u128::MAX >> max.leading_zeros().min(127);
        loop {
            let shifts = (0..mask.count_ones()).step_by(16);
            let mut piece =
                || u128::from(self.0.up_to_unbiased(0xFFFF).expect("every generator has 16 bits"));
            let number = shifts.fold(0, |number, shift| number | piece() << shift) & mask;
            if number <= max {
                return number;
            }
        }
    }
}
