//! Goes down a post, and reads each line in the light of the heading that it stands under.

use super::author::Author;
use super::comments::is_lead_in;
use super::corrections::drop_recall;
use super::lines::{exact_reading, with_details_joined};
use super::markup::PostLine;
use super::meaning::{Meaning, PostTerm, Tone, WARNINGS, WordRole::*, has};
use super::reading::Reading;
use super::small_talk::{has_tone, has_word, is_first_person, is_pointer};
use super::statement::{LineContext, Statement};

/// A paragraph with so many words that the game does not know is role-play. So is one with half as many, if
/// it is in whole sentences.
const STORY_WORDS: usize = 10;
/// The most terms in a heading that is not marked as one, and in one that the lines under it are read after.
const LONGEST_HEADING: usize = 12;

struct PostOutline<'a> {
    author: &'a Author<'a>,
    statements: Vec<Statement>,
    /// What the lines under the last heading leave unsaid: "Recruit at Paris:".
    heading: Vec<PostTerm>,
    /// The statement that lists that heading, until a line turns out to need it.
    unused_heading: Option<usize>,
    /// The heading under which nothing is certain: "Next turn:".
    doubting: Option<DoubtingHeading>,
    /// The last heading said "Edit:".
    corrects: bool,
    has_orders: bool,
    /// How many lines have come since the last heading, if there has been one.
    lines_under_heading: Option<usize>,
}

struct DoubtingHeading {
    why: String,
    rank: Option<usize>,
    /// What stands under it is for a later turn, and so is no second thought about this one.
    is_later: bool,
}

/// The statements of a post, in order.
pub fn statements(author: &Author, lines: &[PostLine]) -> Vec<Statement> {
    let (lines, mut all_terms) = with_details_joined(author, lines);
    if let Some(first) = lines.iter().position(|line| !line.text.is_empty()) {
        drop_recall(author, &mut all_terms[first]);
    }
    let paragraphs = lines
        .iter()
        .zip(&all_terms)
        .filter(|(line, _)| is_paragraph(line));
    let has_story = paragraphs
        .map(|(_, terms)| strange_words(terms))
        .sum::<usize>()
        >= STORY_WORDS;

    let mut outline = PostOutline {
        author,
        statements: vec![],
        heading: vec![],
        unused_heading: None,
        doubting: None,
        corrects: false,
        has_orders: false,
        lines_under_heading: None,
    };
    let last_line = lines.iter().rposition(|line| !line.text.is_empty());
    for (index, (line, terms)) in lines.iter().zip(&all_terms).enumerate() {
        let first = outline.statements.len();
        if let Some(reading) = exact_reading(author, line) {
            outline.statements.push(Statement {
                text: line.text.clone(),
                readings: vec![reading],
                ..Statement::default()
            });
        } else if terms
            .iter()
            .all(|term| term.typed == "-" || term.typed == "=")
        {
            outline.pass_gap();
            continue;
        } else {
            // A name by itself may be the next heading, and so is not read after the name in the last.
            if !line.is_item
                && !terms
                    .iter()
                    .any(|term| term.is_type() || term.number().is_some())
                && terms
                    .iter()
                    .filter(|term| is_telling(term))
                    .map(PostTerm::is_name)
                    .eq([true])
            {
                outline.heading.retain(|term| !term.is_name());
            }
            let is_among_story =
                has_story && is_paragraph(line) && outline.lines_under_heading.is_none();
            let is_polished = is_paragraph(line) && !line.text.starts_with(char::is_lowercase);
            let fewest = if is_polished {
                STORY_WORDS / 2
            } else {
                STORY_WORDS
            };
            outline.read_line(
                index,
                line,
                terms,
                is_among_story || strange_words(terms) >= fewest,
            );
            let is_last = Some(index) == last_line;
            if !is_last && outline.take_heading(line, terms, first) {
                continue;
            }
        }
        outline.finish_line(index, line, first);
    }
    outline.statements
}

/// Whether a term of a heading says something about the orders under it.
fn is_telling(term: &PostTerm) -> bool {
    term.is_order() || term.is_name() || term.is(Every) || term.is_option()
}

/// Whether a heading may be about the lines above it too: "Or:", "Ignore that, and do this:".
fn looks_back(terms: &[PostTerm]) -> bool {
    #[rustfmt::skip]
    const OTHERWISE: &[&str] = &[
        "or", "otherwise", "else", "unless", "except", "alternatively", "alternative", "not", "but", "failing that",
        "if not", "provided", "providing",
    ];
    has(terms, &[Withdrawal, Draft])
        || has_word(terms, OTHERWISE)
        || has(terms, WARNINGS) && terms.iter().any(is_pointer)
}

fn is_paragraph(line: &PostLine) -> bool {
    !line.is_item && line.text.ends_with(['.', '!', '"', '”'])
}

/// How many words there are that no order has, apart from those of chat about life outside the game.
fn strange_words(terms: &[PostTerm]) -> usize {
    // Role-play is told of others, or by a "we".
    let mut unquoted = terms
        .iter()
        .take_while(|term| !term.typed.starts_with(['"', '“']));
    if unquoted.any(is_first_person) {
        return 0;
    }
    let is_chat = |piece: &&[PostTerm]| has_tone(piece, Tone::Chat) || has(piece, &[Courtesy]);
    let pieces = terms.split(|term| term.is_any(&[Stop, Question, Comma]));
    let others = pieces.filter(|piece| !is_chat(piece)).flatten();
    others
        .filter(|term| term.is_unknown() || term.is(Past))
        .count()
}

/// The sentences of a line, each with the marks that end it.
fn sentences(terms: &[PostTerm]) -> impl Iterator<Item = &[PostTerm]> {
    let is_end = |term: &PostTerm| term.is_any(&[Stop, Question]);
    terms.chunk_by(move |term, next| !is_end(term) || is_end(next))
}

impl PostOutline<'_> {
    /// A blank line ends a list.
    fn pass_gap(&mut self) {
        if self.lines_under_heading.is_some_and(|lines| lines > 0) {
            self.heading.clear();
            self.lines_under_heading = None;
            self.corrects = false;
        }
    }

    fn read_line(&mut self, index: usize, line: &PostLine, terms: &[PostTerm], is_story: bool) {
        let first = self.statements.len();
        let follows_order = self
            .statements
            .last()
            .is_some_and(|it| it.line + 1 == index && it.is_certain());
        // The doubt of "Next turn: this. And that." holds to the end of the line.
        let mut label_doubt: Option<String> = None;
        for sentence in sentences(terms) {
            let last = self.statements[first..].last();
            let context = LineContext {
                line: &line.text,
                heading: &self.heading,
                earlier: last
                    .or(self.statements.last().filter(|_| follows_order))
                    .and_then(|last| last.readings.last()),
                is_story,
            };
            let mut statement = Statement::read(self.author, sentence, context);
            if sentence[0].is(And) && last.is_some_and(Statement::may_go_on) {
                statement.doubt("it goes on from a sentence that is not certain");
            }
            if let Some(why) = &label_doubt {
                statement.doubt(why);
            }
            if is_story {
                statement.doubt("it is told as part of a story");
            }
            if let Some(colon) = sentence.iter().position(|term| term.typed == ":")
                && self.casts_doubt(&sentence[..colon], true)
            {
                let label = &line.text[sentence[0].span.start..sentence[colon].span.end];
                label_doubt = Some(format!("it comes after \"{}\"", super::excerpt(label)));
            }
            self.statements.push(statement);
        }
    }

    /// Applies the heading to the statements of a line, from the `first`.
    fn finish_line(&mut self, index: usize, line: &PostLine, first: usize) {
        self.lines_under_heading = self.lines_under_heading.map(|lines| lines + 1);
        for statement in &mut self.statements[first..] {
            statement.line = index;
            statement.number = line.number;
            statement.is_listed = line.is_item;
            statement.corrects |= self.corrects;
            if let Some(heading) = &self.doubting {
                statement.doubt(&heading.why);
                if heading.is_later && statement.is_listed && !statement.corrects {
                    statement.unsure.clear();
                }
            }
            self.has_orders |= statement.readings.iter().any(Reading::is_certain);
        }
        if self.statements[first..].iter().any(|it| it.used_heading)
            && let Some(heading) = self.unused_heading.take()
        {
            self.statements[heading] = Statement::default();
        }
    }

    /// Takes a line that has just been read for a heading, if it is one.
    fn take_heading(&mut self, line: &PostLine, terms: &[PostTerm], first: usize) -> bool {
        let has_colon = line.text.ends_with(':');
        let is_marked = has_colon || line.rank.is_some();
        let is_open = !line.is_item && !terms[terms.len() - 1].is_any(&[Stop, Question]);
        let Some(last) = sentences(terms).last() else {
            return false;
        };
        let is_alone = last.len() == terms.len();
        let gives_orders = self
            .statements
            .last()
            .is_some_and(|it| it.is_certain() && !it.readings.is_empty());
        if gives_orders && !(has_colon && self.statements[first].used_heading)
            || !is_marked && !is_open
        {
            return false;
        }
        let is_short = is_alone && terms.len() <= LONGEST_HEADING;
        let has_order = last.iter().any(PostTerm::is_order)
            && last.iter().any(|term| term.is_force() || term.is_type());
        let opens_condition = last
            .iter()
            .find(|term| !term.is_idle())
            .is_some_and(|term| term.is(Condition));
        let has_readings = self
            .statements
            .last()
            .is_some_and(|it| !it.readings.is_empty());
        let mut unconditional = last.iter().take_while(|term| !term.is(Condition));
        let is_offer = has(last, &[Condition])
            && unconditional
                .clone()
                .any(|term| ["Peace", "Ally", "Pay"].iter().any(|it| term.means(it)))
            && unconditional.any(PostTerm::is_nation);
        let is_title = is_short && !is_offer && !has_order && !has_readings;

        if self.casts_doubt(last, has_colon)
            && (is_marked || is_title || opens_condition && !has_order)
        {
            self.doubting = Some(DoubtingHeading {
                why: format!("it stands under \"{}\"", super::excerpt(&line.text)),
                rank: line.rank,
                is_later: has(last, &[Later]) && !has(last, &[Condition, Correction]),
            });
            if !is_marked {
                // It may as well be an afterthought to the line before.
                self.lines_under_heading = Some(0);
                return false;
            }
            self.start_heading(terms, first, false);
            return true;
        }
        let said = terms
            .iter()
            .filter(|term| !term.is_idle() && !self.author.is_itself(term));
        let is_one_word = said.count() <= 1 && !has(terms, WARNINGS) && !has(terms, &[Gm]);
        let is_understood = !terms.iter().any(PostTerm::is_unknown);
        let is_posts_title = first == 0
            && is_title
            && (has(terms, &[Now]) || terms.iter().any(|it| self.author.is_itself(it)));
        let is_opening = is_title
            && is_understood
            && terms.iter().any(PostTerm::is_order)
            && !has(terms, WARNINGS)
            && !has(terms, &[Gm, Past, Nothing]);
        if !(is_marked && is_alone
            || is_opening
            || is_one_word && is_understood
            || is_posts_title && !terms.iter().any(PostTerm::is_order))
        {
            return false;
        }
        let has_lines = self.lines_under_heading != Some(0);
        self.doubting.take_if(|doubting| {
            let is_as_high = line
                .rank
                .is_some_and(|rank| doubting.rank.is_none_or(|own| rank <= own));
            has_lines && (is_as_high || has(terms, &[Now]) && is_marked)
        });
        self.start_heading(terms, first, is_short && is_understood);
        true
    }

    /// Whether what follows some terms may not be meant as it reads. `leads_in` if they end in a colon.
    fn casts_doubt(&self, terms: &[PostTerm], leads_in: bool) -> bool {
        let is_other_nation = |term: &PostTerm| {
            term.is_nation() && !term.is_force() && !term.is_place() && !self.author.is_itself(term)
        };
        let is_strange =
            terms.iter().any(PostTerm::is_unknown) && !has(terms, &[Now]) && !is_lead_in(terms);
        let is_treaty = terms.iter().any(PostTerm::is_order);
        // An apology casts no doubt, whatever is in it: "My orders, sorry for my English".
        let apology = terms
            .iter()
            .position(|term| term.is(Courtesy) && !term.typed.ends_with("if"));
        let terms = &terms[..apology
            .filter(|_| has(terms, &[Now]))
            .unwrap_or(terms.len())];
        has(terms, &[Hedge, Later, Condition, Draft, Talk])
            || terms.iter().any(is_other_nation) && !is_treaty
            || leads_in && (is_strange || has(terms, WARNINGS) || has(terms, &[Past, Courtesy]))
    }

    /// Starts a new list. With `is_prefix`, its lines are read after the heading's terms.
    fn start_heading(&mut self, terms: &[PostTerm], first: usize, is_prefix: bool) {
        let is_nested = self.lines_under_heading == Some(0) || self.statements[first].used_heading;
        let is_same_kind = |old: &PostTerm| {
            terms
                .iter()
                .any(|new| new.is_order() && old.is_order() || new.is_name() && old.is_name())
        };
        // "Recruit:" goes on to hold over "Paris:" and "Lyon:", and "Standing orders:" over what is next under it.
        let keeps_order =
            terms.iter().any(PostTerm::is_name) && !terms.iter().any(PostTerm::is_order);
        self.heading.retain(|old| {
            !is_same_kind(old) && is_telling(old) && (is_nested || keeps_order && !old.is_name())
        });
        let orders = terms.iter().filter(|term| term.is_order()).count();
        let tells = terms
            .iter()
            .any(|term| is_telling(term) && !self.author.is_itself(term));
        // "Munich, spring 1701" says only where the post was written.
        let is_dateline = orders == 0
            && terms.iter().any(|term| {
                term.is(Now)
                    && term.typed.ends_with(char::is_numeric)
                    && !term.typed.to_lowercase().starts_with('t')
            });
        if is_prefix && tells && !is_dateline && orders <= 1 && self.heading.len() < LONGEST_HEADING
        {
            let said = terms
                .iter()
                .filter(|term| !term.is_idle() && !self.author.is_itself(term));
            self.heading.extend(said.cloned());
        }
        if let Some(last) = self.heading.last() {
            let mut link = last.clone();
            link.settle(Meaning::Grammar(Link));
            link.typed = ":".into();
            self.heading.push(link);
        }
        self.corrects = has(terms, &[Correction]) && self.has_orders;
        self.lines_under_heading = Some(0);

        // A heading is listed only if it may hold an order that no line under it takes up.
        let is_named = |term: &PostTerm| term.is_name() && !self.author.is_itself(term);
        let may_matter = terms.iter().any(is_named)
            || has(terms, &[Gm, Withdrawal])
            || orders > 0 && (!is_prefix || has(terms, &[It, All, There]));
        self.unused_heading = (may_matter && is_prefix).then_some(first);
        if !may_matter {
            self.statements.truncate(self.statements.len() - 1);
        }
        for statement in &mut self.statements[first..] {
            statement.doubt("it is a heading");
            statement.is_listed = true;
            statement
                .unsure
                .retain(|terms| terms.iter().any(PostTerm::is_order) || looks_back(terms));
        }
    }
}
