//! One suite, with one set of expected verdicts, reasons and steps, on both engines.

#![allow(clippy::duplicate_mod, reason = "the suite is compiled once for each engine")]

#[path = "."]
mod in_node {
    const ENGINE: sameluck_sandbox::Engine = sameluck_sandbox::Engine::Node;
    mod suite;
}

#[path = "."]
mod in_quickjs {
    const ENGINE: sameluck_sandbox::Engine = sameluck_sandbox::Engine::QuickJs;
    mod suite;
}
