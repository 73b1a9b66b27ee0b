use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sameluck_sandbox::Source;

use crate::games;
use crate::status::Status;

/// Make one JavaScript module of sealed rules and all that they import
#[derive(clap::Args)]
pub struct Build {
    /// The file that calls sealGame or sealPage
    game: PathBuf,
    /// The module to write; a page imports it, and every command takes it as a game. Its source map goes
    /// beside it as FILE.map, and a page game's files into the folder FILE.files
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Build {
    pub fn run(self) -> Result<Status> {
        let game = self.game.display();
        let out = self.out.display();
        let (source, files) = Source::read_with_files(&self.game)?;
        games::tell_notes(&source);
        let name = if source.page().is_some() { "verifier.js" } else { "rules.js" };
        let (_, code) = source.browser_file(name).filter(|_| source.is_sealed()).with_context(|| {
            format!(
                "{game}: only sealed rules are built: import {{ sealGame }} from \"sameluck/sealed\", \
                 and export default sealGame({{ … }})"
            )
        })?;
        let existing = self.out.canonicalize().ok();
        ensure!(
            existing.is_none() || files.iter().all(|file| file.canonicalize().ok() != existing),
            "{out} is a part of the rules; give --out another file"
        );
        if let Some(page) = source.page() {
            page.write_beside(&self.out).with_context(|| format!("cannot write {out}.files"))?;
            writeln!(io::stdout(), "{}", page.taken().join("\n"))?;
        }
        write_at_once(&self.out, &code).with_context(|| format!("cannot write {out}"))?;
        if let Some((_, map)) = source.browser_file("rules.js.map") {
            write_at_once(&self.out.with_added_extension("map"), &map)
                .with_context(|| format!("cannot write {out}.map"))?;
        }
        Ok(Status::Fine)
    }
}

/// A server that watches the file never reads half of it.
fn write_at_once(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(())
}
