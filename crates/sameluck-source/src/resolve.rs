use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions, TsconfigDiscovery};

use crate::Error;

/// Whether an import names this project's own package, which is provided and never looked up.
pub fn is_sameluck_import(specifier: &str) -> bool {
    specifier == "sameluck" || specifier.starts_with("sameluck/")
}

/// What a file's `tsconfig.json` changes in the JavaScript that it compiles to.
#[derive(Default)]
#[non_exhaustive]
pub(crate) struct TypeScriptConfig {
    /// Class fields are assigned in the constructor, as for a target before ES2022.
    pub assigns_fields: bool,
    /// An import stays even if all that it names are types.
    pub keeps_imports: bool,
    /// The files that say so.
    pub files: Vec<PathBuf>,
}

/// Finds the file that an import names, as a bundler does. It caches what it learns of the disk.
pub struct Resolver {
    files: oxc_resolver::Resolver,
    is_sealed: bool,
}

impl Default for Resolver {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Resolver {
    /// For sealed rules, which are built for a browser and may use the aliases of `tsconfig.json`.
    pub fn for_sealed() -> Self {
        Self::new(true)
    }

    fn new(is_sealed: bool) -> Self {
        let strings = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
        let files = oxc_resolver::Resolver::new(ResolveOptions {
            condition_names: strings(
                &["browser", "module", "production", "import", "default"]
                    [if is_sealed { 0 } else { 3 }..],
            ),
            main_fields: strings(&["browser", "module", "main"][usize::from(!is_sealed)..]),
            // In Vite's order.
            extensions: strings(&[".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"]),
            tsconfig: Some(TsconfigDiscovery::Auto),
            // The file that is named wins, as in Node.
            extension_alias: vec![
                (".js".to_owned(), strings(&[".js", ".ts", ".tsx"])),
                (".mjs".to_owned(), strings(&[".mjs", ".mts"])),
            ],
            builtin_modules: true,
            // The same project must give the same files in every environment.
            node_path: false,
            ..ResolveOptions::default()
        });
        Self { files, is_sealed }
    }

    /// Whether `specifier` names one of Node's built-in modules, such as `fs` or `node:crypto`.
    pub fn is_node_module(&self, specifier: &str) -> bool {
        matches!(self.files.resolve("/", specifier), Err(ResolveError::Builtin { .. }))
    }

    /// The settings for `file`, from the `tsconfig.json` that covers it.
    pub(crate) fn typescript_config(&self, file: &Path) -> TypeScriptConfig {
        let Ok(Some(config)) = self.files.find_tsconfig(file) else {
            return TypeScriptConfig::default();
        };
        let options = &config.compiler_options;
        let target = options.target.as_deref().unwrap_or("esnext").to_ascii_lowercase();
        let is_old = target
            .strip_prefix("es")
            .and_then(|year| year.parse::<u16>().ok())
            .is_some_and(|year| year < 2022);
        TypeScriptConfig {
            assigns_fields: options.use_define_for_class_fields.map_or(is_old, |defines| !defines),
            keeps_imports: options.verbatim_module_syntax.unwrap_or(false),
            files: [config.path().to_owned()]
                .into_iter()
                .chain(config.extended_paths().to_vec())
                .collect(),
        }
    }

    /// The absolute path, with links followed, of what `importing_file` imports as `specifier`.
    pub fn resolve(&self, importing_file: &Path, specifier: &str) -> Result<PathBuf, Error> {
        let fail = |cause: &str| {
            Error::new(importing_file, format!("cannot import {specifier:?}: {cause}"))
        };
        let file = std::path::absolute(importing_file).map_err(|e| fail(&e.to_string()))?;
        let resolved = if self.is_sealed {
            self.files.resolve_file(&file, specifier)
        } else {
            self.files.resolve(file.parent().unwrap_or(&file), specifier)
        };
        match resolved {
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
