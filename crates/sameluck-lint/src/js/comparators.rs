//! Finds comparators that cannot answer all of "less", "equal" and "greater".
//!
//! Engines compare different pairs and treat a wrong answer differently, so only a sound comparator
//! sorts alike in all. This works out which kinds of value the comparator may return.

use oxc::ast::AstKind;
use oxc::ast::ast::{CallExpression, Expression, LogicalOperator, Statement, UnaryOperator};
use oxc::semantic::NodeId;

use super::tree::{MAX_HOPS, Tree};

/// The kinds of value that an expression may have, as bits.
type Values = u8;
const NEGATIVE: Values = 1;
const ZERO: Values = 2;
const POSITIVE: Values = 4;
const BOOLEAN: Values = 8;
const ANY_NUMBER: Values = NEGATIVE | ZERO | POSITIVE;

/// What is wrong with the comparator of `sort`, as the end of "a comparator that".
pub(super) fn flaw<'a>(tree: Tree<'a>, sort: &'a CallExpression<'a>) -> Option<&'static str> {
    let comparator = tree.function(sort.arguments.first()?.as_expression()?)?;
    match returned_by(tree, comparator, MAX_HOPS) {
        values if values & BOOLEAN != 0 => Some("returns a boolean"),
        ANY_NUMBER | ZERO | 0 => None,
        values if values & ZERO == 0 => Some("never returns 0"),
        values if values & NEGATIVE == 0 => Some("never returns a negative number"),
        _ => Some("never returns a positive number"),
    }
}

fn returned_by(tree: Tree, function: NodeId, hops: usize) -> Values {
    let body = match tree.nodes.kind(function) {
        AstKind::ArrowFunctionExpression(arrow) => match arrow.get_expression() {
            Some(value) => return values_of(tree, value, hops),
            None => arrow.get_function_body(),
        },
        AstKind::Function(function) => function.body.as_deref(),
        _ => None,
    };
    let Some(body) = body else { return ANY_NUMBER };
    let returns = tree.inside(function).filter_map(AstKind::as_return_statement);
    let own = returns.filter(|it| tree.enclosing_function(it.node_id()) == Some(function));
    // A sort takes `undefined` for 0.
    let at_end = if body.statements.last().is_some_and(always_leaves) { 0 } else { ZERO };
    own.map(|it| it.argument.as_ref().map_or(ZERO, |value| values_of(tree, value, hops)))
        .fold(at_end, |a, b| a | b)
}

fn always_leaves(statement: &Statement) -> bool {
    match statement {
        Statement::ReturnStatement(_) | Statement::ThrowStatement(_) => true,
        Statement::BlockStatement(block) => block.body.last().is_some_and(always_leaves),
        Statement::IfStatement(it) => {
            always_leaves(&it.consequent) && it.alternate.as_ref().is_some_and(always_leaves)
        }
        _ => false,
    }
}

fn values_of<'a>(tree: Tree<'a>, expression: &'a Expression<'a>, hops: usize) -> Values {
    let Some(fewer) = hops.checked_sub(1) else { return ANY_NUMBER };
    let of = |part| values_of(tree, part, fewer);
    let as_number = |values| {
        if values & BOOLEAN == 0 { values } else { (values & ANY_NUMBER) | ZERO | POSITIVE }
    };
    match tree.resolve(expression) {
        Expression::BooleanLiteral(_) => BOOLEAN,
        Expression::NumericLiteral(number) => {
            if number.value == 0.0 {
                ZERO
            } else {
                POSITIVE
            }
        }
        Expression::BinaryExpression(it)
            if it.operator.is_compare() || it.operator.is_equality() =>
        {
            BOOLEAN
        }
        Expression::UnaryExpression(it) => match (it.operator, as_number(of(&it.argument))) {
            (UnaryOperator::LogicalNot, _) => BOOLEAN,
            (UnaryOperator::UnaryPlus, values) => values,
            (UnaryOperator::UnaryNegation, values) => {
                (values & ZERO) | (values & NEGATIVE) << 2 | (values & POSITIVE) >> 2
            }
            _ => ANY_NUMBER,
        },
        Expression::ConditionalExpression(it) => of(&it.consequent) | of(&it.alternate),
        Expression::LogicalExpression(it) => match (it.operator, of(&it.left), of(&it.right)) {
            // Here `true` is only ever 1, as in `a > b || -(a < b)`.
            (LogicalOperator::Or, left, right) => (as_number(left) & !ZERO) | right,
            (LogicalOperator::And, _, right) => ZERO | right,
            (LogicalOperator::Coalesce, left, right) => left | right,
        },
        Expression::CallExpression(call) => {
            match call.arguments.first().and_then(|it| it.as_expression()) {
                Some(value) if tree.global_name(&call.callee) == Some("Number") => {
                    as_number(of(value))
                }
                _ => tree
                    .function(&call.callee)
                    .map_or(ANY_NUMBER, |it| returned_by(tree, it, fewer / 2)),
            }
        }
        _ => ANY_NUMBER,
    }
}
