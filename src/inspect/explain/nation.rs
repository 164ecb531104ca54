//! A nation's turn: its money, its orders, its battles and its news.

use super::sums::{self, Step, Sum};
use super::{Section, Topic, battle, unit};
use crate::game::TableId;
use crate::report::view::{BattleReport, FigureRow, OrderRow, RollRow, Treasury, View};
use crate::schema::number::{counted, show};
use crate::schema::{Decimal, name};
use crate::turn::Op;
use crate::user_text::capitalised;

/// All of it for the GM and the nation's own player, and for others what they saw of it.
pub fn topic(view: &View, public: Option<&View>, nation: &str) -> Topic {
    let fought = |battle: &BattleReport| battle.parties.iter().any(|party| party.nation == nation);
    let Some(treasury) = view.treasuries().find(|treasury| treasury.nation == nation) else {
        let battles = public.unwrap_or(view).battles().filter(fought);
        let battles = Section::of_facts(
            "Battles",
            battles.map(|battle| told(battle.name(), &battle)),
        );
        let facts =
            vec!["Its orders and its money are its own secret. This is what could be seen.".into()];
        return Topic {
            kind: "nation",
            heading: nation.into(),
            facts,
            sections: vec![battles, presence(view, nation)],
        };
    };
    let orders = view
        .orders()
        .filter(|order| order.nation == nation)
        .map(|order| order_line(view, order));
    let battles = view
        .battles()
        .filter(fought)
        .map(|battle| told(battle::heading(&battle), &battle));
    let news = view
        .news()
        .filter(|news| !news.is_public && news.to == nation)
        .map(|news| news.text.to_owned());
    let sections = vec![
        Section::of_facts("Orders", orders),
        Section::of_facts("Battles", battles),
        money(view, &treasury),
        workings(view, nation),
        unit::changes(view, |row, name| {
            row.table == TableId::Nations && name == nation
        }),
        presence(view, nation),
        Section::of_facts("Notices", news),
    ];
    Topic {
        kind: "nation",
        heading: nation.into(),
        facts: vec![],
        sections,
    }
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

fn told(name: String, battle: &BattleReport) -> String {
    let losses = battle
        .losses()
        .map_or(String::new(), |losses| format!(" Losses: {losses}."));
    format!("{name}: {}.{losses}", battle.outcome())
}

/// The treasury as a sum, with what lies behind each of its lines.
fn money(view: &View, treasury: &Treasury) -> Section {
    let nation = treasury.nation.as_str();
    let bills = view
        .maintenance()
        .filter(|bill| bill.nation == nation && !bill.cost.is_zero());
    let bills = bills.map(|bill| {
        (
            -bill.cost,
            format!(
                "({} × {} at {})",
                show(bill.count),
                bill.unit_type,
                show(bill.each)
            ),
            vec![],
        )
    });
    let booked = |column: &str, sign: Decimal| {
        let ledger = view
            .secrets()
            .into_iter()
            .flat_map(|secrets| secrets.ledger());
        let ledger = ledger.filter(|row| row.nation == nation && row.column == column);
        added(ledger.map(|row| (row.amount * sign, format!("({})", row.why), vec![])))
    };
    let opening = treasury
        .opening
        .map(|opening| (opening, "at the turn's start".to_owned(), vec![]));
    let flows = [
        (treasury.income, "income", vec![]),
        (
            -treasury.spent,
            "spent on units",
            booked("Spent", Decimal::NEGATIVE_ONE),
        ),
        (-treasury.maintenance, "maintenance", added(bills)),
        (
            treasury.other,
            "payments and other changes",
            booked("Other", Decimal::ONE),
        ),
    ];
    let flows = flows
        .into_iter()
        .filter(|(sum, ..)| !sum.is_zero())
        .map(|(sum, label, parts)| (sum, label.to_owned(), parts));
    let lines = added(opening.into_iter().chain(flows));
    let figure = if treasury.opening.is_some() {
        "treasury"
    } else {
        "balance (no treasury is kept)"
    };
    let sum = lines.last().map(|last| last.total).map(|value| Sum {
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

fn added(terms: impl Iterator<Item = (Decimal, String, Vec<Step>)>) -> Vec<Step> {
    let mut total = Decimal::ZERO;
    let step = |(number, label, lines): (Decimal, String, Vec<Step>)| {
        total = total.saturating_add(number);
        Step {
            op: Op::Add,
            number,
            label: label.into(),
            total,
            source: None,
            lines,
        }
    };
    terms.map(step).collect()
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

fn presence(view: &View, nation: &str) -> Section {
    let lines = view
        .presences(false)
        .into_iter()
        .filter(|presence| presence.nation == nation)
        .flat_map(|presence| {
            let forces = presence
                .forces
                .iter()
                .map(|&(place, count)| format!("{} at {place}", counted(count, "unit")));
            let lists = [
                ("It holds", name::join(&presence.holds, "and")),
                ("It has", name::join(forces, "and")),
            ];
            lists
                .into_iter()
                .filter(|(_, list)| !list.is_empty())
                .map(|(lead, list)| format!("{lead} {list}."))
        });
    Section::of_facts("On the map", lines)
}
