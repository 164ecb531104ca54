//! Holds the reader to the labelled posts in `tests/posts`, and tries it on text that nobody would post.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::{Post, PostReader, SentenceRead};
use crate::game::NationId;
use crate::loaded_game::LoadedGame;
use crate::orders::SubmittedOrder;
use crate::schema::name;
use crate::testing;

/// A post, and what a careful GM makes of it.
#[derive(Default)]
struct LabelledPost {
    style: String,
    nation: String,
    text: String,
    rows: Vec<String>,
    needs_question: bool,
}

/// How the reader did on the posts of one style.
#[derive(Debug, Default)]
struct Score {
    rows: usize,
    read: usize,
    offered: usize,
    /// These two count posts.
    wrong: usize,
    lost: usize,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/posts")
}

fn game(name: &str) -> LoadedGame {
    let path = folder().join(name);
    let loaded = match fs::read_to_string(&path) {
        Ok(case) => testing::load(&case),
        Err(_) => LoadedGame::open(&path),
    };
    loaded.unwrap_or_else(|problems| panic!("{}", testing::told(&problems)))
}

fn labelled(text: &str) -> LabelledPost {
    let (title, text) = text.split_once('\n').unwrap();
    let (style, nation) = title.split_once(' ').unwrap();
    let mut post = LabelledPost {
        style: style.into(),
        nation: nation.into(),
        ..LabelledPost::default()
    };
    for line in text.lines() {
        match line.strip_prefix("=> ") {
            Some(row) => post.rows.push(row.into()),
            None if line == "=?" => post.needs_question = true,
            None => post.text += &format!("{line}\n"),
        }
    }
    post
}

/// A row as the labels write it.
fn label(order: &SubmittedOrder) -> String {
    let turn = if order.is_standing { "every" } else { "" };
    let row = format!("{}|{turn}", order.cells.join("|"));
    row.trim_end_matches('|').into()
}

/// A row with its units in the order of the alphabet, since their order makes no difference.
fn sorted(row: &str) -> String {
    let mut cells: Vec<String> = row.split('|').map(String::from).collect();
    if let Some(cell) = cells.get_mut(1) {
        let mut units: Vec<&str> = cell.split("; ").collect();
        units.sort();
        *cell = units.join("; ");
    }
    cells.join("|")
}

/// Whether a row that was neither carried out nor offered was asked about. A listed sentence must have one of the
/// row's names, unless the post has none of them either, as where "the Emperor" stands for Austria.
fn is_asked_about(row: &str, post: &str, read: &[SentenceRead]) -> bool {
    let starts = |text: &str| -> Vec<String> {
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() > 1);
        words
            .map(|word| name::key(word).chars().take(4).collect())
            .collect()
    };
    let names: Vec<String> = row.split('|').skip(1).take(4).flat_map(starts).collect();
    let has_name = |text: &str| starts(text).iter().any(|word| names.contains(word));
    let mut listed = read.iter().filter(|it| it.why.is_some());
    listed.any(|it| has_name(&it.unread_text) || !has_name(post))
}

/// Adds a post to the score, and says what went wrong with it.
fn mark(post: &LabelledPost, read: &[SentenceRead], score: &mut Score) -> Option<&'static str> {
    let mut missing = post.rows.clone();
    let mut take = |order: &&SubmittedOrder| {
        let at = missing
            .iter()
            .position(|row| sorted(row) == sorted(&label(order)));
        at.map(|at| missing.remove(at)).is_some()
    };
    let certain = read.iter().flat_map(|it| &it.certain);
    let right = certain.clone().filter(&mut take).count();
    score.offered += read.iter().flat_map(|it| &it.likely).filter(take).count();
    score.rows += post.rows.len();
    score.read += right;
    let is_silent = post.needs_question && read.iter().all(|it| it.why.is_none());
    if right < certain.count() {
        score.wrong += 1;
        Some("a wrong order")
    } else if is_silent
        || !missing
            .iter()
            .all(|row| is_asked_about(row, &post.text, read))
    {
        score.lost += 1;
        Some("lost without a question")
    } else {
        None
    }
}

/// Reads a file of posts, and gives its scores by style and what went wrong. With `POSTS=1` and `--nocapture`, it shows
/// the scores, and each post that is not read in full.
fn try_file(
    name: &str,
    readers: &BTreeMap<&str, PostReader>,
) -> (BTreeMap<String, Score>, Vec<String>) {
    let is_shown = std::env::var_os("POSTS").is_some();
    let mut scores: BTreeMap<String, Score> = BTreeMap::new();
    let text = fs::read_to_string(folder().join(name))
        .unwrap()
        .replace("\r\n", "\n");

    let mut faults = vec![];
    for section in text.split("\ngame ").skip(1) {
        let mut parts = section.split("\n=== ");
        let reader = &readers[parts.next().unwrap()];
        for post in parts.map(labelled) {
            let nation: NationId = reader.game.find(&post.nation).unwrap();
            let read = reader.read(nation, &Post::new(&post.text));
            let fault = mark(&post, &read, scores.entry(post.style.clone()).or_default());
            let certain: usize = read.iter().map(|it| it.certain.len()).sum();
            let sentences: String = read.iter().map(told).collect();
            let told = format!(
                "{name}, {} {}\n{}{sentences}    labels: {:?}\n",
                post.style, post.nation, post.text, post.rows
            );
            if is_shown && certain < post.rows.len() {
                println!("MISSED {told}");
            }
            faults.extend(fault.map(|fault| format!("{fault}: {told}")));
        }
    }
    if is_shown {
        println!("SCORE of {name}: {scores:?}");
    }
    (scores, faults)
}

fn told(sentence: &SentenceRead) -> String {
    let [certain, likely] = [&sentence.certain, &sentence.likely]
        .map(|rows| rows.iter().map(label).collect::<Vec<_>>());
    format!(
        "    {} => {certain:?} {likely:?} {:?}\n",
        sentence.text, sentence.why
    )
}

#[test]
fn no_labelled_post_gives_a_wrong_order_or_loses_one() {
    let names = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = names.filter_map(|name| name.into_string().ok()).collect();
    names.sort();
    let game_names = names.extract_if(.., |name| {
        name.ends_with(".case") || name.ends_with(".xlsx")
    });
    let games: Vec<_> = game_names.map(|name| (game(&name), name)).collect();
    let hooks: Vec<_> = games
        .iter()
        .map(|(loaded, _)| loaded.abilities.hooks())
        .collect();
    let readers = games
        .iter()
        .zip(&hooks)
        .map(|((loaded, name), hooks)| (name.as_str(), PostReader::new(&loaded.game, &**hooks)));
    let readers = readers.collect();
    names.retain(|name| name.ends_with(".txt"));
    let (scores, faults): (Vec<_>, Vec<_>) =
        names.iter().map(|name| try_file(name, &readers)).unzip();
    let faults = faults.concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for (style, percent) in [("list", 90), ("loose", 70)] {
        let of_style = scores.iter().filter_map(|it| it.get(style));
        let read: usize = of_style.clone().map(|it| it.read).sum();
        let rows: usize = of_style.map(|it| it.rows).sum();
        assert!(
            100 * read >= percent * rows,
            "{read} of {rows} rows in {style} posts"
        );
    }
}

#[test]
fn an_exact_line_is_taken_as_typed_whatever_its_names() {
    let loaded = game("provinces.case");
    let hooks = loaded.abilities.hooks();
    let reader = PostReader::new(&loaded.game, &*hooks);
    let nation = loaded.game.find("Coalition").unwrap();
    let cell = "(not|if|\\[quote\\]|~~|\\*\\*|\\||\"|: |`|\n|\\PC){1,6}";
    testing::check(200, prop::array::uniform7(cell), |cells| {
        let names = [
            "Order", "Units", "From", "Place", "Target", "Count", "Options",
        ];
        let fields = names
            .iter()
            .zip(&cells)
            .map(|(name, cell)| format!("{name}: {}", serde_json::json!(cell)));
        let line = fields.collect::<Vec<_>>().join(" | ");
        let post = format!("```\nNation: Coalition\nTurn: 3\n{line}\n{line} | Turn: every\n```");
        let read = reader.read(nation, &Post::new(&post));
        assert!(read.iter().all(|it| it.why.is_none()), "{read:?}");
        let rows: Vec<&SubmittedOrder> = read.iter().flat_map(|it| &it.certain).collect();
        assert_eq!(
            rows.iter().map(|it| it.is_standing).collect::<Vec<_>>(),
            [false, true]
        );
        assert!(rows.iter().all(|it| it.cells.iter().eq(&cells)));
    });
}

/// The posts' own words and marks, and any others, in any order.
#[test]
fn no_text_makes_the_reader_panic_or_differ() {
    let posts = fs::read_to_string(folder().join("1.txt")).unwrap();
    let words: Vec<String> = posts
        .split_inclusive([' ', '\n', '|'])
        .map(String::from)
        .collect();
    let piece = prop_oneof![8 => prop::sample::select(words), 1 => "\\PC{0,3}", 1 => "[-~*\\[\\]<>:\"'.,#0-9k\n]{1,4}"];
    let text = prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat());
    let cases = std::env::var("POSTS_FUZZ").map_or(100, |cases| cases.parse().unwrap());
    for (name, nation) in [
        ("europe.xlsx", "France"),
        ("springtime.case", "Hungary"),
        ("isles.case", "Albion"),
    ] {
        let loaded = game(name);
        let hooks = loaded.abilities.hooks();
        let reader = PostReader::new(&loaded.game, &*hooks);
        let nation = loaded.game.find(nation).unwrap();
        testing::check(cases, &text, |text| {
            let read = || format!("{:?}", reader.read(nation, &Post::new(&text)));
            assert_eq!(read(), read());
        });
    }
}
