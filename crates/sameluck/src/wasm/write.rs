//! The parts of a [`Reply`](super::Reply), as the module writes them.

use sameluck_rng::{AnyGenerator, Recipe};

use super::read::LentChance;
use super::text::{List, array, object, or_null};
use crate::host::{Conditions, Draw, Odds, Unsaved};
use crate::name_map::NameMap;
use crate::{Board, Event, Game, GeneratorSpec, Json, OptionSpec, Period, Ranking, Replays};

pub(super) fn info<G: Game>(bots: &[String]) -> String {
    let mut specs = NameMap::default();
    for option in G::OPTIONS {
        specs.insert(option.name(), option_spec(&option.spec()));
    }
    let id = Json::text(G::ID);
    let version = G::VERSION;
    let hidden = G::HIDDEN;
    let options = object(specs.iter());
    let bots = array(bots.iter().map(|bot| Json::text(bot)));
    let ranking = match G::RANKING {
        Ranking::Highest => "highest",
        Ranking::Lowest => "lowest",
    };
    let mut more = String::new();
    if G::FINGERPRINT.is_some() {
        more += r#","sealed":true"#;
    }
    if G::TIEBREAK.is_some() {
        more += r#","tiebreak":true"#;
    }
    if G::POINTS.is_some() {
        more += r#","points":true"#;
    }
    if G::MERGE_KEY.is_some() {
        more += r#","mergeKey":true"#;
    }
    if let Some(bot) = G::OPPONENTS {
        more += &format!(r#","opponents":{}"#, Json::text(bot));
    }
    if G::PLAYS_ALL_SEATS {
        more += r#","playsAllSeats":true"#;
    }
    if G::PUBLIC_RULES {
        more += r#","publicRules":true"#;
    }
    if let Some(pace) = G::TICKS_PER_SECOND {
        more += &format!(r#","ticksPerSecond":{pace:?}"#);
    }
    let mut boards = NameMap::default();
    for (name, declared) in G::boards() {
        boards.insert(name, board(&declared));
    }
    if !boards.is_empty() {
        more += &format!(r#","boards":{}"#, object(boards.iter()));
    }
    format!(
        r#"{{"id":{id},"version":{version},"options":{options},"hidden":{hidden},"ranking":"{ranking}","bots":{bots}{more}}}"#
    )
}

fn board(Board { period, local, seed, options, issued, replays }: &Board) -> String {
    let period = match period {
        Period::Day => "day",
        Period::Week => "week",
        Period::Month => "month",
        Period::Forever => "forever",
    };
    let replays = if *replays == Replays::Public { "public" } else { "after-close" };
    let seed =
        seed.as_ref().map(|seed| format!(r#""seed":{},"#, Json::text(seed))).unwrap_or_default();
    let options = object(options.iter());
    format!(
        r#"{{"period":"{period}","local":{local},{seed}"options":{options},"issued":{issued},"replays":"{replays}"}}"#
    )
}

fn option_spec(OptionSpec { default, choices, min, max, max_length }: &OptionSpec) -> String {
    let mut fields = List::default();
    fields.push_entry("default", default);
    if let Some(choices) = choices {
        fields.push_entry("choices", &array(choices));
    }
    for (key, bound) in [("min", min), ("max", max)] {
        if let Some(bound) = bound {
            fields.push_entry(key, bound);
        }
    }
    if let Some(most) = max_length {
        fields.push_entry("maxLength", most);
    }
    fields.into_object()
}

pub(super) fn conditions(Conditions { seats, generator, stake }: &Conditions) -> String {
    let generator = generator_spec(generator);
    let stake = or_null(stake);
    format!(r#"{{"seats":{seats},"generator":{generator},"stake":{stake}}}"#)
}

fn generator_spec(GeneratorSpec { recipe, stream_salts }: &GeneratorSpec) -> String {
    let Recipe { kind, seeding, salt } = *recipe;
    let name = Json::text(kind.name());
    if seeding.is_none() && salt.is_none() && stream_salts.is_empty() {
        return name.into_string();
    }
    let mut fields = List::default();
    fields.push_entry("name", &name);
    if let Some(seeding) = seeding {
        fields.push_entry("seeding", &Json::text(seeding.name()));
    }
    if let Some(salt) = salt {
        fields.push_entry("salt", &salt);
    }
    if !stream_salts.is_empty() {
        fields.push_entry("streams", &object(stream_salts.iter()));
    }
    fields.into_object()
}

pub(super) fn unsaved(part: &Unsaved) -> String {
    let (path, key, text) = match part {
        Unsaved::Value { path, value } => (path, "value", value),
        Unsaved::Shared { path, other } => (path, "other", other),
        Unsaved::Unloadable { path, number } => (path, "number", number),
    };
    format!(r#"{{"path":{},"{key}":{}}}"#, Json::text(path), Json::text(text))
}

pub(super) fn event(Event { event, seat }: &Event) -> String {
    format!(r#"{{"event":{event},"seat":{}}}"#, or_null(seat))
}

pub(super) fn chance(lent: &LentChance) -> String {
    let LentChance { chance, seed, generator, tape, earlier_log, log_room } = lent;
    let main = position(&chance.generators[0].1);
    let streams = &chance.generators[1..];
    let streams = object(streams.iter().map(|(name, stream)| (name.as_str(), position(stream))));
    let watch = chance.watch.as_ref().map(|watch| {
        let mut log = List::default();
        for earlier in earlier_log.items() {
            log.push(&earlier.0);
        }
        for new in watch.log.iter().take(*log_room) {
            log.push(&draw(new));
        }
        let gathers = if watch.gathers { r#","gathers":true"# } else { "" };
        let faithful = if watch.faithful { r#","faithful":true"# } else { "" };
        format!(r#"{{"tape":{},"log":{}{gathers}{faithful}}}"#, tape.0, log.into_array())
    });
    let seed = seed.0;
    let generator = generator.0;
    let watch = or_null(&watch);
    format!(
        r#"{{"seed":{seed},"generator":{generator},"positions":{{"main":{main},"streams":{streams}}},"watch":{watch}}}"#
    )
}

fn position(generator: &AnyGenerator) -> String {
    let state = generator.state();
    format!(r#"{{"generator":"{}","state":{}}}"#, state.kind().name(), array(state.words()))
}

fn draw(Draw { stream, kind, odds, outcome, result }: &Draw) -> String {
    let float = |number: &f64| serde_json::to_string(number).unwrap_or_default();
    let odds = match odds {
        Odds::Uniform(count) => format!(r#"{{"Uniform":{count}}}"#),
        Odds::Weighted(weights) => format!(r#"{{"Weighted":{}}}"#, array(weights)),
        Odds::Chance(probability) => format!(r#"{{"Chance":{}}}"#, float(probability)),
        Odds::Continuous => r#""Continuous""#.to_owned(),
    };
    let stream = stream.as_deref().map(Json::text);
    let stream = or_null(&stream);
    let kind = Json::text(kind);
    let result = float(result);
    format!(
        r#"{{"stream":{stream},"kind":{kind},"odds":{odds},"outcome":{outcome},"result":{result}}}"#
    )
}
