//! What the editors of one thread share.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

use super::report::Report;
use crate::embedded::Opener;
use crate::limits::{Budget, Limit};

pub struct Workbench {
    pub opener: Opener,
    pub report: Report,
    pub has_open_strings: bool,
    /// How much larger the edits of all threads have made the resources.
    growth: Arc<AtomicIsize>,
    /// What is not counted there yet, because cores take turns at that.
    own_growth: isize,
}

impl Workbench {
    pub fn new(budget: &Budget, explains: bool) -> Self {
        let (opener, report) = (Opener::new(budget.clone()), Report::new(explains));
        Self { opener, report, has_open_strings: false, growth: Arc::default(), own_growth: 0 }
    }

    pub fn grow(&mut self, added: usize, freed: usize) -> Result<(), Limit> {
        const WORTH_SHARING: usize = 4 << 10;
        self.own_growth += added as isize - freed as isize;
        if self.own_growth.unsigned_abs() < WORTH_SHARING {
            return Ok(());
        }
        let change = std::mem::take(&mut self.own_growth);
        let total = self.growth.fetch_add(change, Ordering::Relaxed) + change;
        Limit::OutputSize.check(total.try_into().unwrap_or(0))
    }
}
