use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{CELLS, Cell};

/// The snake's cells. As JSON it is their list, from tail to head.
#[derive(Debug)]
pub(super) struct Body {
    cells: VecDeque<Cell>,
    /// A bit for each cell, so that a tick need not search the list.
    taken: [u64; CELLS.div_ceil(64) as usize],
}

impl Body {
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut body =
            Self { cells: VecDeque::with_capacity(CELLS.into()), taken: Default::default() };
        cells.into_iter().for_each(|cell| body.grow_to(cell));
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
        self.taken[usize::from(cell / 64)] >> (cell % 64) & 1 == 0 || cell == self.cells[0]
    }

    #[inline]
    pub fn grow_to(&mut self, cell: Cell) {
        self.cells.push_back(cell);
        self.flip(cell);
    }

    #[inline]
    pub fn move_to(&mut self, cell: Cell) {
        if let Some(tail) = self.cells.pop_front() {
            self.flip(tail);
        }
        self.grow_to(cell);
    }

    /// The free cell that has `index` free cells before it.
    pub fn free_cell(&self, index: u16) -> Cell {
        let (mut word, mut rest) = (0, u32::from(index));
        while rest >= self.taken[word].count_zeros() {
            rest -= self.taken[word].count_zeros();
            word += 1;
        }
        let free = (0..rest).fold(!self.taken[word], |free, _| free & (free - 1));
        word as u16 * 64 + free.trailing_zeros() as u16
    }

    #[inline]
    fn flip(&mut self, cell: Cell) {
        self.taken[usize::from(cell / 64)] ^= 1 << (cell % 64);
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
        if cells.is_empty() || cells.iter().any(|&cell| cell >= CELLS) {
            return Err(de::Error::custom("a snake needs cells from 0 to 399"));
        }
        Ok(Self::new(cells))
    }
}
