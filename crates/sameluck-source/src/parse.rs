use std::path::Path;

use oxc::allocator::Allocator;
use oxc::parser::{Parser, ParserReturn};
use oxc::span::SourceType;

use crate::Error;

/// Parses `text` in the language that the extension of `path` names, or gives its first error.
///
/// The parser and every later pass over the tree recurse without a limit, so run them all inside
/// [`with_stack_for`](crate::with_stack_for).
pub fn parse<'a>(
    allocator: &'a Allocator,
    path: &Path,
    text: &'a str,
) -> Result<ParserReturn<'a>, Error> {
    let language = SourceType::from_path(path.to_string_lossy().to_ascii_lowercase())
        .map_err(|_| Error::new(path, "not a JavaScript or TypeScript file"))?;
    let language = if language.is_unambiguous() { language.with_module(true) } else { language };
    let parsed = Parser::new(allocator, text, language).parse();
    let Some(error) = parsed.diagnostics.errors().next() else { return Ok(parsed) };
    let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
    Err(Error {
        position: label.map(|label| line_and_column(text, label.offset() as usize)),
        ..Error::new(path, format!("syntax error: {}", error.message))
    })
}

/// A file's extension in small letters, since `RULES.JS` is JavaScript too.
pub fn extension_of(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// The line and the column in characters, each from 1, of a byte offset.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    (breaks + 1, before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1)
}

/// Whether a module takes `sealGame`, or anything else that is no type, from `sameluck/sealed` or
/// `sameluck/page`.
pub fn is_sealed(parsed: &ParserReturn) -> bool {
    let imports = parsed.module_record.import_entries.iter();
    imports
        .filter(|import| !import.is_type)
        .any(|it| matches!(it.module_request.name.as_str(), "sameluck/sealed" | "sameluck/page"))
}
