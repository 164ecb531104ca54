//! What a campaign or a battle keeps to itself for the length of one turn.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Turn;

/// A value that a part of the rules keeps for one turn. Every change goes through the turn, so that
/// [`Turn::attempt`] can take it back.
#[derive(Clone, Default)]
pub struct TurnMemory<T>(Arc<Mutex<T>>);

/// Puts back what one change to a [`TurnMemory`] replaced.
pub(super) type Forget = Box<dyn FnOnce()>;

impl<T: 'static> TurnMemory<T> {
    /// Looks at the value.
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&lock(&self.0))
    }

    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.read(T::clone)
    }

    pub fn set(&self, turn: &mut Turn, value: T) {
        let was = std::mem::replace(&mut *lock(&self.0), value);
        let memory = Arc::clone(&self.0);
        turn.memories.push(Box::new(move || *lock(&memory) = was));
    }
}

impl<K: Ord + Copy + 'static, V: Clone + PartialEq + 'static> TurnMemory<BTreeMap<K, V>> {
    pub fn entry(&self, key: K) -> Option<V> {
        self.read(|map| map.get(&key).cloned())
    }

    /// Sets one entry, or with `None` removes it.
    pub fn set_entry(&self, turn: &mut Turn, key: K, value: Option<V>) {
        if self.entry(key) == value {
            return;
        }
        let was = replace_entry(&self.0, key, value);
        let memory = Arc::clone(&self.0);
        turn.memories.push(Box::new(move || {
            replace_entry(&memory, key, was);
        }));
    }
}

fn replace_entry<K: Ord, V>(map: &Mutex<BTreeMap<K, V>>, key: K, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => lock(map).insert(key, value),
        None => lock(map).remove(&key),
    }
}

/// Only one thread plays a turn. The lock is there so that rules which have a memory can be shared by threads.
fn lock<T>(memory: &Mutex<T>) -> MutexGuard<'_, T> {
    memory.lock().unwrap_or_else(PoisonError::into_inner)
}
