use std::fmt;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use sameluck::host::Rules;
use sameluck::{Error, Reason};

use crate::graph::Graph;
use crate::{Budget, script, wasm};

/// The stored form is this, a byte for the format's number, a byte for the kind, and the code.
const MAGIC: &[u8] = b"sameluck source\n";
const FORMAT: u8 = 1;
const WASM: u8 = b'w';
const SCRIPT: u8 = b'j';

/// The most code that one game may have.
pub(crate) const MAX_CODE_BYTES: usize = 32 << 20;

/// The whole code of one game: a WebAssembly module, or JavaScript modules with no types left.
///
/// It does not depend on where the project lies, and it is cheap to clone.
#[derive(Clone, PartialEq, Eq)]
pub struct Source(Code);

#[derive(Clone, PartialEq, Eq)]
enum Code {
    Wasm(Arc<[u8]>),
    Script(Arc<Graph>),
}

impl Source {
    /// The extensions that [`read`](Self::read) takes.
    pub const EXTENSIONS: &[&str] = &["js", "mjs", "ts", "mts", "wasm"];

    /// Reads a `.wasm` file, or a JavaScript or TypeScript file with all that it imports.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |cause: String| Reason::Malformed.because(cause).within(path.display());
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("wasm") => read_wasm(path).map(Self::wasm).map_err(unreadable),
            Some(extension) if Self::EXTENSIONS.contains(&extension) => Graph::read(path)
                .map(|graph| Self(Code::Script(Arc::new(graph))))
                .map_err(|message| Reason::Malformed.because(message)),
            _ => Err(unreadable("a game is a .js, .mjs, .ts or .wasm file".to_owned())),
        }
    }

    /// A module made with [`sameluck::export_game!`]. [`load`](Self::load) validates it.
    pub fn wasm(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Code::Wasm(bytes.into().into()))
    }

    /// The form to store, which every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Code::Wasm(module) => [MAGIC, &[FORMAT, WASM], module].concat(),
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

    /// Compiles the code and runs it once, to learn what game it is.
    pub fn load(&self, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
        let rules = match &self.0 {
            Code::Wasm(module) => wasm::load(module, budget)?,
            Code::Script(graph) => script::load(graph, budget)?,
        };
        rules.info().validate()?;
        Ok(rules)
    }

    /// The media type and content of a file that lets a page with no build step run these rules.
    ///
    /// That is `rules.wasm`, or `rules.js` and the files that it imports from the same folder.
    /// Those import the `sameluck` package's `src` folder as `/sameluck/`.
    pub fn browser_file(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        match &self.0 {
            Code::Wasm(module) => {
                (name == "rules.wasm").then(|| ("application/wasm", module.to_vec()))
            }
            Code::Script(graph) => {
                Some(("text/javascript; charset=utf-8", graph.browser_file(name)?.into_bytes()))
            }
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Code::Wasm(module) => write!(f, "Source({} bytes of WebAssembly)", module.len()),
            Code::Script(graph) => write!(f, "Source({})", graph.modules[0].label),
        }
    }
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
