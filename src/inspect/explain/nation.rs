//! A nation's turn: its money, its orders, its battles and its news.

use super::sums::{self, ExplainedFigure, ExplainedLine};
use super::{Section, Topic, battle, unit};
use crate::game::TableId;
use crate::report::view::{BattleReport, FigureRow, OrderRow, RollRow, Treasury, View};
use crate::schema::number::{counted, show};
use crate::schema::{Decimal, name};
use crate::turn::Op;
use crate::user_text::capitalised;

/// Explains a nation's turn. Only the GM and its own player get all of it.
pub fn topic(view: &View, public: Option<&View>, nation: &str) -> Topic {
    let mut topic = Topic {
        kind: "nation",
        heading: nation.into(),
        facts: vec![],
        sections: vec![],
    };
    // A view has a nation's treasury only if it may know all of that nation.
    if let Some(treasury) = view.treasuries().find(|treasury| treasury.nation == nation) {
        topic.sections = all_sections(view, &treasury);
    } else {
        let secret = "Its orders and its money are its own secret. This is what could be seen.";
        topic.facts.push(secret.into());
        let battles = battles(public.unwrap_or(view), nation, BattleReport::name);
        topic.sections = vec![battles, presence(view, nation)];
    }
    topic
}

fn all_sections(view: &View, treasury: &Treasury) -> Vec<Section> {
    let nation = treasury.nation.as_str();
    let orders = view.orders().filter(|order| order.nation == nation);
    let notices = view
        .news()
        .filter(|news| !news.is_public && news.to == nation);
    let mut sections = vec![Section::of_facts(
        "Orders",
        orders.map(|order| order_line(view, order)),
    )];
    sections.extend(unit::marches(view, |marcher, _| marcher == nation));
    sections.extend([
        battles(view, nation, battle::heading),
        money(view, treasury),
        workings(view, nation),
        unit::changes(view, |row, name| {
            row.table == TableId::Nations && name == nation
        }),
        presence(view, nation),
        Section::of_facts("Notices", notices.map(|news| news.text.to_owned())),
    ]);
    sections
}

fn order_line(view: &View, order: OrderRow) -> String {
    let word = if view.secrets().is_some() {
        "Row"
    } else {
        "Order"
    };
    let row = order
        .row
        .map_or(String::new(), |row| format!("{word} {row}, "));
    let colon = if order.reason.is_empty() { "" } else { ". " };
    format!(
        "{row}{}: {}{colon}{}",
        order.describe(),
        order.status,
        capitalised(&order.reason)
    )
}

/// A line for each battle that a nation fought, which starts with what `name` calls the battle.
fn battles(view: &View, nation: &str, name: fn(&BattleReport) -> String) -> Section {
    let mut lines = vec![];
    for battle in view.battles() {
        if battle.parties.iter().any(|party| party.nation == nation) {
            lines.push(format!("{}: {}", name(&battle), battle.in_brief()));
        }
    }
    Section::of_facts("Battles", lines)
}

/// The treasury as a sum, with what lies behind each of its lines.
fn money(view: &View, treasury: &Treasury) -> Section {
    let nation = treasury.nation.as_str();
    let mut lines = vec![];
    if let Some(opening) = treasury.opening {
        add_line(&mut lines, opening, "at the turn's start", vec![]);
    }
    let spending = booked(view, nation, "Spent", Decimal::NEGATIVE_ONE);
    let others = booked(view, nation, "Other", Decimal::ONE);
    let flows = [
        (treasury.income, "income", vec![]),
        (-treasury.spent, "spent on units", spending),
        (
            -treasury.maintenance,
            "maintenance",
            maintenance(view, nation),
        ),
        (treasury.other, "payments and other changes", others),
    ];
    for (amount, label, parts) in flows {
        if !amount.is_zero() {
            add_line(&mut lines, amount, label, parts);
        }
    }
    let figure = match treasury.opening {
        Some(_) => "treasury",
        None => "balance (no treasury is kept)",
    };
    let total = lines.last().map(|last| last.total);
    let sum = total.map(|value| ExplainedFigure {
        nation: nation.into(),
        units: vec![],
        figure,
        phase: "".into(),
        value,
        lines,
    });
    Section {
        heading: "Money".into(),
        figures: sum.into_iter().collect(),
        ..Section::default()
    }
}

/// A line for each unit type that cost anything.
fn maintenance(view: &View, nation: &str) -> Vec<ExplainedLine> {
    let mut lines = vec![];
    for bill in view.maintenance() {
        if bill.nation == nation && !bill.cost.is_zero() {
            let label = format!(
                "({} × {} at {})",
                show(bill.count),
                bill.unit_type,
                show(bill.each)
            );
            add_line(&mut lines, -bill.cost, &label, vec![]);
        }
    }
    lines
}

/// For the GM, a line for each sum behind a column of Treasury. `sign` is -1 for money that went out.
fn booked(view: &View, nation: &str, column: &str, sign: Decimal) -> Vec<ExplainedLine> {
    let ledger = view
        .secrets()
        .into_iter()
        .flat_map(|secrets| secrets.ledger());
    let mut lines = vec![];
    for row in ledger.filter(|row| row.nation == nation && row.column == column) {
        add_line(
            &mut lines,
            row.amount * sign,
            &format!("({})", row.why),
            vec![],
        );
    }
    lines
}

/// Adds an amount to a running sum. `parts` are the lines behind it.
fn add_line(
    lines: &mut Vec<ExplainedLine>,
    amount: Decimal,
    label: &str,
    parts: Vec<ExplainedLine>,
) {
    let so_far = lines.last().map_or(Decimal::ZERO, |last| last.total);
    lines.push(ExplainedLine {
        op: Op::Add,
        number: amount,
        label: label.into(),
        total: so_far.saturating_add(amount),
        source: None,
        lines: parts,
    });
}

fn workings(view: &View, nation: &str) -> Section {
    let figures: Vec<FigureRow> = view
        .figures()
        .filter(|figure| figure.battle.is_none() && figure.nation == nation)
        .collect();
    let rolls: Vec<RollRow> = view
        .rolls()
        .filter(|roll| roll.nation == Some(nation))
        .collect();
    Section {
        remarks: vec![],
        heading: "Other figures".into(),
        facts: vec![],
        dice: sums::rolls(
            &rolls.iter().collect::<Vec<_>>(),
            "",
            &sums::unit_names(&figures),
        ),
        figures: sums::figures(&figures, ""),
    }
}

/// Where the reader sees a nation on the map.
fn presence(view: &View, nation: &str) -> Section {
    let mut lines = vec![];
    let presences = view.presences(false);
    if let Some(presence) = presences.iter().find(|presence| presence.nation == nation) {
        if !presence.holds.is_empty() {
            lines.push(format!("It holds {}.", name::join(&presence.holds, "and")));
        }
        if !presence.forces.is_empty() {
            let forces = presence.forces.iter();
            let forces =
                forces.map(|&(place, count)| format!("{} at {place}", counted(count, "unit")));
            lines.push(format!("It has {}.", name::join(forces, "and")));
        }
    }
    Section::of_facts("On the map", lines)
}
