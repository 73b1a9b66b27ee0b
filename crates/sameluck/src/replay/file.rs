//! Finds the replays in a file, however it was saved.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::de::IgnoredAny;

use super::{Limits, Replay};
use crate::{Error, Reason};

const BUFFER_BYTES: usize = 64 << 10;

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
    /// As UTF-8, whatever the file's encoding.
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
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
    pub fn new(input: R, limits: &Limits) -> io::Result<Self> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
        // A file that cannot be read at all, such as a folder, fails here and not at its first replay.
        input.fill_buf()?;
        Ok(Self {
            input,
            limits: *limits,
            lines_read: 0,
            layout: Layout::Unknown,
            is_mid_line: false,
            spare: Vec::new(),
        })
    }

    /// The most bytes that a replay within the limit takes here, with a mark and a line ending.
    fn capacity(&self) -> usize {
        self.limits.bytes.saturating_add(8)
    }

    /// Reads to the end of the line, or until `capacity` is passed.
    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let room = self.capacity().saturating_add(1) as u64;
        let mut line = std::mem::take(&mut self.spare);
        line.clear();
        self.input.by_ref().take(room).read_until(b'\n', &mut line)?;
        self.is_mid_line = line.len() > self.capacity() && !line.ends_with(b"\n");
        Ok(line)
    }

    fn to_text(&self, bytes: &[u8]) -> Result<String, Error> {
        if bytes.len() > self.capacity() {
            return Err(self.limits.too_large());
        }
        let text = str::from_utf8(bytes).map_err(|error| {
            let place = error.valid_up_to();
            Reason::Malformed
                .because(format!("the replay is not UTF-8 at byte {place}; save it as UTF-8"))
        })?;
        // Files that were joined with `cat` have a mark at the start of each part.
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
                if bytes.len() <= self.capacity() && !is_complete_json(&bytes) {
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
fn is_complete_json(line: &[u8]) -> bool {
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(line);
    serde_json::from_str::<IgnoredAny>(&text).is_ok()
}

impl<R: BufRead> Iterator for ReplayFile<R> {
    type Item = io::Result<ReplayText>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_replay().inspect_err(|_| self.layout = Layout::Done).transpose()
    }
}
