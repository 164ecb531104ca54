//! The columns that every rule set has. The first column of Nations, Units, Places, Leaders and Unit
//! Types is the one that names the row.

use super::{
    AbilityId, AdjustmentId, EffectId, LeaderId, NationId, OrderId, PlaceId, PostId, RollId,
    RouteId, Settings, SpecialOrderId, TableId, TypeId, UnitId, Value, columns,
};
use crate::schema::{Column, Columns, Decimal, Declared, Kind, Text};

/// The declared columns of a table: the shared ones, then the rule set's. One that the game's format does not
/// have is [`Column::ABSENT`].
pub fn declared_columns(
    table: TableId,
    rules: &Declared,
) -> impl Iterator<Item = &'static Column> + use<> {
    let shared = match table {
        TableId::Settings => setting::COLUMNS,
        TableId::Nations => nation::COLUMNS,
        TableId::Units => unit::COLUMNS,
        TableId::Places => place::COLUMNS,
        TableId::Types => unit_type::COLUMNS,
        TableId::Leaders => leader::COLUMNS,
        TableId::Orders => order::COLUMNS,
        TableId::Routes => route::COLUMNS,
        TableId::Effects => effect::COLUMNS,
        TableId::Adjustments => adjustment::COLUMNS,
        TableId::Abilities => ability::COLUMNS,
        TableId::SpecialOrders => special_order::COLUMNS,
        TableId::Rolls => roll::COLUMNS,
        TableId::Posts => post::COLUMNS,
    };
    let format = rules.format;
    let always_read = rules.always_reads;
    let columns = shared.iter().chain(columns_of(table, &rules.columns));
    columns.map(move |column| {
        if column.since <= format || always_read.contains(&column.name) {
            column
        } else {
            &Column::ABSENT
        }
    })
}

/// Those of a rule set's columns that belong to one table.
#[inline]
pub(super) fn columns_of<T>(table: TableId, columns: &Columns<T>) -> &'static [T] {
    match table {
        TableId::Settings => columns.settings,
        TableId::Nations => columns.nations,
        TableId::Units => columns.units,
        TableId::Places => columns.places,
        TableId::Types => columns.types,
        _ => &[],
    }
}

const NATION_WORDS: &[&str] = &["Faction", "Country"];
const PLACE_WORDS: &[&str] = &["Province", "Location"];
const COUNT_WORDS: &[&str] = &["Qty", "Quantity"];

const fn abilities(help: &'static str) -> Column {
    Column::new("Abilities", Kind::List, help).also(&["Ability"])
}

pub mod setting {
    use super::*;

    columns! { Settings;
        NAME: Text = Column::new("Name", Kind::Text, "The game's title, as the reports show it.");
        RULES: Text = Column::new("Rules", Kind::Text, "The rule set: regiments, firepower, battleline, mapgame, wargames, or custom for your own.")
            .also(&["Rule set"]).required();
        BATTLES: Text = Column::new("Battles", Kind::Choice(&["regiments", "firepower", "battleline", "mapgame", "wargames", "custom", "calculator"]), "Whose battle is fought: another rule set's, or calculator for your own tab of formulas. Blank: that of the Rules.")
            .since(2);
        TURN: i64 = Column::new("Turn", Kind::TURN, "The turn to be run next.").blank_is("1").written();
        SEED: Text = Column::new("Seed", Kind::Text, "The secret from which all dice come. Left blank, the first run makes one.")
            .written_rarely();
        DICE: Text = Column::new("Dice", Kind::Choice(&["random", "highest", "lowest"]), "For trying things out, every roll can be made its highest or lowest.")
            .blank_is("random");
        SCRIPTS: Text = Column::new("Scripts", Kind::Text, "The folder of the game's scripts, beside the workbook.").blank_is("scripts");
        ABILITIES: Vec<Text> = abilities("Abilities that reach everyone.");
        INCOME_IS_NET: bool = Column::new("Income is net", Kind::Flag, "Yes if your Income already has maintenance taken off, so that it is charged only once.");
        MAP: Text = Column::new("Map", Kind::Text, "Your own map: a PNG, SVG, GeoJSON or Azgaar JSON file beside the workbook. Europe is a built-in coast.").since(2);
        MAPS: Text = Column::new("Maps", Kind::Choice(&["both", "png", "svg", "none"]), "Which pictures of the map to draw.").blank_is("both");
        // It takes any value, since a game at format 1 may have a setting of its own by this name.
        PAGES: Value = Column::new("Pages", Kind::Any, "none turns off report.html and results.html. Blank: each turn writes them.");
        FORMAT: i64 = Column::new("Format", Kind::Whole(1, 1_000_000), "The edition of the rulings and names that the game is played by. New games have 2. To move an older game on, type 2, and check says what will play differently.").blank_is("1");
        DUE: Text = Column::new("Due", Kind::Date, "When the next turn's orders are due, for runs with --when-due.").written_rarely();
        DAYS_PER_TURN: Decimal = Column::new("Days per turn", Kind::Number(0, 3660), "How far a run with --when-due moves Due on.").blank_is("1");
        WEBHOOK: Value = Column::new("Webhook", Kind::Any, "The address of the Discord webhook to which send posts the public report.").since(2);
        GM_WEBHOOK: Value = Column::new("GM webhook", Kind::Any, "The address of a Discord webhook that only you can read, for the turn's summary or why the night failed.").since(2);
        ORDERS_COUNT_MEN: bool = Column::new("Orders count men", Kind::Flag, "Yes if an order's Count is a number of men, and not of units.");
        UPKEEP_FOLLOWS_MEN: bool = Column::new("Upkeep follows men", Kind::Flag, "Yes if a unit at half strength pays half of its maintenance.");
        LAST_IDS: Text = Column::new("Last IDs", Kind::Text, "The run notes here the newest IDs of units that are gone, so as never to give them again. Leave it as it is.")
            .written_rarely();
    }
}

pub mod nation {
    use super::*;

    columns! { NationId;
        NAME: Text = Column::new("Nation", Kind::Text, "The nation's name.").also(NATION_WORDS).required();
        TREASURY: Option<Decimal> = Column::new("Treasury", Kind::NUMBER, "The money in hand. Blank: its money is not limited or kept.").written();
        INCOME: Decimal = Column::new("Income", Kind::NUMBER, "What it gets each turn. This may be a formula.").also(&["Revenue"]);
        MAINTENANCE: Option<Decimal> = Column::new("Maintenance", Kind::NUMBER, "If this column is there, each run writes the nation's bill in it.")
            .also(&["Upkeep"]).written_if_present();
        ABILITIES: Vec<Text> = abilities("Abilities that reach the nation and its units.");
        STATUS: Text = Column::new("Status", Kind::Choice(&["player", "npc", "gone"]), "An npc or gone nation is never waited for, and gets no report.")
            .blank_is("player");
        COVERT: bool = Column::new("Covert", Kind::Flag, "Yes if its units are hidden from other players, unless a unit's own row says no.");
        ALLIES: Vec<NationId> = Column::new("Allies", Kind::Nations, "Its allies. Either nation's entry counts for both.").written().since(2);
        AT_WAR_WITH: Vec<NationId> = Column::new("At war with", Kind::Nations, "Its enemies. Either nation's entry counts for both.").written().since(2);
        ORDER_KEY: Text = Column::new("Order key", Kind::Text, "A password for its orders. A submission without it is refused.");
        WEBHOOK: Value = Column::new("Webhook", Kind::Any, "The address of the Discord webhook to which send posts its private report.").since(2);
        COLOUR: Text = Column::new("Colour", Kind::Text, "Its colour on the map, such as #d04040 or dark green. Blank: the map picks one.").also(&["Color"]).since(2);
    }
}

pub mod unit {
    use super::*;

    columns! { UnitId;
        ID: Text = Column::new("ID", Kind::Text, "What orders call the row. Left blank, the run assigns one.").also(&["Unit ID"]).written_rarely();
        NAME: Text = Column::new("Name", Kind::Text, "The unit's name, which orders may use too.").also(&["Unit name"]);
        NATION: Option<NationId> = Column::new("Nation", Kind::Nation, "Whose unit it is.").also(NATION_WORDS).required().written_rarely();
        TYPE: Option<TypeId> = Column::new("Type", Kind::Type, "A built-in unit type, or a row of Unit Types.").also(&["Unit type"]).written_rarely();
        COUNT: i64 = Column::new("Count", Kind::COUNT, "How many like units the row holds.").also(COUNT_WORDS).blank_is("1").written();
        MEN: Option<i64> = Column::new("Men", Kind::MEN, "The men in each unit. Blank: full strength.").also(&["Soldiers"]).written();
        PLACE: Option<PlaceId> = Column::new("Place", Kind::Place, "Where it stands. Blank in a game with no map.").also(PLACE_WORDS).written();
        ARMY: Text = Column::new("Army", Kind::Text, "The army that it belongs to. Orders may name a whole army.").written();
        ABILITIES: Vec<Text> = abilities("Abilities that reach this unit.");
        STATUS: Text = Column::new("Status", Kind::Text, "Why a row with Count 0 is gone, such as destroyed or disbanded.").written();
        COVERT: Option<bool> = Column::new("Covert", Kind::Flag, "Yes if it is hidden from other players. Blank: as its nation.");
    }
}

pub mod place {
    use super::*;

    columns! { PlaceId;
        NAME: Text = Column::new("Place", Kind::Text, "The place's name.").also(PLACE_WORDS).required();
        OWNER: Option<NationId> = Column::new("Owner", Kind::Nation, "The nation that holds it. Blank: nobody.").also(&["Controller"]).written();
        NEIGHBOURS: Vec<PlaceId> = Column::new("Neighbours", Kind::Places, "The places next to it. Naming a pair once is enough.")
            .also(&["Neighbors", "Adjacent"]);
        ABILITIES: Vec<Text> = abilities("Abilities that reach everyone there.");
        X: Option<Decimal> = Column::new("X", Kind::NUMBER, "Where the map draws it, from left to right: a pixel of your PNG, or its longitude.").also(&["Longitude"]);
        Y: Option<Decimal> = Column::new("Y", Kind::NUMBER, "Where the map draws it, from the bottom up, as with latitude. In your own picture, from the top down.").also(&["Latitude"]);
        SHAPE: Text = Column::new("Shape", Kind::Text, "What your map calls it, if that is not its name. In a PNG, a point in each of its islands, as 120 340; 135 352.").since(2);
        SEA: bool = Column::new("Sea", Kind::Flag, "Yes if it is open water, which nobody can take and only ships cross.").since(2);
    }
}

pub mod leader {
    use super::*;

    columns! { LeaderId;
        NAME: Text = Column::new("Leader", Kind::Text, "The leader's name.").required();
        NATION: Option<NationId> = Column::new("Nation", Kind::Nation, "Whom he serves.").also(NATION_WORDS).required();
        ARMY: Text = Column::new("Army", Kind::Text, "The army that he leads. Blank: his abilities reach the whole nation.").written_rarely();
        ABILITIES: Vec<Text> = abilities("His abilities, such as Warrior King.");
        STATUS: Text = Column::new("Status", Kind::Text, "Blank while he is active. Any other word, such as dead, turns his abilities off.");
    }
}

/// An order's cells are kept as typed, since a mistake in them rejects only that order.
pub mod order {
    use super::*;

    columns! { OrderId;
        TURN: Value = Column::new("Turn", Kind::Any, "The turn that it is for. Blank: the next one. \"every\" makes a standing order.").written();
        NATION: Value = Column::new("Nation", Kind::Any, "Who gives the order.").also(NATION_WORDS);
        ORDER: Value = Column::new("Order", Kind::Any, "What to do.").also(&["Action", "Command"]);
        UNITS: Value = Column::new("Units", Kind::Any, "A list of IDs, unit names or armies. From format 2, also all.").also(&["Unit"]);
        FROM: Value = Column::new("From", Kind::Any, "The place that units leave.");
        PLACE: Value = Column::new("Place", Kind::Any, "Where it happens, or where units go.").also(&["Province", "Location", "To", "Destination"]);
        TARGET: Value = Column::new("Target", Kind::Any, "The other nation, the unit type or the army, as the order needs.");
        COUNT: Value = Column::new("Count", Kind::Any, "How many, or how much.").also(&["Qty", "Quantity", "Amount"]);
        OPTIONS: Value = Column::new("Options", Kind::Any, "A list of \"name\" or \"name: value\".").also(&["Option"]);
        RESULT: Value = Column::new("Result", Kind::Any, "The run writes how the order ended here.").written();
    }
}

/// A post's cells are kept as typed, since a mistake in them loses only that post.
pub mod post {
    use super::*;

    columns! { PostId;
        NATION: Value = Column::new("Nation", Kind::Any, "Whose post it is. Blank: the post in the row above goes on.").also(NATION_WORDS);
        TEXT: Value = Column::new("Post", Kind::Any, "The player's post, pasted just as it came.");
        TURN: Value = Column::new("Turn", Kind::Any, "The turn that it is for. Blank: the next one.").written();
        RESULT: Value = Column::new("Result", Kind::Any, "The run notes here that it has read the post, so that no order runs twice.").written();
    }
}

pub mod unit_type {
    use super::*;

    columns! { TypeId;
        NAME: Text = Column::new("Type", Kind::Text, "A new type's name, or a built-in type to change.").also(&["Unit type"]).required();
        MEN: Option<i64> = Column::new("Men", Kind::MEN, "The men of one unit at full strength.");
        COST: Option<Decimal> = Column::new("Cost", Kind::AMOUNT, "What one unit costs. A type with no cost cannot be recruited.").also(&["Price"]);
        MAINTENANCE: Decimal = Column::new("Maintenance", Kind::NUMBER, "What one unit costs each turn.").also(&["Upkeep"]);
        ABILITIES: Vec<Text> = abilities("Abilities that every unit of the type has.").since(2);
    }
}

pub mod route {
    use super::*;

    columns! { RouteId;
        FROM: Option<PlaceId> = Column::new("From", Kind::Place, "One end. A route runs both ways, and makes its ends neighbours.").required();
        TO: Option<PlaceId> = Column::new("To", Kind::Place, "The other end.").required();
        MILES: Option<Decimal> = Column::new("Miles", Kind::Number(0, 1_000_000), "Its length, where the rule set counts miles.").also(&["Distance"]);
        RIVER: bool = Column::new("River", Kind::Flag, "Yes if it crosses a river.");
        SEA: bool = Column::new("Sea", Kind::Flag, "Yes if it is a sea crossing. A route to or from a sea is one anyway.").since(2);
    }
}

pub mod effect {
    use super::*;

    columns! { EffectId;
        NAME: Text = Column::new("Effect", Kind::Text, "What lasts: a march, a siege, a booster, a wait.").required().written();
        NATION: Option<NationId> = Column::new("Nation", Kind::Nation, "The nation that has it, or whose unit or leader has.").also(NATION_WORDS).written();
        UNIT: Text = Column::new("Unit", Kind::Text, "The ID of the unit that has it.").written();
        LEADER: Text = Column::new("Leader", Kind::Text, "The leader who has it.").written();
        PLACE: Option<PlaceId> = Column::new("Place", Kind::Place, "The place that it concerns, or that has it if no nation is named.").also(PLACE_WORDS).written();
        WITH: Option<NationId> = Column::new("With", Kind::Nation, "The other nation that it concerns.").written();
        VALUE: Option<Decimal> = Column::new("Value", Kind::NUMBER, "Its number, if it has one.").written();
        DETAIL: Text = Column::new("Detail", Kind::Text, "Whatever else it must remember.").written();
        FROM: i64 = Column::new("From", Kind::TURN, "The first turn in which it counts.").written();
        UNTIL: Option<i64> = Column::new("Until", Kind::TURN, "The last turn in which it counts. Blank: until something ends it.").written();
    }
}

pub mod adjustment {
    use super::*;

    columns! { AdjustmentId;
        TURN: Value = Column::new("Turn", Kind::Any, "The turn at whose end it applies. Blank: the next one. \"every\": each turn.").written_rarely();
        WHO: Text = Column::new("Who", Kind::Text, "A nation, unit, leader or place.").required();
        COLUMN: Text = Column::new("Column", Kind::Text, "The column of that row to change, Winner to decide the battle at that place, or Allow to let that nation's player claim options.").required();
        CHANGE: Value = Column::new("Change", Kind::Any, "For a number: +5, -5, x2 or set 5. For anything else, the new value.");
        REASON: Text = Column::new("Reason", Kind::Text, "Why, as the reports will say.");
        TELL: Text = Column::new("Tell", Kind::Text, "A nation to tell, or all. Blank: only the GM's results show it.");
    }
}

pub mod ability {
    use super::*;

    columns! { AbilityId;
        NAME: Text = Column::new("Ability", Kind::Text, "The name to put in an Abilities column. Several rows may share it.").required();
        FIGURE: Text = Column::new("Figure", Kind::Text, "The figure that it changes, such as maintenance.");
        CHANGE: Value = Column::new("Change", Kind::Any, "+1, -1, x0.5 or set 3.");
        WHEN: Value = Column::new("When", Kind::Any, "A condition, such as side == \"attacker\". Blank: always.");
        WHO: Text = Column::new("Who", Kind::Text, "Grants the ability to this nation, unit, leader or place.");
        TURN: Value = Column::new("Turn", Kind::Any, "The only turn in which the row counts. Blank: every turn.");
        ONCE: bool = Column::new("Once", Kind::Flag, "Yes if it changes a figure only once, however many on a side hold it.").also(&["Once per side"]).since(2);
    }
}

pub mod special_order {
    use super::*;

    columns! { SpecialOrderId;
        NAME: Text = Column::new("Order", Kind::Text, "What players write in an order. Several rows may share it.").required();
        COST: Value = Column::new("Cost", Kind::Any, "What is paid at once: a number, or a sum such as 2 * count.").also(&["Price"]);
        TURNS: i64 = Column::new("Turns", Kind::Whole(0, 1000), "It takes effect at the end of the last of so many turns, or with 0 at once.").blank_is("1");
        WHEN: Value = Column::new("When", Kind::Any, "A condition, such as place.owner == nation. In an order's first row it says when the order may be given.");
        WHO: Text = Column::new("Who", Kind::Choice(&["nation", "place", "target", "units"]), "Whose cell changes: that of the nation that orders, or of the order's Place, Target or Units.")
            .blank_is("nation");
        COLUMN: Text = Column::new("Column", Kind::Text, "The column that changes, or a unit type to raise.");
        CHANGE: Value = Column::new("Change", Kind::Any, "For a number: +1, -1, x0.5 or set 3. For anything else, the new value.");
        CHANCE: Value = Column::new("Chance", Kind::Any, "The percent chance that the row takes effect. Blank: as the order's first row, or else certain.").also(&["Probability", "Chance %"]);
        NEWS: Text = Column::new("News", Kind::Text, "A sentence for when the row takes effect. It may have {nation}, {place}, {target} and {count}.");
        TELL: Text = Column::new("Tell", Kind::Choice(&["all", "nation", "target", "GM"]), "Who reads the News.").blank_is("all");
        OPEN_TO: Text = Column::new("Open to", Kind::Text, "The nations that may give the order, or for a script its holders. Blank: all.").also(&["Only for"]);
        HELP: Text = Column::new("Help", Kind::Text, "What players are told of the order, in their forms and when its When rejects it.");
    }
}

pub mod roll {
    use super::*;

    columns! { RollId;
        TURN: i64 = Column::new("Turn", Kind::TURN, "The turn of the roll.").required();
        LABEL: Text = Column::new("Roll", Kind::Text, "The roll's label, as the Dice sheet of the results gives it.").required();
        RESULT: i64 = Column::new("Result", Kind::Whole(0, 1_000_000_000), "What was thrown.").required();
    }
}
