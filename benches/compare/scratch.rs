//! Runs and times commands in a temporary directory.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_yaml::Value;

use crate::workload::Workload;

pub const BINARY: &str = env!("CARGO_BIN_EXE_krm-replace");
/// Applies the workload that was loaded into `.`.
pub const FILTER: &str = "krm-replace -c rules.yaml resources.yaml";

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.0.path().join(name))?)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.path().join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, text)?)
    }

    pub fn load(&self, directory: &str, workload: &Workload) -> Result<()> {
        self.write(&format!("{directory}/resources.yaml"), workload.stream())?;
        self.write(&format!("{directory}/rules.yaml"), workload.config())?;
        self.write(&format!("{directory}/edits.yq"), &workload.yq)
    }

    /// The words of `line`, run without a shell. It may end with `< FILE`.
    fn command(&self, line: &str) -> Result<Command> {
        let (line, input) =
            line.split_once(" < ").map_or((line, None), |(line, file)| (line, Some(file)));
        let mut words =
            line.split(' ').map(|word| if word == "krm-replace" { BINARY } else { word });
        let mut command = Command::new(words.next().context("an empty command")?);
        let stdin = input.map(|file| File::open(self.0.path().join(file))).transpose()?;
        command
            .args(words)
            .current_dir(self.0.path())
            .stdin(stdin.map_or(Stdio::null(), Stdio::from));
        Ok(command)
    }

    /// What a command that has to succeed prints on stdout and on stderr.
    pub fn outputs(&self, line: &str) -> Result<(String, String)> {
        let output = self.command(line)?.output().with_context(|| format!("cannot run {line}"))?;
        let messages = String::from_utf8(output.stderr)?;
        ensure!(output.status.success(), "{line}: {messages}");
        Ok((String::from_utf8(output.stdout)?, messages))
    }

    pub fn output(&self, line: &str) -> Result<String> {
        Ok(self.outputs(line)?.0)
    }

    /// The most bytes of memory that a command holds at once.
    pub fn peak_memory(&self, line: &str) -> Result<f64> {
        self.output(&format!("/usr/bin/time -f %M -o peak {line}"))?;
        Ok(self.read("peak")?.trim().parse::<f64>()? * 1024.0)
    }

    pub fn values(&self, line: &str) -> Result<Vec<Value>> {
        values(&self.output(line)?)
    }

    /// The median milliseconds of each command. They take turns, so that a slow spell hits them all.
    pub fn time<const N: usize>(&self, runs: usize, lines: [&str; N]) -> Result<[f64; N]> {
        let mut samples = lines.map(|_| Vec::new());
        for _ in 0..runs {
            for (line, samples) in lines.iter().zip(&mut samples) {
                let mut command = self.command(line)?;
                let started = Instant::now();
                ensure!(
                    command.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success(),
                    "{line} failed"
                );
                samples.push(started.elapsed().as_secs_f64() * 1000.0);
            }
        }
        Ok(samples.map(median))
    }
}

pub fn values(stream: &str) -> Result<Vec<Value>> {
    let documents = serde_yaml::Deserializer::from_str(stream);
    Ok(documents.map(Value::deserialize).collect::<Result<_, _>>()?)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Fails unless `output` has `text` just as often as the edit should have written it.
pub fn expect_count(output: &str, text: &str, expected: usize) -> Result<()> {
    let found = output.matches(text).count();
    ensure!(found == expected, "{text:?} is there {found} times and not {expected}");
    Ok(())
}
