//! Lets the draws that are written for any [`Generator`] run on [`Draws`], where tools see each part.

use sameluck_rng::{DrawError, Generator};

use super::Draws;

pub(crate) struct AsGenerator<'a, 'b> {
    pub draws: &'a mut Draws<'b>,
    /// The name that the log shows.
    pub kind: &'static str,
}

impl Generator for AsGenerator<'_, '_> {
    fn word(&mut self) -> u32 {
        (self.next() * 4_294_967_296.0) as u32
    }

    fn next(&mut self) -> f64 {
        self.draws.float(self.kind, 0.0, 1.0).unwrap_or_default()
    }

    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        Ok(self.draws.int(self.kind, 0, max.into())? as u32)
    }

    fn up_to_unbiased(&mut self, max: u32) -> Result<u32, DrawError> {
        Ok(self.draws.below_unbiased(i64::from(max) + 1)? as u32)
    }

    fn weighted(&mut self, weights: &[u32]) -> Result<usize, DrawError> {
        self.draws.weighted(weights)
    }
}
