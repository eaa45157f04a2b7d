//! Times krm-replace beside yq, kustomize's built-in and `cat`, and checks that the results agree.
//!
//! `cargo bench` runs every part, and `cargo bench -- stream hosts` the parts named.

mod workload;

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_yaml::Value;

use self::workload::{HEADER, Workload};

const BINARY: &str = env!("CARGO_BIN_EXE_krm-replace");
const FILTER: &str = "krm-replace -c rules.yaml resources.yaml";

fn main() -> Result<()> {
    type Part = fn(&Scratch) -> Result<()>;
    let parts: [(&str, Part); 4] =
        [("stream", stream), ("start", start), ("growth", growth), ("hosts", hosts)];
    let named: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in parts
        .into_iter()
        .filter(|(name, _)| named.is_empty() || named.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        part(&Scratch(tempfile::tempdir()?))?;
    }
    Ok(())
}

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.path().join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, text)?)
    }

    fn load(&self, directory: &str, workload: &Workload) -> Result<()> {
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

    fn output(&self, line: &str) -> Result<String> {
        let output = self.command(line)?.output().with_context(|| format!("cannot run {line}"))?;
        ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn values(&self, line: &str) -> Result<Vec<Value>> {
        Ok(serde_yaml::Deserializer::from_str(&self.output(line)?)
            .map(Value::deserialize)
            .collect::<Result<_, _>>()?)
    }

    /// The median milliseconds of each command. They take turns, so that a slow spell hits them all.
    fn time<const N: usize>(&self, runs: usize, lines: [&str; N]) -> Result<[f64; N]> {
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
        Ok(samples.map(|mut samples| {
            samples.sort_by(f64::total_cmp);
            samples[samples.len() / 2]
        }))
    }
}

fn stream(scratch: &Scratch) -> Result<()> {
    const YQ: &str = "yq --from-file edits.yq resources.yaml";
    let (workload, large) = (Workload::new(1000, 50, false), Workload::new(10_000, 500, false));
    scratch.load(".", &workload)?;
    scratch.load("large", &large)?;
    scratch.load("varied", &Workload::new(1000, 50, true))?;
    scratch.write("list.yaml", workload.resource_list())?;
    scratch.write(
        "list.json",
        serde_json::to_string(&serde_yaml::from_str::<Value>(&workload.resource_list())?)?,
    )?;
    let lines = [
        FILTER,
        "krm-replace < list.yaml",
        "krm-replace < list.json",
        "krm-replace -c rules.yaml varied/resources.yaml",
        "krm-replace -c large/rules.yaml large/resources.yaml",
        "cat resources.yaml",
    ];
    let expected = scratch.values(YQ)?;
    ensure!(
        scratch.values(lines[0])? == expected && scratch.values(lines[3])? == expected,
        "yq gives other values"
    );
    for line in &lines[1..3] {
        ensure!(
            scratch.values(line)?[0]["items"].as_sequence() == Some(&expected),
            "{line} gives other values"
        );
    }
    let ([ours, list, json, varied, tenfold, cat], [yq]) =
        (scratch.time(21, lines)?, scratch.time(3, [YQ])?);
    println!(
        "  3,001 resources, 50 rules: {ours:.1} ms; yq {yq:.0} ms, {:.0} times that; cat {cat:.1} ms",
        yq / ours
    );
    for (name, time) in [
        ("as a ResourceList", list),
        ("as one-line JSON", json),
        ("no two Deployments alike", varied),
        ("ten times as much", tenfold),
    ] {
        println!("  {name}: {time:.1} ms, {:.2} times the stream", time / ours);
    }
    scratch.output(&format!("/usr/bin/time -f %M -o peak {}", lines[4]))?;
    let peak = scratch.output("cat peak")?.trim().parse::<f64>()? * 1024.0;
    println!(
        "  ten times as much, peak memory: {:.0} MB, {:.1} times the input",
        peak / 1e6,
        peak / large.stream().len() as f64
    );
    Ok(())
}

fn start(scratch: &Scratch) -> Result<()> {
    scratch.load(".", &Workload::new(3, 10, false))?;
    let [ours, nothing] = scratch.time(501, [FILTER, "/bin/true"])?;
    println!("  ten resources, ten rules: {ours:.2} ms; /bin/true {nothing:.2} ms");
    Ok(())
}

fn growth(scratch: &Scratch) -> Result<()> {
    for (number, (small, large)) in
        workload::extremes(10_000).into_iter().zip(workload::extremes(100_000)).enumerate()
    {
        let mut times = Vec::new();
        for (size, (_, files, rules)) in [("small", &small), ("large", &large)] {
            let directory = format!("{number}-{size}");
            scratch
                .write(&format!("{directory}.yaml"), format!("{HEADER}replacements:\n{rules}"))?;
            files.iter().enumerate().try_for_each(|(file, text)| {
                scratch.write(&format!("{directory}/{file}.yaml"), text)
            })?;
            let line = format!("krm-replace --strict -c {directory}.yaml {directory}");
            ensure!(scratch.output(&line)?.contains("edited"), "{line} edited nothing");
            times.extend(scratch.time(5, [&line])?);
        }
        println!(
            "  {}: {:.0} ms for N = 10,000 and {:.0} ms for 100,000",
            small.0, times[0], times[1]
        );
    }
    Ok(())
}

fn hosts(scratch: &Scratch) -> Result<()> {
    let workload = Workload::new(100, 50, false);
    for (directory, program) in [("ours", BINARY), ("cat", "cat")] {
        scratch.load(directory, &workload)?;
        let function = format!(
            "  annotations:\n    config.kubernetes.io/function: 'exec: {{path: {program}}}'\n"
        );
        scratch.write(
            &format!("{directory}/rules.yaml"),
            [HEADER, &function, &workload.rules].concat(),
        )?;
        scratch.write(
            &format!("{directory}/kustomization.yaml"),
            "resources: [resources.yaml]\ntransformers: [rules.yaml]\n",
        )?;
        scratch.write(&format!("{directory}/.krmignore"), "kustomization.yaml\n")?;
        let pipeline =
            format!("pipeline:\n  mutators:\n  - {{exec: {program}, configPath: rules.yaml}}\n");
        scratch.write(
            &format!("{directory}/Kptfile"),
            format!("apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {{name: p}}\n{pipeline}"),
        )?;
    }
    for (directory, rules) in [("built-in", workload.rules.as_str()), ("plain", "")] {
        scratch.load(directory, &workload)?;
        scratch.write(
            &format!("{directory}/kustomization.yaml"),
            format!("resources: [resources.yaml]\n{rules}"),
        )?;
    }
    scratch.write("pipe.sh", format!("kustomize build plain | {BINARY:?} -c plain/rules.yaml"))?;
    let [ours, cat] = ["ours", "cat"].map(|directory| {
        format!("kustomize build --enable-alpha-plugins --enable-exec {directory}")
    });
    let expected = scratch.values("kustomize build built-in")?;
    ensure!(
        scratch.values(&ours)? == expected && scratch.values("sh pipe.sh")? == expected,
        "the built-in gives other values"
    );
    let [ours, cat, built_in, pipe] =
        scratch.time(9, [&ours, &cat, "kustomize build built-in", "sh pipe.sh"])?;
    println!(
        "  kustomize build, 301 resources: {ours:.0} ms; with cat {cat:.0} ms; the built-in {built_in:.0} ms; piped to us {pipe:.0} ms"
    );
    let [ours, cat] = scratch.time(
        15,
        ["kpt fn render --allow-exec -o stdout ours", "kpt fn render --allow-exec -o stdout cat"],
    )?;
    println!("  kpt fn render, 301 resources: {ours:.0} ms; with cat {cat:.0} ms");
    Ok(())
}
