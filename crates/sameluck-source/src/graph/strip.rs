//! Turns one file into plain JavaScript, and remembers its lines.

use std::path::Path;

use crate::{Error, TypeScriptConfig, is_sealed, line_and_column, parse, with_stack_for};
use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement};
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::semantic::SemanticBuilder;
use oxc_transformer::Transformer;

use super::typescript;
use crate::edits::{Lines, lines_of};
use crate::{PAGE_ADVICE, SEAL_ADVICE};

/// The code, and its lines.
type Stripped = (String, Lines);

/// Reads a module, and replaces the name in each of its imports with what `import` says. It gives
/// `None` for one that makes its game a sealed one.
pub(super) fn read(
    path: &Path,
    is_entry: bool,
    config: &TypeScriptConfig,
    import: impl FnMut(&str) -> Result<String, String> + Send,
) -> Result<Option<Stripped>, Error> {
    let text = crate::read(path)?.replace("\r\n", "\n");
    match crate::extension_of(path).as_deref() {
        Some("cjs" | "cts") => Err(commonjs(path)),
        Some("json") => {
            serde_json::from_str::<serde::de::IgnoredAny>(&text)
                .map_err(|error| Error::new(path, format!("not JSON: {error}")))?;
            Ok(Some((
                format!("export default JSON.parse({});\n", serde_json::json!(&text)),
                Vec::new(),
            )))
        }
        Some("wasm") => {
            Err(Error::new(path, format!("plain rules cannot import WebAssembly; {SEAL_ADVICE}")))
        }
        _ => with_stack_for(path, &text, || strip(path, &text, is_entry, config, import))?,
    }
}

fn commonjs(path: &Path) -> Error {
    Error::new(
        path,
        format!("this file is CommonJS, and plain rules can use only ES modules; {SEAL_ADVICE}"),
    )
}

fn strip(
    path: &Path,
    original: &str,
    is_entry: bool,
    config: &TypeScriptConfig,
    import: impl FnMut(&str) -> Result<String, String>,
) -> Result<Option<Stripped>, Error> {
    let fault_in = |text: &str, offset: Option<u32>, message: String| {
        let mut error = Error::new(path, message);
        error.position = offset.map(|offset| line_and_column(text, offset as usize));
        error
    };
    let allocator = Allocator::default();
    let mut parsed = parse(&allocator, path, original)?;
    if is_sealed(&parsed) {
        return Ok(None);
    }
    let is_typescript = parsed.program.source_type.is_typescript();
    let mut text = original;
    if is_typescript {
        let edits = typescript::mend(&parsed.program).map_err(|(offset, what)| {
            fault_in(text, Some(offset), format!("plain rules cannot use {what}; {SEAL_ADVICE}"))
        })?;
        if !edits.is_empty() {
            text = allocator.alloc_str(&edits.apply(text, &mut []));
            parsed = parse(&allocator, path, text)?;
        }
    }
    let refuse = |error: Option<&OxcDiagnostic>, advice: &str| {
        error.map_or(Ok(()), |error| {
            let offset = error.labels.last().map(|label| label.offset());
            Err(fault_in(text, offset, format!("syntax error: {}{advice}", error.message)))
        })
    };
    let mut program = parsed.program;
    let analysed =
        SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
    let globals = analysed.semantic.scoping().root_unresolved_references();
    if !parsed.module_record.has_module_syntax {
        let names = |names: &[&str]| globals.keys().any(|name| names.contains(&name.as_str()));
        let is_commonjs = names(&["module", "exports", "require"]);
        if is_entry && (!is_commonjs || names(&["window", "document"])) {
            let fault = "it has no default export, as if it were written for a <script> tag";
            return Err(Error::new(path, format!("{fault}; {PAGE_ADVICE}")));
        }
        if is_commonjs {
            return Err(commonjs(path));
        }
    }
    refuse(analysed.diagnostics.errors().next(), "")?;
    let scoping = analysed.semantic.into_scoping();
    if is_typescript {
        let transformer = Transformer::new(&allocator, path, &typescript::options(config));
        let diagnostics = transformer.build_with_scoping(scoping, &mut program).diagnostics;
        refuse(diagnostics.errors().next(), &format!("; {SEAL_ADVICE}"))?;
    }
    // After the types have gone, since an import of types alone needs no file.
    redirect_imports(&allocator, &mut program, import)
        .map_err(|(offset, message)| fault_in(text, Some(offset), message))?;
    Ok(Some(print(&program)))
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
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens());
    let tokens = tokens.map(|it| ((it.get_dst_line(), it.get_dst_col()), it.get_src_line() + 1));
    let lines = lines_of(&printed.code, tokens);
    (printed.code, lines)
}
