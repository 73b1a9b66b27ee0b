use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions};

use crate::Error;

/// Whether an import names this project's own package, which is provided and never looked up.
pub fn is_sameluck_import(specifier: &str) -> bool {
    specifier == "sameluck" || specifier.starts_with("sameluck/")
}

/// Finds the file that an import names, as a bundler does. It caches what it learns of the disk.
pub struct Resolver(oxc_resolver::Resolver);

impl Default for Resolver {
    fn default() -> Self {
        let strings = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
        Self(oxc_resolver::Resolver::new(ResolveOptions {
            condition_names: strings(&["import", "default"]),
            main_fields: strings(&["module", "main"]),
            extensions: strings(&[".ts", ".mts", ".js", ".mjs", ".tsx", ".jsx", ".json"]),
            // The file that is named wins, as in Node.
            extension_alias: vec![
                (".js".to_owned(), strings(&[".js", ".ts", ".tsx"])),
                (".mjs".to_owned(), strings(&[".mjs", ".mts"])),
            ],
            builtin_modules: true,
            // The same project must give the same files in every environment.
            node_path: false,
            ..ResolveOptions::default()
        }))
    }
}

impl Resolver {
    /// Whether `specifier` names one of Node's built-in modules, such as `fs` or `node:crypto`.
    pub fn is_node_module(&self, specifier: &str) -> bool {
        matches!(self.0.resolve("/", specifier), Err(ResolveError::Builtin { .. }))
    }

    /// The absolute path, with links followed, of what `importing_file` imports as `specifier`.
    pub fn resolve(&self, importing_file: &Path, specifier: &str) -> Result<PathBuf, Error> {
        let fail = |cause: &str| {
            Error::new(importing_file, format!("cannot import {specifier:?}: {cause}"))
        };
        let file = std::path::absolute(importing_file).map_err(|e| fail(&e.to_string()))?;
        match self.0.resolve(file.parent().unwrap_or(&file), specifier) {
            Ok(resolution) => Ok(resolution.into_path_buf()),
            Err(ResolveError::Builtin { .. }) => {
                Err(fail("it is a part of Node, which rules cannot use"))
            }
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => {
                Err(fail(if specifier.starts_with(['.', '/']) {
                    "no such file"
                } else {
                    "not found in node_modules; is the package installed?"
                }))
            }
            Err(ResolveError::Json(error)) => {
                Err(fail(&format!("{}: {}", error.path.display(), error.message)))
            }
            Err(error) => Err(fail(&error.to_string())),
        }
    }
}
