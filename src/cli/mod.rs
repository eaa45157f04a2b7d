//! The command: arguments, files, the terminal and exit codes. No other module does I/O.

mod args;
mod attributes;
mod diff;
mod directory;
mod disk;
mod encoding;
mod in_place;
mod input;
mod job;
mod kustomizations;
mod load;
mod lock;
mod matches;
mod one_liner;
mod option_flags;
mod output;
mod params;
mod run;
mod signals;
mod unreadable;
mod waiters;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{CommandLine, MessageFormat};
use self::job::{Invocation, Job};
use self::output::{Exit, Messages};

/// Runs `krm-replace` with the arguments and the standard streams of this process.
pub fn main() -> ExitCode {
    let exit = match Invocation::parse(&Vec::from_iter(std::env::args_os())) {
        Ok(Invocation::Run(job)) => run_job(&job),
        Ok(Invocation::Schema) => print(crate::config::json_schema().into()),
        Ok(Invocation::Completions(shell)) => {
            let (mut command, mut script) = (CommandLine::command(), Vec::new());
            clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
            print(script)
        }
        Err(complaint) => {
            complaint.print().ok();
            if complaint.use_stderr() { Exit::Usage } else { Exit::Success }
        }
    };
    ExitCode::from(exit as u8)
}

fn run_job(job: &Job) -> Exit {
    if job.rule_to_print().is_none() && job.stdin_uses() > 0 && io::stdin().is_terminal() {
        write!(io::stderr(), "{}", CommandLine::command().render_help()).ok();
        return Exit::Usage;
    }
    let messages = match Messages::open(&job.common) {
        Ok(messages) => messages,
        Err(error) => return fail(error, job.common.message_format),
    };
    run::run(job, &messages).unwrap_or_else(|failure| {
        messages.report(&failure.diagnostics);
        output::print(failure.reply.filter(|_| job.delivery.prints_resources())).ok();
        Exit::Error
    })
}

fn print(bytes: Vec<u8>) -> Exit {
    output::print([bytes]).map_or_else(|error| fail(error, MessageFormat::Text), |()| Exit::Success)
}

fn fail(error: anyhow::Error, format: MessageFormat) -> Exit {
    Messages::to_stderr(format).report(&[error.into()]);
    Exit::Error
}
