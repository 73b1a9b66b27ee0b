use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// The size of the largest source file that is read.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// Reads a file of up to 8 MiB, saved as UTF-8, or as UTF-16 with a byte-order mark.
pub fn read(path: &Path) -> Result<String, Error> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// Like [`read`], with another limit on the size.
pub fn read_up_to(path: &Path, most_bytes: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, most_bytes).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(path, "no such file"),
        _ => Error::new(path, error.to_string()),
    })?;
    decode(&bytes).map_err(|message| Error::new(path, message))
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

fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = 1 + sound.matches('\n').count();
        return Err(format!("line {line} is not {} text; save the file as UTF-8", encoding.name()));
    }
    Ok(text.into_owned())
}
