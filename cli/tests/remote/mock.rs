//! GitHub on loopback, as its documentation describes it: paged lists, and logs behind a signed redirect.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Output};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub const TOKEN: &str = "token-of-the-test";
pub const LEAKED: &str = "hunter2-a1b2c3d4e5";
const PAGE: usize = 5;
pub const ACTIONS: &str = "/api/repos/o/r/actions";

#[derive(Clone)]
pub enum Reply {
    Whole(u16, Vec<String>, String),
    /// It promises more than it sends, and then closes, or waits for the client to.
    Short {
        is_stalled: bool,
    },
}

#[derive(Clone)]
pub struct Request {
    /// `METHOD PATH`
    pub line: String,
    pub has_token: bool,
    pub body: String,
}

#[derive(Clone, Default)]
pub struct Server {
    pub origin: String,
    /// By `METHOD PATH`, with `?page=N` past the first page, or with another parameter that it answers only to.
    routes: Arc<Mutex<HashMap<String, Reply>>>,
    pub requests: Arc<Mutex<Vec<Request>>>,
}

pub struct GitHub {
    pub api: Server,
    pub blobs: Server,
}

pub fn status(code: u16) -> Reply {
    Reply::Whole(code, Vec::new(), String::new())
}

pub fn ok(body: impl ToString) -> Reply {
    Reply::Whole(200, Vec::new(), body.to_string())
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { origin: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || shared.answer(&stream));
            }
        });
        server
    }

    pub fn on(&self, line: &str, reply: Reply) {
        self.routes.lock().unwrap().insert(line.into(), reply);
    }

    pub fn sent(&self, start: &str) -> Vec<Request> {
        self.requests.lock().unwrap().iter().filter(|request| request.line.starts_with(start)).cloned().collect()
    }

    fn answer(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let size = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap_or(0);
        let mut body = String::new();
        reader.by_ref().take(size).read_to_string(&mut body).ok()?;
        let target = head.first()?.strip_suffix(" HTTP/1.1")?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let is_own = |line: &String| line.contains("?page=") || self.routes.lock().unwrap().contains_key(line);
        let line = query.split('&').map(|pair| format!("{path}?{pair}")).find(is_own).unwrap_or(path.into());
        let reply = self.routes.lock().unwrap().get(&line).cloned().unwrap_or(status(404));
        self.requests.lock().unwrap().push(Request {
            line,
            has_token: head.iter().any(|line| line.contains(TOKEN)),
            body,
        });
        match reply {
            Reply::Whole(code, headers, body) => {
                let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
                write!(
                    stream,
                    "HTTP/1.1 {code} -\r\nConnection: close\r\n{headers}Content-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .ok()
            }
            Reply::Short { is_stalled } => {
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nthe start\n").ok()?;
                is_stalled.then(|| _ = reader.read(&mut [0]))
            }
        }
    }
}

/// A job's log, from its day, the version of `pear` that it installed, and what its tests printed.
fn log(day: u64, pear: &str, output: &str) -> String {
    let exit = if output.is_empty() { "12 passed in 3.10s" } else { "##[error]Process completed with exit code 1." };
    let step = |command: &str| format!("##[group]Run {command}\n{command}\nshell: bash\n##[endgroup]");
    let installed = format!("Successfully installed fig-1.0.0 pear-{pear}\nDB_PASSWORD={LEAKED}");
    let parts = [
        "Current runner version: '2.300.0'",
        &step("pip install ."),
        &installed,
        &step("pytest"),
        output,
        exit,
        "Cleaning up orphan processes",
    ];
    let stamped = |(second, part): (usize, &str)| {
        part.lines().map(|line| format!("2026-03-{day:02}T10:00:{second}0.0000000Z {line}\n")).collect::<String>()
    };
    [0, 0, 1, 1, 4, 4, 5].into_iter().zip(parts).map(stamped).collect()
}

fn failure(test: &str, error: &str) -> String {
    format!(
        "=== FAILURES ===\n___ {test} ___\n\n    def {test}():\n>       shop.open()\nE       {error}\n\ntests/test_shop.py:8: Error\n\
         === short test summary info ===\nFAILED tests/test_shop.py::{test} - {error}\n=== 1 failed, 11 passed in 3.10s ==="
    )
}

pub fn unripe() -> String {
    failure("test_ripe", "AttributeError: module 'pear' has no attribute 'ripen'")
}

impl GitHub {
    /// Run 50 has 12 jobs, of which 5 failed for 2 reasons. Run 40 passed, with an older `pear`.
    pub fn start() -> Self {
        let github = Self { api: Server::start(), blobs: Server::start() };
        let green = github.add_run(40, |_, _| String::new());
        github.add_run(50, |system, python| match (system, python) {
            (_, "3.13") => unripe(),
            ("windows", "3.10" | "3.11") => {
                failure("test_stock", &format!("PermissionError: {LEAKED} may not open stock.db"))
            }
            _ => String::new(),
        });
        github.api.on(&format!("GET {ACTIONS}/workflows/9/runs"), ok(json!({"workflow_runs": [green]})));
        github
    }

    pub fn add_run(&self, id: u64, output: impl Fn(&str, &str) -> String) -> Value {
        let conclusion = |has_passed| if has_passed { "success" } else { "failure" };
        let mut jobs = Vec::new();
        for system in ["linux", "macos", "windows"] {
            for python in ["3.10", "3.11", "3.12", "3.13"] {
                let (job, output) = (id * 100 + jobs.len() as u64, output(system, python));
                let steps = ["Set up job", "Install", "Test", "Complete job"];
                let steps = steps
                    .map(|name| json!({"name": name, "conclusion": conclusion(name != "Test" || output.is_empty())}));
                jobs.push(
                    json!({"id": job, "run_id": id, "name": format!("test ({system}, {python})"), "status": "completed",
                                 "conclusion": conclusion(output.is_empty()), "steps": steps}),
                );
                let redirect = format!("Location: {}/{job}?sig=signed", self.blobs.origin);
                self.api.on(&format!("GET {ACTIONS}/jobs/{job}"), ok(&jobs[jobs.len() - 1]));
                self.api
                    .on(&format!("GET {ACTIONS}/jobs/{job}/logs"), Reply::Whole(302, vec![redirect], String::new()));
                self.blobs
                    .on(&format!("GET /{job}"), ok(log(id / 10, if id == 40 { "1.9.0" } else { "2.0.0" }, &output)));
            }
        }
        jobs.push(json!({"id": 1, "name": "ship", "status": "completed", "conclusion": "skipped"}));
        for (page, part) in (1..).zip(jobs.chunks(PAGE)) {
            let path = format!("{ACTIONS}/runs/{id}/jobs");
            let link = (page * PAGE < jobs.len())
                .then(|| format!("Link: <{}{path}?page={}>; rel=\"next\"", self.api.origin, page + 1));
            let query = if page > 1 { format!("?page={page}") } else { String::new() };
            self.api.on(
                &format!("GET {path}{query}"),
                Reply::Whole(200, link.into_iter().collect(), json!({"jobs": part}).to_string()),
            );
        }
        let run = json!({"id": id, "name": "CI", "run_number": id, "workflow_id": 9, "status": "completed",
                         "conclusion": conclusion(id == 40), "head_branch": "main", "head_sha": format!("{id}abcdef")});
        self.api.on(&format!("GET {ACTIONS}/runs/{id}"), ok(&run));
        run
    }

    pub fn run(&self, id: u64) -> String {
        format!("{}/o/r/actions/runs/{id}", self.api.origin)
    }

    /// A program that knows this server, and nothing of the computer's own settings.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command.env("GITHUB_SERVER_URL", &self.api.origin).env("GITHUB_API_URL", format!("{}/api", self.api.origin));
        command
    }

    pub fn whyred(&self, args: &[&str]) -> Said {
        self.command(env!("CARGO_BIN_EXE_whyred")).env("GH_TOKEN", TOKEN).args(args).output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Said {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Said {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!out.contains(TOKEN) && !err.contains(TOKEN) && !err.contains("signed"), "{out}{err}");
        Self { status: output.status.code().unwrap(), out, err }
    }
}

impl Said {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
