//! The module reads and writes by hand what hosts read and write with serde. The two must agree.

use serde_json::{Value, json, to_value};

use super::*;
use crate::host::MAX_LOGGED_DRAWS;
use crate::rng::Seeding;
use crate::{Actions, Choice, GameOption, GeneratorSpec, Luck, Range};

/// All that could be mistaken for the end of a value.
const ODD: &str = "a\",:]}[{\\ é\0\\";

#[derive(Serialize, Deserialize)]
struct Sampler(Vec<f64>);

impl Game for Sampler {
    const ID: &str = ODD;
    const VERSION: u32 = 3;
    const OPTIONS: &[&dyn GameOption] =
        &[&Range::new("z", 0, -5..=5), &Choice::new(ODD, ODD, &[ODD, ""])];
    type Action = (String, f64);

    fn generator(options: &Options) -> GeneratorSpec {
        match options.iter().count() {
            0 => GeneratorSpec::chacha20(),
            _ => GeneratorSpec::mulberry32().seeding(Seeding::Fnv1a).salt(!0).stream_salt(ODD, 7),
        }
    }

    fn daily(date: &str) -> Options {
        Options::default().with(ODD, date).with("z", -1)
    }

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(vec![luck.int(1, 6).into()])
    }

    fn actions(&self, legal: &mut Actions<Self::Action>) {
        legal.extend([(ODD.to_owned(), 0.1), (String::new(), 1e21)]);
    }

    fn step(&mut self, action: &Self::Action, luck: &mut Luck, events: &mut Events) {
        self.0.push(luck.stream(ODD).float(0.0, action.1));
        self.0.push(luck.stream("").weighted(&[1, 2, 3]) as f64);
        self.0.push(luck.int(-9, 9).into());
        self.0.push(luck.take_by(&mut vec![3, 1, 4, 1, 5], |number| number % 2).into());
        events.emit(luck.chance(0.3));
        events.emit_to(1, action);
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.0.len() > 12).then(|| vec![-1, 1 << 52])
    }
}

/// Answers the request by hand and through serde, and compares the replies.
fn compare<T: Serialize>(
    [module, native]: &mut [Native<Sampler>; 2],
    mut request: Request,
    call: impl FnOnce(&mut Native<Sampler>, &mut Request) -> Result<T, Error>,
) -> Option<Chance> {
    let reply = answer(module, &serde_json::to_string(&request).unwrap()).unwrap();
    let value = call(native, &mut request).unwrap();
    let expected =
        json!({"value": value, "error": null, "chance": request.chance, "events": request.events});
    assert_eq!(serde_json::from_str::<Value>(&reply).unwrap(), expected, "{}", request.call);
    serde_json::from_str::<Reply>(&reply).unwrap().chance
}

#[test]
fn every_call_is_answered_as_serde_would() {
    let action = Json::of(&(ODD, 0.1)).unwrap();
    let nearly_full = MAX_LOGGED_DRAWS - 3;
    for (options, earlier_draws) in [
        (Options::default(), None),
        (Sampler::daily(ODD), Some(1)),
        (Options::default(), Some(nearly_full)),
    ] {
        let hosts = &mut [Native::default(), Native::default()];
        let ask = |call: &str, text: &str, chance| Request {
            call: call.to_owned(),
            text: text.to_owned(),
            seat: 1,
            options: options.clone(),
            actions: ActionLog::from_iter([&action, &action]),
            chance,
            events: if call == "step" { Events::listening() } else { Events::default() },
        };
        let mut chance = Chance::new(ODD, &Sampler::generator(&options)).unwrap();
        if let Some(count) = earlier_draws {
            let start = if count == 1 { Chance::branch } else { Chance::watch };
            start(&mut chance, vec![1; count + 5]);
            for _ in 0..count {
                chance.draws().below("below", 2).unwrap();
            }
        }
        compare(hosts, ask("setup", "", Some(chance.clone())), |host, r| {
            host.setup(&r.options, r.chance.as_mut().unwrap(), &mut r.events)
        });
        let chance = compare(hosts, ask("step", action.as_str(), Some(chance)), |host, r| {
            host.step(&action, r.chance.as_mut().unwrap(), &mut r.events)
        });
        if earlier_draws == Some(nearly_full) {
            continue;
        }
        compare(hosts, ask("scores", "", None), |host, _| host.scores());
        compare(hosts, ask("bot", "random", chance.clone()), |host, r| {
            host.bot("random", r.chance.as_mut().unwrap())
        });
        compare(hosts, ask("play", "", chance.clone()), |host, r| {
            host.play(&r.actions, r.chance.as_mut().unwrap(), &Cell::new(0))
        });
        compare(hosts, ask("redeal", "", chance), |host, r| {
            host.redeal(1, r.chance.as_mut().unwrap())
        });
        compare(hosts, ask("info", "", None), |host, _| Ok(to_value(host.info()).unwrap()));
        compare(hosts, ask("table", "", None), |host, r| host.conditions(&r.options));
        compare(hosts, ask("daily", ODD, None), |host, _| host.daily(ODD));
        compare(hosts, ask("scores", "", None), |host, _| host.scores());
        compare(hosts, ask("view", "", None), |host, _| host.view(1));
        compare(hosts, ask("turn", "", None), |host, _| host.turn());
        compare(hosts, ask("actions", "", None), |host, _| host.actions());
        compare(hosts, ask("allows", action.as_str(), None), |host, _| host.allows(&action));
        compare(hosts, ask("bots_remember", "", None), |host, _| host.bots_remember());
        compare(hosts, ask("load", "[0.5]", None), |host, _| host.load("[0.5]"));
        compare(hosts, ask("state", "", None), |host, _| host.state());
    }
}

#[test]
fn a_request_may_have_white_space() {
    let request = " {\n \"options\" : { } ,\r\n\t\"call\" : \"table\" } ";
    assert!(answer(&mut Native::<Sampler>::default(), request).unwrap().contains("chacha20"));
}

#[test]
fn a_damaged_request_is_refused() {
    for (request, field) in [
        ("", "call"),
        ("{é", "call"),
        (r#"{"call":"fly"}"#, "call"),
        (r#"{"call":"view","seat":-1}"#, "seat"),
        (r#"{"call":"load","text":1}"#, "text"),
        (r#"{"call":"allows","text":"{"}"#, "action"),
        (r#"{"call":"table","options":{"z"}}"#, "options"),
        (r#"{"call":"play","actions":{"runs":[[0]]}}"#, "actions"),
        (r#"{"call":"setup","chance":{"seed":1,"generator":"sfc32"}}"#, "chance"),
    ] {
        assert_eq!(answer(&mut Native::<Sampler>::default(), request), Err(damaged(field)));
    }
}

#[test]
fn a_generator_that_was_not_built_in_is_no_damage() {
    let request = r#"{"call":"setup","chance":{"seed":"","generator":"dice"}}"#;
    let error = answer(&mut Native::<Sampler>::default(), request).unwrap_err();
    assert!(error.message.contains("lacks the generator"), "{error}");
}

#[test]
fn a_module_tells_what_its_state_would_lose() {
    let mut module = Native::<Sampler>::default();
    let asked = |module: &mut Native<Sampler>| {
        let reply = answer(module, r#"{"call":"state","text":"unsaved"}"#).unwrap();
        serde_json::from_str::<Value>(&reply).unwrap()["value"].take()
    };
    module.load("[1]").unwrap();
    assert_eq!(asked(&mut module), json!([]));
    module.game_mut().unwrap().0.push(f64::NAN);
    assert_eq!(asked(&mut module), json!([{"path": "state[1]", "number": "NaN"}]));
}
