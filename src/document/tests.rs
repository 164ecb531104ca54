//! What each renderer makes of a document, and that users' text stays text in all of them.

use super::*;
use crate::user_text::length;

/// A post with `text` in every place where a workbook's text can stand.
fn post_of(text: &str) -> Document {
    let mut table = TextTable::with_header(&[(text, Align::Left), ("score", Align::Right)]);
    table.row([text.into(), "+1".into()]);
    table.total = Some(vec![text.into(), "1".into()]);
    let mut body = Document::default();
    body.paragraph(Prose::with_lead(text, text));
    body.list([text]);
    body.table(table);
    body.folded(text, paragraph(text));
    let mut post = Document::titled(text);
    post.section(text, body);
    post.small_print(text);
    post
}

fn paragraph(text: &str) -> Document {
    let mut post = Document::default();
    post.paragraph(text);
    post
}

#[test]
fn a_terminal_gets_headings_at_the_margin_and_detail_set_in() {
    let text = "a b\n\na b\n  a b a b\n  a b\n  a b  score\n  a b     +1\n  a b      1\n  a b\n      a b\na b\n";
    assert_eq!(post_of("a\nb").to_string(), text);
}

#[test]
fn a_page_gets_users_text_as_text_wherever_it_stands() {
    let html = post_of("<i>\"&").html();
    assert_eq!(html.matches("&lt;i&gt;&quot;&amp;").count(), 11, "{html}");
    assert!(!html.contains("<i>") && html.contains("<details><summary>"));
}

#[test]
fn no_renderer_leaves_out_folded_detail() {
    let mut post = Document::default();
    post.folded("sum", Document::of_list(["line"]));
    assert_eq!(post.discord(), "sum\n- line\n");
    assert_eq!(
        post.bbcode(),
        "sum\n[quote][list]\n[*]line\n[/list][/quote]\n\n"
    );
    assert_eq!(
        post.wiki(),
        "sum\n<div class=\"mw-collapsible mw-collapsed\">\n* line\n\n</div>\n\n"
    );
}

#[test]
fn discord_takes_every_message_and_no_code_block_is_left_open() {
    for text in ["*", "@", "`", "𝔸", "word "] {
        let mut post = post_of(&text.repeat(3_000));
        post.list((0..300).map(|_| Prose::with_lead("lead", text)));
        let messages = post.discord_messages();
        assert!(messages.len() > 3);
        for message in messages {
            assert!(
                (1..=2_000).contains(&length(&message)),
                "{text}: {}",
                length(&message)
            );
            assert_eq!(message.matches("```").count() % 2, 0);
        }
    }
}

#[test]
fn no_discord_message_is_only_the_small_print() {
    for words in (0..900).step_by(7) {
        let text = "march * ".repeat(words);
        let mut table = TextTable::with_header(&[("Line", Align::Left)]);
        table.rows = vec![vec!["a line of a sum".into()]; words];
        let list = Document::of_list([Prose::with_lead("lead", &text)]);
        for last in [paragraph(&text), list, Document::of_table(table)] {
            let mut post = paragraph(&text);
            post.section("The map", last);
            for _ in 0..4 {
                post.small_print("key ".repeat(30));
            }
            for message in post.discord_messages() {
                assert!(!message.starts_with("-# "), "{words} words");
                assert!(length(&message) <= 2_000, "{words} words");
            }
        }
    }
}

#[test]
fn a_long_paragraph_loses_no_word_to_the_cuts() {
    let post = paragraph(&"march ".repeat(2_000)).discord();
    assert_eq!(post.matches("march").count(), 2_000);
    assert!(post.contains("\n\n--- cut here: message 2 of "));
}

#[test]
fn text_is_never_markdown() {
    let escaped = |text: &str| paragraph(text).discord().trim_end().to_owned();
    assert_eq!(
        escaped("# **a** [b](http://c)"),
        r"\# \*\*a\*\* \[b\](http\://c)"
    );
    assert_eq!(
        escaped("1. one\n- two <@1>"),
        "1\\. one - two \\<@\u{200b}1\\>"
    );
    assert_eq!(
        escaped("Saxe-Gotha: 2.5 (FRA#1)."),
        "Saxe-Gotha: 2.5 (FRA#1)."
    );
}

#[test]
fn text_is_never_wiki_markup() {
    let escaped = |text: &str| paragraph(text).wiki().trim_end().to_owned();
    assert_eq!(
        escaped("* ''a'' {{b}}"),
        "&#42; &#39;'a&#39;' &#123;&#123;b&#125;&#125;"
    );
    assert_eq!(escaped("King's Own: -2"), "King's Own: -2");
    assert_eq!(
        post_of("a || b !! c").wiki().matches("!!").count(),
        post_of("a").wiki().matches("!!").count()
    );
}

#[test]
fn text_adds_no_tag_to_bbcode() {
    let tags = |text: &str| {
        post_of(text)
            .bbcode()
            .replace("[\u{200b}", "")
            .matches('[')
            .count()
    };
    assert_eq!(tags("[/code][img]x[/img]"), tags("x"));
}

#[test]
fn text_is_never_a_smiley_or_a_link_in_bbcode() {
    let escaped = |text: &str| paragraph(text).bbcode().trim_end().replace('\u{200b}', "|");
    assert_eq!(escaped("a :D ;) 8-) :lol: b"), "a :|D ;|) 8|-) :|lol: b");
    assert_eq!(escaped("http://a WWW.b.c"), "http:|//a W|WW.b.c");
    assert_eq!(escaped("Due: 21:00; 18 men"), "Due: 21:00; 18 men");
}

#[test]
fn bbcode_has_only_the_tags_of_stock_phpbb() {
    let bbcode = post_of("a").bbcode();
    for tag in bbcode.split('[').skip(1) {
        let name = tag.split(']').next().unwrap().trim_start_matches('/');
        assert!(
            ["b", "i", "u", "code", "quote", "list", "*"].contains(&name),
            "{name}"
        );
    }
    assert!(
        bbcode.contains("[code]a  score\n--------\na     +1\n"),
        "{bbcode}"
    );
}
