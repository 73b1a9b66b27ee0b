use crate::{DrawError, Generator, Seeded, Sfc32, generator::scaled};

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// The default generator of David Bau's `seedrandom` 3, which is RC4 without its first 256 bytes.
///
/// [`next`](Generator::next) is the package's `rng()`, and `below(n)` is `Math.floor(rng() * n)`.
/// [`from_text`](Seeded::from_text) is `seedrandom(text)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seedrandom {
    table: [u8; 256],
    i: u8,
    j: u8,
}

impl Seedrandom {
    /// `seedrandom(number)`, which differs from the same digits as text. Write the number as
    /// JavaScript prints it, such as `42`, `-0.5` or `1e+21`.
    pub fn numeric(number: &str) -> Self {
        Self::from_parts(&[number, "\0"])
    }

    /// The package's `quick()`: a fraction with 32 bits.
    #[inline]
    pub fn quick(&mut self) -> f64 {
        f64::from(self.word()) / TWO_TO_THE_32
    }

    /// The package's `int32()`.
    #[inline]
    pub fn int32(&mut self) -> i32 {
        self.word() as i32
    }

    fn keyed(key: &[u8]) -> Self {
        let mut table = core::array::from_fn(|place| place as u8);
        let mut other = 0_u8;
        for (place, &byte) in (0..256).zip(key.iter().cycle()) {
            other = other.wrapping_add(table[place]).wrapping_add(byte);
            table.swap(place, other.into());
        }
        let mut generator = Self { table, i: 0, j: 0 };
        generator.bytes(256);
        generator
    }

    /// The next `count` bytes as one number, the first of them highest.
    #[inline]
    fn bytes(&mut self, count: usize) -> u64 {
        (0..count).fold(0, |number, _| {
            self.i = self.i.wrapping_add(1);
            let first = self.table[usize::from(self.i)];
            self.j = self.j.wrapping_add(first);
            let sum = first.wrapping_add(self.table[usize::from(self.j)]);
            self.table.swap(self.i.into(), self.j.into());
            number << 8 | u64::from(self.table[usize::from(sum)])
        })
    }

    pub(crate) fn saved(&self) -> impl Iterator<Item = u32> {
        self.table.into_iter().chain([self.i, self.j]).map(u32::from)
    }

    pub(crate) fn restored(words: &[u32]) -> Option<Self> {
        let (table, &[i, j]) = words.split_first_chunk::<256>()? else { return None };
        let mut seen = [false; 256];
        for &entry in table {
            *seen.get_mut(usize::try_from(entry).ok()?)? = true;
        }
        let i = i.try_into().ok()?;
        let j = j.try_into().ok()?;
        (seen == [true; 256]).then(|| Self { table: table.map(|entry| entry as u8), i, j })
    }
}

impl Generator for Seedrandom {
    #[inline]
    fn word(&mut self) -> u32 {
        self.bytes(4) as u32
    }

    /// Reads bytes as the digits of a fraction until it has 53 significant bits.
    #[inline]
    fn next(&mut self) -> f64 {
        let mut digits = self.bytes(7);
        let mut scale = (1_u64 << 56) as f64;
        while digits < 1 << 52 {
            (digits, scale) = (digits << 8 | self.bytes(1), scale * 256.0);
        }
        let spare_bits = digits.ilog2() - 52;
        (digits >> spare_bits << spare_bits) as f64 / scale
    }

    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        Ok(scaled(self, max.into())? as u32)
    }

    fn up_to_wide(&mut self, max: u64) -> Result<u64, DrawError> {
        scaled(self, max)
    }
}

impl Seeded for Seedrandom {
    fn from_parts(parts: &[&str]) -> Self {
        let mut key = [0_u8; 256];
        let mut length = 1;
        let mut smear = 0;
        let units = parts.iter().flat_map(|part| part.encode_utf16());
        for (place, unit) in (0..256).cycle().zip(units) {
            smear ^= key[place].wrapping_mul(19);
            key[place] = smear.wrapping_add(unit as u8);
            length = length.max(place + 1);
        }
        Self::keyed(&key[..length])
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::keyed([(); 8].map(|()| word().to_le_bytes()).as_flattened())
    }

    // A key has only the low byte of each character, so many names would share a stream.
    fn stream(seed: &str, name: &str) -> Self {
        let mut source = Sfc32::stream(seed, name);
        Self::from_words(|| source.word())
    }
}
