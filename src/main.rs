//! The `krm-replace` command.

fn main() -> std::process::ExitCode {
    krm_replace::cli::main()
}
