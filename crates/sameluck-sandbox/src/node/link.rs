//! Turns a module into a script, for `js/worker/link.js` to run.
//!
//! Node compiles a script once for all contexts. It compiles a module anew in each, and never frees
//! it. The script is a generator: it names its exports, waits, finds its imports, waits, and runs.
//! An import is a function that gives the variable's value, so it stays live and cycles work.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{
    ArrowFunctionExpression, ExportDefaultDeclaration, ExportDefaultDeclarationKind, Function,
    ImportDeclarationSpecifier, ImportMeta, Program, Statement,
};
use oxc::ast_visit::Visit;
use oxc::semantic::{ScopeFlags, SemanticBuilder};
use oxc::span::GetSpan;
use oxc::syntax::module_record::{
    ExportExportName, ExportImportName, ExportLocalName, ModuleRecord,
};
use sameluck::Json;
use sameluck_source::{Edits, Error, parse, with_stack_for};

const DEFAULT: &str = "__sameluckDefault";

/// The script, and the modules that it imports, as `resolve` names them.
pub(crate) fn to_script(
    file: &str,
    code: &str,
    lines: &mut [(u32, u32)],
    resolve: &(dyn Fn(&str) -> String + Sync),
) -> Result<(String, Vec<String>), Error> {
    let path = Path::new(file);
    let (edits, imported) = with_stack_for(path, code, || {
        let allocator = Allocator::default();
        let parsed = parse(&allocator, path, code)?;
        let mut linker = Linker {
            resolve,
            edits: Edits::default(),
            imported: Vec::new(),
            bindings: String::new(),
        };
        linker.link(&parsed.program, &parsed.module_record);
        linker.edits.insert(code.len() as u32, "\n})");
        Ok((linker.edits, linker.imported))
    })??;
    Ok((edits.apply(code, lines), imported))
}

struct Linker<'r> {
    resolve: &'r (dyn Fn(&str) -> String + Sync),
    edits: Edits,
    imported: Vec<String>,
    /// The declarations of the imports.
    bindings: String,
}

impl Linker<'_> {
    fn link(&mut self, program: &Program, record: &ModuleRecord) {
        let mut requests: Vec<_> = record.requested_modules.iter().collect();
        requests
            .sort_by_key(|(_, locations)| locations.first().map(|location| location.span.start));
        self.imported = requests.iter().map(|(name, _)| (self.resolve)(name)).collect();
        let imports = self.bind_imports(program);
        let exports = self.exports(record, &imports);
        let stars = record.star_export_entries.iter().flat_map(|entry| &entry.module_request);
        let stars: Vec<_> = stars.map(|module| (self.resolve)(&module.name)).collect();
        let [imported, stars] = [&self.imported, &stars].map(|list| serde_json::json!(list));
        // Promises cost a short game more than its steps do, so only a module that awaits gets them.
        let mut awaits = TopLevelAwait(false);
        awaits.visit_program(program);
        let kind = if awaits.0 { "async function" } else { "function" };
        let head = format!(
            "\"use strict\";({kind}*(__sameluckImport){{\
             yield[{imported},[{exports}],{stars}];{}yield;",
            self.bindings
        );
        self.edits.insert(0, &head);
        program.hashbang.iter().for_each(|line| self.edits.insert(line.span.start, "//"));
        program.body.iter().for_each(|statement| self.strip(statement));
        self.visit_program(program);
        if !imports.is_empty() {
            let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
            self.edits.replace_uses(program, &|name| {
                let symbol = scoping.get_reference(name.reference_id()).symbol_id()?;
                scoping.symbol_flags(symbol).is_import().then(|| format!("({}())", name.name))
            });
        }
    }

    /// `None` imports the whole module.
    fn bind(&mut self, local: &str, module: &str, name: Option<&str>) {
        let module = Json::text(&(self.resolve)(module));
        let name = name.map(|name| format!(",{}", Json::text(name))).unwrap_or_default();
        self.bindings += &format!("const {local}=__sameluckImport({module}{name});");
    }

    fn bind_imports(&mut self, program: &Program) -> HashSet<String> {
        let mut locals = HashSet::new();
        for statement in &program.body {
            let Statement::ImportDeclaration(import) = statement else { continue };
            for specifier in import.specifiers.iter().flatten() {
                let name = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(it) => {
                        Some(it.imported.name().as_str())
                    }
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
                };
                self.bind(&specifier.local().name, &import.source.value, name);
                locals.insert(specifier.local().name.to_string());
            }
        }
        locals
    }

    /// A `[name, getter]` for each.
    fn exports(&mut self, record: &ModuleRecord, imports: &HashSet<String>) -> String {
        let entries = record.local_export_entries.iter().chain(&record.indirect_export_entries);
        let mut pairs = Vec::new();
        for entry in entries {
            let value = match (&entry.module_request, &entry.local_name) {
                (Some(module), _) => {
                    let local = format!("__sameluck{}", pairs.len());
                    let name = match &entry.import_name {
                        ExportImportName::Name(name) => Some(name.name.as_str()),
                        _ => None,
                    };
                    self.bind(&local, &module.name, name);
                    format!("{local}()")
                }
                (None, ExportLocalName::Name(local)) if imports.contains(local.name.as_str()) => {
                    format!("{}()", local.name)
                }
                (None, ExportLocalName::Name(local)) => local.name.to_string(),
                (None, _) => DEFAULT.to_owned(),
            };
            let name = match &entry.export_name {
                ExportExportName::Name(name) => name.name.as_str(),
                _ => "default",
            };
            pairs.push(format!("[{},()=>{value}]", Json::text(name)));
        }
        pairs.join(",")
    }

    fn strip(&mut self, statement: &Statement) {
        let span = statement.span();
        match statement {
            Statement::ExportDeclaration(it) => {
                self.edits.replace(span.start, it.declaration.span().start, "");
            }
            Statement::ExportDefaultDeclaration(it) => self.strip_default(it),
            _ if statement.is_module_declaration() => self.edits.replace(span.start, span.end, ";"),
            _ => {}
        }
    }

    fn strip_default(&mut self, export: &ExportDefaultDeclaration) {
        let start = export.span.start;
        let value = export.declaration.span();
        match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.edits.replace(start, value.start, "");
                if function.id.is_none() {
                    self.edits.insert(function.params.span.start, &format!(" {DEFAULT}"));
                }
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) if class.id.is_some() => {
                self.edits.replace(start, value.start, "");
            }
            _ => {
                self.edits.replace(start, value.start, &format!("const {DEFAULT}="));
                self.edits.insert(export.span.end, ";");
            }
        }
    }
}

impl Visit<'_> for Linker<'_> {
    fn visit_import_meta(&mut self, it: &ImportMeta) {
        self.edits.replace(it.span.start, it.span.end, "({})");
    }
}

/// Finds an `await` outside all functions.
struct TopLevelAwait(bool);

impl<'a> Visit<'a> for TopLevelAwait {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.0 |= match node {
            AstKind::AwaitExpression(_) => true,
            AstKind::ForOfStatement(it) => it.r#await,
            AstKind::VariableDeclaration(it) => it.kind.is_await(),
            _ => false,
        };
    }

    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
}

/// The scripts of the `wanted` modules and of all that they import, by name.
pub(crate) fn link_all(
    mut wanted: Vec<String>,
    code_of: &dyn Fn(&str) -> Option<String>,
    resolve: &(dyn Fn(&str, &str) -> String + Sync),
) -> Result<BTreeMap<String, String>, String> {
    let mut scripts = BTreeMap::new();
    while let Some(name) = wanted.pop() {
        if scripts.contains_key(&name) {
            continue;
        }
        let code = code_of(&name).ok_or_else(|| format!("there is no module {name}"))?;
        let (script, imported) = to_script(&name, &code, &mut [], &|other| resolve(&name, other))
            .map_err(|error| error.to_string())?;
        wanted.extend(imported);
        scripts.insert(name, script);
    }
    Ok(scripts)
}
