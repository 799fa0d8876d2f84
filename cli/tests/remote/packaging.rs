//! The installer and the Action's first step, against a release that `scripts/package.sh` has finished.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::action::ROOT;
use crate::mock::Said;

/// A folder that holds `release/`, whose command only gives its version.
fn with_release() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let made = shell(
        &folder,
        r#"mkdir release; printf '#!/bin/sh\necho whyred 9\n' >whyred; chmod +x whyred
           for cpu in x86_64 aarch64; do
             for system in unknown-linux-musl apple-darwin; do tar -czf "release/whyred-$cpu-$system.tar.gz" whyred; done
           done
           "$ROOT/scripts/package.sh" finish https://releases.example/v9 release"#,
    );
    assert_eq!(made.status, 0, "{made:?}");
    folder
}

fn shell(folder: &TempDir, script: &str) -> Said {
    Said::from(Command::new("sh").args(["-ec", script]).current_dir(folder).env("ROOT", ROOT).output().unwrap())
}

#[test]
fn the_action_takes_its_release_else_builds_else_only_warns() {
    let folder = with_release();
    shell(&folder, r#"cp -R "$ROOT/scripts" "$ROOT/Cargo.toml" .; mkdir -p o/whyred/releases/download"#);
    let install = |before: &str| {
        let script = format!(
            r#"{before}; : >output; export GITHUB_OUTPUT=output GITHUB_SERVER_URL="file://$PWD" PATH=/usr/bin:/bin
               RUNNER_TEMP=temp WHYRED_REPOSITORY=o/whyred bash scripts/action-install.sh; cat output"#
        );
        let said = shell(&folder, &script);
        assert_eq!(said.status, 0, "{said:?}");
        said.out.lines().last().unwrap().to_owned()
    };
    assert!(install("echo false >x").starts_with("::warning"));
    assert!(install("echo 'test $1 = build' >x").ends_with("/dist/whyred"));
    let publish = concat!("mv release o/whyred/releases/download/v", env!("CARGO_PKG_VERSION"));
    assert_eq!(install(publish), "binary=temp/whyred-bin/whyred");
}

#[test]
fn the_installer_takes_only_an_archive_with_the_listed_checksum() {
    let folder = with_release();
    let shell = |script: &str| shell(&folder, script);
    assert!(
        fs::read_to_string(folder.path().join("release/install.sh"))
            .unwrap()
            .contains(":-https://releases.example/v9}")
    );

    let install = |into: &str| {
        shell(&format!(r#"WHYRED_RELEASE="file://$PWD/release" WHYRED_INSTALL_DIR={into} sh <release/install.sh"#))
    };
    assert!(install("good").out.starts_with("Installed whyred 9 in good."));
    shell("for archive in release/*.gz; do echo >>$archive; done");
    let refused = install("bad");
    assert!(
        refused.status == 1 && refused.err.contains("checksum") && !folder.path().join("bad").exists(),
        "{refused:?}"
    );
}
