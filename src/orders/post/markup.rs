//! Takes the markdown and BBCode off a post, with whatever is quoted or struck out.

use super::bullets::{bare_numbers, number_of, without_bullet};
use super::exact::{self, ExactLine};
use super::token::STRUCK;

/// The tags whose text is not the player's own word.
const HIDING_TAGS: [&str; 5] = ["quote", "blockquote", "s", "strike", "del"];
#[rustfmt::skip]
const PLAIN_TAGS: &[&str] = &[
    "b", "i", "u", "list", "olist", "ulist", "img", "ul", "ol", "li", "*", "spoiler", "ispoiler", "hide", "code", "pre", "center", "centre", "left",
    "right", "indent", "size", "color", "colour", "font", "url", "table", "tr", "td", "th", "hr", "h1", "h2", "h3", "heading",
    "box", "align", "user", "sub", "sup", "plain",
];
const LONGEST_TAG: usize = 200;
/// The rank of a heading that is only in bold or underlined. One with `#` has as many as it has of those.
const BOLD_RANK: usize = 7;

/// A line of a post, with no markup.
#[derive(Debug, Clone, Default)]
pub struct PostLine {
    pub text: String,
    /// It had a bullet or a number.
    pub is_item: bool,
    pub number: Option<i64>,
    /// How high a heading it was marked as, from 1.
    pub rank: Option<usize>,
    pub exact: Option<ExactLine>,
}

/// What is open at some point of a post.
#[derive(Default)]
struct OpenMarkup {
    hiding_tags: usize,
    is_struck: bool,
    /// Discord's `>>>` quotes all that follows.
    is_quoted: bool,
}

/// The lines of a post, blank ones too. After them comes whatever a quote or a strike that is never closed hides.
pub fn lines(post: &str) -> Vec<PostLine> {
    let post = post
        .replace("\r\n", "\n")
        .replace(STRUCK, "")
        .replace("&#x200B;", "")
        .replace("&nbsp;", " ")
        .replace("&amp;", "&")
        .replace("&gt;", ">");
    let quotes_are_bullets = quotes_are_bullets(&post);
    let starred_lines = post
        .lines()
        .map(str::trim)
        .filter(|typed| is_starred(typed))
        .count();
    let mut open = OpenMarkup::default();
    let mut lines: Vec<PostLine> = vec![];
    let mut hidden: Vec<&str> = vec![];
    for typed in post.split(['\n', '\r', '\u{2028}']).map(str::trim) {
        let typed = if quotes_are_bullets {
            typed.trim_start_matches(['>', ' '])
        } else {
            typed
        };
        open.is_quoted |= typed.starts_with(">>>");
        let exact = exact::read(typed).filter(|_| !open.hides());
        if exact.is_some() {
            lines.push(PostLine {
                text: typed.to_owned(),
                exact,
                ..PostLine::default()
            });
        } else if !typed.starts_with('>') && !open.is_quoted {
            let is_correction = starred_lines == 1 && is_starred(typed) && !lines.is_empty();
            let opening = if is_correction { "I meant " } else { "" };
            lines.extend(
                open.strip(&format!("{opening}{typed}"))
                    .split('\n')
                    .map(line),
            );
        } else {
            // It only said whose words these are.
            lines.pop_if(|above| above.text.ends_with(" wrote:") || above.text.ends_with(" said:"));
        }
        if open.hides() {
            hidden.push(typed);
        } else {
            hidden.clear();
        }
    }
    lines.retain(|line| !is_forum_footer(&line.text));
    take_bare_numbers(&mut lines);
    let mut lines = join_fields(lines);
    // The player may only have forgotten to close it, so it is asked about.
    if !hidden.is_empty() {
        lines.push(PostLine::default());
        lines.push(line("quoted or struck out, perhaps:"));
        let hidden = hidden.into_iter().map(|typed| typed.replace("~~", ""));
        lines.extend(hidden.map(|typed| line(typed.trim_start_matches('>'))));
    }
    lines
}

/// Whether a post is a list that is only set off with `>`, under a title or with no space after each. One that quotes has
/// an answer too.
fn quotes_are_bullets(post: &str) -> bool {
    let is_heading = |typed: &str| line(typed).rank.is_some() && !typed.ends_with(['.', '!', '?']);
    let mut lines = post
        .lines()
        .map(str::trim)
        .filter(|typed| !typed.is_empty());
    let is_bullet = |typed: &str| {
        typed
            .strip_prefix('>')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    };
    if lines.clone().count() > 2 && lines.clone().all(is_bullet) {
        return true;
    }
    let title = lines.next().unwrap_or_default();
    let has_date = title.contains(|c: char| c.is_ascii_digit())
        && title.split(' ').count() <= 6
        && !title.ends_with(['.', '!', '?', ':']);
    if let Some(title) = title.strip_prefix(">>>") {
        return is_heading(title.trim());
    }
    (is_heading(title) || has_date && !title.starts_with('>') && lines.clone().count() > 1)
        && lines
            .clone()
            .next_back()
            .is_some_and(|last| last.starts_with('>'))
        && lines.all(|typed| typed.starts_with('>') || is_heading(typed))
}

/// Whether a line has one star, at its start or its end. In chat, that corrects the line above, unless it is a bullet.
fn is_starred(typed: &str) -> bool {
    typed.matches('*').count() == 1
        && (typed.starts_with('*') && !typed.starts_with("* ") || typed.ends_with('*'))
}

/// Whether a line is one that a forum or a phone adds by itself.
fn is_forum_footer(text: &str) -> bool {
    [
        "Last edited by ",
        "Last edited: ",
        "Last edited on ",
        "Edited by ",
        "Sent from my ",
    ]
    .iter()
    .any(|start| text.starts_with(start))
}

fn take_bare_numbers(lines: &mut [PostLine]) {
    let texts = lines
        .iter()
        .map(|line| if line.is_item { "" } else { &line.text[..] });
    for (index, number, text) in bare_numbers(&texts.collect::<Vec<_>>()) {
        let line = &mut lines[index];
        (line.is_item, line.number, line.text) = (true, Some(number), text);
    }
}

/// Makes one line of an order that has a line for each of its fields.
fn join_fields(lines: Vec<PostLine>) -> Vec<PostLine> {
    let mut joined: Vec<PostLine> = vec![];
    for line in lines {
        match joined.last_mut() {
            Some(last)
                if matches!(last.exact, Some(ExactLine::Order { .. }))
                    && exact::is_field(&line.text) =>
            {
                last.text = format!("{} | {}", last.text, line.text);
                last.exact = exact::read(&last.text);
            }
            _ => joined.push(line),
        }
    }
    joined
}

impl OpenMarkup {
    fn hides(&self) -> bool {
        self.hiding_tags > 0 || self.is_struck || self.is_quoted
    }

    /// A line without its tags, and without what they hide. A tag may start another line.
    fn strip(&mut self, typed: &str) -> String {
        let mut kept = String::new();
        let mut rest = typed;
        while let Some(letter) = rest.chars().next() {
            let mut length = letter.len_utf8();
            if rest.starts_with("~~") {
                length = rest.len() - rest.trim_start_matches('~').len();
                // A longer run is a rule across the page.
                self.is_struck ^= length == 2;
                kept.extend((length == 2 && !self.hides()).then_some(STRUCK));
            } else if let Some((tag, name)) = tag(rest) {
                length = tag.len();
                self.pass_tag(tag, &name, &mut kept);
            } else if let Some(emoji) =
                emoji(rest).filter(|_| !kept.ends_with(char::is_alphanumeric))
            {
                length = emoji.len();
                let says_no = [":x:", ":no_", ":question"]
                    .iter()
                    .any(|start| emoji.starts_with(start));
                kept.extend((!self.hides()).then_some(if says_no { '❓' } else { '☺' }));
            } else if rest.starts_with("http://") || rest.starts_with("https://") {
                length = rest
                    .find([' ', '[', ']', ')', '<', '>'])
                    .unwrap_or(rest.len());
            } else if rest[length..].starts_with('\u{336}') || letter == '\u{336}' {
                kept.push(STRUCK);
            } else if !self.hides() {
                kept.push(letter);
            }
            rest = &rest[length..];
        }
        kept
    }

    fn pass_tag(&mut self, tag: &str, name: &str, kept: &mut String) {
        let closes = tag[1..].starts_with('/');
        if HIDING_TAGS.contains(&name) {
            self.hiding_tags = match closes {
                true => self.hiding_tags.saturating_sub(1),
                false => self.hiding_tags + 1,
            };
            kept.extend((!self.hides() && !name.ends_with("quote")).then_some(STRUCK));
            return;
        }
        let title = tag[..tag.len() - 1].split_once('=').map(|(_, title)| title);
        match (name, title) {
            _ if self.hides() => {}
            ("*" | "li", _) if !closes => kept.push_str("\n- "),
            ("b" | "u" | "h1" | "h2" | "h3" | "heading", _) => kept.push_str("**"),
            ("td" | "th", _) if closes => kept.push_str(" | "),
            ("spoiler" | "box", Some(title)) => {
                kept.extend(["\n**", title.trim_matches('"'), "**\n"]);
            }
            ("tr" | "list" | "spoiler", _) => kept.push('\n'),
            _ => {}
        }
    }
}

/// The name of an emoji that some text starts with: `:crossed_swords:`.
fn emoji(text: &str) -> Option<&str> {
    let letters = text
        .strip_prefix(':')?
        .bytes()
        .take_while(|&byte| byte.is_ascii_lowercase() || byte == b'_')
        .count();
    text.get(..letters + 2)
        .filter(|emoji| letters > 0 && emoji.ends_with(':'))
}

/// The BBCode or HTML tag that some text starts with, and its name.
fn tag(text: &str) -> Option<(&str, String)> {
    let close = match text.as_bytes().first()? {
        b'[' => b']',
        b'<' => b'>',
        _ => return None,
    };
    let end = text
        .bytes()
        .take(LONGEST_TAG)
        .position(|byte| byte == close)?;
    let inside = text[1..end].trim_start_matches('/');
    let name = inside.split(['=', ' ']).next()?.to_lowercase();
    // "[left flank]" is not a tag.
    let is_whole = inside.len() == name.len() || inside.contains('=');
    let is_known = HIDING_TAGS.contains(&name.as_str()) || PLAIN_TAGS.contains(&name.as_str());
    (is_known && is_whole).then(|| (&text[..=end], name))
}

/// Takes off a line's emphasis, and its bullet or its mark as a heading.
fn line(typed: &str) -> PostLine {
    let typed = typed.trim();
    let is_fence = typed.starts_with("```") && typed[3..].chars().all(char::is_alphabetic);
    if is_fence && typed.len() <= "```markdown".len() {
        return PostLine::default();
    }
    let hashes = typed.len() - typed.trim_start_matches('#').len();
    let is_bold = ["**", "__"]
        .iter()
        .any(|mark| typed.starts_with(mark) && typed.trim_end_matches(':').ends_with(mark));
    let rank = match hashes {
        1.. if typed[hashes..].starts_with(' ') => Some(hashes),
        _ => is_bold.then_some(BOLD_RANK),
    };
    let bare = without_emphasis(typed.trim_start_matches("-# "));
    let bare = bare.trim_start_matches('#').trim();
    let text = without_bullet(bare, hashes > 0 && rank.is_none());
    let label = &bare[..bare.len() - text.len()];
    let text = text.replacen("[ ]", "☐", 1).replacen("[x]", "", 1);
    let text = text.trim().to_owned();
    let starts_with_emoji =
        text.starts_with(|c: char| c > '\u{25ff}' && c != STRUCK && !c.is_alphanumeric());
    PostLine {
        is_item: text.len() < bare.len()
            || typed.starts_with("* ")
            || typed.starts_with('|')
            || starts_with_emoji,
        number: number_of(label),
        rank,
        exact: exact::read(&text),
        text,
    }
}

fn without_emphasis(typed: &str) -> String {
    let typed = typed.replace("||", "").replace("__", "");
    let mut kept = String::new();
    for (at, letter) in typed.char_indices() {
        let is_times = || {
            let is_single = !typed[at + 1..].starts_with('*');
            is_single
                && kept.trim_end().ends_with(|c: char| c.is_ascii_digit())
                && at + 1 < typed.len()
        };
        if !"*`\\".contains(letter) || letter == '*' && is_times() {
            kept.push(letter);
        }
    }
    kept
}
