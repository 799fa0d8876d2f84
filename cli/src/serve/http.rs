//! As much of HTTP/1.1 as the viewer needs: one request on each connection, and an answer that is never held back.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

/// For the head, which may carry the cookies of every other local server, and for the body.
const MOST_BYTES: usize = 256 << 10;
const MOST_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    pub host: String,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(mut stream: &TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let (mut bytes, mut piece) = (Vec::new(), [0; 16 << 10]);
        while bytes.len() < MOST_BYTES {
            match stream.read(&mut piece)? {
                0 => break,
                count => bytes.extend_from_slice(&piece[..count]),
            }
            if let Some(request) = Self::parse(&bytes).map_err(io::Error::other)? {
                return Ok(request);
            }
        }
        Err(ErrorKind::InvalidData.into())
    }

    /// `None` until all of it is there.
    fn parse(bytes: &[u8]) -> Result<Option<Self>, httparse::Error> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(start) = head.parse(bytes)? else { return Ok(None) };
        let header = |name: &str| {
            let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.and_then(|header| str::from_utf8(header.value).ok()).unwrap_or_default()
        };
        Ok(bytes[start..].get(..header("content-length").parse().unwrap_or(0)).map(|body| Self {
            method: head.method.unwrap_or_default().into(),
            path: head.path.and_then(|path| path.split('?').next()).unwrap_or_default().into(),
            host: header("host").into(),
            body: body.into(),
        }))
    }
}

pub enum Body {
    Sized(Box<dyn Read>, u64),
    /// Each piece is sent as soon as it has been read. A read that would block is tried again shortly. After an
    /// error the answer is left unfinished, so the browser knows that it is not whole.
    Streamed(Box<dyn Read>),
}

impl Body {
    pub fn of(text: impl AsRef<[u8]> + 'static) -> Self {
        let size = text.as_ref().len() as u64;
        Self::Sized(Box::new(io::Cursor::new(text)), size)
    }
}

pub struct Response {
    pub status: &'static str,
    pub headers: Vec<(&'static str, String)>,
    pub body: Body,
}

impl Response {
    pub fn send(self, mut stream: &TcpStream, has_body: bool) -> io::Result<()> {
        let framing = match &self.body {
            Body::Sized(_, size) => format!("Content-Length: {size}"),
            Body::Streamed(_) => "Transfer-Encoding: chunked".into(),
        };
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream.set_nodelay(true)?;
        stream.write_all(
            format!("HTTP/1.1 {}\r\n{headers}{framing}\r\nConnection: close\r\n\r\n", self.status).as_bytes(),
        )?;
        match self.body {
            _ if !has_body => Ok(()),
            Body::Sized(body, _) => {
                io::copy(&mut io::BufReader::with_capacity(PIECE_BYTES, body), &mut stream).map(drop)
            }
            Body::Streamed(body) => send_chunks(body, stream),
        }
    }
}

const PIECE_BYTES: usize = 256 << 10;
/// How often a log that is silent is looked at.
const PAUSE: Duration = Duration::from_millis(50);

fn send_chunks(mut body: impl Read, mut stream: &TcpStream) -> io::Result<()> {
    let mut piece = vec![0; PIECE_BYTES];
    stream.set_read_timeout(Some(PAUSE))?;
    loop {
        match body.read(&mut piece) {
            Ok(count) => {
                stream.write_all(&[format!("{count:x}\r\n").as_bytes(), &piece[..count], b"\r\n"].concat())?;
                if count == 0 {
                    return Ok(());
                }
            }
            // Pausing on the connection also shows when the page has been closed.
            Err(error) if error.kind() == ErrorKind::WouldBlock => match stream.read(&mut piece) {
                Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    return Err(error);
                }
                Ok(0) => return Ok(()),
                _ => {}
            },
            Err(error) => return Err(error),
        }
    }
}
