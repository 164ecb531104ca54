//! `turnsheet completions`: a script for the shell's Tab key.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Cli;
use super::output::{Exit, Output};

/// Print a script that lets the Tab key finish turnsheet's commands in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet completions bash >> ~/.bashrc
  turnsheet completions fish > ~/.config/fish/completions/turnsheet.fish
  turnsheet completions powershell >> $PROFILE")]
pub struct CompletionsArgs {
    /// Your shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, output: Output) -> Exit {
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "turnsheet", &mut script);
        output.document(
            &json!({ "shell": self.shell.to_string(), "script": String::from_utf8_lossy(&script) }),
        );
        if !output.json {
            let _ = std::io::stdout().write_all(&script);
        }
        Exit::Done
    }
}
