//! Which of a rule set's limits are turned off, and which a workbook knows nothing of.

use super::{AnyRow, Game, TableId, UnitId};
use crate::schema::{Sign, Switch, Text};

impl Game {
    /// The limits on orders that House Rules turn off.
    pub fn limits_turned_off(&self) -> Vec<Text> {
        let switches = self.declared.switches.iter();
        switches
            .filter(|switch| !self.rulebook.rule(switch.rule).is_on())
            .filter_map(|switch| switch.waives)
            .map(Text::new_static)
            .collect()
    }

    /// The limits that would bind this game, though its workbook shows no sign of them.
    pub fn limits_unknown_to_workbook(&self) -> Vec<&'static Switch> {
        let switches = self.declared.switches.iter();
        switches
            .filter(|switch| self.has_map() || !switch.needs_map)
            .filter(|switch| !switch.signs.iter().any(|&sign| self.shows(sign)))
            .collect()
    }

    fn shows(&self, sign: Sign) -> bool {
        match sign {
            Sign::Column(table, column) => TableId::ALL
                .into_iter()
                .any(|id| id.name() == table && self.has_filled_cell(id, column)),
            Sign::Unit(name) => self
                .all::<UnitId>()
                .filter_map(|unit| self.type_of(unit))
                .any(|kind| self.name(kind) == name),
        }
    }

    /// Whether the workbook itself, and not a built-in row, fills some cell of a column.
    fn has_filled_cell(&self, table: TableId, column: &str) -> bool {
        let rows = self.table(table);
        let Some(slot) = rows.find_slot(column) else {
            return false;
        };
        (0..rows.len()).any(|index| {
            let is_filled = !rows.row(index)[slot].is_blank();
            is_filled && self.address(AnyRow { table, index }, slot).is_some()
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::game::{Game, TableId};
    use crate::schema::{Rulebook, Sign};
    use crate::{rules, testing, turn};

    #[test]
    fn every_switch_names_a_rule_a_limit_and_signs_that_exist() {
        for rules in rules::ALL.iter() {
            let declared = rules.declared;
            let game = Game::new(declared, Rulebook::built_in(declared));
            for switch in declared.switches {
                assert!(game.rulebook.rule(switch.rule).is_on(), "{switch:?}");
                if let Some(limit) = switch.waives {
                    assert!(turn::limits(declared).any(|known| known.name == limit));
                }
                for sign in switch.signs {
                    let exists = match *sign {
                        Sign::Unit(name) => declared.unit_types.contains(&format!("\n{name},")),
                        Sign::Column(table, column) => TableId::ALL.into_iter().any(|id| {
                            id.name() == table && game.table(id).find_slot(column).is_some()
                        }),
                    };
                    assert!(exists, "{switch:?}");
                }
            }
        }
    }

    fn unknown_limits(sheets: &str) -> Vec<&'static str> {
        let case = format!("[Game]\nSetting,Value\nRules,regiments\n{sheets}");
        let game = testing::load(&case).unwrap().game;
        let switches = game.limits_unknown_to_workbook();
        switches.iter().map(|switch| switch.rule).collect()
    }

    #[test]
    fn a_limit_is_unknown_until_the_workbook_shows_a_sign_of_it() {
        assert_eq!(
            unknown_limits("[Nations]\nNation,TL\nAvel,"),
            [
                "TL limit",
                "manpower limit",
                "depot limit",
                "engineers limit"
            ]
        );
        let with_depots = "[Nations]\nNation,TL\nAvel,3\n[Units]\nNation,Type\nAvel,Depot";
        assert!(unknown_limits(with_depots).is_empty());
        let with_a_map = unknown_limits("[Nations]\nNation\nAvel\n[Places]\nPlace,Owner\nAsh,Avel");
        assert!(with_a_map.contains(&"distance limit"));
        assert!(!with_a_map.contains(&"ownership limit"));
    }
}
