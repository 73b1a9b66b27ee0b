//! Validates a replay's fields.

use std::collections::BTreeMap;

use super::fields::{Count, Fields, describe};
use super::{ActionLog, Checkpoint, Deal, FORMAT, Limits, Replay, compact};
use crate::{Error, GeneratorSpec, Json, Reason};

const KEYS: [&str; 12] = [
    "sameluck",
    "game",
    "version",
    "seed",
    "options",
    "generator",
    "actions",
    "repeats",
    "result",
    "checkpoints",
    "deal",
    "meta",
];

impl Replay {
    /// Reads one replay under the default limits.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_within(text, &Limits::default())
    }

    /// Reads one replay from UTF-8, or from UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        if is_damaged {
            let encoding = encoding.name();
            return Err(malformed(format!("the replay is not {encoding}; save it as UTF-8")));
        }
        Self::parse_within(&text, limits)
    }

    /// Reads one replay. The error's reason is `OverLimit` or `Malformed`.
    pub fn parse_within(text: &str, limits: &Limits) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        limits.admit(text)?;
        let (replay, steps) = match compact::read(text) {
            Some(replay) => {
                let steps = replay.actions.steps();
                (replay, steps)
            }
            None => read_generally(text)?,
        };
        if replay.seed.chars().count() > limits.seed_characters {
            let limit = limits.seed_characters;
            return Err(Reason::OverLimit
                .because(format!("the seed is longer than the limit of {limit} characters")));
        }
        if steps > limits.steps.into() {
            let limit = limits.steps;
            return Err(Reason::OverLimit
                .because(format!("the replay is longer than the limit of {limit} steps")));
        }
        Ok(replay)
    }
}

fn malformed(message: impl Into<String>) -> Error {
    Reason::Malformed.because(message)
}

fn missing(key: &str) -> Error {
    malformed(format!("the replay has no \"{key}\""))
}

/// Takes the fields one by one. Other languages write `null` for what is absent, so it is.
struct Reader(BTreeMap<String, Json>);

impl Reader {
    fn take(&mut self, key: &str) -> Option<Json> {
        self.0.remove(key).filter(|json| !json.is_null())
    }

    fn optional<T>(
        &mut self,
        key: &str,
        shape: &str,
        read: fn(&Json) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let unfit =
            |json: &Json| malformed(format!("\"{key}\" must be {shape}, not {}", json.brief()));
        self.take(key).map(|json| read(&json).ok_or_else(|| unfit(&json))).transpose()
    }

    fn required<T>(
        &mut self,
        key: &str,
        shape: &str,
        read: fn(&Json) -> Option<T>,
    ) -> Result<T, Error> {
        self.optional(key, shape, read)?.ok_or_else(|| missing(key))
    }
}

/// Gives the replay and its steps, which may be more than its runs can hold.
pub(super) fn read_generally(text: &str) -> Result<(Replay, u64), Error> {
    let fields: Fields = serde_json::from_str(text).map_err(|error| {
        if error.is_data() {
            malformed(describe(&error))
        } else {
            malformed(format!("the replay is not JSON: {}", describe(&error)))
        }
    })?;
    let mut reader = Reader(fields.others);
    if reader.0.contains_key("sameluck_save") {
        return Err(malformed("this is a saved session; its replay is under \"replay\""));
    }
    let format = reader.required("sameluck", "the format's number, 1", Json::whole)?;
    if format != FORMAT {
        return Err(malformed(format!(
            "the replay has format {format}, and this release reads format {FORMAT}"
        )));
    }
    if let Some(key) = reader.0.keys().find(|key| !KEYS.contains(&key.as_str())) {
        let key = Json::text(key).brief();
        return Err(malformed(format!(
            "a replay has no key {key}; put your own data under \"meta\""
        )));
    }
    let mut replay = Replay {
        game: reader.required("game", "text", |json| json.to().ok())?,
        version: reader
            .required("version", "a whole number from 0 to 4294967295", |json| json.to().ok())?,
        seed: reader.required("seed", "text, or a whole number within ±(2^53 − 1)", seed)?,
        options: reader
            .optional("options", "an object", |json| json.to().ok())?
            .unwrap_or_default(),
        generator: reader
            .take("generator")
            .as_ref()
            .map(GeneratorSpec::from_json)
            .transpose()
            .map_err(malformed)?,
        actions: fields.actions.ok_or_else(|| missing("actions"))?,
        claim: reader.optional("result", r#"{"scores": [whole numbers]}"#, claim)?,
        checkpoints: reader
            .optional("checkpoints", "a list of [steps done, 32 hex digits]", checkpoints)?
            .unwrap_or_default(),
        deal: reader.optional(
            "deal",
            "{commitment, secret, text}, each as text",
            Deal::from_json,
        )?,
        meta: reader.take("meta"),
    };
    let steps = match fields.repeats {
        Some(repeats) => apply_repeats(&mut replay.actions, &repeats)?,
        None => replay.actions.steps(),
    };
    replay.require_true_deal()?;
    Ok((replay, steps))
}

fn seed(json: &Json) -> Option<String> {
    json.whole().map(|number| number.to_string()).or_else(|| json.to().ok())
}

fn claim(json: &Json) -> Option<Option<Vec<i64>>> {
    let mut result: BTreeMap<String, Option<Vec<Json>>> = json.to().ok()?;
    match result.remove("scores").filter(|_| result.is_empty())? {
        Some(scores) => scores.iter().map(Json::whole).collect::<Option<_>>().map(Some),
        None => Some(None),
    }
}

fn checkpoints(json: &Json) -> Option<Vec<Checkpoint>> {
    let checkpoint = |(steps, digest): (Json, String)| {
        let is_digest = digest.len() == 32 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        let steps = steps.whole()?.try_into().ok()?;
        is_digest.then(|| Checkpoint { steps, digest: digest.to_ascii_lowercase() })
    };
    let pairs: Vec<_> = json.to().ok()?;
    let mut checkpoints: Vec<_> = pairs.into_iter().map(checkpoint).collect::<Option<_>>()?;
    checkpoints.sort_by_key(|checkpoint| checkpoint.steps);
    Some(checkpoints)
}

fn apply_repeats(actions: &mut ActionLog, repeats: &[Count]) -> Result<u64, Error> {
    let wanted = actions.runs.len();
    let given = repeats.len();
    if wanted != given {
        return Err(malformed(format!("\"repeats\" has {given} number(s) for {wanted} action(s)")));
    }
    for (run, count) in actions.runs.iter_mut().zip(repeats) {
        run.count = count.0.try_into().unwrap_or(u32::MAX);
    }
    Ok(repeats.iter().fold(0, |steps: u64, count| steps.saturating_add(count.0)))
}
