//! A side's `morale`, `cap`, `dealt` and `taken`, before abilities.

use smol_str::format_smolstr;

use super::boosters::{self, CAP_BOOSTER, MORALE_BOOSTER, TAKEN_BOOSTER};
use super::cells;
use super::declared::{Numbers, army};
use crate::game::{BattleField, Game, NationId};
use crate::schema::{Decimal, Entry, Rule, RuleColumn, RuleTable, number};
use crate::turn::{Amount, Figure, Role};

/// A pair of columns of a table: the attacker's and the defender's.
type ByRole = [RuleColumn; 2];

const CAP: ByRole = [cells::ATTACKER_CAP, cells::DEFENDER_CAP];
const ENEMY_CAP: ByRole = [cells::ATTACKER_ENEMY_CAP, cells::DEFENDER_ENEMY_CAP];
const DEALT: ByRole = [cells::ATTACKER_DEALT, cells::DEFENDER_DEALT];
const TAKEN: ByRole = [cells::ATTACKER_TAKEN, cells::DEFENDER_TAKEN];

/// One side in one part of a match.
#[derive(Clone, Copy)]
pub struct Team<'r> {
    pub rules: &'r Numbers,
    pub nation: NationId,
    pub enemy: NationId,
    pub role: Role,
    /// Only a script's battle may have none.
    pub terrain: Option<&'r Entry>,
    pub is_night: bool,
}

/// A level's row in a table of technology.
pub fn level(table: &RuleTable, level: i64) -> Option<&Entry> {
    table.get(&format_smolstr!("{level}"))
}

impl<'r> Team<'r> {
    pub fn morale(&self, game: &Game, share_lost: Decimal) -> Figure {
        let rules = self.rules;
        let percent = share_lost.saturating_mul(Decimal::ONE_HUNDRED);
        let mut losses = Figure::of("losses", Amount::from(&rules.morale_loss).map(|loss| -loss));
        for _ in 0..rules.morale_power.whole() {
            losses.times(Amount::new(percent, "percent lost"));
        }
        let mut morale = Figure::of("morale", &rules.base_morale);
        morale.add(losses);
        boosters::add_those_in_force(&mut morale, game, self.nation, MORALE_BOOSTER);
        morale
    }

    pub fn cap(&self, game: &Game) -> Figure {
        let rules = self.rules;
        let enemy = self.opponent();
        let mut cap = Figure::new("cap");
        self.technology(
            &mut cap,
            game,
            (army::WEAPONS, &rules.weapons),
            cells::CAP,
            "",
        );
        self.ground(&mut cap, game, CAP);
        if let Some(doctrine) = self.doctrine(game).filter(|doctrine| self.suits(doctrine)) {
            cap.add(self.cell(doctrine, CAP));
        }
        boosters::add_those_in_force(&mut cap, game, self.nation, CAP_BOOSTER);
        if let Some(doctrine) = enemy
            .doctrine(game)
            .filter(|doctrine| enemy.suits(doctrine))
        {
            cap.add(Amount::of(
                enemy.cell(doctrine, ENEMY_CAP),
                format_smolstr!("enemy {}", doctrine.name),
            ));
        }
        if self.is_night {
            let vision = (army::NIGHT_VISION, &rules.night_vision);
            cap.add(&rules.night);
            self.technology(
                &mut cap,
                game,
                (army::WEAPONS, &rules.weapons),
                cells::AT_NIGHT,
                " at night",
            );
            self.technology(&mut cap, game, vision, cells::CAP, "");
            enemy.technology(&mut cap, game, vision, cells::ENEMY_CAP, " of the enemy");
        }
        cap
    }

    pub fn dealt(&self, game: &Game, morale: Decimal) -> Figure {
        let mut dealt = Figure::new("dealt");
        if let Some(doctrine) = self.doctrine(game).filter(|doctrine| self.suits(doctrine)) {
            dealt.add(self.cell(doctrine, DEALT));
        }
        dealt.subtract(self.shaken(&self.rules.morale_on_dealt, morale));
        dealt
    }

    pub fn taken(&self, game: &Game, morale: Decimal) -> Figure {
        let rules = self.rules;
        let mut taken = Figure::new("taken");
        self.technology(
            &mut taken,
            game,
            (army::ARMOUR, &rules.armour),
            cells::TAKEN,
            "",
        );
        self.ground(&mut taken, game, TAKEN);
        if let Some(doctrine) = self.doctrine(game) {
            taken.add(self.cell(doctrine, TAKEN));
        }
        boosters::add_those_in_force(&mut taken, game, self.nation, TAKEN_BOOSTER);
        let shaken = self.shaken(&rules.morale_on_taken, morale);
        if rules.low_morale_lowers_casualties_taken.is_on() {
            taken.subtract(shaken);
        } else {
            taken.add(shaken);
        }
        taken
    }

    fn opponent(&self) -> Self {
        Self {
            nation: self.enemy,
            enemy: self.nation,
            role: self.role.enemy(),
            ..*self
        }
    }

    /// So many points for each point of morale below steady.
    fn shaken(&self, points: &Rule, morale: Decimal) -> Amount {
        Amount::of(points, "morale").each(number::round(
            self.rules.steady_morale.number() - morale,
            20,
        ))
    }

    fn technology(
        &self,
        figure: &mut Figure,
        game: &Game,
        (field, table): (BattleField<NationId, i64>, &RuleTable),
        column: RuleColumn,
        suffix: &str,
    ) {
        if let Some(row) = level(table, game.get(self.nation, field)) {
            figure.add(Amount::of(
                row.cell(column),
                format_smolstr!("{}{suffix}", table.name),
            ));
        }
    }

    /// The terrain's line, and those of the specialists who are at home in it.
    fn ground(&self, figure: &mut Figure, game: &Game, column: ByRole) {
        if let Some(terrain) = self.terrain {
            figure.add(self.cell(terrain, column));
        }
        let own = game.get(self.nation, army::SPECIALISTS);
        for row in self
            .rules
            .specialists
            .entries
            .iter()
            .filter(|row| own.contains(&row.name) && self.suits(row))
        {
            figure.add(Amount::of(
                self.cell(row, column),
                format_smolstr!("{} specialists", row.name),
            ));
        }
    }

    fn doctrine(&self, game: &Game) -> Option<&'r Entry> {
        self.rules
            .doctrines
            .get(&game.get(self.nation, army::DOCTRINE))
    }

    /// Whether a doctrine or a specialist counts on this terrain.
    fn suits(&self, row: &Entry) -> bool {
        let listed = row.cell(cells::TERRAIN);
        listed.is_blank()
            || self
                .terrain
                .is_some_and(|terrain| listed.lists(&terrain.name))
    }

    /// A row's cell for this side's role.
    fn cell<'e>(&self, row: &'e Entry, column: ByRole) -> &'e Rule {
        row.cell(column[self.role as usize])
    }
}
