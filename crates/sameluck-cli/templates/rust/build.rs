//! Every project's module is called `rules.wasm`. In a target folder that projects share, Cargo would
//! take another project's for this one's, so there the rules are always built again.

use std::{env, fs};

fn main() {
    let folder = |variable| fs::canonicalize(env::var_os(variable).unwrap()).unwrap();
    let is_shared = !folder("OUT_DIR").starts_with(folder("CARGO_MANIFEST_DIR"));
    // A file that does not exist counts as changed.
    let watched = if is_shared { "no-such-file" } else { "build.rs" };
    println!("cargo::rerun-if-changed={watched}");
}
