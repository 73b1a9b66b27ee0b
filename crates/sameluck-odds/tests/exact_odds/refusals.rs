use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use sameluck_odds::{Cause, Limits, Policy, Question};

use crate::{assert_refused, toy};

fn limited(question: Question, change: impl FnOnce(&mut Limits)) -> Question {
    let mut limits = Limits::default();
    change(&mut limits);
    question.limits(limits)
}

#[test]
fn continuous_draws_are_refused_and_can_be_simulated() {
    let game = toy!(1, |game, _, luck| game.score = Some(luck.float(0.0, 4.0) as i64));
    assert_refused(&game, Cause::Continuous, &["the step 0", "luck.float", "--simulate"]);
    let report = game.simulate(4000, "1").unwrap();
    let [low, high] = report.seats[0].interval().unwrap();
    // The deviation of 0 to 3 is √1.25, so the interval is 2 × 2.576 × √(1.25 / 4000) wide.
    assert!(low < 1.5 && 1.5 < high && (high - low - 0.0911).abs() < 0.003, "{low} to {high}");
    assert_eq!(report, game.simulate(4000, "1").unwrap());
    assert_ne!(report.seats, game.simulate(4000, "2").unwrap().seats);
    assert_eq!(game.simulate(1, "1").unwrap_err().cause, Cause::BadQuestion);
}

#[test]
fn random_stands_in_for_best_play_that_nobody_asked_for() {
    let game = toy!(2, |game, action, luck| game.score = Some(action + luck.next() as i64));
    assert_eq!(game.simulate(100, "1"), game.clone().policy("random").simulate(100, "1"));
    assert_eq!(game.simulate(100, "1").unwrap().policy, Policy::Random);
    assert_eq!(game.policy("best").simulate(100, "1").unwrap_err().cause, Cause::Continuous);
}

#[test]
fn a_game_that_may_never_end_is_refused() {
    let trap = toy!(2, |game, _, luck| match game.at {
        0 if luck.ratio(99, 100) => game.score = Some(1),
        at => game.at = at % 2 + 1,
    });
    assert_refused(&trap, Cause::NeverEnds, &["goes round for ever"]);
    assert_refused(&trap.clone().policy("random"), Cause::NeverEnds, &["goes round for ever"]);
    let endless = limited(trap.policy("random"), |limits| limits.simulated_steps = 50);
    assert!(endless.simulate(5000, "1").unwrap_err().message.contains("after 50 steps"));

    let counter = toy!(1, |game, _, luck| {
        game.at += 1;
        game.score = luck.ratio(1, 6).then_some(game.at);
    });
    assert_refused(&counter, Cause::NeverEnds, &["10000 steps", "--max-steps"]);

    let loop_in_a_step = toy!(1, |game, _, luck| {
        while luck.int(1, 6) != 6 {}
        game.score = Some(0);
    });
    assert_refused(&loop_in_a_step, Cause::NeverEnds, &["1000 times", "a step of its own"]);

    let past_the_log = toy!(1, |game, _, luck| {
        game.score = Some((0..=sameluck::host::MAX_LOGGED_DRAWS).map(|_| luck.below(1)).sum());
    });
    assert_refused(&past_the_log, Cause::NeverEnds, &["1000 times"]);
}

#[test]
fn a_huge_step_is_refused_after_few_runs() {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let game = toy!(1, |game, _, luck| {
        RUNS.fetch_add(1, Relaxed);
        game.score = Some((0..20).map(|_| luck.int(1, 6)).sum());
    });
    assert_refused(&game, Cause::TooLarge, &["1000000000 ways", "luck.roll", "--max-outcomes"]);
    assert!(RUNS.swap(0, Relaxed) < 500);

    // Half of the time this draws within the limit, as a hand of baccarat may.
    let uneven = toy!(1, |game, _, luck| {
        RUNS.fetch_add(1, Relaxed);
        let dice = if luck.below(2) == 0 { 8 } else { 14 };
        game.score = Some((0..dice).map(|_| luck.int(1, 6)).sum());
    });
    let uneven = limited(uneven, |limits| limits.outcomes = 10_000_000);
    assert_refused(&uneven, Cause::TooLarge, &["10000000 ways"]);
    assert!(RUNS.load(Relaxed) < 500);
}

#[test]
fn a_game_with_far_too_many_states_is_refused_long_before_the_limit() {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let game = toy!(2, |game, _, luck| {
        RUNS.fetch_add(1, Relaxed);
        game.secret = 100 * game.secret + luck.below(100);
        game.at += 1;
        game.score = (game.at == 8).then_some(game.secret % 7);
    });
    let game = limited(game, |limits| limits.states = 1_000_000);
    let words = ["1000000 states", "state.secret", "by a mergeKey"];
    assert_refused(&game.policy("random"), Cause::TooLarge, &words);
    assert!(RUNS.load(Relaxed) < 500_000);
}

#[test]
fn each_limit_holds_at_its_value() {
    let wide = toy!(|luck| Toy { at: luck.below(5000), ..Toy::default() }, 1, |game, _, _| {
        game.score = Some(game.at % 2)
    });
    let with = |change: fn(&mut Limits)| limited(wide.clone(), change);
    assert!(
        with(|limits| (limits.states, limits.outcomes, limits.steps) = (5000, 5000, 1))
            .solve()
            .is_ok()
    );
    assert_refused(&with(|limits| limits.states = 4999), Cause::TooLarge, &["4999 states"]);
    assert_refused(&with(|limits| limits.outcomes = 4999), Cause::TooLarge, &["4999 ways"]);
    assert_refused(
        &with(|limits| limits.memory_bytes = 1 << 18),
        Cause::TooLarge,
        &["--max-memory"],
    );

    let heard = Arc::new(AtomicU64::new(0));
    let listener = heard.clone();
    wide.on_progress(move |progress| _ = listener.fetch_max(progress.total, Relaxed))
        .solve()
        .unwrap();
    assert!(heard.load(Relaxed) >= 5000);

    let tangle = toy!(1, |game, _, luck| {
        game.at = luck.below(41);
        game.score = (game.at == 40).then_some(1);
    });
    assert_refused(
        &limited(tangle, |limits| limits.states = 50),
        Cause::TooLarge,
        &["tangled loop"],
    );
}

#[test]
fn broken_rules_are_named() {
    let rare_fault = toy!(1, |game, _, luck| {
        let count = luck.below(1000);
        game.score = Some(luck.below(count.min(1)));
    });
    assert_refused(&rare_fault, Cause::RulesFailed, &["the step 0", "nothing to choose from"]);
    assert_refused(&toy!(0, |_, _, _| ()), Cause::RulesFailed, &["lists no action"]);
    assert_refused(&toy!(1, |_, _, _| ()).option("x", 1), Cause::BadQuestion, &["no option"]);

    static CALLS: AtomicI64 = AtomicI64::new(2);
    let impure =
        toy!(1, |game, _, luck| game.score = Some(luck.below(CALLS.fetch_add(1, Relaxed))));
    assert_refused(&impure, Cause::RulesFailed, &["drew differently"]);
}
