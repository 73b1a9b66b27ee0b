//! Where a new project gets sameluck from, while it is in no registry.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sameluck::Json;

use super::kind::Kind;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What goes into a template's gaps.
pub struct Packages {
    /// The manifest's lines that name them.
    lines: String,
    /// The line for this platform's command, which npm passes over on any other.
    binary: String,
    /// How a script calls this command.
    command: String,
}

impl Packages {
    pub fn find(from: Option<&Path>, kind: Kind) -> Result<Self> {
        if let Some(url) = from.and_then(Path::to_str).filter(|from| from.contains("://")) {
            if kind == Kind::TsPage {
                bail!("npm cannot install sameluck from a git URL; clone it, and pass that folder");
            }
            return Ok(Self::from_crates(kind, |_| format!("git = {}", Json::text(url))));
        }
        // The npm package's launcher says where it is installed.
        let installed = env::var_os("SAMELUCK_NODE_MODULES").filter(|_| kind == Kind::TsPage);
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let folder = from.map(PathBuf::from).or(installed.map(PathBuf::from)).unwrap_or(built_from);
        let missing = || {
            format!(
                "sameluck {VERSION} is not in {}; pass --from with a git checkout, or with the folder that its \
                 scripts/pack made",
                folder.display()
            )
        };
        let folder = dunce::canonicalize(&folder).with_context(missing)?;
        if kind == Kind::TsPage {
            return Self::from_npm(&folder)?.with_context(missing);
        }
        let path_of = |name: &str| folder.join("crates").join(name);
        let is_there = |name: &&str| path_of(name).join("Cargo.toml").is_file();
        ensure!(crates_of(kind).iter().all(is_there), missing());
        Ok(Self::from_crates(kind, |name| format!("path = {}", quoted("", &path_of(name)))))
    }

    fn from_crates(kind: Kind, source_of: impl Fn(&str) -> String) -> Self {
        let line = |name: &&str| format!("{name} = {{ {} }}", source_of(name));
        let lines = Vec::from_iter(crates_of(kind).iter().map(line)).join("\n");
        Self { lines, binary: String::new(), command: "sameluck".to_owned() }
    }

    fn from_npm(folder: &Path) -> Result<Option<Self>> {
        let find = |name: &str| {
            let packed = folder.join(format!("{name}-{VERSION}.tgz"));
            let installed = folder.join(name);
            if packed.is_file() {
                Some(packed)
            } else {
                installed.join("package.json").is_file().then_some(installed)
            }
        };
        let line = |name: &str, path: &Path| format!("\"{name}\": {}", quoted("file:", path));
        let Some(library) = find("sameluck").or_else(|| find("js")) else { return Ok(None) };
        let lines = line("sameluck", &library);
        let platform = platform_package();
        let (binary, command) = match find(&platform) {
            Some(path) => (format!("\n    {}\n  ", line(&platform, &path)), "sameluck".to_owned()),
            None => {
                let json = Json::text(&own_path_for_shell()?).to_string();
                (String::new(), json[1..json.len() - 1].to_owned())
            }
        };
        Ok(Some(Self { lines, binary, command }))
    }

    pub fn fill(&self, template: &str) -> String {
        template
            .replace("{{version}}", VERSION)
            .replace("{{sameluck}}", &self.command)
            .replace("{{binary}}", &self.binary)
            .replace("{{packages}}", &self.lines)
    }
}

/// The crates that a Rust project names. They find the others by themselves.
fn crates_of(kind: Kind) -> &'static [&'static str] {
    if kind == Kind::Native {
        &["sameluck", "sameluck-check", "sameluck-client"]
    } else {
        &["sameluck", "sameluck-check"]
    }
}

/// A JSON string is a TOML string too.
fn quoted(prefix: &str, path: &Path) -> Json {
    Json::text(&format!("{prefix}{}", path.display()))
}

/// Tells a project's tests where this command is, since `npx` leaves it off `PATH`.
pub fn cargo_settings() -> Result<String> {
    Ok(format!("[env]\nSAMELUCK_COMMAND = {}\n", quoted("", &env::current_exe()?)))
}

pub fn own_path_for_shell() -> Result<String> {
    let path = env::current_exe()?.display().to_string();
    Ok(if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    })
}

/// Named after Node's `process.platform` and `process.arch`.
fn platform_package() -> String {
    let system = match env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let processor = match env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("sameluck-{system}-{processor}")
}
