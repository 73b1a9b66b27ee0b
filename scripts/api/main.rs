//! Lists what the crates promise, a line each, or requires every line of a release's list.

mod promises;

use anyhow::{Result, bail, ensure};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["list", ref files @ ..] => promises::of(files)?.iter().for_each(|it| println!("{it}")),
        ["compare", release, ref files @ ..] => {
            let (released, today) = (std::fs::read_to_string(release)?, promises::of(files)?);
            let broken = Vec::from_iter(released.lines().filter(|&line| !today.contains(line)));
            ensure!(broken.is_empty(), "these of {release} no longer hold:\n{}", broken.join("\n"));
            println!("{release}: all {} lines hold", released.lines().count());
        }
        _ => bail!("run scripts/check-api"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::process::Command;

    const RELEASED: &str = "
        mod inner { pub struct Id(u8); }
        pub use inner::Id;
        pub enum Method { Exact, Sampled { games: u32 } }
        #[non_exhaustive] pub enum Reason { Late }
        pub struct Recipe { pub seed: u32 }
        pub struct Report { pub id: Id, notes: u8 }
        pub trait Game { fn step(&self); fn turn(&self) {} }
        /** **Unstable.** */ pub mod host { pub fn open() {} }
        pub fn verify(run: Id) -> bool { true }";

    fn promises_of(code: &str) -> BTreeSet<String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("kit.rs"), code).unwrap();
        let mut rustdoc = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/rustdoc"));
        rustdoc.args(["kit.rs", "--edition=2024", "-o", "."]).current_dir(&folder);
        assert!(rustdoc.status().unwrap().success());
        super::promises::of(&[folder.path().join("kit.json").to_str().unwrap()]).unwrap()
    }

    /// By the Cargo book's chapter on SemVer compatibility.
    #[test]
    fn breaks_are_told_from_additions() {
        let released = promises_of(RELEASED);
        for (old, new, breaks) in [
            ("Exact,", "Exact, Float,", true),
            ("games: u32", "games: u32, seed: u32", true),
            ("pub enum Method", "#[non_exhaustive] pub enum Method", true),
            ("pub seed: u32", "pub seed: u32, pub salt: u32", true),
            ("pub seed: u32", "pub seed: u32, salt: u32", true),
            ("fn step(&self);", "fn step(&self); fn undo(&self);", true),
            ("fn turn(&self) {}", "fn turn(&self);", true),
            ("fn turn(&self) {}", "fn turn(&self) {} fn any<T>(&self) {}", true),
            ("-> bool { true }", "-> u8 { 1 }", true),
            ("pub fn verify", "fn verify", true),
            ("notes: u8", "notes: std::rc::Rc<u8>", true),
            ("pub fn verify", "/** **Unstable.** */ pub fn verify", true),
            ("pub fn open() {}", "", false),
            ("Late", "Late, Early", false),
            ("notes: u8", "pub pages: u8, notes: u8", false),
            ("fn turn(&self) {}", "fn turn(&self) {} fn undo(&self) {}", false),
            ("inner", "moved", false),
            ("struct Id(u8);", "struct Id { number: u8 }", false),
            ("run: Id", "replay: Id", false),
        ] {
            assert_eq!(
                !released.is_subset(&promises_of(&RELEASED.replace(old, new))),
                breaks,
                "{new}"
            );
        }
    }
}
