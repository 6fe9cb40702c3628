//! Writes a command's result to standard output.

use std::io::{self, Write};

use anyhow::{Context, Result};

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let written = io::stdout().write_all(text.as_ref());
    written.context("cannot write to standard output")
}

/// Whether an error says only that whoever was reading has stopped, as `| head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
