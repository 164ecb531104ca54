//! The everyday words by which GMs' sheets and headers give themselves away. Words are only one kind of
//! evidence: see `survey` and `formulas` for the others.

use crate::game::load::without_note;
use crate::schema::{Text, name};

/// The words of a header or a name, in lower case.
#[derive(Debug, Clone, PartialEq)]
pub struct Words(Vec<Text>);

/// Some words, parted by spaces. Each stands for its plural too.
pub type WordList = &'static str;

/// A row that is there to be copied.
pub const DUMMY: WordList = "template example dummy sample placeholder default blank";
/// A tab of troops.
pub const MILITARY: WordList = "army armies military militaries navy navies fleet force troop unit \
    roster oob orbat host airforce garrison regiment legion muster battle";
/// A tab that records, plans or sums up, and so is not the thing itself.
pub const RECORD: WordList = "losses casualties old copy backup last previous max limit modifier \
    archive history summary cost price upkeep queue recruitment log";
/// A column about troops that is not a number of them.
pub const NOT_TROOPS: WordList = "total overall all sum cost price upkeep maintenance wage pay max \
    cap limit bonus mod modifier quality tech technology level morale loyalty tactics discipline \
    drill training experience xp rating skill power speed lost losses casualties spending budget \
    income tax turn year id rank improvement tradition doctrine per future next";
/// A tab whose columns may be named for troops, and hold levels or rates.
pub const NOT_A_ROSTER: WordList = "tech technology technologies research science discoveries \
    invention quality level doctrine drill training morale experience bonus  bonuses";
pub const LOSSES: WordList = "lost loss losses casualties killed dead destroyed attrition";
/// A column that may name each unit's nation.
pub const SIDE: WordList = "side team player owner allegiance nationality house clan tribe";
/// A column that may name each unit's type.
pub const KIND: WordList = "type kind class unit troop arm branch equipment utype category";
pub const MEN: WordList =
    "men man strength size troop soldier manpower personnel headcount effective musket rifle";
pub const COUNT: WordList = "count qty quantity number amount num unit";
/// A column of numbers that are labels or prices, however large.
pub const NOT_AN_AMOUNT: WordList = "id year turn cost price upkeep pay wage point pts value x y \
    raised date code parent max lost losses casualties killed wounded";
pub const MONEY: WordList = "treasury money gold silver fund cash coffer balance bank saving budget \
    wealth credit ducat coin purse florin crown denarii chest";
/// Money that moves each turn, and so is no treasury.
pub const MONEY_FLOW: WordList = "income revenue tax taxes profit earning upkeep maintenance expense \
    spending cost wage net daily weekly monthly yearly per incoming outgoing";
pub const INCOME: WordList = "income revenue profit earning";
pub const UPKEEP: WordList = "upkeep maintenance";
pub const NET: WordList = "net profit";
/// What gold and silver stand beside where they are goods.
pub const GOODS: WordList = "iron tin coal copper salt wood timber stone oil wool silk cotton spice \
    fur lead ore mine resource sulphur sulfur steel rubber good";
pub const PRECIOUS_METAL: WordList = "gold silver";
/// A column that works out what another will be.
pub const FUTURE: WordList = "future next new projected forecast upcoming closing ending end after";
/// What is left out when a header is matched with that of its future.
const FILLER: WordList = "current opening starting start now this the of in at turn year s";

/// What kind of force a unit type is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TroopKind {
    Militia,
    Horse,
    Foot,
    Guns,
    Forts,
    Ships,
    /// Tanks and aircraft.
    Machines,
}

/// The first list that has a word of a type's name gives its branch.
const BRANCHES: [(TroopKind, WordList); 8] = [
    (
        TroopKind::Guns,
        "artillery arty cannon gun battery batteries mortar howitzer bombard catapult trebuchet \
         ballista siege ram",
    ),
    (
        TroopKind::Horse,
        "cavalry cav horse horsemen knight dragoon hussar lancer cuirassier rider chariot elephant \
         sabre saber cataphract",
    ),
    (TroopKind::Militia, "militia levy levies conscript"),
    (
        TroopKind::Ships,
        "ship warship boat gunboat frigate galley galleon sloop corvette cruiser destroyer submarine \
         carrier battleship dreadnought ironclad trireme transport navy navies fleet",
    ),
    (
        TroopKind::Machines,
        "tank fighter bomber aircraft plane jet helicopter airforce",
    ),
    (
        TroopKind::Forts,
        "fort fortress fortresses fortification castle",
    ),
    (
        TroopKind::Foot,
        "infantry inf foot footmen archer bowmen longbowmen crossbowmen pike pikemen spearmen \
         swordsmen musketeer riflemen fusilier grenadier skirmisher slinger guard marine engineer \
         mercenary mercenaries regular warrior legionaries hoplite bayonet",
    ),
    (
        TroopKind::Foot,
        "brigade regiment division battalion legion soldier troop army armies",
    ),
];

impl Words {
    pub fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric());
        Self(words.filter(|it| !it.is_empty()).map(name::key).collect())
    }

    pub fn has_any(&self, list: WordList) -> bool {
        self.0.iter().any(|word| is_in(word, list))
    }

    /// How many words it shares with another.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.contains(word)).count()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The branch that its words name, if they name troops at all.
    pub fn branch(&self) -> Option<TroopKind> {
        let found = BRANCHES.iter().find(|(_, list)| self.has_any(list));
        found.map(|&(branch, _)| branch)
    }

    /// Whether it is the header of a number of troops.
    pub fn names_troops(&self) -> bool {
        self.branch().is_some() && !self.has_any(NOT_TROOPS)
    }

    /// Whether it is the header of a total of troops, or of their bill.
    pub fn names_sum_of_troops(&self) -> bool {
        let is_total = self.has_any("total overall all sum upkeep");
        self.has_any("men soldier troop army armies") && (is_total || !self.has_any(NOT_TROOPS))
    }

    /// Whether it ends as the names of people do: `Halberdiers`, `Axemen`.
    pub fn names_people(&self) -> bool {
        let last = self.0.last();
        last.is_some_and(|word| ["men", "ers", "ists"].iter().any(|it| word.ends_with(it)))
    }

    /// What a header is about: `pop`, from `Future pop.` or `Pop next turn`.
    pub fn subject(&self) -> Self {
        let timeless = self.without(FUTURE);
        let subject = timeless.without(FILLER);
        // "Future year" is about the year.
        if subject.0.is_empty() {
            timeless
        } else {
            subject
        }
    }

    fn without(&self, list: WordList) -> Self {
        let kept = self.0.iter().filter(|word| !is_in(word, list));
        Self(kept.cloned().collect())
    }

    /// Whether each of its words is in another, whole or cut short.
    pub fn is_within(&self, other: &Self) -> bool {
        let mut words = self.0.iter();
        !self.0.is_empty() && words.all(|word| other.0.iter().any(|it| are_alike(word, it)))
    }

    /// Whether each of its words is made of the letters of another's: `Inf Bde`.
    fn is_short_for(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.count() == other.count()
            && self.0.concat().len() >= 3
            && pairs.all(|(short, long)| shortens(short, long))
    }
}

fn is_in(word: &str, list: WordList) -> bool {
    let singular = word.strip_suffix('s');
    list.split(' ')
        .any(|known| known == word || Some(known) == singular)
}

fn shortens(short: &str, long: &str) -> bool {
    let singular = short.strip_suffix('s').filter(|short| short.len() > 1);
    let short = singular.unwrap_or(short);
    let mut letters = long.chars();
    short.chars().next() == long.chars().next()
        && short.chars().all(|letter| letters.any(|it| it == letter))
}

/// Whether a nation's name shows that it is only there to be copied.
pub fn is_dummy(nation: &str) -> bool {
    let whole_names = ["test", "testnation", "newnation", "nationname", "world"];
    Words::of(nation).has_any(DUMMY) || whole_names.contains(&name::key(nation).as_str())
}

/// Whether a cell names a type, and is not just a mark such as `?`.
pub fn is_type_name(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The only one of `names` for which `typed` is a slip, or an abbreviation such as `Inf Bde`.
pub fn meant_by<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = without_note(typed).unwrap_or(typed);
    let key = name::key(typed);
    let words = Words::of(typed);
    only(names, |name| is_slip(&key, &name::key(name)))
        .or_else(|| only(names, |name| words.is_short_for(&Words::of(name))))
}

/// Whether two keys differ by one keystroke. Short words, and numbered ones, often do and mean to.
fn is_slip(typed: &str, known: &str) -> bool {
    let may_slip = typed.chars().count() >= 5 && !typed.contains(char::is_numeric);
    may_slip && strsim::damerau_levenshtein(typed, known) <= 1
}

/// Whether two words are the same, or one is the start of the other.
fn are_alike(first: &str, second: &str) -> bool {
    let is_long_enough = first.len().min(second.len()) >= 3;
    first == second || is_long_enough && (first.starts_with(second) || second.starts_with(first))
}

fn only<'a>(names: &[&'a str], test: impl Fn(&str) -> bool) -> Option<&'a str> {
    let mut found = names.iter().copied().filter(|name| test(name));
    found.next().filter(|_| found.next().is_none())
}
