//! Runs a plain loop on the widest vector instructions that the processor has.

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod chosen {
    cpufeatures::new!(has_avx512, "avx512f");
    cpufeatures::new!(has_avx2, "avx2");

    #[target_feature(enable = "avx512f")]
    fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx2")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Calls `work`, which must be `#[inline(always)]` to be compiled for each instruction set.
    #[inline]
    #[allow(unsafe_code)]
    pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
        if has_avx512::get() {
            // SAFETY: the processor and the system were just found to support AVX-512.
            unsafe { with_avx512(work) }
        } else if has_avx2::get() {
            // SAFETY: the processor and the system were just found to support AVX2.
            unsafe { with_avx2(work) }
        } else {
            work()
        }
    }
}

/// Elsewhere the target's baseline, such as NEON, is all there is to choose.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
mod chosen {
    /// Calls `work`.
    #[inline]
    pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub use chosen::vectorised;
