use std::io::{self, BufWriter};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::judge::{Format, Input, Reader, answer, pipeline};

/// Print the earliest escape from each map, exactly as the problem's judge expects it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  headstart solve examples/fire.txt
  headstart solve --format lightoj < input.txt")]
pub struct Args {
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// The input's format [default: recognised from the input]
    #[arg(long, value_parser = Format::flag(), ignore_case = true)]
    format: Option<&'static Format>,

    /// How many cases to solve at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let reader = Reader::new(Input::open(&self.file)?, self.format)?;
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        pipeline::run(reader, self.threads, out, answer::write)?;
        Ok(ExitCode::SUCCESS)
    }
}
