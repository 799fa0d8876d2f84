use super::*;
use crate::view::Segment;

fn segments(page: &Page) -> Vec<&Segment> {
    page.rows().iter().flat_map(|row| &row.body).flat_map(|body| &body.segments).collect()
}

fn texts(page: &Page) -> Vec<String> {
    page.rows().iter().flat_map(|row| &row.body).map(|body| body.text()).collect()
}

#[test]
fn lines_look_as_they_did_in_the_terminal() {
    let written = "10%\r55%\r100%\ncrlf\r\r\n\x1b[?25l\x1b[38:5:245mgrey\x1b[0m\x1b[?25h\n\
                   typo\x08\x08\x08ext\ngone\r\x1b[Kkept\na\x1b[5Gb 漢字\n";
    assert_eq!(texts(&Page::open(written)), ["100%", "crlf", "grey", "text", "kept", "a   b 漢字"]);
}

#[test]
fn invalid_utf_8_and_a_missing_last_newline_lose_nothing() {
    assert_eq!(texts(&Page::open(b"caf\xe9 is open\nno newline here")), ["café is open", "no newline here"]);
}

#[test]
fn web_addresses_are_links_and_no_other_scheme_is() {
    let osc = |target: &str, text: &str| format!("\x1b]8;;{target}\x1b\\{text}\x1b]8;;\x1b\\");
    let (guide, trap) = (osc("http://docs.test/b", "guide"), osc("javascript:alert(1)", "trap"));
    let page = Page::open(format!("see https://docs.test/a.\n{guide}\n{trap} file:///etc/hosts\n"));
    let links: Vec<_> = segments(&page).iter().filter_map(|it| Some((&*it.text, it.link.as_deref()?))).collect();
    assert_eq!(links, [("https://docs.test/a", "https://docs.test/a"), ("guide", "http://docs.test/b")]);
}
