//! The JavaScript that the binary carries: the sandbox's own package, and the library of the `sameluck` package.

use include_dir::{Dir, include_dir};
use sameluck_source::PACKAGE_FOLDER;

static SANDBOX: Dir = include_dir!("$CARGO_MANIFEST_DIR/js");

/// The text of a module such as `/sameluck/index.js` or `/sandbox/realm/bridge.js`.
pub(crate) fn module(name: &str) -> Option<&'static str> {
    match name.strip_prefix("/sandbox/") {
        Some(path) => SANDBOX.get_file(path)?.contents_utf8(),
        None => sameluck_js::file(name.strip_prefix(PACKAGE_FOLDER)?),
    }
}

/// The module that `importer` means by `name`.
pub(crate) fn join(importer: &str, name: &str) -> String {
    if !name.starts_with('.') {
        return name.to_owned();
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
    path.join("/")
}
