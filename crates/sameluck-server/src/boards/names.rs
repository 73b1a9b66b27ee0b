//! Players' names.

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

/// Control characters, line separators, and the marks that reverse the direction of text.
fn steers_layout(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spaces, joiners, variation selectors and fillers, which are fine beside something visible.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(character,
            '\u{AD}' | '\u{115F}' | '\u{1160}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}' | '\u{2800}'
            | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}')
}
