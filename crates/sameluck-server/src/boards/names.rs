//! Players' names.

use icu_normalizer::DecomposingNormalizer;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::{Fault, Refusal};

const MAX_NAME_CHARACTERS: usize = 32;
/// What a player is called whose own name is missing or cannot be shown.
pub(crate) const NAMELESS: &str = "Player";
/// The shortest phone numbers have so many digits, with their country's code.
const LEAST_PHONE_DIGITS: usize = 7;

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

/// As much of an account's name as a board can show, unless it is a way to reach its owner.
pub(crate) fn shortened_name(name: &str) -> Option<String> {
    let name = name.trim().replace(steers_layout, "");
    let fitting: String = name.chars().take(MAX_NAME_CHARACTERS).collect();
    if holds_address(&name) || holds_address(&fitting) {
        return None;
    }
    clean_name(&fitting).ok().map(str::to_owned)
}

/// A stored name as others may see it. Earlier releases stored addresses as names.
pub(crate) fn shown_name(name: String) -> String {
    if holds_address(&name) { NAMELESS.to_owned() } else { name }
}

/// Whether a name holds an email address or is a phone number. Some sign-ins give those as the name
/// of an account that has no other.
pub(crate) fn holds_address(name: &str) -> bool {
    // A name that was cut to fit may have lost the end of its domain.
    let may_be_cut = name.chars().count() == MAX_NAME_CHARACTERS;
    let is_email = |word: &str| {
        let Some((mailbox, domain)) = word.rsplit_once('@') else { return false };
        let has_ending =
            domain.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic));
        !mailbox.is_empty() && (has_ending || (may_be_cut && name.ends_with(word)))
    };
    let is_phone_number = name.starts_with('+')
        && !name.contains(char::is_alphabetic)
        && name.chars().filter(char::is_ascii_digit).count() >= LEAST_PHONE_DIGITS;
    is_phone_number || name.split_whitespace().any(is_email)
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
