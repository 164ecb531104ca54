//! The figures and rolls that a reader may see.

use std::borrow::Cow;

use foldhash::HashMap;

use super::battles::{SeenBattle, UNKNOWN};
use super::{ReportReader, View};
use crate::game::{ID_MARK, RowId, UnitId, unit};
use crate::schema::{Basis, Decimal, Source, Text};
use crate::turn::dice::{Owner, Roll, Stream};
use crate::turn::{About, Amount, Die, Figure, Line, Op, Working};

/// A figure, with as much of its working as the reader may see.
pub struct FigureRow<'a> {
    /// The reader's own number for its battle.
    pub battle: Option<usize>,
    pub place: &'a str,
    pub nation: &'a str,
    /// A unit's ID, or what the reader knows the unit as.
    pub subject: &'a str,
    /// For matching it with the same row's other figures and rolls. It is never shown.
    pub row: Option<UnitId>,
    /// The unit's name, or else its type.
    pub unit: Text,
    pub unit_type: &'a str,
    pub phase: &'a str,
    /// For anybody but the GM it has only the lines that change it, and they cite no cell or script.
    pub figure: Cow<'a, Figure>,
}

/// One roll.
pub struct RollRow<'a> {
    pub battle: Option<usize>,
    /// Whose roll it is, outside battles.
    pub nation: Option<&'a str>,
    pub label: String,
    /// The parts of the label that say what it was for, and which unit rolled.
    pub what: Cow<'a, str>,
    pub subject: &'a str,
    /// As [`FigureRow::row`].
    pub row: Option<UnitId>,
    pub die: Die,
    pub result: i64,
    /// The stream and the position in it, where the reader may check the roll against the published key.
    pub drawn_at: Option<(&'a str, u64)>,
    /// How the GM decided the result, if the dice did not.
    pub set_by: Option<&'static str>,
    /// What it needed, in words, if that was kept.
    pub need: &'a str,
}

/// A remark on a unit or a side in a battle.
pub struct RemarkRow<'a> {
    /// Whom it is about, as a figure with no lines.
    pub who: FigureRow<'a>,
    pub text: String,
}

/// Stand-ins for other nations' assigned IDs, whose numbers count hidden rows too.
#[derive(Default)]
pub(super) struct IdAliases(HashMap<Text, Text>);

impl View<'_> {
    /// The figures of the reader's battles, then those of its own nation outside them.
    pub fn figures(&self) -> impl Iterator<Item = FigureRow<'_>> {
        let in_battles = self
            .sights
            .iter()
            .flat_map(|sight| self.figures_of_battle(sight.number));
        let others = self
            .known_nations()
            .flat_map(|nation| &self.facts.nations[nation.index()].sums.workings);
        in_battles.chain(others.map(|working| self.figure_row(working, None, false)))
    }

    /// The figures of the battle that the reader knows by this number.
    pub fn figures_of_battle(&self, number: usize) -> impl Iterator<Item = FigureRow<'_>> {
        let sight = self.sights.get(number.wrapping_sub(1));
        let sight = sight.filter(|_| self.sees_sums());
        sight
            .into_iter()
            .flat_map(move |sight| self.figures_in(sight))
    }

    fn figures_in<'v>(&'v self, sight: &'v SeenBattle) -> impl Iterator<Item = FigureRow<'v>> {
        let workings = &sight.sums.workings;
        let mut units = workings.iter().filter_map(|working| working.about.unit);
        let has_hidden_figures = units.any(|unit| sight.hides(unit));
        let shown = workings
            .iter()
            .filter(|working| self.may_show(working, sight));
        shown.map(move |working| self.figure_row(working, Some(sight), has_hidden_figures))
    }

    /// The remarks on the battle that the reader knows by this number. They count units and hits, so there are
    /// none where the reader cannot see all who fought.
    pub fn remarks_of_battle(&self, number: usize) -> Vec<RemarkRow<'_>> {
        let sight = self.sights.get(number.wrapping_sub(1));
        let Some(sight) =
            sight.filter(|it| it.hidden.is_empty() && self.reader != ReportReader::Public)
        else {
            return vec![];
        };
        let mut rows = vec![];
        for remark in &sight.sums.remarks {
            let text = match &remark.cause {
                _ if remark.is_private && !self.knows_all_of(remark.about.nation) => continue,
                Some((ability, at)) if self.reader == ReportReader::Gm => {
                    format!("{}, {ability} ({at})", remark.text)
                }
                _ => self.aliases(sight).rename(&remark.text).into_owned(),
            };
            let who = self.row_about(&remark.about, Some(sight), Cow::default());
            rows.push(RemarkRow { who, text });
        }
        rows
    }

    /// The rolls of the reader's battles, then those of its own nation outside them.
    pub fn rolls(&self) -> impl Iterator<Item = RollRow<'_>> {
        let sights = self.sights.iter().filter(|_| self.sees_sums());
        let in_battles = sights.flat_map(move |sight| self.rolls_in(sight));
        let own = self
            .known_nations()
            .flat_map(|nation| &self.facts.nations[nation.index()].sums.rolls);
        let gm = self
            .facts
            .gm_rolls
            .iter()
            .filter(|_| self.reader == ReportReader::Gm);
        in_battles.chain(own.chain(gm).map(|roll| self.roll_row(roll, None)))
    }

    fn rolls_in<'v>(&'v self, sight: &'v SeenBattle) -> impl Iterator<Item = RollRow<'v>> {
        let shown = sight.sums.rolls.iter().filter(move |roll| match roll.unit {
            Some((unit, _)) => !sight.hides(unit),
            // A roll that is no unit's may name a hidden nation or its leader.
            None => sight.unknown.is_empty(),
        });
        shown.map(move |roll| self.roll_row(roll, Some(sight)))
    }

    /// Whether the reader gets Workings and Dice at all.
    pub fn sees_sums(&self) -> bool {
        self.reader != ReportReader::Public || self.rules().public_workings
    }

    fn may_show(&self, Working { about, figure }: &Working, sight: &SeenBattle) -> bool {
        if sight.unknown.contains(&about.nation) {
            return false;
        }
        match (about.unit, about.battle) {
            (Some(unit), _) => !sight.hides(unit) && self.sees(unit, about.nation),
            // A whole side's figure counts its hidden units too. Its losses are told anyway.
            (None, Some((_, role))) if about.unit_type.is_none() => {
                !sight.side_hides[role as usize] || figure.name == "losses"
            }
            _ => true,
        }
    }

    /// `has_hidden_figures` says that hidden units had figures of their own, which this one may draw on.
    fn figure_row<'v>(
        &'v self,
        working: &'v Working,
        sight: Option<&'v SeenBattle>,
        has_hidden_figures: bool,
    ) -> FigureRow<'v> {
        let Working { about, figure } = working;
        let figure = match self.reader {
            ReportReader::Gm => Cow::Borrowed(figure),
            _ if has_hidden_figures && draws_on_the_field(figure) => {
                let label = "in all (hidden forces took part, so the sum is not shown)";
                Cow::Owned(Figure::of(figure.name, Amount::new(figure.value(), label)))
            }
            _ => Cow::Owned(for_others(figure, sight.map(|sight| self.aliases(sight)))),
        };
        self.row_about(about, sight, figure)
    }

    fn row_about<'v>(
        &'v self,
        about: &'v About,
        sight: Option<&'v SeenBattle>,
        figure: Cow<'v, Figure>,
    ) -> FigureRow<'v> {
        let unit_type = about.unit_type.map_or("", |kind| self.game.name(kind));
        let own_name = about.unit.map(|unit| self.game.get(unit, unit::NAME));
        let own_name = own_name.filter(|name| !name.is_empty());
        let place = match sight {
            Some(sight) => sight.battle.site.as_str(),
            None => about.place.map_or("", |place| self.game.name(place)),
        };
        FigureRow {
            battle: sight.map(|sight| sight.number),
            place,
            nation: self.game.name(about.nation),
            subject: about.unit.map_or("", |unit| self.subject(unit, sight)),
            row: about.unit,
            unit_type,
            unit: own_name.unwrap_or_else(|| unit_type.into()),
            phase: &about.phase,
            figure,
        }
    }

    fn roll_row<'v>(&'v self, roll: &'v Roll, sight: Option<&'v SeenBattle>) -> RollRow<'v> {
        let Stream {
            name: stream,
            owner,
        } = &self.record.streams[roll.stream.0];
        let stream = stream.as_str();
        let row = roll.unit.map(|(unit, _)| unit);
        let mut what = roll.what.as_str().into();
        let mut label = self.record.label(roll, |unit| self.subject(unit, sight));
        if let Some(sight) = sight.filter(|_| self.reader != ReportReader::Gm) {
            if !sight.unknown.is_empty() {
                // The stream's name gives the target away.
                label.replace_range(
                    ..stream.len(),
                    &format!("Battle {}, against {UNKNOWN}", sight.number),
                );
            }
            if roll.what.contains(ID_MARK) {
                label = self.aliases(sight).rename(&label).into_owned();
                what = self.aliases(sight).rename(&roll.what);
            }
        }
        // The gaps between positions would count the rolls of hidden units.
        let is_checkable = sight.is_some_and(|sight| sight.hidden.is_empty());
        let is_fixed = self.fixed_dice().is_some();
        RollRow {
            battle: sight.map(|sight| sight.number),
            nation: if let Owner::Nation(nation) = owner {
                Some(self.game.name(*nation))
            } else {
                None
            },
            label,
            what,
            subject: row.map_or("", |unit| self.subject(unit, sight)),
            row,
            die: roll.die,
            result: roll.result,
            need: &roll.need,
            drawn_at: is_checkable.then_some((stream, roll.position)),
            set_by: if roll.is_thrown {
                Some("Rolls sheet")
            } else {
                is_fixed.then_some("Dice setting")
            },
        }
    }

    /// What the reader knows a unit as: its ID, or a stand-in for one that it may not know.
    fn subject<'v>(&'v self, unit: UnitId, sight: Option<&'v SeenBattle>) -> &'v str {
        let id = self.game.name(unit);
        let before = self.facts.played.before;
        // A row that has changed hands may have a new ID, and it fought under the old.
        let had_id = unit.index() < before.all::<UnitId>().len() && !before.name(unit).is_empty();
        if had_id && self.knows_all_of(before.nation_of(unit)) {
            return before.name(unit);
        }
        if self.knows_id(unit) {
            return id;
        }
        sight
            .and_then(|sight| self.aliases(sight).0.get(id))
            .map_or("a unit", Text::as_str)
    }

    /// Whether the reader may know a unit's ID. One that the run assigned counts hidden rows too.
    fn knows_id(&self, unit: UnitId) -> bool {
        self.knows_all_of(self.game.nation_of(unit)) || !self.game.has_assigned_id(unit)
    }

    /// Numbers the rows that the reader sees in a battle, and whose IDs it may not know.
    fn aliases<'v>(&self, sight: &'v SeenBattle) -> &'v IdAliases {
        sight.aliases.get_or_init(|| self.make_aliases(sight))
    }

    fn make_aliases(&self, sight: &SeenBattle) -> IdAliases {
        let with_figures = sight
            .sums
            .workings
            .iter()
            .filter_map(|working| working.about.unit);
        let with_rolls = sight
            .sums
            .rolls
            .iter()
            .filter_map(|roll| Some(roll.unit?.0));
        let mut aliases = HashMap::default();
        for unit in sight.units().chain(with_figures).chain(with_rolls) {
            let id = self.game.name(unit);
            if !self.knows_id(unit) && !sight.hides(unit) && !aliases.contains_key(id) {
                let alias = smol_str::format_smolstr!("unit {}", aliases.len() + 1);
                aliases.insert(id.into(), alias);
            }
        }
        IdAliases(aliases)
    }
}

impl IdAliases {
    /// The text with each ID that has a stand-in replaced by it.
    fn rename<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() || !text.contains(ID_MARK) {
            return text.into();
        }
        let mut renamed = String::with_capacity(text.len());
        for piece in text.split_inclusive(ends_word) {
            let word = piece.strip_suffix(ends_word).unwrap_or(piece);
            renamed += self.0.get(word).map_or(word, Text::as_str);
            renamed += &piece[word.len()..];
        }
        renamed.into()
    }
}

/// A figure as anybody but the GM sees it. The lines that change nothing are left out, since they may
/// still tell something, and so are the cells and scripts that its lines came from.
fn for_others(figure: &Figure, aliases: Option<&IdAliases>) -> Figure {
    let mut shown = Figure::new(figure.name);
    for (line, _) in figure.steps() {
        let label = match aliases {
            Some(aliases) => aliases.rename(&line.label),
            None => Cow::from(line.label.as_str()),
        };
        let mut amount = match &line.part {
            Some(part) => Amount::from(for_others(part, aliases)).labelled(label),
            None => Amount::new(line.number, label),
        };
        if !is_written_by_gm(&line.source) {
            amount = amount.with_source(line.source.clone());
        }
        shown.apply(line.op, amount);
    }
    shown
}

fn is_written_by_gm(source: &Source) -> bool {
    matches!(source, Source::Cell(_) | Source::Script { .. })
}

fn ends_word(c: char) -> bool {
    !c.is_alphanumeric() && c != ID_MARK
}

/// Whether any of a figure's numbers was counted on the field, and is not a rule's or an ability's.
fn draws_on_the_field(figure: &Figure) -> bool {
    figure.steps().iter().any(|(line, _)| match &line.part {
        Some(part) => draws_on_the_field(part),
        None => {
            let is_rounding = matches!(line.op, Op::Round | Op::RoundDown);
            line.source == Source::Game && !is_rounding && line.number != Decimal::ZERO
        }
    })
}

impl FigureRow<'_> {
    /// Where its lines came from, each once: `Warrior King: king.rhai:3; rule text: "fortified", "river"`.
    pub fn sources(&self) -> String {
        let mut lines = vec![];
        gather_lines(&self.figure, &mut lines);
        let mut sources = vec![];
        for line in lines.iter().filter(|line| is_written_by_gm(&line.source)) {
            sources.push(format!("{}: {}", line.label, line.source));
        }
        for wanted in [Basis::Text, Basis::Ruling, Basis::HouseProcedure] {
            let rules = lines.iter().filter_map(|line| match &line.source {
                Source::Rule(name, basis) if *basis == wanted => Some(name.as_str()),
                _ => None,
            });
            let rules: Vec<&str> = rules.collect();
            if !rules.is_empty() {
                sources.push(format!("{wanted}: \"{}\"", rules.join("\", \"")));
            }
        }
        sources.join("; ")
    }
}

/// The first line from each source that a working shows.
fn gather_lines<'f>(figure: &'f Figure, lines: &mut Vec<&'f Line>) {
    for (line, _) in figure.steps() {
        if lines.iter().all(|earlier| earlier.source != line.source) {
            lines.push(line);
        }
        line.part.iter().for_each(|part| gather_lines(part, lines));
    }
}
