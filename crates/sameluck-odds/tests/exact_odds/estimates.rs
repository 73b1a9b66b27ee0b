//! How often the intervals hold the true mean, which each game's rules give by hand.

use sameluck_odds::Question;

use crate::toy;

/// Of 100 simulations: how many are called reliable, and how many of those miss `mean`.
fn trusted_and_missed(question: &Question, games: u64, mean: f64) -> (usize, usize) {
    let reports = (0..100).map(|seed| question.simulate(games, &seed.to_string()).unwrap());
    let trusted = Vec::from_iter(
        reports.filter(|report| report.reliable).map(|report| report.seats[0].interval().unwrap()),
    );
    (trusted.len(), trusted.iter().filter(|[low, high]| !(low..=high).contains(&&mean)).count())
}

#[test]
fn intervals_that_are_called_reliable_hold_the_mean() {
    let die = toy!(1, |toy, _, luck| toy.score = Some(luck.int(1, 6)));
    let number =
        toy!(1, |toy, _, luck| toy.score = Some(if luck.below(37) == 17 { 35 } else { -1 }));
    for (question, games, mean) in [(die, 100, 3.5), (number, 3000, -1.0 / 37.0)] {
        let (trusted, missed) = trusted_and_missed(&question, games, mean);
        assert!(trusted >= 95 && missed <= 4, "{trusted} trusted, {missed} missed");
    }
}

#[test]
fn a_rare_large_prize_is_noticed_even_where_no_game_has_won_it() {
    let by_ratio = toy!(1, |toy, _, luck| toy.score =
        Some(if luck.ratio(1, 10_000_000) { 5_000_000 } else { luck.int(-1, 0) }));
    let by_float = toy!(1, |toy, _, luck| toy.score =
        Some(if luck.next() < 0.001 { 499 } else { luck.int(-1, 0) }));
    let by_reels = toy!(1, |toy, _, luck| {
        let reels = [(); 5].map(|()| luck.below(40));
        toy.score = Some(if reels == [0; 5] { 50_000_000 } else { -(reels[0] % 2) });
    });
    for question in [by_ratio, by_float, by_reels] {
        assert!((0..10).all(|seed| !question.simulate(1000, &seed.to_string()).unwrap().reliable));
    }
}
