//! The everyday words by which GMs' sheets and headers give themselves away. Words are only one kind of
//! evidence: see `survey` and `formulas` for the others.

use std::sync::OnceLock;

use foldhash::HashSet;

use crate::game::load::without_note;
use crate::schema::{Text, name};

/// The words of a header or a name, in lower case.
#[derive(Debug, Clone, PartialEq)]
pub struct Words(Vec<Text>);

/// Some words, parted by spaces. Each stands for its plural too.
pub struct WordList {
    text: &'static str,
    /// Every header is looked up many times over.
    words: OnceLock<HashSet<&'static str>>,
}

impl WordList {
    const fn new(text: &'static str) -> Self {
        Self {
            text,
            words: OnceLock::new(),
        }
    }

    fn has(&self, word: &str) -> bool {
        let words = self.words.get_or_init(|| self.text.split(' ').collect());
        words.contains(word) || word.strip_suffix('s').is_some_and(|it| words.contains(it))
    }
}

/// A row that is there to be copied.
pub static DUMMY: WordList =
    WordList::new("template example dummy sample placeholder default blank");
/// A tab of troops.
pub static MILITARY: WordList = WordList::new(
    "army armies military militaries navy navies fleet force troop unit \
    roster oob orbat host airforce garrison regiment legion muster battle",
);
/// A tab that records, plans or sums up, and so is not the thing itself.
pub static RECORD: WordList = WordList::new(
    "losses casualties old copy backup last previous max limit modifier \
    archive history summary cost price upkeep queue recruitment log",
);
/// A column about troops that is not a number of them.
pub static NOT_TROOPS: WordList = WordList::new(
    "total overall all sum cost price upkeep maintenance wage pay max \
    cap limit bonus mod modifier quality tech technology level morale loyalty tactics discipline \
    drill training experience xp rating skill power speed lost losses casualties spending budget \
    income tax turn year id rank improvement tradition doctrine per future next type condition status",
);
/// A tab whose columns may be named for troops, and hold levels or rates.
pub static NOT_A_ROSTER: WordList = WordList::new(
    "tech technology technologies research science discoveries \
    invention quality level doctrine drill training morale experience bonus  bonuses",
);
pub static LOSSES: WordList =
    WordList::new("lost loss losses casualties killed dead destroyed attrition");
/// A column that may name each unit's nation.
pub static SIDE: WordList =
    WordList::new("side team player owner allegiance nationality house clan tribe");
/// A column that may name each unit's type.
pub static KIND: WordList =
    WordList::new("type kind class unit troop arm branch equipment utype category");
/// The word for a unit's type, and what may stand beside it in a header that says no more.
pub static TYPE: WordList = WordList::new("type kind class category utype unittype typeid");
static BESIDE_TYPE: WordList = WordList::new("unit troop id code no nr of");
pub static MEN: WordList = WordList::new(
    "men man strength size troop soldier manpower personnel headcount effective musket rifle",
);
pub static COUNT: WordList = WordList::new("count qty quantity number amount num unit");
/// A column of numbers that are labels or prices, however large.
pub static NOT_AN_AMOUNT: WordList = WordList::new(
    "id year turn cost price upkeep pay wage point pts value x y \
    raised date code parent max lost losses casualties killed wounded",
);
pub static MONEY: WordList = WordList::new(
    "treasury money gold silver fund cash coffer balance bank saving budget \
    wealth credit ducat coin purse florin crown denarii chest",
);
/// Money that moves each turn, and so is no treasury.
pub static MONEY_FLOW: WordList = WordList::new(
    "income revenue tax taxes profit earning upkeep maintenance expense \
    spending cost wage net daily weekly monthly yearly per incoming outgoing",
);
pub static INCOME: WordList = WordList::new("income revenue profit earning");
pub static UPKEEP: WordList = WordList::new("upkeep maintenance");
pub static NET: WordList = WordList::new("net profit");
/// What gold and silver stand beside where they are goods.
pub static GOODS: WordList = WordList::new(
    "iron tin coal copper salt wood timber stone oil wool silk cotton spice \
    fur lead ore mine resource sulphur sulfur steel rubber good",
);
pub static PRECIOUS_METAL: WordList = WordList::new("gold silver");
/// A column that works out what another will be.
pub static FUTURE: WordList =
    WordList::new("future next new projected forecast upcoming closing ending end after");
/// A row that adds up others.
pub static TOTAL: WordList = WordList::new("total subtotal");
/// A column that adds up others, and what it calls the troops that it adds up.
static SUM: WordList = WordList::new("total overall all sum upkeep");
static ALL_TROOPS: WordList = WordList::new("men soldier troop army armies");
/// A column that is about units, on whatever tab.
pub static UNIT: WordList = WordList::new("unit troop");
pub static FORMATION: WordList = WordList::new("force corps");
pub static ID: WordList = WordList::new("id");
/// A column of numbers that may name another row.
pub static LINK: WordList = WordList::new("parent id superior");
/// A tab of places.
pub static MAP: WordList = WordList::new("map world cities town land settlement");
/// What is left out when a header is matched with that of its future.
static FILLER: WordList =
    WordList::new("current opening starting start now this the of in at turn year s");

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
static BRANCHES: [(TroopKind, WordList); 8] = [
    (
        TroopKind::Guns,
        WordList::new(
            "artillery arty cannon gun battery batteries mortar howitzer bombard catapult trebuchet \
         ballista siege ram",
        ),
    ),
    (
        TroopKind::Horse,
        WordList::new(
            "cavalry cav horse horsemen knight dragoon hussar lancer cuirassier rider chariot elephant \
         sabre saber cataphract",
        ),
    ),
    (
        TroopKind::Militia,
        WordList::new("militia levy levies conscript"),
    ),
    (
        TroopKind::Ships,
        WordList::new(
            "ship warship boat gunboat frigate galley galleon sloop corvette cruiser destroyer submarine \
         carrier battleship dreadnought ironclad trireme transport navy navies fleet",
        ),
    ),
    (
        TroopKind::Machines,
        WordList::new("tank fighter bomber aircraft plane jet helicopter airforce"),
    ),
    (
        TroopKind::Forts,
        WordList::new("fort fortress fortresses fortification castle"),
    ),
    (
        TroopKind::Foot,
        WordList::new(
            "infantry inf foot footmen archer bowmen longbowmen crossbowmen pike pikemen spearmen \
         swordsmen musketeer riflemen fusilier grenadier skirmisher slinger guard marine engineer \
         mercenary mercenaries regular warrior legionaries hoplite bayonet",
        ),
    ),
    (
        TroopKind::Foot,
        WordList::new("brigade regiment division battalion legion soldier troop army armies"),
    ),
];

impl Words {
    pub fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric());
        Self(words.filter(|it| !it.is_empty()).map(name::key).collect())
    }

    pub fn has_any(&self, list: &WordList) -> bool {
        self.0.iter().any(|word| list.has(word))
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
        self.branch().is_some() && !self.has_any(&NOT_TROOPS)
    }

    /// Whether it is the header of a total of troops, or of their bill.
    pub fn names_sum_of_troops(&self) -> bool {
        let is_total = self.has_any(&SUM);
        self.has_any(&ALL_TROOPS) && (is_total || !self.has_any(&NOT_TROOPS))
    }

    /// Whether it is a header such as `Type` or `Unit type code`, and not such as `Saddle type`.
    pub fn is_only_about_type(&self) -> bool {
        let rest = self.without(&BESIDE_TYPE);
        rest.count() == 1 && rest.has_any(&TYPE)
    }

    /// Whether it ends as the names of people do: `Halberdiers`, `Axemen`.
    pub fn names_people(&self) -> bool {
        let last = self.0.last();
        last.is_some_and(|word| ["men", "ers", "ists"].iter().any(|it| word.ends_with(it)))
    }

    /// What a header is about: `pop`, from `Future pop.` or `Pop next turn`.
    pub fn subject(&self) -> Self {
        let timeless = self.without(&FUTURE);
        let subject = timeless.without(&FILLER);
        // "Future year" is about the year.
        if subject.0.is_empty() {
            timeless
        } else {
            subject
        }
    }

    fn without(&self, list: &WordList) -> Self {
        let kept = self.0.iter().filter(|word| !list.has(word));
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
    Words::of(nation).has_any(&DUMMY) || whole_names.contains(&name::key(nation).as_str())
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
