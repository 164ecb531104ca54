//! Which of a nation's posts count, and what is told of each.

use super::{Candidate, MOST_ORDERS, ResponseJudge};
use crate::game::NationId;
use crate::orders::post::SentenceRead;
use crate::orders::{SubmittedOrder, claims};
use crate::schema::Problem;
use crate::schema::number::show;

/// For one nation in one turn. Any that are older are taken to be replaced.
const MOST_POSTS: usize = 20;

impl ResponseJudge<'_> {
    /// Reads the posts among a nation's responses, from the newest. One that gives no order replaces nothing, and
    /// is taken out.
    pub(super) fn read_posts(&mut self, nation: NationId, candidates: &mut Vec<Candidate>) {
        let mut is_replaced = false;
        for index in (0..candidates.len()).rev().take(MOST_POSTS) {
            let Candidate {
                age: (_, file, row),
                response,
            } = &mut candidates[index];
            let Some(post) = &response.post else {
                is_replaced = true;
                continue;
            };
            let sentences = self.post_reader.read(nation, post);
            let has_orders =
                !response.orders.is_empty() || sentences.iter().any(|it| !it.certain.is_empty());
            if has_orders && is_replaced {
                continue;
            }
            let orders = self.take_post(nation, *file, *row, sentences);
            response
                .orders
                .extend(orders.into_iter().map(|order| (*row, order)));
            if response.orders.is_empty() {
                candidates.remove(index);
            } else {
                is_replaced = true;
            }
        }
        // No post that has not been read may count as a pass.
        candidates.retain(|it| is_replaced || it.response.post.is_none());
    }

    /// The orders of a post. Its lines are kept to be shown.
    fn take_post(
        &mut self,
        nation: NationId,
        file: usize,
        row: u32,
        sentences: Vec<SentenceRead>,
    ) -> Vec<SubmittedOrder> {
        let name = self.game.name(nation);
        let count: usize = sentences.iter().map(|it| it.certain.len()).sum();
        let why = match count {
            0 => Some("no order in it is certain".to_owned()),
            1..=MOST_ORDERS => None,
            _ => Some(format!("it has over {} orders", show(MOST_ORDERS))),
        };
        if let Some(why) = why {
            let warning = format!("this post of {name} replaces nothing, since {why}");
            self.warn(file, Some(row), Problem::warning(warning));
            let notice =
                format!("A post of yours replaced none of your other orders, since {why}.");
            self.intake.notices.push((name.into(), notice));
        }
        let at = self.place(file, Some(row));
        let mut orders = vec![];
        for mut sentence in sentences.into_iter().filter(|_| count <= MOST_ORDERS) {
            for order in sentence.certain.iter_mut().chain(&mut sentence.likely) {
                let withheld = self.allowances.withhold(nation, order).join("; ");
                if !withheld.is_empty() {
                    self.warn(file, Some(row), claims::warning(name, order, &withheld));
                    sentence.why.get_or_insert(format!(
                        "the order goes ahead without \"{withheld}\", \
                         which counts only if the GM allows it"
                    ));
                }
            }
            orders.extend_from_slice(&sentence.certain);
            self.accepted.extend(
                self.posted
                    .add(self.game, &self.offers, nation, &at, sentence),
            );
        }
        orders
    }
}
