//! Orders as enums, so that code which tells them apart is checked by the compiler.

use super::Verb;
use super::rule_column::strip_prefix;

/// An enum with a variant for each of some orders. [`order_kinds`] makes one from a list of verbs.
pub trait OrderKind: Copy + 'static {
    const ALL: &'static [Self];

    /// The order's proper name.
    fn name(self) -> &'static str;

    /// The variant for the order of this proper name, if there is one.
    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

/// Declares an [`OrderKind`]. With `of VERBS`, it compiles only if the variants are those verbs' names, in order.
macro_rules! order_kinds {
    ($(#[$doc:meta])* $name:ident of $verbs:ident: $($kind:ident),*) => {
        $crate::schema::order_kinds!($(#[$doc])* $name: $($kind),*);
        const _: () = assert!($crate::schema::are_named($verbs, &[$(stringify!($kind)),*]));
    };
    ($(#[$doc:meta])* $name:ident: $($kind:ident),*) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($kind),* }

        impl $crate::schema::OrderKind for $name {
            const ALL: &'static [Self] = &[$(Self::$kind),*];

            fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind)),* }
            }
        }
    };
}
pub(crate) use order_kinds;

order_kinds! {
    /// The orders that mean the same in every campaign that has them, though each declares its own.
    UsualOrder: Move, Attack, Bombard, Defend
}

/// Whether these are the names of the verbs, in order.
pub const fn are_named(verbs: &[Verb], names: &[&str]) -> bool {
    match (verbs, names) {
        ([], []) => true,
        ([verb, verbs @ ..], [name, names @ ..]) => {
            matches!(
                strip_prefix(verb.name.as_bytes(), name.as_bytes()),
                Some([])
            ) && are_named(verbs, names)
        }
        _ => false,
    }
}
