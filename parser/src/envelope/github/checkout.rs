//! What `actions/checkout` says of the repository.

use crate::envelope::scan::between;
use crate::outline::Builder;
use crate::text::{Line, Tag};

const GITHUB: &str = "https://github.com/";

#[derive(Clone, Default)]
pub struct Checkout {
    pub is_commit_next: bool,
}

impl Checkout {
    pub fn line(&mut self, line: &Line, outline: &mut Builder) {
        let (text, origin) = (line.text.trim_end(), outline.origin_mut());
        if std::mem::take(&mut self.is_commit_next) {
            origin.note_commit(text);
        }
        // The page shows a command without its tag.
        if line.tag == Tag::Command || text.starts_with("/usr/bin/git ") {
            self.is_commit_next = text.trim_end_matches('\'').ends_with("%H") && text.contains(" log -1 ");
            // Only git's own commands name an Enterprise server.
            let remote = text.split_once(" remote add origin https://").and_then(|(_, rest)| rest.split('/').next());
            let server = remote.or_else(|| between(text, " http.https://", "/.extraheader"));
            let name = origin.repository.as_deref().and_then(|repository| repository.strip_prefix(GITHUB));
            if let Some((server, name)) = server.zip(name).filter(|_| origin.commit.is_none()) {
                let address = format!("https://{server}/{name}");
                origin.repository = None;
                origin.note_repository(&address);
            }
        } else if let Some(name) = text.strip_prefix("Syncing repository: ") {
            origin.note_repository(&format!("{GITHUB}{name}"));
        } else if let Some(folder) = text.strip_prefix("Working directory is '") {
            origin.note_checkout(folder);
        }
    }
}
