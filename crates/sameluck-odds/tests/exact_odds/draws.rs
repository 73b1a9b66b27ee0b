use crate::{mean, toy};

#[test]
fn two_dice_have_their_textbook_distribution() {
    let dice = toy!(1, |game, _, luck| game.score = Some(luck.int(1, 6) + luck.int(1, 6)));
    let scores = &dice.solve().unwrap().seats[0];
    let shares: Vec<_> = scores.iter().map(|(score, share)| format!("{score}:{share}")).collect();
    let expected = "2:1/36 3:1/18 4:1/12 5:1/9 6:5/36 7:1/6 8:5/36 9:1/9 10:1/12 11:1/18 12:1/36";
    assert_eq!(shares.join(" "), expected);
    assert_eq!(format!("{} {}", scores.mean(), scores.variance()), "7 35/6");
    assert_eq!((scores.house_edge(), scores.interval()), (None, None));
}

#[test]
fn chance_is_the_fraction_that_was_meant() {
    macro_rules! odds_of {
        ($probability:expr) => {
            mean(&toy!(1, |game, _, luck| game.score = Some(luck.chance($probability).into())))
        };
    }
    assert_eq!(odds_of!(0.1), "1/10");
    assert_eq!(odds_of!(1.0 / 3.0), "1/3");
    assert_eq!(odds_of!(0.5), "1/2");
    assert_eq!(odds_of!(18.0 / 37.0), "18/37");
    assert_eq!(odds_of!(1e-9), "1/1000000000");
    assert_eq!([odds_of!(0.0), odds_of!(-2.0), odds_of!(1.0), odds_of!(7.0)], ["0", "0", "1", "1"]);
    assert_eq!(odds_of!(0.123_456_789), "123456789/1000000000");
    assert_eq!(odds_of!(1.0 / 292_201_338.0), "1/292201338");
    assert_eq!(odds_of!(0.1 + 0.2), "3/10");
    assert_eq!(odds_of!(0.006 + 7.0 * 0.06), "213/500");
    assert_eq!(odds_of!(1.0 - 0.9999), "1/10000");
    assert_eq!(odds_of!(1.0 - 1.0 / 3.0), "2/3");
    assert_eq!(odds_of!([0.1; 10].iter().sum()), "1");

    let root = toy!(1, |game, _, luck| game.score = Some(luck.chance(0.5_f64.sqrt()).into()));
    let report = root.solve().unwrap();
    assert!(matches!(report.method, sameluck_odds::Method::Float { .. }), "{report}");
    assert!(report.to_string().contains("no plain fraction"));
}

#[test]
fn roll_and_deal_branch_once_for_each_set() {
    let within = |question: sameluck_odds::Question, outcomes| {
        let mut limits = sameluck_odds::Limits::default();
        limits.outcomes = outcomes;
        question.limits(limits).solve().map(|report| report.seats[0].mean().to_string()).ok()
    };
    let full_house = toy!(1, |game, _, luck| {
        let dice = luck.roll(5, 6);
        let has_two_faces = dice[0] == dice[1] && dice[3] == dice[4] && dice[0] != dice[4];
        game.score = Some((has_two_faces && [dice[0], dice[4]].contains(&dice[2])).into());
    });
    // 300 of the 7,776 rolls.
    assert_eq!(within(full_house.clone(), 252).unwrap(), "25/648");
    assert_eq!(within(full_house, 251), None);
    let one_suit = toy!(1, |game, _, luck| {
        let hand = luck.deal(&mut Vec::from_iter(0..12), 3);
        game.score = Some((hand[0] / 4 == hand[2] / 4).into());
    });
    // 12 of the 220 hands.
    assert_eq!(within(one_suit.clone(), 220).unwrap(), "3/55");
    assert_eq!(within(one_suit, 219), None);
    // These have more than 2⁵³ ways, and are drawn in parts.
    let coins = toy!(1, |game, _, luck| game.score = Some(luck.roll(70, 2_i64).iter().sum()));
    let scores = &coins.solve().unwrap().seats[0];
    assert_eq!(format!("{} {}", scores.mean(), scores.variance()), "105 35/2");
    let bag = toy!(1, |game, _, luck| {
        game.score =
            Some(luck.deal(&mut Vec::from_iter((0..80).map(|it| it % 2)), 30).iter().sum());
    });
    let scores = &bag.solve().unwrap().seats[0];
    assert_eq!(format!("{} {}", scores.mean(), scores.variance()), "15 375/79");
}

#[test]
fn the_cores_share_a_wide_step() {
    let dice = toy!(1, |game, _, luck| {
        game.score = Some(if luck.ratio(1, 3) { 0 } else { (0..3).map(|_| luck.int(1, 66)).sum() });
    });
    let scores = &dice.solve().unwrap().seats[0];
    assert_eq!(scores.mean().to_string(), "67");
    assert_eq!(scores.cumulative().last().unwrap().1.to_string(), "1");
}

#[test]
fn fractional_weights_loot_and_wide_numbers_branch() {
    const WEIGHTS: [f64; 4] = [0.1, 0.0, 1.0 / 3.0, 0.25];
    let weighted = toy!(1, |game, _, luck| game.score = Some(luck.weighted_float(&WEIGHTS) as i64));
    let loot = toy!(1, |game, _, luck| {
        game.score = Some(luck.loot(&sameluck::rng::LootTable::new(&WEIGHTS).unwrap()) as i64);
    });
    // In sixtieths the weights are 6, 0, 20 and 15.
    assert_eq!([mean(&weighted), mean(&loot)], ["85/41", "85/41"]);
    let wide = toy!(1, |game, _, luck| {
        game.score = Some(luck.wide_int(1 << 52, (1 << 52) + 3_i64) - (1 << 52));
    });
    assert_eq!(mean(&wide), "3/2");
}

#[test]
fn impossible_outcomes_are_never_run() {
    let game = toy!(1, |game, _, luck| {
        assert!(!luck.ratio(0, 5) && luck.ratio(5, 5) && !luck.chance(0.0));
        game.score =
            Some([None, Some(4), None, Some(8), None][luck.weighted(&[0, 3, 0, 1, 0])].unwrap());
    });
    assert_eq!(mean(&game), "5");
}

#[test]
fn shuffles_samples_and_streams_branch() {
    let derangement = toy!(1, |game, _, luck| {
        let mut cards = [0, 1, 2, 3, 4, 5];
        luck.stream("deck").shuffle(&mut cards);
        game.score = Some((0..).zip(cards).all(|(place, card)| place != card).into());
    });
    assert_eq!(mean(&derangement), "53/144");
    let two_aces = toy!(1, |game, _, luck| {
        let mut deck: Vec<_> = (0..52).collect();
        game.score = Some(luck.sample(&mut deck, 2).iter().all(|&card| card < 4).into());
    });
    assert_eq!(mean(&two_aces), "1/221");
}

#[test]
fn a_deep_and_lopsided_step_is_not_taken_for_a_huge_one() {
    let game = toy!(1, |game, _, luck| {
        game.score = Some(((0..300).take_while(|_| luck.ratio(99, 100)).count() >= 2).into());
    });
    assert_eq!(mean(&game), "9801/10000");
}

#[test]
fn setup_branches_and_may_end_the_game() {
    let game = toy!(
        |luck| Toy { at: luck.below_unbiased(3), score: luck.ratio(1, 4).then_some(-8), secret: 0 },
        1,
        |game, _, _| game.score = Some(game.at)
    );
    assert_eq!(mean(&game), "-5/4");
}

#[test]
fn equal_states_merge() {
    let flips = toy!(1, |game, _, luck| {
        (game.at, game.secret) = (game.at + 1, game.secret + luck.below(2));
        game.score = (game.at == 100).then_some(game.secret);
    });
    let report = flips.solve().unwrap();
    assert!(matches!(report.method, sameluck_odds::Method::Exact { states: 5050 }));
    assert_eq!(report.seats[0].variance().to_string(), "25");
    let no_heads = report.seats[0].iter().next().unwrap().1;
    assert_eq!(no_heads.to_string(), format!("1/{}", 1_u128 << 100));
}

#[test]
fn a_loop_of_many_states_gives_the_gamblers_ruin() {
    let ruin = toy!(|_| Toy { at: 20, ..Toy::default() }, 1, |game, _, luck| {
        game.at += if luck.ratio(1, 3) { 1 } else { -1 };
        game.score = (game.at % 60 == 0).then_some(game.at / 60);
    });
    // (2²⁰ − 1) / (2⁶⁰ − 1)
    assert_eq!(mean(&ruin), format!("1/{}", (1_u64 << 40) + (1 << 20) + 1));
}

#[test]
fn take_and_pick_by_branch_once_for_each_kind() {
    let with_outcomes = |question: sameluck_odds::Question, outcomes| {
        let mut limits = sameluck_odds::Limits::default();
        limits.outcomes = outcomes;
        mean(&question.limits(limits))
    };
    let four_aces = toy!(1, |game, _, luck| {
        let mut deck = Vec::from_iter(0..52);
        let hand = [(); 5].map(|()| luck.take_by(&mut deck, |card| card % 13 == 0));
        game.score = Some((hand.iter().filter(|&card| card % 13 == 0).count() == 4).into());
    });
    // 48 of the 2,598,960 hands.
    assert_eq!(with_outcomes(four_aces, 31), "1/54145");
    let pair = toy!(1, |game, _, luck| {
        let mut bag = vec![2, 1, 2, 1, 2];
        game.score = Some((luck.take(&mut bag) == luck.take(&mut bag)).into());
    });
    assert_eq!(with_outcomes(pair, 4), "2/5");
    let reel =
        toy!(1, |game, _, luck| game.score = Some(*luck.pick_by(&[9, 0, 0, 9, 0], |&it| it)));
    assert_eq!(with_outcomes(reel, 2), "18/5");
}
