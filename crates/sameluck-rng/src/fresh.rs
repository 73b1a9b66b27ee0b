use core::fmt;

use crate::SeedText;

/// The operating system gave no random bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FreshSeedError(getrandom::Error);

impl fmt::Display for FreshSeedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the operating system gave no random bytes for a seed: {}", self.0)
    }
}

impl core::error::Error for FreshSeedError {}

/// A seed that nobody can guess: 16 bytes from the operating system, as 32 lower-case hex digits.
pub fn fresh_seed() -> Result<SeedText, FreshSeedError> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(FreshSeedError)?;
    Ok(SeedText::format(format_args!("{:032x}", u128::from_be_bytes(bytes))))
}
