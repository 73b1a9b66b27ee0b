//! The operator's own site, from the folder that `--static` names.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use sameluck_sandbox::Source;
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;
use tower_http::services::ServeDir;

use super::assets::{Tag, not_found};
use crate::judging::Games;

const MOST_KEPT_TAGS: usize = 10_000;

/// The files of games that keep their code secret. Any of them may hold a list of answers, except
/// those of packages, which are public and which the page may need too.
pub(crate) fn secret_files(games: &Games, read: Vec<(Source, Vec<PathBuf>)>) -> Vec<PathBuf> {
    let is_secret = |source: &Source| {
        games.offered.iter().any(|(version, rules)| {
            let info = rules.info();
            info.hidden && !info.public_rules && games.sources.get(version) == Some(source)
        })
    };
    read.into_iter()
        .filter(|(source, _)| is_secret(source))
        .flat_map(|(_, files)| files)
        .filter(|file| !file.iter().any(|part| part == "node_modules"))
        .filter_map(|file| file.canonicalize().ok())
        .collect()
}

pub(super) struct Site {
    folder: PathBuf,
    /// The server's secret, by which a dump of its database is recognised.
    secret: String,
    secret_files: Vec<PathBuf>,
    /// These save hashing a large file for each request.
    tags: Mutex<HashMap<Stamp, Tag>>,
}

impl Site {
    pub fn new(folder: PathBuf, secret: String, secret_files: Vec<PathBuf>) -> Arc<Self> {
        if let Ok(root) = folder.canonicalize() {
            for file in secret_files.iter().filter_map(|file| file.strip_prefix(&root).ok()) {
                let file = file.display();
                tracing::info!(%file, "this is part of a hidden game, so it is not served");
            }
        }
        Arc::new(Self { folder, secret, secret_files, tags: Mutex::default() })
    }

    /// `ServeDir` takes a file with the same time and size for unchanged, and build tools do give
    /// every file one fixed time. So only the content decides here whether a browser has it.
    pub async fn answer(self: Arc<Self>, mut request: Request) -> Response {
        let mut files = ServeDir::new(&self.folder);
        let path = request.uri().path().to_owned();
        let Ok(Some(tag)) = spawn_blocking(move || self.tag_if_public(&path)).await else {
            return not_found();
        };
        let headers = request.headers_mut();
        let is_known = tag.is_among(headers.remove(header::IF_NONE_MATCH).as_ref());
        headers.remove(header::IF_MODIFIED_SINCE);
        // A weak tag cannot vouch for a part of a file, so such a request gets all of it.
        if headers.remove(header::IF_RANGE).is_some() {
            headers.remove(header::RANGE);
        }
        let Ok(found) = files.try_call(request).await else { return not_found() };
        if !found.status().is_success() {
            return found.into_response();
        }
        let mut response =
            if is_known { StatusCode::NOT_MODIFIED.into_response() } else { found.map(Body::new) };
        let headers = response.headers_mut();
        headers.remove(header::LAST_MODIFIED);
        headers.insert(header::ETAG, tag.header());
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        response
    }

    fn tag_if_public(&self, url_path: &str) -> Option<Tag> {
        let path = percent_encoding::percent_decode_str(url_path).decode_utf8_lossy();
        let file = sameluck_source::public_file(&self.folder, &path, Some(&self.secret))?;
        if !self.secret_files.is_empty() && self.secret_files.contains(&file.canonicalize().ok()?) {
            return None;
        }
        self.tag_of(&file).ok()
    }

    fn tag_of(&self, path: &Path) -> io::Result<Tag> {
        let tags = || self.tags.lock().unwrap_or_else(PoisonError::into_inner);
        let file = File::open(path)?;
        let stamp = Stamp::of(&file.metadata()?);
        if let Some(tag) = stamp.and_then(|stamp| tags().get(&stamp).cloned()) {
            return Ok(tag);
        }
        let mut reader = BufReader::new(file);
        let mut hasher = Sha256::new();
        while let length @ 1.. = reader.fill_buf()?.len() {
            hasher.update(reader.buffer());
            reader.consume(length);
        }
        let tag = Tag::of_hash(&hasher.finalize());
        let mut tags = tags();
        if tags.len() >= MOST_KEPT_TAGS {
            tags.clear();
        }
        tags.extend(stamp.map(|stamp| (stamp, tag.clone())));
        Ok(tag)
    }
}

/// A file, and when it last changed. Unlike the time of modification, no program can set that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stamp {
    device: u64,
    inode: u64,
    changed_at: i64,
}

impl Stamp {
    /// A file that has only just changed gets none, since it could change again in the same second.
    #[cfg(unix)]
    fn of(file: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let has_settled = file.ctime() + 2 < jiff::Timestamp::now().as_second();
        has_settled.then(|| Self {
            device: file.dev(),
            inode: file.ino(),
            changed_at: file.ctime(),
        })
    }

    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Option<Self> {
        None
    }
}
