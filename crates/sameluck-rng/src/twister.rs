//! MT19937, the Mersenne Twister of Matsumoto and Nishimura.

use alloc::boxed::Box;

const WORDS: usize = 624;
const SHIFT: usize = 397;
const TOP_BIT: u32 = 1 << 31;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Twister {
    /// Boxed, or every `AnyGenerator` would take 2.5 KB.
    block: Box<[u32; WORDS]>,
    used: usize,
}

impl Twister {
    /// The authors' seeding from a list of words, which must not be empty.
    pub fn keyed(key: &[u32]) -> Self {
        let spread = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
        let mut block = Box::new([19_650_218; WORDS]);
        for place in 1..WORDS {
            block[place] = spread(block[place - 1], 1_812_433_253).wrapping_add(place as u32);
        }
        let mut places = (1..WORDS).cycle();
        let mut previous = block[0];
        let entries = key.iter().zip(0_u32..).cycle().take(key.len().max(WORDS));
        for ((word, index), place) in entries.zip(&mut places) {
            previous = (block[place] ^ spread(previous, 1_664_525)).wrapping_add(*word);
            previous = previous.wrapping_add(index);
            block[place] = previous;
        }
        for place in places.take(WORDS - 1) {
            previous = (block[place] ^ spread(previous, 1_566_083_941)).wrapping_sub(place as u32);
            block[place] = previous;
        }
        block[0] = TOP_BIT;
        Self { block, used: WORDS }
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        if self.used == WORDS {
            self.refill();
        }
        let word = self.block[self.used];
        self.used += 1;
        let word = word ^ (word >> 11);
        let word = word ^ ((word << 7) & 0x9D2C_5680);
        let word = word ^ ((word << 15) & 0xEFC6_0000);
        word ^ (word >> 18)
    }

    fn refill(&mut self) {
        let block = &mut *self.block;
        for place in 0..WORDS {
            let joined = block[place] & TOP_BIT | block[(place + 1) % WORDS] & !TOP_BIT;
            block[place] =
                block[(place + SHIFT) % WORDS] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_B0DF);
        }
        self.used = 0;
    }

    pub fn saved(&self) -> impl Iterator<Item = u32> {
        self.block.iter().copied().chain([self.used as u32])
    }

    pub fn restored(words: &[u32]) -> Option<Self> {
        let (block, &[used @ 0..=624]) = words.split_first_chunk::<WORDS>()? else { return None };
        // Without one of these bits it gives 0 for ever.
        let is_alive = block[0] >= TOP_BIT || block[1..].iter().any(|&word| word != 0);
        is_alive.then(|| Self { block: Box::new(*block), used: used as usize })
    }
}
