//! The languages in which a new project's rules can be written.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Ts,
    Rust,
}

impl Language {
    pub fn first_commands(self) -> &'static [&'static str] {
        match self {
            Self::Ts => &["npm install", "npm run dev"],
            Self::Rust => &[
                "rustup target add wasm32-unknown-unknown",
                "cargo build --release --target wasm32-unknown-unknown",
                "sameluck serve --game target/wasm32-unknown-unknown/release/rules.wasm --static public",
            ],
        }
    }
}
