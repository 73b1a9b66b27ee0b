use std::path::Path;
use std::time::Duration;

use super::Store;
use super::sql::Target;
use crate::Error;

const BACKUP_TIME: Duration = Duration::from_hours(6);

impl Store {
    /// The database's file, unless it is PostgreSQL.
    pub fn file(&self) -> Option<&Path> {
        match self.writer.target() {
            Target::Sqlite { path, .. } => Some(path),
            Target::Postgres(_) => None,
        }
    }

    /// Writes a consistent copy to `file`, which must be new. Servers may go on writing meanwhile.
    pub async fn back_up(&self, file: &Path) -> Result<(), Error> {
        let copying = self.copy_to(file).await;
        copying.map_err(|cause| {
            Error::Refused(format!("cannot back up to {}: {cause}", file.display()))
        })
    }

    async fn copy_to(&self, file: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        if self.is_postgres() {
            return Err("back up PostgreSQL with its own pg_dump, which also runs live".into());
        }
        if file.symlink_metadata().is_ok() {
            return Err("the file exists".into());
        }
        let file = std::path::absolute(file)?;
        let folder = file.parent().ok_or("it is no file")?;
        // It gets its name only when it is whole, and only its owner may read it.
        let partial = tempfile::Builder::new().prefix(".unfinished-backup-").tempfile_in(folder)?;
        let name = partial.path().to_str().ok_or("the name is not UTF-8")?;
        let mut database = self.reading().await?;
        database.time_limit = BACKUP_TIME;
        database.run_script(format!("VACUUM INTO '{}'", name.replace('\'', "''"))).await?;
        partial.as_file().sync_all()?;
        partial.persist_noclobber(&file).map_err(|failure| failure.error)?;
        #[cfg(unix)]
        std::fs::File::open(folder)?.sync_all()?;
        Ok(())
    }
}
