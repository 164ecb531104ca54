//! The commands. This is the only code that prints or picks an exit status.

mod adopt;
mod args;
mod new;
mod output;
mod rules;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::output::{Exit, Output};
use crate::schema::Problem;

/// Scripts and long chains of formulas go deep.
const STACK_BYTES: usize = 16 << 20;

/// Plays a turn of a play-by-post war or nation game that you keep in a spreadsheet.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Run(run::Run),
    Adopt(adopt::Adopt),
    Rules(rules::Rules),
}

/// Runs the `turnsheet` program with this process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, output } = Cli::parse();
    // This fails only if the caller has made the pool already, and then that one serves.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
    let work = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match command {
        Command::New(command) => command.run(output),
        Command::Run(command) => command.run(output),
        Command::Adopt(command) => command.run(output),
        Command::Rules(command) => command.run(output),
    });
    let exit: Option<Exit> = work.ok().and_then(|thread| thread.join().ok());
    let exit = exit.unwrap_or_else(|| {
        let problem = Problem::error("turnsheet met a fault of its own, and stopped");
        output.fail(problem.help("please report it, with the lines above and the workbook").into())
    });
    ExitCode::from(exit as u8)
}
