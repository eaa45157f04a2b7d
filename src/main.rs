//! The `krm-replace` command.

/// A run makes many small nodes on several threads, which the allocator of the system does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    krm_replace::cli::main()
}
