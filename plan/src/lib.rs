#![doc = include_str!("../README.md")]

pub mod advice;
mod closures;
mod corners;
pub mod ensemble;
mod error;
mod fences;
pub mod hazard;
mod inputs;
mod log;
pub mod map;
pub mod options;
pub mod queued;
pub mod read;
mod response;
pub mod results;
mod roads;
mod shelters;
mod snap;
mod solve;
mod terrain;
mod warning;
pub mod write;
pub mod written;

pub use error::{Error, ExitFault, Result};
pub use inputs::Inputs;
pub use log::{Log, Observer, Stage};
pub use options::{OptionError, Options};
pub use read::read;
pub use results::Plan;
pub use solve::solve;
pub use warning::Warning;
