//! Lints one file, and lists what it imports.

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{
    AssignmentOperator, BinaryOperator, Expression, ImportDeclaration, ImportDeclarationSpecifier,
};
use oxc::semantic::SemanticBuilder;
use oxc::span::Span;
use sameluck_source::{
    BUILT_HEADER, Error, Resolver, is_sameluck_import, stack_bytes_for, with_stack_for,
};

use super::exported::{self, Exported};
use super::links::{Import, Links};
use super::loading::Loading;
use super::tree::{Tree, fault};
use super::{comparators, globals, names, power, sorting, state};
use crate::inputs::{is_in_package, is_script};
use crate::report::display_path;
use crate::source::{Fault, Source};
use crate::{Finding, Rule};

/// The stack of the threads that call [`lint`]. Few files need a thread of their own.
pub(super) const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Module {
    /// Each with its byte offset.
    pub findings: Vec<(u32, Finding)>,
    /// Each with its byte offset, or `None` if the file as a whole is at fault.
    pub errors: Vec<(Option<u32>, String)>,
    pub imports: Vec<Import>,
    /// The names that it takes from the game's other files; `None` for all of one.
    pub imported_names: Vec<(PathBuf, Option<String>)>,
    pub exported_objects: Vec<Exported<Finding>>,
    /// Filled in only for a package's file, and for a file that imports one.
    pub links: Links,
}

/// Whether the file makes sealed rules, or is built ones.
pub(super) fn is_sealed(path: &Path) -> bool {
    let Ok(text) = sameluck_source::read(path) else { return false };
    text.starts_with(BUILT_HEADER) || imports(path, &text, "sameluck/sealed")
}

/// Whether the file makes a page game.
pub(super) fn is_page(path: &Path) -> bool {
    sameluck_source::read(path).is_ok_and(|text| imports(path, &text, "sameluck/page"))
}

fn imports(path: &Path, text: &str, entry: &str) -> bool {
    let imports_seal = || {
        let allocator = Allocator::default();
        sameluck_source::parse(&allocator, path, text)
            .is_ok_and(|it| sameluck_source::is_sealed(&it))
    };
    text.contains(entry) && with_stack_for(path, text, imports_seal) == Ok(true)
}

pub(super) fn lint(path: &Path, resolver: &Resolver, is_sealed: bool) -> Module {
    let module = sameluck_source::read(path).and_then(|text| {
        let work = || lint_text(path, &text, resolver, is_sealed);
        if stack_bytes_for(&text) < STACK_BYTES {
            work()
        } else {
            with_stack_for(path, &text, work)?
        }
    });
    module.unwrap_or_else(|error| Module {
        errors: vec![(None, describe(error))],
        ..Module::default()
    })
}

fn describe(mut error: Error) -> String {
    error.file = display_path(&error.file);
    error.to_string()
}

fn lint_text(
    path: &Path,
    text: &str,
    resolver: &Resolver,
    is_sealed: bool,
) -> Result<Module, Error> {
    let allocator = Allocator::default();
    let parsed = sameluck_source::parse(&allocator, path, text)?;
    let program = parsed.program;
    let record = parsed.module_record;
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&program).semantic;
    let tree = Tree { nodes: semantic.nodes(), scoping: semantic.scoping(), text, is_sealed };
    // Packages mention many globals that they use only if present. Sealing makes those absent in
    // every engine, and its build reports missing imports, so neither is checked here.
    let is_sealed_package = is_sealed && (is_in_package(path) || text.starts_with(BUILT_HEADER));

    let mut source = Source::new(path, text);
    let comments = program.comments.iter().map(|c| c.span.start as usize..c.span.end as usize);
    let mut faults: Vec<Fault> = comments.filter_map(|span| source.read_comment(span)).collect();
    let mut module = Module::default();
    if !is_sealed_package {
        let loading = Loading::new(tree);
        globals::check(tree, &mut faults);
        if !is_sealed {
            state::check(tree, &loading, &mut faults);
        }
        let objects = exported::changeable_objects(tree, &record, &loading).into_iter();
        module.exported_objects.extend(objects.filter_map(|Exported { name, is_read, fault }| {
            Some(Exported { name, is_read, fault: source.finding(fault)? })
        }));
    }
    for node in tree.nodes.iter() {
        faults.extend(check_node(tree, node.kind()));
        let Some((span, specifier)) = import_at(tree, node.kind()) else { continue };
        let Some(specifier) = specifier else {
            if is_sealed_package {
                continue;
            }
            let message = Rule::Untraceable.explain_with("import", "name the module in a string");
            faults.push(fault(span, Rule::Untraceable, message));
            continue;
        };
        let offset = span.start as usize;
        if is_sameluck_import(&specifier) {
            continue;
        }
        match resolver.resolve(path, &specifier) {
            // A package's lines cannot carry waivers, so one on its import stands for them.
            Ok(file) if !is_script(&file) || (is_in_package(&file) && source.is_waived(offset)) => {
            }
            Ok(file) => {
                let line = if is_in_package(&file) { source.line_of(offset) } else { 0 };
                module
                    .imported_names
                    .extend(names_taken(node.kind()).map(|name| (file.clone(), name)));
                module.imports.push(Import { span, line, file });
            }
            Err(_) if is_sealed_package || source.is_waived(offset) => {}
            Err(_) if resolver.is_node_module(&specifier) => {
                let rule = names::rule_for_node_module(&specifier);
                faults.push(fault(span, rule, rule.explain(&specifier)));
            }
            Err(mut error) => {
                error.position = Some(sameluck_source::line_and_column(text, offset));
                module.errors.push((Some(span.start), describe(error)));
            }
        }
    }
    let located = |fault: Fault| Some((fault.offset as u32, source.finding(fault)?));
    module.findings = faults.into_iter().filter_map(located).collect();
    if is_in_package(path) || module.imports.iter().any(|import| is_in_package(&import.file)) {
        module.links = Links::new(tree, &module.imports);
    }
    Ok(module)
}

/// The rules that need to look at only one node.
fn check_node<'a>(tree: Tree<'a>, kind: AstKind<'a>) -> Option<Fault> {
    let plain = |span, rule: Rule, subject: &str| Some(fault(span, rule, rule.explain(subject)));
    let (name, span) = match kind {
        _ if tree.is_sealed => return None,
        AstKind::BinaryExpression(binary) if binary.operator == BinaryOperator::Exponential => {
            return power::check(tree, binary.span, Some(&binary.left), &binary.right);
        }
        AstKind::AssignmentExpression(set) if set.operator == AssignmentOperator::Exponential => {
            return power::check(tree, set.span, None, &set.right);
        }
        AstKind::ImportMeta(meta) => return plain(meta.span, Rule::Environment, "import.meta"),
        AstKind::ExportFromDeclaration(export) if is_sameluck_import(&export.source.value) => {
            return export.specifiers.iter().find_map(|specifier| {
                let name = specifier.local.name();
                plain(specifier.span, names::rule_for_sameluck_export(&name)?, &name)
            });
        }
        AstKind::StaticMemberExpression(member) => {
            (member.property.name.as_str(), member.property.span)
        }
        AstKind::ComputedMemberExpression(member) => {
            member.static_property_info().map(|(span, name)| (name, span))?
        }
        _ => return None,
    };
    match name {
        "sort" | "toSorted"
            if sorting::has_random_comparator(tree, tree.call_of(kind.node_id())?) =>
        {
            plain(span, Rule::RandomSort, name)
        }
        "sort" | "toSorted" => {
            let flaw = comparators::flaw(tree, tree.call_of(kind.node_id())?)?;
            let message = Rule::SortOrder.explain(name).replacen(
                " orders",
                &format!(" has a comparator that {flaw}, so it orders"),
                1,
            );
            Some(fault(span, Rule::SortOrder, message))
        }
        _ if names::is_locale_method(name) => plain(span, Rule::Locale, name),
        _ => None,
    }
}

/// The span and the specifier of an import of code; a computed specifier is `None`.
fn import_at<'a>(
    tree: Tree<'a>,
    kind: AstKind<'a>,
) -> Option<(Span, Option<std::borrow::Cow<'a, str>>)> {
    let (span, source) = match kind {
        AstKind::ImportDeclaration(import) if !is_only_types(tree, import) => {
            (import.span, &import.source)
        }
        AstKind::ExportAllDeclaration(export) if export.export_kind.is_value() => {
            (export.span, &export.source)
        }
        AstKind::ExportFromDeclaration(export)
            if export.export_kind.is_value()
                && export.specifiers.iter().any(|name| name.export_kind.is_value()) =>
        {
            (export.span, &export.source)
        }
        AstKind::ImportExpression(import) => {
            return Some((import.span, tree.constant_text(&import.source)));
        }
        AstKind::CallExpression(call) if is_require(tree, &call.callee) => {
            return Some((call.span, tree.constant_text(call.arguments.first()?.as_expression()?)));
        }
        _ => return None,
    };
    Some((span, Some(source.value.as_str().into())))
}

fn names_taken(import: AstKind) -> impl Iterator<Item = Option<String>> {
    let specifiers = import.as_import_declaration().and_then(|it| it.specifiers.as_ref());
    specifiers.into_iter().flatten().map(|specifier| match specifier {
        ImportDeclarationSpecifier::ImportSpecifier(it) => Some(it.imported.name().to_string()),
        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".to_owned()),
        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
    })
}

fn is_require<'a>(tree: Tree<'a>, callee: &'a Expression<'a>) -> bool {
    tree.global_name(callee) == Some("require")
}

/// TypeScript drops such an import, so the module never runs.
fn is_only_types(tree: Tree, import: &ImportDeclaration) -> bool {
    let is_type = |specifier: &ImportDeclarationSpecifier| {
        let symbol = specifier.local().symbol_id();
        tree.scoping.symbol_flags(symbol).is_type_import()
            || (!tree.scoping.symbol_is_unused(symbol) && tree.uses(symbol).next().is_none())
    };
    let names = import.specifiers.as_ref().filter(|names| !names.is_empty());
    import.import_kind.is_type() || names.is_some_and(|names| names.iter().all(is_type))
}
