//! What is known of each quick hash.
//!
//! Two runs print much the same lines in much the same order. So each entry notes the one that came after it, and
//! that is tried first: it lies close by in memory, where a table's slot does not.

use foldhash::HashMap;

/// They fill 40 MB.
const MOST_KEYS: usize = 900_000;

#[derive(Clone)]
pub struct Cache<T> {
    entries: Vec<Entry<T>>,
    places: HashMap<u64, u32>,
    last: usize,
}

#[derive(Clone)]
struct Entry<T> {
    key: u64,
    next: u32,
    value: T,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: HashMap::default(), last: 0 }
    }
}

impl<T> Cache<T> {
    /// Whether the key is there. Its value is then [`Self::found`].
    #[inline]
    pub fn find(&mut self, key: u64) -> bool {
        let Some(last) = self.entries.get(self.last) else { return false };
        let mut place = last.next;
        if self.entries[place as usize].key != key {
            let Some(&other) = self.places.get(&key) else { return false };
            (place, self.entries[self.last].next) = (other, other);
        }
        self.last = place as usize;
        true
    }

    #[inline]
    pub fn found(&mut self) -> &mut T {
        &mut self.entries[self.last].value
    }

    /// A full cache stays as it is.
    pub fn insert(&mut self, key: u64, value: T) {
        if self.entries.len() < MOST_KEYS {
            let place = self.entries.len() as u32;
            self.entries.push(Entry { key, next: place, value });
            self.entries[self.last].next = place;
            self.places.insert(key, place);
            self.last = place as usize;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_agrees_with_a_plain_map(keys in prop::collection::vec(0..12_u64, 0..60)) {
            let (mut cache, mut map) = (Cache::default(), HashMap::default());
            for (value, key) in keys.into_iter().enumerate() {
                let found = cache.find(key).then(|| *cache.found());
                prop_assert_eq!(found, map.get(&key).copied());
                if found.is_none() {
                    cache.insert(key, value);
                    map.insert(key, value);
                }
            }
        }
    }
}
