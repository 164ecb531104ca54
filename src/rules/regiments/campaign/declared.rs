//! The campaign's columns, orders, figures and numbers.

use std::sync::Arc;

use super::Regiments;
use crate::game::{self, NationId, PlaceId, Settings, TypeId, UnitId};
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::rules::regiments::columns;
use crate::schema::Need::{Optional, Required};
use crate::schema::{
    Aim, BORDERS, Column, Columns, Decimal, Kind, Phase, Sign, Switch, Term, Text, Verb, numbers,
    order_kinds,
};
use crate::turn::diplomacy::{OFFER_ALLIANCE, OFFER_PEACE};
use crate::turn::marches::{attack_verb, march_verb};
use crate::turn::seas;
use crate::turn::shared_orders::{ARMY, RECRUIT};

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        columns: Columns {
            settings: setting::COLUMNS,
            nations: nation::COLUMNS,
            units: unit::COLUMNS,
            places: place::COLUMNS,
            types: unit_type::COLUMNS,
        },
        always_reads: &["Allies", "At war with"],
        verbs: VERBS,
        figures: FIGURES,
        limits: LIMITS,
        switches: SWITCHES,
        tables: columns::TABLES,
        unit_types: include_str!("types.csv"),
    },
    forces: CampaignForces::Units,
    build: |game| Arc::new(Regiments::new(game)),
};

const FIGURES: &[Term] = &[
    Term::new("build time", "The seasons until a recruit is ready."),
    Term::new(
        "manpower limit",
        "The men that may serve. Its phase is regulars or reserves.",
    )
    .in_phases(&["regulars", "reserves"]),
    Term::new("speed", "The miles that a unit marches in a day."),
];

const LIMITS: &[Term] = &[
    Term::new(
        "ownership",
        "Units are raised and reinforced in the nation's own places.",
    ),
    Term::new("TL", "A type may need a technology level."),
    Term::new("manpower", "Only so much of a population may serve."),
    Term::new("depot", "Professionals need room in a ready depot."),
    Term::new(
        "engineers",
        "A nation and an army may have only so many engineers.",
    ),
    Term::new("base", "A base needs a city or a fortress."),
    Term::new(
        "source",
        "Colonies, mercenaries and levies each have their own places and types.",
    ),
    Term::new(
        "mercenaries",
        "Only so many mercenaries are hired in a turn.",
    ),
    Term::new("one march", "A unit marches for one order a turn."),
    Term::new(
        "distance",
        "A march takes days, needs a route and ends at the enemy. Lifted, it arrives at once.",
    ),
    Term::new(
        "militia",
        "Militia that has served its seasons stays near Home.",
    ),
    Term::new(
        "siege",
        "The besieged get no men, and leave only by an Attack.",
    ),
];

/// A game that has depots is played by the rule text, and so knows the limits that no column shows.
const DEPOTS: Sign = Sign::Unit("Depot");

const SWITCHES: &[Switch] = &[
    Switch::new("TL limit", &[Sign::Column("Nations", "TL")]).waiving("TL"),
    Switch::new("manpower limit", &[DEPOTS]).waiving("manpower"),
    Switch::new("depot limit", &[DEPOTS]).waiving("depot"),
    Switch::new("engineers limit", &[DEPOTS]).waiving("engineers"),
    Switch::new("ownership limit", &[Sign::Column("Places", "Owner")])
        .waiving("ownership")
        .on_a_map(),
    Switch::new("base limit", &[Sign::Column("Places", "City")])
        .waiving("base")
        .on_a_map(),
    Switch::new("distance limit", BORDERS)
        .waiving("distance")
        .on_a_map(),
    Switch::new("militia limit", &[DEPOTS, Sign::Column("Units", "Home")])
        .waiving("militia")
        .on_a_map(),
    Switch::new("supply limit", &[DEPOTS, Sign::Unit("Base")]).on_a_map(),
    Switch::new("garrison limit", &[DEPOTS, Sign::Unit("Garrison Brigade")]).on_a_map(),
];

numbers! {
    /// The rule set's numbers, with the GM's house rules.
    Numbers {
        rules: usual_build_time, regular_manpower, reserve_manpower, company_home_share,
            men_per_engineer, engineers_per_army, mercenaries_per_turn, levy_die, levy_quality,
            rebuilt_depot, base_at_a_fortress, upgrade_time, maintenance_in_training,
            days_per_turn, usual_miles, river_days, militia_range, militia_seasons,
            militia_region, desertion_die, desertion_roll, supply_range, people_per_garrison,
            days_to_wait, siege_time, sieges_bite, besiegers_needed, turns_to_starve,
            turns_to_starve_a_fort, militia_limit, supply_limit, garrison_limit;
        tables: city;
    }
}

pub const SEASONS: &[&str] = &["spring", "summer", "autumn", "winter"];
const SOURCES: Kind = Kind::Choice(&["national", "locals", "imported", "mercenary", "levy"]);

pub const SOURCE: Column = Column::new("source", SOURCES, "Where the men come from.");

const VERBS: &[Verb] = &[
    march_verb("Move", Phase::Move, "Marches Units, or all at From, to Place. Count sends only so many units.")
        .also(&["March"])
        .place(Required),
    attack_verb("Marches Units to Place, to fight Target and its allies there. Count sends only so many men. From format 2, with no Target it takes a place that nobody owns."),
    march_verb("Siege", Phase::Move, "Marches Units to Place, to besiege it without fighting. With engineers, a later Attack gets past its fortifications.")
        .also(&["Besiege"])
        .place(Required)
        .target(Optional, Aim::Nation),
    RECRUIT.options(&[ARMY, SOURCE]),
    Verb::new("Upgrade", Phase::Prepare, "Makes one full unit of the type Target from ready Units in one place, for the difference in cost.")
        .also(&["Combine"])
        .with_own_cost()
        .units(Required)
        .target(Required, Aim::Type)
        .count(Optional),
    Verb::new("Reinforce", Phase::Prepare, "Brings Units in the nation's own places back to full strength, for the missing share of their cost.")
        .with_own_cost()
        .units(Required)
        .count(Optional),
    Verb::new("Abandon", Phase::Prepare, "Turns the fortresses and forts in Units into light infantry.")
        .units(Required)
        .count(Optional),
    OFFER_PEACE.since(1),
    OFFER_ALLIANCE.since(1),
];

order_kinds! {
    /// The campaign's own orders.
    CampaignOrder of VERBS: Move, Attack, Siege, Recruit, Upgrade, Reinforce, Abandon, Peace, Ally
}

pub mod setting {
    use super::*;

    game::columns! { Settings, after crate::game::setting::COLUMNS;
        YEAR: Option<i64> = Column::new("Year", Kind::YEAR, "The year of the coming turn. It turns after winter.").written();
        SEASON: Text = Column::new("Season", Kind::Choice(SEASONS), "The season of the coming turn.").blank_is("spring").written();
    }
}

pub mod nation {
    use super::*;

    game::columns! { NationId, after crate::game::nation::COLUMNS;
        POPULATION: Option<Decimal> = Column::new("Population", Kind::PEOPLE, "Its people, of whom a share may serve. Blank: no manpower limit.");
        TL: Decimal = columns::TL;
        TRADING_COMPANY: bool = Column::new("Trading company", Kind::Flag, "Yes if its colonial troops come half from home and half from the colony.");
    }
}

pub mod unit {
    use super::*;
    pub use crate::game::unit::{ARMY, COUNT, MEN, STATUS, TYPE};

    game::columns! { UnitId, after crate::game::unit::COLUMNS;
        HOME: Option<PlaceId> = Column::new("Home", Kind::Place, "Where it was raised. Left blank, the run writes in where it starts.").written_rarely();
        SOURCE: Text = Column::new("Source", SOURCES, "Where its men came from.").blank_is("national").written_rarely();
        QUALITY: Decimal = columns::QUALITY;
        READY: Option<i64> = columns::READY;
    }
}

pub mod place {
    use super::*;
    pub use crate::game::place::OWNER;

    game::columns! { PlaceId, after crate::game::place::COLUMNS;
        CITY: Text = columns::CITY;
        POPULATION: Option<Decimal> = Column::new("Population", Kind::PEOPLE, "Its people, who need garrisons if it is colonial or conquered.");
        SETTLERS: Option<Decimal> = Column::new("Settlers", Kind::PEOPLE, "Those of a colony from whom locals are enlisted. Blank: no limit.");
        COLONIAL: bool = Column::new("Colonial", Kind::Flag, "Yes if it is a colony.");
        RECRUITING: bool = Column::new("Recruiting", Kind::Flag, "Yes if it hires out mercenaries.");
        CONQUERED: bool = Column::new("Conquered", Kind::Flag, "The run sets this on a place that is taken. Clear it when the people have settled.").written();
        UNREST: i64 = Column::new("Unrest", Kind::Whole(0, crate::schema::number::LARGEST), "The garrison brigades that it lacks. The run keeps this.").written();
    }
}

pub mod unit_type {
    use super::*;

    game::columns! { TypeId, after crate::game::unit_type::COLUMNS;
        CLASS: Text = columns::CLASS;
        ARM: Text = columns::ARM;
        MANPOWER: Text = Column::new("Manpower", Kind::Choice(&["regular", "reserve", "none"]), "The limit that its men count against. Blank: as others of its class.");
        COMBAT: Decimal = columns::COMBAT;
        MOVE: Decimal = Column::new("Move", Kind::Number(0, 100_000), "The miles that it marches in a day.").also(&["Movement", "Speed"]);
        BUILD: Option<i64> = Column::new("Build", Kind::Whole(0, 1000), "The seasons until it is ready.").also(&["Build time"]);
        TL: Decimal = Column::new("TL", Kind::AMOUNT, "The least technology level that may raise it.");
        TRAINS_AS: Option<TypeId> = columns::TRAINS_AS;
        WALLS: Decimal = columns::WALLS;
        CAPACITY: i64 = columns::CAPACITY;
        SUPPLIES: bool = Column::new("Supplies", Kind::Flag, "Yes if it serves as a base.");
        BECOMES: Option<TypeId> = Column::new("Becomes", Kind::Type, "What a fortification turns into when it is abandoned.");
        _CARRIES: i64 = seas::CARRIES;
    }
}
