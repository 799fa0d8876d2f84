//! Sorting and ranking. One sort serves every type, since each use of the standard one adds its own copy to the
//! viewer's download.

use std::cmp::Ordering;

/// Stable sorts.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &|one, other| compare(&self[one], &self[other]));
        gather(sources, &mut |one, other| self.swap(one, other));
    }
}

/// Adds `item` to `kept`, which holds the `most` largest so far, largest first. Among equals the earliest stay.
pub fn keep_largest<T, K: Ord>(kept: &mut Vec<T>, most: usize, item: T, size: impl Fn(&T) -> K) {
    if kept.get(most - 1).is_none_or(|least| size(least) < size(&item)) {
        kept.insert(kept.partition_point(|other| size(other) >= size(&item)), item);
        kept.truncate(most);
    }
}

/// For each place, where its item is now.
#[inline(never)]
fn sources(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    sources
}

#[inline(never)]
fn gather(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn it_agrees_with_the_standard_stable_sort(mut items in prop::collection::vec((0..8_u8, any::<u8>()), 0..80)) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by_key(|item| item.0);
            prop_assert_eq!(items, expected);
        }

        #[test]
        fn the_largest_are_the_start_of_a_stable_sort(
            mut items in prop::collection::vec((0..8_u8, any::<u8>()), 0..40),
            most in 1..10_usize,
        ) {
            let mut kept = Vec::new();
            items.iter().for_each(|&item| keep_largest(&mut kept, most, item, |item| item.0));
            items.sort_by_key(|item| std::cmp::Reverse(item.0));
            items.truncate(most);
            prop_assert_eq!(kept, items);
        }
    }
}
