//! War, peace and alliances, for any campaign.

mod offers;

pub(super) use self::offers::deliver_offers;
use self::offers::{PEACE, Treaty};
use super::{Ending, Order, Turn, Verdict};
use crate::game::{Bond, Game, NationId, RowId, Value, nation};
use crate::schema::{Aim, Need, OrderKind, Phase, Verb};

/// The house rules of diplomacy, as lines of a rule set's CSV.
pub const RULES: &str = include_str!("rules.csv");

const fn verb(name: &'static str, help: &'static str) -> Verb {
    Verb::new(name, Phase::Prepare, help)
        .target(Need::Required, Aim::Nation)
        .since(2)
}

pub const OFFER_PEACE: Verb = verb(
    "Peace",
    "Offers Target peace, or accepts its offer. The war ends when both have ordered it.",
);
pub const OFFER_ALLIANCE: Verb = verb(
    "Ally",
    "Offers Target an alliance, or accepts its offer. It is made when both have ordered it.",
);

/// In the order of [`DiplomaticOrder`].
pub const VERBS: &[Verb] = &[
    OFFER_PEACE,
    OFFER_ALLIANCE,
    verb(
        "Declare war",
        "Goes to war with Target, which ends any alliance with it.",
    )
    .also(&["Declare war on", "War"]),
    verb(
        "Break alliance",
        "Ends your alliance with Target, without a war.",
    )
    .also(&["Break alliance with", "End alliance", "Leave alliance"]),
];

/// The orders of diplomacy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiplomaticOrder {
    Peace,
    Ally,
    DeclareWar,
    BreakAlliance,
}

impl OrderKind for DiplomaticOrder {
    const ALL: &'static [Self] = &[
        Self::Peace,
        Self::Ally,
        Self::DeclareWar,
        Self::BreakAlliance,
    ];

    fn name(self) -> &'static str {
        VERBS[self as usize].name
    }
}

/// Carries out one of [`VERBS`].
pub(super) fn carry_out(turn: &mut Turn, order: &Order, kind: DiplomaticOrder) -> Verdict {
    let target: NationId = order.needed_target()?;
    let other = turn.game.name(target).to_owned();
    match kind {
        DiplomaticOrder::Peace => offers::offer(turn, order, Treaty::Peace),
        DiplomaticOrder::Ally => offers::offer(turn, order, Treaty::Alliance),
        DiplomaticOrder::DeclareWar if turn.game.are_at_war(order.nation, target) => {
            // The other side may have been the quicker in this very turn.
            if turn.is_old_war(order.nation, target) {
                return Err(Ending::lapsed(format!(
                    "you are at war with {other} already"
                )));
            }
            Ok(Ending::done(format!("you are at war with {other}")))
        }
        DiplomaticOrder::DeclareWar => {
            declare_war(turn, order.nation, target);
            Ok(Ending::done(format!("you are at war with {other}")))
        }
        DiplomaticOrder::BreakAlliance => break_alliance(turn, order.nation, target),
    }
}

fn break_alliance(turn: &mut Turn, nation: NationId, target: NationId) -> Verdict {
    let game = &mut turn.game;
    let other = game.name(target).to_owned();
    if !game.are_allies(nation, target) {
        return Err(Ending::lapsed(format!("you have no alliance with {other}")));
    }
    game.end_bond(Bond::Alliance, nation, target);
    let told = format!(
        "{} has broken its alliance with {other}.",
        game.name(nation)
    );
    announce(turn, [nation, target], told);
    Ok(Ending::done(format!("your alliance with {other} is over")))
}

/// Puts two nations at war, unless they are already, and tells of it.
pub fn declare_war(turn: &mut Turn, nation: NationId, target: NationId) {
    if !start_war(&mut turn.game, nation, target) {
        return;
    }
    let game = &turn.game;
    let told = format!(
        "{} is now at war with {}.",
        game.name(nation),
        game.name(target)
    );
    if are_wars_news(game) {
        announce(turn, [nation, target], told);
    } else {
        turn.tell(nation, told.clone());
        turn.tell(target, told);
    }
}

/// Puts two nations at war, which ends their treaties and offers, and tells nobody. Says whether the war is new.
pub fn start_war(game: &mut Game, nation: NationId, target: NationId) -> bool {
    game.end_effects_between(PEACE, nation, target);
    game.end_bond(Bond::Alliance, nation, target);
    if game.are_at_war(nation, target) {
        return false;
    }
    offers::end_offers(game, nation, target);
    game.begin_bond(Bond::War, nation, target);
    true
}

pub fn are_wars_news(game: &Game) -> bool {
    game.rulebook.rule("wars are news").is_on()
}

/// Tells everybody what two nations have done. If either is covert only they are told, since the news would put
/// a name to the "unknown forces" of a battle.
fn announce(turn: &mut Turn, nations: [NationId; 2], told: String) {
    let game = &turn.game;
    if nations.iter().any(|&it| game.get(it, nation::COVERT)) {
        for nation in nations {
            turn.tell(nation, told.clone());
        }
    } else {
        turn.news(told);
    }
}

/// Whether two nations are allies, or have made peace and kept it.
pub(super) fn have_treaty(game: &Game, a: NationId, b: NationId) -> bool {
    game.are_allies(a, b) || game.effect_between(PEACE, a, b).is_some()
}

/// Makes an attack lapse if the two made peace this turn, or since an old order was given.
pub fn keep_peace(turn: &Turn, order: &Order, target: NationId) -> Result<(), Ending> {
    let game = &turn.game;
    let Some(peace) = game.effect_between(PEACE, order.nation, target) else {
        return Ok(());
    };
    let name = game.name(target);
    if game.are_at_war(order.nation, target) {
        Ok(())
    } else if peace.from == game.turn() {
        Err(Ending::lapsed(format!("peace was made with {name}")))
    } else if order.is_standing {
        Err(Ending::lapsed(format!(
            "there is peace with {name}, which only an Attack for one turn can break"
        )))
    } else {
        Ok(())
    }
}

/// Each nation's `At war with`, to be kept as the turn found it.
pub(super) fn enemies_by_nation(game: &Game) -> Vec<Value> {
    let nations = game.all::<NationId>();
    nations
        .map(|nation| game.value(nation.any(), nation::AT_WAR_WITH.slot).clone())
        .collect()
}

impl Turn {
    /// Whether two nations were at war before this turn.
    pub fn is_old_war(&self, a: NationId, b: NationId) -> bool {
        let recorded = self.game.bond_effect(Bond::War, a, b);
        self.was_listed_as_enemy(a, b)
            || self.was_listed_as_enemy(b, a)
            || recorded.is_some_and(|war| war.from < self.number())
    }

    fn was_listed_as_enemy(&self, nation: NationId, other: NationId) -> bool {
        let listed = self.opening_enemies.get(nation.index());
        listed.is_some_and(|listed| listed.items().contains(&Value::Nation(other)))
    }
}
