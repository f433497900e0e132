fn main() -> std::process::ExitCode {
    gridpilot::cli::main()
}
