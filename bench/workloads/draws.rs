//! Our draws beside those of `rand`'s `SmallRng` and of `fastrand`.

use std::hint::black_box;
use std::time::Instant;

use rand::{Rng, RngExt, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use sameluck_rng::{Mulberry32, Seeded, Sfc32};
use serde_json::{Value, json};

const ROLLS: usize = 1000;
const FILL_BYTES: usize = 16 * 1024;

/// Nanoseconds for `work`: the best of some short rounds, which other programs disturb least.
#[inline(never)]
fn time<G, T>(mut rng: G, mut data: T, work: impl Fn(&mut G, &mut T)) -> f64 {
    const CALLS: u32 = 100;
    let round = |_| {
        let start = Instant::now();
        for _ in 0..CALLS {
            work(black_box(&mut rng), black_box(&mut data));
        }
        start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    };
    (0..10).map(round).fold(f64::INFINITY, f64::min)
}

/// Nanoseconds for a die roll, a shuffle and a fill.
fn measure<G: Clone>(
    rng: G,
    roll: impl Fn(&mut G) -> u32,
    shuffle: impl Fn(&mut G, &mut [u8]),
    fill: impl Fn(&mut G, &mut [u8]),
) -> [f64; 3] {
    let rolls = time(rng.clone(), 0, |shared, last| {
        let mut rng = shared.clone();
        // Each roll is kept, so that the compiler cannot make several at once.
        (0..ROLLS).for_each(|_| *last = black_box(roll(&mut rng)));
        *shared = rng;
    });
    [
        rolls / ROLLS as f64,
        time(rng.clone(), Vec::from_iter(0..52), |rng, deck| shuffle(rng, deck)),
        time(rng, vec![0; FILL_BYTES], |rng, bytes| fill(rng, bytes)),
    ]
}

fn ours<G: Seeded + Clone>(fill: impl Fn(&mut G, &mut [u8])) -> [f64; 3] {
    let roll = |rng: &mut G| rng.int(1, 6).unwrap();
    measure(G::from_number(1), roll, |rng, deck| rng.shuffle(deck).unwrap(), fill)
}

fn small_rng() -> [f64; 3] {
    measure(
        SmallRng::seed_from_u64(1),
        |rng| rng.random_range(1..=6),
        |rng, deck| deck.shuffle(rng),
        SmallRng::fill_bytes,
    )
}

fn fastrand() -> [f64; 3] {
    measure(
        fastrand::Rng::with_seed(1),
        |rng| rng.u32(1..=6),
        fastrand::Rng::shuffle,
        fastrand::Rng::fill,
    )
}

pub fn measure_all() -> Value {
    let mut best = [[f64::INFINITY; 3]; 4];
    // The generators take turns, so that a busy spell slows them all alike.
    for _ in 0..300 {
        let turn = [small_rng(), fastrand(), ours(Mulberry32::fill_bytes), ours(Sfc32::fill_bytes)];
        for (best, time) in best.as_flattened_mut().iter_mut().zip(turn.as_flattened()) {
            *best = best.min(*time);
        }
    }
    json!({"SmallRng": best[0], "fastrand": best[1], "mulberry32": best[2], "sfc32": best[3]})
}
