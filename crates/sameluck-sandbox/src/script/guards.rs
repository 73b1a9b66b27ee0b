//! Adds checks to a module's text, where the engines offer no hook.
//!
//! A stack overflow is an ordinary `RangeError`, and in QuickJS a failed allocation can be a thrown
//! `null`, so each `try` first shows what it caught to `js/realm/guard.js`. That check sets its flag
//! without a call, since the stack may have no room for one.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    AssignmentExpression, AssignmentOperator, AssignmentTarget, BinaryExpression, BinaryOperator,
    BlockStatement, ImportDeclaration, ImportDeclarationSpecifier, ImportExpression, NewExpression,
    ThrowStatement, TryStatement,
};
use oxc::ast_visit::{Visit, walk};
use oxc::span::GetSpan;
use sameluck_source::{Edits, line_at, parse, with_stack_for};

const AFTER_TRIED_BLOCK: &str = "catch(e){\
    if(e===null?__sameluck.thrown!==e:e?.message===\"Maximum call stack size exceeded\")\
    __sameluck.limit=e,__sameluck.stoppedAt??=__sameluck.steps,__sameluck.alarm=e;\
    __sameluck.inspect(e);throw e}}";

/// Whose code a module is. Only a user's may use `**` where it is not exact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    User,
    /// Sealed rules.
    Builder,
    Package,
}

/// Gives the guarded code, and moves the offsets in `lines` to match. `file` goes into the code,
/// as the location of a thrown value that has no stack trace.
pub(super) fn add(
    file: &str,
    code: &str,
    lines: &mut [(u32, u32)],
    author: Author,
) -> Result<String, sameluck_source::Error> {
    let path = Path::new(file);
    let edits = with_stack_for(path, code, || {
        let allocator = Allocator::default();
        let mut guards = Guards { file, code, lines, author, edits: Edits::default() };
        guards.visit_program(&parse(&allocator, path, code)?.program);
        Ok(guards.edits)
    })??;
    Ok(edits.apply(code, lines))
}

struct Guards<'s> {
    file: &'s str,
    code: &'s str,
    lines: &'s [(u32, u32)],
    author: Author,
    edits: Edits,
}

impl Guards<'_> {
    fn guard_block(&mut self, block: &BlockStatement) {
        self.edits.insert(block.span.start, "{try");
        self.visit_block_statement(block);
        self.edits.insert(block.span.end, AFTER_TRIED_BLOCK);
    }
}

impl<'a> Visit<'a> for Guards<'_> {
    fn visit_try_statement(&mut self, it: &TryStatement<'a>) {
        self.guard_block(&it.block);
        match (&it.handler, &it.finalizer) {
            // A `finally` that returns would drop what the handler threw.
            (Some(handler), Some(_)) => {
                handler.param.iter().for_each(|param| self.visit_catch_parameter(param));
                self.guard_block(&handler.body);
            }
            (Some(handler), None) => self.visit_catch_clause(handler),
            (None, _) => {}
        }
        it.finalizer.iter().for_each(|block| self.visit_block_statement(block));
    }

    fn visit_throw_statement(&mut self, it: &ThrowStatement<'a>) {
        if self.author == Author::Package {
            return walk::walk_throw_statement(self, it);
        }
        let file = sameluck::Json::text(self.file);
        let line = line_at(self.lines, it.span.start);
        self.edits.insert(it.argument.span().start, "(__sameluck.thrown=(");
        walk::walk_throw_statement(self, it);
        let location =
            format!("),__sameluck.file={file},__sameluck.line={line},__sameluck.thrown)");
        self.edits.insert(it.argument.span().end, &location);
    }

    /// Every replay parses its modules anew, and most games need one line of the package.
    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        let is_define_game = |specifier: &ImportDeclarationSpecifier| {
            matches!(specifier, ImportDeclarationSpecifier::ImportSpecifier(named)
                if named.imported.name() == "defineGame")
        };
        if it.source.value == "/sameluck/index.js"
            && it.specifiers.iter().flatten().all(is_define_game)
        {
            self.edits.replace(
                it.source.span.start,
                it.source.span.end,
                "\"/sameluck/game/define.js\"",
            );
        }
    }

    /// Node takes a buffer's memory from outside its heap. Its class may go by any name.
    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        if self.author == Author::Package || it.arguments.len() != 1 {
            return walk::walk_new_expression(self, it);
        }
        self.edits.insert(it.span.start, "(__sameluck.made(");
        walk::walk_new_expression(self, it);
        self.edits.insert(it.span.end, "))");
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.edits.replace(
            it.span.start,
            it.span.start + "import".len() as u32,
            "__sameluck.import",
        );
        walk::walk_import_expression(self, it);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        if self.author != Author::User || it.operator != BinaryOperator::Exponential {
            return walk::walk_binary_expression(self, it);
        }
        self.edits.insert(it.span.start, " __sameluck.power(");
        self.visit_expression(&it.left);
        self.edits.replace(it.left.span().end, it.right.span().start, ",");
        self.visit_expression(&it.right);
        self.edits.insert(it.span.end, ")");
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if self.author != Author::User || it.operator != AssignmentOperator::Exponential {
            return walk::walk_assignment_expression(self, it);
        }
        // The object and the key of a member must be worked out only once.
        let member = match &it.left {
            AssignmentTarget::ComputedMemberExpression(member) => {
                Some((&member.object, Err(&member.expression)))
            }
            AssignmentTarget::StaticMemberExpression(member) => {
                Some((&member.object, Ok(member.property.name.as_str())))
            }
            _ => None,
        };
        let right = it.right.span().start;
        match member.filter(|(object, _)| !object.is_super()) {
            Some((object, key)) => {
                self.edits.insert(it.span.start, " __sameluck.raise(");
                self.visit_expression(object);
                match key {
                    Ok(name) => {
                        self.edits.replace(object.span().end, right, &format!(",\"{name}\","))
                    }
                    Err(key) => {
                        self.edits.replace(object.span().end, key.span().start, ",(");
                        self.visit_expression(key);
                        self.edits.replace(key.span().end, right, "),");
                    }
                }
            }
            None => {
                let target = it.left.span().source_text(self.code);
                self.edits.replace(
                    it.left.span().end,
                    right,
                    &format!("=__sameluck.power({target},"),
                );
            }
        }
        self.visit_expression(&it.right);
        self.edits.insert(it.span.end, ")");
    }
}
