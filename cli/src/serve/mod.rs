//! `whyred [FILE|DIR|-]…`: a loopback server for the viewer and the given logs.
//!
//! A request's path is only ever looked up in a table, so it cannot name another file.

mod pipe;
mod routes;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::{env, thread};

use tiny_http::{Header, Method, Request, Response, Server};
use whyred_engine::export::page::{self, Manifest};

use crate::{args, complain, viewer};
use routes::Routes;
pub use routes::append;

/// Each run has a port, and so an origin, of its own, so the page cannot remember this address.
const PUBLIC_VIEWER: &str = "WHYRED_PUBLIC_VIEWER";
const TEXT: &str = "text/plain; charset=utf-8";
/// The page states the rest of its policy itself.
const PAGE_POLICY: &str = "frame-ancestors 'self'";
const DATA_POLICY: &str = "default-src 'none'; sandbox";

pub type Body = Box<dyn Read + Send>;

pub fn run(args: &args::Serve) -> io::Result<bool> {
    args.reading.options()?;
    let (routes, query) = Routes::new(args)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(|error| {
        io::Error::other(format!("Port {} cannot be used: {error}. Choose another with --port.", args.port))
    })?;
    let address = format!("http://{}/{query}", listener.local_addr()?);
    let server = Server::from_listener(listener, None).map_err(io::Error::other)?;
    writeln!(io::stdout(), "{address}")?;
    eprintln!("Serving on this computer only. Press Ctrl+C to stop.");
    if !args.no_open {
        // Some openers return only when the browser ends.
        thread::spawn(move || {
            if open::that(&address).is_err() {
                complain("No browser could be opened. Open the address yourself.");
            }
        });
    }
    let page = page::of_server(&Manifest { public_viewer: env::var(PUBLIC_VIEWER).ok(), ..Manifest::default() });
    let served = Arc::new((routes, page));
    loop {
        let (request, served) = (server.recv()?, served.clone());
        thread::spawn(move || answer(request, &served.0, &served.1));
    }
}

fn answer(request: Request, routes: &Routes, page: &str) {
    let fixed =
        |status, kind, text: &str| (status, kind, Box::new(io::Cursor::new(text.to_owned())) as Body, Some(text.len()));
    let host = request.headers().iter().find(|header| header.field.equiv("host"));
    let (status, kind, body, size) = match request.url().split('?').next().unwrap_or_default() {
        _ if !host.is_some_and(|host| is_loopback(host.value.as_str())) => {
            fixed(403, TEXT, "whyred answers only at 127.0.0.1 and localhost.\n")
        }
        _ if !matches!(request.method(), Method::Get | Method::Head) => fixed(405, TEXT, "Only GET and HEAD.\n"),
        "/" | "/index.html" => fixed(200, "text/html; charset=utf-8", page),
        "/whyred.js" => fixed(200, "text/javascript; charset=utf-8", viewer::SCRIPT),
        path => match routes.open(path) {
            Some(Ok((body, size))) => (200, TEXT, body, size),
            Some(Err(error)) => {
                complain(&error.to_string());
                fixed(404, TEXT, "The file can no longer be read.\n")
            }
            None => fixed(404, TEXT, "whyred serves only its viewer and the logs it was given.\n"),
        },
    };
    let headers = [
        ("Content-Type", kind),
        ("Content-Security-Policy", if kind == TEXT { DATA_POLICY } else { PAGE_POLICY }),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
    // Content-Length drives the progress bar. A failure here means that the browser has gone.
    _ = request.respond(Response::new(status.into(), headers, body, size, None).with_chunked_threshold(usize::MAX));
}

/// Any other name is a page that pointed its own domain at this computer. The port may differ, behind a tunnel.
fn is_loopback(host: &str) -> bool {
    let port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = port.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
