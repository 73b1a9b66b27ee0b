use std::str::FromStr;

/// What runs JavaScript and WebAssembly rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Engine {
    /// Node where it is installed and can load the rules, and otherwise QuickJS and wasmi.
    #[default]
    Auto,
    /// The `node` on the `PATH`, in worker processes. A host has one to itself, and there are only
    /// a few for each core, so [`open`](sameluck::Rules::open) waits while all are taken.
    Node,
    /// The interpreters in this process: QuickJS, and wasmi for WebAssembly modules.
    QuickJs,
}

impl FromStr for Engine {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Ok(Self::Auto),
            "node" => Ok(Self::Node),
            "quickjs" => Ok(Self::QuickJs),
            _ => Err("an engine is auto, node or quickjs"),
        }
    }
}
