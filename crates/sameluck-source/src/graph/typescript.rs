//! Makes oxc compile a file as TypeScript's own compiler would, or says what stands in the way.

use crate::TypeScriptConfig;
use oxc::ast::ast::{
    Class, Declaration, Decorator, IdentifierReference, Program, Statement, TSEnumDeclaration,
    TSNamespaceDeclaration, TSNamespaceDeclarationBody,
};
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::Span;
use oxc_transformer::TransformOptions;

use crate::edits::Edits;

/// An offset, and what plain rules cannot use there.
type Obstacle = (u32, &'static str);

pub(super) fn options(config: &TypeScriptConfig) -> TransformOptions {
    let mut options = TransformOptions::default();
    options.assumptions.set_public_class_fields = config.assigns_fields;
    options.typescript.remove_class_fields_without_initializer = config.assigns_fields;
    options.typescript.only_remove_type_imports = config.keeps_imports;
    options
}

/// Changes to the text, none of which moves a line.
pub(super) fn mend(program: &Program) -> Result<Edits, Obstacle> {
    let mut survey = Survey::default();
    survey.visit_program(program);
    let Survey { mut edits, blocks, obstacle, .. } = survey;
    obstacle.map_or(Ok(()), Err)?;
    if !blocks.is_empty() {
        let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
        let hidden = std::cell::Cell::new(None);
        edits.replace_uses(program, &|name| {
            let block = owner_of(name, &blocks, &scoping)?;
            let is_inside = |span: Span| block.body.contains_inclusive(span);
            let mut namesakes =
                scoping.symbol_ids().filter(|&id| scoping.symbol_name(id) == block.name);
            if namesakes.any(|id| is_inside(scoping.symbol_span(id))) {
                hidden.set(Some(name.span.start));
            }
            Some(format!("{}.{}", block.name, name.name))
        });
        if let Some(offset) = hidden.get() {
            return Err((offset, "this variable, in a namespace that declares its own name again"));
        }
    }
    Ok(edits)
}

/// One `namespace` statement. Those with one `path` are one namespace.
struct Block {
    path: String,
    name: String,
    body: Span,
    /// Each name, and whether it can be assigned to.
    exports: Vec<(String, bool)>,
}

/// The namespace through which TypeScript reads `name`, where oxc would read a copy or nothing:
/// for an exported `let`, and for what another block of the namespace exports.
fn owner_of<'b>(
    name: &IdentifierReference,
    blocks: &'b [Block],
    scoping: &Scoping,
) -> Option<&'b Block> {
    let symbol = scoping.get_reference(name.reference_id()).symbol_id();
    let declared_at = symbol.map(|symbol| scoping.symbol_span(symbol));
    let around = blocks.iter().rev().filter(|block| block.body.contains_inclusive(name.span));
    for block in around {
        if let Some(symbol) =
            symbol.filter(|_| declared_at.is_some_and(|it| block.body.contains_inclusive(it)))
        {
            let is_top = scoping.scope_flags(scoping.symbol_scope_id(symbol)).is_ts_module_block();
            let is_variable = block.exports.contains(&(name.name.to_string(), true));
            return (is_top && is_variable).then_some(block);
        }
        let mut merged = blocks.iter().filter(|other| other.path == block.path);
        if merged.any(|other| other.exports.iter().any(|(export, _)| name.name == export.as_str()))
        {
            return Some(block);
        }
    }
    None
}

#[derive(Default)]
struct Survey {
    edits: Edits,
    /// Each comes before those inside it.
    blocks: Vec<Block>,
    path: String,
    obstacle: Option<Obstacle>,
}

impl<'a> Visit<'a> for Survey {
    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        if it.declare {
            return;
        }
        let mut exports = Vec::new();
        let body = match &it.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                exports.push((inner.id.name.to_string(), false));
                inner.span
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                block
                    .body
                    .iter()
                    .for_each(|statement| exports.extend(values_exported_by(statement)));
                block.span
            }
        };
        let path = format!("{}.{}", self.path, it.id.name);
        let outer = std::mem::replace(&mut self.path, path.clone());
        self.blocks.push(Block { path, name: it.id.name.to_string(), body, exports });
        walk::walk_ts_namespace_declaration(self, it);
        self.path = outer;
    }

    /// Only numeric members get a reverse mapping, but oxc assumes that any constant is a number.
    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        let names: Vec<_> =
            it.body.members.iter().map(|member| member.id.static_name().as_str()).collect();
        let all = serde_json::json!(names);
        let object = it.id.name;
        for (member, name) in it.body.members.iter().zip(names) {
            if !it.declare && member.initializer.as_ref().is_some_and(|value| !value.is_literal()) {
                let value = format!("{object}[{}]", serde_json::json!(name));
                let is_stray = format!("typeof {value}===\"string\"&&!{all}.includes({value})");
                self.edits
                    .insert(it.span.end, &format!(";if({is_stray})delete {object}[{value}];"));
            }
        }
        walk::walk_ts_enum_declaration(self, it);
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.obstacle.get_or_insert((it.span.start, "decorators"));
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if !it.declare {
            walk::walk_class(self, it);
        }
    }
}

fn values_exported_by(statement: &Statement) -> Vec<(String, bool)> {
    let Statement::ExportDeclaration(export) = statement else { return Vec::new() };
    let mut names = Vec::new();
    match &export.declaration {
        Declaration::VariableDeclaration(variables) => {
            let bound =
                variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
            names.extend(bound.map(|id| (id.name.to_string(), !variables.kind.is_const())));
        }
        other if !other.is_type() => {
            names.extend(other.id().map(|id| (id.name.to_string(), false)))
        }
        _ => {}
    }
    names
}
