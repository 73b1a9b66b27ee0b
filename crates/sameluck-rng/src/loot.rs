use alloc::vec::Vec;

use crate::{DrawError, Generator, weights::whole_weights};

/// Up to here JavaScript holds a weight times the count exactly.
const MAX_WEIGHTS: u64 = 1 << 22;

/// Weights that are prepared once, so that a draw takes the same time however many there are.
///
/// ```
/// use sameluck_rng::{LootTable, Seeded, Sfc32, loot};
///
/// let chest = LootTable::new(&[0.9, 0.0, 0.1])?;
/// assert_ne!(loot(&mut Sfc32::from_text("a"), &chest)?, 1);
/// # Ok::<(), sameluck_rng::DrawError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LootTable {
    total: u64,
    /// Walker's alias method: how many times in `total` each index stands, and who takes its place.
    slots: Vec<(u64, usize)>,
}

impl LootTable {
    /// The table for these weights, which may be fractions. It takes at most 2²² of them.
    pub fn new(weights: &[f64]) -> Result<Self, DrawError> {
        let count = weights.len() as u64;
        if count > MAX_WEIGHTS {
            return Err(DrawError::TooWide);
        }
        let wholes = whole_weights(weights)?.into_iter().map(u64::from);
        let total = wholes.clone().sum();
        let mut slots = Vec::from_iter(wholes.map(|weight| weight * count).zip(0..));
        let (mut light, mut heavy): (Vec<_>, Vec<_>) =
            (0..slots.len()).partition(|&index| slots[index].0 < total);
        while let (Some(taker), Some(giver)) = (light.pop(), heavy.pop()) {
            slots[taker].1 = giver;
            slots[giver].0 -= total - slots[taker].0;
            if slots[giver].0 < total { light.push(giver) } else { heavy.push(giver) }
        }
        Ok(Self { total, slots })
    }
}

/// An index of the table's weights, each as likely as its weight. It makes two draws.
pub fn loot(generator: &mut impl Generator, table: &LootTable) -> Result<usize, DrawError> {
    let index = generator.below(table.slots.len())?;
    let (stands, alias) = table.slots[index];
    Ok([index, alias][generator.weighted(&[stands as u32, (table.total - stands) as u32])?])
}
