//! Turns byte offsets into findings, and applies a file's waivers.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::report::display_path;
use crate::{Finding, Rule};

pub(crate) const WAIVER: &str = "sameluck-allow";
const EXCERPT_BYTES_EACH_SIDE: usize = 120;

/// A fault at a byte offset.
pub(crate) struct Fault {
    pub offset: usize,
    pub rule: Rule,
    pub message: String,
}

pub(crate) struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    // Most files have no findings, and need neither of these.
    name: OnceCell<String>,
    line_starts: OnceCell<Vec<usize>>,
    waived_lines: HashSet<usize>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self {
            path,
            text,
            name: Default::default(),
            line_starts: Default::default(),
            waived_lines: Default::default(),
        }
    }

    /// Takes note of a comment, given with its `//` or `/* */`. A waiver must have a reason.
    pub fn read_comment(&mut self, comment: Range<usize>) -> Option<Fault> {
        let words = self.text[comment.clone()].trim_start_matches(['/', '*']).trim_start();
        let reason = words.strip_prefix(WAIVER)?;
        if reason.starts_with(|next: char| next.is_alphanumeric() || next == '-') {
            return None;
        }
        if !reason.contains(char::is_alphanumeric) {
            let rule = Rule::Waiver;
            return Some(Fault { offset: comment.start, rule, message: rule.explain(WAIVER) });
        }
        let first = self.line_of(comment.start);
        let last = self.line_of(comment.end);
        let before = &self.text[self.line_range(first).start..comment.start];
        let after = &self.text[comment.end..self.line_range(last).end];
        self.waived_lines.insert(match (before.trim(), after.trim()) {
            ("", "") => last + 1,
            ("", _) => last,
            _ => first,
        });
        None
    }

    pub fn is_waived(&self, offset: usize) -> bool {
        !self.waived_lines.is_empty() && self.waived_lines.contains(&self.line_of(offset))
    }

    /// The finding for `fault`, unless its line is waived.
    pub fn finding(&self, fault: Fault) -> Option<Finding> {
        let Fault { offset, rule, message } = fault;
        let offset = self.text.floor_char_boundary(offset);
        if self.is_waived(offset) {
            return None;
        }
        let line = self.line_of(offset);
        let range = self.line_range(line);
        Some(Finding {
            file: self.name.get_or_init(|| display_path(self.path).display().to_string()).clone(),
            line,
            column: self.text[range.start..offset].chars().count() + 1,
            rule,
            message: printable(&message),
            source: self.excerpt(range, offset),
        })
    }

    /// The line, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = self.text.match_indices(['\n', '\r']).map(|(index, _)| index);
            let ends = ends.filter(|&index| !self.text[index..].starts_with("\r\n"));
            std::iter::once(0).chain(ends.map(|index| index + 1)).collect()
        })
    }

    fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        starts[line - 1]..starts.get(line).copied().unwrap_or(self.text.len())
    }

    fn excerpt(&self, line: Range<usize>, offset: usize) -> String {
        let start = offset.saturating_sub(EXCERPT_BYTES_EACH_SIDE).max(line.start);
        let end = (offset + EXCERPT_BYTES_EACH_SIDE).min(line.end);
        let part = self.text.floor_char_boundary(start)..self.text.ceil_char_boundary(end);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        [cut(start > line.start), &printable(self.text[part].trim()), cut(end < line.end)].concat()
    }
}

/// Source text must not steer the terminal that shows it.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
