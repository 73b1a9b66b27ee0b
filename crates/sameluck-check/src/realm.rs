//! What JavaScript rules have beside their state: their modules' variables, and a sealed game's clock.

use std::collections::BTreeMap;

use sameluck::host::{Chance, Host, Script};
use sameluck::{Error, Json, Reason};
use serde::Deserialize;
use serde::de::DeserializeOwned;

static SCRIPT: Script =
    Script { name: "check", modules: &[("realm.js", include_str!("../js/realm.js"))] };

/// The values that a step has given to the modules' variables, by paths such as `src/enemy.js: nextId`.
pub type Writes = BTreeMap<String, Json>;

/// What `Date` gives a sealed game.
#[derive(Deserialize)]
pub struct Clock {
    pub milliseconds: i64,
    /// The date with the hour, and the time of day, as they are usually written.
    pub texts: Vec<String>,
}

fn ask_for_text(host: &mut dyn Host, request: &str) -> Result<Option<String>, Error> {
    host.run_script(&SCRIPT, request, &mut Chance::for_bot("", 0))
}

/// `None` unless the rules are JavaScript.
fn ask<T: DeserializeOwned>(host: &mut dyn Host, request: &str) -> Result<Option<T>, Error> {
    let reply = ask_for_text(host, request)?.map(|reply| serde_json::from_str(&reply));
    reply.transpose().map_err(|error| Reason::RulesFailed.because(error.to_string()))
}

/// Whether only listed actions are legal. Rust cannot tell whether a game overrides a method.
pub fn lacks_allows(host: &mut dyn Host) -> Result<bool, Error> {
    Ok(ask(host, "hasAllows")? == Some(false))
}

/// Only sealed rules show their variables, and a file from before format 2 does not.
pub fn shows_variables(host: &mut dyn Host) -> Result<bool, Error> {
    Ok(ask(host, "hasVariables")? == Some(true))
}

/// Remembers the variables, for [`writes`] to compare with.
pub fn note_variables(host: &mut dyn Host) -> Result<(), Error> {
    ask_for_text(host, "noteVariables").map(drop)
}

pub fn writes(host: &mut dyn Host) -> Result<Writes, Error> {
    Ok(ask(host, "writes")?.unwrap_or_default())
}

/// The state as JSON text, with a sealed game's variables under `$variables`.
pub fn whole_portrait(host: &mut dyn Host) -> Result<String, Error> {
    let portrait = if host.info().is_sealed() { ask_for_text(host, "portrait")? } else { None };
    portrait.map_or_else(|| host.state(), Ok)
}

/// The paths of NaN in a JavaScript state, and in its modules' variables.
pub fn nans(host: &mut dyn Host) -> Result<Option<Vec<String>>, Error> {
    ask(host, "nans")
}

pub fn clock(host: &mut dyn Host) -> Result<Option<Clock>, Error> {
    Ok(ask(host, "clock")?.flatten())
}
