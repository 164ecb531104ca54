//! A script cannot hurt the game: one test for each thing that Rhai's own limits miss.

use super::*;
use crate::script::api::{BUILTINS, Notation};
use crate::script::interpreter::Interpreter;

#[test]
fn nothing_runs_text_as_code_reaches_a_file_or_hides_a_fault() {
    let refused = "error: test.rhai:2: ";
    let table = [
        ("eval(\"1\");", refused),
        ("import \"other\" as other;", refused),
        ("try { 1 / 0; } catch { }", refused),
        ("let f = Fn(\"news\");", refused),
        ("let f = turn_start;", refused),
        ("me.curry(1);", refused),
        ("me.call(1);", refused),
        ("let f = |x| x;", refused),
        ("turn_start!(me);", refused),
    ];
    all_have(&table, told);
}

#[test]
fn the_functions_that_outrun_every_limit_are_not_there() {
    let table = [
        ("sleep(1000);", "no function is called sleep"),
        ("timestamp();", "no function is called timestamp"),
        (
            "let s = \"x\"; s.pad(10, \"\");",
            "no function is called pad",
        ),
        ("blob(1000000000);", "no function is called blob"),
    ];
    all_have(&table, told);
}

#[test]
fn no_function_can_swallow_a_fault_or_end_a_hook_as_a_success() {
    let table = [
        ("[2, 1].sort(\"turn_start\");", "wrong number of values"),
        (
            "[2, 1].order_by(\"turn_start\");",
            "no function is called order_by",
        ),
        ("[2, 1].dedup();", "no function is called dedup"),
        ("exit();", "no function is called exit"),
    ];
    all_have(&table, told);
}

#[test]
fn printing_goes_to_the_gm_and_has_an_end() {
    let outcome = start("print(me[\"Prestige\"]);").unwrap();
    assert_eq!(
        (news(&outcome), outcome.record.news[0].to),
        (vec!["test.rhai:2: 3"], crate::turn::Audience::Gm)
    );
    let flood = "let s = \"x\"; for n in 0..14 { s += s; }\nloop { print(s); }";
    all_have(
        &[
            (flood, "test.rhai:3: scripts have made more"),
            ("debug(1);", "error: test.rhai:2"),
        ],
        told,
    );
}

#[test]
fn growth_is_stopped_however_it_comes_about() {
    let too_large = "have grown too large";
    let table = [
        (
            "let s = \"x\"; for n in 0..14 { s += s; } let m = #{}; let n = 0; loop { n += 1; m[`${n}`] = `${s}${n}`; }",
            too_large,
        ),
        ("let s = \"x\"; loop { s = `${s}${s}`; }", too_large),
        (
            "let s = \"x\"; loop { s += s; }",
            "has grown past 32,767 letters",
        ),
        (
            "let s = \"xx\"; loop { s = s.replace(\"x\", s); }",
            "has grown past 32,767 letters",
        ),
        ("let list = [1]; loop { list = [list, list]; }", too_large),
        ("let list = [1]; loop { list = [list]; }", too_large),
        ("let list = [1]; loop { list += list; }", too_large),
        (
            "let a = [1]; [[a, a, a, a, a, a, a, a, a], a, a, a, a, a, a, a, a];",
            "names a more than 16 times",
        ),
        (
            "let list = [1]; for n in 0..14 { list += list; } list - list;",
            "too long to take one from the other",
        ),
        (
            "let n = 0; loop { n += 1; me[`column ${n}`] = 1; }",
            "more changes",
        ),
    ];
    all_have(&table, told);
    let lines = try_play(&game(
        "",
        "fn on_income(me, figure) { loop { figure.add(1); } }",
    ))
    .unwrap_err();
    assert!(lines.contains("thousands of times"), "{lines}");
}

#[test]
fn recursion_is_stopped_within_a_script_and_through_battles() {
    all_have(&[("turn_start(me);", "keeps calling itself")], told);
    let again = "fn before_battle(me, battle) { attack(me, \"Saxony\", battle.place); }";
    let fault = try_play(&game(ATTACK, again)).unwrap_err();
    assert!(
        fault.starts_with("error: test.rhai:1: scripts keep starting battles")
            && fault.matches("error").count() == 1,
        "{fault}"
    );
}

#[test]
fn a_die_is_rolled_anew_each_time() {
    let outcome = play(&game(
        "",
        "fn on_maintenance(me, figure) { figure.set(roll(1000000)); }",
    ));
    let [first, second, ..] = outcome.record.bills.as_slice() else {
        panic!()
    };
    assert_ne!(first.each, second.each);
}

/// The reference is made from the same declarations, so it has all that a script can call.
#[test]
fn the_engine_has_no_function_but_the_declared_ones() {
    let registered = Interpreter::without_game().engine().collect_fn_metadata(
        None,
        |info| Some(info.metadata.name.to_string()),
        true,
    );
    let is_declared = |name: &str| {
        let name = name.trim_start_matches("get$").trim_start_matches("set$");
        BUILTINS
            .iter()
            .map(|builtin| &builtin.signature)
            .any(|known| {
                known.name == name
                    || known.notation == Notation::GetCell && name.starts_with("index$")
            })
    };
    assert!(registered.len() >= BUILTINS.len() && registered.iter().all(|name| is_declared(name)));
    let guide = include_str!("../../../docs/scripting.md");
    assert!(
        crate::script::api::GROUPS
            .iter()
            .all(|(group, _)| guide.contains(&format!("generated: functions {group} ")))
    );
    assert!(
        crate::script::hook::Hook::FIXED
            .iter()
            .all(|hook| guide.contains(&format!("| `{}(me", hook.name())))
    );
}
