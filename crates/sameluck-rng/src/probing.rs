use crate::{DrawError, Generator};

const FREE: u8 = u8::MAX;

/// Deals a memory board as a well-known Arduboy game does: each card goes to the first free cell
/// from a random one on. The deal is biased, so use it only to match that game.
///
/// Each cell gets its pair's number, from 0. A board of more than 510 cells is
/// [`TooWide`](DrawError::TooWide).
pub fn probing_deal(generator: &mut impl Generator, board: &mut [u8]) -> Result<(), DrawError> {
    if board.len() > 2 * usize::from(FREE) {
        return Err(DrawError::TooWide);
    }
    board.fill(FREE);
    for card in 0..board.len() {
        let mut cell = generator.below(board.len())?;
        while board[cell] != FREE {
            cell = if cell + 1 == board.len() { 0 } else { cell + 1 };
        }
        board[cell] = (card / 2) as u8;
    }
    Ok(())
}
