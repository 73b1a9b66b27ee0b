//! Finds uses of banned globals, and of banned members of `Math` and of our own package.
//!
//! `Math`, the global object and the package have harmless members too. So each mention is followed
//! through aliases and destructuring to the member that is taken, and that member is judged.

use std::collections::HashSet;

use oxc::ast::AstKind;
use oxc::ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BinaryOperator,
    BindingPattern, IdentifierReference, PropertyKey,
};
use oxc::semantic::{NodeId, SymbolId};
use oxc::span::{GetSpan, Span};
use sameluck_source::{INEXACT_MATH, is_sameluck_import};

use super::names;
use super::tree::{Tree, Usage, fault};
use crate::Rule;
use crate::source::Fault;

/// An object that has both harmless and banned members.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Global,
    Math,
    Sameluck,
}

struct Tracer<'a, 'f> {
    tree: Tree<'a>,
    faults: &'f mut Vec<Fault>,
    pending: Vec<(NodeId, Namespace)>,
    aliases: HashSet<(SymbolId, Namespace)>,
}

pub(super) fn check(tree: Tree, faults: &mut Vec<Fault>) {
    let mut tracer = Tracer { tree, faults, pending: Vec::new(), aliases: HashSet::new() };
    for (name, references) in tree.scoping.root_unresolved_references() {
        let nodes = references.iter().map(|&id| tree.scoping.get_reference(id).node_id());
        tracer.global(name, nodes.filter(|&node| tree.is_value(node)));
    }
    for symbol in tree.scoping.symbol_ids() {
        let flags = tree.scoping.symbol_flags(symbol);
        if flags.is_ambient() {
            // `declare const fetch: …` describes the global, and does not shadow it.
            tracer.global(tree.scoping.symbol_name(symbol), tree.uses(symbol));
        } else if flags.is_import() && !tree.is_sealed {
            tracer.import(symbol);
        }
    }
    while let Some((node, namespace)) = tracer.pending.pop() {
        tracer.follow(node, namespace);
    }
}

/// The module that `symbol` is imported from, if it is an import.
pub(super) fn imported_from<'a>(tree: Tree<'a>, symbol: SymbolId) -> Option<&'a str> {
    let statement = tree.nodes.parent_kind(tree.scoping.symbol_declaration(symbol));
    Some(statement.as_import_declaration()?.source.value.as_str())
}

impl<'a> Tracer<'a, '_> {
    fn global(&mut self, name: &str, nodes: impl Iterator<Item = NodeId>) {
        if name == "Math" || names::is_global_object(name) || names::rule_for_global(name).is_some()
        {
            for node in nodes {
                self.access(Namespace::Global, Some(name), node, self.tree.span(node));
            }
        }
    }

    fn import(&mut self, symbol: SymbolId) {
        let tree = self.tree;
        if !imported_from(tree, symbol).is_some_and(is_sameluck_import) {
            return;
        }
        let Some(specifier) = tree.declaration(symbol).as_import_specifier() else {
            return self.alias(Some(symbol), Namespace::Sameluck);
        };
        for node in tree.uses(symbol) {
            self.member(Namespace::Sameluck, Some(&specifier.imported.name()), tree.span(node));
        }
    }

    fn report(&mut self, span: Span, rule: Rule, subject: &str) {
        self.faults.push(fault(span, rule, rule.explain(subject)));
    }

    /// Judges `node`, an expression that reads the member `name` of `namespace`.
    fn access(&mut self, namespace: Namespace, name: Option<&str>, node: NodeId, span: Span) {
        if let (Namespace::Global, Some(name)) = (namespace, name) {
            let member = self.tree.member_of(node).and_then(|member| member.name);
            let is_harmless = member.is_some_and(|member| names::is_harmless_member(name, &member));
            if is_harmless
                || self.is_build_mode(name, node)
                || is_only_tested(self.tree.usage(node))
            {
                return;
            }
        }
        if let Some(inner) = self.member(namespace, name, span) {
            self.pending.push((node, inner));
        }
    }

    /// `process.env.NODE_ENV`, which a build replaces.
    fn is_build_mode(&self, global: &str, node: NodeId) -> bool {
        let member = |node, name: &str| {
            self.tree.member_of(node).filter(|it| it.name.as_deref() == Some(name))
        };
        self.tree.is_sealed
            && global == "process"
            && member(node, "env").is_some_and(|env| member(env.node, "NODE_ENV").is_some())
    }

    /// Reports the member `name` of `namespace` if it is banned, and returns it if it is a namespace.
    fn member(
        &mut self,
        namespace: Namespace,
        name: Option<&str>,
        span: Span,
    ) -> Option<Namespace> {
        match (namespace, name) {
            (_, None) => self.lose(namespace, span),
            (Namespace::Global, Some(name)) if self.tree.is_sealed => {
                match names::rule_for_global(name) {
                    _ if names::is_cured_by_sealing(name) => {}
                    _ if matches!(name, "globalThis" | "self" | "global") => {
                        return Some(namespace);
                    }
                    _ if names::is_global_object(name) => self.report(span, Rule::Screen, name),
                    rule => self.report(span, rule?, name),
                }
            }
            (Namespace::Global, Some("Math")) => return Some(Namespace::Math),
            (Namespace::Global, Some(name)) if names::is_global_object(name) => {
                return Some(namespace);
            }
            (Namespace::Global, Some(name)) => match names::rule_for_global(name) {
                Some(rule) => self.report(span, rule, name),
                None if names::is_standard_global(name) => {}
                None => self.report(span, Rule::Environment, &format!("globalThis.{name}")),
            },
            (Namespace::Math, Some("random")) => self.report(span, Rule::Random, "Math.random"),
            (Namespace::Math, Some(name)) if INEXACT_MATH.contains(&name) => {
                let remedy = format!("import `{name}` from \"sameluck/math\"");
                let message = Rule::InexactMath.explain_with(&format!("Math.{name}"), &remedy);
                self.faults.push(fault(span, Rule::InexactMath, message));
            }
            (Namespace::Math, Some(_)) => {}
            (Namespace::Sameluck, Some(name)) => {
                self.report(span, names::rule_for_sameluck_export(name)?, name);
            }
        }
        None
    }

    /// The namespace goes where it cannot be followed.
    fn lose(&mut self, namespace: Namespace, span: Span) {
        let name = match namespace {
            // Sealing replaces these objects, so any member taken from them is safe.
            _ if self.tree.is_sealed => return,
            Namespace::Global => "globalThis",
            Namespace::Math => "Math",
            // Passing `sameluck/math` around is ordinary, and the sandbox refuses the rest.
            Namespace::Sameluck => return,
        };
        let message = format!(
            "`{name}` is passed on or indexed here, which hides from the lint what is used; \
             name what you need directly, as in `Math.floor`"
        );
        self.faults.push(fault(span, Rule::Untraceable, message));
    }

    fn follow(&mut self, node: NodeId, namespace: Namespace) {
        if let Some(member) = self.tree.member_of(node) {
            return self.access(namespace, member.name.as_deref(), member.node, member.name_span);
        }
        let Usage { span, parent, kind } = self.tree.usage(node);
        match kind {
            AstKind::BinaryExpression(_) | AstKind::UnaryExpression(_) => {}
            AstKind::ConditionalExpression(choice) if choice.test.span() == span => {}
            AstKind::ConditionalExpression(_)
            | AstKind::LogicalExpression(_)
            | AstKind::SequenceExpression(_) => self.pending.push((parent, namespace)),
            AstKind::VariableDeclarator(declarator) => {
                let statement = self.tree.nodes.parent_kind(self.tree.nodes.parent_id(parent));
                let is_exported = matches!(statement, AstKind::ExportDeclaration(_));
                if is_exported && declarator.id.is_binding_identifier() {
                    self.lose(namespace, span);
                }
                self.bind(&declarator.id, namespace);
            }
            AstKind::AssignmentPattern(default) => self.bind(&default.left, namespace),
            AstKind::FormalParameter(parameter) => self.bind(&parameter.pattern, namespace),
            AstKind::AssignmentExpression(assignment) if assignment.right.span() == span => {
                self.assign(&assignment.left, namespace);
                self.pending.push((parent, namespace));
            }
            // The `this` of `Math.max.apply(Math, list)`.
            AstKind::CallExpression(call)
                if matches!(call.callee_name(), Some("apply" | "call" | "bind"))
                    && call.arguments.first().is_some_and(|first| first.span() == span) => {}
            AstKind::ExpressionStatement(_) | AstKind::IfStatement(_) => {}
            _ => self.lose(namespace, span),
        }
    }

    fn alias(&mut self, symbol: Option<SymbolId>, namespace: Namespace) {
        let tree = self.tree;
        if let Some(symbol) = symbol.filter(|&symbol| self.aliases.insert((symbol, namespace))) {
            let reads = tree.uses(symbol).filter(|&node| !tree.is_assigned(node));
            self.pending.extend(reads.map(|node| (node, namespace)));
        }
    }

    fn alias_name(&mut self, name: &IdentifierReference, namespace: Namespace) {
        self.alias(self.tree.scoping.get_reference(name.reference_id()).symbol_id(), namespace);
    }

    fn key(&mut self, namespace: Namespace, key: &'a PropertyKey<'a>) -> Option<Namespace> {
        let name = key.static_name().or_else(|| self.tree.constant_text(key.as_expression()?));
        self.member(namespace, name.as_deref(), key.span())
    }

    fn bind(&mut self, pattern: &'a BindingPattern<'a>, namespace: Namespace) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.alias(name.symbol_id.get(), namespace),
            BindingPattern::AssignmentPattern(default) => self.bind(&default.left, namespace),
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    if let Some(inner) = self.key(namespace, &property.key) {
                        self.bind(&property.value, inner);
                    }
                }
                if let Some(rest) = &object.rest {
                    self.bind(&rest.argument, namespace);
                }
            }
            BindingPattern::ArrayPattern(_) => {}
        }
    }

    fn assign(&mut self, target: &'a AssignmentTarget<'a>, namespace: Namespace) {
        let object = match target {
            AssignmentTarget::ObjectAssignmentTarget(object) => object,
            AssignmentTarget::AssignmentTargetIdentifier(name) => {
                return self.alias_name(name, namespace);
            }
            _ => return self.lose(namespace, target.span()),
        };
        for property in &object.properties {
            match property {
                AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                    if let Some(inner) =
                        self.member(namespace, Some(&short.binding.name), short.span)
                    {
                        self.alias_name(&short.binding, inner);
                    }
                }
                AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                    let target = match &long.binding {
                        AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(default) => {
                            &default.binding
                        }
                        plain => plain.to_assignment_target(),
                    };
                    if let Some(inner) = self.key(namespace, &long.name) {
                        self.assign(target, inner);
                    }
                }
            }
        }
        if let Some(rest) = &object.rest {
            self.assign(&rest.target, namespace);
        }
    }
}

/// As in `typeof x`, `value instanceof x` and `x === y`, which run nothing of `x`.
fn is_only_tested(usage: Usage) -> bool {
    match usage.kind {
        AstKind::UnaryExpression(unary) => unary.operator.is_typeof(),
        AstKind::BinaryExpression(binary) => match binary.operator {
            BinaryOperator::Instanceof => true,
            // `innerWidth === 800` reads a value, while `value.constructor === Date` does not.
            operator if operator.is_equality() => {
                let sides = [&binary.left, &binary.right];
                let mut names = sides.iter().filter_map(|side| side.get_identifier_reference());
                names.any(|name| {
                    name.span == usage.span && name.name.starts_with(char::is_uppercase)
                })
            }
            _ => false,
        },
        _ => false,
    }
}
