//! What `git` and `gh` know.

use std::io;
use std::process::{Command, Stdio};

use whyred_connect::{Address, Environment};

/// `gh` hands these out for any host that it is asked about.
const TOKENS: [&str; 4] = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/// The address of the branch that the current folder has checked out.
pub fn branch(environment: Environment) -> io::Result<String> {
    let git = |args: &[&str]| answer(Command::new("git").args(args));
    let refused = |why: &str| io::Error::other(format!("{why} Give a FILE or an address, or `-` for standard input."));
    git(&["rev-parse", "--git-dir"])
        .ok_or_else(|| refused("This is no git checkout, so there is no run to report."))?;
    let local = git(&["symbolic-ref", "--short", "HEAD"]).ok_or_else(|| refused("No branch is checked out."))?;
    let setting = |name: &str| git(&["config", &format!("branch.{local}.{name}")]);
    let remote = setting("pushRemote").or_else(|| git(&["config", "remote.pushDefault"])).or_else(|| setting("remote"));
    let remote = remote.filter(|remote| remote != ".").unwrap_or_else(|| "origin".into());
    // `gh pr checkout` names a fork by its address.
    let remote = git(&["remote", "get-url", "--", &remote]).or(remote.contains(':').then_some(remote));
    let remote = remote.ok_or_else(|| refused("The checkout has no remote."))?;
    // Not the branch that it merges from: a new branch tracks the one that it was started on.
    Address::of_branch(&remote, &local, environment).map_err(|fault| refused(&fault.message))
}

/// The token that `gh auth login` stored for this very host.
pub fn stored_token(host: &str) -> Option<String> {
    let mut gh = Command::new("gh");
    TOKENS.iter().for_each(|name| _ = gh.env_remove(name));
    answer(gh.args(["auth", "token", "--hostname", host]))
}

fn answer(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned()).filter(|text| !text.is_empty())
}
