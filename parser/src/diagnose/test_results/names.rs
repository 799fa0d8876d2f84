//! A runner has several names for one test: `test_total`, `TestCart.test_total`, `cart.py::TestCart::test_total`.

use foldhash::HashMap;

/// A name is compared with this many of the tests that share its rarest word.
const MOST_COMPARED: usize = 500;

/// Finds a test by any of its names.
pub struct Names<'a> {
    words: Vec<Vec<&'a str>>,
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let words: Vec<Vec<&str>> = names.map(words).collect();
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::default();
        for (place, words) in words.iter().enumerate() {
            words.iter().for_each(|word| by_word.entry(word).or_default().push(place));
        }
        Self { words, by_word }
    }

    /// The place of the first of the most alike, among those that `is_allowed`.
    pub fn closest(&self, name: &str, is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
        let words = words(name);
        let rarest = words.iter().filter_map(|word| self.by_word.get(word)).min_by_key(|places| places.len())?;
        let near = rarest.iter().copied().take(MOST_COMPARED).filter(|&place| is_allowed(place));
        let alike = near.filter(|&place| are_alike(&words, &self.words[place]));
        alike.min_by_key(|&place| self.words[place].len().abs_diff(words.len()))
    }
}

/// Sorted, since `adds(app.Sums)` and `Sums.adds` are one test.
pub fn words(name: &str) -> Vec<&str> {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// Whether one name has all the words of the other.
pub fn are_alike(one: &[&str], other: &[&str]) -> bool {
    let holds = |whole: &[&str], part: &[&str]| part.iter().all(|word| whole.binary_search(word).is_ok());
    holds(one, other) || holds(other, one)
}
