//! Tells the project's own paths from those of its libraries and of the machine that built it.

use std::borrow::Cow;

#[rustfmt::skip]
const LIBRARY_PATHS: &[&str] = &[
    "site-packages", "dist-packages", "/lib/python", "/lib64/python", "\\Lib\\", "<frozen ",
    "node_modules", "node:", "(internal/", "(<anonymous>)",
    "/rustc/", "/.cargo/", "/.rustup/",
    "/pkg/mod/", "/src/runtime/", "/src/testing/", "/src/reflect/", "/go/src/net/",
    "/gems/", "/lib/ruby/", "<internal:",
    "/vendor/", "/usr/lib/", "/usr/lib64/", "/usr/include/", "libc.so",
    "/usr/share/", "/hostedtoolcache/", "\\Program Files", "/Xcode.app/",
];

#[rustfmt::skip]
const LIBRARY_NAMES: &[&str] = &[
    "java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.", "groovy.", "android.",
    "junit.", "org.junit.", "org.testng.", "org.mockito.", "org.scalatest.", "org.gradle.", "worker.org.gradle.",
    "org.assertj.", "org.hamcrest.", "org.opentest4j.",
    "org.apache.maven.", "org.apache.tools.", "org.apache.catalina.", "org.codehaus.", "org.eclipse.jetty.",
    "org.springframework.", "org.hibernate.", "io.netty.", "reactor.", "hudson.", "jenkins.", "org.jenkinsci.",
    "System.", "Microsoft.", "Xunit.", "NUnit.",
    "std::", "core::", "alloc::", "test::", "tokio::", "rust_begin_unwind", "__rust", "__libc", "_start",
];

/// Folders inside a checkout that hold what was fetched or built. A library in `vendor` is committed, so it is not here.
const UNCOMMITTED: [&str; 7] =
    ["/site-packages/", "/node_modules/", "/.venv/", "/.tox/", "/_deps/", "/.cargo/registry/", "/.cargo/git/"];

/// Where CI systems check a project out, and how many folders under that are named after the project.
const WORKSPACES: [(&str, usize); 19] = [
    ("/home/runner/work/", 2),
    ("/Users/runner/work/", 2),
    ("/__w/", 2),
    ("D:\\a\\", 2),
    ("D:/a/", 2),
    ("/github/workspace/", 0),
    ("/home/vsts/work/", 2),
    ("/home/travis/build/", 2),
    ("/Users/travis/build/", 2),
    ("/builds/", 2),
    ("/home/circleci/", 1),
    ("/var/lib/jenkins/workspace/", 1),
    ("/var/jenkins_home/workspace/", 1),
    ("/var/lib/buildkite-agent/builds/", 3),
    ("/vercel/path0/", 0),
    ("/opt/build/repo/", 0),
    ("/opt/buildhome/repo/", 0),
    ("/opt/render/project/src/", 0),
    ("/builddir/build/BUILD/", 1),
];

/// Whether a stack frame or a path belongs to a library or a runtime.
pub fn is_library(content: &str) -> bool {
    LIBRARY_PATHS.iter().any(|path| content.contains(path))
        || content.split_once(' ').is_some_and(|(_, name)| has_library_name(name))
}

pub fn has_library_name(name: &str) -> bool {
    // Rust may give an address first, and the JVM a class loader.
    let name = name.split_once(" - ").or(name.split_once("//")).map_or(name, |(_, name)| name).trim_start_matches('<');
    LIBRARY_NAMES.iter().any(|library| name.starts_with(library))
}

/// The word, with a path in it made relative to the project's root.
pub fn without_workspace(word: &str) -> Cow<'_, str> {
    let Some(start) = word.find(['/', '\\']) else { return word.into() };
    let start = if word[start..].starts_with("///") { start + 2 } else { start };
    let relative = WORKSPACES.iter().find_map(|&(folder, depth)| {
        let start = start.checked_sub(folder.find(['/', '\\'])?)?;
        let rest = word.get(start..)?.strip_prefix(folder)?.splitn(depth + 1, ['/', '\\']).nth(depth)?;
        let before = word[..start].trim_end_matches("file://");
        let is_whole = !before.ends_with(|last: char| last.is_alphanumeric() || last == '.');
        (is_whole && rest.starts_with(|first: char| first.is_alphanumeric() || "._".contains(first)))
            .then(|| format!("{before}{rest}"))
    });
    relative.map_or(word.into(), Cow::Owned)
}

/// `path` from the repository's root, with forward slashes. `None` for an absolute path elsewhere.
pub fn from_root(path: &str, checkout: Option<&str>) -> Option<String> {
    let (path, root) = (parts(path), checkout.map_or(Vec::new(), |root| parts(root.trim_end_matches(['/', '\\']))));
    let start = match path.first() {
        _ if !root.is_empty() && path.starts_with(&root) => root.len(),
        Some(first) if first.is_empty() || first.ends_with(':') => {
            // GitHub's runners check a repository out in `NAME/NAME` under their work folder, or deeper if told to.
            let is_usual = |parts: &[&str]| ["work", "_work", "__w", "a"].contains(&parts[0]) && parts[1] == parts[2];
            Some(path.windows(3).position(is_usual)? + 3).filter(|&end| !root.starts_with(&path[..end]))?
        }
        _ => 0,
    };
    Some(path[start..].join("/"))
}

/// As [`from_root`], for a file that the repository holds, so that a link or a mark can lead to it.
pub fn committed(path: &str, checkout: Option<&str>) -> Option<String> {
    let path = from_root(path, checkout)?;
    let whole = format!("/{path}");
    // Cargo and Maven build in `target`. Under `src` it is a name like any other.
    let is_built = path.split('/').take_while(|part| *part != "src").any(|part| part == "target");
    let is_other = is_built || whole.contains("/../") || UNCOMMITTED.iter().any(|folder| whole.contains(folder));
    (!path.is_empty() && !is_other).then_some(path)
}

fn parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|part| *part != ".").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_taken_from_the_checkout_or_from_a_runners_usual_one() {
        let usual = ["/home/runner/work/r/r/a/b.c", "/srv/runner/_work/r/r/a/b.c", "/__w/r/r/a/b.c", r"D:\a\r\r\a\b.c"];
        for path in usual.into_iter().chain(["/builds/shop/a/b.c", "./a/b.c", r"a\b.c"]) {
            assert_eq!(from_root(path, Some("/builds/shop/")).as_deref(), Some("a/b.c"), "{path}");
        }
        assert_eq!(from_root("/builds/shop", Some("/builds/shop")).as_deref(), Some(""));
        assert_eq!(from_root("/builds/shopping/b.c", Some("/builds/shop")), None);
        assert_eq!([None, Some(".")].map(|checkout| from_root("/usr/include/b.h", checkout)), [None, None]);
        assert_eq!(from_root("/__w/r/r/tools/b.c", Some("/__w/r/r/main")), None);
    }

    #[test]
    fn only_what_a_repository_holds_is_committed() {
        for path in [".cargo/config.toml", "src/target/arm.c", "vendor/x/a.go", "targets/a.c"] {
            assert_eq!(committed(path, None).as_deref(), Some(path));
        }
        let fetched = ["web/node_modules/a/b.js", ".tox/py/bin/a.py", "build/_deps/a/b.c", ".cargo/registry/src/a.rs"];
        for path in fetched.into_iter().chain(["../b.c", "target/debug/out/a.rs", "core/target/gen/src/A.java", "."]) {
            assert_eq!(committed(path, None), None, "{path}");
        }
    }
}
