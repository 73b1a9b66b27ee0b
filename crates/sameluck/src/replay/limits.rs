//! How much a reader accepts. One pass over a replay's bytes finds an excess before parsing spends
//! memory or stack on it.

use std::collections::HashSet;

use crate::{Error, Reason};

const ACTIONS: &[u8] = br#""actions""#;
const REPEATS: &[u8] = br#""repeats""#;

/// How much a reader accepts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one replay as UTF-8. The default is 64 MiB, which holds two hours of input at
    /// 60 ticks a second.
    pub bytes: usize,
    /// The default is 5,000,000.
    pub steps: u32,
    /// How deep lists and objects may nest, the replay itself included. The default is 64, and
    /// more than [`Limits::MAX_NESTING`] counts as that.
    pub nesting: usize,
    /// The default is 1,024.
    pub seed_characters: usize,
    /// About how many different actions, plus values outside `actions` and `repeats`, there may be.
    /// Each takes some 100 bytes of memory however short it is. By default there is no limit.
    pub values: usize,
}

impl Limits {
    /// serde_json stops at 128 levels, and a save wraps a replay in one more.
    pub const MAX_NESTING: usize = 120;

    /// For replays that were accepted before, under limits that may have changed since.
    pub const WIDEST: Self = Self {
        bytes: usize::MAX,
        steps: u32::MAX,
        nesting: Self::MAX_NESTING,
        seed_characters: usize::MAX,
        values: usize::MAX,
    };

    /// The error for a replay of more than [`bytes`](Self::bytes).
    pub fn too_large(&self) -> Error {
        Reason::OverLimit
            .because(format!("the replay is larger than the limit of {} bytes", self.bytes))
    }

    /// Refuses `text` if it is too long, too deep or has too many values. It need not be valid JSON.
    pub(super) fn admit(&self, text: &str) -> Result<(), Error> {
        if text.len() > self.bytes {
            return Err(self.too_large());
        }
        let bytes = text.as_bytes();
        let nesting = self.nesting.min(Self::MAX_NESTING);
        // A value takes two bytes with its comma. Most replays are too small to pass either limit.
        let may_have_too_many = bytes.len() / 2 >= self.values;
        if !may_have_too_many && opening_brackets(bytes) <= nesting {
            return Ok(());
        }
        let mut depth = 0_usize;
        let mut in_string = false;
        let mut is_escaped = false;
        let mut field: &[u8] = &[];
        let mut item_start = 0;
        // Equal actions share their memory, and an action's keys take some only while it is read.
        let mut actions = HashSet::new();
        let mut values = 0;
        let mut keys_of_action = 0;
        for (at, &byte) in bytes.iter().enumerate() {
            if in_string {
                in_string = is_escaped || byte != b'"';
                is_escaped = !is_escaped && byte == b'\\';
                continue;
            }
            match (byte, depth, field) {
                (b'"', ..) => in_string = true,
                (b'[' | b'{', ..) if depth == nesting => {
                    return Err(Reason::OverLimit
                        .because(format!("the replay nests deeper than the limit of {nesting}")));
                }
                (b'[' | b'{', ..) => depth += 1,
                (b']' | b'}', ..) => depth = depth.saturating_sub(1),
                _ if !may_have_too_many => continue,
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
            if values + keys_of_action > self.values {
                return Err(Reason::OverLimit.because(format!(
                    "the replay has more than the limit of {} different actions and other values",
                    self.values
                )));
            }
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 64 << 20,
            steps: 5_000_000,
            nesting: 64,
            seed_characters: 1024,
            values: usize::MAX,
        }
    }
}

/// It counts in chunks that a byte can sum, so that the compiler uses vector instructions.
fn opening_brackets(bytes: &[u8]) -> usize {
    let count =
        |chunk: &[u8]| chunk.iter().map(|byte| u8::from(matches!(byte, b'[' | b'{'))).sum::<u8>();
    bytes.chunks(128).map(count).map(usize::from).sum()
}
