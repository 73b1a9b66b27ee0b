//! Questions about a syntax tree with resolved scopes, which the rules share.

use std::borrow::Cow;

use oxc::ast::AstKind;
use oxc::ast::ast::{BindingPattern, CallExpression, Expression, FormalParameters};
use oxc::semantic::{AstNodes, NodeId, Scoping, SymbolId};
use oxc::span::{GetSpan, Span};

use crate::Rule;
use crate::source::Fault;

/// How many aliases or calls deep a question is followed.
pub(super) const MAX_HOPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub nodes: &'a AstNodes<'a>,
    pub scoping: &'a Scoping,
    pub text: &'a str,
    /// Whether the file goes into sealed rules.
    pub is_sealed: bool,
}

/// Where a value goes, once parentheses and type assertions are passed.
#[derive(Clone, Copy)]
pub(super) struct Usage<'a> {
    /// The value with those wrappers.
    pub span: Span,
    pub parent: NodeId,
    pub kind: AstKind<'a>,
}

/// A member of some object, such as the `b` of `a.b`.
pub(super) struct Member<'a> {
    pub node: NodeId,
    pub name: Option<Cow<'a, str>>,
    pub name_span: Span,
}

pub(super) fn fault(span: Span, rule: Rule, message: String) -> Fault {
    Fault { offset: span.start as usize, rule, message }
}

impl<'a> Tree<'a> {
    pub fn span(self, node: NodeId) -> Span {
        self.nodes.kind(node).span()
    }

    pub fn usage(self, mut node: NodeId) -> Usage<'a> {
        loop {
            let parent = self.nodes.parent_id(node);
            match self.nodes.kind(parent) {
                AstKind::ParenthesizedExpression(_)
                | AstKind::ChainExpression(_)
                | AstKind::TSAsExpression(_)
                | AstKind::TSSatisfiesExpression(_)
                | AstKind::TSNonNullExpression(_)
                | AstKind::TSTypeAssertion(_)
                | AstKind::TSInstantiationExpression(_) => node = parent,
                kind => return Usage { span: self.span(node), parent, kind },
            }
        }
    }

    /// The member that is taken from `node`, if it is the object of one.
    pub fn member_of(self, node: NodeId) -> Option<Member<'a>> {
        let Usage { span, parent, kind } = self.usage(node);
        let (name, name_span) = match kind {
            AstKind::StaticMemberExpression(member) => {
                (Some(member.property.name.as_str().into()), member.property.span)
            }
            AstKind::ComputedMemberExpression(member) if member.object.span() == span => {
                (self.constant_text(&member.expression), member.expression.span())
            }
            AstKind::PrivateFieldExpression(member) => (None, member.field.span),
            _ => return None,
        };
        Some(Member { node: parent, name, name_span })
    }

    /// The call of `node`, if it is called.
    pub fn call_of(self, node: NodeId) -> Option<&'a CallExpression<'a>> {
        let usage = self.usage(node);
        usage.kind.as_call_expression().filter(|call| call.callee.span() == usage.span)
    }

    /// The places that use a variable's value or assign to it; mentions in types are left out.
    pub fn uses(self, symbol: SymbolId) -> impl Iterator<Item = NodeId> {
        let references = self.scoping.get_resolved_references(symbol);
        references.map(|reference| reference.node_id()).filter(move |&node| self.is_value(node))
    }

    pub fn is_value(self, node: NodeId) -> bool {
        let Some(name) = self.nodes.kind(node).as_identifier_reference() else { return false };
        let flags = self.scoping.get_reference(name.reference_id()).flags();
        let mut above = self.nodes.ancestor_kinds(node);
        let context = above.find(|kind| !matches!(kind, AstKind::TSQualifiedName(_)));
        flags.is_value() && !matches!(context, Some(AstKind::TSTypeQuery(_)))
    }

    pub fn is_assigned(self, node: NodeId) -> bool {
        let name = self.nodes.kind(node).as_identifier_reference();
        name.is_some_and(|name| self.scoping.get_reference(name.reference_id()).is_write())
    }

    pub fn symbol_of(self, expression: &Expression) -> Option<SymbolId> {
        let name = expression.get_inner_expression().get_identifier_reference()?;
        self.scoping.get_reference(name.reference_id()).symbol_id()
    }

    /// The name of the global variable that `expression` is.
    pub fn global_name(self, expression: &'a Expression<'a>) -> Option<&'a str> {
        let name = expression.get_inner_expression().get_identifier_reference()?;
        self.symbol_of(expression).is_none().then(|| name.name.as_str())
    }

    pub fn declaration(self, symbol: SymbolId) -> AstKind<'a> {
        self.nodes.kind(self.scoping.symbol_declaration(symbol))
    }

    /// What a variable starts as, if it is never assigned again.
    pub fn constant(self, symbol: SymbolId) -> Option<&'a Expression<'a>> {
        let declarator = self.declaration(symbol).as_variable_declarator()?;
        let is_plain = matches!(declarator.id, BindingPattern::BindingIdentifier(_));
        let value = declarator.init.as_ref()?.get_inner_expression();
        (is_plain && !self.scoping.symbol_is_mutated(symbol)).then_some(value)
    }

    /// `expression`, or the value behind it if it names a constant.
    pub fn resolve(self, expression: &'a Expression<'a>) -> &'a Expression<'a> {
        let next = |value: &&'a Expression<'a>| self.constant(self.symbol_of(value)?);
        let chain = std::iter::successors(Some(expression.get_inner_expression()), next);
        chain.take(MAX_HOPS).last().unwrap_or(expression)
    }

    pub fn constant_text(self, expression: &'a Expression<'a>) -> Option<Cow<'a, str>> {
        match self.resolve(expression) {
            Expression::StringLiteral(text) => Some(text.value.as_str().into()),
            Expression::TemplateLiteral(text) => Some(text.single_quasi()?.as_str().into()),
            _ => None,
        }
    }

    /// The function in this file that `expression` is or names.
    pub fn function(self, expression: &'a Expression<'a>) -> Option<NodeId> {
        match self.resolve(expression) {
            Expression::FunctionExpression(function) => Some(function.node_id()),
            Expression::ArrowFunctionExpression(function) => Some(function.node_id()),
            name => Some(self.declaration(self.symbol_of(name)?).as_function()?.node_id()),
        }
    }

    pub fn parameters(self, function: NodeId) -> Option<&'a FormalParameters<'a>> {
        match self.nodes.kind(function) {
            AstKind::Function(function) => Some(&function.params),
            AstKind::ArrowFunctionExpression(function) => Some(&function.params),
            _ => None,
        }
    }

    /// The function, or the instance field, that `node` runs in; `None` at the top level.
    pub fn enclosing_function(self, node: NodeId) -> Option<NodeId> {
        self.nodes.ancestor_ids(node).find(|&above| Self::runs_later(self.nodes.kind(above)))
    }

    pub fn runs_later(kind: AstKind) -> bool {
        match kind {
            AstKind::PropertyDefinition(field) => !field.r#static,
            kind => kind.is_function_like(),
        }
    }

    /// The nodes inside `node`, which follow it in the numbering.
    pub fn inside(self, node: NodeId) -> impl Iterator<Item = AstKind<'a>> {
        let span = self.span(node);
        let later = (node.index() + 1..self.nodes.len()).map(NodeId::from_usize);
        later
            .map(|id| self.nodes.kind(id))
            .take_while(move |kind| span.contains_inclusive(kind.span()))
    }
}
