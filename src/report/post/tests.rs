use std::borrow::Cow;

use super::*;
use crate::report::view::FigureRow;
use crate::schema::Text;
use crate::turn::{Amount, Figure};
use crate::user_text::length;

/// A post with `text` in every place where a workbook's text can stand.
fn post_of(text: &str) -> Post {
    let mut table = Table::new(&[(text, false), ("score", true)]);
    (table.rows, table.total) = (
        vec![vec![text.into(), "+1".into()]],
        Some(vec![text.into(), "1".into()]),
    );
    let blocks = vec![
        Block::Heading(2, text.into()),
        Block::Paragraph(Line::new(text, text)),
        Block::Item(Line::new("", text)),
        Block::Table(table),
        Block::SmallPrint(text.into()),
    ];
    Post { blocks }
}

fn paragraph(text: &str) -> Post {
    Post {
        blocks: vec![Block::Paragraph(Line::new("", text))],
    }
}

#[test]
fn discord_takes_every_message_and_no_code_block_is_left_open() {
    for text in ["*", "@", "`", "𝔸", "word "] {
        let mut post = post_of(&text.repeat(3_000));
        post.blocks
            .extend((0..300).map(|_| Block::Item(Line::new("lead", text))));
        let messages = post.messages();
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
        let mut table = Table::new(&[("Line", false)]);
        table.rows = vec![vec!["a line of a sum".into()]; words];
        let line = || Line::new("lead", &text);
        for last in [
            Block::Paragraph(line()),
            Block::Item(line()),
            Block::Table(table),
        ] {
            let mut post = paragraph(&text);
            post.blocks
                .extend([Block::Heading(2, "The map".into()), last]);
            post.blocks
                .extend((0..4).map(|_| Block::SmallPrint("key ".repeat(30))));
            for message in post.messages() {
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
    let mut post = post_of("a");
    post.blocks.push(Block::Heading(1, "Title".into()));
    let bbcode = post.bbcode();
    for tag in bbcode.split('[').skip(1) {
        let name = tag.split(']').next().unwrap().trim_start_matches('/');
        assert!(
            ["b", "i", "u", "code", "list", "*"].contains(&name),
            "{name}"
        );
    }
    assert!(
        bbcode.contains("[code]a  score\n--------\na     +1\n"),
        "{bbcode}"
    );
}

#[test]
fn public_sums_are_a_table_of_lines_and_a_total_for_each_side() {
    let mut score = Figure::of("score", Amount::new(7, "technology"));
    score
        .add(Amount::new(0, "terrain"))
        .subtract(Amount::new(2, "blockade"));
    let unit = Text::default();
    let figure = Cow::Owned(score);
    let row = FigureRow {
        row: None,
        unit_type: "",
        battle: Some(1),
        place: "",
        nation: "Prussia",
        subject: "",
        unit,
        phase: "",
        figure,
    };
    let mut post = Post::default();
    post.sums(&[row]);
    let table = "Prussia     score\n-----------------\ntechnology     +7\nblockade       -2\n-----------------\nTotal           5";
    assert_eq!(post.discord(), format!("```\n{table}\n```\n"));
    assert!(
        post.wiki()
            .ends_with("|-\n! Total !! style=\"text-align:right\" | 5\n|}\n\n")
    );
}
