//! Reads, parses and resolves the JavaScript and TypeScript files of a game.
//!
//! The lint and the sandbox share this crate, so that the files linted are the files that run.
//! It is internal to sameluck, and may change in any release.
//!
//! [`read()`] decodes a file, [`parse()`] makes its syntax tree, and a [`Resolver`] finds the files
//! that it imports. Parse inside [`with_stack_for`], so that deep nesting cannot overflow the stack.
//! [`Graph::read`] does all that for a game and its imports, and gives plain JavaScript modules.
//! [`sealed::build`] has the npm package build sealed rules and page games.
//!
//! ```no_run
//! use oxc::allocator::Allocator;
//! use sameluck_source::{Resolver, parse, read, with_stack_for};
//!
//! let path = std::path::Path::new("rules.ts");
//! let text = read(path)?;
//! let statements = with_stack_for(path, &text, || {
//!     let allocator = Allocator::default();
//!     parse(&allocator, path, &text).map(|parsed| parsed.program.body.len())
//! })??;
//! let deck = Resolver::default().resolve(path, "./deck.js")?;
//! println!("{statements} statements, and the deck is in {}", deck.display());
//! # Ok::<(), sameluck_source::Error>(())
//! ```

mod edits;
mod graph;
pub mod node_command;
mod parse;
mod private;
mod read;
mod resolve;
pub mod sealed;
mod stack;

use std::fmt;
use std::path::{Path, PathBuf};

pub use edits::{Edits, Lines, line_at, lines_of};
pub use graph::{Graph, Module};
pub use parse::{extension_of, is_sealed, line_and_column, parse};
pub use private::public_file;
pub use read::{read, read_up_to};
pub(crate) use resolve::TypeScriptConfig;
pub use resolve::{Resolver, is_sameluck_import};
pub use stack::{stack_bytes_for, with_stack_for};

/// The `Math` functions whose results ECMAScript lets each engine approximate in its own way.
///
/// `sameluck/math` has an exactly repeatable version of each. The `**` operator rounds like `pow`.
pub const INEXACT_MATH: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "exp",
    "expm1", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "sinh", "tan", "tanh",
];

/// A file that `sameluck build` made starts with this, and the number of its format.
pub const BUILT_HEADER: &str = "// sameluck sealed ";

/// The most code that one game may have.
pub const MAX_CODE_BYTES: usize = 32 << 20;

/// Where modules find the `sameluck` package, in the sandbox as on the server's pages.
pub const PACKAGE_FOLDER: &str = "/sameluck/";

/// What a message says about code that plain rules cannot have.
pub const SEAL_ADVICE: &str = "sealed rules take classes, packages and your tsconfig.json as they \
    are: wrap the game in sealGame from \"sameluck/sealed\"";

/// What a message says about code that needs its page.
pub const PAGE_ADVICE: &str =
    "a game that is written for a page runs as it is with sealPage from \"sameluck/page\"";

/// Why a source file cannot be used. It prints as `file: message` or `file:line:column: message`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file at fault.
    pub file: PathBuf,
    /// The line and column, each from 1, if the fault has a location.
    pub position: Option<(usize, usize)>,
    /// The cause, without the file's name.
    pub message: String,
}

impl Error {
    /// A fault of the whole file.
    pub fn new(file: &Path, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), position: None, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}
