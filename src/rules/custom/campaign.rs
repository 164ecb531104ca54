//! The campaign of `custom`: units are raised in their nation's places, and go so many places in a turn.

use std::sync::Arc;

use crate::game::{self, Game, NationId, PlaceId, RowId, TypeId, UnitId, place};
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::schema::number::counted;
use crate::schema::{
    BORDERS, Column, Columns, Decimal, Kind, Need, Phase, Problem, Problems, Sign, Switch, Term,
    Text, UsualOrder, Verb, name,
};
use crate::turn::marches::{self, MarchRules, MarchingGroup, Pace, attack_verb, march_verb};
use crate::turn::retreat::Nerves;
use crate::turn::routes::Roads;
use crate::turn::shared_orders::{self, Recruits, SharedOrder};
use crate::turn::{
    About, Amount, BattleId, CampaignRules, Clash, Ending, Figure, Order, Role, Turn, Verdict, seas,
};

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        columns: Columns {
            types: COLUMNS,
            ..Columns::NONE
        },
        verbs: VERBS,
        figures: &[Term::new("speed", "How many places a unit goes in a turn.")],
        limits: LIMITS,
        switches: &[
            Switch::new("distance limit", BORDERS)
                .waiving("distance")
                .on_a_map(),
            Switch::new("ownership limit", &[Sign::Column("Places", "Owner")])
                .waiving("ownership")
                .on_a_map(),
        ],
        ..Declarations::NONE
    },
    forces: CampaignForces::Units,
    build: |game| Arc::new(Custom(Roads::new(game, |_| Decimal::ONE))),
};

game::columns! { TypeId, after game::unit_type::COLUMNS;
    MOVE: Decimal = Column::new("Move", Kind::Number(0, 1000), "How many places it goes in a turn. With 0 it never moves, and is lost with its place.").blank_is("1");
    CLASS: Text = Column::new("Class", Kind::Text, "Write ship for one that keeps to seas and coasts. Any other word is your own.");
    CARRIES: i64 = seas::CARRIES;
}

const VERBS: &[Verb] = &[
    march_verb(
        "Move",
        Phase::Move,
        "Takes Units, or all at From, to Place. Count sends only so many units.",
    )
    .also(&["March"])
    .place(Need::Required),
    attack_verb(
        "Takes Units to Place, to fight Target and its allies there. Count sends only so many men, or units in a game with no men.",
    ),
];

const LIMITS: &[Term] = &[
    Term::new("ownership", "Units are raised in the nation's own places."),
    Term::new("one march", "A unit moves or attacks for one order a turn."),
    Term::new(
        "distance",
        "A unit goes only as many places as its Move, and not past the enemy. Lifted, it arrives at once.",
    ),
];

/// The campaign, built for one game. Every road is one step long.
struct Custom(Roads);

impl CampaignRules for Custom {
    fn check(&self, game: &Game) -> Problems {
        let doubtful = game.all().filter_map(|kind| may_be_a_ship(game, kind));
        doubtful.chain(seas::check(game)).collect()
    }

    fn play_orders(&self, turn: &mut Turn) {
        turn.play_phase(Phase::Prepare);
        marches::play(turn, self);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        if order.is(UsualOrder::Move) {
            return marches::move_at_once(turn, self, order);
        }
        if order.is(SharedOrder::Recruit) {
            check_recruits(turn, order)?;
        }
        seas::keep_afloat(turn, order, |turn| shared_orders::carry_out(turn, order))
    }

    fn attack_by_script(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        marches::attack_by_script(turn, clash)
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        give_up_what_cannot_move(turn, battle);
        marches::leave_the_field(turn, self, battle, survivors);
    }

    fn can_move(&self, game: &Game, unit: UnitId) -> bool {
        is_mobile(game, unit)
    }

    fn has_crossed_river(&self, game: &Game, unit: UnitId) -> bool {
        let marks = game.marks(unit);
        marks.came_from.is_some() && marks.has(marches::CROSSED_RIVER)
    }
}

impl MarchRules for Custom {
    fn roads(&self) -> &Roads {
        &self.0
    }

    fn pace(&self) -> Pace {
        Pace::BY_PLACES
    }

    fn speed(&self, turn: &mut Turn, unit: UnitId) -> Decimal {
        let game = &turn.game;
        let places = match game.type_of(unit) {
            Some(kind) => Amount::new(game.get(kind, MOVE), game.name(kind))
                .with_source(game.address(kind.any(), MOVE.slot)),
            None => Amount::new(1, "place"),
        };
        turn.work(Figure::of("speed", places), &About::unit(&turn.game, unit))
    }

    /// A march must end in its own turn. Only one to the next place may take longer, so that the slow can move at all.
    fn check_march(&self, turn: &Turn, order: &Order, group: &MarchingGroup) -> Result<(), Ending> {
        let game = &turn.game;
        let is_next_door = order
            .place
            .is_some_and(|goal| game.are_neighbours(group.from, goal));
        let is_in_reach = group.in_hand.is_none() || is_next_door || order.is_under_way;
        order.require("distance", is_in_reach, || {
            format!(
                "{} is too far from {}, since these units go only {} this turn",
                order.site,
                game.name(group.from),
                counted(group.whole_legs().len() as i64, "place")
            )
        })
    }
}

/// `Class` takes any word, so a slip in `ship` would march the fleet overland.
fn may_be_a_ship(game: &Game, kind: TypeId) -> Option<Problem> {
    let class = game.get(kind, CLASS);
    let is_near = name::nearest(
        &class,
        ["ship", "warship", "navy", "naval", "fleet", "boat"],
    )
    .is_some();
    // One that carries troops has a warning of its own.
    let is_doubtful = !seas::is_ship_type(game, kind) && is_near && game.get(kind, CARRIES) == 0;
    is_doubtful.then(|| {
        let warning = Problem::warning(format!(
            "{} goes by land, since its Class is not ship",
            game.name(kind)
        ));
        game.point(
            warning.help("if it sails, write ship under Class"),
            kind,
            CLASS,
        )
    })
}

fn is_mobile(game: &Game, unit: UnitId) -> bool {
    game.type_of(unit)
        .is_none_or(|kind| game.get(kind, MOVE) > Decimal::ZERO)
}

fn check_recruits(turn: &Turn, order: &Order) -> Result<(), Ending> {
    let game = &turn.game;
    let nation = order.nation;
    match order.place {
        Some(place) => order.require("ownership", may_recruit_at(game, nation, place), || {
            format!("{} does not own {}", game.name(nation), order.site)
        })?,
        // A unit with no place fights wherever it is needed, which only the GM may grant.
        None if game.has_map() && game.units_of_at(nation, None).is_empty() => {
            return Err(Ending::rejected(
                "Place",
                "it is blank, and the new units must stand somewhere",
            ));
        }
        None => {}
    }
    seas::check_shipyard(game, order)?;
    Recruits::of(game, order)?.check_number(game)
}

/// On a map that has no owners at all, any place will do.
fn may_recruit_at(game: &Game, nation: NationId, at: PlaceId) -> bool {
    game.get(at, place::OWNER) == Some(nation)
        || game
            .all::<PlaceId>()
            .all(|any| game.is_blank(any, place::OWNER))
}

/// Beaten defenders that cannot fall back, such as forts, are lost. They would otherwise hold the place for ever.
fn give_up_what_cannot_move(turn: &mut Turn, battle: BattleId) {
    if turn.battle(battle).winner != Some(Role::Attacker) {
        return;
    }
    let mut left_behind = turn.survivors_of(battle, Role::Defender);
    left_behind.retain(|&unit| !is_mobile(&turn.game, unit));
    if left_behind.iter().any(|&unit| !turn.game.is_hidden(unit)) {
        let told = "The defenders who could not move surrendered.";
        turn.battle_mut(battle).story.push(told.into());
    }
    for unit in left_behind {
        let nation = turn.game.nation_of(unit);
        let notice = format!(
            "{} could not fall back, and surrendered.",
            turn.game.name(unit)
        );
        turn.tell(nation, notice);
        turn.game.end_row(unit, "surrendered");
    }
}
