//! `--static` serves no database, whatever it is called, and no stale file.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use axum::body::Body;
use axum::http::Request;
use sameluck_server::Config;

use crate::limits::gzip;
use crate::support::{Database, Site};

const DUMP: &[u8] = include_bytes!("../../../../testdata/releases/0.1.0/postgres.sql");

#[tokio::test]
async fn no_database_journal_or_dump_is_served() {
    let mut database = Database::sqlite();
    let folder = database.folder.path().to_owned();
    database.url = format!("sqlite:{}/live?mode=rwc", folder.display());
    let site = Site::on(database, |config| config.static_folder(&folder)).await;
    site.player("a").await;
    site.admin().await.back_up(folder.join("picture.png")).await.unwrap();
    let backup = fs::read(folder.join("picture.png")).unwrap();
    let secret = site.database.sql("SELECT key FROM secret").await.remove(0);
    let marked = format!("\u{feff}{}", String::from_utf8_lossy(DUMP));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    // The database comes last in each archive, under a harmless name.
    fs::create_dir_all(folder.join("packed")).unwrap();
    fs::write(
        folder.join("packed/a"),
        Vec::from_iter((0..90_000_u32).map(|n| (n.wrapping_mul(n) >> 9) as u8)),
    )
    .unwrap();
    fs::write(folder.join("packed/z"), &backup).unwrap();
    let git = |arguments: &[&str]| {
        let output = std::process::Command::new("git")
            .args(arguments)
            .current_dir(folder.join("packed"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    git(&["init"]);
    git(&["add", "."]);
    let tree = String::from_utf8(git(&["write-tree"])).unwrap();
    let pack =
        |format: &str, files: &str| git(&["archive", "--format", format, tree.trim(), files]);
    fs::create_dir(folder.join("page")).unwrap();
    for (name, content, status) in [
        ("scores.db.bak", &b"encrypted"[..].to_vec(), 404),
        ("scores.SQLite.2026-10-23.zst", &vec![1], 404),
        ("scores.db~", &vec![1], 404),
        ("page/index.html", &backup, 404),
        ("a.gz", &gzip(&backup), 404),
        ("a.zip", &pack("zip", "."), 404),
        ("b.zip", &pack("zip", "a"), 200),
        ("a.tgz", &pack("tgz", "."), 404),
        ("b.tgz", &pack("tgz", "a"), 200),
        ("backup.bz2", &vec![1], 404),
        ("a.tar", &[&[0; 512][..], &backup].concat(), 404),
        ("dump.txt", &DUMP.to_vec(), 404),
        ("windows.txt", &utf16, 404),
        ("custom", &b"PGDMP\x01\x0e".to_vec(), 404),
        ("3350.dat.gz", &gzip(format!("1\t{secret}\n").as_bytes()), 404),
        ("tls.pem", &b"-----BEGIN EC PRIVATE KEY-----\r\n".to_vec(), 404),
        ("public.pem", &b"-----BEGIN PUBLIC KEY-----\n".to_vec(), 200),
        ("words.db.js", &b"export default 1".to_vec(), 200),
        ("level.gz", &gzip(b"level"), 200),
        ("db", &Vec::new(), 200),
    ] {
        fs::write(folder.join(name), content).unwrap();
        assert_eq!(
            site.get(&format!("/{}", name.trim_end_matches("index.html"))).await.0,
            status,
            "{name}"
        );
    }
    for name in ["live", "live-wal", "picture.png", "%70icture.png", "picture.png/"] {
        assert!(name.contains(['%', '/']) || folder.join(name).exists(), "{name}");
        let request = Request::get(format!("/{name}")).header("range", "bytes=100-");
        assert_eq!(site.exchange(request.body(Body::empty()).unwrap()).await.0, 404, "{name}");
    }
}

#[tokio::test]
async fn a_changed_file_is_sent_again_even_with_its_old_time_and_size() {
    let folder = tempfile::tempdir().unwrap();
    let site = Site::open(|config| config.static_folder(folder.path())).await;
    let deploy = |content: &str| {
        let path = folder.path().join("level");
        fs::write(&path, content).unwrap();
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    };
    let get = async |name: &str, value: &str| {
        site.exchange(Request::get("/level").header(name, value).body(Body::empty()).unwrap()).await
    };
    deploy("old");
    let (_, headers, _) = get("accept", "*/*").await;
    let tag = headers["etag"].to_str().unwrap();
    assert_eq!(get("if-none-match", tag).await.0, 304);
    assert_eq!(get("range", "bytes=1-").await.2, "ld");

    deploy("new");
    assert_eq!(get("if-none-match", tag).await.2, "new");
    assert_eq!(get("if-modified-since", "Thu, 01 Jan 1970 00:00:01 GMT").await.2, "new");
}

#[tokio::test]
async fn an_option_of_sqlite_that_is_not_honoured_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (option, part) in [("mode=ro", "mode=ro is not supported"), ("mode=rw", "no such file")] {
        let config = Config::new(&format!("sqlite:{}/scores.db?{option}", folder.path().display()));
        let error = config.open().await.err().unwrap().to_string();
        assert!(error.contains(part), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
