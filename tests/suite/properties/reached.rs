//! Counts the branches that a property reaches, so that it cannot pass by skipping them.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Reached(BTreeMap<String, usize>);

impl Reached {
    pub fn count(&mut self, branch: impl ToString) {
        *self.0.entry(branch.to_string()).or_default() += 1;
    }

    pub fn count_if(&mut self, is_reached: bool, branch: impl ToString) {
        if is_reached {
            self.count(branch);
        }
    }

    #[track_caller]
    pub fn at_least(&self, least: usize, branches: impl IntoIterator<Item = impl ToString>) {
        let rare: Vec<_> = branches
            .into_iter()
            .map(|branch| branch.to_string())
            .filter(|branch| self.0.get(branch).is_none_or(|&count| count < least))
            .collect();
        assert!(rare.is_empty(), "reached fewer than {least} times: {rare:#?}\n{:#?}", self.0);
    }
}
