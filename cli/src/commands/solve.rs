use std::io::{self, BufWriter};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;

use crate::judge::{Source, answer, pipeline};

/// Print the earliest escape from each map, exactly as the problem's judge expects it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  headstart solve examples/fire.txt
  headstart solve --format lightoj < input.txt")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// How many cases to solve at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        pipeline::run(self.source.open()?, self.threads, out, answer::write)?;
        Ok(ExitCode::SUCCESS)
    }
}
