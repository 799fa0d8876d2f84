//! Gives the worker its inputs.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use whyred_parser::envelope;
use whyred_parser::evidence::rules::{self, Rules};
use whyred_parser::outline::Conclusion;

use super::{Handler, Query, handler};
use crate::engine::{Engine, JobAccess};
use crate::workspace::Options;

pub const HANDLERS: &[Handler] = &[handler::<Open>()];

/// An input without its bytes, which travel beside the query in the same order.
#[derive(Clone, Serialize, Deserialize)]
pub enum Origin {
    File { path: String },
    Folder { path: String, files: Vec<String> },
    Url { path: String, url: String },
    RunningJob { path: String, url: String, access: JobAccess },
}

impl Origin {
    /// `written` is as the reader gave it, and `url` is absolute.
    pub fn url(written: &str, url: String) -> Self {
        // The query of a signed address is a secret, and no part of the log's name.
        let path = written.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        Self::Url { path: percent_decode_str(path).decode_utf8_lossy().into_owned(), url }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleFile {
    pub name: String,
    pub text: String,
}

impl RuleFile {
    /// The error names the file and its fault.
    pub fn read(name: String, bytes: &[u8]) -> Result<Self, String> {
        match rules::decode(bytes).and_then(|text| Rules::with_file(&text).map(|_| text)) {
            Ok(text) => Ok(Self { name, text }),
            Err(message) => Err(format!("{name}: {message}")),
        }
    }
}

/// A worker's first query.
#[derive(Serialize, Deserialize)]
pub struct Open {
    pub inputs: Vec<Origin>,
    pub format: Option<String>,
    pub rules: Option<RuleFile>,
    /// Whether the addresses among `inputs` are still being written.
    pub is_followed: bool,
    pub exit_code: Option<i64>,
}

impl Query for Open {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        let format = self.format.as_deref().map(envelope::by_name).transpose()?;
        engine.rules = self.rules.as_ref().map(|file| file.text.clone());
        let read = |file: RuleFile| Rules::with_file(&file.text).map_err(|message| format!("{}: {message}", file.name));
        let rules = Arc::new(self.rules.map(read).transpose()?.unwrap_or_default());
        engine.set_options(Options { format, rules });
        for origin in self.inputs {
            if let Some(code) = self.exit_code {
                engine.workspace.conclude(engine.workspace.next_input(), Conclusion::of_exit(code));
            }
            match origin {
                Origin::Url { path, url } if self.is_followed => engine.follow(&path, url, None),
                origin => add(engine, vec![origin]),
            }
        }
        engine.is_idle = false;
        Ok(())
    }
}

/// Adds inputs, taking their bytes from the query being answered.
pub fn add(engine: &mut Engine, inputs: Vec<Origin>) {
    for input in inputs {
        let (workspace, mut sources) = (&mut engine.workspace, std::iter::from_fn(|| engine.sources.pop_front()));
        match input {
            Origin::File { path } => workspace.add(&path, sources.next().unwrap_or_else(|| Vec::new().into())),
            Origin::Folder { path, files } => {
                workspace.add_folder(&path, files.into_iter().zip(&mut sources).collect())
            }
            Origin::Url { path, url } => {
                let spool = workspace.spool();
                workspace.add(&path, spool.bytes());
                engine.downloads.push((url, spool));
            }
            Origin::RunningJob { path, url, access } => engine.follow(&path, url, Some(access)),
        }
    }
    engine.is_idle = false;
}
