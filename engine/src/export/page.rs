//! The HTML that the command line and "Save as HTML" both write: [`head`], any number of [`part`]s, then [`tail`].

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use whyred_parser::log::Past;
use whyred_parser::words::clip;

/// The viewer's page, which loads `whyred.js` from beside it.
pub const PLAIN: &str = include_str!("../../../index.html");
pub const VERSION: u32 = 1;
pub const MANIFEST_ID: &str = "whyred-manifest";
/// The element that shows until the viewer starts.
pub const WAITING_ID: &str = "whyred-waiting";

const SCRIPT_TAG: &str = "<script src=\"whyred.js\"></script>";
/// The reader may give the address of any log.
const ANY_ADDRESS: &str = "; connect-src http: https:";
const WAITING: &str = "Opening… If this stays, the file was cut short, or its server forbids scripts. \
                       Download it, and open it from your disk.";
const ANSWER_BYTES: usize = 400;
const CHARSET_TAG: &str = "<meta charset=\"utf-8\">\n";

/// What a page opens when its address names no log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    /// Their files are numbered from 0, in order. The baseline's come last.
    pub inputs: Vec<Packed>,
    pub baseline: Option<Packed>,
    pub format: Option<String>,
    /// A rule file's name and text.
    pub rules: Option<(String, String)>,
    /// The fragment of a link, for where to open.
    pub view: Option<String>,
    /// The address of a site's index.
    pub index: Option<String>,
    /// Whether the site's logs are a series of runs, so that it opens with the dashboard.
    #[serde(default)]
    pub is_series: bool,
    /// Whether the server knows the past of its logs' failures.
    #[serde(default)]
    pub has_history: bool,
    /// The address of a viewer that other people can reach, for links.
    pub public_viewer: Option<String>,
    /// How the command that printed `inputs` ended.
    pub exit_code: Option<i64>,
    /// The reader's preferences, where the server keeps them. Changes go back to `preferences` beside the page.
    pub preferences: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    pub path: String,
    /// `None` for one file.
    pub members: Option<Vec<String>>,
    /// What earlier runs said of the failures of its logs, by member.
    #[serde(default)]
    pub pasts: Vec<(Option<String>, Vec<Past>)>,
}

/// The start of a one-file page that ends in `script`. One that holds logs may make no request.
///
/// `answer` shows at once, before the viewer starts, and where scripts are forbidden.
pub fn head(manifest: &Manifest, answer: &str, script: &str) -> String {
    let source = format!("'sha256-{}'", STANDARD.encode(Sha256::digest(inline(script))));
    opening(manifest, answer, &source, if manifest.inputs.is_empty() { ANY_ADDRESS } else { "" })
}

/// A file is its parts joined. Base64 holds no `<`, so no log can end the element.
pub fn part(file: usize, gzip: &[u8]) -> String {
    format!("<script type=\"application/gzip\" data-file=\"{file}\">{}</script>\n", STANDARD.encode(gzip))
}

pub fn tail(script: &str) -> String {
    format!("<script>{}</script>{}", inline(script), halves().1)
}

/// A site's page, which reads only from its own origin.
pub fn of_site(manifest: &Manifest, answer: &str) -> String {
    format!("{}{SCRIPT_TAG}{}", opening(manifest, answer, "'self'", "; connect-src 'self'"), halves().1)
}

/// The page of the local server.
pub fn of_server(manifest: &Manifest) -> String {
    format!("{}{SCRIPT_TAG}{}", opening(manifest, "", "'self'", ANY_ADDRESS), halves().1)
}

fn opening(manifest: &Manifest, answer: &str, script_source: &str, connect: &str) -> String {
    let policy = format!(
        "{CHARSET_TAG}<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src {script_source} 'wasm-unsafe-eval'; worker-src blob:; img-src data:; base-uri 'none'; \
         form-action 'none'{connect}\">\n"
    );
    let json = serde_json::to_string(&Manifest { version: VERSION, ..manifest.clone() }).unwrap_or_default();
    let answer = clip(answer, ANSWER_BYTES).replace('&', "&amp;").replace('<', "&lt;");
    format!(
        "{}<div id=\"{WAITING_ID}\"><p><b>{answer}</b></p><p>{WAITING}</p></div>\n\
         <script type=\"application/json\" id=\"{MANIFEST_ID}\">{}</script>\n",
        inline(halves().0).replacen(CHARSET_TAG, &policy, 1),
        json.replace('<', "\\u003c")
    )
}

fn halves() -> (&'static str, &'static str) {
    PLAIN.split_once(SCRIPT_TAG).unwrap_or((PLAIN, ""))
}

/// As an HTML parser will read it, which is what the policy's hash must match.
fn inline(text: &str) -> String {
    text.replace("\r\n", "\n")
}
