//! The elements of the bundled games, from the sameluck npm package, for the server's pages.
//! This crate is internal to sameluck, and may change in any release.
//!
//! ```
//! assert!(sameluck_js_arcade::file("arcade/games/snake.js").is_some());
//! ```

use include_dir::{Dir, include_dir};

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");
static SHELL: Dir = include_dir!("$CARGO_MANIFEST_DIR/shell");

/// The module at `path` under the package's `src`, such as `arcade/shell/element.js`.
pub fn file(path: &str) -> Option<&'static str> {
    let found = match path.strip_prefix("arcade/")?.split_once('/')? {
        ("games", rest) => GAMES.get_file(rest),
        ("shell", rest) => SHELL.get_file(rest),
        _ => None,
    };
    found?.contents_utf8()
}
