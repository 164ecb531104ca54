//! The commands. This is the only code that prints or picks an exit status.

mod adopt;
mod args;
mod check;
mod completions;
mod dice;
mod dropped;
mod explain;
mod forms;
mod new;
mod new_map;
mod odds;
mod offer;
mod output;
mod rules;
mod run;
mod scripts;
mod send;
mod try_turn;
mod undo;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::output::{Exit, Output};
use crate::run::Failure;

/// Scripts and long chains of formulas go deep.
const STACK_BYTES: usize = 16 << 20;

/// Plays a turn of a play-by-post war or nation game that you keep in a spreadsheet.
#[derive(Parser)]
#[command(
    name = "turnsheet",
    version,
    after_help = "Examples:
  turnsheet new regiments europe.xlsx --example   make a campaign to try
  turnsheet check europe.xlsx                     look for mistakes
  turnsheet run europe.xlsx                       play the turn
  turnsheet explain europe.xlsx \"battle 1\"        show how a battle was worked out
  turnsheet europe.xlsx                           check it, then ask whether to play the turn

Dropping a workbook on the program does the same as the last of these.
Put a name that has spaces in \"quotes\". For more on a command: turnsheet check --help"
)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum CliCommand {
    New(new::NewArgs),
    Forms(forms::FormsArgs),
    Check(check::CheckArgs),
    Offer(offer::OfferArgs),
    Odds(odds::OddsArgs),
    Try(try_turn::TryArgs),
    Run(run::RunArgs),
    Send(send::SendArgs),
    Explain(explain::ExplainArgs),
    Undo(undo::UndoArgs),
    Verify(verify::VerifyArgs),
    Dice(dice::DiceArgs),
    Adopt(adopt::Adopt),
    Rules(rules::RulesArgs),
    Scripts(scripts::ScriptsArgs),
    Completions(completions::CompletionsArgs),
}

/// Runs the `turnsheet` program with this process's arguments.
pub fn main() -> ExitCode {
    // This fails only if the caller has made the pool already, and then that one serves.
    let _ = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_global();
    let args: Vec<OsString> = std::env::args_os().collect();
    ExitCode::from(dropped::game(&args).map_or_else(|| run_command(&args), dropped::run) as u8)
}

/// Carries out one call of the program.
fn run_command(args: &[OsString]) -> Exit {
    let Cli { command, output } = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => return output::usage(&error, args.iter().any(|arg| arg == "--json")),
    };
    let work = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || match command {
            CliCommand::New(command) => command.run(output),
            CliCommand::Forms(command) => command.run(output),
            CliCommand::Check(command) => command.run(output),
            CliCommand::Offer(command) => command.run(output),
            CliCommand::Odds(command) => command.run(output),
            CliCommand::Try(command) => command.run(output),
            CliCommand::Run(command) => command.run(output),
            CliCommand::Send(command) => command.run(output),
            CliCommand::Explain(command) => command.run(output),
            CliCommand::Undo(command) => command.run(output),
            CliCommand::Verify(command) => command.run(output),
            CliCommand::Dice(command) => command.run(output),
            CliCommand::Adopt(command) => command.run(output),
            CliCommand::Rules(command) => command.run(output),
            CliCommand::Scripts(command) => command.run(output),
            CliCommand::Completions(command) => command.run(output),
        });
    let exit: Option<Exit> = work.ok().and_then(|thread| thread.join().ok());
    exit.unwrap_or_else(|| output.fail(Failure::own_fault()))
}
