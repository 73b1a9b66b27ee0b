use std::fmt;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sameluck::host::Rules;
use sameluck::{Error, Reason};
use sameluck_source::sealed::{self, Page, Sealed};
use sameluck_source::{Graph, MAX_CODE_BYTES, PAGE_ADVICE};

use crate::page::PageRules;
use crate::script::Program;
use crate::{Budget, Engine, script, wasm};

/// The stored form is this, a byte for the format's number, a byte for the kind, and the code.
const MAGIC: &[u8] = b"sameluck source\n";
const FORMAT: u8 = 1;
const WASM: u8 = b'w';
const SCRIPT: u8 = b'j';
const SEALED: u8 = b's';

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// A browser plays a page game in its frame, and has no use for the code that verifies it.
const PAGE_RULES: &str = r#"export const page = true;
export default async () => {
  throw new Error("this is a page game, which <sameluck-play> plays");
};
"#;

/// The whole code of one game: a WebAssembly module, JavaScript modules with no types left, or
/// sealed rules as they were built.
///
/// It does not depend on where the project lies, and it is cheap to clone.
#[derive(Clone, Eq)]
pub struct Source {
    code: Code,
    /// Whether it comes from a database or from a built file, and not from the files that people edit.
    is_stored: bool,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

#[derive(Clone, PartialEq, Eq)]
enum Code {
    Wasm(Arc<[u8]>),
    Script(Arc<Graph>),
    Sealed(Sealed),
}

impl Source {
    /// The extensions that [`read`](Self::read) takes.
    const EXTENSIONS: &[&str] = &["js", "mjs", "ts", "mts", "wasm"];

    /// Reads a `.wasm` file, or a JavaScript or TypeScript file with all that it imports. Rules
    /// that call `sealGame` are built, which takes Node and the npm package `sameluck`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with_files(path).map(|(source, _)| source)
    }

    /// Like [`read`](Self::read), and also gives the files whose change would change the code.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn read_with_files(path: impl AsRef<Path>) -> Result<(Self, Vec<PathBuf>), Error> {
        let path = path.as_ref();
        let in_file = |cause: String| format!("{}: {cause}", path.display());
        let read = match sameluck_source::extension_of(path).as_deref() {
            Some("wasm") => {
                read_wasm(path).map(|it| (Self::wasm(it), vec![path.to_owned()])).map_err(in_file)
            }
            Some(extension) if Self::EXTENSIONS.contains(&extension) => read_script(path),
            Some("html" | "htm") => Err(in_file(PAGE_ADVICE.to_owned())),
            _ => Err(in_file("a game is a .js, .mjs, .ts, .mts or .wasm file".to_owned())),
        };
        read.map_err(|message| Reason::Malformed.because(message))
    }

    /// Whether these are sealed rules.
    pub fn is_sealed(&self) -> bool {
        matches!(self.code, Code::Sealed(_))
    }

    /// The files of a page game's frame. They are no part of the [stored form](Self::to_bytes).
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn page(&self) -> Option<&Page> {
        let Code::Sealed(sealed) = &self.code else { return None };
        sealed.page.as_deref()
    }

    /// Runs the checks that only a page game needs, and gives their report. `entry` is the game's file.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn check_page(
        &self,
        entry: &Path,
        settings: &impl serde::Serialize,
    ) -> Result<serde_json::Value, String> {
        let Code::Sealed(Sealed { text, page: Some(page) }) = &self.code else {
            return Err("this is not a page game".to_owned());
        };
        page.check(entry, text.as_bytes(), settings)
    }

    /// For sealed rules, the number of the format in which they were built.
    pub fn sealed_format(&self) -> Option<u32> {
        let Code::Sealed(Sealed { text, .. }) = &self.code else { return None };
        text.strip_prefix(sameluck_source::BUILT_HEADER)?.lines().next()?.parse().ok()
    }

    /// A module made with [`sameluck::export_game!`]. [`load`](Self::load) validates it.
    pub fn wasm(bytes: impl Into<Vec<u8>>) -> Self {
        Self::stored(Code::Wasm(bytes.into().into()))
    }

    fn stored(code: Code) -> Self {
        Self { code, is_stored: true }
    }

    /// The form to store, which every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.code {
            Code::Wasm(module) => [MAGIC, &[FORMAT, WASM], module].concat(),
            Code::Sealed(Sealed { text, .. }) => {
                [MAGIC, &[FORMAT, SEALED], text.as_bytes()].concat()
            }
            Code::Script(graph) => {
                let json = serde_json::to_vec(&**graph).expect("text and numbers are always JSON");
                [MAGIC, &[FORMAT, SCRIPT], &json].concat()
            }
        }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = || Reason::Malformed.because("the stored rules are damaged");
        match bytes.strip_prefix(MAGIC).ok_or_else(damaged)? {
            [FORMAT, WASM, module @ ..] => Ok(Self::wasm(module)),
            [FORMAT, SEALED, text @ ..] => Ok(Self::stored(Code::Sealed(Sealed::of(
                str::from_utf8(text).map_err(|_| damaged())?,
            )))),
            [FORMAT, SCRIPT, json @ ..] => {
                let graph = serde_json::from_slice::<Graph>(json).ok();
                let graph = graph.filter(|graph| !graph.modules.is_empty()).ok_or_else(damaged)?;
                Ok(Self::stored(Code::Script(Arc::new(graph))))
            }
            [format, ..] if *format > FORMAT => Err(Reason::Malformed.because(format!(
                "the rules were stored in format {format}, by a newer sameluck than this one"
            ))),
            _ => Err(damaged()),
        }
    }

    /// Compiles the code for the interpreters in this process, and runs it once, to learn what game
    /// it is. [`load_on`](Self::load_on) can take Node, which is many times faster.
    pub fn load(&self, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
        self.load_on(Engine::QuickJs, budget)
    }

    /// Like [`load`](Self::load), on the engine of your choice.
    pub fn load_on(&self, engine: Engine, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
        let engine = engine.choose(budget)?.engine;
        let load_script = |program| script::load(program, self.is_stored, budget, engine);
        let rules = match &self.code {
            Code::Wasm(module) => wasm::load(module, budget, engine)?,
            Code::Sealed(Sealed { text, page: Some(_) }) => {
                Arc::new(PageRules(load_script(Program::sealed(text)?)?))
            }
            Code::Sealed(Sealed { text, .. }) => load_script(Program::sealed(text)?)?,
            Code::Script(graph) => load_script(Program::plain(graph)?)?,
        };
        rules.info().validate()?;
        Ok(rules)
    }

    /// The media type and content of a file that lets a page with no build step run these rules.
    ///
    /// That is `rules.wasm`, or `rules.js` and the files that it imports from the same folder.
    /// Those import the `sameluck` package's `src` folder as `/sameluck/`. Sealed rules are one
    /// `rules.js`, whose default export is their loader, with its source map in `rules.js.map`.
    /// A page game's `rules.js` only says that it is one, and its `verifier.js` has the loader, for Node.
    pub fn browser_file(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        match &self.code {
            Code::Wasm(module) => {
                (name == "rules.wasm").then(|| ("application/wasm", module.to_vec()))
            }
            Code::Script(graph) => Some((JAVASCRIPT, graph.browser_file(name)?.into_bytes())),
            Code::Sealed(Sealed { text, page: Some(_) }) => match name {
                "rules.js" => Some((JAVASCRIPT, PAGE_RULES.into())),
                "verifier.js" => Some((JAVASCRIPT, text.as_bytes().into())),
                _ => None,
            },
            Code::Sealed(Sealed { text, .. }) => match (name, sealed::split(text)) {
                ("rules.js", (code, _)) => Some((JAVASCRIPT, code.into())),
                ("rules.js.map", (_, map)) if !map.is_empty() => Some(("application/json", map)),
                _ => None,
            },
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.code {
            Code::Wasm(module) => write!(f, "Source({} bytes of WebAssembly)", module.len()),
            Code::Sealed(Sealed { text, .. }) => {
                write!(f, "Source({} bytes of sealed rules)", text.len())
            }
            Code::Script(graph) => write!(f, "Source({})", graph.modules[0].label),
        }
    }
}

fn read_script(path: &Path) -> Result<(Source, Vec<PathBuf>), String> {
    if let Some(sealed) = sealed::read_built(path)? {
        return Ok((Source::stored(Code::Sealed(sealed)), vec![path.to_owned()]));
    }
    let (code, files) = match Graph::read(path)? {
        Some((graph, files)) => (Code::Script(Arc::new(graph)), files),
        None => sealed::build(path).map(|(sealed, files)| (Code::Sealed(sealed), files))?,
    };
    Ok((Source { code, is_stored: false }, files))
}

fn read_wasm(path: &Path) -> Result<Vec<u8>, String> {
    // Asked before opening, because opening a pipe can wait for ever.
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err("no such file".to_owned()),
        Ok(file) if !file.is_file() => Err("not a regular file".to_owned()),
        Ok(file) if file.len() > MAX_CODE_BYTES as u64 => {
            Err(format!("larger than the limit of {} MiB", MAX_CODE_BYTES >> 20))
        }
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}
