//! Finding things by name, where two names may differ only by an accent or a full stop.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::{bare, bare_forms, key, spelling};
use crate::schema::Text;

/// Things by their names.
#[derive(Debug, Clone)]
pub struct NameIndex<T> {
    /// Under each key, the spelling of each name that has it, and its thing.
    by_key: HashMap<Text, Vec<(Text, T)>>,
    /// The things whose names have punctuation, under their bare keys.
    by_bare_key: HashMap<Text, Vec<T>>,
}

impl<T> Default for NameIndex<T> {
    fn default() -> Self {
        Self {
            by_key: HashMap::default(),
            by_bare_key: HashMap::default(),
        }
    }
}

impl<T: Clone + PartialEq> NameIndex<T> {
    /// Adds a name, unless one is spelt so already.
    pub fn insert(&mut self, name: &str, thing: T) {
        if self.spelt(name).is_some() {
            return;
        }
        let key = key(name);
        for form in bare_forms(&key) {
            let things = self.by_bare_key.entry(form).or_default();
            things.push(thing.clone());
        }
        let things = self.by_key.entry(key).or_default();
        things.push((spelling(name), thing));
    }

    pub fn remove(&mut self, name: &str, thing: &T) {
        let key = key(name);
        for form in bare_forms(&key) {
            if let Some(things) = self.by_bare_key.get_mut(&form) {
                things.retain(|known| known != thing);
            }
        }
        if let Some(things) = self.by_key.get_mut(&key) {
            things.retain(|(_, known)| known != thing);
        }
    }

    /// The thing whose name has just these letters and accents.
    pub fn spelt(&self, typed: &str) -> Option<&T> {
        let wanted = spelling(typed);
        let mut things = self.with_key(&key(typed)).iter();
        let (_, thing) = things.find(|(known, _)| *known == wanted)?;
        Some(thing)
    }

    /// The thing of this name. Its accents count only if they tell two names apart.
    pub fn get(&self, typed: &str) -> Option<&T> {
        if self.by_key.is_empty() {
            return None;
        }
        match self.with_key(&key(typed)) {
            [] => None,
            [(_, only)] => Some(only),
            _ => self.spelt(typed),
        }
    }

    /// Every thing whose name is this one, accents and punctuation aside.
    pub fn alike(&self, typed: &str) -> Vec<&T> {
        let bare = bare(&key(typed));
        let unpunctuated = self.with_key(&bare).iter().map(|(_, thing)| thing);
        let punctuated = self.by_bare_key.get(&bare).into_iter().flatten();
        unpunctuated.chain(punctuated).collect()
    }

    /// The thing of this name, accents and punctuation aside, if there is only one.
    pub fn only_alike(&self, typed: &str) -> Option<&T> {
        match self.alike(typed).as_slice() {
            &[only] => Some(only),
            _ => None,
        }
    }

    /// Every thing, in no set order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.by_key.values().flatten().map(|(_, thing)| thing)
    }

    fn with_key(&self, key: &str) -> &[(Text, T)] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }
}

/// The names of a game that differ from another only by their accents. For these, and no others, accents count.
#[derive(Debug, Clone, Default)]
pub struct Twins {
    keys: HashSet<Text>,
}

impl Twins {
    /// Notes the twins among some names. Only names of one group, such as one nation's armies, can be twins.
    pub fn add<'a, Group: Hash + Eq>(
        &mut self,
        names: impl Iterator<Item = (Group, &'a str)> + Clone,
    ) {
        if names.clone().all(|(_, name)| name.is_ascii()) {
            return;
        }
        let mut firsts: HashMap<(Group, Text), &str> = HashMap::default();
        for (group, name) in names {
            let first = *firsts.entry((group, key(name))).or_insert(name);
            if first != name && spelling(first) != spelling(name) {
                self.keys.insert(key(name));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// A key that tells twins apart.
    pub fn key(&self, name: &str) -> Text {
        let key = key(name);
        if self.keys.contains(&key) {
            spelling(name)
        } else {
            key
        }
    }

    /// A key for a sentence that may have a twin's name in it.
    pub fn sentence_key(&self, sentence: &str) -> Text {
        let key = key(sentence);
        if self.keys.iter().any(|twin| key.contains(twin.as_str())) {
            spelling(sentence)
        } else {
            key
        }
    }

    /// Whether two ways of typing are one name.
    pub fn same(&self, a: &str, b: &str) -> bool {
        a == b || self.key(a) == self.key(b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_looser_form_counts_only_where_it_means_one_name() {
        let mut index = NameIndex::default();
        for name in [
            "Hà Nam",
            "Hạ Nam",
            "Köln",
            "St. Ives",
            "Washington, D.C.",
            "(11, 2)",
            "(-3, 4)",
            "T-34",
            "AB",
            "O'Hare",
            "O-Hare",
        ] {
            index.insert(name, name);
        }
        for (typed, meant) in [
            ("hạ nam", Some("Hạ Nam")),
            ("Ha Nam", None),
            ("Koln", Some("Köln")),
            ("St Ives", Some("St. Ives")),
            ("Washington DC", Some("Washington, D.C.")),
            ("Washington, DC", Some("Washington, D.C.")),
            ("11,2", Some("(11, 2)")),
            ("(1, 12)", None),
            ("112", None),
            ("(3, 4)", None),
            ("t34", Some("T-34")),
            ("A.B.", Some("AB")),
            ("A, B", None),
            ("O-Hare", Some("O-Hare")),
            ("OHare", None),
            ("-", None),
        ] {
            let found = index.get(typed).or_else(|| index.only_alike(typed));
            assert_eq!(found.copied(), meant, "{typed}");
        }
    }
}
