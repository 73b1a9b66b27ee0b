//! Reads a `postgres://` URL as libpq does. Each parameter is honoured or refused.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

pub(super) type Parameters = BTreeMap<String, String>;

/// Each parameter, and the variable that gives it where the URL does not.
#[rustfmt::skip]
const VARIABLES: &[(&str, &str)] = &[
    ("host", "PGHOST"), ("hostaddr", "PGHOSTADDR"), ("port", "PGPORT"), ("dbname", "PGDATABASE"),
    ("user", "PGUSER"), ("password", "PGPASSWORD"), ("passfile", "PGPASSFILE"), ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"), ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"), ("channel_binding", "PGCHANNELBINDING"),
    ("sslmode", "PGSSLMODE"), ("sslrootcert", "PGSSLROOTCERT"), ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"), ("sslnegotiation", "PGSSLNEGOTIATION"), ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"), ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("require_auth", "PGREQUIREAUTH"), ("requirepeer", "PGREQUIREPEER"), ("gssencmode", "PGGSSENCMODE"),
];

/// Parameters of libpq, and the driver's names for them.
const DRIVER_NAMES: &[(&str, &str)] = &[
    ("fallback_application_name", "application_name"),
    ("keepalives_count", "keepalives_retries"),
];

/// Settings that ask for what happens anyway.
#[rustfmt::skip]
const REDUNDANT_SETTINGS: &[(&str, &str)] = &[
    ("gssencmode", "disable"), ("gssencmode", "prefer"), ("client_encoding", "UTF8"), ("sslsni", "1"),
    ("sslcompression", "0"), ("ssl_min_protocol_version", "TLSv1.2"), ("target_session_attrs", "any"),
];

pub(super) fn parameters(
    url: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Parameters, String> {
    let decode = |text: &str| match percent_decode_str(text).decode_utf8() {
        Ok(text) => Ok(text.into_owned()),
        Err(_) => Err("the URL has an escape that is not UTF-8".to_owned()),
    };
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    let (authority, _) = rest.split_once('/').unwrap_or((rest, ""));
    let (login, rest) =
        authority.rfind('@').map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (addresses, name) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = addresses
        .split(',')
        .map(|address| {
            address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, ""))
        })
        .map(|(host, port)| (host.trim_matches(['[', ']']), port))
        .unzip();
    let hosts = hosts.join(",");
    let ports = ports.join(",");

    let from_variables =
        VARIABLES.iter().filter_map(|&(key, name)| Some((key.to_owned(), variable(name)?)));
    let mut all: Parameters = from_variables.collect();
    for (key, value) in [
        ("user", user),
        ("password", password),
        ("host", &hosts),
        ("port", &ports),
        ("dbname", name),
    ] {
        if !value.trim_matches(',').is_empty() {
            all.insert(key.to_owned(), decode(value)?);
        }
    }
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').ok_or("a parameter of the URL has no `=`")?;
        let key = decode(key)?;
        let renamed = DRIVER_NAMES.iter().find(|(libpq, _)| *libpq == key);
        let key = renamed.map_or(&*key, |(_, driver)| driver);
        if (key, value) == ("ssl", "true") {
            all.insert("sslmode".to_owned(), "require".to_owned());
        } else {
            all.insert(key.to_owned(), decode(value)?);
        }
    }
    all.retain(|key, value| {
        let is_redundant = REDUNDANT_SETTINGS
            .iter()
            .any(|(name, usual)| name == key && usual.eq_ignore_ascii_case(value));
        !(is_redundant || value.is_empty())
    });
    if !all.contains_key("host") {
        let port = all.get("port").map_or("5432", String::as_str);
        let has_socket =
            |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
        let local = ["/var/run/postgresql", "/tmp"].into_iter().find(has_socket);
        let host = all.get("hostaddr").map_or(local.unwrap_or("localhost"), String::as_str);
        all.insert("host".to_owned(), host.to_owned());
    }
    Ok(all)
}

/// `parameters` no longer has those that only TLS reads.
pub(super) fn config(mut parameters: Parameters) -> Result<Config, String> {
    let password_file = parameters.remove("passfile").map(Into::into);
    let password_file = password_file.or_else(|| Some(std::env::home_dir()?.join(".pgpass")));
    if !parameters.contains_key("password")
        && let Some(lines) = password_file.and_then(|file| std::fs::read_to_string(file).ok())
    {
        parameters
            .extend(password_in(&lines, &parameters).map(|found| ("password".to_owned(), found)));
    }
    // The driver would read this one in seconds.
    let milliseconds = parameters.remove("tcp_user_timeout").map(|text| text.parse()).transpose();
    let milliseconds = milliseconds.map_err(|_| "tcp_user_timeout must be a number")?;
    let mut all = "keepalives_idle=30 application_name=sameluck".to_owned();
    for (key, value) in &parameters {
        let is_name = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let setting = format!(" {key}='{}'", value.replace('\\', "\\\\").replace('\'', "\\'"));
        if !is_name || setting.parse::<Config>().is_err() {
            let source =
                VARIABLES.iter().find(|it| it.0 == key).map(|it| format!(" (or {})", it.1));
            return Err(format!(
                "the parameter {key}{} is not supported, or not with this value",
                source.unwrap_or_default()
            ));
        }
        all += &setting;
    }
    let cause = |error: tokio_postgres::Error| error.source().unwrap_or(&error).to_string();
    let mut config: Config = all.parse().map_err(cause)?;
    if let Some(milliseconds @ 1..) = milliseconds {
        config.tcp_user_timeout(Duration::from_millis(milliseconds));
    }
    Ok(config)
}

/// The lines are `host:port:database:user:password`, where `*` fits all and `\` escapes.
fn password_in(lines: &str, parameters: &Parameters) -> Option<String> {
    let given = |key| parameters.get(key).and_then(|value| value.split(',').next());
    let own_name = std::env::var("USER").ok();
    let user = given("user").or(own_name.as_deref());
    let host = given("host").map(|host| if host.starts_with('/') { "localhost" } else { host });
    let wanted = [host, given("port").or(Some("5432")), given("dbname").or(user), user];
    lines.lines().find_map(|line| {
        let mut fields = vec![String::new()];
        let mut characters = line.chars();
        while let Some(character) = characters.next() {
            match character {
                ':' => fields.push(String::new()),
                '\\' => fields.last_mut()?.extend(characters.next()),
                _ => fields.last_mut()?.push(character),
            }
        }
        let fits = fields
            .iter()
            .zip(wanted)
            .all(|(field, wanted)| field == "*" || Some(&**field) == wanted);
        fields.into_iter().nth(4).filter(|_| fits)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str) -> String {
        let variable = |name: &str| (name == "PGPORT").then(|| "7".to_owned());
        let all = parameters(url, variable).unwrap().into_iter();
        Vec::from_iter(all.map(|(key, value)| format!("{key}={value}"))).join(" ")
    }

    /// The forms are those under "Connection URIs" in PostgreSQL's manual.
    #[test]
    fn a_url_means_what_it_does_to_libpq() {
        for (url, meaning) in [
            ("postgres://me:p%40s+s@h:1/db", "dbname=db host=h password=p@s+s port=1 user=me"),
            ("postgres://me:a?b@h/db", "dbname=db host=h password=a?b port=7 user=me"),
            ("postgresql://[2001:db8::1234]/db", "dbname=db host=2001:db8::1234 port=7"),
            ("postgresql://a:1,[::1]:2/db", "dbname=db host=a,::1 port=1,2"),
            ("postgresql:///db?host=/run/pg&port=9", "dbname=db host=/run/pg port=9"),
            ("postgresql://%2Frun%2Fpg/db", "dbname=db host=/run/pg port=7"),
            ("postgres://h?options=-c%20a%3D1", "host=h options=-c a=1 port=7"),
            ("postgres://h?ssl=true&gssencmode=disable", "host=h port=7 sslmode=require"),
        ] {
            assert_eq!(read(url), meaning);
        }
    }

    #[test]
    fn a_password_file_gives_the_first_line_that_fits() {
        let wanted = parameters("postgres://me@h/db", |_| None).unwrap();
        let lines = "# note\nh:1:db:me:no\n*:5432:*:me:a\\:b\n*:*:*:*:later";
        assert_eq!(password_in(lines, &wanted).unwrap(), "a:b");
    }
}
