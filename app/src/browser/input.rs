//! What can be opened: a file, a folder or an address.

use web_sys::Blob;
use whyred_engine::engine::JobAccess;
use whyred_engine::queries::open::Origin;

use super::fetch;

#[derive(Clone, PartialEq)]
pub enum Input {
    File {
        path: String,
        blob: Blob,
    },
    Folder {
        path: String,
        files: Vec<(String, Blob)>,
    },
    /// `written` is as the reader gave it, and `url` is absolute.
    Url {
        written: String,
        url: String,
    },
    /// The worker follows it.
    RunningJob {
        path: String,
        url: String,
        access: JobAccess,
    },
    /// The logs of a run. `url` may hold a login, and `link` holds none.
    Fetched {
        url: String,
        link: String,
        logs: Box<Self>,
    },
}

impl Input {
    pub fn url(written: &str) -> Result<Self, String> {
        Ok(Self::Url { written: written.into(), url: fetch::absolute(written)? })
    }

    pub fn text(path: &str, text: &str) -> Self {
        Self::File { path: path.into(), blob: gloo_file::Blob::new(text).into() }
    }

    /// Several inputs as one folder.
    pub fn joined(path: &str, mut inputs: Vec<Self>) -> Option<Self> {
        let files = |input: Self| match input.contents() {
            Self::File { path, blob } => vec![(path, blob)],
            Self::Folder { path, files } => {
                files.into_iter().map(|(inner, blob)| (format!("{path}/{inner}"), blob)).collect()
            }
            Self::Url { .. } | Self::RunningJob { .. } | Self::Fetched { .. } => Vec::new(),
        };
        match inputs.len() {
            0 | 1 => inputs.pop(),
            _ => Some(Self::Folder { path: path.into(), files: inputs.into_iter().flat_map(files).collect() }),
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Fetched { logs, .. } if matches!(**logs, Self::RunningJob { .. }))
    }

    fn contents(self) -> Self {
        if let Self::Fetched { logs, .. } = self { *logs } else { self }
    }

    /// Splits inputs into what a query can hold and the blobs that go beside it.
    pub fn pack(inputs: &[Self]) -> (Vec<Origin>, Vec<Blob>) {
        let mut blobs = Vec::new();
        let origins = inputs.iter().map(|input| match input.clone().contents() {
            Self::File { path, blob } => {
                blobs.push(blob);
                Origin::File { path }
            }
            Self::Folder { path, files } => {
                let (files, contents): (Vec<String>, Vec<Blob>) = files.into_iter().unzip();
                blobs.extend(contents);
                Origin::Folder { path, files }
            }
            Self::Url { written, url } => Origin::url(&written, url),
            Self::RunningJob { path, url, access } => Origin::RunningJob { path, url, access },
            Self::Fetched { .. } => unreachable!("a run holds no other"),
        });
        (origins.collect(), blobs)
    }
}
