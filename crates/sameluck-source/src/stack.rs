//! oxc recurses once for each level of nesting and sets no limit. Only a parser can tell how deep
//! a text nests, so the stack is sized for the deepest that its tokens could nest. That reserves
//! addresses; memory is used only as far as the recursion really goes.

use std::path::Path;
use std::{panic, thread};

use crate::Error;

/// Spares the memory that a file of nothing but opening brackets would really use.
const MAX_OPEN_BRACKETS: usize = 10_000;

// Each is about twice the most that an unoptimised build was seen to need.
const BASE_BYTES: usize = 1 << 20;
const BYTES_PER_BRACKET: usize = 8 << 10;
const BYTES_PER_OPERATOR: usize = 3 << 10;

/// A stack size on which no pass over `text` can overflow.
pub fn stack_bytes_for(text: &str) -> usize {
    let mut bytes = BASE_BYTES;
    let mut word_start = 0;
    for (index, byte) in text.bytes().enumerate() {
        if byte.is_ascii_lowercase() {
            continue;
        }
        if nests_without_punctuation(&text.as_bytes()[word_start..index]) {
            bytes = bytes.saturating_add(BYTES_PER_OPERATOR);
        }
        word_start = index + 1;
        bytes = bytes.saturating_add(match byte {
            b'(' | b'[' | b'{' | b'<' => BYTES_PER_BRACKET,
            b'!' | b'%' | b'&' | b'*' | b'+' | b'-' | b'.' | b'/' | b':' | b'=' | b'>' | b'?'
            | b'@' | b'^' | b'`' | b'|' | b'~' => BYTES_PER_OPERATOR,
            _ => 0,
        });
    }
    bytes
}

#[rustfmt::skip]
fn nests_without_punctuation(word: &[u8]) -> bool {
    matches!(
        word,
        b"abstract" | b"as" | b"asserts" | b"async" | b"await" | b"class" | b"declare" | b"delete"
            | b"do" | b"export" | b"extends" | b"in" | b"infer" | b"instanceof" | b"is" | b"keyof"
            | b"new" | b"readonly" | b"satisfies" | b"typeof" | b"unique" | b"void" | b"yield"
    )
}

/// Runs `work`, which parses and walks `text`, on a thread whose stack it cannot overflow.
pub fn with_stack_for<T: Send>(
    path: &Path,
    text: &str,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let mut open = 0usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            _ => continue,
        }
        if open > MAX_OPEN_BRACKETS {
            let message = format!("brackets nest more than {MAX_OPEN_BRACKETS} deep");
            return Err(Error::new(path, message));
        }
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(stack_bytes_for(text));
        let worker = builder.spawn_scoped(scope, work).map_err(|_| {
            Error::new(path, "too much code to parse in this machine's memory; split the file")
        })?;
        Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}
