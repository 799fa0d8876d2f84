//! A team's rule file, dropped or fetched. Only one that is valid is ever used.

use gloo_file::futures::read_as_bytes;
use web_sys::Blob;
use whyred_engine::queries::open::RuleFile;
use whyred_parser::intake::is_rule_file;

use crate::browser::fetch;
use crate::browser::input::Input;

/// A larger `.toml` file is no rule file, and opens as text.
const LARGEST_BYTES: f64 = 4e6;

/// Takes the rule files out of `inputs`. A folder holds other `.toml` files too, so there the contents decide.
pub async fn take_from(inputs: &mut Vec<Input>) -> Vec<Result<RuleFile, String>> {
    let (mut found, mut kept) = (Vec::new(), Vec::new());
    for input in inputs.drain(..) {
        match input {
            Input::File { path, blob } if is_candidate(&path, &blob) => {
                found.push(read(&path, &blob).await.and_then(|bytes| RuleFile::read(path, &bytes)));
            }
            Input::Folder { path, files } => {
                let (mut logs, had_files) = (Vec::new(), !files.is_empty());
                for (name, blob) in files {
                    let bytes = if is_candidate(&name, &blob) { read(&name, &blob).await.ok() } else { None };
                    match bytes.filter(|bytes| is_rule_file(bytes)) {
                        Some(bytes) => found.push(RuleFile::read(name, &bytes)),
                        None => logs.push((name, blob)),
                    }
                }
                kept.extend((!had_files || !logs.is_empty()).then_some(Input::Folder { path, files: logs }));
            }
            input => kept.push(input),
        }
    }
    *inputs = kept;
    found
}

pub async fn from_address(written: &str) -> Result<RuleFile, String> {
    RuleFile::read(written.into(), &fetch::bytes(written).await?)
}

fn is_candidate(path: &str, blob: &Blob) -> bool {
    path.to_ascii_lowercase().ends_with(".toml") && blob.size() < LARGEST_BYTES
}

async fn read(name: &str, blob: &Blob) -> Result<Vec<u8>, String> {
    read_as_bytes(&blob.clone().into()).await.map_err(|_| format!("{name}: The file could not be read."))
}
