//! Text hashes. They run over UTF-16 code units, as JavaScript's `charCodeAt` loops do.

/// The 32-bit FNV-1a of `text`.
pub fn fnv1a(text: &str) -> u32 {
    fnv1a_of_parts(&[text])
}

/// bryc's cyrb128 of `text`.
pub fn cyrb128(text: &str) -> [u32; 4] {
    cyrb128_of_parts(&[text])
}

/// cyrb128 with its older ending, which holds only 96 bits.
pub fn cyrb128_old(text: &str) -> [u32; 4] {
    let [h1, h2, h3, h4] = Cyrb128::of(&[text]).mixed();
    [h1 ^ h2 ^ h3 ^ h4, h2 ^ h1, h3 ^ h1, h4 ^ h1]
}

pub(crate) fn fnv1a_of_parts(parts: &[&str]) -> u32 {
    code_units(parts).fold(0x811C_9DC5, |hash, unit| (hash ^ unit).wrapping_mul(0x0100_0193))
}

pub(crate) fn cyrb128_of_parts(parts: &[&str]) -> [u32; 4] {
    Cyrb128::of(parts).finish()
}

/// cyrb128 of a text so far, so that texts with the same start share its work.
#[derive(Clone, Copy)]
pub struct Cyrb128([u32; 4]);

impl Cyrb128 {
    const MULTIPLIERS: [u32; 4] = [597_399_067, 2_869_860_233, 951_274_213, 2_716_044_179];

    /// After the `parts`, joined.
    pub fn of(parts: &[&str]) -> Self {
        let start = Self([1_779_033_703, 3_144_134_277, 1_013_904_242, 2_773_480_762]);
        code_units(parts).fold(start, Self::and)
    }

    /// After one more UTF-16 code unit.
    #[inline]
    pub fn and(self, unit: u32) -> Self {
        let ([h1, h2, h3, h4], [m1, m2, m3, m4]) = (self.0, Self::MULTIPLIERS);
        let h1 = h2 ^ (h1 ^ unit).wrapping_mul(m1);
        let h2 = h3 ^ (h2 ^ unit).wrapping_mul(m2);
        let h3 = h4 ^ (h3 ^ unit).wrapping_mul(m3);
        Self([h1, h2, h3, h1 ^ (h4 ^ unit).wrapping_mul(m4)])
    }

    /// The hash.
    #[inline]
    pub fn finish(self) -> [u32; 4] {
        let [h1, h2, h3, h4] = self.mixed();
        let all = h1 ^ h2 ^ h3 ^ h4;
        [all, h2 ^ all, h3 ^ all, h4 ^ all]
    }

    #[inline]
    fn mixed(self) -> [u32; 4] {
        let ([h1, h2, h3, h4], [m1, m2, m3, m4]) = (self.0, Self::MULTIPLIERS);
        let h1 = (h3 ^ (h1 >> 18)).wrapping_mul(m1);
        let h2 = (h4 ^ (h2 >> 22)).wrapping_mul(m2);
        [h1, h2, (h1 ^ (h3 >> 17)).wrapping_mul(m3), (h2 ^ (h4 >> 19)).wrapping_mul(m4)]
    }
}

fn code_units(parts: &[&str]) -> impl Iterator<Item = u32> {
    parts.iter().flat_map(|part| part.encode_utf16()).map(u32::from)
}
