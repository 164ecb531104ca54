use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::game::{NationId, PlaceId, RowId, Stored, place};
use crate::testing::play;
use crate::turn::Outcome;

const PLACES: [&str; 3] = ["Anbar", "Babil", "Diyala"];

fn game(units: &str, orders: &str) -> String {
    format!(
        "[Game]\nSetting,Value\nRules,firepower\nSeed,babylon
[Nations]\nNation,Orders per turn,Headquarters,Political capital
Aegis,9,Anbar,5\nBlackwater,9\nGovernment,9\nCult,9
[Places]\nPlace,Neighbours\nAnbar,Babil; Diyala\nBabil,Diyala\nDiyala
[Units]\nID,Nation,Place,Count,Covert\n{units}
[Orders]\nTurn,Nation,Order,Units,Place,Target\n{orders}"
    )
}

/// Who a faction, or with "" the public, sees in control of each place.
fn shown<'a>(outcome: &'a Outcome, reader: &str) -> Vec<&'a str> {
    let game = &outcome.game;
    let owner = |place: PlaceId| {
        let shown = outcome
            .record
            .shown_instead(place.any(), place::OWNER.slot, game.find(reader));
        NationId::from_value(shown.unwrap())
    };
    game.all()
        .map(|place| owner(place).map_or("", |nation| game.name(nation)))
        .collect()
}

fn owners(Outcome { game, .. }: &Outcome) -> Vec<&str> {
    game.all::<PlaceId>()
        .map(|place| {
            game.get(place, place::OWNER)
                .map_or("", |owner| game.name(owner))
        })
        .collect()
}

#[test]
fn a_tie_does_not_show_who_once_had_hidden_units() {
    let units = "A,Aegis,Babil,2\nB,Blackwater,Babil,2\nH,Aegis,Babil,1,yes";
    for outcome in play(&game(units, "2,Aegis,Move,H,Diyala"), 3) {
        assert_eq!(
            [owners(&outcome)[1], shown(&outcome, "Aegis")[1]],
            ["Aegis"; 2]
        );
        assert_eq!(
            [shown(&outcome, ""), shown(&outcome, "Blackwater")],
            [[""; 3]; 2]
        );
    }
}

#[test]
fn a_seen_holder_keeps_a_tie_under_a_hidden_controller() {
    let units = "A,Aegis,Babil,2\nB,Blackwater,Diyala,2\nC,Cult,Babil,5,yes";
    for outcome in play(&game(units, "2,Blackwater,Move,B,Babil"), 3) {
        assert_eq!(
            [owners(&outcome)[1], shown(&outcome, "Cult")[1]],
            ["Cult"; 2]
        );
        assert_eq!(shown(&outcome, "")[1], "Aegis");
    }
}

#[test]
fn hidden_units_never_change_who_others_see_in_control() {
    for seed in 0..12 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pick = |among: usize| random.next_u32() as usize % among;
        let mut forces = |factions: &[&str], covert: &str| {
            let mut units = String::new();
            let mut orders = String::new();
            for (index, faction) in factions.iter().cycle().take(6).enumerate() {
                units += &format!("{covert}{index},{faction},{},1,{covert}\n", PLACES[pick(3)]);
                for turn in 1..=3 {
                    orders += &format!(
                        "{turn},{faction},Move,{covert}{index},{}\n",
                        PLACES[pick(3)]
                    );
                }
            }
            (units, orders)
        };
        let open = forces(&["Aegis", "Blackwater", "Government"], "no");
        let hidden = forces(&["Cult", "Aegis"], "yes");
        let without = play(&game(&open.0, &open.1), 3);
        let with = play(&game(&(open.0 + &*hidden.0), &(open.1 + &*hidden.1)), 3);
        for (without, with) in without.iter().zip(&with) {
            for reader in ["", "Blackwater", "Government"] {
                assert_eq!(shown(without, reader), owners(without), "seed {seed}");
                assert_eq!(shown(with, reader), owners(without), "seed {seed}");
            }
        }
    }
}

#[test]
fn nothing_that_players_read_names_a_hidden_faction() {
    let units = "A,Aegis,Anbar,2\nC,Cult,Babil,4,yes\nB,Blackwater,Anbar,1";
    let orders = "1,Cult,Move,C,Anbar\n1,Blackwater,Attack,,Anbar,Cult";
    let outcome = play(&game(units, orders), 1).remove(0);
    let record = &outcome.record;
    let told: Vec<&String> = (record.news.iter().map(|news| &news.text))
        .chain(record.orders.iter().map(|order| &order.ending.reason))
        .chain(&record.battles[0].story)
        .collect();
    assert!(
        told.iter()
            .any(|text| text.contains("forfeit 5 political capital to unknown forces")),
        "{told:?}"
    );
    assert!(told.iter().all(|text| !text.contains("Cult")), "{told:?}");
    let mut lines = record
        .workings
        .iter()
        .flat_map(|working| working.figure.lines());
    assert!(lines.all(|line| line.number != 4.into()));
}
