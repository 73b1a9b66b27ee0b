//! Sealed rules: one module, which the npm package's builder makes.

mod builder;
mod page;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use oxc_sourcemap::SourceMap;
use serde::Deserialize;

use crate::{Lines, MAX_CODE_BYTES, lines_of};
use page::BuiltPage;
pub use page::Page;

const FORMATS: [&str; 2] = ["1", "2"];
const MAP_COMMENT: &str = "\n//# sourceMappingURL=data:application/json;base64,";
const BUILD_TIME: Duration = Duration::from_mins(2);

/// A built file with its source map, and what it says of itself if it is a page game's.
#[derive(Clone, PartialEq, Eq)]
pub struct Sealed {
    /// The code, which ends in its source map if it has one.
    pub text: Arc<str>,
    /// The files of its frame, if it is a page game.
    pub page: Option<Arc<Page>>,
}

impl Sealed {
    /// A page game has the names of its files then, but not their contents.
    pub fn of(text: &str) -> Self {
        Self { text: text.into(), page: Page::described_in(text).map(Arc::new) }
    }
}

/// What `js/src/sealing/build/command.js` prints.
#[derive(Deserialize)]
struct Built {
    code: String,
    map: String,
    files: Vec<PathBuf>,
    page: Option<BuiltPage>,
}

/// The file at `path` with what lies beside it, if it is a built file.
pub fn read_built(path: &Path) -> Result<Option<Sealed>, String> {
    let Some(text) = read_with_map(path)? else { return Ok(None) };
    let page = Page::described_in(&text).map(|page| page.read_beside(path)).transpose()?;
    Ok(Some(Sealed { text: text.into(), page: page.map(Arc::new) }))
}

fn read_with_map(path: &Path) -> Result<Option<String>, String> {
    let text = crate::read_up_to(path, MAX_CODE_BYTES as u64).map_err(|e| e.to_string())?;
    match text.strip_prefix(crate::BUILT_HEADER).and_then(|rest| rest.lines().next()) {
        None => Ok(None),
        Some(format) if FORMATS.contains(&format) => {
            // Git may have changed its line ends, which changes nothing for an engine.
            let code = text.replace("\r\n", "\n");
            let map = crate::read_up_to(&path.with_added_extension("map"), MAX_CODE_BYTES as u64);
            Ok(Some(match map {
                Ok(map) if !code.contains(MAP_COMMENT) => with_map(&code, &map),
                _ => code,
            }))
        }
        Some(_) => {
            Err(format!("{}: it was built by a newer sameluck than this one", path.display()))
        }
    }
}

/// The built module, and the files that it was made of.
pub fn build(entry: &Path) -> Result<(Sealed, Vec<PathBuf>), String> {
    let build_without =
        |files: &[PathBuf]| builder::call::<Built>("build", entry, files, BUILD_TIME);
    let mut built = build_without(&[])?;
    // Which files are private is decided in one place, for the server's static folder too.
    let private = built.page.as_ref().map(BuiltPage::private_files).unwrap_or_default();
    if !private.is_empty() {
        built = build_without(&private)?;
    }
    let Built { code, map, files, page } = built;
    if code.len() > MAX_CODE_BYTES {
        let mebibytes = MAX_CODE_BYTES >> 20;
        return Err(format!(
            "{}: with its imports, over the limit of {mebibytes} MiB",
            entry.display()
        ));
    }
    let page =
        Page::described_in(&code).zip(page).map(|(page, built)| page.filled(built, &private));
    let text = if map.is_empty() { code } else { with_map(&code, &map) };
    Ok((Sealed { text: text.into(), page: page.map(Arc::new) }, files))
}

fn with_map(code: &str, map: &str) -> String {
    format!("{code}{MAP_COMMENT}{}\n", BASE64_STANDARD.encode(map))
}

/// The code, and its source map as JSON text, which is empty if there is none.
pub fn split(text: &str) -> (&str, Vec<u8>) {
    let (code, encoded) = text.rsplit_once(MAP_COMMENT).unwrap_or((text, ""));
    (code, BASE64_STANDARD.decode(encoded.trim()).unwrap_or_default())
}

/// The code without its source map, its lines, and the `file:line` that each of those stands for.
/// Number 0 stands for none of the user's.
pub fn unpack(text: &str) -> (&str, Lines, Vec<String>) {
    let (code, json) = split(text);
    let json = String::from_utf8_lossy(&json);
    let mut locations = vec![String::new()];
    let mut numbers = HashMap::new();
    let Ok(map) = SourceMap::from_json_string(&json) else {
        return (code, vec![(0, 0)], locations);
    };
    let tokens = map.get_tokens().map(|token| {
        let file = token.get_source_id().and_then(|id| map.get_source(id));
        let is_users =
            |file: &&str| !file.starts_with("node_modules/sameluck/") && *file != "<stdin>";
        let number = file.filter(is_users).map_or(0, |file| {
            *numbers.entry((file, token.get_src_line())).or_insert_with(|| {
                locations.push(format!("{file}:{}", token.get_src_line() + 1));
                locations.len() as u32 - 1
            })
        });
        ((token.get_dst_line(), token.get_dst_col()), number)
    });
    let lines = lines_of(code, [((0, 0), 0)].into_iter().chain(tokens));
    (code, lines, locations)
}
