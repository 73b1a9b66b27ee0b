use sameluck_rng::unstable::{Cyrb128, vectorised};
use sameluck_rng::{Generator, Sfc32};

/// A bot's luck at a step is sfc32 for the game's seed, this, and the step in decimal.
pub(super) const BOT_INFIX: &str = "\0bot\0";

/// The last two digits of 100 steps, as text, and more to fill the last vector.
const DIGITS: [[u32; 112]; 2] = {
    let mut digits = [[b'0' as u32; 112]; 2];
    let mut step = 0;
    while step < 100 {
        digits[0][step] += step as u32 / 10;
        digits[1][step] += step as u32 % 10;
        step += 1;
    }
    digits
};

/// What the bot `random` picks in one game, without the cost of a [`Chance`](super::Chance) a step.
/// It hashes 100 steps at once, on vector instructions: one at a time, random Pig takes 1.6 times as long.
pub struct RandomBot {
    before_step: Cyrb128,
    /// The first word of its luck at 100 steps from `first_step`.
    words: [u32; 112],
    first_step: u64,
}

impl RandomBot {
    /// The bot for the game of `seed`.
    pub fn new(seed: &str) -> Self {
        let before_step = Cyrb128::of(&[seed, BOT_INFIX]);
        let mut bot = Self { before_step, words: [0; 112], first_step: 0 };
        bot.move_to(0);
        bot
    }

    /// The index that it picks from `count` actions; `None` if there are none.
    #[inline]
    pub fn pick(&mut self, step: u64, count: usize) -> Option<usize> {
        if step.checked_sub(self.first_step).is_none_or(|offset| offset >= 100) {
            self.move_to(step / 100);
        }
        Word(self.words[(step - self.first_step) as usize]).below(count).ok()
    }

    #[cold]
    fn move_to(&mut self, hundreds: u64) {
        let start = with_digits(self.before_step, hundreds);
        vectorised(
            #[inline(always)]
            || {
                for ((word, tens), units) in self.words.iter_mut().zip(DIGITS[0]).zip(DIGITS[1]) {
                    let has_tens = hundreds > 0 || tens > b'0'.into();
                    let hash = if has_tens { start.and(tens) } else { start };
                    *word = Sfc32::new(hash.and(units).finish()).word();
                }
            },
        );
        self.first_step = 100 * hundreds;
    }
}

/// 0 has no digits here.
fn with_digits(hash: Cyrb128, number: u64) -> Cyrb128 {
    match number {
        0 => hash,
        _ => with_digits(hash, number / 10).and(u32::from(b'0') + (number % 10) as u32),
    }
}

/// Enough of a generator for one draw.
struct Word(u32);

impl Generator for Word {
    #[inline]
    fn word(&mut self) -> u32 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use crate::host::{Chance, RandomBot};

    #[test]
    fn it_picks_what_a_bots_luck_gives() {
        let mut bot = RandomBot::new("é:7");
        for step in (0..1200).chain([5, 99_999, 100_000, u64::MAX, 0]) {
            for count in [1, 2, 52, 3 << 21] {
                let expected = Chance::for_bot("é:7", step).draws().below("pick", count).unwrap();
                assert_eq!(bot.pick(step, count as usize), Some(expected as usize), "{step}");
            }
        }
        assert_eq!(bot.pick(0, 0), None);
    }
}
