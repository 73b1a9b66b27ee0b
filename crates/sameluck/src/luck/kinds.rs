//! How items and dice are drawn for exact odds: once for each kind of item, and once for each set.
//!
//! A set is drawn from its lowest kind upwards: first which kind is the lowest, and then how often it
//! occurs. Each outcome is weighted by the number of ways to complete the set, so a set has exactly
//! one path, and that path has the set's probability.

use std::cmp::Ordering;

use crate::host::Draws;

/// The ways to draw one set must fit in a JSON number. A larger set is drawn in several parts.
const MAX_WAYS: u128 = 1 << 53;

/// Whether what is drawn can be drawn again.
#[derive(Clone, Copy, PartialEq)]
enum Supply {
    Dice,
    Cards,
}

impl Supply {
    /// The ways to draw `count` from `pool`.
    fn ways(self, pool: u64, count: u64) -> u128 {
        match self {
            Self::Dice => u128::from(pool).saturating_pow(count as u32),
            Self::Cards => binomial(pool, count),
        }
    }

    /// The ways in which exactly `times` of `count` are of a kind that has this `size`.
    fn ways_of_kind(self, size: u64, times: u64, count: u64) -> u128 {
        match self {
            Self::Dice => binomial(count, times),
            Self::Cards => binomial(size, times),
        }
    }
}

/// Any result above 2⁶⁴ stands for "too many".
fn binomial(pool: u64, count: u64) -> u128 {
    let Some(rest) = pool.checked_sub(count) else { return 0 };
    let mut ways = 1;
    for taken in 0..count.min(rest) {
        ways = ways * u128::from(pool - taken) / u128::from(taken + 1);
        if ways > u64::MAX.into() {
            break;
        }
    }
    ways
}

/// The faces of `count` dice, counted from 0.
pub(super) fn roll(draws: &mut Draws, count: usize, sides: usize) -> Vec<usize> {
    draw_kinds(draws, "roll", Supply::Dice, vec![1; sides], count)
}

/// One of `items`, which stands for all that `order` calls equal to it.
pub(super) fn pick<'a, T>(
    draws: &mut Draws,
    items: &'a [T],
    order: impl Fn(&T, &T) -> Ordering,
) -> &'a T {
    let mut items = Vec::from_iter(items);
    deal(draws, "pick_by", &mut items, 1, |one, other| order(one, other), |first| Some(*first))[0]
}

/// Removes `count` items, and leaves the rest sorted, so that equal bags are equal states.
///
/// In place of each it gives what `stand_in` makes of the first item of that kind, if anything.
/// Otherwise a seat could tell from its card how many others were dealt.
pub(super) fn deal<T>(
    draws: &mut Draws,
    name: &'static str,
    items: &mut Vec<T>,
    count: usize,
    order: impl Fn(&T, &T) -> Ordering,
    stand_in: impl Fn(&T) -> Option<T>,
) -> Vec<T> {
    if draws.is_faithful() {
        return deal_faithfully(draws, name, items, count, order);
    }
    sort(items, &order);
    let mut sizes = sizes_of_kinds(items, &order);
    let kinds = draw_kinds(draws, name, Supply::Cards, sizes.clone(), count);
    let take = |kind: usize| {
        let start = sizes[..kind].iter().sum::<u64>() as usize;
        sizes[kind] -= 1;
        let first = stand_in(&items[start]);
        let last = items.remove(start + sizes[kind] as usize);
        first.unwrap_or(last)
    };
    kinds.into_iter().map(take).collect()
}

/// Makes the same draws as [`deal`], but removes any item of each kind, in the way that real play does.
fn deal_faithfully<T>(
    draws: &mut Draws,
    name: &'static str,
    items: &mut Vec<T>,
    count: usize,
    order: impl Fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let by_item = |&one: &usize, &other: &usize| order(&items[one], &items[other]);
    let mut places = Vec::from_iter(0..items.len());
    sort(&mut places, by_item);
    let mut kind_at = vec![0; items.len()];
    for (kind, alike) in places.chunk_by(|one, other| by_item(one, other).is_eq()).enumerate() {
        alike.iter().for_each(|&place| kind_at[place] = kind);
    }
    let mut kinds = draw_kinds(draws, name, Supply::Cards, sizes_of_kinds(&places, by_item), count);
    let mut hand = Vec::new();
    while !kinds.is_empty() {
        let kind = kinds.swap_remove(draws.unlogged_index(kinds.len()));
        let alike = Vec::from_iter((0..items.len()).filter(|&place| kind_at[place] == kind));
        let place = alike[draws.unlogged_index(alike.len())];
        kind_at.swap_remove(place);
        hand.push(items.swap_remove(place));
    }
    hand
}

/// A stable sort by insertion, since the standard one would add kilobytes to a module.
pub(super) fn sort<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    for next in 1..items.len() {
        if order(&items[next - 1], &items[next]).is_gt() {
            let place = items[..next].partition_point(|item| order(item, &items[next]).is_le());
            items[place..=next].rotate_right(1);
        }
    }
}

fn sizes_of_kinds<T>(sorted: &[T], order: impl Fn(&T, &T) -> Ordering) -> Vec<u64> {
    let kinds = sorted.chunk_by(|one, other| order(one, other).is_eq());
    kinds.map(|alike| alike.len() as u64).collect()
}

/// Draws `count` times among kinds of these `sizes`, and gives the kind of each.
fn draw_kinds(
    draws: &mut Draws,
    name: &'static str,
    supply: Supply,
    mut sizes: Vec<u64>,
    count: usize,
) -> Vec<usize> {
    let mut kinds = Vec::new();
    while kinds.len() < count {
        let pool = sizes.iter().sum();
        let fitting =
            (1..=(count - kinds.len()) as u64).take_while(|&n| supply.ways(pool, n) <= MAX_WAYS);
        let mut left = fitting.last().unwrap_or(1);
        let mut lowest = 0;
        while left > 0 {
            let (kind, times) = draw_lowest(draws, name, supply, &sizes[lowest..], left);
            lowest += kind;
            kinds.extend(std::iter::repeat_n(lowest, times as usize));
            if supply == Supply::Cards {
                sizes[lowest] -= times;
            }
            lowest += 1;
            left -= times;
        }
    }
    kinds
}

/// The lowest kind in a set of `count`, and how often it occurs.
fn draw_lowest(
    draws: &mut Draws,
    name: &'static str,
    supply: Supply,
    sizes: &[u64],
    count: u64,
) -> (usize, u64) {
    let mut pool = sizes.iter().sum();
    let ways_to_be_lowest = |&size: &u64| {
        pool -= size;
        (supply.ways(pool + size, count) - supply.ways(pool, count)) as u64
    };
    let kind = draws.weighted_by_ways(name, sizes.iter().map(ways_to_be_lowest).collect());
    if count == 1 {
        return (kind, 1);
    }
    let higher = sizes[kind + 1..].iter().sum();
    let ways_to_occur = |times| {
        let own = supply.ways_of_kind(sizes[kind], times, count);
        own.saturating_mul(supply.ways(higher, count - times)) as u64
    };
    let more = draws.weighted_by_ways(name, (1..=count).map(ways_to_occur).collect());
    (kind, 1 + more as u64)
}
