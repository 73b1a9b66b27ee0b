use std::fmt;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sameluck::host::Rules;
use sameluck::{Error, Reason};

use crate::budget::MAX_CODE_BYTES;
use crate::graph::Graph;
use crate::script::Program;
use crate::{Budget, Engine, node, script, sealed, wasm};

/// The stored form is this, a byte for the format's number, a byte for the kind, and the code.
const MAGIC: &[u8] = b"sameluck source\n";
const FORMAT: u8 = 1;
const WASM: u8 = b'w';
const SCRIPT: u8 = b'j';
const SEALED: u8 = b's';

/// About what the calls for one step cost when they go to another process.
const LIGHT_STEP: Duration = Duration::from_micros(300);

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// QuickJS has these, and not every Node, so `Auto` runs plain rules that name one in QuickJS.
#[rustfmt::skip]
const ONLY_IN_QUICKJS: &[&str] = &[
    "Array.fromAsync", "DisposableStack", "Float16", "Iterator.concat", "Iterator.zip", "JSON.rawJSON",
    "Math.f16round", "Math.sumPrecise", "RegExp.escape", "Uint8Array.fromBase64", "Uint8Array.fromHex", ".toBase64()", ".toHex()", ".transfer(",
];

/// The whole code of one game: a WebAssembly module, JavaScript modules with no types left, or
/// sealed rules as they were built.
///
/// It does not depend on where the project lies, and it is cheap to clone.
#[derive(Clone, PartialEq, Eq)]
pub struct Source(Code);

#[derive(Clone, PartialEq, Eq)]
enum Code {
    Wasm(Arc<[u8]>),
    Script(Arc<Graph>),
    Sealed(Arc<str>),
}

impl Source {
    /// The extensions that [`read`](Self::read) takes.
    pub const EXTENSIONS: &[&str] = &["js", "mjs", "ts", "mts", "wasm"];

    /// Reads a `.wasm` file, or a JavaScript or TypeScript file with all that it imports. Rules
    /// that call `sealGame` are built, which takes Node and their project's `esbuild`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with_files(path).map(|(source, _)| source)
    }

    /// Like [`read`](Self::read), and also gives the files whose change would change the code.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn read_with_files(path: impl AsRef<Path>) -> Result<(Self, Vec<PathBuf>), Error> {
        let path = path.as_ref();
        let in_file = |cause: String| format!("{}: {cause}", path.display());
        let read = match path.extension().and_then(|extension| extension.to_str()) {
            Some("wasm") => read_wasm(path)
                .map(|it| (Code::Wasm(it.into()), vec![path.to_owned()]))
                .map_err(in_file),
            Some(extension) if Self::EXTENSIONS.contains(&extension) => read_script(path),
            _ => Err(in_file("a game is a .js, .mjs, .ts, .mts or .wasm file".to_owned())),
        };
        read.map(|(code, files)| (Self(code), files))
            .map_err(|message| Reason::Malformed.because(message))
    }

    /// Whether these are sealed rules.
    pub fn is_sealed(&self) -> bool {
        matches!(self.0, Code::Sealed(_))
    }

    /// A module made with [`sameluck::export_game!`]. [`load`](Self::load) validates it.
    pub fn wasm(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Code::Wasm(bytes.into().into()))
    }

    /// The form to store, which every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Code::Wasm(module) => [MAGIC, &[FORMAT, WASM], module].concat(),
            Code::Sealed(text) => [MAGIC, &[FORMAT, SEALED], text.as_bytes()].concat(),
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
            [FORMAT, SEALED, text @ ..] => {
                Ok(Self(Code::Sealed(str::from_utf8(text).map_err(|_| damaged())?.into())))
            }
            [FORMAT, SCRIPT, json @ ..] => {
                let graph = serde_json::from_slice::<Graph>(json).ok();
                let graph = graph.filter(|graph| !graph.modules.is_empty()).ok_or_else(damaged)?;
                Ok(Self(Code::Script(Arc::new(graph))))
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
        match engine {
            Engine::QuickJs => self.load_in(false, budget),
            Engine::Node => self.load_in(true, budget),
            Engine::Auto if self.needs_quickjs() || node::require_installed(budget).is_err() => {
                self.load_in(false, budget)
            }
            // An older Node lacks some of the syntax that QuickJS has.
            Engine::Auto => self.load_in(true, budget).or_else(|error| match error.reason {
                Reason::Malformed => self.load_in(false, budget).or(Err(error)),
                _ => Err(error),
            }),
        }
    }

    /// Whether these are plain rules whose steps take less time in QuickJS than calls to a Node
    /// worker would. A tool that plays a call at a time is quicker with those in its own process.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn is_light(&self) -> bool {
        let Code::Script(graph) = &self.0 else { return false };
        let usual_step = Program::plain(graph).and_then(script::usual_step_time);
        usual_step.is_ok_and(|time| time < LIGHT_STEP)
    }

    fn needs_quickjs(&self) -> bool {
        let Code::Script(graph) = &self.0 else { return false };
        graph.modules.iter().any(|it| ONLY_IN_QUICKJS.iter().any(|name| it.code.contains(name)))
    }

    fn load_in(&self, in_node: bool, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
        let rules = match &self.0 {
            Code::Wasm(module) => wasm::load(module, budget, in_node)?,
            Code::Sealed(text) => script::load(Program::sealed(text)?, budget, in_node)?,
            Code::Script(graph) => {
                script::load(Program::plain(graph)?, budget, in_node).map_err(advise_on_exports)?
            }
        };
        rules.info().validate()?;
        Ok(rules)
    }

    /// The media type and content of a file that lets a page with no build step run these rules.
    ///
    /// That is `rules.wasm`, or `rules.js` and the files that it imports from the same folder.
    /// Those import the `sameluck` package's `src` folder as `/sameluck/`. Sealed rules are one
    /// `rules.js`, whose default export is their loader.
    pub fn browser_file(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        match &self.0 {
            Code::Wasm(module) => {
                (name == "rules.wasm").then(|| ("application/wasm", module.to_vec()))
            }
            Code::Script(graph) => Some((JAVASCRIPT, graph.browser_file(name)?.into_bytes())),
            Code::Sealed(text) => {
                (name == "rules.js").then(|| (JAVASCRIPT, text.as_bytes().to_vec()))
            }
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Code::Wasm(module) => write!(f, "Source({} bytes of WebAssembly)", module.len()),
            Code::Sealed(text) => write!(f, "Source({} bytes of sealed rules)", text.len()),
            Code::Script(graph) => write!(f, "Source({})", graph.modules[0].label),
        }
    }
}

fn read_script(path: &Path) -> Result<(Code, Vec<PathBuf>), String> {
    if let Some(text) = sealed::read_built(path)? {
        return Ok((Code::Sealed(text.into()), vec![path.to_owned()]));
    }
    match Graph::read(path)? {
        Some((graph, files)) => Ok((Code::Script(Arc::new(graph)), files)),
        None => sealed::build(path).map(|(text, files)| (Code::Sealed(text.into()), files)),
    }
}

/// Each file is compiled alone, so a re-export of a type looks like that of a missing value.
fn advise_on_exports(mut error: Error) -> Error {
    if error.message.contains("Could not find export") {
        error.message +=
            &format!("; if it is a type, pass it on with `export type`; {}", sealed::ADVICE);
    }
    error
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
