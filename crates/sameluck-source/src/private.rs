//! Knows the files that neither `--static` nor a page game may give out. People pass their project's folder, where `.git`,
//! `.env`, the database and its backups lie too, under any name.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::{DeflateDecoder, GzDecoder};

const DATABASE_EXTENSIONS: &[&str] = &["db", "db3", "sqlite", "sqlite3", "sql", "dump", "pgdump"];
/// What a name gains when its file is copied, packed or encrypted.
const WRAPPERS: &[&str] = &[
    "bak", "backup", "old", "orig", "copy", "tmp", "gz", "tgz", "zip", "xz", "zst", "bz2", "7z",
    "tar", "gpg", "age",
];

const HEAD_BYTES: u64 = 32 << 10;
/// How much of an archive is looked through.
const TAR_BYTES: u64 = 64 << 20;
const ZIP_ENTRIES: usize = 2000;
const ZIP_DIRECTORY_BYTES: u64 = 256 << 10;
const ENTRY_HEAD_BYTES: u64 = 4096;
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

/// The file at `path` in `folder`, if it exists and anyone may have it. A folder stands for its
/// `index.html`. A server's `secret` marks a dump of its database. It reads the file's start, so it blocks.
pub fn public_file(folder: &Path, path: &str, secret: Option<&str>) -> Option<PathBuf> {
    if path.to_ascii_lowercase().split(['/', '\\']).any(has_private_name) {
        return None;
    }
    // On Windows a file has other names too: `GIT~1` for `.git`, a stream after `:`, or a path that
    // starts anew.
    if cfg!(windows) && path.contains(['~', ':', '\\']) {
        return None;
    }
    let file = folder.join(path.trim_start_matches('/'));
    let file = if file.is_dir() { file.join("index.html") } else { file };
    // Only a regular file is opened, since opening a pipe would wait for its writer.
    let is_public = file.is_file() && !holds_secrets(&file, secret).unwrap_or(true);
    is_public.then_some(file)
}

fn has_private_name(name: &str) -> bool {
    has_database_name(name) || (name.starts_with('.') && name != ".well-known")
}

fn has_database_name(name: &str) -> bool {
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
    // Nothing can look into some archives, so one that calls itself a backup is taken at its word.
    is_database
        || (["backup", "dump"].iter().any(|word| name.contains(word))
            && extensions.rsplit('.').next().is_some_and(|last| WRAPPERS.contains(&last)))
}

fn holds_secrets(path: &Path, secret: Option<&str>) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let head = head_of(&mut file, HEAD_BYTES);
    file.rewind()?;
    Ok(is_private_key(&head)
        || is_database(&head, secret)
        || match head[..] {
            [b'P', b'K', 3, 4, ..] => zip_holds_database(file, secret)?,
            [0x1f, 0x8b, ..] => {
                is_database(&head_of(GzDecoder::new(&head[..]), HEAD_BYTES), secret)
                    || tar_holds_database(GzDecoder::new(file), secret)
            }
            _ => tar_holds_database(file, secret),
        })
}

/// Only the first line counts, since a script that reads such keys has the same words in it.
fn is_private_key(head: &[u8]) -> bool {
    let line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"-----BEGIN") && line.trim_ascii_end().ends_with(b"PRIVATE KEY-----")
}

/// Packed data may end in the middle, and what has come out by then is kept.
fn head_of(reader: impl Read, bytes: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = reader.take(bytes).read_to_end(&mut head);
    head
}

fn is_database(head: &[u8], secret: Option<&str>) -> bool {
    // PowerShell saves a dump as UTF-16, with its own line ends.
    let text = encoding_rs::UTF_8.decode(head).0.replace('\r', "");
    SIGNATURES.iter().any(|signature| head.starts_with(signature))
        || PHRASES.iter().chain(&secret).any(|phrase| text.contains(phrase))
}

fn is_database_entry(name: &[u8], content: impl Read, secret: Option<&str>) -> bool {
    let name = String::from_utf8_lossy(name).to_ascii_lowercase();
    name.split(['/', '\0']).any(has_database_name)
        || is_database(&head_of(content, ENTRY_HEAD_BYTES), secret)
}

/// Each entry is a header of 512 bytes, with its size in octal, and its content in such blocks.
fn tar_holds_database(archive: impl Read, secret: Option<&str>) -> bool {
    let mut archive = archive.take(TAR_BYTES);
    let mut header = [0; 512];
    while archive.read_exact(&mut header).is_ok() && header[257..].starts_with(b"ustar") {
        let size = u64::from_str_radix(
            String::from_utf8_lossy(&header[124..136]).trim_matches([' ', '\0']),
            8,
        );
        let mut content = archive.by_ref().take(size.unwrap_or(0).next_multiple_of(512));
        if is_database_entry(&header[..100], &mut content, secret) {
            return true;
        }
        let _ = io::copy(&mut content, &mut io::sink());
    }
    false
}

/// The directory at the file's end has each entry's name, and where its own header lies.
fn zip_holds_database(mut file: File, secret: Option<&str>) -> io::Result<bool> {
    let number =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte));
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(ZIP_DIRECTORY_BYTES)))?;
    let directory = head_of(&mut file, ZIP_DIRECTORY_BYTES);
    let records =
        directory.windows(46).enumerate().filter(|(_, record)| record.starts_with(b"PK\x01\x02"));
    for (offset, record) in records.take(ZIP_ENTRIES) {
        let name = directory[offset + 46..].get(..number(&record[28..30])).unwrap_or_default();
        file.seek(SeekFrom::Start(number(&record[42..46]) as u64))?;
        let entry = head_of(&mut file, 2 * ENTRY_HEAD_BYTES);
        let content = entry
            .get(26..30)
            .and_then(|sizes| entry.get(30 + number(&sizes[..2]) + number(&sizes[2..])..))
            .unwrap_or_default();
        if is_database(content, secret)
            || is_database_entry(name, DeflateDecoder::new(content), secret)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
