fn main() -> std::process::ExitCode {
    turnsheet::main()
}
