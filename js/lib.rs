//! The sources of the sameluck npm package, for the server's pages and the sandbox.
//! This crate is internal to sameluck, and may change in any release.
//!
//! ```
//! assert!(sameluck_js::file("index.js").is_some_and(|code| code.contains("export")));
//! ```

use include_dir::{Dir, include_dir};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

/// The module at `path` under the package's `src`, such as `index.js`.
pub fn file(path: &str) -> Option<&'static str> {
    SOURCES.get_file(path)?.contents_utf8()
}
