//! The modules that an engine may load: the game's, the `sameluck` package's and the sandbox's.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use sameluck::host::{Script, StateForm};
use sameluck::{Error, Reason};
use sameluck_source::{Graph, Module, PACKAGE_FOLDER, PAGE_ADVICE, SEAL_ADVICE, line_at, sealed};

use super::guards::{self, Author};
use crate::package;

pub(super) const BRIDGE: &str = "/sandbox/realm/bridge.js";
const SEALED_FILE: &str = "rules.js";

/// Globals that only some engines have. They stay undefined, so that a library can ask `typeof`.
#[rustfmt::skip]
const OUTSIDE_WORLD: &[&str] = &[
    "Bun", "Deno", "XMLHttpRequest", "__dirname", "__filename", "document", "indexedDB",
    "localStorage", "location", "navigator", "process", "require", "sessionStorage", "window",
];

/// Globals whose use shows that the code was written for a page.
#[rustfmt::skip]
const OF_A_PAGE: &[&str] = &[
    "Audio", "AudioContext", "HTMLElement", "Image", "addEventListener", "alert", "document",
    "innerHeight", "innerWidth", "localStorage", "location", "navigator", "screen", "window",
];

/// JavaScript rules of any kind, as an engine takes them.
pub(crate) struct Program {
    pub entry: String,
    /// The game's guarded modules, by file name.
    pub modules: HashMap<String, Module>,
    /// The module that sets up the rules' globals, and gets the game from the entry's export.
    pub surroundings: &'static str,
    /// The globals whose absence the rules may not catch.
    pub refused_globals: &'static [&'static str],
    pub state_form: StateForm,
    /// For a built file, the `file:line` that each number in its lines stands for.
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
        Ok(Self {
            entry: graph.modules[0].file.clone(),
            modules: modules.collect::<Result<_, _>>()?,
            surroundings: "/sandbox/realm/plain.js",
            refused_globals: OUTSIDE_WORLD,
            state_form: StateForm::Data,
            locations: None,
        })
    }

    pub fn sealed(text: &str) -> Result<Self, Error> {
        let (code, lines, locations) = sealed::unpack(text);
        let file = SEALED_FILE.to_owned();
        let module = Module { file, label: "the built rules".into(), code: code.into(), lines };
        Ok(Self {
            entry: SEALED_FILE.to_owned(),
            modules: [guarded(module, Author::Builder)?].into(),
            surroundings: "/sandbox/realm/sealed.js",
            // Sealed rules may catch any, as they can in a page.
            refused_globals: &[],
            state_form: StateForm::Sealed,
            locations: Some(locations),
        })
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
        let column = number()?;
        let line = number()?;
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

    /// An engine's message in the user's terms, with advice where the cause is a common one.
    pub fn reword(&self, message: &str) -> String {
        let missing = message.strip_prefix("ReferenceError: ");
        let missing = missing.and_then(|rest| rest.strip_suffix(" is not defined")).unwrap_or("");
        let refusal = format!("rules cannot use {missing}: they have no page, files or network");
        if OF_A_PAGE.contains(&missing) {
            format!("{refusal}; {PAGE_ADVICE}")
        } else if self.refused_globals.contains(&missing) {
            refusal
        } else if message.contains("Could not find export") {
            // Each file is compiled alone, so a re-export of a type looks like that of a missing value.
            let advice = "if it is a type, pass it on with `export type`";
            format!("{}; {advice}; {SEAL_ADVICE}; {PAGE_ADVICE}", self.relabel(message))
        } else {
            self.relabel(message)
        }
    }

    /// Names the user's files.
    fn relabel(&self, message: &str) -> String {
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
    package::join(importer, name)
}

/// Guarded when first used, and then kept.
pub(super) fn built_in(name: &str) -> Option<String> {
    static GUARDED: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    let mut guarded = GUARDED.lock().unwrap_or_else(PoisonError::into_inner);
    if !guarded.contains_key(name) {
        let code = match name {
            // Rust validates it, and knows every generator.
            "/sandbox/generator-spec.js" => "export const readGeneratorSpec = (spec) => spec;",
            // Importing it only registers the generator, and here draws are made outside the rules.
            "/sameluck/chacha20.js" => "",
            _ => package::module(name)?,
        };
        guarded.insert(name.to_owned(), guards::add(name, code, &mut [], Author::Package).ok()?);
    }
    guarded.get(name).cloned()
}

/// The names by which an engine knows the modules of a tool's script, and their texts.
pub(super) fn modules_of(script: &Script) -> impl Iterator<Item = (String, &'static str)> {
    script.modules.iter().map(|(file, code)| (format!("/tools/{}/{file}", script.name), *code))
}
