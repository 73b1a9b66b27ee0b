use wasmi::ResourceLimiter;
use wasmi::errors::{LimiterError, MemoryError, TableError};

const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// Traps on growth past the budget, since rules could shrug off a `memory.grow` that only fails.
///
/// wasmi's own limiter would also trap where a slice of fuel happens to end at a `memory.grow`,
/// and so reject an honest replay.
pub(super) struct Limiter {
    pub memory_bytes: usize,
}

fn allow_if(is_fine: bool) -> Result<(), LimiterError> {
    if is_fine { Ok(()) } else { Err(LimiterError::ResourceLimiterDeniedAllocation) }
}

impl ResourceLimiter for Limiter {
    fn memory_growing(
        &mut self,
        _: usize,
        bytes: usize,
        _: Option<usize>,
    ) -> Result<bool, LimiterError> {
        allow_if(bytes <= self.memory_bytes).map(|()| true)
    }

    fn memory_grow_failed(&mut self, error: &MemoryError) -> Result<(), LimiterError> {
        allow_if(matches!(error, MemoryError::OutOfFuel { .. }))
    }

    fn table_growing(
        &mut self,
        _: usize,
        elements: usize,
        _: Option<usize>,
    ) -> Result<bool, LimiterError> {
        allow_if(elements <= MAX_TABLE_ELEMENTS).map(|()| true)
    }

    fn table_grow_failed(&mut self, error: &TableError) -> Result<(), LimiterError> {
        allow_if(matches!(error, TableError::OutOfFuel { .. }))
    }

    fn instances(&self) -> usize {
        1
    }

    fn tables(&self) -> usize {
        1
    }

    fn memories(&self) -> usize {
        1
    }
}
