//! The installer, against a release that `scripts/package.sh` has finished.

use std::fs;
use std::process::Command;

use crate::action::ROOT;
use crate::mock::Said;

#[test]
fn the_installer_takes_only_an_archive_with_the_listed_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str| {
        Said::from(Command::new("sh").args(["-ec", script]).current_dir(&folder).env("ROOT", ROOT).output().unwrap())
    };
    let made = shell(
        r#"mkdir release; printf '#!/bin/sh\necho whyred 9\n' >whyred; chmod +x whyred
           for cpu in x86_64 aarch64; do
             for system in unknown-linux-musl apple-darwin; do tar -czf "release/whyred-$cpu-$system.tar.gz" whyred; done
           done
           "$ROOT/scripts/package.sh" finish https://releases.example/v9 release"#,
    );
    assert_eq!(made.status, 0, "{made:?}");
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
