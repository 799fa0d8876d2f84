//! A folder to run the command in.
#![allow(dead_code, reason = "each file of tests uses a part of it")]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const RED: &str = "clone https://bot:h7Qx29vLm@git.test/a.git\na.c:1:1: error: no tide\nmake: *** [all] Error 1\n";

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(path)).ok()
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.0.path().join(inner)
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whyred"));
        command.current_dir(&self.0).args(words.split(' '));
        command
    }

    pub fn stdout(&self, words: &str) -> String {
        String::from_utf8(self.command(words).output().unwrap().stdout).unwrap()
    }

    /// Hidden ones too.
    pub fn files(&self, inner: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(inner)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| entry.path().strip_prefix(&self.0).unwrap().to_str().unwrap().into()).collect()
    }

    /// Returns standard error.
    #[track_caller]
    pub fn check(&self, command: &str, status: i32, message: &str) -> String {
        let output = self.command(command).output();
        let (code, said) =
            output.map(|output| (output.status.code(), String::from_utf8(output.stderr).unwrap())).unwrap();
        assert!(code == Some(status) && said.contains(message), "{command}: {code:?} {said}");
        said
    }

    pub fn listed(&self, site: &str) -> Vec<String> {
        let index: Value = serde_json::from_str(&self.read(&format!("{site}/whyred-index.json")).unwrap()).unwrap();
        let files = index["files"].as_array().unwrap().iter().filter(|file| file["logs"][0].is_object());
        files.map(|file| file["url"].as_str().unwrap().into()).collect()
    }
}
