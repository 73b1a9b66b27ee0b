use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(super) const SIDE: u16 = 20;
pub(super) const CELLS: u16 = SIDE * SIDE;

/// `y * 20 + x`, where y grows downward.
pub(super) type Cell = u16;

/// The snake's cells. As JSON it is their list, from tail to head.
#[derive(Debug)]
pub(super) struct Body {
    cells: VecDeque<Cell>,
    /// The same cells, so that a tick need not search the list.
    taken: [bool; CELLS as usize],
}

impl Body {
    /// There are at least two cells.
    pub fn new(cells: &[Cell]) -> Self {
        let mut body = Self { cells: VecDeque::with_capacity(CELLS.into()), taken: [false; _] };
        cells.iter().for_each(|&cell| body.grow_to(cell));
        body
    }

    pub fn length(&self) -> u16 {
        self.cells.len() as u16
    }

    #[inline]
    pub fn head(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// The tail's cell is safe: fruit never lies there, so the tail moves away in time.
    #[inline]
    pub fn can_enter(&self, cell: Cell) -> bool {
        !self.taken[usize::from(cell)] || cell == self.cells[0]
    }

    #[inline]
    pub fn grow_to(&mut self, cell: Cell) {
        self.cells.push_back(cell);
        self.taken[usize::from(cell)] = true;
    }

    #[inline]
    pub fn move_to(&mut self, cell: Cell) {
        if let Some(tail) = self.cells.pop_front() {
            self.taken[usize::from(tail)] = false;
        }
        self.grow_to(cell);
    }

    /// The free cell that has `index` free cells before it.
    pub fn free_cell(&self, index: u16) -> Cell {
        // Whole rows are counted first, since a walk over every cell slows verifying by a fifth.
        let mut start = 0;
        let mut rest = usize::from(index);
        for row in self.taken.as_chunks::<{ SIDE as usize }>().0 {
            let free = usize::from(row.iter().map(|&taken| u8::from(!taken)).sum::<u8>());
            let Some(beyond) = rest.checked_sub(free) else { break };
            (start, rest) = (start + SIDE, beyond);
        }
        let mut free = (start..CELLS).filter(|&cell| !self.taken[usize::from(cell)]);
        free.nth(rest).expect("the index is below the number of free cells")
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.cells.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let cells = Vec::<Cell>::deserialize(deserializer)?;
        if !(2..=CELLS.into()).contains(&cells.len()) || cells.iter().any(|&cell| cell >= CELLS) {
            return Err(de::Error::custom("a snake needs 2 to 400 cells, each from 0 to 399"));
        }
        Ok(Self::new(&cells))
    }
}

#[cfg(test)]
mod tests {
    use sameluck::rng::{Generator, Seeded, Sfc32};

    use super::{Body, CELLS};

    #[test]
    fn free_cells_are_found_in_order_however_full_the_board_is() {
        let mut cells = Vec::from_iter(0..CELLS);
        let mut rng = Sfc32::from_text("body");
        for length in 2..cells.len() {
            rng.shuffle(&mut cells).unwrap();
            let body = Body::new(&cells[..length]);
            let mut free = cells[length..].to_vec();
            free.sort();
            assert_eq!(Vec::from_iter((0..free.len() as u16).map(|n| body.free_cell(n))), free);
        }
    }
}
