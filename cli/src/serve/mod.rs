//! `whyred [FILE|DIR|-]…`: a loopback server for the viewer and the given logs.
//!
//! A request's path is only ever looked up in a table, so it cannot name another file.

mod browser;
mod growing;
mod http;
mod past;
mod preferences;
mod routes;
pub mod watcher;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::{env, thread};

use whyred_engine::export::page::{self, Manifest};
use whyred_engine::history::hindsight;
use whyred_engine::live::Ages;

use crate::{args, complain, print, viewer};
use http::{Body, Request, Response};
use past::Past;
use routes::Routes;

const PUBLIC_VIEWER: &str = "WHYRED_PUBLIC_VIEWER";
const TEXT: &str = "text/plain; charset=utf-8";
/// The page states the rest of its policy itself.
const PAGE_POLICY: &str = "frame-ancestors 'self'";
const DATA_POLICY: &str = "default-src 'none'; sandbox";

struct Server {
    routes: Routes,
    past: Option<Past>,
    redirect: browser::Redirect,
    /// What every path starts with, so that other users of the computer cannot guess one. `None` under `--port`,
    /// which asks for addresses that last.
    secret: Option<String>,
}

pub fn run(args: &args::Serve) -> io::Result<bool> {
    args.reading.options()?;
    let (mut routes, query) = Routes::new(args)?;
    let past = args.history.as_deref().map(|place| Past::read(place, &args.reading, &mut routes)).transpose()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(|error| {
        io::Error::other(format!("Port {} cannot be used: {error}. Choose another with --port.", args.port))
    })?;
    let server = Arc::new(Server {
        routes,
        past,
        redirect: Default::default(),
        secret: (args.port == 0).then(secret).transpose()?,
    });
    let address = format!("http://{}{}/{query}", listener.local_addr()?, server.secret.as_deref().unwrap_or_default());
    writeln!(io::stdout(), "{address}")?;
    print::say("Serving on this computer only. Press Ctrl+C to stop.");
    if args.until_input_ends {
        watcher::stop_after_input(server.clone());
    }
    if !args.no_open {
        // Some openers return only when the browser ends.
        let server = server.clone();
        thread::spawn(move || {
            if server.secret.as_ref().map_or_else(|| open::that(&address), |_| server.redirect.open(&address)).is_err()
            {
                complain("No browser could be opened. Open the address yourself.");
            }
        });
    }
    for stream in listener.incoming().flatten() {
        let server = server.clone();
        // A failure here means that the browser has gone.
        thread::spawn(move || _ = server.converse(&stream));
    }
    Ok(true)
}

fn secret() -> io::Result<String> {
    let random = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
    Ok(format!("/{:016x}{:016x}", random()?, random()?))
}

impl Server {
    fn converse(&self, stream: &TcpStream) -> io::Result<()> {
        let request = Request::read(stream)?;
        self.answer(&request).send(stream, request.method != "HEAD")
    }

    fn answer(&self, request: &Request) -> Response {
        let refuse = |status, words: &'static str| response(status, TEXT, Body::of(words));
        let path = request.path.strip_prefix(self.secret.as_deref().unwrap_or_default());
        match (request.method.as_str(), path) {
            _ if !is_loopback(&request.host) => {
                refuse("403 Forbidden", "whyred answers only at 127.0.0.1 and localhost.\n")
            }
            (_, None) => refuse("404 Not Found", "Open the whole address that whyred printed. It is new each time.\n"),
            ("PUT", Some("/preferences")) if self.secret.is_some() => match preferences::write(&request.body) {
                Ok(()) => response("200 OK", TEXT, Body::of("")),
                Err(error) => {
                    complain(&format!("The viewer's preferences could not be kept: {error}"));
                    refuse("500 Internal Server Error", "The preferences could not be kept.\n")
                }
            },
            ("GET" | "HEAD", Some("/" | "/index.html")) => {
                self.redirect.remove();
                response("200 OK", "text/html; charset=utf-8", Body::of(self.page()))
            }
            ("GET" | "HEAD", Some("/whyred.js")) => {
                response("200 OK", "text/javascript; charset=utf-8", Body::of(viewer::SCRIPT))
            }
            ("GET" | "HEAD", Some(path)) => match path.strip_prefix('/').and_then(|route| self.open(route)) {
                Some(Ok((body, ages))) => {
                    let mut response = response("200 OK", TEXT, body);
                    response.headers.extend(ages.map(|ages| (Ages::HEADER, ages.written())));
                    response
                }
                Some(Err(error)) => {
                    complain(&error.to_string());
                    refuse("404 Not Found", "The file can no longer be read.\n")
                }
                None => refuse("404 Not Found", "whyred serves only its viewer and the logs it was given.\n"),
            },
            _ => refuse("405 Method Not Allowed", "Only GET and HEAD.\n"),
        }
    }

    fn open(&self, route: &str) -> Option<io::Result<(Body, Option<Ages>)>> {
        self.routes.open(route).or_else(|| {
            let (past, route) = (self.past.as_ref()?, route.strip_prefix(hindsight::SERVED)?);
            Some(self.routes.open(route)?.and_then(|(log, _)| Ok((past.of(route, log)?, None))))
        })
    }

    fn page(&self) -> String {
        let preferences = self.secret.is_some().then(preferences::read);
        let (public_viewer, has_history) = (env::var(PUBLIC_VIEWER).ok(), self.past.is_some());
        page::of_server(&Manifest { public_viewer, has_history, preferences, ..Manifest::default() })
    }
}

fn response(status: &'static str, kind: &str, body: Body) -> Response {
    let headers = [
        ("Content-Type", kind),
        ("Content-Security-Policy", if kind == TEXT { DATA_POLICY } else { PAGE_POLICY }),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-store"),
    ];
    Response { status, headers: headers.map(|(name, value)| (name, value.into())).into(), body }
}

/// Any other name is a page that pointed its own domain at this computer. The port may differ, behind a tunnel.
fn is_loopback(host: &str) -> bool {
    let port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = port.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
