use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(super) const SIDE: u16 = 20;
pub(super) const CELLS: u16 = SIDE * SIDE;

/// `y * 20 + x`, where y grows downward.
pub(super) type Cell = u16;

const RING: usize = CELLS.next_power_of_two() as usize;

/// The snake's cells. As JSON it is their list, from tail to head.
#[derive(Debug)]
pub(super) struct Body {
    /// The cells are at `length` places from `first` on, modulo its size.
    ring: [Cell; RING],
    first: u16,
    length: u16,
    /// These repeat what the ring holds, so that a tick need not wait for it or search it.
    tail: Cell,
    head: Cell,
    taken: [bool; RING],
}

impl Body {
    /// There are at least two cells.
    pub fn new(cells: &[Cell]) -> Self {
        let (ring, taken) = ([0; RING], [false; RING]);
        let mut body = Self { ring, first: 0, length: 0, tail: cells[0], head: 0, taken };
        cells.iter().for_each(|&cell| body.grow_to(cell));
        body
    }

    pub fn length(&self) -> u16 {
        self.length
    }

    #[inline]
    pub fn head(&self) -> Cell {
        self.head
    }

    /// The tail's cell is safe: fruit never lies there, so the tail moves away in time.
    #[inline]
    pub fn can_enter(&self, cell: Cell) -> bool {
        !self.taken[wrap(cell)] || cell == self.tail
    }

    #[inline]
    pub fn grow_to(&mut self, cell: Cell) {
        self.ring[wrap(self.first.wrapping_add(self.length))] = cell;
        self.taken[wrap(cell)] = true;
        (self.head, self.length) = (cell, self.length + 1);
    }

    #[inline]
    pub fn move_to(&mut self, cell: Cell) {
        // All is read before anything is written, since some processors hold a read back until
        // they know where each earlier write goes.
        let Self { first, length, tail, .. } = *self;
        let second = first.wrapping_add(1);
        (self.first, self.tail, self.head) = (second, self.ring[wrap(second)], cell);
        self.ring[wrap(first.wrapping_add(length))] = cell;
        self.taken[wrap(tail)] = false;
        self.taken[wrap(cell)] = true;
    }

    /// The free cell that has `index` free cells before it.
    pub fn free_cell(&self, index: u16) -> Cell {
        let taken = self.taken.as_chunks::<8>().0.as_chunks::<8>().0;
        // A byte for each cell, 1 if it is free, so that one addition counts eight at once.
        let free = |cells: &[bool; 8]| u64::from_le_bytes(cells.map(u8::from)) ^ ONES;
        let (mut block, mut rest, mut before) = (0, u64::from(index), 0);
        for cells in &taken[..usize::from(CELLS / 64)] {
            before += sums(cells.iter().map(free).sum()) >> 56;
            if before <= u64::from(index) {
                (block, rest) = (block + 1, u64::from(index) - before);
            }
        }
        let eighths = taken[block].each_ref().map(free);
        let (eighth, rest) =
            locate(u64::from_le_bytes(eighths.map(|e| (sums(e) >> 56) as u8)), rest);
        (64 * block + 8 * eighth + locate(eighths[eighth], rest).0) as Cell
    }
}

const ONES: u64 = u64::MAX / 0xFF;

/// Each byte plus all lower ones.
fn sums(bytes: u64) -> u64 {
    bytes.wrapping_mul(ONES)
}

/// Which of eight counts holds the item `index`, and its index there. They add up to less than 128.
fn locate(counts: u64, index: u64) -> (usize, u64) {
    let beyond = (sums(counts) + ONES * (0x7F - index)) & (ONES << 7);
    let place = beyond.trailing_zeros() / 8 % 8;
    (place as usize, index - (sums(counts) << 8 >> (8 * place) & 0xFF))
}

#[inline]
fn wrap(place: u16) -> usize {
    usize::from(place) % RING
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let places = (0..self.length()).map(|offset| wrap(self.first.wrapping_add(offset)));
        serializer.collect_seq(places.map(|place| self.ring[place]))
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
        let (mut cells, mut rng) = (Vec::from_iter(0..CELLS), Sfc32::from_text("body"));
        for length in 2..cells.len() {
            rng.shuffle(&mut cells).unwrap();
            let (body, mut free) = (Body::new(&cells[..length]), cells[length..].to_vec());
            free.sort();
            assert_eq!(Vec::from_iter((0..free.len() as u16).map(|n| body.free_cell(n))), free);
        }
    }
}
