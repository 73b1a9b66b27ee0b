//! Variables that are made while a module loads, and changed while a game runs.
//!
//! No save or replay holds such a variable, so it carries one game's history into the next. Each
//! use outside loading is followed through members, aliases and the file's own helpers, to see
//! whether it ends in an assignment or in a method that changes its object.

use std::collections::HashSet;

use oxc::ast::AstKind;
use oxc::ast::ast::{
    Argument, AssignmentOperator, BindingPattern, CallExpression, Expression, ForStatementLeft,
    RegExpFlags,
};
use oxc::semantic::{NodeId, SymbolId};
use oxc::span::{GetSpan, Span};
use sameluck_source::is_sameluck_import;

use super::globals::imported_from;
use super::loading::Loading;
use super::names;
use super::tree::{Member, Tree, Usage, fault};
use crate::Rule;
use crate::source::Fault;

/// What a value is, as far as that decides which of its methods change it.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// A `Map` or a `Set`.
    Collection,
    TypedArray,
    /// One of our generators.
    Generator,
    /// A regular expression that remembers where it last matched.
    StickyPattern,
    /// An object literal, a class or a module, whose `add` or `sort` is the author's own.
    Custom,
    Unknown,
}

pub(super) fn check(tree: Tree, loading: &Loading, faults: &mut Vec<Fault>) {
    for symbol in tree.scoping.symbol_ids() {
        if !loading.covers(tree.scoping.symbol_declaration(symbol)) {
            continue;
        }
        let uses: Vec<NodeId> = tree.uses(symbol).filter(|&node| !loading.covers(node)).collect();
        let shape = shape_of(tree, symbol);
        if shape == Shape::TypedArray && is_scratch_space(tree, symbol, &uses) {
            continue;
        }
        let mut changes = Vec::new();
        for node in uses {
            if tree.is_assigned(node) {
                changes.push(tree.span(node));
            } else {
                find_changes(tree, node, shape, &mut changes);
            }
        }
        let rule = Rule::ModuleState;
        let name = tree.scoping.symbol_name(symbol);
        faults.extend(changes.into_iter().map(|span| fault(span, rule, rule.explain(name))));
    }
}

fn shape_of(tree: Tree, symbol: SymbolId) -> Shape {
    match (tree.declaration(symbol), tree.constant(symbol)) {
        (AstKind::Class(_) | AstKind::ImportNamespaceSpecifier(_), _)
        | (_, Some(Expression::ObjectExpression(_))) => Shape::Custom,
        (_, Some(Expression::NewExpression(new))) => match tree.global_name(&new.callee) {
            Some("Map" | "Set" | "WeakMap" | "WeakSet") => Shape::Collection,
            Some(name) if names::is_typed_array(name) => Shape::TypedArray,
            _ => Shape::Unknown,
        },
        (_, Some(Expression::RegExpLiteral(pattern)))
            if pattern.regex.flags.intersects(RegExpFlags::G | RegExpFlags::Y) =>
        {
            Shape::StickyPattern
        }
        (_, Some(Expression::CallExpression(call))) => {
            let maker =
                call.callee.get_member_expr().map_or(&call.callee, |member| member.object());
            let module = tree.symbol_of(maker).and_then(|maker| imported_from(tree, maker));
            if module.is_some_and(is_sameluck_import) { Shape::Generator } else { Shape::Unknown }
        }
        _ => Shape::Unknown,
    }
}

/// Whether each function that uses a typed array first overwrites all of it, so that nothing is
/// carried from one call to the next.
fn is_scratch_space(tree: Tree, symbol: SymbolId, uses: &[NodeId]) -> bool {
    let Some(Expression::NewExpression(new)) = tree.constant(symbol) else { return false };
    let has_one_item = matches!(new.arguments.first(), Some(Argument::NumericLiteral(length)) if length.value == 1.0);
    let mut cleared = Span::default();
    uses.iter().enumerate().all(|(index, &node)| {
        if cleared.contains_inclusive(tree.span(node)) {
            return true;
        }
        let Some(member) = tree.member_of(node) else { return false };
        let usage = tree.usage(member.node);
        let overwrites = match usage.kind {
            AstKind::CallExpression(call) => {
                member.name.as_deref() == Some("fill") && call.arguments.len() == 1
            }
            AstKind::AssignmentExpression(assignment) => {
                has_one_item
                    && assignment.operator == AssignmentOperator::Assign
                    && assignment.left.span() == usage.span
            }
            _ => false,
        };
        let next = uses.get(index + 1);
        let reads_itself =
            next.is_some_and(|&next| usage.kind.span().contains_inclusive(tree.span(next)));
        // What follows in the same block sees the overwritten array.
        let statement = tree.usage(usage.parent);
        cleared = tree.span(tree.nodes.parent_id(statement.parent));
        overwrites && !reads_itself && matches!(statement.kind, AstKind::ExpressionStatement(_))
    })
}

/// Adds the places where the object at `start`, or a part of it, is changed.
fn find_changes(tree: Tree, start: NodeId, shape: Shape, changes: &mut Vec<Span>) {
    // With each value goes the call that handed it to a helper: the fault is there, not in the helper.
    let mut pending: Vec<(NodeId, Shape, Option<Span>)> = vec![(start, shape, None)];
    let mut aliases = HashSet::new();
    while let Some((node, shape, call_site)) = pending.pop() {
        let usage = tree.usage(node);
        let here = call_site.unwrap_or(usage.span);
        if let Some(member) = tree.member_of(node) {
            match tree.call_of(member.node) {
                Some(call) if method_changes(tree, shape, &member, call) => changes.push(here),
                Some(call) if matches!(member.name.as_deref(), Some("at" | "find" | "get")) => {
                    pending.push((call.node_id(), Shape::Unknown, call_site));
                }
                Some(call) if matches!(member.name.as_deref(), Some("forEach" | "map")) => {
                    let item = first_parameter_of_callback(tree, call).into_iter();
                    let uses =
                        item.filter(|&item| aliases.insert(item)).flat_map(|item| tree.uses(item));
                    pending.extend(uses.map(|node| (node, Shape::Unknown, call_site)));
                }
                Some(_) => {}
                None if is_written(tree.usage(member.node)) => changes.push(here),
                None => pending.push((member.node, Shape::Unknown, call_site)),
            }
            continue;
        }
        let (pattern, call_site) = match usage.kind {
            AstKind::VariableDeclarator(declarator) => (Some(&declarator.id), call_site),
            AstKind::ForOfStatement(each) => match &each.left {
                ForStatementLeft::VariableDeclaration(item) if each.right.span() == usage.span => {
                    (item.declarations.first().map(|item| &item.id), call_site)
                }
                _ => continue,
            },
            AstKind::CallExpression(call) => {
                let position = call.arguments.iter().position(|item| item.span() == usage.span);
                if position == Some(0) && changes_first_argument(tree, call) {
                    changes.push(here);
                }
                let parameters = tree.function(&call.callee).and_then(|f| tree.parameters(f));
                let parameter = parameters.and_then(|all| all.items.get(position?));
                (parameter.map(|parameter| &parameter.pattern), Some(here))
            }
            _ => continue,
        };
        let mut names = Vec::new();
        pattern.inspect(|pattern| shared_names(pattern, &mut names));
        let is_whole = pattern.is_some_and(BindingPattern::is_binding_identifier)
            && !matches!(usage.kind, AstKind::ForOfStatement(_));
        let shape = if is_whole { shape } else { Shape::Unknown };
        // A name that is assigned again may well hold a copy by the time it is changed.
        for name in names.into_iter().filter(|&name| !tree.scoping.symbol_is_mutated(name)) {
            if aliases.insert(name) {
                pending.extend(tree.uses(name).map(|node| (node, shape, call_site)));
            }
        }
    }
}

fn first_parameter_of_callback<'a>(
    tree: Tree<'a>,
    call: &'a CallExpression<'a>,
) -> Option<SymbolId> {
    let callback = tree.function(call.arguments.first()?.as_expression()?)?;
    let name = tree.parameters(callback)?.items.first()?.pattern.get_binding_identifier()?;
    Some(name.symbol_id()).filter(|&name| !tree.scoping.symbol_is_mutated(name))
}

/// The names that a pattern binds to the value or its parts. A `...rest` is a copy.
fn shared_names(pattern: &BindingPattern, names: &mut Vec<SymbolId>) {
    match pattern {
        BindingPattern::BindingIdentifier(name) => names.push(name.symbol_id()),
        BindingPattern::AssignmentPattern(default) => shared_names(&default.left, names),
        BindingPattern::ObjectPattern(object) => {
            object.properties.iter().for_each(|property| shared_names(&property.value, names));
        }
        BindingPattern::ArrayPattern(array) => {
            array.elements.iter().flatten().for_each(|element| shared_names(element, names));
        }
    }
}

fn is_written(Usage { span, kind, .. }: Usage) -> bool {
    match kind {
        AstKind::AssignmentExpression(assignment) => assignment.left.span() == span,
        AstKind::AssignmentTargetWithDefault(default) => default.binding.span() == span,
        AstKind::AssignmentTargetPropertyProperty(property) => property.binding.span() == span,
        AstKind::ForOfStatement(each) => each.left.span() == span,
        AstKind::ForInStatement(each) => each.left.span() == span,
        AstKind::UnaryExpression(unary) => unary.operator.is_delete(),
        AstKind::UpdateExpression(_)
        | AstKind::ArrayAssignmentTarget(_)
        | AstKind::AssignmentTargetRest(_) => true,
        _ => false,
    }
}

fn method_changes(tree: Tree, shape: Shape, method: &Member, call: &CallExpression) -> bool {
    let name = method.name.as_deref().unwrap_or_default();
    // `ORIGIN.add(step)` is vector arithmetic if its result is used, and a `Set` if it is not.
    let is_statement = matches!(tree.usage(call.node_id()).kind, AstKind::ExpressionStatement(_));
    match (shape, name, call.arguments.len()) {
        (Shape::Custom, ..) => false,
        (Shape::Generator, ..) => names::is_draw(name),
        (Shape::StickyPattern, ..) => name == "test",
        (Shape::TypedArray, "set", _)
        | (_, "push" | "unshift" | "splice" | "copyWithin" | "fill", _)
        | (_, "pop" | "shift" | "reverse" | "next", 0)
        | (_, "sort", 0 | 1) => true,
        (_, "add" | "delete", 1) | (_, "set", 2) | (_, "clear", 0) => {
            shape == Shape::Collection || is_statement
        }
        _ => false,
    }
}

fn changes_first_argument<'a>(tree: Tree<'a>, call: &'a CallExpression<'a>) -> bool {
    let Some(method) = call.callee.get_member_expr() else { return false };
    matches!(
        (tree.global_name(method.object()), method.static_property_name().unwrap_or_default()),
        (_, "shuffle")
            | (Some("Object"), "assign" | "defineProperty" | "defineProperties" | "setPrototypeOf")
            | (Some("Reflect"), "set" | "defineProperty" | "deleteProperty" | "setPrototypeOf")
    )
}
