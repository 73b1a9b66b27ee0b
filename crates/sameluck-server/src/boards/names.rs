//! Players' names.

use icu_normalizer::DecomposingNormalizer;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::{Fault, Refusal};

const MAX_NAME_CHARACTERS: usize = 32;

/// The name as it is shown: trimmed, and with nothing that could disturb the text around it.
pub(crate) fn clean_name(name: &str) -> Result<&str, Fault> {
    let name = name.trim();
    let fault = if name.chars().all(is_invisible) {
        "a name needs at least one visible character".to_owned()
    } else if name.chars().count() > MAX_NAME_CHARACTERS {
        format!("a name has at most {MAX_NAME_CHARACTERS} characters")
    } else if let Some(character) = name.chars().find(|&character| steers_layout(character)) {
        format!("a name cannot hold the control character U+{:04X}", u32::from(character))
    } else {
        return Ok(name);
    };
    Err(Refusal::UnfitName.because(fault))
}

/// As much of an account's name as a board can show.
pub(crate) fn shortened_name(name: &str) -> Option<String> {
    let fitting = name
        .trim()
        .chars()
        .filter(|&character| !steers_layout(character))
        .take(MAX_NAME_CHARACTERS);
    clean_name(&String::from_iter(fitting)).ok().map(str::to_owned)
}

/// What is left of a name without its case, accents, spaces, punctuation and fancy forms of letters.
pub(crate) fn fold_name(name: &str) -> String {
    let letters = DecomposingNormalizer::new_nfkd().normalize(name).to_lowercase();
    letters
        .replace(|character: char| is_invisible(character) || character.is_ascii_punctuation(), "")
}

/// Control characters, line separators, and the marks that reverse the direction of text.
fn steers_layout(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spaces, joiners, fillers and marks with no letter to sit on, which are fine beside something visible.
fn is_invisible(character: char) -> bool {
    /// The empty Braille cell and the null notehead are symbols to Unicode, and have no ink.
    const BLANK_SYMBOLS: [char; 2] = ['\u{2800}', '\u{1D159}'];
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    character.is_whitespace()
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        || matches!(category, GeneralCategory::Format | GeneralCategory::NonspacingMark)
        || BLANK_SYMBOLS.contains(&character)
}
