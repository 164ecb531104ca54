//! The facts that the GM types once, and the few that the run keeps.

use crate::game::{NationId, PlaceId, Settings, columns};
use crate::schema::{Column, Decimal, Kind, Text};

pub mod calendar {
    use super::*;

    columns! { battle Settings, after crate::game::setting::COLUMNS;
        YEAR: Option<Decimal> = crate::rules::mapgame::YEAR;
    }
}

pub mod country {
    use super::*;

    columns! { battle NationId, after crate::game::nation::COLUMNS;
        TECH: Decimal = Column::new("Tech", Kind::Level("tech"), "Its technology: 0 to 12, or a name from tribal to cutting edge.").also(&["Technology"]);
        ECONOMY: Decimal = Column::new("Economy", Kind::Level("economy"), "The state of its economy: 0 to 5, or a name from collapsing to flourishing.");
        POWER: Decimal = Column::new("Power", Kind::Level("power"), "Its military category, from 0 for a failed state or city state to 5 for a superpower.")
            .also(&["Military category"]);
        INDUSTRY: Decimal = Column::new("Industry", Kind::NUMBER, "Its industry, on any scale: it is only compared.");
        AGRICULTURE: Decimal = Column::new("Agriculture", Kind::NUMBER, "Its agriculture, on any scale: it is only compared.");
        AIR: Decimal = Column::new("Air", Kind::AMOUNT, "Its air force, on any scale. 0 is no aircraft.").also(&["Air force"]);
        NAVY: Decimal = Column::new("Navy", Kind::AMOUNT, "Its navy, on any scale: it is only compared.");
        POPULATION: Decimal = Column::new("Population", Kind::PEOPLE, "All its people.");
        TROOPS: Decimal = Column::new("Troops", Kind::PEOPLE, "All the men of its armed forces.").written_rarely();
        CAVALRY: Decimal = Column::new("Cavalry", Kind::PEOPLE, "How many horsemen it has.");
        TANKS: Decimal = Column::new("Tanks", Kind::AMOUNT, "How many tanks it has.");
        ARMOUR: Text = Column::new("Armour", Kind::Entry("armour"), "The class of its best armoured vehicles. Blank: none.").also(&["Armor"]);
        GOVERNMENT: Text = Column::new("Government", Kind::Entry("government"), "Its form of government.");
        GOVERNMENT_SUPPORTED: bool = Column::new("Government supported", Kind::Flag, "Whether its people support the government.").blank_is("yes");
        WAR_SUPPORTED: bool = Column::new("War supported", Kind::Flag, "Whether its people support the war.").blank_is("yes");
        CONTINENT: Text = Column::new("Continent", Kind::Text, "Its home continent, which is compared with a place's.");
        POLAR: bool = Column::new("Polar", Kind::Flag, "Yes if it is at home in polar lands.");
        CIVILISATION: Text = Column::new("Civilisation", Kind::Text, "Any word. Nations with the same word are related.").also(&["Civilization"]);
        BLOCKADED: bool = Column::new("Blockaded", Kind::Flag, "Yes while it is under a blockade.");
        SANCTIONS: Text = Column::new("Sanctions", Kind::Entry("sanctions"), "The rank of the greatest power that has sanctions on it. Blank: none.");
        INFRASTRUCTURE_YEAR: Option<i64> = Column::new("Infrastructure year", Kind::YEAR, "When it last built railways, roads, docks or the like.");
        ASSAULT_SHIPS: bool = Column::new("Assault ships", Kind::Flag, "Yes if it has built supply or assault ships.");
        TURNS_AT_WAR: i64 = Column::new("Turns at war", Kind::TURN, "Kept by the run: the turns in a row in which it has fought.").written();
        TURNS_AT_PEACE: i64 = Column::new("Turns at peace", Kind::TURN, "Kept by the run: the turns in a row in which it has not fought.").written();
        WEARY: bool = Column::new("Weary", Kind::Flag, "Kept by the run: yes from a long war until it has rested.").written();
    }
}

pub mod land {
    use super::*;

    columns! { battle PlaceId, after crate::game::place::COLUMNS;
        CONTINENT: Text = Column::new("Continent", Kind::Text, "The continent that it is on.");
        TERRAIN: Text = Column::new("Terrain", Kind::Entry("terrain"), "The ground on which its battles are fought.");
        FORTIFIED: bool = Column::new("Fortified", Kind::Flag, "Yes if it has many or major defences.");
        COASTAL: bool = Column::new("Coastal", Kind::Flag, "Yes if navies bear on its battles.");
        POLAR: bool = Column::new("Polar", Kind::Flag, "Yes if it is in the polar regions.");
        EXTREME_CLIMATE: bool = Column::new("Extreme climate", Kind::Flag, "Yes if its size and climate slow an invader.");
        CITY_POPULATION: Decimal = Column::new("City population", Kind::PEOPLE, "The people of its city, if it is one.");
    }
}
