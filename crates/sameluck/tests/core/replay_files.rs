//! Finding the replays in a file, however it was saved.

use std::io::{self, BufReader, Read};

use sameluck::{Limits, Reason, Replay, ReplayFile};

/// U+0A0A and U+010A hold the byte of a line feed in UTF-16.
const SEED: &str = "é\u{0A0A}\u{010A}🎲";

fn line(seed: &str) -> String {
    format!(r#"{{"sameluck":1,"game":"g","version":1,"seed":"{seed}","actions":[1,1,2]}}"#)
}

/// Each replay's line, and its seed or why it is refused. The tiny buffer splits every character.
fn read(bytes: &[u8], limits: &Limits) -> Vec<(usize, Result<String, Reason>)> {
    let file =
        ReplayFile::new(BufReader::with_capacity(1, bytes), limits).unwrap().map(Result::unwrap);
    file.map(|text| {
        (text.line, text.parse(limits).map(|replay| replay.seed).map_err(|error| error.reason))
    })
    .collect()
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let encode = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.into(), marked.into()]
    };
    [text.to_owned(), text.replace('\n', "\r\n")].into_iter().flat_map(encode).collect()
}

#[test]
fn a_replay_a_line_reads_the_same_in_every_encoding() {
    for bytes in encodings(&format!("\n \n{}\n\n{{oops\n{}", line(SEED), line("b"))) {
        let expected =
            [(3, Ok(SEED.to_owned())), (5, Err(Reason::Malformed)), (6, Ok("b".to_owned()))];
        assert_eq!(read(&bytes, &Limits::default()), expected);
    }
}

#[test]
fn a_replay_over_many_lines_is_one_replay() {
    for bytes in encodings(&format!("\n{}\n\n", line(SEED).replace(',', ",\n\n  "))) {
        assert_eq!(read(&bytes, &Limits::default()), [(2, Ok(SEED.to_owned()))]);
        assert_eq!(Replay::from_bytes(&bytes, &Limits::default()).unwrap().seed, SEED);
    }
}

#[test]
fn a_file_with_no_replay_or_a_wrong_encoding_is_malformed() {
    for bytes in [&b""[..], b"\n\r\n", b"\xFF\xFE{\0\x00\xD8}\0", b"\xFF\xFE{\0}"] {
        assert_eq!(read(bytes, &Limits::default()), [(1, Err(Reason::Malformed))]);
    }
    let latin1: Vec<_> = format!("{}\n{}", line("é"), line("b")).chars().map(|c| c as u8).collect();
    assert_eq!(
        read(&latin1, &Limits::default()),
        [(1, Err(Reason::Malformed)), (2, Ok("b".to_owned()))]
    );
}

#[test]
fn the_size_limit_is_exact_and_spares_the_other_lines() {
    let mut limits = Limits::default();
    limits.bytes = line("a").len();
    for bytes in encodings(&[line("ab"), line("a"), line(&"x".repeat(999)), line("b")].join("\n")) {
        let results: Vec<_> = read(&bytes, &limits).into_iter().map(|(_, result)| result).collect();
        assert_eq!(
            results,
            [
                Err(Reason::OverLimit),
                Ok("a".to_owned()),
                Err(Reason::OverLimit),
                Ok("b".to_owned())
            ]
        );
    }
}

#[test]
fn endless_input_is_refused_at_the_limit() {
    for start in ["", "{\n"] {
        let endless = BufReader::new(start.as_bytes().chain(io::repeat(b'x')));
        let first = ReplayFile::new(endless, &Limits::default()).unwrap().next().unwrap().unwrap();
        assert_eq!(first.parse(&Limits::default()).unwrap_err().reason, Reason::OverLimit);
    }
}

#[test]
fn a_long_run_is_not_expanded() {
    let text = line("a").replace("]}", r#"],"repeats":[2000000000,2000000000,1]}"#);
    let replay = Replay::parse_within(&text, &Limits::WIDEST).unwrap();
    assert_eq!((replay.actions.steps(), replay.actions.runs().len()), (4_000_000_001, 3));
    assert!(replay.to_string().contains(r#""repeats":[2000000000,2000000000,1]"#));
}
