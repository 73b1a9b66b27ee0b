//! The files of page games' frames, for every stored version, and a site that shows those games.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use sameluck_sandbox::Source;
use sameluck_source::sealed::Page;

use super::assets::{self, Tag, not_found};
use crate::Error;
use crate::judging::Games;
use crate::storage::Store;

/// Even if it is opened by itself, a game's page has an origin of its own, and reaches no player's token.
const POLICY: &str = "sandbox allow-scripts allow-pointer-lock";

const FRAME_SCRIPT: &str = "sameluck-frame.js";
/// With this the frame adds a checkpoint to each tick, so that a rejection can name the one at fault.
const IN_DEVELOPMENT: &[u8] = b"globalThis.sameluckIsInDevelopment = true;";

/// Stores the files of the page games on offer, so that their runs can be watched after a patch.
pub(crate) async fn keep_files(store: &Store, games: &Games) -> Result<(), Error> {
    for ((game, _), source) in &games.sources {
        let Some(page) = source.page() else { continue };
        for note in page.notes() {
            tracing::warn!(game, "{note}");
        }
        if !page.taken().is_empty() {
            tracing::info!(game, "anyone can load these files: {}", page.taken().join(", "));
        }
        for (hash, content) in page.contents() {
            store.put_asset(hash, content).await?;
        }
    }
    Ok(())
}

/// The file at `path` under `/games/ID/VERSION/`, for any kind of game.
pub(crate) async fn game_file(
    store: &Store,
    source: &Source,
    path: &str,
    request: &HeaderMap,
    is_development: bool,
) -> Response {
    let Some((page, path)) = source.page().zip(path.strip_prefix("page/")) else {
        return assets::rules_file(source, path);
    };
    let path = if path.is_empty() { "index.html" } else { path };
    let Some(hash) = page.hash_of(path) else { return not_found() };
    let tag = Tag::of_hash(&hex::decode(hash).unwrap_or_default());
    let headers = [
        (header::ETAG, tag.header()),
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        (header::ACCEPT_RANGES, HeaderValue::from_static("bytes")),
    ];
    if !is_development && tag.is_among(request.get(header::IF_NONE_MATCH)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let content = match content_of(store, page, hash).await {
        Ok(Some(content)) if is_development && path == FRAME_SCRIPT => {
            Bytes::from([IN_DEVELOPMENT, &content].concat())
        }
        Ok(Some(content)) => Bytes::from_owner(content),
        Ok(None) => return not_found(),
        Err(error) => {
            tracing::warn!(%error, "cannot read a page game's file");
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        }
    };
    (headers, wanted_part(&media_type_of(path), content, request)).into_response()
}

fn media_type_of(path: &str) -> String {
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    let charset = if media_type.type_() == "text" { "; charset=utf-8" } else { "" };
    format!("{media_type}{charset}")
}

/// Browsers seek in a sound by asking for a range of it, and Safari plays none without that.
fn wanted_part(media_type: &str, content: Bytes, request: &HeaderMap) -> Response {
    let length = content.len();
    let ranges = request.get(header::RANGE).and_then(|header| {
        let asked = http_range_header::parse_range_header(header.to_str().ok()?).ok()?;
        asked.validate(length as u64).ok()
    });
    let Some([range]) = ranges.as_deref() else { return assets::file(media_type, content) };
    let first = *range.start() as usize;
    let last = *range.end() as usize;
    let place = [(header::CONTENT_RANGE, format!("bytes {first}-{last}/{length}"))];
    let part = assets::file(media_type, content.slice(first..=last));
    (StatusCode::PARTIAL_CONTENT, place, part).into_response()
}

/// Downloads of an earlier version's file that overlap share one copy, so their number costs no memory.
async fn content_of(store: &Store, page: &Page, hash: &str) -> Result<Option<Arc<[u8]>>, Error> {
    static IN_USE: Mutex<BTreeMap<String, Weak<[u8]>>> = Mutex::new(BTreeMap::new());
    static READING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);

    if let Some(content) = page.contents().get(hash) {
        return Ok(Some(content.clone()));
    }
    let _turn = READING.lock().await;
    in_use().retain(|_, content| content.strong_count() > 0);
    let shared = in_use().get(hash).and_then(Weak::upgrade);
    if shared.is_some() {
        return Ok(shared);
    }
    let Some(content) = store.asset(hash).await?.map(Arc::<[u8]>::from) else { return Ok(None) };
    in_use().insert(hash.to_owned(), Arc::downgrade(&content));
    Ok(Some(content))
}

/// A page with the page games on offer and their boards, if there are any.
pub(super) fn site(games: &Games) -> Option<Response> {
    let is_page = |(id, version): &(&str, u32)| {
        games.sources.get(&(id.to_string(), *version)).and_then(Source::page).is_some()
    };
    let current = games.current().into_iter().map(|(id, rules)| (id, rules.info().version));
    let ids = Vec::from_iter(current.filter(is_page).map(|(id, _)| id));
    // An id is any text, and must not end the script that it stands in.
    let json = serde_json::to_string(&ids).ok()?.replace('<', "\\u003c");
    let html = include_str!("page_games.html").replace("GAMES_ON_OFFER", &json);
    (!ids.is_empty()).then(|| assets::file("text/html; charset=utf-8", html))
}
