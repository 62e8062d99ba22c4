//! The `lute-tui` program.

fn main() -> std::process::ExitCode {
    lute_tui::cli::main()
}
