//! Pairwise statistics on fixed seeds. Each check is also shown to fail what it should.

use sameluck_rng::{AnyGenerator, DrawError, Generator, Kind, Recipe, fnv1a, probing_deal};

/// How many standard deviations a sound generator's statistic may be off.
const TOLERANCE: f64 = 5.0;

fn start(kind: Kind, seed: &str) -> AnyGenerator {
    Recipe::new(kind).start(seed).unwrap()
}

/// Pearson's chi-squared against equal counts, in standard deviations (after Wilson and Hilferty).
fn deviation(counts: &[u32]) -> f64 {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    let squares = counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected);
    let freedom = (counts.len() - 1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    (((squares.sum::<f64>() / freedom).cbrt() - (1.0 - variance)) / variance.sqrt()).abs()
}

const CELLS: usize = 24;
type Board = [u8; CELLS];

/// In a fair deal, each pair is as likely to lie in any two cells as in any other two.
fn worst_pair(kind: Kind, deal: impl Fn(&mut AnyGenerator, &mut Board)) -> f64 {
    let mut rng = start(kind, "boards");
    let mut counts = [[0; CELLS * (CELLS - 1) / 2]; CELLS / 2];
    for _ in 0..20_000 {
        let mut board = std::array::from_fn(|card| card as u8 / 2);
        deal(&mut rng, &mut board);
        let mut seen_at = [None; CELLS / 2];
        for (cell, pair) in board.into_iter().map(usize::from).enumerate() {
            if let Some(earlier) = seen_at[pair].replace(cell) {
                counts[pair][cell * (cell - 1) / 2 + earlier] += 1;
            }
        }
    }
    counts.iter().map(|counts| deviation(counts)).fold(0.0, f64::max)
}

#[test]
fn shuffles_are_uniform() {
    for &kind in Kind::ALL {
        let worst = worst_pair(kind, |rng, board| rng.shuffle(board).unwrap());
        assert!(worst < TOLERANCE, "{kind:?}: {worst}");
    }
}

#[test]
fn samples_are_uniform() {
    let worst = worst_pair(Kind::Sfc32, |rng, board| _ = rng.sample(board, CELLS).unwrap());
    assert!(worst < TOLERANCE, "{worst}");
}

#[test]
fn the_probing_dealer_is_not_uniform() {
    let worst = worst_pair(Kind::Arduino, |rng, board| probing_deal(rng, board).unwrap());
    assert!(worst > 2.0 * TOLERANCE, "{worst}");
}

#[test]
fn swapping_with_any_cell_is_not_uniform() {
    let worst = worst_pair(Kind::Sfc32, |rng, board| {
        (0..CELLS).for_each(|cell| board.swap(cell, rng.below(CELLS).unwrap()));
    });
    assert!(worst > 2.0 * TOLERANCE, "{worst}");
}

/// Over many pairs of generators, each of the one's first draws must say nothing about any of the
/// other's. Comparing different positions also finds a sequence that is just shifted.
fn worst_correlation(trials: u32, pair: impl Fn(u32) -> [AnyGenerator; 2]) -> f64 {
    const DRAWS: usize = 3;
    // A word's high bits make `next`, and its low bits show another weakness.
    let views: [fn(&mut AnyGenerator) -> usize; 2] =
        [|rng| (rng.next() * 8.0) as usize, |rng| rng.word() as usize % 8];
    let mut counts = [[[0; 64]; DRAWS * DRAWS]; 2];
    for trial in 0..trials {
        let pair = pair(trial);
        for (view, counts) in views.iter().zip(&mut counts) {
            let [a, b] = pair.clone().map(|mut rng| [(); DRAWS].map(|()| view(&mut rng)));
            for (index, counts) in counts.iter_mut().enumerate() {
                counts[8 * a[index / DRAWS] + b[index % DRAWS]] += 1;
            }
        }
    }
    counts.as_flattened().iter().map(|counts| deviation(counts)).fold(0.0, f64::max)
}

fn date(day: u32) -> String {
    let first = jiff::civil::date(2026, 1, 1);
    first.checked_add(jiff::Span::new().days(day)).unwrap().to_string()
}

#[test]
fn streams_and_forks_are_uncorrelated_from_their_first_draw() {
    for &kind in Kind::ALL {
        let check = |what: &str, pair: &dyn Fn(u32) -> [AnyGenerator; 2]| {
            // These two are slow to seed.
            let trials = if matches!(kind, Kind::Python | Kind::Seedrandom) { 800 } else { 4000 };
            let worst = worst_correlation(trials, pair);
            assert!(worst < TOLERANCE, "{kind:?}, {what}: {worst}");
        };
        let stream = |seed: &str, name| AnyGenerator::stream(kind, seed, name);
        check("two names", &|day| ["a", "b"].map(|name| stream(&date(day), name)));
        check("two dates", &|day| [day, day + 1].map(|day| stream(&date(day), "a")));
        check("two numbers", &|n| [n, n + 1].map(|n| stream(&n.to_string(), "a")));
        // Java's own first draw is nearly the same for all dates, which would fail any partner.
        let seed = |day| if kind == Kind::Java { fnv1a(&date(day)).to_string() } else { date(day) };
        check("stream and seed", &|day| [stream(&seed(day), ""), start(kind, &seed(day))]);
        check("two forks", &|n| {
            let mut parent = start(kind, &n.to_string());
            [parent.fork(), parent.fork()]
        });
        check("fork and parent", &|day| {
            let mut parent = start(kind, &date(day));
            [parent.fork(), parent]
        });
    }
}

#[test]
fn generators_that_share_a_seed_are_correlated() {
    for offset in 0..3 {
        let worst = worst_correlation(4000, |day| {
            let mut pair = [(); 2].map(|()| AnyGenerator::stream(Kind::Sfc32, &date(day), "a"));
            pair[1].fill_words(&mut vec![0; offset]);
            pair
        });
        assert!(worst > 2.0 * TOLERANCE, "{offset} draws apart: {worst}");
    }
}

#[test]
fn below_unbiased_is_uniform_where_below_is_not() {
    type Draw = fn(&mut AnyGenerator, u32) -> Result<u32, DrawError>;
    // With three results to four words, `below` gives a third of them double the chance: every
    // third result, or for arduino the lowest third.
    for (kind, n) in [(Kind::Sfc32, 3 << 30), (Kind::Arduino, 3 << 29)] {
        let measure = |draw: Draw| {
            let mut rng = start(kind, "bias");
            let mut counts = [0; 9];
            for _ in 0..10_000 {
                let value = draw(&mut rng, n).unwrap();
                counts[(value / (n / 3) * 3 + value % 3) as usize] += 1;
            }
            deviation(&counts)
        };
        assert!(measure(Generator::below_unbiased) < TOLERANCE, "{kind:?}");
        assert!(measure(Generator::below) > 2.0 * TOLERANCE, "{kind:?}");
    }
}
