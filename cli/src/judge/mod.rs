//! The contest formats: reading, answering, checking and generating them.

pub mod answer;
mod brackets;
pub mod check;
pub mod explain;
mod fault;
pub mod flags;
pub mod format;
pub mod generate;
mod header;
mod input;
mod json;
pub mod pipeline;
mod reader;
mod recognise;
mod rows;
mod span;
pub mod stress;

use std::io::{self, Write};

pub use flags::Source;
pub use format::Format;
pub use input::Input;
pub use reader::{Case, Reader};

/// Prints a line on standard error. Unlike `eprintln!`, it carries on if that is closed or full.
pub fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
