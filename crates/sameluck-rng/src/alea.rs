use crate::{DrawError, Generator, Seeded, generator::scaled};

const MULTIPLIER: u32 = 2_091_639;
const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// Johannes Baagøe's Alea, as the packages `alea` and `seedrandom` give it.
///
/// [`next`](Generator::next) is their `rng()`, and [`word`](Generator::word) is `uint32()`.
/// [`from_text`](Seeded::from_text) is `Alea(text)`; a number seeds it as its text does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alea {
    /// The last three outputs, oldest first.
    lags: [u32; 3],
    carry: u32,
}

impl Alea {
    /// The `alea` package's `Alea(a, b, …)`, with several seeds.
    pub fn from_seeds(seeds: &[&str]) -> Self {
        Self::mashed(seeds.chunks(1))
    }

    /// The packages' `fract53()` or `double()`: a fraction with 53 bits, from two words.
    #[inline]
    pub fn fract53(&mut self) -> f64 {
        self.next() + f64::from(self.word() >> 11) / (1_u64 << 53) as f64
    }

    /// Each seed comes in parts.
    fn mashed<'a>(seeds: impl IntoIterator<Item = &'a [&'a str]>) -> Self {
        let mut mash = Mash(f64::from(0xEFC8_249D_u32));
        let mut lags = [(); 3].map(|()| mash.absorb(&[" "]));
        for seed in seeds {
            lags = lags.map(|lag| lag.wrapping_sub(mash.absorb(seed)));
        }
        Self { lags, carry: 1 }
    }

    pub(crate) fn saved(&self) -> impl Iterator<Item = u32> {
        self.lags.into_iter().chain([self.carry])
    }

    pub(crate) fn restored(words: &[u32]) -> Option<Self> {
        // These two give one word for ever, on which a draw that tries again would never end.
        const STUCK: [[u32; 4]; 2] = [[0; 4], [u32::MAX, u32::MAX, u32::MAX, MULTIPLIER - 1]];
        let &[a, b, c, carry @ 0..MULTIPLIER] = words else { return None };
        (!STUCK.contains(&[a, b, c, carry])).then_some(Self { lags: [a, b, c], carry })
    }
}

/// Alea's hash, whose rounding errors are a part of its definition.
struct Mash(f64);

impl Mash {
    fn absorb(&mut self, parts: &[&str]) -> u32 {
        let wrapped = |number: f64| number as u64 as u32;
        for unit in parts.iter().flat_map(|part| part.encode_utf16()) {
            let product = 0.025_196_032_824_169_38 * (self.0 + f64::from(unit));
            let whole = f64::from(wrapped(product));
            let product = (product - whole) * whole;
            let whole = f64::from(wrapped(product));
            self.0 = whole + (product - whole) * TWO_TO_THE_32;
        }
        wrapped(self.0)
    }
}

impl Generator for Alea {
    #[inline]
    fn word(&mut self) -> u32 {
        let [a, b, c] = self.lags;
        let sum = u64::from(a) * u64::from(MULTIPLIER) + u64::from(self.carry);
        (self.lags, self.carry) = ([b, c, sum as u32], (sum >> 32) as u32);
        sum as u32
    }

    fn up_to_wide(&mut self, max: u64) -> Result<u64, DrawError> {
        scaled(self, max)
    }
}

impl Seeded for Alea {
    fn from_parts(parts: &[&str]) -> Self {
        Self::mashed([parts])
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self { lags: [word(), word(), word()], carry: 1 }
    }
}
