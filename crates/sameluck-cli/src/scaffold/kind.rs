//! The kinds of project that can be made, and the files of each.

/// The language of a project's rules.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Ts,
    Rust,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// TypeScript rules and a page, under Vite.
    TsPage,
    /// Rust rules, and a page that loads their module.
    RustPage,
    /// A Cargo workspace of Rust rules and a program that plays them.
    Native,
}

macro_rules! templates {
    ($folder:literal: $($path:literal),*) => {
        [$(($path, include_str!(concat!("../../templates/", $folder, "/", $path)))),*].as_slice()
    };
}

const PAGE: &[(&str, &str)] =
    templates!("common": "public/index.html", "public/main.js", "public/style.css");

impl Kind {
    /// Each file's path and text, with the gaps that a template has.
    pub(super) fn files(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::TsPage => [
                PAGE,
                templates!("ts":
                    "README.md", "package.json.template", "src/load-rules.js", "src/rules.test.js",
                    "src/rules.ts", "tsconfig.json", "vite.config.js"
                ),
                &[(".gitignore", "build\ndist\nnode_modules\n*.db\n*.db-*\n.env\n.sameluck\n")],
                // Without this, npm would link a local sameluck, which then finds no package of the project.
                &[(".npmrc", "install-links=true\n")],
            ]
            .concat(),
            Self::RustPage => [
                PAGE,
                templates!("rust":
                    "Cargo.toml.template", "README.md", "build.rs", "public/load-rules.js", "src/lib.rs"
                ),
                &[(".gitignore", "target\n*.db\n*.db-*\n.env\n.sameluck\n")],
            ]
            .concat(),
            Self::Native => [
                templates!("native":
                    "Cargo.toml.template", "README.md", "game/Cargo.toml.template", "game/src/main.rs",
                    "rules/Cargo.toml.template"
                ),
                &[("rules/src/lib.rs", include_str!("../../templates/rust/src/lib.rs"))],
                &[(".gitignore", "target\nprofile\n*.db\n*.db-*\n.env\n.sameluck\n")],
            ]
            .concat(),
        }
    }

    pub(super) fn golden_folder(self) -> &'static str {
        match self {
            Self::TsPage => "src/golden",
            Self::RustPage => "golden",
            Self::Native => "rules/golden",
        }
    }

    /// What to type in order to play the game `id`.
    pub fn first_commands(self, id: &str) -> Vec<String> {
        let add_target = "rustup target add wasm32-unknown-unknown".to_owned();
        let build = "cargo build --release --target wasm32-unknown-unknown";
        let serve = "sameluck serve --game target/wasm32-unknown-unknown/release";
        match self {
            Self::TsPage => vec!["npm install".to_owned(), "npm run dev".to_owned()],
            Self::RustPage => {
                vec![add_target, build.to_owned(), format!("{serve}/rules.wasm --static public")]
            }
            Self::Native => vec![
                add_target,
                format!("{build} --package {id}-rules"),
                format!("{serve}/{}_rules.wasm", id.replace('-', "_")),
                "cargo run    # in another terminal".to_owned(),
            ],
        }
    }
}
