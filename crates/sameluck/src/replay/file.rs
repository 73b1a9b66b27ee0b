//! Finds the replays in a file, however it was saved.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use serde::de::IgnoredAny;

use super::{Limits, Replay};
use crate::{Error, Reason};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// JSON starts with an ASCII character, so a zero byte gives UTF-16 away even without a mark.
    fn detect(start: &[u8]) -> Self {
        match start {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    fn newline(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"\n",
            Self::Utf16Le => b"\n\0",
            Self::Utf16Be => b"\0\n",
        }
    }

    fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
        let damaged = |fault: &str| Reason::Malformed.because(fault);
        let unit = match self {
            Self::Utf8 => {
                return str::from_utf8(bytes).map(Cow::from).map_err(|error| {
                    damaged(&format!(
                        "the replay is not UTF-8 at byte {}; save it as UTF-8",
                        error.valid_up_to()
                    ))
                });
            }
            Self::Utf16Le => u16::from_le_bytes,
            Self::Utf16Be => u16::from_be_bytes,
        };
        let (pairs, []) = bytes.as_chunks() else {
            return Err(damaged("the replay's UTF-16 is cut short"));
        };
        let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
        text.map(Cow::from).map_err(|_| damaged("the replay's UTF-16 holds a lone surrogate"))
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    Encoding::detect(bytes).decode(bytes)
}

/// One replay of a file, not yet parsed, so that several can be parsed in parallel.
#[derive(Debug)]
pub struct ReplayText {
    /// The line on which it starts, from 1.
    pub line: usize,
    text: Result<String, Error>,
}

impl ReplayText {
    /// Reads the replay.
    pub fn parse(&self, limits: &Limits) -> Result<Replay, Error> {
        Replay::parse_within(self.text.as_ref().map_err(Error::clone)?, limits)
    }

    /// The bytes that it takes in memory.
    pub fn size(&self) -> usize {
        self.text.as_ref().map_or(0, String::len)
    }
}

/// Streams the replays of a file: one a line if its first non-blank line is complete JSON, and
/// otherwise one in all. A file with no replay gives one that is malformed.
pub struct ReplayFile<R> {
    input: io::Chain<io::Cursor<Vec<u8>>, R>,
    encoding: Encoding,
    limits: Limits,
    lines_read: usize,
    layout: Layout,
    /// The last line was too long, and its rest is still to be skipped.
    is_mid_line: bool,
    /// The memory of the last line, to be used again.
    spare: Vec<u8>,
}

#[derive(PartialEq)]
enum Layout {
    Unknown,
    Lines,
    Done,
}

impl<R: BufRead> ReplayFile<R> {
    /// Reads from `input`, holding at most one replay at a time.
    pub fn new(mut input: R, limits: &Limits) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start)?;
        let encoding = Encoding::detect(&start);
        let input = io::Cursor::new(start).chain(input);
        Ok(Self {
            input,
            encoding,
            limits: *limits,
            lines_read: 0,
            layout: Layout::Unknown,
            is_mid_line: false,
            spare: Vec::new(),
        })
    }

    /// The most bytes that a replay within the limit takes here, with a mark and a line ending.
    fn capacity(&self) -> usize {
        self.limits.bytes.saturating_add(8).saturating_mul(self.encoding.newline().len())
    }

    /// Reads to the end of the line, or until `capacity` is passed.
    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let newline = self.encoding.newline();
        let capacity = self.capacity();
        let mut line = std::mem::take(&mut self.spare);
        line.clear();
        loop {
            let room = (capacity - line.len()).saturating_add(1) as u64;
            let mut count = self.input.by_ref().take(room).read_until(b'\n', &mut line)?;
            if !line.len().is_multiple_of(newline.len()) {
                count += self.input.by_ref().take(1).read_to_end(&mut line)?;
            }
            self.is_mid_line = count > 0 && !line.ends_with(newline);
            if !self.is_mid_line || line.len() > capacity {
                return Ok(line);
            }
        }
    }

    fn to_text(&self, bytes: &[u8]) -> Result<String, Error> {
        if bytes.len() > self.capacity() {
            return Err(self.limits.too_large());
        }
        // Files that were joined with `cat` have a mark at the start of each part.
        let text = self.encoding.decode(bytes)?;
        Ok(text.trim_start_matches('\u{feff}').trim_end_matches([' ', '\t', '\r', '\n']).to_owned())
    }

    fn next_replay(&mut self) -> io::Result<Option<ReplayText>> {
        while self.layout != Layout::Done {
            while self.is_mid_line {
                self.read_line()?;
            }
            let mut bytes = self.read_line()?;
            if bytes.is_empty() {
                let was_empty =
                    std::mem::replace(&mut self.layout, Layout::Done) == Layout::Unknown;
                let text = Err(Reason::Malformed.because("the file holds no replay"));
                return Ok(was_empty.then_some(ReplayText { line: 1, text }));
            }
            self.lines_read += 1;
            let mut text = self.to_text(&bytes);
            if text.as_ref().is_ok_and(String::is_empty) {
                continue;
            }
            if self.layout == Layout::Unknown {
                self.layout = Layout::Lines;
                if bytes.len() <= self.capacity() && !is_complete_json(&text, &bytes) {
                    let room = (self.capacity() - bytes.len()).saturating_add(1) as u64;
                    self.input.by_ref().take(room).read_to_end(&mut bytes)?;
                    self.layout = Layout::Done;
                    text = self.to_text(&bytes);
                }
            }
            self.spare = bytes;
            return Ok(Some(ReplayText { line: self.lines_read, text }));
        }
        Ok(None)
    }
}

/// A line with a wrongly encoded character still shows that the file has a replay a line.
fn is_complete_json(text: &Result<String, Error>, bytes: &[u8]) -> bool {
    let text = text.as_ref().map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
    serde_json::from_str::<IgnoredAny>(&text).is_ok()
}

impl<R: BufRead> Iterator for ReplayFile<R> {
    type Item = io::Result<ReplayText>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_replay().inspect_err(|_| self.layout = Layout::Done).transpose()
    }
}
