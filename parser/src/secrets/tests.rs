//! Every secret here is put together at run time, so that no scanner takes this file for a leak.

use std::sync::Arc;

use proptest::prelude::*;
use whyred_scan::escapes::{IN_SOURCE_CODE, STAND_INS};

use super::SecretKind::*;
use super::*;
use crate::store::{MemoryStore, Spool};
use crate::testing::seeded;
use crate::units::LineNo;

fn random(length: usize) -> String {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    (1..=length).map(|index| alphabet[(index * index * 7 + index * 23) % alphabet.len()]).collect()
}

fn learnt(log: &str) -> Mask {
    Cache::default().mask(&log.as_bytes().to_vec().into())
}

/// `§` stands for the secret, and `^` for ESC.
#[track_caller]
fn check(kind: SecretKind, secret: &str, templates: &[&str]) {
    for template in templates.iter().map(|template| template.replace('^', "\x1b")) {
        let text = template.replace('§', secret);
        assert_eq!(mask(&text), template.replace('§', MASK));
        assert_eq!(find(&text)[0].kind, kind, "{template}");
    }
}

fn armour(edge: &str) -> String {
    format!("-----{edge} RSA {} KEY-----", "PRIVATE")
}

fn streamed(text: &str, chunk_bytes: usize) -> (String, Findings) {
    let (mut masker, mut out) = (Masker::default(), Vec::new());
    text.as_bytes().chunks(chunk_bytes).for_each(|chunk| masker.push(chunk, false, &mut out));
    masker.push(&[], true, &mut out);
    (String::from_utf8(out).unwrap(), masker.findings())
}

#[test]
fn tokens_are_known_by_their_prefix() {
    let places = ["§", "é got §.", "a ^[1m§^[0m", r#"{"a":"x\n§"}"#];
    for (prefix, length) in
        [("ghp_", 36), ("glpat-", 20), ("xoxb-12-", 24), ("sk-ant-", 60), ("npm_", 36), ("AIza", 35)]
    {
        check(Token, &(prefix.to_owned() + &random(length)), &places);
    }
    check(Token, &("AKIA".to_owned() + &random(16).to_uppercase()), &places);
    check(Jwt, &["eyJ".to_owned() + &random(17), random(40), random(43)].join("."), &places);
}

#[test]
fn urls_lose_only_their_secret() {
    check(UrlPassword, &random(7), &["clone https://ann:§@example.com/a.git", "postgres://:§@db:5432"]);
    check(UrlPassword, &random(40), &["https://§@example.com"]);
    let signed = ["https://example.com/a?sv=1&sig=§&se=2", "/a?X-Amz-Signature=§", r"/a?b=1\u0026token=§"];
    check(UrlSignature, &random(44), &signed);
    assert!(signed.iter().all(|url| is_signed_url(&url.replace('§', &random(44)))));
    assert!(!is_signed_url(&format!("https://example.com/{}/log?raw=1&sha={0}", random(40))));
}

#[test]
fn names_give_values_away() {
    let headers =
        ["> Authorization: Bearer §", "curl -H 'authorization: token §' x", r#"{"Authorization": "Basic §"}"#];
    check(Authorization, &random(30), &headers);
    let keys = [
        "export SECRET_KEY=§",
        "  apiKey: §",
        r#"{\"client_secret\":\"§\"}"#,
        "up --token § -v",
        "^[1mMY_TOKEN^[0m=^[2m§",
    ];
    check(Assignment, &random(30), &keys);
    check(Assignment, &random(8), &["password: §", "login --password § host", "Uid=a;Password=§;Port=1"]);
    check(Assignment, "quince", &["-Ddb.password=§ -q", "DB_PASS=§", "  DB_PASSWORD: §", "password = '§'"]);
    check(Assignment, "pear tree é", &[r#""password": "§","#]);
}

#[test]
fn values_may_hold_marks() {
    for secret in ["ab&cd9;x/Y", "Tr0ub&dor", "/kq7/Zx+9w", "a;b,c&d1"] {
        check(Assignment, secret, &["DB_PASSWORD=§ make", "password: §", "Password=§;User Id=ann", "a?password=§&b=1"]);
        check(UrlPassword, secret, &["https://ann:§@example.com/a@b"]);
    }
    check(Assignment, &format!("{}/{}&x;y", random(9), random(20)), &["AWS_SECRET_ACCESS_KEY=§; make"]);
}

#[test]
fn a_url_keeps_its_host_and_path() {
    let places = ["https://x-access-token:§@example.com/org1/app.git", "https://gitlab-ci-token:§@host2/a.git b"];
    check(UrlPassword, &random(20), &places);
}

#[test]
fn commands_give_passwords_away() {
    let commands = [
        "+ curl -sS -u ann:§ https://example.com",
        "curl -fsu 'ann:§' x",
        "/usr/bin/curl --user=ann:\"§\" x",
        "curl x \\\n  -uann:§",
        "docker login -u ann -p § registry1",
        "Command '['helm', 'registry', 'login', '-p', '§']' returned 1",
        "mysql -h db -uroot -p§ shop",
        "mysqldump -p'§'",
        "sshpass -p § ssh -p 2222 host",
        "redis-cli -a § ping",
    ];
    for secret in ["quince", "h7&Qx/2;9v"] {
        check(Argument, secret, &commands);
        check(Declared, secret, &["::add-mask::§", "Z ##[add-mask]§\r\n", "echo \"::add-mask::§\" > a"]);
        check(Assignment, secret, &["<password>§</password>", "<a:Password t=\"1\"> § </a:Password>"]);
    }
    check(Assignment, &random(300), &["    client-key-data: §"]);
}

#[test]
fn colours_hide_no_secret_and_are_kept() {
    let (start, end) = (random(9), random(30));
    let codes = [("^[01;31m^[K", "^[m^[K"), ("^[1m", "^(B^[m"), ("[1m[K", "[m[K")];
    let codes = codes.map(|(on, off)| (on.replace('^', "\x1b"), off.replace('^', "\x1b")));
    let spelled = STAND_INS.iter().chain(&IN_SOURCE_CODE).map(|esc| (format!("{esc}[1m"), format!("{esc}[0m")));
    for (on, off) in codes.into_iter().chain(spelled) {
        assert_eq!(mask(&format!("a {on}ghp_{start}{off}{end} b")), format!("a {on}***{off} b"));
        assert_eq!(mask(&format!("DB_{on}PASS{off}WORD={start}")), format!("DB_{on}PASS{off}WORD=***"));
        let json = |value| format!("{on}\"token\"{off}{on}:{off} {on}\"{value}\"{off}");
        assert_eq!(mask(&json(&*end)), json(MASK));
    }
}

#[test]
fn a_value_is_known_on_other_lines_and_in_part() {
    let key = format!("{}/{}", random(15), random(24).to_lowercase());
    let mask =
        learnt(&format!("SECRET_KEY={key}\nDB_PASSWORD=quince\nPG_PASSWORD=postgres\nMY_PASSWORD=test_password\n"));
    assert_eq!(mask.text(&format!("bad{key}! quince, quinces, postgres")), "bad***! ***, quinces, postgres");
    assert_eq!(mask.text(&format!("got {}… in …/{}", &key[..5], &key[16..])), "got ***… in …/***");
    assert!(mask.is_given_away_by(&key[3..10].to_uppercase()) && mask.is_given_away_by("a quince"));
    assert!(!mask.is_given_away_by("SECRET_KEY test_password_form") && !mask.is_full());
}

#[test]
fn a_private_key_is_masked_line_by_line() {
    let lines = |full: &str, short: &str| [armour("BEGIN"), full.into(), full.into(), short.into(), armour("END")];
    let (key, masked) = (lines(&random(64), &(random(10) + "==")), lines(MASK, MASK));
    for joint in ["\n", "\r\n", "\\n", " ", "\n2026-03-01T10:00:00.0000000Z ", "\x1b[0m\n[task] \x1b[36;1m"] {
        let after = format!("\ncommit {}\n", random(64));
        let expected = masked.join(joint) + &after;
        assert_eq!(mask(&(key.join(joint) + &after)), expected);
        assert_eq!(streamed(&(key.join(joint) + &after), 7).0, expected);
    }
}

#[test]
fn ordinary_lines_hold_no_secret() {
    let commit = "0a1b2c3d".repeat(5);
    for text in [
        &format!("HEAD is now at {commit}, sha256:{commit}, key: deps-{commit}"),
        &format!("expected {}\na\nb\nc\nd\ne\n{commit}", armour("BEGIN")),
        "token: *** AUTHORIZATION: basic *** https://x:***@example.com PASSWORD=[secure]",
        "password=$DB_PASSWORD token=${{ secrets.TOKEN }} https://ann:${PASS}@example.com",
        "persist-credentials: true, id-token: write, password: required, PASSWORD= HOME=/root",
        "SyntaxError: Unexpected token: identifier; Enter password: failed",
        "connect(password=self.password, token=read_token(path2)) if password == other1",
        "auth::token::tests::parses_v2_header ok; PRIVATE_KEY=/home/ann/.ssh/id_ed25519",
        "ssh://git@example.com:22/a task-runner-for-the-whole-of-the-project-2 sk-learn-is-a-library-for-machine-learning-2",
        "server-password: DEPLOY_TOKEN PublicKeyToken=0a1b2c3d4e5f6a7b org.fruit.auth:pear-oauth2-http:1.2",
        "npm_package_devDependencies_typescript=5 login --password-stdin host1",
        "test_password: FAILED; test_reset_password: AssertionError; TestPassword: 0.0123s; check password: PASSED",
        "error: unexpected token: base64Encode2; Unexpected token: 'utf8ToUtf16Array'",
        "mkdir -p out1; docker run --name mysql -p3306:3306 -u 1000:1000 a; mysql -u ann -p shop1",
        "cc -I/usr/include/mysql -o mysql -pthread a.c\ncurl -u ann x\ndocker login -p $PASS && mkdir -p out1",
        "echo \"::add-mask::$TOKEN\" <password>${env.PASS}</password> http://localhost:5173/node_modules/a@1.2",
        "docker://node:22@sha256:0a1b file://C:/Users/ann@corp/a http://[::1]:80/a@b",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn a_stream_names_the_lines() {
    let (_, findings) = streamed(&format!("a\nb\ntoken={0}\n\nhttps://a:{0}@b", random(20)), 5);
    assert_eq!(findings, Findings { count: 2, first: vec![(LineNo(3), Assignment), (LineNo(5), UrlPassword)] });
}

#[test]
fn no_secret_is_lost_where_a_long_line_is_cut() {
    let line = format!("some words, password: {} ", random(21)).repeat(60_000);
    assert!(streamed(&line, 100_003).0 == line.replace(&random(21), MASK));
}

#[test]
fn a_growing_log_is_learnt_a_chunk_at_a_time_and_once() {
    let (mut spool, cache, secret) = (Spool::new(Arc::new(MemoryStore::default())), Cache::default(), random(24));
    let (bytes, quiet) = (spool.bytes(), "all is well\n".repeat(100_000));
    spool.write(format!("{quiet}password={}", &secret[..3]).as_bytes()).unwrap();
    assert_eq!([cache.learn(&bytes), cache.learn(&bytes)], [false, true]);
    spool.write(&secret.as_bytes()[3..]).unwrap();
    assert!(cache.learn(&bytes));
    assert_eq!(cache.mask(&bytes).text(&format!("no {secret}")), "no ***");
}

/// These would never finish if the time were quadratic.
#[test]
fn floods_of_beginnings_are_read_once() {
    for flood in [
        "token=",
        "?sig=",
        "eyJ-",
        "://a",
        " --token",
        "token:\"",
        "sk-",
        "://a:b/",
        " -p",
        "</token",
        "[1",
        &armour("BEGIN"),
    ] {
        assert_eq!(mask(&(flood.repeat(60_000) + "\nend")).lines().last(), Some("end"));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn chunks_change_nothing_and_lines_keep_their_numbers(
        text in "(password|token|Authorization| --|[=:@\"' \né?]|\\\\n|://|\x1b\\[1?m?|eyJ|curl -u| -p|mysql|::add-mask::|[&;/]|[a-zA-Z0-9]{1,44}|<|>){0,40}",
        chunk_bytes in 1..50_usize,
    ) {
        let text = text.replace('<', &armour("BEGIN")).replace('>', &armour("END"));
        let masked = mask(&text);
        prop_assert_eq!(&streamed(&text, chunk_bytes).0, &masked);
        prop_assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
        prop_assert!(find(&text).iter().all(|secret| text.get(secret.range.clone()).is_some_and(|it| !it.is_empty())));
    }
}
