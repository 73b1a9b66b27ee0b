use sameluck::Luck;

use super::{Button, Cell, SIDE, Snake, WAYS};

/// Heads for the fruit by the safe cell that is nearest to it, and looks no further.
pub(super) fn greedy(snake: &Snake, _: &[Button], luck: &mut Luck, _: &mut ()) -> Button {
    let Some(fruit) = snake.fruit else { return Button::None };
    let mut ways = WAYS;
    // A fixed order between equal ways could circle for ever.
    luck.shuffle(&mut ways);
    let safe_ways = ways.into_iter().filter(|way| !way.reverses(snake.heading)).filter_map(|way| {
        let cell = way.next_cell(snake.body.head()).filter(|&cell| snake.body.can_enter(cell))?;
        Some((way, distance(cell, fruit)))
    });
    match safe_ways.min_by_key(|&(way, distance)| (distance, way != snake.heading)) {
        Some((way, _)) if way != snake.heading => way,
        _ => Button::None,
    }
}

fn distance(a: Cell, b: Cell) -> u16 {
    (a % SIDE).abs_diff(b % SIDE) + (a / SIDE).abs_diff(b / SIDE)
}
