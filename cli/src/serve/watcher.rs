//! The server behind `whyred run --open`. It is a process of its own, so that `run` exits when its command does, and
//! the page can still load, catch up and reload.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use super::Server;
use crate::print;

/// How long the server outlives the command.
const LINGERING: Duration = Duration::from_secs(5 * 60);

/// The log counts as ended once the returned pipe is closed, which also happens if this process is killed.
pub fn start(log: &Path, baseline: Option<&Path>, rules: Option<&Path>) -> io::Result<Option<ChildStdin>> {
    let mut command = Command::new(env::current_exe()?);
    for (flag, path) in [("--baseline", baseline), ("--rules", rules)] {
        command.args(path.into_iter().flat_map(|path| [Path::new(flag), path]));
    }
    command.args(["--follow", "--until-input-ends", "--"]).arg(log);
    out_of_reach_of_ctrl_c(&mut command);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let Some(address) = server.stdout.take().and_then(|out| BufReader::new(out).lines().next()) else {
        let complaint = server.wait_with_output()?.stderr;
        return Err(io::Error::other(
            String::from_utf8_lossy(&complaint).trim().trim_start_matches("whyred: ").to_owned(),
        ));
    };
    print::say(&format!("whyred: Watch it at {}", address?));
    Ok(server.stdin)
}

#[cfg(unix)]
fn out_of_reach_of_ctrl_c(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn out_of_reach_of_ctrl_c(command: &mut Command) {
    const DETACHED_PROCESS: u32 = 0x8;
    std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS);
}

/// The server's side of [`start`].
pub(super) fn stop_after_input(server: Arc<Server>) {
    thread::spawn(move || {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        server.routes.end_logs();
        thread::sleep(LINGERING);
        server.redirect.remove();
        process::exit(0);
    });
}
