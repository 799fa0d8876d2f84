//! The largest few of many items.

/// Adds `item` to `kept`, which holds the `most` largest so far, largest first. Among equals the earliest stay.
pub fn keep_largest<T, K: Ord>(kept: &mut Vec<T>, most: usize, item: T, size: impl Fn(&T) -> K) {
    if kept.get(most - 1).is_none_or(|least| size(least) < size(&item)) {
        kept.insert(kept.partition_point(|other| size(other) >= size(&item)), item);
        kept.truncate(most);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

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
