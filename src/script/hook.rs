//! The moments of a turn at which scripts are called.

/// A moment at which a script is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Hook {
    #[default]
    TurnStart,
    TurnEnd,
    OnOrder,
    CarryOut,
    BeforeBattle,
    ResolveBattle,
    AfterBattle,
    /// A `Put` of the Calculator sheet. No script file has it.
    Put,
    /// `on_roll_bonus`: the figure of this name is being worked out for the holder.
    Figure(&'static str),
    /// `on_enemy_roll_bonus`: it is being worked out for the other side of the holder's battle.
    EnemyFigure(&'static str),
}

impl Hook {
    /// The hooks that every rule set has.
    pub const FIXED: [Self; 7] = [
        Self::TurnStart,
        Self::TurnEnd,
        Self::OnOrder,
        Self::CarryOut,
        Self::BeforeBattle,
        Self::ResolveBattle,
        Self::AfterBattle,
    ];

    /// The name that its function has in a script.
    pub fn name(self) -> String {
        match self {
            Self::TurnStart => "turn_start".into(),
            Self::TurnEnd => "turn_end".into(),
            Self::OnOrder => "on_order".into(),
            Self::CarryOut => "carry_out".into(),
            Self::BeforeBattle => "before_battle".into(),
            Self::ResolveBattle => "resolve_battle".into(),
            Self::AfterBattle => "after_battle".into(),
            Self::Put => "Put".into(),
            Self::Figure(figure) => format!("on_{}", snake_case(figure)),
            Self::EnemyFigure(figure) => format!("on_enemy_{}", snake_case(figure)),
        }
    }

    /// What its function is given after `me`.
    pub fn subject(self) -> Option<&'static str> {
        match self {
            Self::TurnStart | Self::TurnEnd => None,
            Self::OnOrder | Self::CarryOut => Some("order"),
            Self::BeforeBattle | Self::ResolveBattle | Self::AfterBattle | Self::Put => {
                Some("battle")
            }
            Self::Figure(_) | Self::EnemyFigure(_) => Some("figure"),
        }
    }

    pub fn is_for_a_figure(self) -> bool {
        matches!(self, Self::Figure(_) | Self::EnemyFigure(_))
    }
}

/// `roll_bonus`, for `roll bonus`.
fn snake_case(figure: &str) -> String {
    let joined = figure.replace(|c: char| !c.is_alphanumeric(), "_");
    joined.to_lowercase()
}
