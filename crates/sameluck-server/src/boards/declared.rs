//! The boards that a game declares.

use std::collections::BTreeMap;

use sameluck::{Board, GameInfo, Limits, Period};

pub(crate) const DAILY: &str = "daily";

/// The declared boards, and `daily` if it is not among them.
pub(crate) fn boards_of(info: &GameInfo) -> BTreeMap<String, Board> {
    let mut boards = info.boards.clone();
    boards.entry(DAILY.to_owned()).or_insert_with(|| Board::new(Period::Day));
    boards
}

/// Says why a game cannot be served, if it cannot.
pub(crate) fn require_sound_boards(info: &GameInfo) -> Result<(), String> {
    const NAMES: &str = "use up to 64 letters, digits, '-' and '_'";
    if !fits_a_route(&info.id) {
        return Err(format!("the id {:?} cannot be served: {NAMES}", info.id));
    }
    if let Some(bot) = &info.opponents {
        info.require_bot(bot).map_err(|error| format!("opponents: {error}"))?;
    }
    if info.ticks_per_second.is_some_and(|pace| !(pace.is_finite() && pace > 0.0)) {
        return Err(format!("the ticks per second of {} must be above 0", info.id));
    }
    for (name, board) in &info.boards {
        let fault = match (&board.seed, board.options.resolve(&info.options)) {
            _ if !fits_a_route(name) => NAMES.to_owned(),
            _ if board.period != Period::Day && name == DAILY => {
                "its period must be a day".to_owned()
            }
            _ if board.period != Period::Day && board.local => "only a day can be local".to_owned(),
            (Some(_), _) if board.issued => "it cannot both have a seed and issue them".to_owned(),
            (Some(_), _) if info.hidden => {
                "a seed in the rules of a hidden game would give its secrets away".to_owned()
            }
            (Some(seed), _) if seed.chars().count() > Limits::default().seed_characters => {
                "its seed is too long for a replay".to_owned()
            }
            (_, Err(error)) => error.message,
            _ => continue,
        };
        return Err(format!("the board {name:?} of {} cannot be served: {fault}", info.id));
    }
    Ok(())
}

fn fits_a_route(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
