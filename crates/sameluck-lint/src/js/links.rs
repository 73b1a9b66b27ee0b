//! How the top-level declarations of a module depend on each other and on its imports.

use std::collections::HashMap;
use std::path::PathBuf;

use oxc::ast::AstKind;
use oxc::ast::ast::{Declaration, Expression, Statement};
use oxc::semantic::{NodeId, SymbolId};
use oxc::span::{GetSpan, Span};

use super::tree::{MAX_HOPS, Tree};

/// An export and the members taken from it, such as `vec2`, `add`. Empty for the whole module.
pub(super) type NamePath = Vec<String>;

/// Stands in a [`NamePath`] for running a module without using any of its exports.
pub(super) const EFFECTS_ONLY: &str = "";

pub(super) struct Import {
    /// The statement, or the `import()` or `require()` call.
    pub span: Span,
    pub line: usize,
    pub file: PathBuf,
}

#[derive(Clone)]
pub(super) enum Link {
    /// An index into [`Links::parts`].
    Part(usize),
    /// An index into the module's imports, and what is wanted from there.
    Import(usize, NamePath),
}

/// A top-level statement, or one variable of it.
pub(super) struct Part {
    pub span: Span,
    pub needs: Vec<Link>,
    /// It declares nothing, so it counts whenever the module is used.
    pub is_effect: bool,
}

#[derive(Default)]
pub(super) struct Links {
    /// In source order.
    pub parts: Vec<Part>,
    pub exports: HashMap<String, Link>,
    /// The imports behind `export * from`.
    pub stars: Vec<usize>,
}

impl Links {
    pub fn new(tree: Tree, imports: &[Import]) -> Self {
        let mut links = Self::default();
        let body = &tree.nodes.program().body;
        body.iter().for_each(|statement| links.add_parts(statement));
        let import_at: HashMap<Span, usize> =
            imports.iter().enumerate().map(|(index, import)| (import.span, index)).collect();
        let mut by_symbol = HashMap::new();
        for symbol in tree.scoping.iter_bindings_in(tree.scoping.root_scope_id()) {
            let own_part = || links.part_at(tree.scoping.symbol_span(symbol).start).map(Link::Part);
            let is_import = tree.scoping.symbol_flags(symbol).is_import();
            let link = if is_import { imported(tree, symbol, &import_at) } else { own_part() };
            if let Some(link) = link {
                tree.uses(symbol).for_each(|node| links.add_use(tree, node, &link));
                by_symbol.insert(symbol, link);
            }
        }
        body.iter()
            .for_each(|statement| links.add_exports(tree, statement, &import_at, &by_symbol));
        // `import()` and `require()` may use every export, while a bare `import "x"` uses none.
        for (index, import) in imports.iter().enumerate() {
            if let Some(part) = links.part_at(import.span.start) {
                let is_bare = import
                    .span
                    .source_text(tree.text)
                    .trim_start_matches("import")
                    .trim_start()
                    .starts_with(['"', '\'']);
                let path = Vec::from_iter(is_bare.then(|| EFFECTS_ONLY.to_owned()));
                links.parts[part].needs.push(Link::Import(index, path));
            }
        }
        links
    }

    pub fn part_at(&self, offset: u32) -> Option<usize> {
        let index = self.parts.partition_point(|part| part.span.end <= offset);
        self.parts.get(index).is_some_and(|part| part.span.start <= offset).then_some(index)
    }

    fn add_parts(&mut self, statement: &Statement) {
        let mut add =
            |span, is_effect| self.parts.push(Part { span, needs: Vec::new(), is_effect });
        let declaration = match statement {
            Statement::ExportDeclaration(export) => Some(&export.declaration),
            Statement::ExportDefaultDeclaration(export) => return add(export.span, false),
            Statement::ImportDeclaration(import) if import.specifiers.is_none() => None,
            _ if statement.is_module_declaration() => return,
            _ => statement.as_declaration(),
        };
        match declaration {
            Some(Declaration::VariableDeclaration(variables)) => {
                variables.declarations.iter().for_each(|variable| add(variable.span, false));
            }
            _ => add(statement.span(), declaration.is_none()),
        }
    }

    fn add_use(&mut self, tree: Tree, mut node: NodeId, link: &Link) {
        let Some(part) = self.part_at(tree.span(node).start) else { return };
        let mut need = link.clone();
        while let Some(member) = tree.member_of(node) {
            match (&mut need, member.name) {
                (Link::Import(_, path), Some(name)) if path.len() < MAX_HOPS => {
                    path.push(name.into())
                }
                (Link::Import(..), _) => break,
                (Link::Part(_), _) => {}
            }
            node = member.node;
        }
        self.parts[part].needs.push(need);
        // A statement such as `Board.prototype.move = …` belongs to `Board`.
        if let (&Link::Part(owner), AstKind::AssignmentExpression(assignment)) =
            (link, tree.usage(node).kind)
            && assignment.left.span().start == self.parts[part].span.start
            && assignment.left.span() == tree.span(node)
        {
            self.parts[part].is_effect = false;
            self.parts[owner].needs.push(Link::Part(part));
        }
    }

    fn add_exports(
        &mut self,
        tree: Tree,
        statement: &Statement,
        import_at: &HashMap<Span, usize>,
        by_symbol: &HashMap<SymbolId, Link>,
    ) {
        let local =
            |name: &str| by_symbol.get(&tree.scoping.get_root_binding(name.into())?).cloned();
        let from = |path| Some(Link::Import(*import_at.get(&statement.span())?, path));
        let own_part = self.part_at(statement.span().start).map(Link::Part);
        let mut add = |name: &str, link: Option<Link>| {
            self.exports.extend(link.map(|link| (name.to_owned(), link)));
        };
        match statement {
            Statement::ExportDeclaration(export) => {
                let names = match &export.declaration {
                    Declaration::VariableDeclaration(variables) => variables
                        .declarations
                        .iter()
                        .flat_map(|variable| variable.id.get_binding_identifiers())
                        .collect(),
                    other => Vec::from_iter(other.id()),
                };
                names.iter().for_each(|name| add(&name.name, local(&name.name)));
            }
            Statement::ExportDefaultDeclaration(export) => {
                let named = match export.declaration.as_expression() {
                    Some(Expression::Identifier(name)) => local(&name.name),
                    _ => None,
                };
                add("default", named.or(own_part));
            }
            Statement::ExportNamedDeclaration(export) => {
                for name in &export.specifiers {
                    add(&name.exported.name(), local(&name.local.name()));
                }
            }
            Statement::ExportFromDeclaration(export) => {
                for name in &export.specifiers {
                    add(&name.exported.name(), from(vec![name.local.name().to_string()]));
                }
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => add(&name.name(), from(Vec::new())),
                None => self.stars.extend(import_at.get(&export.span)),
            },
            _ => {}
        }
    }
}

fn imported(tree: Tree, symbol: SymbolId, import_at: &HashMap<Span, usize>) -> Option<Link> {
    let specifier = tree.scoping.symbol_declaration(symbol);
    let path = match tree.nodes.kind(specifier) {
        AstKind::ImportSpecifier(named) => vec![named.imported.name().to_string()],
        AstKind::ImportDefaultSpecifier(_) => vec!["default".to_owned()],
        _ => Vec::new(),
    };
    Some(Link::Import(*import_at.get(&tree.nodes.parent_kind(specifier).span())?, path))
}
