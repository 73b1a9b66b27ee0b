//! `rules`: no whole number of a Rust game is rounded on its way through JSON.

use super::Case;
use crate::fault::{Checked, Kind};
use crate::{Check, difference};

const ROUNDED: Kind = Kind {
    check: Check::Rules,
    advice: "Replays, digests, views and pages hold numbers as f64. Put #[serde(with = \"sameluck::wide\")] on the field, or use the type sameluck::Wide, and it is written as text.",
};

/// Beyond it, an f64 cannot tell neighbouring whole numbers apart.
const MAX_EXACT: f64 = 9_007_199_254_740_991.0;
/// A float this large may be what a wide number in a view was computed from.
const HUGE_FLOAT: f64 = 1e12;

pub fn check(case: &Case) -> Checked {
    let frames = case.observed.trace.frames.iter().enumerate();
    for (at, frame) in frames
        .filter(|&(at, _)| case.effort.covers(case.plan, at) || at == case.observed.actions.len())
    {
        let mut texts = vec![("state".to_owned(), frame.state.as_str())];
        // Only the state's text tells a float from a whole number. A sealed game's has been through f64.
        let has_huge_float = numbers(&frame.state).any(|(_, digits, size)| {
            size >= HUGE_FLOAT && (!case.plan.info.loads_state() || !is_whole(digits))
        });
        if !case.plan.info.loads_state() {
            texts.clear();
        }
        if let Some(answers) = frame.answers.as_ref().filter(|_| !has_huge_float) {
            texts.extend(
                answers
                    .actions
                    .iter()
                    .map(|action| ("a listed action".to_owned(), action.as_str())),
            );
            texts.extend(
                (0..)
                    .zip(&answers.views)
                    .map(|(seat, view)| (format!("view({seat})"), view.as_str())),
            );
            texts.extend(
                frame.events.iter().map(|event| ("an event".to_owned(), event.event.as_str())),
            );
        }
        for (root, text) in texts {
            let wide =
                numbers(text).find(|&(_, digits, size)| size > MAX_EXACT && is_whole(digits));
            let Some((start, digits, _)) = wide else { continue };
            let marked = format!("{}null{}", &text[..start], &text[start + digits.len()..]);
            let path = difference::in_texts(&root, text, &marked).map_or(root, |it| it.path);
            let message =
                format!("{path} is about {digits}, which is beyond 2^53 and gets rounded");
            return Err(ROUNDED.at(at, message).with_path(&path).into());
        }
    }
    Ok(())
}

fn is_whole(digits: &str) -> bool {
    !digits.contains(['.', 'e'])
}

/// The offset, the text and the size of each number in `json` that is not short and whole.
fn numbers(json: &str) -> impl Iterator<Item = (usize, &str, f64)> {
    let mut in_string = false;
    let mut is_escaped = false;
    let ends_token = move |letter: char| {
        let was_in_string = in_string;
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = in_string && !is_escaped && letter == '\\';
        !was_in_string && matches!(letter, ',' | ':' | '[' | ']' | '{' | '}')
    };
    let tokens = json
        .split(ends_token)
        .scan(0, |next, token| Some((std::mem::replace(next, *next + token.len() + 1), token)));
    let long = tokens.filter(|(_, token)| token.len() > 12 || !is_whole(token));
    long.filter_map(|(start, token)| Some((start, token, token.parse::<f64>().ok()?.abs())))
}
