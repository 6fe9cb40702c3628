//! The contest formats: reading them, and printing what their judges expect.

pub mod answer;
mod brackets;
mod fault;
pub mod flags;
pub mod format;
mod header;
mod input;
pub mod pipeline;
mod reader;
mod recognise;
mod rows;

pub use flags::Source;
pub use format::Format;
pub use input::Input;
pub use reader::{Case, Reader};
