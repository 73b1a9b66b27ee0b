use std::fmt;
use std::str::FromStr;

use sameluck::Error;

use crate::{Budget, node};

/// What runs JavaScript and WebAssembly rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Engine {
    /// Node where a usable one is installed, and otherwise QuickJS and wasmi.
    #[default]
    Auto,
    /// The `node` on the `PATH`, in worker processes. Each open host has one to itself.
    Node,
    /// The interpreters in this process: QuickJS, and wasmi for WebAssembly modules.
    QuickJs,
}

impl Engine {
    /// Which engine this means on this machine. It fails only for a [`Node`](Self::Node) that is
    /// not usable.
    pub fn choose(self, budget: &Budget) -> Result<Choice, Error> {
        if self == Self::QuickJs {
            return Ok(Choice { engine: self, reason: "as asked".to_owned() });
        }
        match node::version(budget) {
            Ok(version) => {
                Ok(Choice { engine: Self::Node, reason: format!("{version}, found on the PATH") })
            }
            Err(error) if self == Self::Auto => {
                Ok(Choice { engine: Self::QuickJs, reason: format!("since {error}") })
            }
            Err(error) => Err(error),
        }
    }

    /// Says why this engine cannot run rules just now, if it cannot. It asks an idle worker, and
    /// starts one only if there is none or the last start has failed.
    pub fn probe(self, budget: &Budget) -> Result<(), Error> {
        match self {
            Self::Node => node::probe(budget),
            Self::Auto | Self::QuickJs => Ok(()),
        }
    }
}

/// The engine that is used, and why. It displays as words for a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// It is never [`Engine::Auto`].
    pub engine: Engine,
    /// Such as "since Node is not installed".
    pub reason: String,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.engine {
            Engine::Node => write!(f, "Node {}", self.reason),
            _ => write!(f, "QuickJS and wasmi, {}", self.reason),
        }
    }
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
