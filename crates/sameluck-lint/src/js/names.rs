//! What the names of JavaScript hosts stand for.

use crate::Rule;

/// The global object has these names, in browsers, workers and Node.
pub(super) fn is_global_object(name: &str) -> bool {
    matches!(name, "globalThis" | "window" | "self" | "global" | "top" | "parent" | "frames")
}

pub(super) fn rule_for_global(name: &str) -> Option<Rule> {
    Some(match name {
        "crypto" | "msCrypto" => Rule::Random,
        "Date" | "performance" | "PerformanceObserver" | "Temporal" => Rule::Time,
        "setTimeout"
        | "setInterval"
        | "setImmediate"
        | "clearTimeout"
        | "clearInterval"
        | "clearImmediate"
        | "queueMicrotask"
        | "requestAnimationFrame"
        | "cancelAnimationFrame"
        | "requestIdleCallback"
        | "cancelIdleCallback"
        | "scheduler" => Rule::Timer,
        "Worker" | "SharedWorker" | "SharedArrayBuffer" | "Atomics" | "MessageChannel"
        | "BroadcastChannel" | "postMessage" => Rule::Thread,
        "fetch" | "XMLHttpRequest" | "WebSocket" | "WebTransport" | "EventSource"
        | "RTCPeerConnection" | "importScripts" => Rule::Network,
        "localStorage" | "sessionStorage" | "indexedDB" | "caches" | "cookieStore"
        | "FileReader" => Rule::Storage,
        "document" | "screen" | "innerWidth" | "innerHeight" | "outerWidth" | "outerHeight"
        | "devicePixelRatio" | "visualViewport" | "matchMedia" | "getComputedStyle" | "screenX"
        | "screenY" | "screenLeft" | "screenTop" | "scrollX" | "scrollY" | "pageXOffset"
        | "pageYOffset" | "Image" | "OffscreenCanvas" | "ResizeObserver" => Rule::Screen,
        "navigator"
        | "location"
        | "history"
        | "process"
        | "Deno"
        | "Bun"
        | "__dirname"
        | "__filename"
        | "alert"
        | "confirm"
        | "prompt"
        | "addEventListener"
        | "Audio"
        | "AudioContext"
        | "WeakRef"
        | "FinalizationRegistry" => Rule::Environment,
        "Intl" => Rule::Locale,
        "eval" | "Function" => Rule::Untraceable,
        _ => return None,
    })
}

/// Sealed rules have these, and they are the same in every engine.
pub(super) fn is_cured_by_sealing(global: &str) -> bool {
    const CURED: &str = "Date FinalizationRegistry Function Math WeakRef cancelAnimationFrame \
        clearInterval clearTimeout crypto eval performance queueMicrotask requestAnimationFrame \
        setInterval setTimeout";
    CURED.split(' ').any(|name| name == global)
}

/// Members of a banned global that depend on nothing but their arguments.
pub(super) fn is_harmless_member(global: &str, member: &str) -> bool {
    matches!(
        (global, member),
        ("Date", "UTC") | ("Function", "prototype" | "toString" | "call" | "apply")
    )
}

/// The globals that are the same everywhere. Any other member of the global object is the host's.
pub(super) fn is_standard_global(name: &str) -> bool {
    const STANDARD: &str = "Array ArrayBuffer BigInt Boolean DataView Infinity Iterator JSON Map \
        NaN Number Object Promise Proxy Reflect RegExp Set String Symbol WeakMap WeakSet console \
        decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN parseFloat \
        parseInt structuredClone undefined";
    is_typed_array(name) || name.ends_with("Error") || STANDARD.split(' ').any(|word| word == name)
}

pub(super) fn is_typed_array(name: &str) -> bool {
    let kinds = ["Int", "Uint", "Float", "BigInt", "BigUint"];
    name.ends_with("Array") && kinds.iter().any(|kind| name.starts_with(kind))
}

pub(super) fn is_locale_method(name: &str) -> bool {
    name.starts_with("toLocale") || matches!(name, "localeCompare" | "getTimezoneOffset")
}

/// Exports of `"sameluck"` that are for starting a game, not for its rules.
pub(super) fn rule_for_sameluck_export(name: &str) -> Option<Rule> {
    match name {
        "freshSeed" => Some(Rule::Random),
        "daySeed" => Some(Rule::Time),
        _ => None,
    }
}

/// The methods of `luck`, and of generators, that advance them.
pub(super) fn is_draw(name: &str) -> bool {
    const DRAWS: &str = "u32 next below int float chance ratio pick weighted shuffle fork random";
    DRAWS.split(' ').any(|draw| draw == name)
}

pub(super) fn rule_for_node_module(specifier: &str) -> Rule {
    match specifier.trim_start_matches("node:").split('/').next() {
        Some("crypto") => Rule::Random,
        Some("perf_hooks") => Rule::Time,
        Some("timers") => Rule::Timer,
        Some("worker_threads" | "cluster") => Rule::Thread,
        Some("http" | "https" | "http2" | "net" | "tls" | "dgram" | "dns") => Rule::Network,
        Some("fs" | "sqlite") => Rule::Storage,
        _ => Rule::Environment,
    }
}
