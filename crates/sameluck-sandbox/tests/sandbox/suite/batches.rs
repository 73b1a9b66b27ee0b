//! The ways in which a tool saves calls give what single calls give.

use std::cell::Cell;

use sameluck::host::{Chance, Host, Question, Script};
use sameluck::{Events, Options};

use super::*;

const RACE: &str = r#"export default {
  id: "race", version: 1, seats: 2, setup: () => ({ moves: [], sum: 0 }),
  turn: (state) => state.moves.length % 2,
  actions(state) { if (state.sum > 20) throw new Error("it has ended"); return [1, 2, 3]; },
  step(state, action, luck) { state.moves.push(action); state.sum += action + luck.int(0, 1); },
  scores: (state) => (state.sum > 20 ? [state.sum, 0] : null),
  view: (state, seat) => (seat === 1 ? Math.random() : state.sum),
  bots: {
    lucky: (_, actions, luck) => luck.pick(actions.slice(1)),
    counting: (_, __, ___, memory) => (memory.n = (memory.n ?? 0) + 1),
  },
};"#;

fn race(foreseen: &[Question]) -> (Box<dyn Host>, Chance) {
    let rules = read(&[("rules.js", RACE)]).unwrap().on_engine(&PATIENT).unwrap();
    let mut host = rules.open().unwrap();
    let mut chance = Chance::for_bot("game", 0);
    host.foresee(foreseen);
    host.setup(&Options::default(), &mut chance, &mut Events::default()).unwrap();
    (host, chance)
}

#[test]
fn foreseen_questions_get_their_own_answers_and_errors() {
    let questions = [Question::Scores, Question::Actions, Question::View(0), Question::View(1)];
    let (mut host, mut chance) = race(&questions[..3]);
    assert_eq!(host.scores(), Ok(None));
    host.load(r#"{"moves":[],"sum":20}"#).unwrap();
    assert_eq!(host.view(0).unwrap().as_str(), "20");

    host.foresee(&questions);
    host.step(&Json::parse("1").unwrap(), &mut chance, &mut Events::default()).unwrap();
    let scores = host.scores().unwrap().unwrap();
    assert_eq!(host.view(0).unwrap().to_string(), scores[0].to_string());
    assert_says(&host.view(1).unwrap_err(), &["Math.random", "(rules.js:7)"]);
}

#[test]
fn bots_play_a_batch_as_they_play_step_by_step() {
    let text = RACE.replace("Math.random()", "0");
    let rules = read(&[("rules.js", &text)]).unwrap().on_engine(&PATIENT).unwrap();
    for bots in [["lucky", "random"], ["random", "random"], ["counting", "lucky"]] {
        let mut session = start(&*rules, "1");
        let mut choice = None;
        while session.scores().is_none() {
            let action =
                choice.insert(session.bot_action_json(bots[session.turn().unwrap()]).unwrap());
            if session.act_json(action).is_err() {
                break;
            }
        }

        let mut host = rules.open().unwrap();
        let mut chance = Chance::new("1", &sameluck::GeneratorSpec::sfc32()).unwrap();
        let steps = Cell::new(0);
        host.setup(&Options::default(), &mut chance, &mut Events::default()).unwrap();
        host.play_bots(&bots, "1", &mut chance, &steps, 100).unwrap();
        assert_eq!(host.state(), session.state_json());
        assert_eq!(steps.get(), session.steps());
        // The bot that counts stops at 4, which is illegal, and must not get to choose again.
        if session.scores().is_none() {
            assert_eq!(host.bot(bots[0], &mut chance).ok(), choice);
        }
    }
}

#[test]
fn a_tools_script_runs_beside_the_rules() {
    static SCRIPT: Script = Script {
        name: "test",
        modules: &[
            (
                "main.js",
                "import { twice } from './twice.js';
                export default ({ host, game }) => (request) => twice(request) + game.id + host.turn();",
            ),
            ("twice.js", "export const twice = (text) => text.repeat(2);"),
        ],
    };
    let (mut host, mut chance) = race(&[]);
    for (request, reply) in [("a", "aarace0"), ("b", "bbrace0")] {
        assert_eq!(host.run_script(&SCRIPT, request, &mut chance), Ok(Some(reply.to_owned())));
    }
}
