//! Exported objects, which a page can change while the rules depend on them.

use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, ObjectPropertyKind};
use oxc::semantic::SymbolId;
use oxc::syntax::module_record::ModuleRecord;

use super::loading::Loading;
use super::tree::{Tree, fault};
use crate::Rule;
use crate::source::Fault;

pub(super) struct Exported<F> {
    pub name: String,
    /// Whether this file's own functions read it. Otherwise it matters if another imports it.
    pub is_read: bool,
    pub fault: F,
}

pub(super) fn changeable_objects(
    tree: Tree,
    record: &ModuleRecord,
    loading: &Loading,
) -> Vec<Exported<Fault>> {
    let exports = record.local_export_entries.iter().filter_map(|entry| {
        let local = entry.local_name.name()?;
        let symbol = tree
            .scoping
            .get_root_binding(local.as_str().into())
            .filter(|&it| is_changeable(tree, it))?;
        let rule = Rule::SharedObject;
        Some(Exported {
            name: entry
                .export_name
                .span()
                .map_or("default", |span| span.source_text(tree.text))
                .to_owned(),
            is_read: tree.uses(symbol).any(|node| !loading.covers(node)),
            fault: fault(tree.scoping.symbol_span(symbol), rule, rule.explain(&local)),
        })
    });
    exports.collect()
}

fn is_changeable(tree: Tree, symbol: SymbolId) -> bool {
    let AstKind::VariableDeclarator(variable) = tree.declaration(symbol) else { return false };
    let Some(value) = &variable.init else { return false };
    let written = &tree.text[variable.span.start as usize..variable.span.end as usize];
    let annotation =
        variable.type_annotation.as_ref().map_or("", |it| it.span.source_text(tree.text));
    if written.contains("as const") || annotation.to_ascii_lowercase().contains("readonly") {
        return false;
    }
    // A list in capitals is a table that nobody means to change.
    let is_table = !tree.scoping.symbol_name(symbol).contains(char::is_lowercase);
    match value.get_inner_expression() {
        Expression::ObjectExpression(object) => {
            let is_function = |part: &ObjectPropertyKind| {
                part.as_property().is_some_and(|it| it.value.is_function())
            };
            !object.properties.iter().any(is_function)
        }
        Expression::ArrayExpression(_) | Expression::NewExpression(_) => !is_table,
        _ => false,
    }
}
