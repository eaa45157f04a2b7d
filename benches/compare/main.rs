//! Times krm-replace beside jaq, yq and kustomize's built-in, and checks that each edit happened.
//!
//! `cargo bench` runs every section, and `cargo bench -- stream hosts` the sections named. It fails
//! at the end if a figure missed its target. `cargo test --bench compare` only tries the sections out.

mod builds;
mod growth;
mod hosts;
mod large;
mod promotion;
mod report;
mod repository;
mod scale;
mod scratch;
mod search;
mod shapes;
mod start;
mod stream;
mod tools;
mod workload;

use anyhow::{Context, Result, bail};

use self::report::Report;
use self::scratch::Scratch;
use self::tools::{JAQ, KPT, KUSTOMIZE, TIME, Tool, YQ};

struct Section {
    name: &'static str,
    needs: &'static [Tool],
    run: fn(&Scratch, &mut Report) -> Result<()>,
}

const SECTIONS: [Section; 10] = [
    Section { name: "builds", needs: &[KUSTOMIZE], run: builds::run },
    Section { name: "stream", needs: &[JAQ, YQ], run: stream::run },
    Section { name: "scale", needs: &[TIME], run: scale::run },
    Section { name: "large", needs: &[TIME], run: large::run },
    Section { name: "search", needs: &[], run: search::run },
    Section { name: "growth", needs: &[], run: growth::run },
    Section { name: "promotion", needs: &[], run: promotion::run },
    Section { name: "repository", needs: &[YQ], run: repository::run },
    Section { name: "start", needs: &[], run: start::run },
    Section { name: "hosts", needs: &[KUSTOMIZE, KPT], run: hosts::run },
];

fn main() -> Result<()> {
    let (flags, named): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let sections = chosen(&named)?;
    sections.iter().flat_map(|section| section.needs).try_for_each(Tool::require)?;
    // Cargo passes this flag only for `cargo bench`, which is when the binary is optimised.
    let mut report = Report::new(flags.iter().any(|flag| flag == "--bench"));
    for section in sections {
        println!("\n{}", section.name);
        (section.run)(&Scratch::new()?, &mut report).context(section.name)?;
    }
    report.finish()
}

fn chosen(named: &[String]) -> Result<Vec<&'static Section>> {
    let names = SECTIONS.map(|section| section.name);
    if let Some(unknown) = named.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no section {unknown}; choose from {}", names.join(", "));
    }
    let is_wanted = |name| named.is_empty() || named.iter().any(|wanted| wanted == name);
    Ok(SECTIONS.iter().filter(|section| is_wanted(section.name)).collect())
}
