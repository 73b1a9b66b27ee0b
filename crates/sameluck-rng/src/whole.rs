/// A primitive whole-number type. A draw gives the same number whichever type holds it.
pub trait Whole: Copy + PartialOrd + sealed::Offsets {}

pub(crate) mod sealed {
    pub trait Offsets {
        const ZERO: Self;
        fn distance_to(self, high: Self) -> u64;
        fn plus(self, offset: u64) -> Self;
        fn minus_one(self) -> Self;
    }
}

macro_rules! impl_whole {
    ($($type:ty)*) => {$(
        impl Whole for $type {}

        impl sealed::Offsets for $type {
            const ZERO: Self = 0;

            #[inline]
            fn distance_to(self, high: Self) -> u64 {
                high.abs_diff(self) as u64
            }

            #[inline]
            fn plus(self, offset: u64) -> Self {
                self.wrapping_add(offset as Self)
            }

            #[inline]
            fn minus_one(self) -> Self {
                self.wrapping_sub(1)
            }
        }
    )*};
}

impl_whole!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
