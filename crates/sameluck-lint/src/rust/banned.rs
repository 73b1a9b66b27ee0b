//! What Clippy is told to disallow.

use std::fmt::Write;

use crate::Rule;

/// Each entry is a rule, the start of a path, and the endings that complete it.
type BanList = &'static [(Rule, &'static str, &'static str)];

/// Those whose precision the standard library documents as unspecified.
const INEXACT: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp exp2 exp_m1 hypot \
    ln ln_1p log log10 log2 powf powi sin sin_cos sinh tan tanh";

const METHODS: BanList = &[
    (Rule::InexactMath, "f32::", INEXACT),
    (Rule::InexactMath, "f64::", INEXACT),
    (
        Rule::Time,
        "std::time::",
        "Instant::now Instant::elapsed SystemTime::now SystemTime::elapsed",
    ),
    (Rule::Time, "chrono::", "Utc::now Local::now"),
    (Rule::Time, "time::", "OffsetDateTime::now_utc OffsetDateTime::now_local UtcDateTime::now"),
    (Rule::Time, "jiff::", "Timestamp::now Zoned::now"),
    (Rule::Time, "js_sys::", "Date::now Date::new_0"),
    (Rule::Time, "web_time::", "Instant::now SystemTime::now"),
    (Rule::Timer, "std::thread::", "sleep park_timeout"),
    (
        Rule::Random,
        "rand::",
        "rng thread_rng make_rng fill random random_bool random_iter random_range random_ratio",
    ),
    (Rule::Random, "rand_core::SeedableRng::", "from_entropy from_os_rng try_from_os_rng"),
    (Rule::Random, "getrandom::", "getrandom fill fill_uninit u32 u64"),
    (
        Rule::Random,
        "fastrand::",
        "Rng::new alphabetic alphanumeric bool char choice choose_multiple digit f32 f64 fill \
         i8 i16 i32 i64 i128 isize lowercase shuffle u8 u16 u32 u64 u128 uppercase usize",
    ),
    (Rule::Random, "sameluck_rng::", "fresh_seed"),
    (Rule::Random, "uuid::Uuid::", "new_v4 now_v7"),
    (Rule::Random, "js_sys::Math::", "random"),
    (Rule::Thread, "std::thread::", "spawn scope current Builder::new"),
    (Rule::Thread, "rayon_core::", "join scope spawn"),
    (
        Rule::Thread,
        "rayon::iter::",
        "IntoParallelIterator::into_par_iter IntoParallelRefIterator::par_iter \
         IntoParallelRefMutIterator::par_iter_mut",
    ),
    (
        Rule::Environment,
        "std::env::",
        "args args_os current_dir current_exe home_dir remove_var set_current_dir set_var \
         temp_dir var var_os vars vars_os",
    ),
    (Rule::Environment, "std::", "process::id process::Command::new thread::available_parallelism"),
    (
        Rule::Storage,
        "std::fs::",
        "canonicalize copy create_dir create_dir_all exists hard_link metadata read read_dir \
         read_link read_to_string remove_dir remove_dir_all remove_file rename set_permissions \
         symlink_metadata write",
    ),
    (
        Rule::Storage,
        "std::path::Path::",
        "canonicalize exists is_dir is_file is_symlink metadata read_dir read_link \
         symlink_metadata try_exists",
    ),
    (Rule::Storage, "std::io::", "stdin stdout stderr"),
    (Rule::Network, "std::net::", "ToSocketAddrs::to_socket_addrs"),
];

const TABLES: BanList = &[
    (Rule::HashOrder, "std::collections::", "HashMap HashSet"),
    (Rule::HashOrder, "ahash::", "AHashMap AHashSet HashMap HashSet"),
    (Rule::HashOrder, "bevy_ecs::entity::", "EntityHashMap EntityHashSet"),
    (Rule::HashOrder, "bevy_platform::collections::", "HashMap HashSet"),
    (Rule::HashOrder, "dashmap::", "DashMap DashSet"),
    (Rule::HashOrder, "fnv::", "FnvHashMap FnvHashSet"),
    (Rule::HashOrder, "foldhash::", "HashMap HashSet"),
    (Rule::HashOrder, "fxhash::", "FxHashMap FxHashSet"),
    (Rule::HashOrder, "hashbrown::", "HashMap HashSet HashTable"),
    (Rule::HashOrder, "im::", "HashMap HashSet"),
    (Rule::HashOrder, "imbl::", "HashMap HashSet"),
    (Rule::HashOrder, "nohash_hasher::", "IntMap IntSet"),
    (Rule::HashOrder, "rustc_hash::Fx", "HashMap HashSet HashMapSeed HashSetSeed"),
];

/// These find a table whose type the rules never name, or name by an alias that is not listed.
const ITERATIONS: BanList = &[
    (Rule::HashOrder, "std::collections::HashMap::", MAP_ITERATIONS),
    (Rule::HashOrder, "std::collections::HashSet::", SET_ITERATIONS),
    (Rule::HashOrder, "hashbrown::HashMap::", MAP_ITERATIONS),
    (Rule::HashOrder, "hashbrown::HashSet::", SET_ITERATIONS),
];
const MAP_ITERATIONS: &str =
    "drain extract_if into_keys into_values iter iter_mut keys values values_mut";
const SET_ITERATIONS: &str =
    "difference drain extract_if intersection iter symmetric_difference union";

/// Their results depend on the width of `usize`, on the processor or on the compiler's release.
const HASHERS: BanList = &[
    (Rule::HashOrder, "std::hash::", "DefaultHasher"),
    (Rule::HashOrder, "ahash::", "AHasher"),
    (Rule::HashOrder, "foldhash::", "fast::FoldHasher quality::FoldHasher"),
    (Rule::HashOrder, "fxhash::", "FxHasher"),
    (Rule::HashOrder, "rustc_hash::", "FxHasher"),
];

/// `Hash` writes each length and each enum's variant as a `usize`, whatever the hasher.
const HASHING: BanList = &[
    (Rule::HashOrder, "core::hash::", "Hash::hash BuildHasher::hash_one"),
    (Rule::HashOrder, "fxhash::", "hash hash32 hash64"),
];

const TYPES: BanList = &[
    (Rule::Random, "std::hash::", "RandomState"),
    (Rule::Random, "rand::rngs::", "ThreadRng OsRng SysRng"),
    (Rule::Storage, "std::fs::", "File OpenOptions DirBuilder"),
    (Rule::Network, "std::net::", "TcpListener TcpStream UdpSocket"),
    // Rules run on one thread, so these have one use there: a `static` that changes.
    (Rule::ModuleState, "std::sync::", "Mutex RwLock"),
    (
        Rule::ModuleState,
        "std::sync::atomic::Atomic",
        "Bool I8 I16 I32 I64 Isize U8 U16 U32 U64 Usize",
    ),
];

const MACROS: BanList = &[(Rule::ModuleState, "std::", "thread_local")];

/// Clippy's lints, by the word after `disallowed`.
pub(super) const LINTS: [(&str, &[BanList]); 3] = [
    ("methods", &[METHODS, ITERATIONS, HASHING]),
    ("types", &[TYPES, TABLES, HASHERS]),
    ("macros", &[MACROS]),
];

/// What a `for` loop over a hash table is reported as.
pub(super) const LOOP_OVER_TABLE: &str = "std::collections::HashMap::iter";

fn paths(lists: &[BanList]) -> impl Iterator<Item = (Rule, String)> {
    lists.iter().copied().flatten().flat_map(|&(rule, start, endings)| {
        endings.split_whitespace().map(move |ending| (rule, format!("{start}{ending}")))
    })
}

/// The text of a `clippy.toml`.
pub(super) fn configuration() -> String {
    let mut text = String::new();
    for (lint, bans) in LINTS {
        let _ = writeln!(text, "disallowed-{lint} = [");
        for (_, path) in paths(bans) {
            let _ = writeln!(text, "  {{ path = \"{path}\", allow-invalid = true }},");
        }
        text.push_str("]\n");
    }
    text
}

pub(super) fn rule_for(path: &str) -> Option<Rule> {
    let mut all = LINTS.into_iter().flat_map(|(_, bans)| paths(bans));
    all.find(|(_, banned)| banned == path).map(|(rule, _)| rule)
}

pub(super) fn is_table(path: &str) -> bool {
    paths(&[TABLES]).any(|(_, banned)| banned == path)
}

pub(super) fn is_iteration(path: &str) -> bool {
    paths(&[ITERATIONS]).any(|(_, banned)| banned == path)
}

pub(super) fn is_hashing(path: &str) -> bool {
    paths(&[HASHERS, HASHING]).any(|(_, banned)| banned == path)
}
