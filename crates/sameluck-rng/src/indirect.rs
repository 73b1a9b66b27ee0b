//! Generators behind `&mut`, a `Box` or `dyn`, with the numbers that they give by themselves.

use crate::{DrawError, Generator};

/// Any generator, as a trait object: `&mut dyn DynGenerator` is a [`Generator`] too.
///
/// Python's own `sample` is lost on the way, since a trait object has no generic method.
pub trait DynGenerator: sealed::Draws {}

impl<G: Generator> DynGenerator for G {}

/// Each draw that some generator makes in a way of its own, under two names.
macro_rules! own_draws {
    ($($name:ident $erased:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        mod sealed {
            use super::DrawError;

            pub trait Draws {
                $(fn $erased(&mut self, $($argument: $type),*) -> $result;)*
            }
        }

        impl<G: Generator> sealed::Draws for G {
            $(fn $erased(&mut self, $($argument: $type),*) -> $result { self.$name($($argument),*) })*
        }

        impl Generator for dyn DynGenerator + '_ {
            $(fn $name(&mut self, $($argument: $type),*) -> $result { self.$erased($($argument),*) })*
        }

        impl<G: Generator + ?Sized> Generator for &mut G {
            $(#[inline] fn $name(&mut self, $($argument: $type),*) -> $result { G::$name(self, $($argument),*) })*
            list_draws!();
        }

        #[cfg(feature = "alloc")]
        impl<G: Generator + ?Sized> Generator for alloc::boxed::Box<G> {
            $(#[inline] fn $name(&mut self, $($argument: $type),*) -> $result { G::$name(self, $($argument),*) })*
            list_draws!();
        }
    };
}

macro_rules! list_draws {
    () => {
        #[inline]
        fn shuffle<T>(&mut self, items: &mut [T]) -> Result<(), DrawError> {
            G::shuffle(self, items)
        }

        fn sample<'a, T>(
            &mut self,
            items: &'a mut [T],
            count: usize,
        ) -> Result<&'a mut [T], DrawError> {
            G::sample(self, items, count)
        }
    };
}

own_draws! {
    word erased_word() -> u32;
    next erased_next() -> f64;
    up_to erased_up_to(max: u32) -> Result<u32, DrawError>;
    up_to_unbiased erased_up_to_unbiased(max: u32) -> Result<u32, DrawError>;
    up_to_wide erased_up_to_wide(max: u64) -> Result<u64, DrawError>;
    fill_words erased_fill_words(words: &mut [u32]) -> ();
    weighted erased_weighted(weights: &[u32]) -> Result<usize, DrawError>;
}
