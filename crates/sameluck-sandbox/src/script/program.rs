//! The modules that an engine may load: the game's, the `sameluck` package's and the sandbox's.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Module};
use sameluck::{Error, Reason};

use super::guards::{self, Author};
use crate::graph::{Graph, PACKAGE_FOLDER};

/// A game's guarded modules, by file name.
pub(super) struct Program {
    pub entry: String,
    modules: HashMap<String, crate::graph::Module>,
}

impl Program {
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let mut modules = HashMap::new();
        for module in &graph.modules {
            let mut module = module.clone();
            module.code = guards::add(&module.file, &module.code, &mut module.lines, Author::User)
                .map_err(|error| Reason::Malformed.because(error.message).within(&module.label))?;
            modules.insert(module.file.clone(), module);
        }
        Ok(Self { entry: graph.modules[0].file.clone(), modules })
    }

    pub fn label(&self, file: &str) -> Option<&str> {
        Some(&self.modules.get(file)?.label)
    }

    /// `file:line` in the user's own text, for the first of their frames in a stack trace.
    pub fn place(&self, stack: &str) -> Option<String> {
        let is_library = |place: &String| place.starts_with("node_modules/");
        let mut places = stack.lines().filter_map(|frame| self.place_of_frame(frame));
        let first = places.next()?;
        match places.find(|place| !is_library(place)).filter(|_| is_library(&first)) {
            Some(caller) => Some(format!("{first}, called from {caller}")),
            None => Some(first),
        }
    }

    /// A frame is `at name (file:line:column)`, or `at file:line:column`; columns count bytes.
    fn place_of_frame(&self, frame: &str) -> Option<String> {
        let mut parts = frame.trim_end_matches(')').rsplit([':', '(', ' ']);
        let mut number = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
        let (column, line) = (number()?, number()?);
        let module = self.modules.get(parts.next()?)?;
        let line_start: usize = module.code.split_inclusive('\n').take(line).map(str::len).sum();
        // QuickJS sometimes knows only the line, and its indentation belongs to the line before.
        let indent = module.code[line_start..].bytes().take_while(|&byte| byte == b'\t').count();
        let offset = u32::try_from(line_start + column.max(indent)).ok()?;
        Some(format!("{}:{}", module.label, guards::line_at(&module.lines, offset)))
    }

    /// Names the user's files in a message of the engine's.
    pub fn relabel(&self, message: &str) -> String {
        let parts = message.split('\'').map(|part| match part.strip_prefix(PACKAGE_FOLDER) {
            Some("index.js") => "sameluck",
            Some("math/index.js") => "sameluck/math",
            _ => self.label(part).unwrap_or(part),
        });
        parts.collect::<Vec<_>>().join("'")
    }
}

pub(super) struct Modules(pub Arc<Program>);

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        importer: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        if (importer, name) == ("/sameluck/game/plain-host.js", "./generator-spec.js") {
            return Ok("/sandbox/generator-spec.js".to_owned());
        }
        if !name.starts_with('.') {
            return Ok(name.to_owned());
        }
        let mut path: Vec<_> = importer.split('/').collect();
        path.pop();
        for part in name.split('/') {
            match part {
                "." => {}
                ".." => drop(path.pop()),
                _ => path.push(part),
            }
        }
        Ok(path.join("/"))
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let code = self.0.modules.get(name).map(|module| module.code.clone());
        let code = code.or_else(|| built_in(name));
        Module::declare(ctx.clone(), name, code.ok_or_else(|| rquickjs::Error::new_loading(name))?)
    }
}

/// Guarded when first used, and then kept.
fn built_in(name: &str) -> Option<String> {
    static GUARDED: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    let mut guarded = GUARDED.lock().unwrap_or_else(PoisonError::into_inner);
    if !guarded.contains_key(name) {
        let code = match name {
            "/sandbox/bridge.js" => include_str!("js/bridge.js"),
            "/sandbox/globals.js" => include_str!("js/globals.js"),
            "/sandbox/guard.js" => include_str!("js/guard.js"),
            "/sandbox/unsaved.js" => include_str!("js/unsaved.js"),
            // Rust validates it, and knows every generator.
            "/sandbox/generator-spec.js" => "export const readGeneratorSpec = (spec) => spec;",
            // Importing it only registers the generator, and here all draws are made in Rust.
            "/sameluck/chacha20.js" => "",
            _ => sameluck_js::file(name.strip_prefix(PACKAGE_FOLDER)?)?,
        };
        guarded.insert(name.to_owned(), guards::add(name, code, &mut [], Author::Package).ok()?);
    }
    guarded.get(name).cloned()
}
