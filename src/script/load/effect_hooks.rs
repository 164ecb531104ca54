//! Finds the hooks of a special order's script that ask for an effect which that script gives, as a blockade does.

use rhai::{AST, ASTNode, Expr, Stmt};

use super::literals::Mentions;
use super::syntax::{first_link, function_alone, walk};
use crate::schema::{Text, name};
use crate::script::catalogue::{EffectHook, HookFunction};
use crate::script::hook::Hook;

/// The hooks that are to be called for whoever has such an effect.
pub fn find(ast: &AST, hooks: &[(Hook, HookFunction)], mentions: &Mentions) -> Vec<EffectHook> {
    if hooks.iter().all(|(hook, _)| *hook != Hook::CarryOut) {
        return vec![];
    }
    let mut given: Vec<Text> = vec![];
    for_each_call(ast, &["set_effect"], |_, effect| {
        given.extend(mentions.text(effect))
    });

    let mut found = vec![];
    for function in ast.iter_functions() {
        let hook = hooks.iter().find(|(_, hook)| hook.name == function.name);
        let Some(&(hook, _)) = hook.filter(|(hook, _)| *hook != Hook::CarryOut) else {
            continue;
        };
        for_each_call(
            &function_alone(ast, &function),
            &["has_effect", "effect"],
            |who, effect| {
                let effect = mentions
                    .text(effect)
                    .filter(|effect| given.iter().any(|given| name::same(given, effect)));
                let is_about_nation = function
                    .params
                    .get(1)
                    .is_some_and(|subject| is_nation_of(who, subject));
                if is_about_nation
                    || function
                        .params
                        .first()
                        .is_some_and(|me| is_variable(who, me))
                {
                    found.extend(effect.map(|effect| EffectHook {
                        hook,
                        effect,
                        is_about_nation,
                    }));
                }
            },
        );
    }
    found
}

/// Visits the first two arguments of each call of some functions, even where the first stands before a dot.
fn for_each_call(ast: &AST, names: &[&str], mut visit: impl FnMut(&Expr, &Expr)) {
    walk(ast, |path| match path.last() {
        Some(ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))) => {
            if let [who, effect, ..] = call.args.as_slice()
                && names.contains(&call.name.as_str())
            {
                visit(who, effect);
            }
        }
        Some(ASTNode::Expr(Expr::Dot(chain, ..))) => {
            if let Expr::MethodCall(call, _) = first_link(&chain.rhs)
                && let Some(effect) = call.args.first()
                && names.contains(&call.name.as_str())
            {
                visit(&chain.lhs, effect);
            }
        }
        _ => {}
    });
}

fn is_variable(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Variable(variable, ..) if variable.1 == name)
}

/// Whether an expression is `figure.nation` or `order.nation`.
fn is_nation_of(expr: &Expr, subject: &str) -> bool {
    matches!(expr, Expr::Dot(chain, ..) if is_variable(&chain.lhs, subject)
        && matches!(&chain.rhs, Expr::Property(property, _) if property.2 == "nation"))
}
