use proptest::prelude::*;

use super::{Shape, quick};
use crate::testing::seeded;

#[track_caller]
fn check(shape: fn(&str) -> Shape, is_same: bool, pairs: &[(&str, &str)]) {
    for (left, right) in pairs {
        assert_eq!(shape(left) == shape(right), is_same, "{left:?} and {right:?}");
    }
}

#[test]
fn what_varies_between_runs_is_masked() {
    let pairs = [
        ("built in 59s", "built in 1m 02.5s"),
        ("fetched 900 kB in 870 ms", "fetched 1.2 MB in 2 seconds"),
        ("at 2026-03-01T10:00:00.123Z", "at 2026-11-21T23:59:01Z"),
        ("Mon Mar  2 09:00:00 UTC 2026", "Fri Oct 30 19:10:00 UTC 2026"),
        ("HEAD is 3fa9c01", "HEAD is deadbee"),
        ("job 0c1d2e3f-abcd-4a5b-e123-0123456789ab", "job ffeeddcc-1234-4fff-9abc-ba9876543210"),
        ("object at 0x7f3a9c", "object at 0x55d0"),
        ("no /tmp/pip-build-qwerty/setup.py", "no /tmp/pip-build-z_9xk/setup.py"),
        ("sh /var/tmp/rpm-tmp.AbCdEf", "sh /var/tmp/rpm-tmp.9zzQ1x"),
        ("in /work/tmpab_cdefg/a", "in /work/tmpzyx9wvut/a"),
        (r"C:\Temp\kqzt\a.obj", r"C:\Temp\pmwe\a.obj"),
        ("/var/folders/ab/cdef/T/one/a", "/var/folders/zy/xw_v/T/two/a"),
        ("token aB3xK9pQz", "token Zq7Lm2RtY"),
        ("==== 9 passed ====", "=== 10 passed ==="),
        ("pod web-7d9f8b6c5-xk2lp", "pod web-5c6b7f9d8-qwrtz"),
        ("in Cart@ab12cd", "in Cart@1b6d3586"),
        ("2 failed, Errors: 1", "31 failed, Errors: 12"),
        ("failed 0:00:59", "failed 1:02:03"),
        ("a.c:3:1: bad", "a.c:120:14: bad"),
    ];
    check(Shape::of, true, &pairs);
    check(Shape::of_problem, true, &pairs);
}

#[test]
fn different_messages_stay_apart() {
    let pairs = [
        ("No module named 'apple'", "No module named 'pear'"),
        ("No module named 'h5py'", "No module named 'oauth2client'"),
        ("test_sum PASSED", "test_sum FAILED"),
        ("no /tmp/x/a.h", "no /tmp/x/b.h"),
        ("ab c", "a bc"),
        ("", "7"),
        ("Tests run: 5, Failures: 0", "Tests run: 5, Failures: 2"),
        ("9 passed; 0 failed", "8 passed; 1 failed"),
        ("exit code 0", "exit code 1"),
    ];
    check(Shape::of, false, &pairs);
    check(Shape::of_problem, false, &pairs);
}

#[test]
fn only_problems_keep_codes() {
    let pairs = [
        ("py2 is missing", "py3 is missing"),
        ("error[E0308]", "error[E0599]"),
        ("error TS2304", "error TS2345"),
        ("exit code 1", "exit code 137"),
        ("no module part_1", "no module part_2"),
    ];
    check(Shape::of, true, &[("shop-1.2.0-rc2-4-gbafbf7e.zip", "shop-1.3.0.zip")]);
    check(Shape::of, true, &pairs);
    check(Shape::of_problem, false, &pairs);
}

#[test]
fn the_coarse_grain_drops_names() {
    check(Shape::coarse, true, &[("copying a/b.py -> out/a", "copying c/d/e.txt -> out/c/d")]);
    check(Shape::coarse, false, &[("t.py::a PASSED", "t.py::b FAILED")]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn equal_quick_keys_mean_equal_shapes(text in "(tmp|failed|code|[0-9]{1,3}|[ .:@/a-cxé-]){0,30}", shift in 1..10_u8) {
        let shifted = |digit: char| digit.to_digit(10).map_or(digit, |value| char::from(b'0' + (value as u8 + shift) % 10));
        let other: String = text.chars().map(shifted).collect();
        prop_assert_eq!(quick::without_digits(&text), quick::without_digits(&other));
        prop_assert_eq!(quick::exact(&text) == quick::exact(&other), text == other);
        let (shape, do_digits_count) = Shape::with_digits(&text);
        prop_assert!(do_digits_count || shape == Shape::of(&other));
    }

    #[test]
    fn ids_change_neither_the_key_nor_the_shape(
        template in "(code|failed|[ .:@/a-cx1é-]){0,12}[ /:-]§([ /:-](failed|[ .a-cx1é-]){0,12})?",
        ids in prop::array::uniform2("[0-9]{7}|[0-9a-f]{7,12}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    ) {
        let [one, other] = ids.map(|id| template.replace('§', &id));
        prop_assert!(quick::without_ids(&one).is_some());
        prop_assert_eq!(quick::without_ids(&one), quick::without_ids(&other));
        prop_assert_ne!(quick::without_ids(&one), quick::without_ids(&format!("z {one}")));
        prop_assert_eq!(Shape::of(&one), Shape::of(&other));
    }

    #[test]
    fn quick_keys_see_every_byte_but_digits(text in "[ -~]{1,70}", at: prop::sample::Index, byte in "[ -/:-~]") {
        let (mut other, at) = (text.clone(), at.index(text.len()));
        other.replace_range(at..=at, &byte);
        prop_assert_eq!(quick::without_digits(&text) == quick::without_digits(&other), text == other);
    }

    #[test]
    fn numbers_and_indentation_never_matter(text in "(tmp|folders|[/\\\\.a-cé _-]){0,20}", left: u32, right: u64) {
        prop_assert_eq!(Shape::of(&format!("{text} {left}")), Shape::of(&format!("  {text} {right}")));
    }
}
