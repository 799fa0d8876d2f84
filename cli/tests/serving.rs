//! The local server, as a browser meets it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

struct Server {
    child: Child,
    host: String,
    /// With both its slashes.
    base: String,
    query: String,
}

impl Server {
    fn start(folder: &Path, args: &[&str]) -> Self {
        Self::opening(folder, &[&["--no-open"], args].concat())
    }

    /// The opener is looked for in `folder`.
    fn opening(folder: &Path, args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whyred"));
        command
            .args(args)
            .current_dir(folder)
            .env("PATH", folder)
            .env("XDG_CONFIG_HOME", folder)
            .env("APPDATA", folder);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (place, query) = address.trim_start_matches("http://").split_once('?').unwrap();
        let (host, base) = place.split_at(place.find('/').unwrap());
        Self { child, host: host.into(), base: base.into(), query: query.into() }
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{method} {path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}", self.host, body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn get(&self, name: &str) -> TcpStream {
        self.ask("GET", &format!("{}{name}", self.base), "")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn await_chunk(stream: &mut TcpStream, words: &str) {
    let (mut seen, mut byte) = (Vec::new(), [0]);
    while !seen.ends_with(format!("{words}\r\n").as_bytes()) {
        stream.read_exact(&mut byte).unwrap();
        seen.push(byte[0]);
    }
}

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.log"), "first words").unwrap();
    folder
}

#[test]
fn the_address_is_new_each_time_unless_a_port_is_given() {
    let folder = folder();
    let [one, other] = [(); 2].map(|()| Server::start(folder.path(), &["a.log"]));
    assert!(one.base.len() > 32 && one.base != other.base && rest(one.get("a.log")).ends_with("first words"));
    for path in ["/", "/a.log", &format!("{}a.log", other.base)] {
        assert!(rest(one.ask("GET", path, "")).starts_with("HTTP/1.1 404"), "{path}");
    }
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let fixed = Server::start(folder.path(), &["--port", &port, "a.log"]);
    assert_eq!((&*fixed.base, &*fixed.query), ("/", "log=a.log"));
    assert!(rest(fixed.get("a.log")).ends_with("first words"));
    assert!(rest(fixed.ask("PUT", "/preferences", "{}")).starts_with("HTTP/1.1 405"));
}

#[test]
fn a_pipe_is_sent_as_it_comes_and_a_reader_that_stalls_holds_nobody_up() {
    let folder = folder();
    let mut server = Server::start(folder.path(), &["-"]);
    let (mut input, mut page) = (server.child.stdin.take().unwrap(), server.get("stdin"));
    input.write_all(b"no line end").unwrap();
    await_chunk(&mut page, "no line end");
    input.write_all(&vec![b'\n'; 30 << 20]).unwrap();
    drop(input);
    let again = rest(server.get("stdin"));
    assert!(again.len() > 30 << 20 && again.ends_with("\r\n0\r\n\r\n") && server.query == "log=stdin&follow=1");
}

#[test]
fn a_followed_file_is_sent_until_it_is_truncated_or_replaced() {
    for other in ["", "other words, and more of them than before"] {
        let folder = folder();
        let (server, path) = (Server::start(folder.path(), &["--follow", "a.log"]), folder.path().join("a.log"));
        let mut page = server.get("a.log");
        await_chunk(&mut page, "first words");
        fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(b", then more").unwrap();
        await_chunk(&mut page, ", then more");
        fs::write(&path, other).unwrap();
        assert_eq!(rest(page), "", "the answer is left unfinished");
    }
}

#[test]
fn preferences_last_from_one_run_to_the_next() {
    let folder = folder();
    let first = Server::start(folder.path(), &["a.log"]);
    let put = |body| rest(first.ask("PUT", &format!("{}preferences", first.base), body));
    assert!(
        put(r#"{"version":1,"theme":"dark"}"#).starts_with("HTTP/1.1 200")
            && put("nonsense").starts_with("HTTP/1.1 500")
    );
    assert!(rest(Server::start(folder.path(), &["a.log"]).get("")).contains(r#"\"theme\":\"dark\""#));
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_opened_by_a_private_file_that_then_goes() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder();
    let (opener, given) = (folder.path().join("xdg-open"), folder.path().join("given"));
    fs::write(&opener, "#!/bin/sh\necho \"$@\" >given\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    let server = Server::opening(folder.path(), &["a.log"]);
    let path = loop {
        match fs::read_to_string(&given).unwrap_or_default().strip_suffix('\n') {
            Some(path) => break path.to_owned(),
            None => std::thread::yield_now(),
        }
    };
    assert!(!path.contains(&server.base) && fs::metadata(&path).unwrap().permissions().mode() & 0o077 == 0);
    assert!(fs::read_to_string(&path).unwrap().contains(&format!("url=http://{}{}?", server.host, server.base)));
    rest(server.get(""));
    assert!(!Path::new(&path).exists());
}
