use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// The size of the largest source file that is read.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// Reads a file of up to 8 MiB, saved as UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read(path: &Path) -> Result<String, Error> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// Like [`read`], with another limit on the size.
pub fn read_up_to(path: &Path, most_bytes: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, most_bytes).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(path, "no such file"),
        _ => Error::new(path, error.to_string()),
    })?;
    decode(bytes).map_err(|message| Error::new(path, message))
}

fn read_bytes(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe can wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(most_bytes) as usize + 1);
    File::open(path)?.take(most_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most_bytes {
        let limit = most_bytes >> 20;
        return Err(io::Error::other(format!("larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

fn decode(mut bytes: Vec<u8>) -> Result<String, String> {
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err("not UTF-8 or UTF-16 text; save it as UTF-8".to_owned());
        }
        [0xFF, 0xFE, ..] => return decode_utf16(&bytes[2..], u16::from_le_bytes),
        [0xFE, 0xFF, ..] => return decode_utf16(&bytes[2..], u16::from_be_bytes),
        // Source starts with an ASCII character, so a zero beside it shows unmarked UTF-16.
        [_, 0, ..] => return decode_utf16(&bytes, u16::from_le_bytes),
        [0, _, ..] => return decode_utf16(&bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<String, _>>()
        .ok()
        .filter(|_| odd_byte.is_empty())
        .ok_or_else(|| "damaged UTF-16 text; save it as UTF-8".to_owned())
}
