//! Turns one file into plain JavaScript, and remembers its lines.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement};
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::semantic::SemanticBuilder;
use oxc_transformer::{TransformOptions, Transformer};
use sameluck::Json;
use sameluck_source::{Error, line_and_column, parse, with_stack_for};

const COMMONJS: &str = "this file is CommonJS, and rules can use only ES modules (`import` and \
    `export`); for a package, look for an ES module version of it, as lodash-es is of lodash";

/// The code, and its [`lines`](super::Module::lines).
type Stripped = (String, Vec<(u32, u32)>);

/// Reads a module, and replaces the name in each of its imports with what `import` says.
pub(super) fn read(
    path: &Path,
    import: impl FnMut(&str) -> Result<String, String> + Send,
) -> Result<Stripped, Error> {
    let text = sameluck_source::read(path)?.replace("\r\n", "\n");
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("cjs" | "cts") => Err(Error::new(path, COMMONJS)),
        Some("json") => {
            serde_json::from_str::<serde::de::IgnoredAny>(&text)
                .map_err(|error| Error::new(path, format!("not JSON: {error}")))?;
            Ok((format!("export default JSON.parse({});\n", Json::text(&text)), Vec::new()))
        }
        _ => with_stack_for(path, &text, || strip(path, &text, import))?,
    }
}

fn strip(
    path: &Path,
    text: &str,
    import: impl FnMut(&str) -> Result<String, String>,
) -> Result<Stripped, Error> {
    let fault_at = |offset: Option<u32>, message: String| {
        let mut error = Error::new(path, message);
        error.position = offset.map(|offset| line_and_column(text, offset as usize));
        error
    };
    let refuse = |error: Option<&OxcDiagnostic>| {
        error.map_or(Ok(()), |error| {
            let offset = error.labels.last().map(|label| label.offset());
            Err(fault_at(offset, format!("syntax error: {}", error.message)))
        })
    };
    let allocator = Allocator::default();
    let parsed = parse(&allocator, path, text)?;
    let mut program = parsed.program;
    let analysed =
        SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
    let globals = analysed.semantic.scoping().root_unresolved_references();
    if !parsed.module_record.has_module_syntax
        && globals.keys().any(|name| matches!(name.as_str(), "module" | "exports" | "require"))
    {
        return Err(Error::new(path, COMMONJS));
    }
    refuse(analysed.diagnostics.errors().next())?;
    let scoping = analysed.semantic.into_scoping();
    if program.source_type.is_typescript() {
        let transformer = Transformer::new(&allocator, path, &TransformOptions::default());
        refuse(transformer.build_with_scoping(scoping, &mut program).diagnostics.errors().next())?;
    }
    // After the types have gone, since an import of types alone needs no file.
    redirect_imports(&allocator, &mut program, import)
        .map_err(|(offset, message)| fault_at(Some(offset), message))?;
    Ok(print(&program))
}

fn redirect_imports<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    mut import: impl FnMut(&str) -> Result<String, String>,
) -> Result<(), (u32, String)> {
    for statement in &mut program.body {
        let (source, attributes) = match statement {
            Statement::ImportDeclaration(it) => {
                let it = &mut **it;
                (&mut it.source, &mut it.with_clause)
            }
            Statement::ExportAllDeclaration(it) => {
                let it = &mut **it;
                (&mut it.source, &mut it.with_clause)
            }
            Statement::ExportFromDeclaration(it) => {
                let it = &mut **it;
                (&mut it.source, &mut it.with_clause)
            }
            _ => continue,
        };
        let name = import(&source.value).map_err(|message| (source.span.start, message))?;
        (source.value, source.raw) = (allocator.alloc_str(&name).into(), None);
        // A JSON file has become a module like any other.
        *attributes = None;
    }
    Ok(())
}

fn print(program: &Program) -> Stripped {
    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        source_map_path: Some("rules".into()),
        ..CodegenOptions::default()
    };
    let printed = Codegen::new().with_options(options).build(program);
    let mut lines: Vec<(u32, u32)> = Vec::new();
    // A source map counts lines from 0, and columns in UTF-16 units.
    let (mut characters, mut position) = (printed.code.char_indices().peekable(), (0, 0));
    for token in printed.map.iter().flat_map(|map| map.get_tokens()) {
        while position < (token.get_dst_line(), token.get_dst_col())
            && let Some((_, character)) = characters.next()
        {
            position = match character {
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => (position.0 + 1, 0),
                _ => (position.0, position.1 + character.len_utf16() as u32),
            };
        }
        let line = token.get_src_line() + 1;
        if let Some(&(offset, _)) = characters.peek()
            && lines.last().is_none_or(|last| last.1 != line)
        {
            lines.push((offset as u32, line));
        }
    }
    (printed.code, lines)
}
