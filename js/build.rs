//! Lists the library's files for `lib.rs`. To embed all of `src` would rebuild the sandbox after
//! each edit of an arcade game or of the sealing tools.

use std::path::Path;
use std::{env, fs, io};

/// The other two parts of the package, and the folder that exists only while npm packs it.
const LEFT_OUT: [&str; 3] = ["src/arcade", "src/sealing", "src/elements/modules"];

fn main() -> io::Result<()> {
    let mut rows = Vec::new();
    for path in files_in("src")? {
        // A new file is noticed as soon as one of these is changed to import it.
        println!("cargo::rerun-if-changed={path}");
        let name = &path["src/".len()..];
        let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))"#);
        rows.push(format!("({name:?}, {text})"));
    }
    rows.sort();
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("files.rs"), format!("[{}]", rows.join(",\n")))
}

fn files_in(folder: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().display());
        if path.ends_with(".js") || path.ends_with(".html") {
            files.push(path);
        } else if entry.file_type()?.is_dir() && !LEFT_OUT.contains(&path.as_str()) {
            files.extend(files_in(&path)?);
        }
    }
    Ok(files)
}
