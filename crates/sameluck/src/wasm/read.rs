//! The arguments of a [`Request`](super::Request), as the module reads them. `None` means damage.

use sameluck_rng::{AnyGenerator, Kind, Seeding};

use super::text::Part;
use crate::host::{Chance, MAX_LOGGED_DRAWS};
use crate::replay::Run;
use crate::{ActionLog, GeneratorSpec, Options};

pub(super) fn options(part: Part) -> Option<Options> {
    let mut options = Options::default();
    part.each_entry(&mut |name, value| value.json().map(|value| options.0.insert(name, value)))?;
    Some(options)
}

pub(super) fn actions(part: Part) -> Option<ActionLog> {
    let [table, runs] = part.fields(["table", "runs"]);
    let mut log = ActionLog::default();
    for action in table.items() {
        log.table.push(action.json()?);
    }
    for run in runs.items() {
        let mut pair = run.items();
        log.runs.push(Run { action: pair.next()?.whole()?, count: pair.next()?.whole()? });
    }
    Some(log)
}

/// A request's chance, with the parts that the reply only repeats.
pub(super) struct LentChance<'a> {
    /// Its log and its tape start where `earlier_log` ends.
    pub chance: Chance,
    pub seed: Part<'a>,
    pub generator: Part<'a>,
    pub tape: Part<'a>,
    pub earlier_log: Part<'a>,
    /// How many more draws the whole log may take.
    pub log_room: usize,
}

pub(super) fn chance(part: Part) -> Option<LentChance> {
    let [seed, generator, positions, watch] =
        part.fields(["seed", "generator", "positions", "watch"]);
    let spec = generator_spec(generator)?;
    let mut chance = Chance::new(&seed.string()?, &spec).ok()?;
    if positions.given().is_some() {
        let [main, streams] = positions.fields(["main", "streams"]);
        chance.generators[0].1 = position(main, spec.kind())?;
        streams.each_entry(&mut |name, stream| {
            let index = chance.open_stream(name);
            chance.generators[index].1 = position(stream, spec.kind())?;
            Some(())
        })?;
    }
    let [tape, earlier_log, gathers, faithful] =
        watch.fields(["tape", "log", "gathers", "faithful"]);
    let logged = earlier_log.items().count();
    let log_room = MAX_LOGGED_DRAWS.saturating_sub(logged);
    if watch.given().is_some() {
        let outcomes = tape.wholes()?;
        let unused = outcomes.get(logged..outcomes.len().min(MAX_LOGGED_DRAWS));
        let start = if faithful.0 == "true" {
            Chance::branch_faithfully
        } else if gathers.0 == "true" {
            Chance::branch
        } else {
            Chance::watch
        };
        start(&mut chance, unused.unwrap_or_default().to_vec());
    }
    Some(LentChance { chance, seed, generator, tape, earlier_log, log_room })
}

pub(super) fn names_unknown_generator(chance: Part) -> bool {
    let [generator] = chance.fields(["generator"]);
    generator.given().is_some() && generator_spec(generator).is_none()
}

fn position(part: Part, kind: Kind) -> Option<AnyGenerator> {
    let [state] = part.fields(["state"]);
    AnyGenerator::from_state(kind, &state.wholes()?).ok()
}

fn generator_spec(part: Part) -> Option<GeneratorSpec> {
    let [name, seeding, salt, streams] = part.fields(["name", "seeding", "salt", "streams"]);
    let mut spec = GeneratorSpec::new(Kind::from_name(&name.given().unwrap_or(part).string()?)?);
    if let Some(seeding) = seeding.given() {
        spec.recipe.seeding = Some(Seeding::from_name(&seeding.string()?)?);
    }
    if let Some(salt) = salt.given() {
        spec.recipe.salt = Some(salt.whole()?);
    }
    streams.each_entry(&mut |name, salt| {
        salt.whole().map(|salt| spec.stream_salts.insert(name, salt))
    })?;
    Some(spec)
}
