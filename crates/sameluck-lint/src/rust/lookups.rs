//! Finds the hash tables that are only looked into, whose order therefore cannot matter.
//!
//! Clippy gives no types, so this goes by names. A table passes if it has a name, and every use of
//! that name in the linted code is a lookup. Whatever is less plain stays a finding.

/// Methods whose result and effect are the same in any order.
const LOOKUPS: &str = "clear contains contains_key entry extend get get_key_value get_mut insert \
    is_disjoint is_empty is_subset is_superset len remove remove_entry replace reserve take";

/// The words and symbols of one file, without its line comments.
pub(super) struct Tokens<'a> {
    texts: Vec<&'a str>,
    offsets: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn of(code: &'a str) -> Self {
        let mut tokens = Self { texts: Vec::new(), offsets: Vec::new() };
        let mut rest = code.trim_start();
        let mut is_after_quote = false;
        while let Some(first) = rest.chars().next() {
            let is_comment = rest.starts_with("//") && !is_after_quote;
            let length = if is_comment {
                rest.find('\n').unwrap_or(rest.len())
            } else if is_in_word(first) {
                rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())
            } else if rest.starts_with("::") {
                2
            } else {
                first.len_utf8()
            };
            if !is_comment {
                tokens.texts.push(&rest[..length]);
                tokens.offsets.push(code.len() - rest.len());
            }
            let next = rest[length..].trim_start();
            let is_same_line = !rest[..rest.len() - next.len()].contains('\n');
            is_after_quote = is_same_line && (is_after_quote || first == '"');
            rest = next;
        }
        tokens
    }

    /// Whether the type at `offset` is being imported under its own name.
    pub fn is_import(&self, offset: usize) -> bool {
        let (before, after) = self.split_at(offset);
        let mut statement = before.iter().rev().take_while(|&&token| token != ";");
        statement.any(|&token| token == "use") && after_type(after).first() != Some(&"as")
    }

    /// The variable or field that has the type at `offset`, or is given its constructor's result.
    pub fn name_of_table(&self, offset: usize) -> Option<&'a str> {
        let (mut before, after) = self.split_at(offset);
        if !matches!(after_type(after).first(), Some(&(";" | "," | "=" | ")" | "}"))) {
            return None;
        }
        while let [rest @ .., "&" | "mut"] = before {
            before = rest;
        }
        let statement = before.rsplit(|token| matches!(*token, ";" | "{" | "}")).next()?;
        match statement {
            [.., "type", _, "="] => None,
            ["let", "mut", name, ":", .., "="] | ["let", name, ":", .., "="] => Some(name),
            [.., name, ":" | "="] if name.starts_with(is_in_word) => Some(name),
            _ => None,
        }
    }

    /// Whether this file does nothing with `name` but declare it, set it and look into it.
    pub fn only_looks_into(&self, name: &str) -> bool {
        let mut uses = (0..self.texts.len()).filter(|&index| self.texts[index] == name);
        uses.all(|index| match self.texts[index + 1..] {
            [".", method, "(", ..] => LOOKUPS.split_whitespace().any(|lookup| lookup == method),
            // A format string prints it.
            [":", "?" | "#", ..] => false,
            [":" | "=" | "[" | "(", ..] => true,
            ["," | "}", ..] => is_in_struct_literal(&self.texts[..index]),
            _ => false,
        })
    }

    fn split_at(&self, offset: usize) -> (&[&'a str], &[&'a str]) {
        self.texts.split_at(self.offsets.partition_point(|&start| start < offset))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What follows a path, its type arguments and, if it is a constructor, its call.
fn after_type<'t, 'a>(mut tokens: &'t [&'a str]) -> &'t [&'a str] {
    tokens = tokens.get(1..).unwrap_or_default();
    loop {
        tokens = match tokens {
            ["<", ..] => after_brackets(tokens, "<", ">"),
            ["(", ..] => return after_brackets(tokens, "(", ")"),
            ["::", "<", ..] => &tokens[1..],
            ["::", _, rest @ ..] => rest,
            _ => return tokens,
        };
    }
}

fn after_brackets<'t, 'a>(tokens: &'t [&'a str], open: &str, close: &str) -> &'t [&'a str] {
    let mut depth = 0;
    let end = tokens.iter().position(|&token| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth == 0
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}

/// Whether the next token is a field's name on its own, as `seen` is in `Self { turn: 0, seen }`.
fn is_in_struct_literal(before: &[&str]) -> bool {
    let mut depth = 0;
    let opening = before.iter().rposition(|&token| {
        depth += i32::from(matches!(token, ")" | "]" | "}"));
        depth -= i32::from(matches!(token, "(" | "[" | "{"));
        depth < 0
    });
    let begins_literal = |opening: usize| match before[..=opening] {
        [.., name, "{"] => name.starts_with(char::is_uppercase),
        _ => false,
    };
    matches!(before.last(), Some(&("{" | ","))) && opening.is_some_and(begins_literal)
}
