//! The sources of the sameluck npm package, for the server's pages and the sandbox.

use include_dir::{Dir, include_dir};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

/// The module at `path` under the package's `src`, such as `index.js`.
pub fn file(path: &str) -> Option<&'static str> {
    SOURCES.get_file(path)?.contents_utf8()
}
