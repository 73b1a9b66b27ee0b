//! `points`, `mergeKey` and floats.

use sameluck::Luck;
use sameluck_odds::{Cause, Limits, Method, Unlisted};

use crate::{Toy, assert_refused, mean, toy};

/// A toy whose points are its `secret`, and whose key is `$key`.
macro_rules! keyed {
    ($actions:expr, $step:expr, $key:expr) => {
        toy!(
            |_| Toy { at: 1, ..Toy::default() },
            $actions,
            $step,
            const POINTS: Option<fn(&Self) -> Vec<i64>> = Some(|game| vec![game.0.secret]);,
            const MERGE_KEY: Option<fn(&Self) -> String> = Some(|game| {
                let key: fn(&Toy) -> i64 = $key;
                key(&game.0).to_string()
            });
        )
    };
}

fn roll_until_six(game: &mut Toy, _: i64, luck: &mut Luck) {
    game.secret += 1;
    game.score = luck.ratio(1, 6).then_some(game.secret);
}

#[test]
fn an_infinite_distribution_has_its_exact_mean_and_variance() {
    let report = keyed!(1, roll_until_six, |_| 0).solve().unwrap();
    let scores = &report.seats[0];
    // The geometric distribution: 1/p and (1 − p)/p².
    assert_eq!(format!("{} {}", scores.mean(), scores.variance()), "6 30");
    assert_eq!((report.unlisted, scores.iter().count()), (Some(Unlisted::Infinite), 0));
    assert!(report.to_string().contains("The distribution is infinite"));
    assert!(report.to_html().contains("The distribution is infinite"));
}

#[test]
fn a_loop_that_gives_back_its_points_has_a_finite_distribution() {
    let ruin = keyed!(
        1,
        |game, _, luck| {
            let step = if luck.ratio(1, 2) { 1 } else { -1 };
            (game.at, game.secret) = (game.at + step, game.secret + step);
            game.score = (game.at % 5 == 0).then_some(game.secret);
        },
        |game| game.at
    );
    let report = ruin.solve().unwrap();
    let shares =
        Vec::from_iter(report.seats[0].iter().map(|(score, share)| format!("{score}:{share}")));
    assert_eq!(shares, ["-1:4/5", "4:1/5"]);
}

#[test]
fn points_that_best_play_can_win_for_ever_are_refused() {
    let pump = keyed!(
        2,
        |game, goes_on, _| {
            game.secret += goes_on;
            game.score = (goes_on == 0).then_some(game.secret);
        },
        |_| 0
    );
    assert_refused(&pump, Cause::NeverEnds, &["for ever"]);
    assert_refused(&pump.in_floats(), Cause::NeverEnds, &["for ever"]);
}

#[test]
fn broken_promises_are_refused() {
    let streak = keyed!(
        1,
        |game, _, luck| {
            game.at += 1;
            game.secret += i64::from(game.at == 9);
            game.score = (game.at == 9 || luck.ratio(9, 10)).then_some(game.secret);
        },
        |_| 0
    );
    assert_refused(&streak, Cause::BrokenPromise, &["same mergeKey", "state.at"]);
    let bonus = keyed!(1, |game, _, _| game.score = Some(game.secret + 1), |_| 0);
    assert_refused(&bonus, Cause::BrokenPromise, &["[0] for the scores [1]"]);
}

#[test]
fn a_key_may_tell_apart_more_than_it_must() {
    let game = keyed!(
        1,
        |game, _, luck| {
            game.secret += luck.int(1, 2);
            game.at += 1;
            game.score = (game.at == 4).then_some(game.secret);
        },
        |game| if game.at == 2 { 0 } else { 10 * game.at + game.secret }
    );
    assert_eq!(mean(&game), "9/2");
}

#[test]
fn a_key_may_merge_states_whose_actions_have_other_names() {
    // The call that wins a point moves on with each step, and the player sees where it is.
    let game = toy!(
        |_| Toy::default(),
        3,
        |game, call, luck| {
            game.secret += i64::from(call == game.at);
            game.at = luck.below(3);
            game.score = luck.ratio(1, 4).then_some(game.secret);
        },
        const POINTS: Option<fn(&Self) -> Vec<i64>> = Some(|game| vec![game.0.secret]);,
        const MERGE_KEY: Option<fn(&Self) -> String> = Some(|_| String::new());
    );
    let report = game.solve().unwrap();
    assert_eq!(report.seats[0].mean().to_string(), "4");
    assert_eq!(report.rests_on, [sameluck_odds::Promise::MergeKey]);
}

#[test]
fn a_key_that_hides_what_the_seat_knows_is_refused() {
    // The door is known only to a seat that has peeked. Up to their names, all doors are alike.
    let game = toy!(
        |luck| Toy { at: -2, secret: luck.below(3), score: None },
        3,
        |game, call, _| match game.at {
            -2 => game.at = if call == 2 { game.secret } else { -1 },
            _ => game.score = Some((call == game.secret).into()),
        },
        const MERGE_KEY: Option<fn(&Self) -> String> = Some(|game| (game.0.at == -2).to_string());
    );
    assert_refused(&game, Cause::BrokenPromise, &["what the seat knows"]);
}

#[test]
fn floats_stop_where_the_rest_is_negligible() {
    let mut limits = Limits::default();
    limits.steps = 300;
    let game =
        toy!(1, |game, action, luck| roll_until_six(game, action, luck)).limits(limits.clone());
    assert_refused(&game, Cause::NeverEnds, &["state.secret", "--float"]);
    let report = game.clone().in_floats().solve().unwrap();
    assert!(matches!(report.method, Method::Float { is_complete: false, .. }));
    assert!((report.seats[0].mean().to_f64() - 6.0).abs() <= report.error.unwrap());
    assert!(report.error.unwrap() < 1e-9 && report.to_string().contains("an estimate"));
    limits.steps = 50;
    assert_refused(&game.limits(limits).in_floats(), Cause::NeverEnds, &["50 steps"]);
}

#[test]
fn floats_stay_within_their_bound_in_slow_and_in_tangled_loops() {
    let slow = toy!(1, |game, _, luck| {
        game.at = luck.below(7);
        game.score = luck.ratio(1, 10_000_000).then_some(game.at);
    });
    // Each state leads to three others. Every one is as likely to be the last, whose half is odd.
    let tangled =
        toy!(|luck| Toy { at: luck.below(3000), ..Toy::default() }, 1, |game, _, luck| {
            game.at = (game.at * [7, 11, 13][luck.below(3)] + 1) % 3000;
            game.score = luck.ratio(1, 3).then_some(game.at % 2 * 6);
        });
    for game in [slow, tangled] {
        let report = game.in_floats().solve().unwrap();
        assert!(matches!(report.method, Method::Float { is_complete: true, .. }));
        let scores = &report.seats[0];
        let error = report.error.unwrap();
        assert!((scores.mean().to_f64() - 3.0).abs() <= error && error < 1e-5, "{report}");
        let listed: f64 = scores.iter().map(|(score, share)| score as f64 * share.to_f64()).sum();
        assert!((listed - 3.0).abs() < 1e-9, "{report}");
    }
}
