//! Tells code that runs only while its module loads, such as the filling of a table, from code
//! that can run during a game.

use std::collections::{HashMap, HashSet};

use oxc::ast::AstKind;
use oxc::ast::ast::CallExpression;
use oxc::semantic::{NodeId, SymbolId};

use super::tree::{MAX_HOPS, Tree};

/// Built-in methods that call their callback at once and do not keep it.
const CALLS_AT_ONCE: &str = "every filter find findIndex findLast findLastIndex flatMap forEach \
    from groupBy map reduce reduceRight replace replaceAll some sort toSorted";

pub(super) struct Loading<'a> {
    tree: Tree<'a>,
    by_function: HashMap<NodeId, bool>,
}

impl<'a> Loading<'a> {
    pub fn new(tree: Tree<'a>) -> Self {
        Self { tree, by_function: HashMap::new() }
    }

    /// Whether `node` runs only while the module loads.
    pub fn covers(&mut self, node: NodeId) -> bool {
        let Some(function) = self.tree.enclosing_function(node) else { return true };
        if let Some(&known) = self.by_function.get(&function) {
            return known;
        }
        let is_covered = self.is_called_only_by_loading(function);
        self.by_function.insert(function, is_covered);
        is_covered
    }

    fn is_called_only_by_loading(&mut self, function: NodeId) -> bool {
        let (mut pending, mut seen) = (vec![function], HashSet::from([function]));
        let mut is_called = false;
        while let Some(callee) = pending.pop() {
            match self.by_function.get(&callee) {
                Some(true) => is_called = true,
                Some(false) => return false,
                None => {
                    let Some(calls) = self.calls(callee, MAX_HOPS) else {
                        self.by_function.insert(callee, false);
                        return false;
                    };
                    for caller in calls.into_iter().map(|call| self.tree.enclosing_function(call)) {
                        is_called |= caller.is_none();
                        pending.extend(caller.filter(|&caller| seen.insert(caller)));
                    }
                }
            }
        }
        is_called
    }

    /// Every call of `function`, or `None` if it goes where others could call it.
    fn calls(&self, function: NodeId, hops: usize) -> Option<Vec<NodeId>> {
        let tree = self.tree;
        let hops = hops.checked_sub(1)?;
        let mut values = Vec::new();
        match tree.nodes.kind(function) {
            // A generator's body runs when it is iterated, not when it is called.
            AstKind::Function(declared) if declared.generator => return None,
            AstKind::Function(declared) if declared.is_declaration() => {
                values.extend(self.private_uses(declared.id.as_ref()?.symbol_id())?);
            }
            kind if kind.is_function_like() => values.push(function),
            _ => return None,
        }
        let (mut calls, mut seen) = (Vec::new(), HashSet::new());
        while let Some(value) = values.pop() {
            if !seen.insert(value) {
                continue;
            }
            let usage = tree.usage(value);
            match usage.kind {
                AstKind::CallExpression(call)
                    if tree.call_of(value).is_some() || self.calls_at_once(call) =>
                {
                    calls.push(usage.parent);
                }
                AstKind::VariableDeclarator(declarator) => {
                    let name = declarator.id.get_binding_identifier()?;
                    values.extend(self.private_uses(name.symbol_id())?);
                }
                // A function that is returned goes wherever the results of its maker go.
                AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => {
                    values.extend(self.calls(tree.enclosing_function(value)?, hops)?);
                }
                _ => return None,
            }
        }
        Some(calls)
    }

    /// A call whose result is dropped, as in `times(9, fill)`, is taken to use its callback at once.
    fn calls_at_once(&self, call: &CallExpression) -> bool {
        let name = call.callee_name().unwrap_or_default();
        CALLS_AT_ONCE.split(' ').any(|method| method == name)
            || (call.callee.is_identifier_reference()
                && matches!(self.tree.usage(call.node_id()).kind, AstKind::ExpressionStatement(_)))
    }

    /// The uses of a name, unless its declaration exports it.
    fn private_uses(&self, symbol: SymbolId) -> Option<impl Iterator<Item = NodeId> + use<'a>> {
        let mut above =
            self.tree.nodes.ancestor_kinds(self.tree.scoping.symbol_declaration(symbol));
        let statement = above.find(|kind| !matches!(kind, AstKind::VariableDeclaration(_)))?;
        let is_exported = matches!(
            statement,
            AstKind::ExportDeclaration(_) | AstKind::ExportDefaultDeclaration(_)
        );
        (!is_exported).then(|| self.tree.uses(symbol))
    }
}
