use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_mangen::Man;

/// Print the manual page of headstart, or of one of its commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  headstart man plan | man -l -
  headstart man > ~/.local/share/man/man1/headstart.1")]
pub struct Args {
    /// The command whose page to print
    command: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let mut program = super::Cli::command().disable_help_subcommand(true);
        program.build();
        let subject = match &self.command {
            None => &program,
            Some(name) => program.find_subcommand(name).with_context(|| {
                format!("there is no command {name:?}; `headstart --help` lists them")
            })?,
        };
        let source = concat!("headstart ", env!("CARGO_PKG_VERSION"));
        let mut page = Vec::new();
        Man::new(subject.clone()).source(source).render(&mut page)?;
        crate::stdout::print(page)?;
        Ok(ExitCode::SUCCESS)
    }
}
