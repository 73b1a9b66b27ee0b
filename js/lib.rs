//! The library of the sameluck npm package, for the server's pages and the sandbox.
//! This crate is internal to sameluck, and may change in any release.
//!
//! ```
//! assert!(sameluck_js::file("index.js").is_some_and(|code| code.contains("export")));
//! assert!(sameluck_js::file("sealing/vite.js").is_none());
//! ```

/// The path and the text of each file, as `build.rs` lists them.
static FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The module at `path` under the package's `src`, such as `index.js`.
pub fn file(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}
