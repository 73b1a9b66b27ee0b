//! The few draws that all others are made of, with the log and the tape that tools use.

use sameluck_rng::{AnyGenerator, DrawError, Generator, Kind};

use super::{Chance, Draw, MAX_LOGGED_DRAWS, Odds};

/// Draws from one generator of a [`Chance`]. A host builds the rules' `luck` on it; `kind` is
/// the name that the log shows.
pub struct Draws<'a> {
    pub(super) chance: &'a mut Chance,
    pub(super) stream: usize,
}

impl Chance {
    /// Draws from the main generator.
    #[inline]
    pub fn draws(&mut self) -> Draws<'_> {
        Draws { chance: self, stream: 0 }
    }
}

impl Draws<'_> {
    /// Draws from the stream `name`.
    pub fn stream(&mut self, name: &str) -> Draws<'_> {
        Draws { stream: self.chance.open_stream(name), chance: self.chance }
    }

    /// A whole number from 0 to `n - 1`.
    #[inline]
    pub fn below(&mut self, kind: &'static str, n: i64) -> Result<i64, DrawError> {
        if n < 1 { Err(DrawError::Empty) } else { self.int(kind, 0, n - 1) }
    }

    /// Like [`below`](Self::below), but exactly unbiased.
    pub fn below_unbiased(&mut self, n: i64) -> Result<i64, DrawError> {
        let outcome = self.generator().below_unbiased(n)? as u32;
        Ok(self.observe("belowUnbiased", outcome, 0.0, || Odds::Uniform(n as u64)).into())
    }

    /// A whole number from `low` to `high`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn int(&mut self, kind: &'static str, low: i64, high: i64) -> Result<i64, DrawError> {
        let value = self.generator().int(low, high)?;
        if high.abs_diff(low) > u32::MAX.into() {
            self.observe(kind, 0, value as f64, || Odds::Continuous);
            return Ok(value);
        }
        let offset = (value - low) as u32;
        Ok(low
            + i64::from(
                self.observe(kind, offset, low as f64, || Odds::Uniform(high.abs_diff(low) + 1)),
            ))
    }

    /// A number from `low` up to `high`.
    pub fn float(&mut self, kind: &'static str, low: f64, high: f64) -> Result<f64, DrawError> {
        let value = self.generator().float(low, high)?;
        self.observe(kind, 0, value, || Odds::Continuous);
        Ok(value)
    }

    /// The generator's next 32 bits.
    pub(crate) fn word(&mut self, kind: &'static str) -> Result<u32, DrawError> {
        if self.chance.spec.kind() == Kind::Arduino {
            return Err(DrawError::TooWide);
        }
        let word = self.generator().word();
        self.observe(kind, 0, word.into(), || Odds::Continuous);
        Ok(word)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> Result<bool, DrawError> {
        let hit = self.generator().chance(probability)?;
        Ok(self.observe("chance", hit.into(), 0.0, || Odds::Chance(probability.clamp(0.0, 1.0)))
            == 1)
    }

    /// True `times` in `out_of`.
    pub fn ratio(&mut self, times: i64, out_of: i64) -> Result<bool, DrawError> {
        let hit = self.generator().ratio(times, out_of)?;
        let hits = times.clamp(0, out_of) as u64;
        Ok(self
            .observe("ratio", hit.into(), 0.0, || Odds::Weighted(vec![out_of as u64 - hits, hits]))
            == 1)
    }

    /// An index, each as likely as its weight.
    pub fn weighted(&mut self, weights: &[u32]) -> Result<usize, DrawError> {
        let index = self.generator().weighted(weights)? as u32;
        let odds = || Odds::Weighted(weights.iter().copied().map(u64::from).collect());
        Ok(self.observe("weighted", index, 0.0, odds) as usize)
    }

    /// For exact odds: an index, each as likely as its number of ways. Not all of them may be 0.
    pub(crate) fn weighted_by_ways(&mut self, kind: &'static str, ways: Vec<u64>) -> usize {
        let total: u64 = ways.iter().sum();
        let mut rest = ((self.generator().next() * total as f64) as u64).min(total - 1);
        let mut index = 0;
        while rest >= ways[index] {
            rest -= ways[index];
            index += 1;
        }
        self.observe(kind, index as u32, 0.0, || Odds::Weighted(ways)) as usize
    }

    /// An index below `length` that neither the log nor the tape knows of.
    pub(crate) fn unlogged_index(&mut self, length: usize) -> usize {
        (self.generator().next() * length as f64) as usize
    }

    /// The seed's text. The log shows the reading as a draw whose results cannot be listed.
    pub fn seed(&mut self) -> &str {
        self.observe("seed", 0, 0.0, || Odds::Continuous);
        &self.chance.seed
    }

    pub(crate) fn gathers(&self) -> bool {
        self.chance.watch.as_ref().is_some_and(|watch| watch.gathers)
    }

    pub(crate) fn is_faithful(&self) -> bool {
        self.chance.watch.as_ref().is_some_and(|watch| watch.faithful)
    }

    pub(crate) fn note_no_redeal(&mut self) {
        self.chance.no_redeal = true;
    }

    #[inline]
    fn generator(&mut self) -> &mut AnyGenerator {
        &mut self.chance.generators[self.stream].1
    }

    /// Logs a draw whose result is `base` plus its outcome, and lets the tape replace the outcome.
    #[inline]
    fn observe(
        &mut self,
        kind: &'static str,
        outcome: u32,
        base: f64,
        odds: impl FnOnce() -> Odds,
    ) -> u32 {
        if self.chance.watch.is_none() { outcome } else { self.log(kind, outcome, base, odds()) }
    }

    #[cold]
    fn log(&mut self, kind: &'static str, outcome: u32, base: f64, odds: Odds) -> u32 {
        let Some(watch) =
            self.chance.watch.as_mut().filter(|watch| watch.log.len() < MAX_LOGGED_DRAWS)
        else {
            return outcome;
        };
        let outcome_count = match &odds {
            Odds::Uniform(count) => *count,
            Odds::Weighted(weights) => weights.len() as u64,
            Odds::Chance(_) => 2,
            Odds::Continuous => 1,
        };
        let taped =
            watch.tape.get(watch.log.len()).filter(|&&taped| u64::from(taped) < outcome_count);
        let outcome = taped.copied().unwrap_or(outcome);
        let stream = (self.stream > 0).then(|| self.chance.generators[self.stream].0.clone());
        watch.log.push(Draw {
            stream,
            kind: kind.into(),
            odds,
            outcome,
            result: base + f64::from(outcome),
        });
        outcome
    }
}
