//! Tells the trace of a hook's call, and of what it did to its figure, order or battle.

use std::rc::Rc;

use crate::schema::Decimal;
use crate::schema::number::show;
use crate::script::catalogue::ScriptOrigin;
use crate::script::context::{HookContext, TracedCall};
use crate::script::holders::holder_name;
use crate::script::hook::Hook;
use crate::script::value;
use crate::turn::{Ending, Role};

/// How a hook's subject stood before its call.
pub struct SubjectBefore {
    figure: Decimal,
    waivers: usize,
}

/// Notes that a call starts, if calls are being traced.
pub fn enter(context: &mut HookContext) -> Option<SubjectBefore> {
    if !context.shared.trace.is_on() {
        return None;
    }
    let call = TracedCall {
        script: context.call.script,
        hook: context.call.hook,
        holder: holder_name(&context.turn.game, context.call.holder),
        when: context.when(),
        deeds: vec![],
        printed: vec![],
        is_taken_back: Rc::default(),
    };
    context.shared.trace.enter(&mut context.turn, call);
    Some(SubjectBefore {
        figure: context.event.figure.value(),
        waivers: context
            .event
            .order
            .as_ref()
            .map_or(0, |order| order.waived.len()),
    })
}

pub fn leave(context: &HookContext, before: SubjectBefore, verdict: &Result<(), Ending>) {
    let event = &context.event;
    let mut deeds = vec![];
    if event.figure.value() != before.figure {
        deeds.push(format!(
            "changed it from {} to {}",
            show(before.figure),
            show(event.figure.value())
        ));
    }
    if let Some(order) = &event.order {
        let waived = order.waived.iter().skip(before.waivers);
        deeds.extend(waived.map(|limit| format!("waived the limit \"{limit}\"")));
    }
    for (role, losses) in Role::BOTH.into_iter().zip(event.losses_due) {
        if losses > 0 {
            deeds.push(format!(
                "added {} to the {}'s losses",
                show(losses),
                role.name()
            ));
        }
    }
    if let Some(battle) = event
        .battle
        .filter(|_| context.call.hook == Hook::ResolveBattle && event.is_resolved)
    {
        deeds.push(match context.turn.battle(battle).winner {
            Some(role) => format!("decided the battle for the {}", role.name()),
            None => "decided the battle".into(),
        });
    }
    // A cell of a sheet is there for its answer.
    let origin = &context.shared.catalogue.scripts[context.call.script].origin;
    if matches!(origin, ScriptOrigin::Row { .. }) && !event.answer.is_unit() {
        deeds.push(format!("gave {}", value::show(&event.answer)));
    }
    let ending = verdict.as_ref().err().or(event.ending.as_ref());
    deeds.extend(ending.map(|ending| format!("ended the order as {ending}")));
    if context.turn.has_failed() {
        deeds.push("stopped at a mistake".into());
    }
    context.shared.trace.leave(&context.turn, deeds);
}
