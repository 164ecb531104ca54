//! The battle's orders, the options of an attack, and their limits.

use crate::schema::{Aim, Column, Judged, Kind, Need, Phase, Term, Verb, order_kinds};

pub const VERBS: &[Verb] = &[DEFEND, SUPPORT];

order_kinds! {
    /// The battle's own orders.
    BattleOrder of VERBS: Defend, Support
}

const DEFEND: Verb = Verb::new(
    "Defend",
    Phase::Prepare,
    "Gives your Count of troops (blank: all) and your options, should you be attacked at Place. You defend even without it.",
)
.place(Need::Required)
.count(Need::Optional).counting_men()
.options(OPTIONS.split_at(OPTIONS_OF_EITHER_SIDE).0);

const SUPPORT: Verb = Verb::new(
    "Support",
    Phase::Prepare,
    "Helps Target in all its battles this turn.",
)
.target(Need::Required, Aim::Nation)
.options(&[KIND]);

/// [`OPTIONS`] has those of either side first, and then the attacker's own.
const OPTIONS_OF_EITHER_SIDE: usize = 11;

#[rustfmt::skip]
pub const OPTIONS: &[Column] = &[
    NUKES, NUKE_CLASS, CAPITAL_HIT, CHEMICAL, BIOLOGICAL, STAKES, FRESH, SURROUNDS, LEADER, GUERRILLA, KNOWLEDGE,
    MOTIVE, LANDING, BLITZ, ALL_TANKS, BOMBED, SCOUTS,
];

const fn flag(name: &'static str, help: &'static str) -> Column {
    Column::new(name, Kind::Flag, help)
}

pub const NUKES: Column = Column::new(
    "nukes",
    Kind::COUNT,
    "How many nuclear weapons you use. They need a nuke class.",
)
.judged(Judged::ByGm);
pub const NUKE_CLASS: Column = Column::new(
    "nuke class",
    Kind::Entry("nuke class"),
    "The class of those weapons.",
)
.judged(Judged::ByGm);
pub const CAPITAL_HIT: Column =
    flag("capital hit", "They hit the enemy's capital.").judged(Judged::ByGm);
pub const CHEMICAL: Column = flag("chemical", "You use chemical weapons.").judged(Judged::ByGm);
pub const BIOLOGICAL: Column = flag("biological", "Banned: an order that has it is rejected.");
pub const STAKES: Column = Column::new(
    "stakes",
    Kind::Entry("stakes"),
    "What you stand to lose: survival, or over a tenth of your territory.",
)
.judged(Judged::ByGm);
pub const FRESH: Column = flag("fresh", "Your army is new.").judged(Judged::ByGm);
pub const SURROUNDS: Column =
    flag("surrounds", "You have the enemy wholly surrounded.").judged(Judged::ByGm);
pub const LEADER: Column =
    flag("leader", "A proven commander leads your army.").judged(Judged::ByGm);
pub const GUERRILLA: Column = flag(
    "guerrilla",
    "You fight as guerrillas, which needs you to have no aircraft, tanks or armour.",
);
pub const KNOWLEDGE: Column = Column::new(
    "knowledge",
    Kind::Entry("knowledge"),
    "How well you know the land, in place of what the map says.",
)
.judged(Judged::ByGm);
pub const MOTIVE: Column = Column::new(
    "motive",
    Kind::Entry("motive"),
    "Why you attack. Giving no motive costs you.",
);
pub const LANDING: Column = flag("landing", "You come from the sea.");
pub const BLITZ: Column = flag(
    "blitz",
    "You strike fast, which needs the first turn of a war, or \"all tanks\" and aircraft.",
);
pub const ALL_TANKS: Column =
    flag("all tanks", "Your army is all light and medium tanks.").judged(Judged::ByGm);
pub const BOMBED: Column = Column::new(
    "bombed",
    Kind::AMOUNT,
    "For how many months you have bombed the defenders.",
)
.judged(Judged::ByGm);
pub const SCOUTS: Column = flag(
    "scouts",
    "Part of your army scouts ahead, and does not fight.",
);
pub const KIND: Column = Column::new("kind", Kind::Entry("support"), "What help you give.")
    .blank_is_rule("usual support");

pub const TROOPS: &str = "troops";
pub const ONE_ATTACK: &str = "one attack";

pub const LIMITS: &[Term] = &[
    Term::new(TROOPS, "An order's Count is at most the nation's Troops."),
    Term::new(ONE_ATTACK, "A nation attacks a place only once in a turn."),
    Term::new(BIOLOGICAL.name, "Biological weapons are banned."),
];
