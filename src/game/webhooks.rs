//! Whose webhook is which. The game's rows never hold the addresses, so no report or script can show one.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::webhook::{self, Webhook};
use super::{AnyRow, Game, NationId, RowId, Settings, Value, nation, setting};
use crate::schema::secret::HIDDEN_ADDRESS;
use crate::schema::{Problem, Problems, Severity};

/// Somebody who may have a webhook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recipient {
    Public,
    Nation(NationId),
    Gm,
}

/// The address of each recipient that has one, or else why nothing may be sent to it.
pub type Webhooks = BTreeMap<Recipient, Result<Webhook, Problem>>;

impl Recipient {
    /// The row and the slot of its webhook.
    fn cell(self) -> (AnyRow, usize) {
        match self {
            Self::Public => (Settings.any(), setting::WEBHOOK.slot),
            Self::Nation(nation) => (nation.any(), nation::WEBHOOK.slot),
            Self::Gm => (Settings.any(), setting::GM_WEBHOOK.slot),
        }
    }

    /// What a sentence calls it.
    pub fn name(self, game: &Game) -> &str {
        match self {
            Self::Public => "the public",
            Self::Nation(nation) => game.name(nation),
            Self::Gm => "the GM",
        }
    }

    /// Where its webhook is typed.
    pub fn cell_address(self, game: &Game) -> Option<String> {
        let (row, slot) = self.cell();
        game.address(row, slot).map(|at| at.to_string())
    }

    /// Points a problem at the cell of its webhook.
    pub fn point(self, problem: Problem, game: &Game) -> Problem {
        let (row, slot) = self.cell();
        game.point_at(problem, row, slot)
    }

    /// Whether what it is sent must be kept from another.
    fn has_secrets_from(self, other: Self) -> bool {
        self != Self::Public && other != Self::Gm && other != self
    }
}

impl Game {
    /// Takes the addresses out of the rows that have just been read.
    pub(super) fn hide_webhooks(&mut self) {
        let nations = self.all().map(Recipient::Nation);
        let mut hidden = vec![];
        for recipient in nations.chain([Recipient::Public, Recipient::Gm]) {
            let (row, slot) = recipient.cell();
            let typed = self.show(self.value(row, slot));
            if !typed.trim_matches(['-', '–', '—']).is_empty() {
                self.table_mut(row.table).row_mut(row.index)[slot] = Value::text(HIDDEN_ADDRESS);
                hidden.push((recipient, typed));
            }
        }
        self.hidden_webhooks = Arc::new(hidden);
    }

    /// Whether the game's format has webhooks.
    pub fn can_have_webhooks(&self) -> bool {
        self.format() >= setting::COLUMNS[setting::WEBHOOK.slot].since
    }

    /// Whether a cell is that of a webhook.
    pub fn is_webhook(&self, row: AnyRow, slot: usize) -> bool {
        let nation = row.to::<NationId>().map(Recipient::Nation);
        let mut recipients = nation.into_iter().chain([Recipient::Public, Recipient::Gm]);
        recipients.any(|recipient| recipient.cell() == (row, slot))
    }

    /// Every webhook of the game. One that would bring a recipient's secrets to others is refused.
    pub fn webhooks(&self) -> Webhooks {
        let mut sharers: HashMap<String, Vec<Recipient>> = HashMap::default();
        for (recipient, typed) in self.hidden_webhooks.iter() {
            let same_hook = sharers.entry(webhook::identity(typed)).or_default();
            same_hook.push(*recipient);
        }
        let mut webhooks = Webhooks::new();
        for (recipient, typed) in self.hidden_webhooks.iter() {
            let mut others = sharers[&webhook::identity(typed)].iter();
            let outsider = others.find(|&&other| recipient.has_secrets_from(other));
            let checked = match (Webhook::parse(typed), outsider) {
                (Ok(_), Some(&outsider)) => Err(self.shared_webhook(*recipient, outsider)),
                (parsed, _) => parsed,
            };
            let pointed = checked.map_err(|problem| recipient.point(problem, self));
            webhooks.insert(*recipient, pointed);
        }
        webhooks
    }

    fn shared_webhook(&self, recipient: Recipient, outsider: Recipient) -> Problem {
        let name = recipient.name(self);
        let outsider = outsider.name(self);
        Problem::error(format!(
            "this webhook is also that of {outsider}, so nothing for {name} is sent to it"
        ))
        .help("give each private channel a webhook of its own, or clear the cell that is wrong")
    }

    /// Warns of each webhook that `send` would refuse. None of them stops a turn.
    pub(super) fn webhook_warnings(&self) -> Problems {
        let mut warnings = vec![];
        for (recipient, webhook) in self.webhooks() {
            let gets_no_report = matches!(recipient, Recipient::Nation(it) if !self.is_player(it));
            if let Some(problem) = webhook.err().filter(|_| !gets_no_report) {
                warnings.push(Problem {
                    severity: Severity::Warning,
                    ..problem
                });
            }
        }
        warnings
    }
}
