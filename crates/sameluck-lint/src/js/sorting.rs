//! Sorting by a comparator that draws. Engines compare different pairs, and different numbers of
//! them, so even draws from `luck` give another order and leave the generator elsewhere.

use std::collections::HashSet;

use oxc::ast::AstKind;
use oxc::ast::ast::CallExpression;
use oxc::semantic::NodeId;
use oxc::span::GetSpan;

use super::names;
use super::tree::Tree;

pub(super) fn has_random_comparator<'a>(tree: Tree<'a>, sort: &'a CallExpression<'a>) -> bool {
    let argument = sort.arguments.first().and_then(|argument| argument.as_expression());
    let Some(comparator) = argument.and_then(|argument| tree.function(argument)) else {
        return false;
    };
    // Whatever it calls, a comparator that never looks at the items is not ordering them.
    let is_blind = ignores_its_arguments(tree, comparator);
    let mut pending = vec![comparator];
    let mut seen = HashSet::from([comparator]);
    while let Some(function) = pending.pop() {
        for call in tree.inside(function).filter_map(AstKind::as_call_expression) {
            if is_blind || is_draw(tree, call) {
                return true;
            }
            pending.extend(tree.function(&call.callee).filter(|&callee| seen.insert(callee)));
        }
    }
    false
}

fn ignores_its_arguments(tree: Tree, function: NodeId) -> bool {
    let Some(parameters) = tree.parameters(function) else { return false };
    let mut names = parameters.items.iter().flat_map(|item| item.pattern.get_binding_identifiers());
    parameters.rest.is_none()
        && names.all(|name| tree.scoping.symbol_is_unused(name.symbol_id()))
        && !tree.inside(function).any(|kind| kind.is_specific_id_reference("arguments"))
}

fn is_draw<'a>(tree: Tree<'a>, call: &'a CallExpression<'a>) -> bool {
    let Some(member) = tree.resolve(&call.callee).get_member_expr() else {
        return matches!(call.callee_name(), Some("random" | "rand" | "rng"));
    };
    let name = member.static_property_name().unwrap_or_default();
    // `stats.ratio(a)` is no draw, so the object must look like a source of chance as well.
    let sources = [member.object(), tree.resolve(member.object())];
    let is_chance = sources.iter().any(|source| {
        let text = source.span().source_text(tree.text).to_ascii_lowercase();
        ["luck", "rng", "rand", "stream"].iter().any(|word| text.contains(word))
    });
    let mut arguments = call.arguments.iter().map(|item| item.span().source_text(tree.text));
    let has_only_numbers = !arguments.any(|text| text.contains(char::is_alphabetic));
    let is_an_item = tree.symbol_of(member.object()).is_some_and(|symbol| {
        tree.enclosing_function(tree.scoping.symbol_declaration(symbol))
            == tree.enclosing_function(call.node_id())
    });
    name == "random" || (names::is_draw(name) && (is_chance || (has_only_numbers && !is_an_item)))
}
