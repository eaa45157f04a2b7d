//! The command: arguments, files, the terminal and exit codes. No other module does I/O.

mod args;
mod diff;
mod encoding;
mod in_place;
mod input;
mod output;
mod replace;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{Args, Command};
use crate::diagnostic::Diagnostic;
use crate::run::Failure;

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Error = 1,
    Usage = 2,
    WouldChange = 3,
}

/// Runs `krm-replace` with the arguments and the standard streams of this process.
pub fn main() -> ExitCode {
    let exit = match Args::read() {
        Ok(args) => dispatch(&args).unwrap_or_else(|Failure { diagnostics, reply }| {
            output::report(&diagnostics);
            output::print(reply.filter(|_| args.prints_resources()).unwrap_or_default().as_bytes())
                .ok();
            Exit::Error
        }),
        Err(complaint) => {
            complaint.print().ok();
            if complaint.use_stderr() { Exit::Usage } else { Exit::Success }
        }
    };
    ExitCode::from(exit as u8)
}

fn dispatch(args: &Args) -> Result<Exit, Failure> {
    match args.command {
        Some(Command::Schema) => output::print(crate::config::json_schema().as_bytes())?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Args::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            output::print(&script)?;
        }
        None if args.stdin_uses() > 0 && io::stdin().is_terminal() => {
            write!(io::stderr(), "{}", Args::command().render_help()).ok();
            return Ok(Exit::Usage);
        }
        None => return replace::run(args),
    }
    Ok(Exit::Success)
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Diagnostic::error(format!("{error:#}")).into()
    }
}
