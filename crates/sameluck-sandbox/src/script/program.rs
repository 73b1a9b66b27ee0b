//! The modules that an engine may load: the game's, the `sameluck` package's and the sandbox's.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use sameluck::{Error, Reason};

use super::guards::{self, Author};
use crate::edits::line_at;
use crate::graph::{Graph, Module, PACKAGE_FOLDER};
use crate::sealed;

const SEALED_FILE: &str = "rules.js";

/// A game's guarded modules, by file name.
#[derive(Clone)]
pub(crate) struct Program {
    pub entry: String,
    pub modules: HashMap<String, Module>,
    /// For sealed rules, the `file:line` that each number in their module's lines stands for.
    locations: Option<Vec<String>>,
}

/// What an engine counts in a stack trace's columns.
#[derive(Clone, Copy)]
pub(crate) enum Columns {
    Bytes,
    Utf16,
}

impl Program {
    pub fn plain(graph: &Graph) -> Result<Self, Error> {
        let modules = graph.modules.iter().map(|module| guarded(module.clone(), Author::User));
        let modules = modules.collect::<Result<_, _>>()?;
        Ok(Self { entry: graph.modules[0].file.clone(), modules, locations: None })
    }

    pub fn sealed(text: &str) -> Result<Self, Error> {
        let (code, lines, locations) = sealed::unpack(text);
        let [file, label, code] = [SEALED_FILE, "the built rules", code].map(str::to_owned);
        let module = guarded(Module { file, label, code, lines }, Author::Builder)?;
        Ok(Self {
            entry: SEALED_FILE.to_owned(),
            modules: [module].into(),
            locations: Some(locations),
        })
    }

    pub fn is_sealed(&self) -> bool {
        self.locations.is_some()
    }

    /// `file:line` in the user's own text, for one of a module's [lines](Module::lines).
    pub fn location_of_line(&self, file: &str, line: u32) -> Option<String> {
        let label = &self.modules.get(file)?.label;
        match &self.locations {
            Some(locations) => {
                locations.get(line as usize).filter(|location| !location.is_empty()).cloned()
            }
            None => Some(format!("{label}:{line}")),
        }
    }

    /// `file:line` in the user's own text, for the first of their frames in a stack trace.
    pub fn location(&self, stack: &str, columns: Columns) -> Option<String> {
        let is_library = |location: &String| location.starts_with("node_modules/");
        let mut locations =
            stack.lines().filter_map(|frame| self.location_of_frame(frame, columns));
        let first = locations.next()?;
        match locations.find(|location| !is_library(location)).filter(|_| is_library(&first)) {
            Some(caller) => Some(format!("{first}, called from {caller}")),
            None => Some(first),
        }
    }

    /// A frame is `at name (file:line:column)`, or `at file:line:column`.
    fn location_of_frame(&self, frame: &str, columns: Columns) -> Option<String> {
        let mut parts = frame.trim_end_matches(')').rsplit([':', '(', ' ']);
        let mut number = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
        let (column, line) = (number()?, number()?);
        let module = self.modules.get(parts.next()?)?;
        let line_start: usize = module.code.split_inclusive('\n').take(line).map(str::len).sum();
        let text = &module.code[line_start..];
        let column = match columns {
            Columns::Bytes => column,
            Columns::Utf16 => {
                String::from_utf16_lossy(&text.encode_utf16().take(column).collect::<Vec<_>>())
                    .len()
            }
        };
        // QuickJS sometimes knows only the line, and its indentation belongs to the line before.
        let indent = text.bytes().take_while(|byte| b"\t ".contains(byte)).count();
        let offset = u32::try_from(line_start + column.max(indent)).ok()?;
        self.location_of_line(&module.file, line_at(&module.lines, offset))
    }

    /// Names the user's files in a message of the engine's.
    pub fn relabel(&self, message: &str) -> String {
        let parts = message.split('\'').map(|part| match part.strip_prefix(PACKAGE_FOLDER) {
            Some("index.js") => "sameluck",
            Some("math/index.js") => "sameluck/math",
            _ => self.modules.get(part).map_or(part, |module| &module.label),
        });
        parts.collect::<Vec<_>>().join("'")
    }
}

fn guarded(mut module: Module, author: Author) -> Result<(String, Module), Error> {
    module.code = guards::add(&module.file, &module.code, &mut module.lines, author)
        .map_err(|error| Reason::Malformed.because(error.message).within(&module.label))?;
    Ok((module.file.clone(), module))
}

/// The module that `importer` means by `name`.
pub(super) fn resolve(importer: &str, name: &str) -> String {
    if (importer, name) == ("/sameluck/game/plain-host.js", "./generator-spec.js") {
        return "/sandbox/generator-spec.js".to_owned();
    }
    crate::node::join(importer, name)
}

/// Guarded when first used, and then kept.
pub(super) fn built_in(name: &str) -> Option<String> {
    static GUARDED: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    let mut guarded = GUARDED.lock().unwrap_or_else(PoisonError::into_inner);
    if !guarded.contains_key(name) {
        let code = match name {
            "/sandbox/bridge.js" => include_str!("../../js/realm/bridge.js"),
            "/sandbox/branches.js" => include_str!("../../js/realm/branches.js"),
            "/sandbox/survey.js" => include_str!("../../js/realm/survey.js"),
            "/sandbox/globals.js" => include_str!("../../js/realm/globals.js"),
            "/sandbox/guard.js" => include_str!("../../js/realm/guard.js"),
            "/sandbox/sorts.js" => include_str!("../../js/realm/sorts.js"),
            "/sandbox/newer.js" => include_str!("../../js/realm/newer.js"),
            // Rust validates it, and knows every generator.
            "/sandbox/generator-spec.js" => "export const readGeneratorSpec = (spec) => spec;",
            // Importing it only registers the generator, and here draws are made outside the rules.
            "/sameluck/chacha20.js" => "",
            _ => sameluck_js::file(name.strip_prefix(PACKAGE_FOLDER)?)?,
        };
        guarded.insert(name.to_owned(), guards::add(name, code, &mut [], Author::Package).ok()?);
    }
    guarded.get(name).cloned()
}
