//! Tells code that runs only while its module loads, such as the filling of a table, from code
//! that can run during a game.
//!
//! It builds the module's call graph. A function escapes if it is exported, stored or passed where
//! its calls cannot be listed. A game can enter the module only through such a function, so one
//! that the top level reaches, and no escaping function does, runs only during loading.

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
    /// The functions that loading calls, and nothing else can.
    covered: HashSet<NodeId>,
}

impl<'a> Loading<'a> {
    pub fn new(tree: Tree<'a>) -> Self {
        let mut loading = Self { tree, covered: HashSet::new() };
        // By caller, where `None` is the top level.
        let mut callees: HashMap<Option<NodeId>, Vec<NodeId>> = HashMap::new();
        let mut escaping = Vec::new();
        for node in tree.nodes.iter().filter(|node| Tree::runs_later(node.kind())) {
            let calls = loading.calls(node.id(), MAX_HOPS);
            escaping.extend(calls.is_none().then(|| node.id()));
            for call in calls.into_iter().flatten() {
                callees.entry(tree.enclosing_function(call)).or_default().push(node.id());
            }
        }
        let reached_from = |mut pending: Vec<NodeId>| {
            let mut reached = HashSet::new();
            while let Some(function) = pending.pop() {
                if reached.insert(function) {
                    pending.extend(callees.get(&Some(function)).into_iter().flatten());
                }
            }
            reached
        };
        let by_loading = reached_from(callees.get(&None).cloned().unwrap_or_default());
        loading.covered = &by_loading - &reached_from(escaping);
        loading
    }

    /// Whether `node` runs only while the module loads.
    pub fn covers(&self, node: NodeId) -> bool {
        self.tree.enclosing_function(node).is_none_or(|function| self.covered.contains(&function))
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
        let mut calls = Vec::new();
        let mut seen = HashSet::new();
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
