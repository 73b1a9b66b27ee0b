//! The operator's console: a page on loopback, over the same code as the `admin` commands.
//!
//! Two random keys begin its paths. The *token* leads to the page, in `web/`, and to all that it can
//! read and change. The *code key* leads only to the npm package and the games' rules, so the frame
//! in which a stranger's run is played can load those without learning the token.

mod api;
mod guard;
mod suspects;
mod trace;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use sameluck_sandbox::Source;
use tokio::net::TcpListener;

use crate::http::{self, Clients, assets, page_games};
use crate::metrics::Metrics;
use crate::{Admin, Config, Error, stop_signal};

/// Even if a page did take a name for markup, that could neither run nor send anything away.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; style-src 'self' blob:; object-src 'none'; \
     base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const PAGE_FILES: &[(&str, &str)] = &[
    ("activity.js", include_str!("web/activity.js")),
    ("api.js", include_str!("web/api.js")),
    ("boards.js", include_str!("web/boards.js")),
    ("changes.js", include_str!("web/changes.js")),
    ("console.css", include_str!("web/console.css")),
    ("dom.js", include_str!("web/dom.js")),
    ("icon.svg", include_str!("web/icon.svg")),
    ("index.html", include_str!("web/index.html")),
    ("main.js", include_str!("web/main.js")),
    ("players.js", include_str!("web/players.js")),
    ("runs.js", include_str!("web/runs.js")),
];

/// The operator's page, ready to be served. [`Console::open`] makes one.
pub struct Console {
    listener: TcpListener,
    url: String,
    router: Router,
}

impl Console {
    /// Prepares a console on `listener`, which must be on loopback. Like any command that can write,
    /// it migrates the database.
    pub async fn open(admin: Admin, listener: TcpListener) -> Result<Self, Error> {
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            return Err(Error::Refused(
                "the console listens only on loopback, such as 127.0.0.1:8081; \
                 reach it from elsewhere through an SSH tunnel"
                    .to_owned(),
            ));
        }
        admin.store.migrate().await?;
        let token = sameluck_rng::fresh_seed().map_err(std::io::Error::other)?;
        let code_key = sameluck_rng::fresh_seed().map_err(std::io::Error::other)?;
        let router = router(&admin, &format!("/{token}"), &format!("/{code_key}"));
        Ok(Self { listener, url: format!("http://{address}/{token}/"), router })
    }

    /// The page's address. It holds the token, so whoever has it can do all that the console can.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers requests until Ctrl-C or SIGTERM.
    pub fn serve(self) -> impl Future<Output = Result<(), Error>> {
        let stop = stop_signal();
        async move {
            let clients = Clients::new(0, &[], Config::DEFAULT_IDLE_TIMEOUT)?;
            http::serve(&clients, &Metrics::new(), self.router, self.listener, stop).await;
            Ok(())
        }
    }
}

fn router(admin: &Admin, page_prefix: &str, code_prefix: &str) -> Router {
    let page = Router::new()
        .route(&format!("{page_prefix}/"), get(async || page_file("index.html")))
        .route(
            &format!("{page_prefix}/{{name}}"),
            get(async |Path(name): Path<String>| page_file(&name)),
        )
        .nest(&format!("{page_prefix}/api"), api::routes(admin, format!("{code_prefix}/")))
        .layer(from_fn(guard::admit_own_page));
    let code = Router::new()
        .route(
            "/sameluck/{*path}",
            get(async |Path(path): Path<String>| assets::package_file(&path)),
        )
        .route("/games/{id}/{version}/{*path}", get(rules_file))
        .layer(from_fn(guard::admit_own_frames))
        .with_state(admin.clone());
    let advice = "Open the whole address that `sameluck admin console` printed. \
                  Its token changes with each start.\n";
    page.nest(code_prefix, code)
        .fallback(async move || (StatusCode::FORBIDDEN, advice))
        .layer(from_fn(guard::admit_loopback_host))
}

fn page_file(name: &str) -> Response {
    let Some((_, text)) = PAGE_FILES.iter().find(|(known, _)| *known == name) else {
        return assets::not_found();
    };
    let policy = [(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY)];
    (policy, assets::file(assets::media_type_of(name), *text)).into_response()
}

async fn rules_file(
    State(admin): State<Admin>,
    Path((game, version, path)): Path<(String, u32, String)>,
    headers: HeaderMap,
) -> Result<Response, api::Failure> {
    let stored = admin.store.source(&game, version).await?;
    let Some(source) = stored.and_then(|bytes| Source::from_bytes(&bytes).ok()) else {
        return Ok(assets::not_found());
    };
    Ok(page_games::game_file(&admin.store, &source, &path, &headers, false).await)
}
