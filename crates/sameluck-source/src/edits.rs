//! Changes a module's text, and keeps track of where its lines came from.

use oxc::ast::ast::{AssignmentTargetPropertyIdentifier, IdentifierReference, ObjectProperty};
use oxc::ast::ast::{ExportNamedDeclaration, Program};
use oxc::ast_visit::{Visit, walk};
use oxc::span::Span;

/// `(byte offset in the code, line in the original)`, ascending, wherever the line changes.
pub type Lines = Vec<(u32, u32)>;

/// What replaces each span. Edits at one offset apply in the order of making.
#[derive(Default)]
pub struct Edits(Vec<(Span, String)>);

impl Edits {
    /// Whether nothing is to change.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `text` at a byte offset.
    pub fn insert(&mut self, offset: u32, text: &str) {
        self.replace(offset, offset, text);
    }

    /// Puts `text` in place of the bytes from `start` up to `end`.
    pub fn replace(&mut self, start: u32, end: u32, text: &str) {
        self.0.push((Span::new(start, end), text.to_owned()));
    }

    /// Replaces each use of a variable for which `expression` gives a text.
    pub fn replace_uses(
        &mut self,
        program: &Program,
        expression: &dyn Fn(&IdentifierReference) -> Option<String>,
    ) {
        Uses { edits: self, expression }.visit_program(program);
    }

    /// Gives the changed code, and moves the offsets in `lines` to match.
    pub fn apply(mut self, code: &str, lines: &mut [(u32, u32)]) -> String {
        self.insert(code.len() as u32, "");
        self.0.sort_by_key(|(span, _)| span.start);
        let mut changed = String::new();
        let mut copied = 0;
        let mut lines = lines.iter_mut().peekable();
        for (span, text) in self.0 {
            while let Some((offset, _)) = lines.next_if(|(offset, _)| *offset <= span.start) {
                *offset = changed.len() as u32 + offset.saturating_sub(copied);
            }
            changed += code.get(copied as usize..span.start as usize).unwrap_or_default();
            changed += &text;
            copied = copied.max(span.end);
        }
        changed
    }
}

struct Uses<'e> {
    edits: &'e mut Edits,
    expression: &'e dyn Fn(&IdentifierReference) -> Option<String>,
}

impl Uses<'_> {
    /// `{ name }` must become `{ name: expression }`.
    fn spell_out(&mut self, name: &IdentifierReference) {
        if (self.expression)(name).is_some() {
            self.edits.insert(name.span.start, &format!("{}:", name.name));
        }
    }
}

impl<'a> Visit<'a> for Uses<'_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        if let Some(text) = (self.expression)(it) {
            self.edits.replace(it.span.start, it.span.end, &text);
        }
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if let Some(name) = it.value.get_identifier_reference().filter(|_| it.shorthand) {
            self.spell_out(name);
        }
        walk::walk_object_property(self, it);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.spell_out(&it.binding);
        walk::walk_assignment_target_property_identifier(self, it);
    }

    fn visit_export_named_declaration(&mut self, _: &ExportNamedDeclaration<'a>) {}
}

/// The original's line for an offset in the code.
pub fn line_at(lines: &[(u32, u32)], offset: u32) -> u32 {
    lines[..lines.partition_point(|&(start, _)| start <= offset)].last().map_or(1, |last| last.1)
}

/// The lines of `code`, from a source map's `((line, column), line in the original)`. A source map
/// counts lines from 0, and columns in UTF-16 units.
pub fn lines_of(code: &str, tokens: impl Iterator<Item = ((u32, u32), u32)>) -> Lines {
    let mut lines = Lines::new();
    let mut characters = code.char_indices().peekable();
    let mut position = (0, 0);
    for (target, line) in tokens {
        while position < target
            && let Some((_, character)) = characters.next()
        {
            position = match character {
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => (position.0 + 1, 0),
                _ => (position.0, position.1 + character.len_utf16() as u32),
            };
        }
        if let Some(&(offset, _)) = characters.peek()
            && lines.last().is_none_or(|last| last.1 != line)
        {
            lines.push((offset as u32, line));
        }
    }
    lines
}
