//! Counts the values of a replay before they take memory.

use std::collections::HashSet;

const ACTIONS: &[u8] = br#""actions""#;
const REPEATS: &[u8] = br#""repeats""#;

/// Whether `text` has more than `limit` [values](super::Limits::values). It need not be valid JSON.
pub(super) fn has_more_values(text: &str, limit: usize) -> bool {
    if text.len() / 2 < limit {
        return false;
    }
    let (bytes, mut actions) = (text.as_bytes(), HashSet::new());
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    let (mut field, mut item_start): (&[u8], _) = (&[], 0);
    // An action's keys take memory only while it is read.
    let (mut values, mut keys_of_action) = (0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        if in_string {
            in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            continue;
        }
        match (byte, depth, field) {
            (b'"', ..) => in_string = true,
            (b'[' | b'{', ..) => depth += 1,
            (b']' | b'}', ..) => depth = depth.saturating_sub(1),
            (b':', 1, _) => field = bytes[item_start..at].trim_ascii(),
            (b',', 2, ACTIONS) => {
                values += usize::from(actions.insert(bytes[item_start..at].trim_ascii()));
                keys_of_action = 0;
            }
            (b':', _, ACTIONS) => keys_of_action += 1,
            (b',', 2.., ACTIONS | REPEATS) => {}
            (b',', ..) => values += 1,
            _ => continue,
        }
        if matches!(byte, b'[' | b'{' | b',') && depth <= 2 {
            item_start = at + 1;
        }
        if values + keys_of_action > limit {
            return true;
        }
    }
    false
}
