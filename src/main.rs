//! The `openagent` command.

fn main() -> std::process::ExitCode {
    openagent::cli::main()
}
