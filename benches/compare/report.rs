//! Prints figures beside their targets.

use anyhow::{Result, ensure};

pub struct Report {
    /// A trial has a tenth of each input, runs each command once, and judges no figure.
    is_trial: bool,
    missed: Vec<String>,
}

impl Report {
    pub fn new(is_measured: bool) -> Self {
        if !is_measured {
            println!("This is a trial on small inputs. Its figures mean nothing.");
        }
        Self { is_trial: !is_measured, missed: Vec::new() }
    }

    pub fn size(&self, full: usize) -> usize {
        if self.is_trial { full / 10 } else { full }
    }

    pub fn runs(&self, full: usize) -> usize {
        if self.is_trial { 1 } else { full }
    }

    pub fn at_most(&mut self, limit: f64, figure: f64, line: &str) {
        self.judge(figure <= limit, format!("{line} (target: at most {limit})"));
    }

    pub fn at_least(&mut self, limit: f64, figure: f64, line: &str) {
        self.judge(figure >= limit, format!("{line} (target: at least {limit})"));
    }

    fn judge(&mut self, is_met: bool, line: String) {
        if is_met || self.is_trial {
            println!("  {line}");
        } else {
            println!("  {line} MISSED");
            self.missed.push(line);
        }
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.missed.is_empty(), "targets were missed:\n  {}", self.missed.join("\n  "));
        Ok(())
    }
}
