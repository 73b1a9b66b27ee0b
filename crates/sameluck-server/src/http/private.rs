//! Knows the files that `--static` must not serve. People pass their project's folder, where `.git`,
//! `.env`, the database and its backups lie too, under any name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::{DeflateDecoder, GzDecoder};

const DATABASE_EXTENSIONS: &[&str] = &["db", "db3", "sqlite", "sqlite3", "sql", "dump", "pgdump"];
/// What a name gains when its file is copied, packed or encrypted.
const WRAPPERS: &[&str] = &[
    "bak", "backup", "old", "orig", "copy", "tmp", "gz", "tgz", "zip", "xz", "zst", "bz2", "7z",
    "tar", "gpg", "age",
];

const HEAD_BYTES: u64 = 32 << 10;
const SIGNATURES: &[&[u8]] = &[
    b"SQLite format 3\0",
    // SQLite's write-ahead log in both byte orders, its rollback journal, and pg_dump's own format.
    b"\x37\x7f\x06\x82",
    b"\x37\x7f\x06\x83",
    b"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7",
    b"PGDMP",
];
/// What dumps say near their start. The last is the first table of any database of ours.
const PHRASES: &[&str] =
    &["-- PostgreSQL database", "PRAGMA foreign_keys=OFF;\nBEGIN", "_sqlx_migrations"];

/// It reads the file's start, so it blocks.
pub(super) fn is_private(folder: &Path, url_path: &str, secret: &str) -> bool {
    let path = percent_encoding::percent_decode_str(url_path).decode_utf8_lossy();
    if path.to_ascii_lowercase().split(['/', '\\']).any(has_private_name) {
        return true;
    }
    let file = folder.join(path.trim_start_matches('/'));
    let file = if file.is_dir() { file.join("index.html") } else { file };
    // Opening a pipe would wait for its writer.
    !file.is_file() || head_of(&file).map_or(true, |head| holds_database(&head, secret))
}

fn has_private_name(name: &str) -> bool {
    let is_wrapper = |part: &&str| {
        WRAPPERS.contains(part) || part.starts_with(|first: char| first.is_ascii_digit())
    };
    let extensions = name.split_once('.').map_or("", |(_, extensions)| extensions);
    // `db-wal`, `db~` and `db (1)` all count as `db`.
    let mut words = extensions
        .rsplit('.')
        .filter_map(|part| part.split(|it: char| !it.is_alphanumeric()).next());
    let is_database = words
        .find(|word| !is_wrapper(word))
        .is_some_and(|word| DATABASE_EXTENSIONS.contains(&word));
    is_database || (name.starts_with('.') && name != ".well-known")
}

/// The start of a file, followed by that of its content if it is gzip or zip.
fn head_of(path: &Path) -> io::Result<[Vec<u8>; 2]> {
    let (mut head, mut inner) = (Vec::new(), Vec::new());
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    let mut unpacking: Box<dyn Read> = match head[..] {
        [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(&head[..])),
        [b'P', b'K', 3, 4, ..] if head.len() > 30 => {
            let length_at =
                |index: usize| usize::from(u16::from_le_bytes([head[index], head[index + 1]]));
            Box::new(DeflateDecoder::new(
                head.get(30 + length_at(26) + length_at(28)..).unwrap_or_default(),
            ))
        }
        _ => Box::new(io::empty()),
    };
    // It ends in the middle of the stream, and what has come out by then is kept.
    let _ = unpacking.by_ref().take(HEAD_BYTES).read_to_end(&mut inner);
    drop(unpacking);
    Ok([head, inner])
}

fn holds_database(heads: &[Vec<u8>], secret: &str) -> bool {
    heads.iter().any(|head| {
        // PowerShell saves a dump as UTF-16, with its own line ends.
        let text: String = head
            .iter()
            .filter(|byte| !matches!(byte, 0 | b'\r' | 128..))
            .map(|&byte| char::from(byte))
            .collect();
        SIGNATURES.iter().any(|signature| head.starts_with(signature))
            || PHRASES.iter().chain([&secret]).any(|phrase| text.contains(phrase))
    })
}
