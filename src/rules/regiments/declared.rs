//! The columns, orders, figures and numbers of `regiments`.

use crate::game::{NationId, PlaceId, Settings, TypeId, UnitId, columns};
use crate::schema::Need::{Optional, Required};
use crate::schema::{
    Aim, BORDERS, Basis, Column, Columns, Decimal, Declared, Kind, Phase, Sign, Switch, TableText,
    Term, Text, Verb, numbers,
};
use crate::turn::shared_orders::{ARMY, RECRUIT};

pub static DECLARED: Declared = Declared {
    name: "regiments",
    about: "Raising, paying, marching and fighting the armies of the eighteenth century, a season a turn.",
    first_steps: [
        "In Units, give each row its Nation, Type and Place, and an Army if you like. To recruit professionals, a nation needs a Depot.",
        "Attack, with an army in Units, the Place to march on, and the enemy in Target",
    ],
    credit: "the \"Ground Units\" rules of an eighteenth-century nation game",
    house_procedure: Some(
        "The game's rules only hint at the d10 battle, so battles are fought by house procedure.",
    ),
    columns: Columns {
        settings: setting::COLUMNS,
        nations: nation::COLUMNS,
        units: unit::COLUMNS,
        places: place::COLUMNS,
        types: unit_type::COLUMNS,
    },
    verbs: VERBS,
    figures: &[
        Term::new("build time", "The seasons until a recruit is ready."),
        Term::new(
            "manpower limit",
            "The men that may serve. Its phase is regulars or reserves.",
        )
        .in_phases(&["regulars", "reserves"]),
        Term::new("speed", "The miles that a unit marches in a day."),
        Term::new("combat", "A unit's own part of its roll to hit."),
        Term::new(
            "roll bonus",
            "What walls, rivers, supply and abilities add to a unit's rolls.",
        ),
        Term::new("hits", "The hits that a side lands in a phase.").in_phases(&[
            "artillery",
            "free fire",
            "round 1",
        ]),
        Term::new(
            "break point",
            "The share of its men in shattered units at which a side breaks. Above 1, it never does.",
        ),
    ],
    limits: &[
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
    ],
    switches: SWITCHES,
    rules: include_str!("rules.csv"),
    tables: &[TableText {
        name: "city",
        meaning: "A class of city: the bonus of its walls, the men they hold, its free militia brigades, whether \
                  a base may be set up there, and whether the walls count only against militia or a lower TL.",
        basis: Basis::Text,
        csv: include_str!("cities.csv"),
    }],
    unit_types: include_str!("types.csv"),
    losses_in: "man",
    public_workings: false,
};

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
        rules: usual_build_time, regular_manpower, reserve_manpower, company_home_share, men_per_engineer,
            engineers_per_army, mercenaries_per_turn, levy_die, levy_quality, rebuilt_depot, base_at_a_fortress,
            upgrade_time, maintenance_in_training, days_per_turn, usual_miles, river_days, militia_range,
            militia_seasons, militia_region, desertion_die, desertion_roll, supply_range, unsupplied,
            people_per_garrison, battle_die, to_hit, always_misses, rounds, men_per_hit, break_point, guns_alone,
            river, river_with_engineers, guns_against_walls, siege_time, free_militia, shattered,
            shattered_in_a_rout, remnant, new_gun_crews, militia_limit, supply_limit, garrison_limit;
        tables: city;
    }
}

pub const SEASONS: &[&str] = &["spring", "summer", "autumn", "winter"];
const SOURCES: Kind = Kind::Choice(&["national", "locals", "imported", "mercenary", "levy"]);

pub const SOURCE: Column = Column::new("source", SOURCES, "Where the men come from.");
pub const SEPARATELY: Column = Column::new(
    "separately",
    Kind::Flag,
    "Each unit marches at its own speed.",
);
pub const ENTRENCHED: Column = Column::new(
    "entrenched",
    Kind::Flag,
    "The side digs in, and fires first.",
);

const fn march(name: &'static str, phase: Phase, help: &'static str) -> Verb {
    Verb::new(name, phase, help)
        .units(Optional)
        .from(Optional)
        .count(Optional)
        .options(&[SEPARATELY])
}

const VERBS: &[Verb] = &[
    march("Move", Phase::Move, "Marches Units, or all at From, to Place. Count sends only so many units.")
        .also(&["March"])
        .place(Required),
    march("Attack", Phase::Fight, "Marches Units to Place, to fight Target and its allies there. Count sends only so many men.")
        .place(Optional)
        .target(Required, Aim::Nation),
    march("Siege", Phase::Move, "Marches Units to Place, to stay there without fighting. With engineers, a later Attack gets past its fortifications.")
        .also(&["Besiege"])
        .place(Required)
        .target(Optional, Aim::Nation),
    Verb::new("Defend", Phase::Prepare, "With the option entrenched, digs in at Place for this turn.")
        .place(Required)
        .options(&[ENTRENCHED]),
    RECRUIT.options(&[ARMY, SOURCE]),
    Verb::new("Upgrade", Phase::Prepare, "Makes one full unit of the type Target from ready Units in one place, for the difference in cost.")
        .also(&["Combine"])
        .units(Required)
        .target(Required, Aim::Type)
        .count(Optional),
    Verb::new("Reinforce", Phase::Prepare, "Brings Units in the nation's own places back to full strength, for the missing share of their cost.")
        .units(Required)
        .count(Optional),
    Verb::new("Abandon", Phase::Prepare, "Turns the fortresses and forts in Units into light infantry.")
        .units(Required)
        .count(Optional),
    Verb::new("Peace", Phase::Prepare, "Ends the war with Target, if it orders Peace in the same turn.")
        .target(Required, Aim::Nation),
    Verb::new("Ally", Phase::Prepare, "Makes an alliance with Target, if it orders Ally in the same turn.")
        .target(Required, Aim::Nation),
];

pub mod setting {
    use super::*;

    columns! { Settings, after crate::game::setting::COLUMNS;
        YEAR: Option<i64> = Column::new("Year", Kind::YEAR, "The year of the coming turn. It turns after winter.").written();
        SEASON: Text = Column::new("Season", Kind::Choice(SEASONS), "The season of the coming turn.").blank_is("spring").written();
    }
}

pub mod nation {
    use super::*;

    columns! { NationId, after crate::game::nation::COLUMNS;
        POPULATION: Option<Decimal> = Column::new("Population", Kind::PEOPLE, "Its people, of whom a share may serve. Blank: no manpower limit.");
        TL: Decimal = Column::new("TL", Kind::AMOUNT, "Its technology level. Brigades need one, and the higher fires first.")
            .also(&["Tech level", "Technology level"]).blank_is_rule("usual TL");
        TRADING_COMPANY: bool = Column::new("Trading company", Kind::Flag, "Yes if its colonial troops come half from home and half from the colony.");
        ALLIES: Vec<NationId> = Column::new("Allies", Kind::Nations, "Its allies. Either nation's entry counts for both.").written();
        AT_WAR_WITH: Vec<NationId> = Column::new("At war with", Kind::Nations, "Its enemies. Either nation's entry counts for both.").written();
    }
}

pub mod unit {
    use super::*;
    pub use crate::game::unit::{ARMY, COUNT, MEN, STATUS, TYPE};

    columns! { UnitId, after crate::game::unit::COLUMNS;
        HOME: Option<PlaceId> = Column::new("Home", Kind::Place, "Where it was raised. Left blank, the run writes in where it starts.").written_rarely();
        SOURCE: Text = Column::new("Source", SOURCES, "Where its men came from.").blank_is("national").written_rarely();
        QUALITY: Decimal = Column::new("Quality", Kind::Number(-1000, 1000), "Added to its combat.").written_rarely();
        READY: Option<i64> = Column::new("Ready", Kind::TURN, "The first turn in which it is ready. Blank: it is.").written();
    }
}

pub mod place {
    use super::*;
    pub use crate::game::place::OWNER;

    columns! { PlaceId, after crate::game::place::COLUMNS;
        CITY: Text = Column::new("City", Kind::Entry("city"), "Its class of city, which gives walls and militia. Blank: open country.");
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
    pub use crate::game::unit_type::MEN;

    columns! { TypeId, after crate::game::unit_type::COLUMNS;
        CLASS: Text = Column::new("Class", Kind::Choice(&["professional", "militia", "garrison", "fortification", "logistics"]), "Which rules it follows.")
            .blank_is("professional");
        ARM: Text = Column::new("Arm", Kind::Choice(&["infantry", "light infantry", "cavalry", "artillery", "engineers", "other"]), "Its arm. Blank: the one in its name, if any.");
        MANPOWER: Text = Column::new("Manpower", Kind::Choice(&["regular", "reserve", "none"]), "The limit that its men count against. Blank: as others of its class.");
        COMBAT: Decimal = Column::new("Combat", Kind::Number(-1000, 1000), "Added to its rolls to hit. With 0, it does not roll.");
        MOVE: Decimal = Column::new("Move", Kind::Number(0, 100_000), "The miles that it marches in a day.").also(&["Movement", "Speed"]);
        BUILD: Option<i64> = Column::new("Build", Kind::Whole(0, 1000), "The seasons until it is ready.").also(&["Build time"]);
        TL: Decimal = Column::new("TL", Kind::AMOUNT, "The least technology level that may raise it.");
        TRAINS_AS: Option<TypeId> = Column::new("Trains as", Kind::Type, "The type whose move and combat a professional has until it is ready. Blank: militia of its size and arm.");
        WALLS: Decimal = Column::new("Walls", Kind::Number(0, 1000), "The roll bonus that a fortification gives.");
        CAPACITY: i64 = Column::new("Capacity", Kind::MEN, "The men that a fortification shelters, or that a depot trains at a time.");
        SUPPLIES: bool = Column::new("Supplies", Kind::Flag, "Yes if it serves as a base.");
        BECOMES: Option<TypeId> = Column::new("Becomes", Kind::Type, "What a fortification turns into when it is abandoned.");
    }
}
