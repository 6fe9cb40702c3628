//! Draws a scene in the terminal, in colour or as plain text.

mod drawing;
mod play;
mod screen;

use anyhow::Result;

use super::Scene;
use super::look::Moment;
use drawing::Drawing;
pub use play::play;
use screen::Screen;

/// The picture as text that suits standard output: fitted to its window, and in colour if it
/// is a terminal that allows it.
pub fn text(scene: &Scene) -> String {
    let drawing = Drawing::fit(scene, Screen::of_stdout(), false);
    drawing.lines(Moment::Whole).join("\n") + "\n"
}

pub fn print(scene: &Scene) -> Result<()> {
    crate::stdout::print(text(scene))
}
