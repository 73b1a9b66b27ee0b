//! A Rust game's actions as JSON.
//!
//! serde skips unknown fields and rounds to `f32`. So that a replay says exactly what was played, an
//! action counts only if it is written back as it came.

use crate::{Error, Game, Json, Reason};

/// The action, if `json` is one of the game's and nothing of it is lost in reading.
pub(crate) fn decode_exactly<G: Game>(json: &Json) -> Option<G::Action> {
    let is_same = |written: String| {
        written == json.as_str() || Json::parse(&written).is_ok_and(|it| means_the_same(json, &it))
    };
    json.to().ok().filter(|action| crate::json::write(action).is_ok_and(is_same))
}

/// Why `json` is refused although it reads as an action, if so.
pub(crate) fn misreading<G: Game>(json: &Json) -> Option<String> {
    let written = Json::of(&json.to::<G::Action>().ok()?).ok()?;
    (!means_the_same(json, &written)).then(|| {
        format!(
            "the rules would read it as {}; send only their fields, and round each f32 with Math.fround",
            written.brief()
        )
    })
}

/// The JSON of an action, if a replay would play that same action.
pub(crate) fn encode_exactly<G: Game>(action: &G::Action, reason: Reason) -> Result<Json, Error> {
    let json = Json::of(action)
        .map_err(|error| reason.because(format!("the action is not JSON: {error}")))?;
    if json.to::<G::Action>().is_ok_and(|read| read == *action) {
        return Ok(json);
    }
    Err(reason.because(format!(
        "the action would be recorded as {}, which does not read back as itself: use sameluck::Wide for \
         whole numbers beyond 2^53, and no NaN or skipped field",
        json.brief()
    )))
}

/// Whether two texts differ only in how they spell an `f32`. Rust writes the fewest digits that tell
/// it from other `f32`s, as in 0.1, and a page writes its exact value, as in 0.10000000149011612.
fn means_the_same(sent: &Json, written: &Json) -> bool {
    let number = |word| serde_json::from_str::<f64>(word).ok();
    let mut written_words = words(written);
    let agrees = |sent| {
        written_words.next().is_some_and(|written| {
            let widened = || number(written).map(|short| f64::from(short as f32));
            sent == written || number(sent).is_some_and(|exact| Some(exact) == widened())
        })
    };
    words(sent).all(agrees) && written_words.next().is_none() && marks(sent).eq(marks(written))
}

/// What stands between the marks. Each number in canonical JSON is one such word.
fn words(json: &Json) -> impl Iterator<Item = &str> {
    json.as_str().split(is_mark)
}

fn marks(json: &Json) -> impl Iterator<Item = char> {
    json.as_str().chars().filter(|&letter| is_mark(letter))
}

fn is_mark(letter: char) -> bool {
    matches!(letter, '[' | ']' | '{' | '}' | ',' | ':')
}
