//! Which order a clause is, where it has more than one word for one.

use super::ClauseReader;
use crate::orders::post::meaning::{DEFEND, HOLD, OrderWord, WordRole::*};
use crate::orders::post::phrase::{Phrase, Referent};
use crate::schema::{Need, OrderKind, Text, UsualOrder};

impl ClauseReader<'_> {
    /// Several words for orders must agree on one.
    pub(super) fn read_order(&mut self, word: &OrderWord) -> Option<()> {
        let is_at_once =
            self.gap.is_none()
                && self.clause.phrases.iter().all(|phrase| {
                    phrase.is_subject || matches!(phrase.referent, Referent::Nation(_))
                });
        self.clause.is_noun |= self.article.take() == Some(The);
        self.lead.take_if(|(lead, _)| [To, For, Of].contains(lead));
        self.drop_lead();
        let last = self.clause.phrases.last().map(|phrase| &phrase.referent);
        if self.gap == Some(And)
            && self.clause.order.is_none()
            && matches!(last, Some(Referent::Amount(..) | Referent::Type(..)))
        {
            return None;
        }
        self.gap = self.gap.map(|_| Link);
        if let [
            Phrase {
                referent: Referent::Amount(number, None),
                is_subject: true,
                ..
            },
        ] = self.clause.phrases[..]
        {
            self.clause
                .doubts
                .push(format!("{number} may be only the number of its line"));
        }
        let mut word = word.clone();
        let Some(earlier) = self.clause.order.take() else {
            self.clause.order = Some(word);
            return Some(());
        };
        // "Digs in where it is".
        if earlier.orders == [DEFEND] && word.orders == [HOLD] {
            self.clause.order = Some(earlier);
            return Some(());
        }
        let is_move = |order: &Text| order == UsualOrder::Move.name();
        let marches = |order: &Text| {
            self.author
                .verb(order)
                .is_some_and(|verb| verb.from != Need::Unused)
        };
        // "Bring the Guards up to strength", "move the Guards into the Reserve".
        let only_carries =
            self.gap.is_none() && (word.orders == ["Reinforce"] || word.orders == ["Assign"]);
        // "March there and attack" is one order where an attack marches, and "get an alliance" is one anywhere.
        let takes_over = earlier.orders.iter().any(is_move) && word.orders.iter().all(marches)
            || earlier.orders.len() > 1 && is_at_once
            || earlier.orders.iter().any(is_move) && only_carries
            || earlier.orders == [HOLD] && word.orders == [DEFEND];
        // In "go and take it", the first word does not say what the second means.
        let only_leads_up = earlier.orders.iter().any(is_move) && word.orders.len() > 1;
        if !only_leads_up
            && word
                .orders
                .iter()
                .any(|order| earlier.orders.contains(order))
        {
            word.orders.retain(|order| earlier.orders.contains(order));
            word.option = word.option.or(earlier.option);
        } else if !(takes_over || only_leads_up && word.orders.iter().any(is_move)) {
            return None;
        }
        self.clause.order = Some(word);
        Some(())
    }
}
