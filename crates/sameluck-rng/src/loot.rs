use alloc::vec::Vec;

use crate::{DrawError, Generator, whole_weights};

/// Weights that are prepared once, so that a draw takes the same time however many there are.
///
/// ```
/// use sameluck_rng::{LootTable, Seeded, Sfc32, loot};
///
/// let chest = LootTable::new(&[0.9, 0.0, 0.1])?;
/// assert_ne!(loot(&mut Sfc32::from_text("a"), &chest)?, 1);
/// # Ok::<(), sameluck_rng::DrawError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct LootTable {
    /// Walker's alias method: for each index, how likely it is to stand, and who takes its place.
    slots: Vec<(f64, usize)>,
}

impl LootTable {
    /// The table for these weights, which may be fractions.
    pub fn new(weights: &[f64]) -> Result<Self, DrawError> {
        let weights = whole_weights(weights)?;
        let (count, total) = (weights.len(), weights.iter().sum::<u64>() as f64);
        let mut shares = Vec::from_iter(weights.iter().map(|&weight| weight as f64 * count as f64));
        let mut slots = Vec::from_iter((0..count).map(|index| (1.0, index)));
        let (mut light, mut heavy): (Vec<_>, Vec<_>) = (0..count).partition(|&i| shares[i] < total);
        while let (Some(taker), Some(giver)) = (light.pop(), heavy.pop()) {
            slots[taker] = (shares[taker] / total, giver);
            shares[giver] -= total - shares[taker];
            if shares[giver] < total { light.push(giver) } else { heavy.push(giver) }
        }
        Ok(Self { slots })
    }
}

/// An index of the table's weights, each as likely as its weight. It makes two draws.
pub fn loot(generator: &mut impl Generator, table: &LootTable) -> Result<usize, DrawError> {
    let index = generator.below(table.slots.len())?;
    let (stands, alias) = table.slots[index];
    Ok(if generator.chance(stands)? { index } else { alias })
}
