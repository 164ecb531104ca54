//! Puts one rule set's campaign together with another's battle, or with its own.

use super::BuiltIn;
use super::part::{CampaignForces, Definition, Lender};
use crate::schema::format::FORMAT;
use crate::schema::{
    Column, Columns, Declared, Kind, OrderKind, Phase, Problem, UsualOrder, Verb, name, records,
};
use crate::turn::{diplomacy, withdrawal};

/// The campaign of the first rule set with the battle of the second, or why the two cannot work together.
/// What it declares is kept for as long as the program runs.
pub fn pair(home: &'static Definition, lender: Lender) -> Result<BuiltIn, Problem> {
    let declared = declare(home, lender).map_err(|why| {
        Problem::error(format!(
            "the campaign of {} cannot use the battle of {}, because {why}",
            home.name, lender.name
        ))
    })?;
    // Format 1 has no `Battles` setting.
    let has_format_1 = home.oldest_format == 1 && home.name == lender.name;
    let declared = if has_format_1 {
        declared.with_format_1()
    } else {
        declared
    };
    Ok(BuiltIn {
        declared: Box::leak(Box::new(declared)),
        sample: home.sample,
        campaign: &home.campaign,
        battle: lender.battle,
    })
}

fn declare(home: &'static Definition, lender: Lender) -> Result<Declared, String> {
    check_forces(home, lender)?;
    let campaign = &home.campaign.declares;
    let battle = &lender.battle.declares;
    let (columns, battle_columns) = merge_columns(&campaign.columns, &battle.columns)?;
    let unit_types = match (campaign.unit_types, battle.unit_types) {
        (types, "") | ("", types) => types,
        _ => return Err("each has unit types of its own".into()),
    };
    let credit = if home.name == lender.name {
        home.credit
    } else {
        format!("{}, with battles from {}", home.credit, lender.credit).leak()
    };
    Ok(Declared {
        name: home.name,
        battles: lender.name,
        with_battles: |own, battles| Ok(super::paired(own.name, battles)?.declared),
        format: FORMAT,
        older: None,
        always_reads: home.campaign.declares.always_reads,
        about: home.about,
        first_steps: home.first_steps,
        credit,
        house_procedure: lender.battle.house_procedure,
        columns,
        battle_columns,
        verbs: merge_verbs(home, lender),
        figures: merge(campaign.figures, battle.figures, |figure| figure.name),
        limits: merge(campaign.limits, battle.limits, |limit| limit.name),
        switches: merge(campaign.switches, battle.switches, |switch| switch.rule),
        rules: with_shared_rules(merge_rules(home, lender)?),
        tables: merge(campaign.tables, battle.tables, |table| table.name),
        unit_types,
        losses_in: lender.battle.losses_in,
        public_workings: lender.battle.public_workings,
    })
}

fn check_forces(home: &Definition, lender: Lender) -> Result<(), &'static str> {
    match (home.campaign.forces, lender.battle.is_fought_by_units) {
        (CampaignForces::Nations, true) => {
            Err("that battle is fought by units, and this campaign's attacks send none")
        }
        (CampaignForces::UnitsAlone, false) => {
            Err("this campaign is won by destroying units, and that battle destroys none")
        }
        _ => Ok(()),
    }
}

/// The campaign's items, then those of the battle's that have other names.
fn merge<T: Copy>(campaign: &[T], battle: &[T], name_of: fn(&T) -> &str) -> &'static [T] {
    let mut all = campaign.to_vec();
    for item in battle {
        if campaign.iter().all(|own| name_of(own) != name_of(item)) {
            all.push(*item);
        }
    }
    all.leak()
}

/// The columns of both parts, and where each of the battle's stands among them.
fn merge_columns(
    campaign: &Columns,
    battle: &Columns,
) -> Result<(Columns, Columns<usize>), String> {
    let mut all = Columns::NONE;
    let mut positions = Columns::NONE;
    (all.settings, positions.settings) = merge_table(campaign.settings, battle.settings)?;
    (all.nations, positions.nations) = merge_table(campaign.nations, battle.nations)?;
    (all.units, positions.units) = merge_table(campaign.units, battle.units)?;
    (all.places, positions.places) = merge_table(campaign.places, battle.places)?;
    (all.types, positions.types) = merge_table(campaign.types, battle.types)?;
    Ok((all, positions))
}

/// As [`merge_columns`], for one table. A column that both parts declare is one column, as the campaign has it.
fn merge_table(
    campaign: &[Column],
    battle: &[Column],
) -> Result<(&'static [Column], &'static [usize]), String> {
    let mut all = campaign.to_vec();
    let mut positions = vec![];
    for column in battle {
        match campaign
            .iter()
            .position(|own| name::same(own.name, column.name))
        {
            Some(position) if hold_the_same(&campaign[position], column) => {
                positions.push(position)
            }
            // A battle that knows more classes of unit than the campaign brings them with it.
            Some(position) if knows_more_words(column, &campaign[position]) => {
                all[position] = *column;
                positions.push(position);
            }
            Some(_) => {
                return Err(format!(
                    "each has a column called {}, and they hold different things",
                    column.name
                ));
            }
            None => {
                positions.push(all.len());
                all.push(*column);
            }
        }
    }
    Ok((all.leak(), positions.leak()))
}

fn knows_more_words(column: &Column, other: &Column) -> bool {
    match (column.kind, other.kind) {
        (Kind::Choice(more), Kind::Choice(fewer)) => fewer.iter().all(|word| more.contains(word)),
        (Kind::Choice(_), Kind::Text) => true,
        _ => false,
    }
}

fn hold_the_same(a: &Column, b: &Column) -> bool {
    let are_numbers = [a, b]
        .iter()
        .all(|column| matches!(column.kind, Kind::Number(..) | Kind::Whole(..)));
    a.kind == b.kind || are_numbers
}

/// The campaign's orders, with the battle's options on its attacks, and the battle's own orders.
fn merge_verbs(home: &Definition, lender: Lender) -> &'static [Verb] {
    let battle = lender.battle;
    let mut verbs = vec![];
    for &verb in home.campaign.declares.verbs {
        match UsualOrder::named(verb.name) {
            Some(UsualOrder::Bombard) if !battle.has_bombardments => {}
            Some(UsualOrder::Attack | UsualOrder::Bombard) => {
                verbs.push(verb.options([verb.options, battle.attack_options].concat().leak()));
            }
            _ => verbs.push(verb),
        }
    }
    // The battle's orders are listed with the moves and attacks, which come first.
    let first_other = verbs.iter().position(|verb| verb.phase == Phase::Prepare);
    let at = first_other.unwrap_or(verbs.len());
    verbs.splice(at..at, battles_verbs(home, lender));
    verbs.leak()
}

/// The battle's own orders. Where units hold places, its `Defend` may order a withdrawal too.
fn battles_verbs(home: &Definition, lender: Lender) -> Vec<Verb> {
    let mut verbs = lender.battle.declares.verbs.to_vec();
    if home.campaign.forces != CampaignForces::Units {
        return verbs;
    }
    if verbs
        .iter()
        .all(|verb| verb.name != withdrawal::DEFEND.name)
    {
        verbs.push(withdrawal::DEFEND);
    }
    for verb in verbs
        .iter_mut()
        .filter(|verb| verb.name == withdrawal::DEFEND.name)
    {
        *verb = verb.options([verb.options, &[withdrawal::WITHDRAW]].concat().leak());
    }
    verbs
}

/// The CSV of the rules that either part reads.
fn merge_rules(home: &Definition, lender: Lender) -> Result<&'static str, String> {
    if home.name == lender.name {
        return Ok(home.rules);
    }
    let campaign = rules_of_part(home.rules, "campaign");
    let battle = rules_of_part(lender.rules, "battle");
    for rule in records(&battle) {
        if records(&campaign).any(|own| name::same(&own[0], &rule[0])) {
            return Err(format!("each has a house rule called \"{}\"", &rule[0]));
        }
    }
    let header = home.rules.lines().take(1).collect::<String>();
    Ok(format!("{header}\n{campaign}{battle}").leak())
}

/// The lines of a rule set's CSV whose last cell is `part` or `both`.
fn rules_of_part(csv: &str, part: &str) -> String {
    csv.split_inclusive('\n')
        .filter(|line| {
            line.trim_end()
                .rsplit_once(',')
                .is_some_and(|(_, reader)| reader == part || reader == "both")
        })
        .collect()
}

/// A rule set's CSV, and after it each of the shared house rules that it has no line of its own for.
fn with_shared_rules(own: &str) -> &'static str {
    let mut all = own.to_owned();
    for line in diplomacy::RULES.lines() {
        let rule = line.split(',').next();
        if own.lines().all(|own| own.split(',').next() != rule) {
            all.extend([line, "\n"]);
        }
    }
    all.leak()
}
