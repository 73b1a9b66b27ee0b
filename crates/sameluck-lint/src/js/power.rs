//! The `**` operator, which engines may round as they like unless the result is exact.

use oxc::ast::AstKind;
use oxc::ast::ast::{BinaryOperator, Expression, TSType, UnaryOperator};

use super::tree::{MAX_HOPS, Tree, fault};
use crate::Rule;
use crate::source::Fault;

/// Checks `base ** exponent`. The base of `**=` is no expression, and is given as `None`.
pub(super) fn check<'a>(
    tree: Tree<'a>,
    whole: oxc::span::Span,
    base: Option<&'a Expression<'a>>,
    exponent: &'a Expression<'a>,
) -> Option<Fault> {
    if base.into_iter().chain([exponent]).any(|side| is_bigint(tree, side, MAX_HOPS)) {
        return None;
    }
    let base = base.and_then(|base| number(tree, base, MAX_HOPS));
    let remedy = match (base, number(tree, exponent, MAX_HOPS)) {
        (Some(base), Some(exponent)) if exact_power(base, exponent).is_some() => return None,
        (_, Some(2.0)) => "multiply the number by itself",
        (_, Some(0.5)) => "use `Math.sqrt`",
        _ => "import `pow` from \"sameluck/math\"",
    };
    Some(fault(whole, Rule::InexactMath, Rule::InexactMath.explain_with("**", remedy)))
}

/// The power, if it is a safe integer or a normal power of two, which no engine has to round.
fn exact_power(base: f64, exponent: f64) -> Option<f64> {
    if base.fract() != 0.0 || exponent.fract() != 0.0 {
        return None;
    }
    if base == 2.0 && (-1022.0..=1023.0).contains(&exponent) {
        return Some(f64::from_bits(((exponent + 1023.0) as u64) << 52));
    }
    let power = (base as i64).checked_pow(u32::try_from(exponent as i64).ok()?)?;
    (power.unsigned_abs() <= 1 << 53).then_some(power as f64)
}

/// The value of a constant expression.
fn number<'a>(tree: Tree<'a>, expression: &'a Expression<'a>, hops: usize) -> Option<f64> {
    let hops = hops.checked_sub(1)?;
    match tree.resolve(expression) {
        Expression::NumericLiteral(literal) => Some(literal.value),
        Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::UnaryNegation => {
            Some(-number(tree, &unary.argument, hops)?)
        }
        Expression::BinaryExpression(binary) => {
            let left = number(tree, &binary.left, hops)?;
            let right = number(tree, &binary.right, hops)?;
            match binary.operator {
                BinaryOperator::Addition => Some(left + right),
                BinaryOperator::Subtraction => Some(left - right),
                BinaryOperator::Multiplication => Some(left * right),
                BinaryOperator::Division => Some(left / right),
                BinaryOperator::Exponential => exact_power(left, right),
                _ => None,
            }
        }
        _ => None,
    }
}

/// One BigInt is enough, since arithmetic that mixes it with a number throws.
fn is_bigint<'a>(tree: Tree<'a>, expression: &'a Expression<'a>, hops: usize) -> bool {
    let Some(hops) = hops.checked_sub(1) else { return false };
    match tree.resolve(expression) {
        Expression::BigIntLiteral(_) => true,
        Expression::CallExpression(call) => tree.global_name(&call.callee) == Some("BigInt"),
        Expression::UnaryExpression(unary) => is_bigint(tree, &unary.argument, hops),
        Expression::BinaryExpression(binary) => {
            (binary.operator.is_arithmetic() || binary.operator.is_bitwise())
                && (is_bigint(tree, &binary.left, hops) || is_bigint(tree, &binary.right, hops))
        }
        name => {
            let annotation = match tree.symbol_of(name).map(|symbol| tree.declaration(symbol)) {
                Some(AstKind::FormalParameter(parameter)) => &parameter.type_annotation,
                Some(AstKind::VariableDeclarator(declarator)) => &declarator.type_annotation,
                _ => return false,
            };
            let annotation = annotation.as_ref().map(|annotation| &annotation.type_annotation);
            matches!(annotation, Some(TSType::TSBigIntKeyword(_)))
        }
    }
}
