use std::collections::BTreeMap;

use sameluck::{Actions, Events, Game, HostedSession, Luck, Options, Setup, rules};
use sameluck_games::slots::{STRIPS, Slots, Symbol};
use sameluck_games::{
    blackjack::Blackjack, craps::Craps, crazy_eights::CrazyEights, roulette::Roulette,
};
use sameluck_odds::{Cause, Question, Report};
use serde::{Deserialize, Serialize};

use crate::assert_refused;

fn edge(report: &Report) -> String {
    report.seats[0].house_edge().unwrap().to_string()
}

#[track_caller]
fn assert_simulation_agrees(question: Question, exact: &Report, games: u64) {
    let [low, high] = question.simulate(games, "casino").unwrap().seats[0].interval().unwrap();
    let mean = exact.seats[0].mean().to_f64();
    assert!(
        low < mean && mean < high,
        "{}: {mean} is not from {low} to {high}",
        exact.options_text()
    );
}

#[test]
fn every_roulette_bet_has_its_published_edge_on_every_spot() {
    let rules = rules::<Roulette>();
    for (wheel, usual_edge) in [("european", "1/37"), ("american", "1/19")] {
        for bet in rules.info().options["bet"].choices.as_ref().unwrap() {
            let question = Question::new(rules.clone()).option("wheel", wheel).option("bet", bet);
            let is_five_number = wheel == "american" && bet.as_str() == r#""top-line""#;
            let expected = if is_five_number { "3/38" } else { usual_edge };
            // The best spot is no better than the average one, so all are equal.
            let best = question.solve().unwrap();
            let random = question.clone().policy("random");
            assert_eq!(
                [edge(&best), edge(&random.solve().unwrap())],
                [expected; 2],
                "{wheel} {bet}"
            );
            assert_simulation_agrees(question, &best, 1000);
        }
    }
}

#[test]
fn craps_has_its_published_edges() {
    for (bet, expected) in [("pass", "7/495"), ("dont-pass", "3/220")] {
        let question = Question::new(rules::<Craps>()).option("bet", bet);
        let report = question.solve().unwrap();
        assert_eq!(edge(&report), expected);
        assert_simulation_agrees(question, &report, 20_000);
    }
}

#[test]
fn blackjack_has_its_published_edge_and_basic_strategy() {
    let rules = rules::<Blackjack>();
    let best = Question::new(rules.clone()).solve().unwrap();
    assert_eq!(best.seats[0].house_edge().unwrap().percent(), "0.570388%");

    // The bot is the well-known chart, and the view is the whole state.
    let mut host = rules.open().unwrap();
    for decision in &best.strategy {
        host.load(decision.view.as_str()).unwrap();
        let by_the_chart = host.bot("basic", &mut sameluck::host::Chance::for_bot("", 0)).unwrap();
        assert_eq!(decision.action, by_the_chart, "{}", decision.view);
    }
    assert!(best.strategy.len() > 1000);
    assert_simulation_agrees(Question::new(rules).policy("basic"), &best, 20_000);
}

/// Solving four hands is left to the benchmark, since it takes a minute in a release build.
#[test]
fn four_hands_of_blackjack_agree_with_their_published_edge() {
    let question = Question::new(rules::<Blackjack>()).option("hands", 4).policy("basic");
    let [low, high] = question.simulate(20_000, "casino").unwrap().seats[0].interval().unwrap();
    assert!((low..high).contains(&(2.0 * -0.005_117_34)), "{low} to {high}");
}

#[test]
fn slots_agree_with_a_count_of_symbols() {
    use Symbol::*;
    let on = |reel: usize, symbol| STRIPS[reel].iter().filter(|&&shown| shown == symbol).count();
    let three = |symbol| on(0, symbol) * on(1, symbol) * on(2, symbol);
    let mut ways = BTreeMap::from([
        (500, three(Seven)),
        (80, three(Bar)),
        (30, three(Bell)),
        (20, three(Cherry)),
        (12, three(Plum)),
        (6, three(Lemon)),
        (4, on(0, Cherry) * on(1, Cherry) * (20 - on(2, Cherry))),
        (1, on(0, Cherry) * (20 - on(1, Cherry)) * 20),
    ]);
    ways.insert(0, 8000 - ways.values().sum::<usize>());

    let question = Question::new(rules::<Slots>());
    let report = question.solve().unwrap();
    let found: Vec<_> =
        report.seats[0].iter().map(|(net, share)| (net + 1, share.to_f64())).collect();
    let counted: Vec<_> = ways.iter().map(|(&paid, &ways)| (paid, ways as f64 / 8000.0)).collect();
    assert_eq!(found, counted);
    let paid: i64 = ways.iter().map(|(&paid, &ways)| paid * ways as i64).sum();
    assert_eq!(report.seats[0].return_to_player().unwrap().to_f64(), paid as f64 / 8000.0);
    assert_simulation_agrees(question, &report, 20_000);
}

/// The bundled craps, except that a win pays two credits.
#[derive(Serialize, Deserialize)]
struct Generous(Craps);

impl Game for Generous {
    const ID: &str = "generous";
    const VERSION: u32 = 1;
    type Action = <Craps as Game>::Action;

    fn setup(luck: &mut Luck, options: &Options, events: &mut Events) -> Self {
        Self(Craps::setup(luck, options, events))
    }

    fn actions(&self, legal: &mut Actions<Self::Action>) {
        self.0.actions(legal);
    }

    fn step(&mut self, action: &Self::Action, luck: &mut Luck, events: &mut Events) {
        self.0.step(action, luck, events);
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.0.scores().map(|scores| vec![if scores[0] > 0 { 2 } else { -1 }])
    }
}

#[test]
fn a_changed_payout_changes_the_figure() {
    // The pass line wins 244 times in 495: (2 × 244 − 251) / 495.
    assert_eq!(crate::mean(&Question::new(rules::<Generous>())), "79/165");
    let [low, high] = Question::new(rules::<Generous>()).simulate(1000, "casino").unwrap().seats[0]
        .interval()
        .unwrap();
    assert!(!(low..high).contains(&(-7.0 / 495.0)));
}

#[test]
fn crazy_eights_is_too_large_and_a_simulation_plays_the_games_of_its_seeds() {
    let rules = rules::<CrazyEights>();
    let question = Question::new(rules.clone());
    assert_refused(&question, Cause::TooLarge, &["setup: too large for exact odds", "--simulate"]);

    let score = |game| {
        let setup = Setup::new(&format!("eights:{game}"));
        let mut session = HostedSession::start_on(rules.open().unwrap(), setup).unwrap();
        while session.scores().is_none() {
            let action = session.bot_action_json("random").unwrap();
            session.act_json(&action).unwrap();
        }
        session.scores().unwrap()[1]
    };
    let mean = question.simulate(32, "eights").unwrap().seats[1].mean().to_f64();
    assert_eq!(mean, (0..32).map(score).sum::<i64>() as f64 / 32.0);
}
