//! Adds checks to a module's text, for what QuickJS offers no hook.
//!
//! A stack overflow is an ordinary `RangeError` there, and a failed allocation can be a thrown
//! `null`, so each `try` first shows what it caught to `js/guard.js`. That check sets its flag
//! without a call, since the stack may have no room for one.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    AssignmentExpression, AssignmentOperator, AssignmentTarget, BinaryExpression, BinaryOperator,
    BlockStatement, ImportDeclaration, ImportDeclarationSpecifier, ImportExpression,
    ThrowStatement, TryStatement,
};
use oxc::ast_visit::{Visit, walk};
use oxc::span::{GetSpan, Span};
use sameluck_source::{parse, with_stack_for};

const AFTER_TRIED_BLOCK: &str = "catch(e){\
    if(e===null?__sameluck.thrown!==e:e?.message===\"Maximum call stack size exceeded\")\
    __sameluck.limit=e,__sameluck.stoppedAt??=__sameluck.steps;\
    __sameluck.inspect(e);throw e}}";

/// Whose code a module is. The package's own uses `**` only where it is exact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    User,
    Package,
}

/// Gives the guarded code, and moves the offsets in `lines` to match. `file` goes into the code,
/// as the place of a thrown value that has no stack trace.
pub(super) fn add(
    file: &str,
    code: &str,
    lines: &mut [(u32, u32)],
    author: Author,
) -> Result<String, sameluck_source::Error> {
    let path = Path::new(file);
    let edits = with_stack_for(path, code, || {
        let allocator = Allocator::default();
        let mut guards = Guards { file, code, lines, author, edits: Vec::new() };
        guards.visit_program(&parse(&allocator, path, code)?.program);
        guards.edits.sort_by_key(|(span, _)| span.start);
        Ok(guards.edits)
    })??;
    let (mut guarded, mut copied) = (String::new(), 0);
    let mut lines = lines.iter_mut().peekable();
    for (span, text) in edits.into_iter().chain([(Span::empty(code.len() as u32), String::new())]) {
        while let Some((offset, _)) = lines.next_if(|(offset, _)| *offset <= span.start) {
            *offset = guarded.len() as u32 + offset.saturating_sub(copied);
        }
        guarded += &code[copied as usize..span.start as usize];
        guarded += &text;
        copied = span.end;
    }
    Ok(guarded)
}

/// The original's line for an offset in the code.
pub(super) fn line_at(lines: &[(u32, u32)], offset: u32) -> u32 {
    lines[..lines.partition_point(|&(start, _)| start <= offset)].last().map_or(1, |last| last.1)
}

struct Guards<'s> {
    file: &'s str,
    code: &'s str,
    lines: &'s [(u32, u32)],
    author: Author,
    /// What replaces each span. Edits at one offset apply in this order.
    edits: Vec<(Span, String)>,
}

impl Guards<'_> {
    fn insert(&mut self, offset: u32, text: &str) {
        self.replace(offset, offset, text);
    }

    fn replace(&mut self, start: u32, end: u32, text: &str) {
        self.edits.push((Span::new(start, end), text.to_owned()));
    }

    fn guard_block(&mut self, block: &BlockStatement) {
        self.insert(block.span.start, "{try");
        self.visit_block_statement(block);
        self.insert(block.span.end, AFTER_TRIED_BLOCK);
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
        let (file, line) = (sameluck::Json::text(self.file), line_at(self.lines, it.span.start));
        self.insert(it.argument.span().start, "(__sameluck.thrown=(");
        walk::walk_throw_statement(self, it);
        let place = format!("),__sameluck.file={file},__sameluck.line={line},__sameluck.thrown)");
        self.insert(it.argument.span().end, &place);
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
            self.replace(it.source.span.start, it.source.span.end, "\"/sameluck/game/define.js\"");
        }
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.replace(it.span.start, it.span.start + "import".len() as u32, "__sameluck.import");
        walk::walk_import_expression(self, it);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        if self.author == Author::Package || it.operator != BinaryOperator::Exponential {
            return walk::walk_binary_expression(self, it);
        }
        self.insert(it.span.start, " __sameluck.power(");
        self.visit_expression(&it.left);
        self.replace(it.left.span().end, it.right.span().start, ",");
        self.visit_expression(&it.right);
        self.insert(it.span.end, ")");
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if self.author == Author::Package || it.operator != AssignmentOperator::Exponential {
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
                self.insert(it.span.start, " __sameluck.raise(");
                self.visit_expression(object);
                match key {
                    Ok(name) => self.replace(object.span().end, right, &format!(",\"{name}\",")),
                    Err(key) => {
                        self.replace(object.span().end, key.span().start, ",(");
                        self.visit_expression(key);
                        self.replace(key.span().end, right, "),");
                    }
                }
            }
            None => {
                let target = it.left.span().source_text(self.code);
                self.replace(it.left.span().end, right, &format!("=__sameluck.power({target},"));
            }
        }
        self.visit_expression(&it.right);
        self.insert(it.span.end, ")");
    }
}
