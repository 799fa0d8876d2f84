//! `whyred run`, with real processes, signals and terminals.
#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

const WHYRED: &str = env!("CARGO_BIN_EXE_whyred");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        // A shell's background job ignores Ctrl+C, and so would its children. A handler is not inherited.
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into())).unwrap();
        Self(TempDir::new().unwrap())
    }

    fn whyred(&self, args: &[&str]) -> Command {
        let mut command = Command::new(WHYRED);
        command.args(args).current_dir(self.0.path()).env("TMPDIR", self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, script: &str) -> Child {
        self.whyred(&["run", "--log", "a.log", "--", "sh", "-c", script]).spawn().unwrap()
    }

    fn run(&self, script: &str) -> Output {
        self.start(script).wait_with_output().unwrap()
    }

    /// Starts whyred as a shell on a terminal would.
    fn on_terminal(&self, args: &[&str], no_color: &str) -> (pty_process::blocking::Pty, Child) {
        let (terminal, end) = pty_process::blocking::open().unwrap();
        terminal.resize(pty_process::Size::new(30, 91)).unwrap();
        let command = pty_process::blocking::Command::new(WHYRED).args(args).current_dir(self.0.path());
        (terminal, command.env("TERM", "xterm").env("NO_COLOR", no_color).spawn(end).unwrap())
    }

    fn log(&self) -> String {
        fs::read_to_string(self.0.path().join("a.log")).unwrap()
    }

    fn report(&self, flags: &[&str]) -> Value {
        serde_json::from_slice(&self.whyred(&["report", "--json", "a.log"]).args(flags).output().unwrap().stdout)
            .unwrap()
    }
}

fn read_until(from: &mut impl Read, words: &str) -> String {
    let (mut seen, mut byte) = (Vec::new(), [0]);
    while !seen.ends_with(words.as_bytes()) {
        from.read_exact(&mut byte).unwrap_or_else(|_| panic!("no {words:?} in {:?}", String::from_utf8_lossy(&seen)));
        seen.push(byte[0]);
    }
    String::from_utf8(seen).unwrap()
}

/// Waits until the command has become `cat -n`. A shell can lose a signal that comes just before it blocks or execs.
fn await_cat(keys: &mut impl Write, screen: &mut impl Read) {
    keys.write_all(b"ready\n").unwrap();
    read_until(screen, "1\tready");
}

#[test]
fn a_pass_leaves_both_streams_as_they_were() {
    let folder = Folder::new();
    let output = folder.run(r"printf 'one\r\n\377two'; echo 'error: only noise' >&2");
    assert_eq!(
        (output.status.code(), &*output.stdout, &*output.stderr),
        (Some(0), &b"one\r\n\xfftwo"[..], &b"error: only noise\n"[..])
    );
    assert_eq!(folder.report(&[])["verdict"], "passed");
}

#[test]
fn a_failure_keeps_its_status_and_says_why() {
    let folder = Folder::new();
    let output = folder.run("echo 'a.c:3:1: error: no type' >&2; echo bye; exit 3");
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(3), &b"bye\n"[..]));
    assert!(said.contains("Cause: a.c:3:1: error: no type") && said.ends_with("whyred a.log\n"), "{said}");
    assert!(folder.log().contains("Z err| a.c:3:1") && folder.log().ends_with("Z end| exit code 3\n"));
}

#[test]
fn a_later_failure_is_not_put_down_to_an_earlier_one() {
    let folder = Folder::new();
    folder.run("echo 'the widget could not be made'; exit 1");
    fs::rename(folder.0.path().join("a.log"), folder.0.path().join("b.log")).unwrap();
    folder.run("echo 'cannot find the splines'; exit 1");
    assert_eq!(folder.report(&["--summary", "b.log"])["headline"], "2 of 2 jobs failed, for 2 reasons");
}

#[test]
fn a_command_that_cannot_start_gives_127() {
    let folder = Folder::new();
    let output = folder.whyred(&["run", "--log", "a.log", "--", "./missing"]).output().unwrap();
    assert_eq!((output.status.code(), &folder.report(&[])["verdict"]), (Some(127), &"failed".into()));
}

#[test]
fn a_script_that_names_no_interpreter_runs_as_it_does_in_a_shell() {
    let folder = Folder::new();
    // Written by another process, since a file that this one has open cannot be run.
    let written = folder.run(r#"echo 'echo "$1"; exit 3' > build; chmod +x build"#).status;
    let output = folder.whyred(&["run", "--log", "a.log", "--", "./build", "a $b"]).output().unwrap();
    assert_eq!((written.code(), output.status.code(), &*output.stdout), (Some(0), Some(3), &b"a $b\n"[..]));
}

#[test]
fn a_signal_reaches_the_command_and_is_recorded() {
    for (signal, status, ending) in [(Signal::TERM, 143, "killed"), (Signal::INT, 130, "cancelled")] {
        let folder = Folder::new();
        let mut child = folder.start("exec cat -n");
        let mut input = child.stdin.take().unwrap();
        await_cat(&mut input, child.stdout.as_mut().unwrap());
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!((child.wait().unwrap().code(), &folder.report(&[])["ending"]), (Some(status), &ending.into()));
    }
}

#[test]
fn the_command_goes_on_when_the_log_cannot_be_written() {
    for log in [".", "/dev/full"].into_iter().filter(|path| fs::exists(path).unwrap()) {
        let output =
            Folder::new().whyred(&["run", "--log", log, "--", "sh", "-c", "echo on; exit 4"]).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(4), &b"on\n"[..]));
        assert_eq!(String::from_utf8(output.stderr).unwrap().matches("unrecorded").count(), 1);
    }
}

#[test]
fn a_reader_that_leaves_stops_the_command() {
    let folder = Folder::new();
    let mut child = folder.start("exec yes");
    read_until(&mut child.stdout.take().unwrap(), "y\n");
    assert_eq!(child.wait().unwrap().code(), Some(141));
}

#[test]
fn a_daemon_is_neither_awaited_nor_cut_off() {
    let folder = Folder::new();
    let mut child = folder.start("exec 3<&0; (read word <&3; echo $word) & echo started");
    let mut input = child.stdin.take().unwrap();
    assert!(child.wait().unwrap().success());
    input.write_all(b"later\n").unwrap();
    assert_eq!(read_until(child.stdout.as_mut().unwrap(), "later\n"), "started\nlater\n");
}

#[test]
fn the_log_is_never_an_input() {
    let folder = Folder::new();
    folder.run("echo precious");
    let input = fs::File::open(folder.0.path().join("a.log")).unwrap();
    let output = folder.whyred(&["run", "--log", "./a.log", "--", "true"]).stdin(input).output().unwrap();
    assert!(!output.status.success() && folder.log().contains("out| precious"));
}

#[test]
fn on_a_terminal_the_command_has_one_with_its_size_its_keys_and_one_ctrl_c() {
    let script = "trap 'echo caught; exit 9' INT; test -t 0 -a -t 1 -a -t 2 && stty size <&2; printf 'name? '; \
                  read name; echo \"hello $name\"; cat -n </dev/tty";
    let folder = Folder::new();
    let (mut terminal, mut child) = folder.on_terminal(&["run", "--log", "a.log", "--", "sh", "-c", script], "");
    assert_eq!(read_until(&mut terminal, "name? "), "30 91\r\nname? ");
    terminal.write_all(b"you\n").unwrap();
    read_until(&mut terminal, "hello you\r\n");
    await_cat(&mut &terminal, &mut &terminal);
    terminal.write_all(b"\x03").unwrap();
    assert_eq!(read_until(&mut terminal, "whyred: Failed").matches("caught").count(), 1);
    read_until(&mut terminal, "whyred a.log");
    assert_eq!(child.wait().unwrap().code(), Some(9));
    assert!(folder.log().contains("out| name? hello you\n"));
}

#[test]
fn a_status_that_is_wiped_on_a_terminal_takes_no_error_with_it() {
    let script = r"printf '\r\033[2K%-91s%-91s' 'a.c:3:1: error: no type' Running; printf '\r\033[2Kdone\n'; exit 1";
    let folder = Folder::new();
    let (mut terminal, mut child) = folder.on_terminal(&["run", "--log", "a.log", "--", "sh", "-c", script], "");
    read_until(&mut terminal, "whyred a.log");
    child.wait().unwrap();
    assert_eq!(folder.report(&[])["causes"][0]["text"], "a.c:3:1: error: no type");
}

#[test]
fn ctrl_c_ends_a_shell_s_loop() {
    let (folder, (mut terminal, end)) = (Folder::new(), pty_process::blocking::open().unwrap());
    let script = r#"for turn in 1 2; do "$0" run --log a.log -- cat -n; done"#;
    let shell = pty_process::blocking::Command::new("bash").args(["-c", script, WHYRED]).current_dir(folder.0.path());
    let mut shell = shell.spawn(end).unwrap();
    await_cat(&mut &terminal, &mut &terminal);
    terminal.write_all(b"\x03").unwrap();
    read_until(&mut terminal, "whyred a.log");
    assert!(!shell.wait().unwrap().success() && folder.log().contains("end| killed by signal 2"));
}

/// In a container the session's leader has no number, and the first process cannot die of its own signal.
#[test]
fn the_status_is_the_commands_in_a_container() {
    let container = ["--user", "--map-root-user", "--pid", "--fork"];
    if !Command::new("unshare").args(container).arg("true").status().is_ok_and(|status| status.success()) {
        return eprintln!("Skipped: this system lets no user make a container.");
    }
    let folder = Folder::new();
    for (script, keys, status) in [("cat -n; exit 3", "\x04", 3), ("exec cat -n", "\x03", 130)] {
        let (mut terminal, end) = pty_process::blocking::open().unwrap();
        let command = pty_process::blocking::Command::new("unshare").args(container).current_dir(folder.0.path());
        let mut child = command.args([WHYRED, "run", "--log", "a.log", "--", "sh", "-c", script]).spawn(end).unwrap();
        await_cat(&mut &terminal, &mut &terminal);
        terminal.write_all(keys.as_bytes()).unwrap();
        read_until(&mut terminal, "whyred a.log");
        assert_eq!(child.wait().unwrap().code(), Some(status), "{script}");
    }
}

#[test]
fn the_report_is_coloured_on_a_terminal_unless_that_is_refused() {
    let folder = Folder::new();
    folder.run("echo 'a.c:3:1: error: no type'; exit 1");
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let (mut terminal, mut child) = folder.on_terminal(&["report", "a.log"], no_color);
        assert_eq!(read_until(&mut terminal, "no type").contains("\x1b[31mFailed"), is_coloured);
        child.wait().unwrap();
    }
    assert!(!folder.whyred(&["report", "a.log"]).output().unwrap().stdout.contains(&0x1b));
}

#[test]
fn an_exit_code_decides_the_verdict_of_any_log() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("a.log"), "building\na.c:3:1: error: no type\n").unwrap();
    let verdicts = ["0", "2", "-9"].map(|code| folder.report(&["--exit-code", code])["verdict"].clone());
    assert_eq!(verdicts, ["passed", "failed", "failed"]);
}

#[test]
fn completions_name_the_commands_and_flags() {
    let script = Folder::new().whyred(&["completions", "bash"]).output().unwrap().stdout;
    assert!(String::from_utf8(script).unwrap().contains("--exit-code"));
}
