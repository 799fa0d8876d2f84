//! Adds a run to a site that lives on a branch.
//!
//! A site's index cannot be merged. So when another run pushes first, this one starts again from that run's commit.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use whyred_connect::github::git_header;

use super::runner::{input, variable};

const MOST_TRIES: u64 = 10;
const DEFAULT_KEEP: &str = "50";

/// `new` is a folder that holds the run. Gives a checkout of the site, under `scratch`.
pub fn add(branch: &str, new: &Path, scratch: &Path) -> io::Result<PathBuf> {
    let (server, branch) = (variable("GITHUB_SERVER_URL")?, format!("refs/heads/{branch}"));
    let remote = format!("{server}/{}.git", variable("GITHUB_REPOSITORY")?);
    let login = git_header(&variable("GH_TOKEN")?);
    for attempt in 1..=MOST_TRIES {
        let site = scratch.join(format!("site-{attempt}"));
        fs::create_dir(&site)?;
        let git = |args: &[&str]| git(&site, (&server, &login), args);
        git(&["init", "--quiet"])?;
        let head = git(&["ls-remote", &remote, &branch])?;
        if !head.is_empty() {
            git(&["fetch", "--quiet", "--depth=1", &remote, &branch])?;
            git(&["reset", "--quiet", "--hard", "FETCH_HEAD"])?;
        }
        write(new, &site)?;
        git(&["add", "--all", "--force"])?;
        git(&["commit", "--quiet", "--allow-empty", "--message", "Add a run"])?;
        match git(&["push", "--quiet", &remote, &format!("HEAD:{branch}")]) {
            Ok(_) => return Ok(site),
            Err(error) if git(&["ls-remote", &remote, &branch])? == head => {
                return Err(io::Error::other(format!("The token needs `contents: write`. {error}")));
            }
            Err(_) => fs::remove_dir_all(&site)?,
        }
        thread::sleep(Duration::from_millis(getrandom::u64().unwrap_or_default() % (500 * attempt)));
    }
    Err(io::Error::other(format!("Other runs pushed first, {MOST_TRIES} times.")))
}

fn write(new: &Path, site: &Path) -> io::Result<()> {
    let mut whyred = Command::new(env::current_exe()?);
    whyred.arg("site").arg(new).arg("-o").arg(site).arg("--mask-secrets");
    whyred.arg(format!("--keep={}", input("KEEP").as_deref().unwrap_or(DEFAULT_KEEP)));
    if !whyred.args(input("RULES").map(|rules| format!("--rules={rules}"))).status()?.success() {
        return Err(io::Error::other("`whyred site` failed. Its message is in this step's log."));
    }
    // Pages would otherwise leave out files whose names start with `_`.
    fs::write(site.join(".nojekyll"), "")
}

/// The token is in the environment only, and for one server.
fn git(folder: &Path, (server, login): (&str, &str), args: &[&str]) -> io::Result<String> {
    let settings: [(String, &str); _] = [
        (format!("http.{server}/.extraHeader"), login),
        ("http.followRedirects".into(), "false"),
        ("core.autocrlf".into(), "false"),
        ("user.name".into(), "whyred"),
        ("user.email".into(), "whyred@localhost"),
    ];
    let mut git = Command::new("git");
    git.current_dir(folder).args(args).stdin(Stdio::null());
    git.env("GIT_TERMINAL_PROMPT", "0").env("GIT_CONFIG_COUNT", settings.len().to_string());
    for (number, (key, value)) in settings.iter().enumerate() {
        git.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
    }
    let output = git.output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned()),
        false => Err(io::Error::other(format!("git {}: {}", args[0], String::from_utf8_lossy(&output.stderr).trim()))),
    }
}
