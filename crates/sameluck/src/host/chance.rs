use std::collections::BTreeMap;

use sameluck_rng::{AnyGenerator, cyrb128};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::log::{Draw, Watch};
use super::random_bot::BOT_INFIX;
use crate::{Error, GeneratorSpec, Json, Reason};

/// Owns a game's generators: the main one, and the named streams that the rules have opened.
#[derive(Clone)]
pub struct Chance {
    pub(super) seed: String,
    pub(super) spec: GeneratorSpec,
    /// The main generator comes first, and its name is unused.
    pub(crate) generators: Vec<(String, AnyGenerator)>,
    /// The streams' places in `generators`, in the order of their names.
    stream_indices: Vec<u32>,
    pub(crate) watch: Option<Watch>,
    /// Set by the default `Game::redeal`, since Rust cannot ask whether a method is overridden.
    pub(super) no_redeal: bool,
}

/// The generators as saves and digests hold them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Positions {
    main: Position,
    streams: BTreeMap<String, Position>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Position {
    generator: String,
    state: Vec<u32>,
}

impl Chance {
    /// The generators of a game that has drawn nothing.
    pub fn new(seed: &str, spec: &GeneratorSpec) -> Result<Self, Error> {
        let main =
            spec.start(seed).map_err(|error| Reason::RulesFailed.because(error.to_string()))?;
        Ok(Self {
            seed: seed.to_owned(),
            spec: spec.clone(),
            generators: vec![(String::new(), main)],
            stream_indices: Vec::new(),
            watch: None,
            no_redeal: false,
        })
    }

    /// A bot's own luck for one step. It needs no saving, and never touches the game's.
    pub fn for_bot(seed: &str, step: u64) -> Self {
        Self::new(&format!("{seed}{BOT_INFIX}{step}"), &GeneratorSpec::sfc32())
            .expect("plain sfc32 takes any seed")
    }

    /// Starts a new log of draws. The first draws have the outcomes on `tape`, whatever the
    /// generators say.
    pub fn watch(&mut self, tape: Vec<u32>) {
        self.watch = Some(Watch { tape, log: Vec::new(), gathers: false, faithful: false });
    }

    /// Like [`watch`](Self::watch), for exact odds: in Rust rules, items that are alike are one outcome.
    pub fn branch(&mut self, tape: Vec<u32>) {
        self.watch = Some(Watch { tape, log: Vec::new(), gathers: true, faithful: false });
    }

    /// Makes the draws of [`branch`](Self::branch), but deals the items that real play would. Rules
    /// that treat alike what their keys call alike end the same way under both.
    pub fn branch_faithfully(&mut self, tape: Vec<u32>) {
        self.watch = Some(Watch { tape, log: Vec::new(), gathers: true, faithful: true });
    }

    /// Stops watching, and gives the log.
    pub fn take_log(&mut self) -> Vec<Draw> {
        self.watch.take().map(|watch| watch.log).unwrap_or_default()
    }

    /// Where the generators stand: `{"main": …, "streams": {name: …}}`.
    pub fn positions(&self) -> Json {
        Json::of(&self.to_positions()).expect("names and words are always JSON")
    }

    /// Moves the generators to saved [`positions`](Self::positions).
    pub fn restore(&mut self, positions: &Json) -> Result<(), Error> {
        let restored =
            positions.to().map_err(|error| error.to_string()).and_then(|to| self.move_to(to));
        restored.map_err(|fault| {
            Reason::Malformed.because(format!("the generators are damaged: {fault}"))
        })
    }

    /// The cyrb128, in hex, of the canonical JSON of these generators and `state`.
    pub fn digest(&self, state: &str) -> Result<String, Error> {
        let state = Json::parse(state).map_err(|error| {
            Reason::RulesFailed.because(format!("the state is not JSON: {error}"))
        })?;
        let [a, b, c, d] =
            cyrb128(&format!(r#"{{"generators":{},"state":{state}}}"#, self.positions()));
        Ok(format!("{a:08x}{b:08x}{c:08x}{d:08x}"))
    }

    pub(crate) fn open_stream(&mut self, name: &str) -> usize {
        let by_name = |&index: &u32| self.generators[index as usize].0.as_str().cmp(name);
        let place = match self.stream_indices.binary_search_by(by_name) {
            Ok(place) => return self.stream_indices[place] as usize,
            Err(place) => place,
        };
        let Ok(generator) = self.spec.start_stream(&self.seed, name) else {
            unreachable!("`new` has tried a salted stream")
        };
        self.stream_indices.insert(place, self.generators.len() as u32);
        self.generators.push((name.to_owned(), generator));
        self.generators.len() - 1
    }

    fn to_positions(&self) -> Positions {
        let position = |index: usize| {
            let state = self.generators[index].1.state();
            Position { generator: state.kind().name().to_owned(), state: state.words().to_vec() }
        };
        let streams = (1..self.generators.len())
            .map(|index| (self.generators[index].0.clone(), position(index)));
        Positions { main: position(0), streams: streams.collect() }
    }

    fn move_to(&mut self, positions: Positions) -> Result<(), String> {
        let kind = self.spec.kind();
        let generator = |position: Position| {
            if position.generator != kind.name() {
                let found = Json::text(&position.generator).brief();
                return Err(format!("expected {}, not {found}", kind.name()));
            }
            AnyGenerator::from_state(kind, &position.state).map_err(|error| error.to_string())
        };
        self.generators = vec![(String::new(), generator(positions.main)?)];
        self.stream_indices.clear();
        for (name, position) in positions.streams {
            let index = self.open_stream(&name);
            self.generators[index].1 = generator(position)?;
        }
        Ok(())
    }
}

/// How a `Chance` crosses the WebAssembly boundary. Without `positions` it has drawn nothing.
#[derive(Serialize, Deserialize)]
struct Wire {
    seed: String,
    generator: GeneratorSpec,
    positions: Option<Positions>,
    watch: Option<Watch>,
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let seed = self.seed.clone();
        let generator = self.spec.clone();
        Wire { seed, generator, positions: Some(self.to_positions()), watch: self.watch.clone() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Chance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wire = Wire::deserialize(deserializer)?;
        let mut chance = Self::new(&wire.seed, &wire.generator).map_err(de::Error::custom)?;
        if let Some(positions) = wire.positions {
            chance.move_to(positions).map_err(de::Error::custom)?;
        }
        chance.watch = wire.watch;
        Ok(chance)
    }
}
